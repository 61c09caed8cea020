//! From the body of an op to expressions.

use std::fmt;

use gyre_cf::Assert;
use gyre_ir_core::{Block, Effects, Ir, Op, Type, Value, recursive};
use gyre_scf::{For, If, Parallel};
use gyre_tensor as tensor;
use hashbrown::HashMap;

use crate::arrays::{is_array, is_tensor};
use crate::graph::{Expr, Graph, Kind};
use crate::loops::{Fold, Reduction};
use crate::recognize::combination_of;

/// A value with longer chains of choices than this isn't computed again within a branch.
const MOST_REPEATED_CHOICES: u32 = 2;

/// Why an op has no elemental form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// Its body writes to memory, prints or calls.
    SideEffects,
    /// Its body works on whole tensors or creates memrefs.
    ArraysInBody,
    /// The map of an output computes, as `(i, j) -> (i + j)` does.
    ComputedOutputIndex,
    /// An output depends on the updates of another that has other loops.
    EntangledOutputs,
    /// On memrefs, a loop that isn't parallel moves through an output. A step may then read what
    /// an earlier one has written, through another view.
    Recurrence,
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::SideEffects => "its body has side effects",
            Self::ArraysInBody => "its body works on whole arrays",
            Self::ComputedOutputIndex => "the map of an output computes an index",
            Self::EntangledOutputs => "an output depends on the updates of another",
            Self::Recurrence => "it writes the elements of a memref in order",
        })
    }
}

/// What becomes of a `tensor.extract` in a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extracts {
    /// It is known to be in bounds.
    Trusted,
    /// It gets a condition, unless its ranges show it to be in bounds, and gives poison outside.
    Guarded,
}

/// Reads bodies.
#[derive(Debug)]
pub struct Reader<'g, 'i> {
    pub(crate) graph: &'g Graph,
    pub(crate) ir: &'i mut Ir,
    extracts: Extracts,
    values: HashMap<Value, Expr<'g>>,
    /// What `linalg.index` gives.
    pub(crate) counters: Vec<Expr<'g>>,
    /// Each `tensor.extract` that has become a load.
    pub loads: Vec<Op>,
}

/// What a block yields, and the assertions on its way.
#[derive(Debug)]
pub(crate) struct Body<'g> {
    pub yielded: Vec<Expr<'g>>,
    pub assertions: Vec<Expr<'g>>,
}

impl<'g> Body<'g> {
    /// A value that can't be had without the assertions.
    pub fn checked(&self, value: Expr<'g>) -> Expr<'g> {
        after(&self.assertions, value)
    }
}

fn after<'g>(earlier: &[Expr<'g>], mut value: Expr<'g>) -> Expr<'g> {
    for &first in earlier.iter().rev() {
        value = value.graph().intern(Kind::After, value.ty(), &[first, value]);
    }
    value
}

impl<'g, 'i> Reader<'g, 'i> {
    /// A reader that adds to a graph. It may add `dim` ops to the IR.
    pub fn new(graph: &'g Graph, ir: &'i mut Ir, extracts: Extracts) -> Self {
        let values = HashMap::new();
        Self { graph, ir, extracts, values, counters: Vec::new(), loads: Vec::new() }
    }

