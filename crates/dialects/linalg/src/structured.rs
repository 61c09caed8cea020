//! The one form of all ops that are a nest of loops.

use std::ops::Deref;

use gyre_ir_core::affine::{AffineExpr, AffineMap};
use gyre_ir_core::attrs::{ArrayOf, AttrCodec};
use gyre_ir_core::types::constraints::is_memref;
use gyre_ir_core::types::{Shape, TensorType};
use gyre_ir_core::{Block, Builder, DeclaredOp, InsertPoint, Ir, Op, OpKind, OpView, Type, Value};
use gyre_shapes::selection;

use crate::recipe::{Formula, Recipe};
use crate::windows::steps;
use crate::*;

/// A nest of loops with a body that computes on single elements.
///
/// Each operand has a map from the loops' counters to its indices. At each point, the body gets an
/// element of each input and then of each init, and yields a new element for each init. An input
/// that is no tensor or memref is passed as it is.
///
/// The operands are all tensors or all memrefs. Memrefs are updated in place. For tensors, the op
/// has a result for each init.
#[derive(Clone, Copy, Debug)]
pub struct Structured(Op);

impl OpView for Structured {
    fn matches(kind: OpKind) -> bool {
        is_linalg(kind) && kind.terminator() == Some(Yield::KIND)
    }

    fn assume(op: Op) -> Self {
        Self(op)
    }

    fn op(self) -> Op {
        self.0
    }
}

/// The kinds of all structured ops, by their families.
const FAMILIES: [&[OpKind]; 10] = [
    Generic::KINDS,
    Named::KINDS,
    CopyInto::KINDS,
    Elementwise::KINDS,
    Contraction::KINDS,
    Window::KINDS,
    Map::KINDS,
    Reduce::KINDS,
    Transpose::KINDS,
    Broadcast::KINDS,
];

const KIND_COUNT: usize = {
    let (mut count, mut family) = (0, 0);
    while family < FAMILIES.len() {
        count += FAMILIES[family].len();
        family += 1;
    }
    count
};

impl DeclaredOp for Structured {
    const KINDS: &'static [OpKind] = &{
        let mut kinds = [Generic::KIND; KIND_COUNT];
        let (mut rest, mut family) = (kinds.as_mut_slice(), 0);
        while family < FAMILIES.len() {
            let (own, later) = rest.split_at_mut(FAMILIES[family].len());
            own.copy_from_slice(FAMILIES[family]);
            (rest, family) = (later, family + 1);
        }
        kinds
    };

    type Operands<'a, V: 'a> = GenericOperands<'a, V>;

    fn name_operands<'a, V: Copy>(self, ir: &Ir, values: &'a [V]) -> GenericOperands<'a, V> {
        let (inputs, inits) = values.split_at(self.inputs(ir).len());
        GenericOperands { inputs, inits, all: values }
    }
}

impl Deref for Structured {
    type Target = Op;

    fn deref(&self) -> &Op {
        &self.0
    }
}

impl Structured {
    /// The view of an op, if it is structured.
    pub fn of(ir: &Ir, op: Op) -> Option<Self> {
        op.get(ir)
    }

    /// The operands in `ins`.
    pub fn inputs(self, ir: &Ir) -> &[Value] {
        self.operand_group(ir, 0)
    }

    /// The operands in `outs`.
    pub fn inits(self, ir: &Ir) -> &[Value] {
        self.operand_group(ir, 1)
    }

    /// The block with an argument for each input, and then for each init.
    ///
    /// # Panics
    /// If the op is invalid.
    pub fn body(self, ir: &Ir) -> Block {
        self.regions(ir)[0].entry(ir).expect("the op has a body")
    }

    /// What the body gives for each init.
    ///
    /// # Panics
    /// If the op is invalid.
    pub fn yielded(self, ir: &Ir) -> &[Value] {
        self.body(ir).last(ir).expect("the body has a terminator").operands(ir)
    }

    /// The map of each input, and then of each init.
    pub fn indexing_maps(self, ir: &Ir) -> Vec<AffineMap> {
        self.stated_maps(ir).unwrap_or_else(|| self.default_maps(ir))
    }

    /// The number of loops.
    pub fn loop_count(self, ir: &Ir) -> usize {
        match self.get::<Generic>(ir) {
            Some(generic) => generic.iterator_types(ir).len(),
            None => self.indexing_maps(ir).last().map_or(0, |map| map.dims as usize),
        }
    }

    /// What each loop does, from the outermost.
    pub fn iterator_types(self, ir: &Ir) -> Vec<IteratorType> {
        if let Some(generic) = self.get::<Generic>(ir) {
            return generic.iterator_types(ir);
        }
        // The others reduce along the loops that their init lacks.
        let init_map = self.indexing_maps(ir).pop().unwrap_or_default();
        let is_elementwise = self.is::<Elementwise>(ir);
        let iterator =
            |dim| match is_elementwise || init_map.results.contains(&AffineExpr::Dim(dim)) {
                true => IteratorType::Parallel,
                false => IteratorType::Reduction,
            };
        (0..init_map.dims).map(iterator).collect()
    }

