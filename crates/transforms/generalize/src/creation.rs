//! Ops that make a tensor from scalars or from a buffer.

use gyre_arith::Constant;
use gyre_bufferization::{AllocTensor, MaterializeInDestination, ToTensor};
use gyre_elemental::{Expr, is_tensor};
use gyre_ir_core::affine::AffineMap;
use gyre_ir_core::attrs::ElementsAttr;
use gyre_ir_core::types::TensorType;
use gyre_ir_core::types::constraints::{is_float, is_signless_or_index};
use gyre_ir_core::{Attr, InsertPoint, Op, Result, Value};
use gyre_linalg::{Generic, Index, IteratorType, Yield, element_type};
use gyre_shapes::{Mixed, shape_of};
use gyre_tensor::{FromElements, Generate, Splat};
use gyre_ub::Poison;

use crate::sweep::Sweep;

/// A longer list of elements is stored by the host, and not passed to kernels as scalars.
const MOST_LISTED: usize = 16;

impl<'g> Sweep<'g, '_> {
    /// A splat needs no memory.
    pub fn constant(&mut self, op: Constant) -> Result {
        let (ir, tensor) = (&*self.ir, op.result(self.ir));
        let elements = op.value(ir).get::<ElementsAttr>(ir);
        let Some(splat) = elements.filter(|it| it.is_splat() && is_tensor(ir, it.ty())) else {
            return Ok(());
        };
        let ty = splat.element_type(ir);
        let has_bits = ty.constant_width(ir).is_some_and(|it| it <= 64);
        let is_signless = is_signless_or_index(ir, ty) || is_float(ir, ty);
        if !has_bits || !is_signless || splat.is_empty() {
            return Ok(());
        }
        let Some(number) = Attr::from_bits(ir, ty, [splat.bits(0)]) else { return Ok(()) };
        let shape = self.shape(tensor);
        self.replace(*op, &shape, |sweep, _| Ok(sweep.graph.constant(number, ty)))
    }

    /// Structuring branches leaves these on the paths where a tensor isn't needed.
    pub fn poison(&mut self, op: Poison) -> Result {
        let ty = op.result(self.ir).ty(self.ir);
        if let Some(TensorType { shape, element, .. }) = ty.get(self.ir).cloned() {
            let sizes = shape.iter().map(|it| self.graph.index(it.as_static().unwrap_or(0)));
            let sizes = Vec::from_iter(sizes);
            let empty = self.emitter_before(*op).empty_tensor(&sizes, element);
            self.replace_by(*op, &[empty]);
        }
        Ok(())
    }

    pub fn splat(&mut self, op: Splat) -> Result {
        let shape = self.sizes_of_result(*op, op.sizes(self.ir));
        self.replace(*op, &shape, |sweep, _| Ok(sweep.graph.scalar(sweep.ir, op.value(sweep.ir))))
    }

    /// It becomes a `linalg.generic` first, which has a lowering for any body.
    pub fn generate(&mut self, op: Generate) -> Result {
        let shape = self.sizes_of_result(*op, op.sizes(self.ir));
        let shape = self.declared_shape(*op, &shape);
        let element = element_type(self.ir, op.result(self.ir).ty(self.ir));
        let init = self.emitter_before(*op).empty_tensor(&shape, element);

        let b = &mut self.ir.builder_before(*op);
        let maps = vec![AffineMap::identity(shape.len() as u32)];
        let iterators = vec![IteratorType::Parallel; shape.len()];
        let generic = Generic::with_maps(b, &[], &[init], maps, iterators);
        let end = InsertPoint::End(generic.body(b));
        b.at = end;
        let indices = Vec::from_iter((0..shape.len()).map(|dim| Index::build(b, dim as i64)));
        let body = op.regions(b)[0].entry(b).expect("the op has a body");
        let terminator = body.last(b).expect("a block has a terminator");
        b.inline_block(body, &indices, end);
        let yielded = terminator.operands(b)[0];
        b.erase_op(terminator);
        Yield::create(b, &[yielded]);
        self.replace_by(*op, &[generic.result(self.ir)]);
        self.structured(generic)
    }

    pub fn elements(&mut self, op: FromElements) -> Result {
        let elements = op.elements(self.ir).iter().map(|&it| self.graph.outer(self.ir, it));
        let elements = Vec::from_iter(elements);
        let Some((&last, others)) = elements.split_last().filter(|it| it.1.len() < MOST_LISTED)
        else {
            return Ok(());
        };
        let (graph, shape) = (self.graph, self.shape(op.result(self.ir)));
        self.replace(*op, &shape, |_, point| {
            let position = graph.linearize(point, &shape);
            let mut chosen = last;
            for (number, &element) in others.iter().enumerate().rev() {
                chosen = position.equals(graph.index(number as i64)).select(element, chosen);
            }
            Ok(chosen)
        })
    }

    /// The tensor is a copy, which later stores to the buffer don't change.
    pub fn snapshot(&mut self, op: ToTensor) -> Result {
        let buffer = op.buffer(self.ir);
        let shape = self.shape(buffer);
        self.replace(*op, &shape, |sweep, point| Ok(sweep.element(buffer, point)))
    }

    /// Buffer assignment decides anew which tensors need memory.
    pub fn alloc_tensor(&mut self, op: AllocTensor) -> Result {
        let tensor = op.copy(self.ir).unwrap_or_else(|| {
            let shape = self.sizes_of_result(*op, op.sizes(self.ir));
            let shape = self.declared_shape(*op, &shape);
            let element = element_type(self.ir, op.result(self.ir).ty(self.ir));
            self.emitter_before(*op).empty_tensor(&shape, element)
        });
        self.replace_by(*op, &[tensor]);
        Ok(())
    }

    pub fn materialize(&mut self, op: MaterializeInDestination) -> Result {
        let (input, dest) = (op.input(self.ir), op.dest(self.ir));
        let (own, shape) = (self.shape(input), self.shape(dest));
        self.require_same_shape(*op, &own, &shape);
        let point = self.graph.point(&shape);
        let value = self.element(input, &point);
        self.deliver(*op, dest, point, value);
        Ok(())
    }

    fn sizes_of_result(&self, op: Op, dynamic: &[Value]) -> Vec<Expr<'g>> {
        self.graph.mixed(self.ir, &Mixed::join(&shape_of(self.ir, op.result(self.ir)), dynamic))
    }
}
