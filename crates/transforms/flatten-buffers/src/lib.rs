//! Makes each access name its buffer directly, and an element in it by one index.
//!
//! A GPU has no value that stands for a buffer, so a memref can't be computed or passed around.
//! Its numbers can. Each memref gets a *view* of values of type `index`, which flow where the
//! memref did. The buffers themselves are *roots*: arguments, allocations and globals.

mod access;
mod bounds;
mod bytes;
mod choice;
mod expand;
mod hoist;
mod roots;
mod view;

use gyre_gpu::{AddressSpace, Module};
use gyre_ir_core::attrs::AttrCodec;
use gyre_ir_core::types::MemRefType;
use gyre_ir_core::types::constraints::is_memref;
use gyre_ir_core::{Attr, Context, Function, Ir, Op, OpKind, OpView, Result, Type, Value, ensure};
use gyre_memref::*;
use gyre_passes::Census;
use gyre_shapes::{Mixed, dynamic_count};
use hashbrown::HashMap;

use self::access::Access;
use self::choice::Choices;

pub use self::hoist::{HOIST_ALLOCATIONS, hoist_allocations};
use self::roots::Root;
use self::view::{Geometry, ZERO, choose_if_equal};

/// The most ops that choosing between buffers may add to a module.
pub const MAX_GROWTH: usize = 1 << 20;

/// What [`flatten_buffers`] needs to know about the target.
pub struct Placement<'a> {
    /// The memory space for what belongs to one invocation, and for constant tables.
    pub local_space: Attr,
    /// Whether a memory space is that of a workgroup.
    pub is_shared: &'a dyn Fn(&Context, Attr) -> bool,
    /// Whether a memory space is that of one invocation.
    pub is_private: &'a dyn Fn(&Context, Attr) -> bool,
    /// Whether `memref.dim` works on an argument of a type with one dimension, which is dynamic.
    pub has_length: &'a dyn Fn(&Ir, Type) -> bool,
    /// The dictionary of attributes for an argument that is added to a kernel.
    pub extent_attrs: &'a dyn Fn(&Context, AddedExtent) -> Option<Attr>,
}

/// What an argument that [`flatten_buffers`] adds to a kernel holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AddedExtent {
    /// The position of the memref that it describes.
    pub argument: usize,
    /// Which of that memref's numbers it is, among the sizes, then the offset, then the strides.
    pub position: usize,
}

impl Placement<'_> {
    fn holds_shared(&self, cx: &Context, ty: &MemRefType) -> bool {
        ty.memory_space.is_some_and(|space| (self.is_shared)(cx, space))
    }
}

/// Removes the views in a module, and every memref that is chosen or carried by control flow.
/// Control flow must be structured, vectors must be unrolled, and only kernels may have buffers as
/// arguments.
///
/// - Attributions become allocations, and those move to the start of their function.
/// - An argument with one dynamic size and no layout has it from `memref.dim`, where that works.
///   For every other dynamic size, offset and stride, the kernel gets one more `index` argument.
/// - `memref.copy` becomes loops.
/// - Bytes with a `memref.view` become the narrowest elements that they are used as.
///
/// # Errors
/// If an allocation has no bound or outlives an iteration, or an op needs a view as a value.
pub fn flatten_buffers(ir: &mut Ir, module: Module, placement: &Placement) -> Result {
    let members = Vec::from_iter(module.body_block(ir).ops(ir));
    let mut globals = roots::Globals::place(ir, &members, placement);
    let mut room = MAX_GROWTH;
    for function in Vec::from_iter(members.iter().filter_map(|op| op.get::<Function>(ir))) {
        expand::attributions(ir, function, placement);
        expand::copies_and_scopes(ir, function)?;
        Flattener::new(function, placement, &mut globals).run(ir, &mut room)?;
    }
    globals.mark_copyable(ir);
    Ok(())
}

/// Whether an op of a kind gives [`flatten_buffers`] something to do.
pub fn needs_flattening(kind: OpKind) -> bool {
    let others = [Alloc::KIND, Alloca::KIND, AllocaScope::KIND, CopyElements::KIND, Global::KIND];
    is_view(kind) || is_query(kind) || kind == gyre_memref::View::KIND || others.contains(&kind)
}

/// Whether the census of a `gpu.module` shows something for [`flatten_buffers`] to do.
pub fn has_buffers_to_flatten(ir: &Ir, census: &Census) -> bool {
    let members = census.root().regions(ir).iter().flat_map(|region| region.ops(ir));
    census.has_kind(needs_flattening)
        || census.has_kind_with_memref(choice::may_choose)
        || members.filter_map(|op| op.get(ir)).any(|kernel| has_unplaced_buffers(ir, kernel))
}

/// Whether an op chooses between memrefs, or hands them to one that does.
fn moves_buffers(ir: &Ir, op: Op) -> bool {
    let mut types = op.operand_types(ir).chain(op.results(ir).types(ir));
    choice::may_choose(op.kind(ir)) && types.any(|ty| is_memref(ir, ty))
}

/// Whether a kernel has a buffer with dynamic numbers, or an attribution that must be allocated.
fn has_unplaced_buffers(ir: &Ir, kernel: gyre_gpu::Func) -> bool {
    let is_unplaced = |&buffer| {
        let space = layout::memref_type(ir, buffer).memory_space;
        space.and_then(|space| AddressSpace::decode(ir, space)).is_none()
    };
    let inputs = kernel.as_function().signature(ir).inputs.iter();
    inputs.filter_map(|ty| ty.get(ir)).any(|ty| Geometry::dynamic_count(ir, ty) > 0)
        || kernel.workgroup_attributions(ir).iter().any(is_unplaced)
        || !kernel.private_attributions(ir).is_empty()
}