    /// The shape of each operand. A scalar or a vector has no dimensions.
    pub fn operand_shapes(self, ir: &Ir) -> Vec<Shape> {
        self.operand_types(ir).map(|ty| array_shape(ir, ty)).collect()
    }

    /// For each loop, the dimension of an operand that gives its number of iterations. It is one
    /// with a static size, if there is one.
    ///
    /// # Panics
    /// If the op is invalid.
    pub fn loop_extents(self, ir: &Ir) -> Vec<OperandDim> {
        let extents = loop_extents(&self.indexing_maps(ir), &self.operand_shapes(ir));
        extents.into_iter().map(|extent| extent.expect("the op is valid")).collect()
    }

    /// What the types say about each loop's number of iterations.
    pub fn loop_shape(self, ir: &Ir) -> Shape {
        let shapes = self.operand_shapes(ir);
        self.loop_extents(ir).iter().map(|at| shapes[at.operand][at.dim]).collect()
    }

    /// Whether it works on memrefs, and not on tensors.
    pub fn is_on_memrefs(self, ir: &Ir) -> bool {
        self.operand_types(ir).any(|ty| is_memref(ir, ty))
    }

    /// The maps in the op's attribute, if it declares and has one.
    pub(crate) fn stated_maps(self, ir: &Ir) -> Option<Vec<AffineMap>> {
        let slot = self.kind(ir).signature().slot("indexing_maps")?;
        ArrayOf::<AffineMap>::decode(ir, self.attr(ir, slot)?)
    }

    pub(crate) fn formula(self, ir: &Ir) -> Option<Formula> {
        self.interface::<Recipe>(ir)?.formula
    }

    /// The maps that follow from what the op is.
    pub(crate) fn default_maps(self, ir: &Ir) -> Vec<AffineMap> {
        let ranks = Vec::from_iter(self.operand_shapes(ir).iter().map(Shape::len));
        let (first, last) = (ranks[0], ranks[ranks.len() - 1]);
        let all_but = |rank: usize, dims: Vec<i64>| {
            selection(rank, (0..rank).filter(|&dim| !dims.contains(&(dim as i64))))
        };
        if let Some(op) = self.get::<Transpose>(ir) {
            let permutation = op.permutation(ir);
            let mut inverse = Vec::from_iter(0..last);
            inverse.sort_by_key(|&dim| permutation[dim]);
            return vec![selection(last, inverse), selection(last, 0..last)];
        }
        if let Some(op) = self.get::<Broadcast>(ir) {
            return vec![all_but(last, op.dimensions(ir)), selection(last, 0..last)];
        }
        if let Some(op) = self.get::<Reduce>(ir) {
            let mut maps = vec![selection(first, 0..first); op.inputs(ir).len()];
            maps.resize(ranks.len(), all_but(first, op.dimensions(ir)));
            return maps;
        }
        let Some(formula) = self.formula(ir) else {
            // A named op repeats a scalar, but `elementwise` needs a map that says so.
            let is_repeated = |rank| rank == 0 && !self.is::<Elementwise>(ir);
            let map = |&rank| selection(last, 0..if is_repeated(rank) { 0 } else { last });
            return ranks.iter().map(map).collect();
        };
        let window = self.get::<Window>(ir);
        let attrs = window.map_or([None; 2], |op| [op.strides(ir), op.dilations(ir)]);
        let [strides, dilations] =
            attrs.map(|attr| steps(ir, attr, formula.window_rank()).expect("the op is valid"));
        formula.maps(&strides, &dilations)
    }
}

pub(crate) fn is_array(ir: &Ir, ty: Type) -> bool {
    ty.is::<TensorType>(ir) || is_memref(ir, ty)
}

pub(crate) fn array_shape(ir: &Ir, ty: Type) -> Shape {
    ty.shape(ir).filter(|_| is_array(ir, ty)).unwrap_or_default()
}

/// The type that a body gets for an operand of some type.
pub fn element_type(ir: &Ir, operand: Type) -> Type {
    operand.element(ir).filter(|_| is_array(ir, operand)).unwrap_or(operand)
}

/// The types of the results of an op with some inits.
pub(crate) fn result_types(ir: &Ir, inits: &[Value]) -> Vec<Type> {
    inits.iter().map(|init| init.ty(ir)).filter(|ty| ty.is::<TensorType>(ir)).collect()
}

/// Gives a new op its block, with the arguments.
pub(crate) fn append_body(ir: &mut Ir, op: Op) -> Block {
    let types = Vec::from_iter(op.operand_types(ir).map(|ty| element_type(ir, ty)));
    ir.append_block(op.regions(ir)[0], &types)
}

/// Gives a new op the body that yields its first input.
pub(crate) fn append_forwarding_body(b: &mut Builder, op: Op) {
    let block = append_body(b, op);
    let element = block.args(b)[0];
    b.with_point(InsertPoint::End(block), |b| Yield::create(b, &[element]));
}

pub(crate) fn name_argument(ir: &Ir, op: Op, index: usize) -> &'static str {
    match index < Structured(op).inputs(ir).len() {
        true => "in",
        false if op.is::<Map>(ir) || op.is::<Reduce>(ir) => "init",
        false => "out",
    }
}