    /// What a block yields for some arguments.
    ///
    /// # Errors
    /// If it does more than compute scalars and assert.
    pub fn block(&mut self, block: Block, args: &[Expr<'g>]) -> Result<Vec<Expr<'g>>, Obstacle> {
        let body = self.body(block, args)?;
        Ok(body.yielded.iter().map(|&value| body.checked(value)).collect())
    }

    #[recursive]
    pub(crate) fn body(&mut self, block: Block, args: &[Expr<'g>]) -> Result<Body<'g>, Obstacle> {
        self.values.extend(block.args(self.ir).iter().copied().zip(args.iter().copied()));
        let mut ops = Vec::from_iter(block.ops(self.ir));
        let terminator = ops.pop().expect("a block has a terminator");
        let mut assertions = Vec::new();
        for op in ops {
            let around = self.graph.set_loc(op.loc(self.ir));
            if op.is::<Assert>(self.ir) {
                let condition = self.expr(op.operands(self.ir)[0]);
                if condition.as_bool() != Some(true) {
                    assertions.push(self.opaque(op));
                }
            } else {
                let results = self.op(op)?;
                self.values.extend(op.results(self.ir).zip(results));
            }
            self.graph.set_loc(around);
        }
        Ok(Body { yielded: self.exprs(terminator.operands(self.ir)), assertions })
    }

    fn expr(&self, value: Value) -> Expr<'g> {
        self.values.get(&value).copied().unwrap_or_else(|| self.graph.scalar(self.ir, value))
    }

    fn exprs(&self, values: &[Value]) -> Vec<Expr<'g>> {
        values.iter().map(|&value| self.expr(value)).collect()
    }

    fn op(&mut self, op: Op) -> Result<Vec<Expr<'g>>, Obstacle> {
        let ir = &*self.ir;
        if op.results(ir).types(ir).any(|ty| is_array(ir, ty)) {
            return Err(Obstacle::ArraysInBody);
        }
        if let Some(index) = op.get::<gyre_linalg::Index>(ir)
            && let Some(&counter) = self.counters.get(index.dim(ir) as usize)
        {
            return Ok(vec![counter]);
        }
        if op.is::<tensor::Extract>(ir) || op.is::<gyre_memref::Load>(ir) {
            return Ok(vec![self.load(op)]);
        }
        if let Some(size) = self.size(op) {
            return Ok(vec![size]);
        }
        if let Some(results) = self.control_flow(op)? {
            return Ok(results);
        }
        let ir = &*self.ir;
        check_contents(ir, op)?;
        let is_plain = op.results(ir).len() == 1
            && op.regions(ir).is_empty()
            && op.segments(ir).is_empty()
            && !op.operand_types(ir).any(|ty| is_array(ir, ty));
        if is_plain {
            let (operands, ty) = (self.exprs(op.operands(ir)), op.result(ir).ty(ir));
            return Ok(vec![self.graph.apply_with(op.kind(ir), op.attrs(ir), &operands, ty)]);
        }
        let whole = self.opaque(op);
        let result = |(position, ty)| self.graph.intern(Kind::Result(position), ty, &[whole]);
        Ok(op.results(ir).types(ir).enumerate().map(result).collect())
    }

    fn load(&mut self, op: Op) -> Expr<'g> {
        let array = op.operands(self.ir)[0];
        let indices = self.exprs(&op.operands(self.ir)[1..]);
        let element = self.graph.element(self.ir, array, &indices);
        if !op.is::<tensor::Extract>(self.ir) {
            return element;
        }
        self.loads.push(op);
        if self.extracts == Extracts::Trusted {
            return element;
        }
        let shape = self.graph.shape(self.ir, array);
        self.graph.is_inside(&indices, &shape).choose(element, self.graph.poison(element.ty()))
    }

