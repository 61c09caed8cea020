//! One pass through a function in order, so that each op finds its operands' sizes resolved.

use gyre_bufferization as bufferization;
use gyre_elemental::{Elemental, Emitter, Expr, Graph, Notes, Output, is_tensor};
use gyre_ir_core::builtin::UnrealizedCast;
use gyre_ir_core::{Block, Ir, Op, Result, Traits, Value, recursive};
use gyre_linalg as linalg;
use gyre_rewrite_driver::Folder;
use gyre_tensor as tensor;
use hashbrown::{HashMap, HashSet};

pub(crate) struct Sweep<'g, 'i> {
    pub graph: &'g Graph,
    pub ir: &'i mut Ir,
    folder: &'i Folder,
    explains: bool,
    /// What new ops inherit from the source op that is being replaced.
    notes: Notes,
    /// The conditions that have been asserted, and where.
    pub asserted: HashSet<(Block, Expr<'g>)>,
    /// The formulas of the tensors whose elements the host can compute by itself.
    pub tiny: HashMap<Value, Output<'g>>,
    /// The tensors that are filled with one number, but for a few inserted slices.
    pub blank: HashSet<Value>,
}

impl<'g, 'i> Sweep<'g, 'i> {
    pub fn new(graph: &'g Graph, ir: &'i mut Ir, folder: &'i Folder, explains: bool) -> Self {
        let (asserted, tiny, blank) = (HashSet::new(), HashMap::new(), HashSet::new());
        Self { graph, ir, folder, explains, notes: Notes::default(), asserted, tiny, blank }
    }

    #[recursive]
    pub fn regions(&mut self, owner: Op) -> Result {
        let ops = owner.regions(self.ir).iter().flat_map(|region| region.ops(self.ir));
        // The ops are listed first, since the graph relies on the `dim` ops that it adds.
        let ops = Vec::from_iter(ops);
        self.graph.infer_carried_shapes(self.ir, owner);
        ops.into_iter().try_for_each(|op| self.op(op))
    }

    fn op(&mut self, op: Op) -> Result {
        if self.fold(op) {
            return Ok(());
        }
        self.restore_rank(op);
        self.graph.set_loc(op.loc(self.ir));
        self.notes.holds = Vec::from_iter(self.explains.then(|| Notes::mention(self.ir, op)));
        let mut types = op.operand_types(self.ir).chain(op.results(self.ir).types(self.ir));
        let is_ranked = types.all(|ty| !is_tensor(self.ir, ty) || ty.shape(self.ir).is_some());
        drop(types);

        macro_rules! dispatch {
            ($($view:ty => $method:ident,)*) => {$(
                if let Some(op) = op.get::<$view>(self.ir).filter(|_| is_ranked) {
                    return self.$method(op);
                }
            )*};
        }
        dispatch! {
            linalg::Structured => structured,
            linalg::Softmax => softmax,
            linalg::Pack => pack,
            linalg::Unpack => unpack,
            gyre_arith::Constant => constant,
            gyre_ub::Poison => poison,
            tensor::Empty => empty,
            tensor::Splat => splat,
            tensor::Generate => generate,
            tensor::FromElements => elements,
            tensor::Cast => cast,
            UnrealizedCast => unrealized_cast,
            tensor::Bitcast => bitcast,
            tensor::ExtractSlice => extract_slice,
            tensor::InsertSlice => insert_slice,
            tensor::Slice => check_slice,
            tensor::ExpandShape => expand_shape,
            tensor::CollapseShape => collapse_shape,
            tensor::Reshape => reshape,
            tensor::Pad => pad,
            tensor::Concat => concat,
            tensor::Gather => gather,
            tensor::Scatter => scatter,
            tensor::Dim => dim,
            tensor::Extract => extract,
            bufferization::ToTensor => snapshot,
            bufferization::AllocTensor => alloc_tensor,
            bufferization::MaterializeInDestination => materialize,
        }
        if op.is::<bufferization::DeallocTensor>(self.ir) {
            self.ir.erase_op(op);
            Ok(())
        } else if is_ranked && op.has(self.ir, Traits::ELEMENTWISE) && self.gives_tensors(op) {
            self.elementwise(op)
        } else if op.is::<gyre_gpu::Launch>(self.ir) {
            Ok(())
        } else {
            self.regions(op)
        }
    }