/// Whether an op of a kind gives a view of its first operand, with the same type of element.
fn is_view(kind: OpKind) -> bool {
    let reshapes = [ExpandShape::KIND, CollapseShape::KIND, Transpose::KIND, Reshape::KIND];
    let casts = [Cast::KIND, MemorySpaceCast::KIND, AssumeAlignment::KIND];
    Slice::matches(kind) || reshapes.contains(&kind) || casts.contains(&kind)
}

fn is_query(kind: OpKind) -> bool {
    [Dim::KIND, Rank::KIND, ExtractStridedMetadata::KIND].contains(&kind)
}

/// The buffers that a memref may be a view of.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Origin {
    /// One of the function's roots, by its number.
    Root(usize),
    /// Any that flows into one of the function's [`Choices`].
    Choice(usize),
}

/// What stands for a memref.
#[derive(Clone)]
struct View {
    origin: Origin,
    /// The number of the root.
    which: Mixed,
    geometry: Geometry,
}

/// The state for one function.
struct Flattener<'a> {
    function: Function,
    placement: &'a Placement<'a>,
    globals: &'a mut roots::Globals,
    roots: Vec<Root>,
    /// A root that is only accessed, at static strides, has no view and stays as it is.
    views: HashMap<Value, View>,
    choices: Choices,
    /// The accesses whose buffer is known only at run time.
    undecided: Vec<(Access, Mixed, Origin)>,
    /// The ops that made memrefs, each before those that use it.
    obsolete: Vec<Op>,
}

impl<'a> Flattener<'a> {
    fn new(function: Function, placement: &'a Placement, globals: &'a mut roots::Globals) -> Self {
        let (roots, views, choices, undecided, obsolete) = Default::default();
        Self { function, placement, globals, roots, views, choices, undecided, obsolete }
    }

    /// `room` is how many more ops may be spent on choosing buffers.
    fn run(mut self, ir: &mut Ir, room: &mut usize) -> Result {
        let ops = Vec::from_iter(self.function.walk(ir).skip(1));
        let flat_arguments = self.arguments(ir)?;
        ops.into_iter().try_for_each(|op| self.visit(ir, op))?;
        self.choices.check_lifetimes(ir, &self.roots)?;
        for &(access, which, origin) in &self.undecided {
            ensure!(ir, access.op, *room > 0, "is past the {MAX_GROWTH} ops for choosing buffers");
            let (candidates, before) = (self.choices.candidates(ir, origin)?, ir.live_ops());
            let moves = candidates.iter().any(|&it| bytes::has_dynamic_shift(ir, &self.roots[it]));
            ensure!(ir, access.op, !moves, "chooses a memref.view whose shift is not a constant");
            access.dispatch(ir, which, &candidates, &self.roots);
            *room = room.saturating_sub(ir.live_ops().saturating_sub(before));
        }
        self.obsolete.iter().rev().for_each(|&op| ir.erase_op(op));
        flat_arguments.into_iter().for_each(|(arg, ty)| ir.set_type(arg, ty));
        bytes::remove_views(ir, &self.roots)?;
        roots::update_signature(ir, self.function);
        Ok(())
    }

    fn visit(&mut self, ir: &mut Ir, op: Op) -> Result {
        let kind = op.kind(ir);
        if let Some(access) = Access::of(ir, op) {
            self.access(ir, access);
            Ok(())
        } else if let Some(allocation) = op.get::<Allocation>(ir) {
            self.allocation(ir, allocation)
        } else if let Some(global) = op.get::<GetGlobal>(ir) {
            self.global(ir, global)
        } else if let Some(view) = op.get::<gyre_memref::View>(ir) {
            self.view_bytes(ir, view)
        } else if kind == Dealloc::KIND {
            ir.erase_op(op);
            Ok(())
        } else if moves_buffers(ir, op) {
            self.choice(ir, op)
        } else if !op.operands(ir).iter().any(|operand| self.views.contains_key(operand)) {
            Ok(())
        } else if is_view(kind) {
            self.derive(ir, op)
        } else if is_query(kind) {
            self.query(ir, op)
        } else {
            Err(op.error(ir, "can't take a buffer that has views or a dynamic shape"))
        }
    }

    fn view(&self, ir: &Ir, user: Op, memref: Value) -> Result<View> {
        let view = self.views.get(&memref).cloned();
        view.ok_or_else(|| user.error(ir, "uses a memref whose buffer or strides are unknown"))
    }

    fn derive(&mut self, ir: &mut Ir, op: Op) -> Result {
        let (mut view, result) = (self.view(ir, op, op.operands(ir)[0])?, op.result(ir));
        let ty = result.ty(ir).get::<MemRefType>(ir).cloned();
        let builder = &mut ir.builder_before(op);
        view.geometry = if op.is::<Reshape>(builder) {
            let Some(ty) = ty.as_ref().filter(|ty| dynamic_count(&ty.shape) == 0) else {
                return Err(op.error(builder, "needs a result with a static shape"));
            };
            Geometry::of_type(builder, ty, |_| ZERO)
        } else {
            view.geometry.through(builder, op)
        };
        if let Some(ty) = ty {
            let has_rank = ty.shape.len() == view.geometry.sizes.len();
            ensure!(ir, op, has_rank, "gives a buffer another rank than it has");
            view.geometry.refine(ir, &ty);
        }
        self.views.insert(result, view);
        self.obsolete.push(op);
        Ok(())
    }

    fn query(&mut self, ir: &mut Ir, op: Op) -> Result {
        let view = self.view(ir, op, op.operands(ir)[0])?;
        let Geometry { offset, sizes, strides } = view.geometry;
        let (mut results, builder) = (op.results(ir), &mut ir.builder_before(op));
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