    fn size(&mut self, op: Op) -> Option<Expr<'g>> {
        if !op.is::<tensor::Dim>(self.ir) && !op.is::<gyre_memref::Dim>(self.ir) {
            return None;
        }
        let &[array, dim] = op.operands(self.ir) else { return None };
        let dim = usize::try_from(self.expr(dim).as_constant()?).ok()?;
        array.ty(self.ir).shape(self.ir)?;
        self.graph.shape(self.ir, array).get(dim).copied()
    }

    /// The results of a branch, or of a loop from zero to a bound that all elements share.
    fn control_flow(&mut self, op: Op) -> Result<Option<Vec<Expr<'g>>>, Obstacle> {
        let ir = &*self.ir;
        let blocks = Vec::from_iter(op.regions(ir).iter().filter_map(|region| region.entry(ir)));
        if op.results(ir).is_empty() {
            return Ok(None);
        }
        if let Some(branch) = op.get::<If>(ir) {
            return self.branch(branch, &blocks).map(Some);
        }
        if let Some(each) = op.get::<For>(ir)
            && !each.unsigned(ir)
            && let Some(variable) = self.counter(each.lower(ir), each.upper(ir), each.step(ir))
        {
            let initial = self.exprs(each.inits(ir));
            let carried = Vec::from_iter(initial.iter().map(|it| self.graph.carried(it.ty())));
            let next = self.block(blocks[0], &[&[variable][..], &carried].concat())?;
            return Ok(Some(Fold { variable, carried, initial, next }.results()));
        }
        match op.get::<Parallel>(ir) {
            Some(parallel) => Ok(self.reduction(parallel, blocks[0])?.map(|total| vec![total])),
            None => Ok(None),
        }
    }

    fn branch(&mut self, op: If, blocks: &[Block]) -> Result<Vec<Expr<'g>>, Obstacle> {
        let condition = self.expr(op.condition(self.ir));
        // A branch computes what it needs anew. Along a chain of branches, that would double the
        // code with each, so what has many choices stays outside.
        let mut outside = self.exprs(&used_scalars(self.ir, *op));
        outside.retain(|&it| it.nested_choices() > MOST_REPEATED_CHOICES && it != condition);
        outside.sort_unstable();
        outside.dedup();
        let if_true = self.block(blocks[0], &[])?;
        let if_false = self.block(blocks[1], &[])?;
        let choose = |(first, second)| after(&outside, condition.choose(first, second));
        Ok(if_true.into_iter().zip(if_false).map(choose).collect())
    }

    fn reduction(&mut self, op: Parallel, body: Block) -> Result<Option<Expr<'g>>, Obstacle> {
        let ir = &*self.ir;
        let &[initial] = op.inits(ir) else { return Ok(None) };
        let counter =
            |dim: usize| self.counter(op.lower(ir)[dim], op.upper(ir)[dim], op.step(ir)[dim]);
        let variables = Option::<Vec<_>>::from_iter((0..op.lower(ir).len()).map(counter));
        let combiner = body.last(ir).and_then(|reduce| reduce.regions(ir)[0].entry(ir));
        let (Some(variables), Some(combiner)) = (variables, combiner) else { return Ok(None) };
        let initial = self.expr(initial);
        let [total, addend] = [(); 2].map(|()| self.graph.carried(initial.ty()));
        let combined = self.block(combiner, &[total, addend])?[0];
        let Some((kind, _)) = combination_of(combined, total).filter(|it| it.1 == addend) else {
            return Ok(None);
        };
        let term = self.block(body, &variables)?[0];
        Ok(Some(Reduction { kind, term, variables }.onto(initial)))
    }

    fn counter(&self, lower: Value, upper: Value, step: Value) -> Option<Expr<'g>> {
        let [lower, upper, step] = [lower, upper, step].map(|bound| self.expr(bound));
        let counts = lower.as_constant() == Some(0) && step.as_constant() == Some(1);
        (counts && upper.is_closed()).then(|| self.graph.variable(upper.as_size()))
    }

    fn opaque(&self, op: Op) -> Expr<'g> {
        self.graph.intern(Kind::Opaque(op), Type::NONE, &self.exprs(&used_scalars(self.ir, op)))
    }
}

/// Checks an op that is copied as it is, with the ops inside it.
fn check_contents(ir: &Ir, op: Op) -> Result<(), Obstacle> {
    if op.effects(ir) > Effects::Reads {
        return Err(Obstacle::SideEffects);
    }
    let has_array = |op: Op| {
        let is_access = op.is::<tensor::Extract>(ir) || op.is::<tensor::Dim>(ir);
        op.results(ir).types(ir).any(|ty| is_array(ir, ty))
            || !is_access && op.operand_types(ir).any(|ty| is_tensor(ir, ty))
            || op.is::<gyre_linalg::Index>(ir)
    };
    if op.walk(ir).any(has_array) { Err(Obstacle::ArraysInBody) } else { Ok(()) }
}

/// The scalars from outside an op that it uses, also within its regions.
pub(crate) fn used_scalars(ir: &Ir, op: Op) -> Vec<Value> {
    let is_inside = |value: Value| {
        let block = value.block(ir);
        op.regions(ir).iter().any(|region| block.is_some_and(|it| region.encloses(ir, it)))
    };
    let used = op.walk(ir).flat_map(|user| user.operands(ir).iter().copied());
    used.filter(|&value| !is_array(ir, value.ty(ir)) && !is_inside(value)).collect()
}

impl Graph {
    /// Whether a point is within a shape.
    pub fn is_inside<'g>(&'g self, point: &[Expr<'g>], shape: &[Expr<'g>]) -> Expr<'g> {
        let each = point.iter().zip(shape).map(|(index, &size)| index.is_inside(size));
        each.fold(self.bool(true), |all, next| all & next)
    }
}
