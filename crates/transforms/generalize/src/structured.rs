//! Ops that compute: those of `linalg`, and scalar ops that are applied to whole tensors.

use gyre_arith::{CombiningKind, DivF, Select, SubF};
use gyre_elemental::{Elemental, Expr, Extracts, Output, Reader, Reduction, is_tensor};
use gyre_ir_core::affine::AffineMap;
use gyre_ir_core::{InsertPoint, Op, Result, Value};
use gyre_linalg::{Generic, IteratorType, Softmax, Structured, Yield, element_type};
use gyre_scf::If;

use crate::sweep::Sweep;

impl<'g> Sweep<'g, '_> {
    pub fn structured(&mut self, op: Structured) -> Result {
        self.check_operands(op);
        self.fold_inside(*op);
        let Ok(outputs) = Reader::new(self.graph, self.ir, Extracts::Guarded).structured(op) else {
            return self.regions(*op);
        };
        if op.is_on_memrefs(self.ir) {
            for elemental in Elemental::group(outputs) {
                self.write(*op, &elemental);
            }
            self.ir.erase_op(*op);
            return Ok(());
        }
        let mut tensors = Vec::new();
        for output in outputs {
            if output.is_complete(self.ir) && self.fits(&output) {
                tensors.push(self.define(*op, &output.indices, output.value));
            } else {
                tensors.push(self.write(*op, &Elemental::of(output))[0]);
            }
        }
        self.replace_by(*op, &tensors);
        Ok(())
    }

    /// Whether the extents of an output's variables can be the sizes of its tensor. If not, an
    /// assertion before it fails.
    fn fits(&self, output: &Output) -> bool {
        let declared = gyre_shapes::shape_of(self.ir, output.array);
        let mut pairs = declared.iter().zip(&output.indices);
        pairs.all(|(size, index)| {
            size.as_static().is_none_or(|it| index.extent().as_constant() == Some(it))
        })
    }

    /// It becomes a `linalg.generic` first, which has checks for its sizes.
    pub fn elementwise(&mut self, op: Op) -> Result {
        let operands = op.operands(self.ir).to_vec();
        let types = Vec::from_iter(op.results(self.ir).types(self.ir));
        if op.is::<Select>(self.ir) && !is_tensor(self.ir, operands[0].ty(self.ir)) {
            // The two tensors may differ in their sizes.
            let [first, second] = [1, 2].map(|position| vec![operands[position]]);
            let b = &mut self.ir.builder_before(op);
            let chosen = If::with_bodies(b, operands[0], &types, |_| first, |_| second).result(b);
            self.ir.replace_op(op, &[chosen]);
            return Ok(());
        }
        let Some(&first) = operands.iter().find(|it| is_tensor(self.ir, it.ty(self.ir))) else {
            return Ok(());
        };
        let shape = self.shape(first);
        let shape = self.declared_shape(op, &shape);
        for &operand in &operands {
            if is_tensor(self.ir, operand.ty(self.ir)) {
                let own = self.shape(operand);
                self.require_same_shape(op, &own, &shape);
            }
        }
        let elements = Vec::from_iter(types.iter().map(|&ty| element_type(self.ir, ty)));
        let mut emitter = self.emitter_before(op);
        let inits = Vec::from_iter(elements.iter().map(|&ty| emitter.empty_tensor(&shape, ty)));

        let b = &mut self.ir.builder_before(op);
        let rank = shape.len() as u32;
        let map = |value: &Value| match is_tensor(b, value.ty(b)) {
            true => AffineMap::identity(rank),
            false => AffineMap::minor_identity(rank, 0),
        };
        let maps = operands.iter().chain(&inits).map(map).collect();
        let iterators = vec![IteratorType::Parallel; shape.len()];
        let generic = Generic::with_maps(b, &operands, &inits, maps, iterators);
        let body = generic.body(b);
        b.at = InsertPoint::End(body);
        let args = body.args(b)[..operands.len()].to_vec();
        let scalars = Vec::from_iter(b.rebuild_with(op, &args, &elements).results(b));
        Yield::create(b, &scalars);
        let tensors = Vec::from_iter(generic.results(b));
        self.replace_by(op, &tensors);
        self.structured(generic)
    }

    /// The maxima and the sums are tensors of their own. Fusion decides where they are computed.
    pub fn softmax(&mut self, op: Softmax) -> Result {
        let (graph, input, init) = (self.graph, op.input(self.ir), op.init(self.ir));
        let axis = op.dimension(self.ir) as usize;
        let (shape, own) = (self.shape(init), self.shape(input));
        self.require_same_shape(*op, &own, &shape);
        let row_of = |point: &[Expr<'g>]| [&point[..axis], &point[axis + 1..]].concat();
        let reduce = |sweep: &mut Self, kind, term: &dyn Fn(&Self, &[Expr<'g>]) -> Expr<'g>| {
            let point = graph.point(&shape);
            let reduction =
                Reduction { kind, term: term(sweep, &point), variables: vec![point[axis]] };
            let initial = reduction.identity();
            sweep.define(*op, &row_of(&point), reduction.onto(initial))
        };

        let maxima = reduce(self, CombiningKind::MaxNumF, &|sweep, at| sweep.element(input, at));
        let exponential = |sweep: &Self, point: &[Expr<'g>]| {
            let pair = [sweep.element(input, point), sweep.element(maxima, &row_of(point))];
            let difference = graph.apply(SubF::KIND, &pair, pair[0].ty());
            graph.apply(gyre_math::Exp::KIND, &[difference], difference.ty())
        };
        let sums = reduce(self, CombiningKind::Add, &exponential);
        let point = graph.point(&shape);
        let pair = [exponential(self, &point), self.element(sums, &row_of(&point))];
        self.deliver(*op, init, point, graph.apply(DivF::KIND, &pair, pair[0].ty()));
        Ok(())
    }

    /// Replaces an op that overwrites a whole destination, which is a tensor or a memref.
    pub fn deliver(&mut self, op: Op, array: Value, point: Vec<Expr<'g>>, value: Expr<'g>) {
        if is_tensor(self.ir, array.ty(self.ir)) {
            let tensor = self.define(op, &point, value);
            self.replace_by(op, &[tensor]);
        } else {
            self.write(op, &Elemental::of(Output { array, indices: point, value }));
            self.ir.erase_op(op);
        }
    }
}