    /// A reshape of a tensor without a rank gets the one that was cast to it.
    fn restore_rank(&mut self, op: Op) {
        let ir = &mut *self.ir;
        if op.is::<tensor::Reshape>(ir) {
            let operand = op.operands(ir)[0];
            let is_unranked = operand.ty(ir).shape(ir).is_none();
            if is_unranked && let Some(cast) = operand.defined_by::<tensor::Cast>(ir) {
                ir.set_operand(op, 0, cast.input(ir));
            }
        }
    }

    pub fn gives_tensors(&self, op: Op) -> bool {
        op.results(self.ir).types(self.ir).any(|ty| is_tensor(self.ir, ty))
    }

    /// Folds an op on scalars, and returns whether it is gone.
    pub fn fold(&mut self, op: Op) -> bool {
        !self.gives_tensors(op) && self.folder.apply(self.ir, op) && op.is_erased(self.ir)
    }

    /// Folds the ops in a body that is about to be read.
    pub fn fold_inside(&mut self, owner: Op) {
        for op in Vec::from_iter(owner.walk(self.ir).skip(1)) {
            if !op.is_erased(self.ir) {
                self.fold(op);
            }
        }
    }

    pub fn shape(&mut self, array: Value) -> Vec<Expr<'g>> {
        self.graph.shape(self.ir, array)
    }

    pub fn element(&self, array: Value, indices: &[Expr<'g>]) -> Expr<'g> {
        self.graph.element(self.ir, array, indices)
    }

    pub fn emitter_before(&mut self, op: Op) -> Emitter<'g, '_> {
        Emitter::new(self.graph, self.ir.builder_before(op))
    }

    /// Replaces an op with one result by a formula for the element at a point.
    pub fn replace(
        &mut self,
        op: Op,
        shape: &[Expr<'g>],
        element: impl FnOnce(&mut Self, &[Expr<'g>]) -> Result<Expr<'g>>,
    ) -> Result {
        let shape = self.declared_shape(op, shape);
        let point = self.graph.point(&shape);
        let value = element(self, &point)?;
        let tensor = self.define(op, &point, value);
        self.replace_by(op, &[tensor]);
        Ok(())
    }

    /// Creates a tensor before an op. It has a dimension for each variable or zero in the point.
    pub fn define(&mut self, before: Op, point: &[Expr<'g>], value: Expr<'g>) -> Value {
        let shape = Vec::from_iter(point.iter().map(|index| index.extent()));
        let array = self.emitter_before(before).empty_tensor(&shape, value.ty());
        let output = Output { array, indices: point.to_vec(), value };
        let elemental = Elemental::of(output.clone());
        if elemental.is_empty() {
            return array;
        }
        let tensor = self.write(before, &elemental)[0];
        self.graph.set_shape(tensor, &shape);
        self.remember_if_tiny(tensor, &elemental);
        tensor
    }

    /// Creates an elemental op before another op, and returns its results.
    pub fn write(&mut self, before: Op, elemental: &Elemental<'g>) -> Vec<Value> {
        let op = elemental.write(&mut self.ir.builder_before(before));
        self.notes.is_in_bounds = elemental.is_on_values(self.ir);
        self.notes.attach(self.ir, *op);
        let results = Vec::from_iter(op.results(self.ir));
        for (&tensor, output) in results.iter().zip(&elemental.outputs) {
            if output.is_complete(self.ir) {
                self.remember_if_blank(tensor, output.value);
            }
        }
        results
    }

    /// Replaces an op by tensors whose types may be more static than its own.
    pub fn replace_by(&mut self, op: Op, tensors: &[Value]) {
        let types = Vec::from_iter(op.results(self.ir).types(self.ir));
        let b = &mut self.ir.builder_before(op);
        let cast = |(&tensor, ty): (&Value, _)| match tensor.ty(b) == ty {
            true => tensor,
            false => tensor::Cast::build(b, tensor, ty),
        };
        let results = Vec::from_iter(tensors.iter().zip(types).map(cast));
        self.ir.replace_op(op, &results);
    }
}
