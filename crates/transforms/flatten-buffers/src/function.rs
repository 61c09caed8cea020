//! The walk over one function, which gives each memref its view before it gets to the users.

use gyre_ir_core::interfaces::{self, ViewKind};
use gyre_ir_core::types::MemRefType;
use gyre_ir_core::types::constraints::is_memref;
use gyre_ir_core::{Builder, Ir, Op, Result, ensure};
use gyre_memref::layout::strides;
use gyre_memref::{Allocation, Dealloc, Dim, GetGlobal, Rank, View as ByteView};
use gyre_rewrite_driver::MAX_GROWTH;
use gyre_shapes::Mixed;

use crate::access::Access;
use crate::geometry::{Geometry, ZERO, choose_if_equal};
use crate::kinds::{is_query, may_choose};
use crate::state::Flattener;
use crate::view::{Origin, View};
use crate::{bytes, roots};

impl Flattener<'_> {
    /// `budget` is how many more ops may be spent on choosing buffers.
    pub(crate) fn run(mut self, ir: &mut Ir, budget: &mut usize) -> Result {
        let ops = Vec::from_iter(self.function.walk(ir).skip(1));
        let flat_arguments = self.arguments(ir)?;
        for op in ops {
            self.visit(ir, op)?;
        }
        self.choices.check_lifetimes(ir, &self.roots)?;
        self.dispatch_undecided(ir, budget)?;
        for &op in self.obsolete.iter().rev() {
            ir.erase_op(op);
        }
        for (arg, ty) in flat_arguments {
            ir.set_type(arg, ty);
        }
        bytes::remove_views(ir, &self.roots)?;
        roots::update_signature(ir, self.function);
        Ok(())
    }

    fn dispatch_undecided(&mut self, ir: &mut Ir, budget: &mut usize) -> Result {
        for &(access, which, origin) in &self.undecided {
            let op = access.op;
            ensure!(ir, op, *budget > 0, "is past the {MAX_GROWTH} ops for choosing buffers");
            let candidates = self.choices.candidates(ir, origin)?;
            let moves = candidates.iter().any(|&it| bytes::has_dynamic_shift(ir, &self.roots[it]));
            ensure!(ir, op, !moves, "chooses a memref.view whose shift is not a constant");
            let ops_before = ir.live_ops();
            access.dispatch(ir, which, &candidates, &self.roots);
            *budget = budget.saturating_sub(ir.live_ops().saturating_sub(ops_before));
        }
        Ok(())
    }

    fn visit(&mut self, ir: &mut Ir, op: Op) -> Result {
        if let Some(access) = Access::of(ir, op) {
            self.access(ir, access);
            Ok(())
        } else if let Some(allocation) = op.get::<Allocation>(ir) {
            self.allocation(ir, allocation)
        } else if let Some(global) = op.get::<GetGlobal>(ir) {
            self.global(ir, global)
        } else if let Some(view) = op.get::<ByteView>(ir) {
            self.view_bytes(ir, view)
        } else if op.is::<Dealloc>(ir) {
            ir.erase_op(op);
            Ok(())
        } else if moves_buffers(ir, op) {
            self.choice(ir, op)
        } else if !op.operands(ir).iter().any(|operand| self.views.contains_key(operand)) {
            Ok(())
        } else if is_query(op.kind(ir)) {
            self.query(ir, op)
        } else if let Some(declared) = op.view(ir).filter(|&view| keeps_elements(ir, op, view)) {
            self.derive(ir, op, declared)
        } else {
            Err(op.error(ir, "can't take a buffer that has views or a dynamic shape"))
        }
    }

    fn access(&mut self, ir: &mut Ir, access: Access) {
        let Some(view) = self.views.get(&access.memref(ir)) else { return };
        let indices = Vec::from_iter(access.indices(ir).iter().copied().map(Mixed::Dynamic));
        let builder = &mut ir.builder_before(access.op);
        let position = view.geometry.position(builder, &indices);
        let position = position.to_value(builder);
        match view.origin {
            Origin::Root(root) => access.redirect(ir, self.roots[root].buffer, position),
            Origin::Choice(_) => {
                access.redirect(ir, access.memref(ir), position);
                self.undecided.push((access, view.which, view.origin));
            }
        }
    }

    fn derive(&mut self, ir: &mut Ir, op: Op, declared: interfaces::View) -> Result {
        let mut view = self.view(ir, op, declared.source)?;
        let ty = declared.result.ty(ir).get::<MemRefType>(ir).cloned();
        if declared.kind == ViewKind::Layout {
            let b = &mut ir.builder_before(op);
            let known = view.geometry.through(b, op).or_else(|| static_geometry(b, ty.as_ref()?));
            view.geometry = known.ok_or_else(|| {
                op.error(ir, "needs a result with a static shape, offset and strides")
            })?;
        }
        if let Some(ty) = ty {
            let has_rank = ty.shape.len() == view.geometry.sizes.len();
            ensure!(ir, op, has_rank, "gives a buffer another rank than it has");
            view.geometry.refine(ir, &ty);
        }
        self.views.insert(declared.result, view);
        self.obsolete.push(op);
        Ok(())
    }

    fn query(&mut self, ir: &mut Ir, op: Op) -> Result {
        let view = self.view(ir, op, op.operands(ir)[0])?;
        let Geometry { offset, sizes, strides } = view.geometry;
        let mut results = op.results(ir);
        let builder = &mut ir.builder_before(op);
        let answers = if let Some(dim) = op.get::<Dim>(builder) {
            let wanted = Mixed::Dynamic(dim.index(builder));
            let first = sizes.first().copied().unwrap_or(ZERO);
            let pick = |other, (dim, &size)| {
                choose_if_equal(builder, [wanted, Mixed::Static(dim)], size, other)
            };
            vec![(0..).zip(&sizes).skip(1).fold(first, pick)]
        } else if op.is::<Rank>(builder) {
            vec![Mixed::Static(sizes.len() as i64)]
        } else {
            let geometry = Geometry { offset: ZERO, sizes: Vec::new(), strides: Vec::new() };
            let base = results.next().expect("the first result is the buffer");
            self.views.insert(base, View { geometry, ..view });
            [vec![offset], sizes, strides].concat()
        };
        for (result, answer) in results.zip(answers) {
            let answer = answer.to_value(builder);
            builder.replace_uses(result, answer);
        }
        self.obsolete.push(op);
        Ok(())
    }
}

/// Whether an op chooses between memrefs, or hands them to one that does.
fn moves_buffers(ir: &Ir, op: Op) -> bool {
    let mut types = op.operand_types(ir).chain(op.results(ir).types(ir));
    types.any(|ty| is_memref(ir, ty)) && may_choose(ir, op.kind(ir))
}

/// Whether an op gives nothing but a view of whole elements of its source.
fn keeps_elements(ir: &Ir, op: Op, view: interfaces::View) -> bool {
    view.kind != ViewKind::Opaque
        && op.results(ir).len() == 1
        && view.source.ty(ir).element(ir) == view.result.ty(ir).element(ir)
}

/// The geometry of a type that leaves no number open.
fn static_geometry(b: &mut Builder, ty: &MemRefType) -> Option<Geometry> {
    let is_static = strides(b, ty).is_some() && Geometry::dynamic_count(b, ty) == 0;
    is_static.then(|| Geometry::of_type(b, ty, |_| ZERO))
}
