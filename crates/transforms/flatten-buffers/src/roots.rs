//! The buffers themselves: arguments, allocations and globals.

use gyre_arith::{Constant, DivUI};
use gyre_ir_core::attrs::ElementsAttr;
use gyre_ir_core::types::{Extent, MemRefType, TensorType, element_count};
use gyre_ir_core::{
    Block, Builder, Context, Effects, Function, InsertPoint, Ir, Name, Op, Result, Type, Value,
    analysis::Visibility, ensure,
};
use gyre_memref::layout::{memref_type, strides};
use gyre_memref::{Alloc, Alloca, Allocation, Dim, GetGlobal, Global, View as ByteView};
use gyre_shapes::{Mixed, dynamic_count};
use hashbrown::HashMap;

use crate::bounds::upper_bound;
use crate::view::{Geometry, ZERO};
use crate::{AddedExtent, Flattener, Origin, Placement, View, choice, is_query, is_view};

/// A buffer that has views.
#[derive(Clone, Copy)]
pub(crate) struct Root {
    /// The memref with one dimension that all accesses use.
    pub(crate) buffer: Value,
    /// Where it was allocated, if it was.
    pub(crate) home: Option<Block>,
}

pub(crate) fn flat_type(cx: &Context, ty: &MemRefType, len: Extent) -> Type {
    cx.ty(MemRefType { shape: [len].into_iter().collect(), layout: None, ..ty.clone() })
}

/// Whether a root has to become flat: for its shape, or for an op that takes more than elements.
fn needs_view(ir: &Ir, root: Value) -> bool {
    let ty = memref_type(ir, root);
    let looks_at_whole = |op: Op| {
        let kind = op.kind(ir);
        is_view(kind) || is_query(kind) || choice::may_choose(kind) || kind == ByteView::KIND
    };
    strides(ir, ty).is_some()
        && (Geometry::dynamic_count(ir, ty) > 0 || root.users(ir).any(looks_at_whole))
}

impl Flattener<'_> {
    pub(crate) fn add_root(&mut self, memref: Value, root: Root, geometry: Geometry) {
        self.roots.push(root);
        self.view_root(memref, self.roots.len() - 1, geometry);
    }

    fn view_root(&mut self, memref: Value, root: usize, geometry: Geometry) {
        let (origin, which) = (Origin::Root(root), Mixed::Static(root as i64));
        self.views.insert(memref, View { origin, which, geometry });
    }

    fn at_start<'ir>(&self, ir: &'ir mut Ir, like: Op) -> Builder<'ir> {
        let entry = self.function.entry(ir).expect("the function has a body");
        ir.builder(InsertPoint::start(ir, entry), like.loc(ir))
    }

    /// Makes roots of the arguments, and returns the types that they must get in the end.
    pub(crate) fn arguments(&mut self, ir: &mut Ir) -> Result<Vec<(Value, Type)>> {
        let Some(entry) = self.function.entry(ir) else { return Ok(Vec::new()) };
        let (args, loc) = (entry.args(ir).to_vec(), self.function.loc(ir));
        let attrs_of = |index| self.function.dictionary(ir, Function::ARG_ATTRS, index);
        let mut attrs =
            Vec::from_iter((0..args.len()).map(|index| Some(ir.attr(attrs_of(index)?.clone()))));
        let (b, mut flat) = (&mut self.at_start(ir, *self.function), Vec::new());
        for (argument, arg) in args.into_iter().enumerate() {
            let Some(ty) = arg.ty(b).get::<MemRefType>(b).cloned() else { continue };
            if needs_view(b, arg) {
                let from_length = self.size_from_length(b, arg, &ty);
                let added = Geometry::dynamic_positions(b, &ty).filter(|_| from_length.is_none());
                let describe = self.placement.extent_attrs;
                attrs.extend(added.map(|position| describe(b, AddedExtent { argument, position })));
                let geometry = Geometry::of_type(b, &ty, |b| {
                    Mixed::Dynamic(
                        from_length.unwrap_or_else(|| b.add_arg(entry, Type::INDEX, loc)),
                    )
                });
                flat.push((arg, flat_type(b, &ty, geometry.span())));
                self.add_root(arg, Root { buffer: arg, home: None }, geometry);
            }
        }
        let attrs = Function::dictionaries(ir, attrs);
        ir.set_attr(*self.function, Function::ARG_ATTRS, attrs);
        Ok(flat)
    }

    /// The only dynamic size of an argument, if the length of its buffer tells it.
    fn size_from_length(&self, b: &mut Builder, arg: Value, ty: &MemRefType) -> Option<Value> {
        let others = Vec::from_iter(ty.shape.iter().copied().filter(|&it| it != Extent::Dynamic));
        let divisor = i64::try_from(element_count(&others)?).ok().filter(|&count| count > 0)?;
        let is_told = ty.layout.is_none()
            && dynamic_count(&ty.shape) == 1
            && (self.placement.has_length)(b, flat_type(b, ty, Extent::Dynamic));
        is_told.then(|| {
            let [first, divisor] = [0, divisor].map(|number| Constant::index(b, number));
            let length = Dim::build(b, arg, first);
            DivUI::build(b, length, divisor)
        })
    }

    /// Moves an allocation to the start of the function, where every access can name it.
    pub(crate) fn allocation(&mut self, ir: &mut Ir, op: Allocation) -> Result {
        let (memref, home) = (op.memref(ir), op.block(ir));
        let mut ty = memref_type(ir, memref).clone();
        ensure!(ir, op, strides(ir, &ty).is_some(), "has a layout without strides");
        let is_shared = self.placement.holds_shared(ir, &ty);
        let kind = if is_shared { Alloc::KIND } else { Alloca::KIND };
        if !is_shared {
            ty.memory_space = Some(self.placement.local_space);
        }
        let given = op.operands(ir).to_vec();
        let bounds = Vec::from_iter(given.iter().filter_map(|&size| upper_bound(ir, size)));
        let is_bounded = bounds.len() == Geometry::dynamic_count(ir, &ty);
        ensure!(
            ir,
            op,
            is_bounded,
            "has an unbounded dynamic size, but a kernel's memory is fixed"
        );
        let b = &mut ir.builder_before(*op);
        let mut given = given.into_iter().map(Mixed::Dynamic);
        let geometry =
            Geometry::of_type(b, &ty, |b| given.next().expect("there are enough").simplified(b));
        let mut bounds = bounds.into_iter().map(|bound| Mixed::Static(bound.max(0)));
        let largest = Geometry::of_type(b, &ty, |_| bounds.next().expect("there are enough"));

        let b = &mut self.at_start(ir, *op);
        let is_flat = needs_view(b, memref) || element_count(&ty.shape) == Some(0);
        let ty = if is_flat { flat_type(b, &ty, largest.span()) } else { b.ty(ty) };
        let buffer = Allocation::create_as(b, kind, &[], &[], ty).memref(b);
        match is_flat {
            true => self.add_root(memref, Root { buffer, home }, geometry),
            false => b.replace_uses(memref, buffer),
        }
        self.obsolete.push(*op);
        Ok(())
    }

    /// A function has one root for each global that it uses.
    pub(crate) fn global(&mut self, ir: &mut Ir, op: GetGlobal) -> Result {
        let (name, memref) = (op.global(ir), op.result(ir));
        let ty = memref_type(ir, memref).clone();
        ensure!(ir, op, ty.layout.is_none(), "uses a global with a layout");
        let b = &mut self.at_start(ir, *op);
        let Some(placed) = self.globals.0.get_mut(&name) else {
            return Err(op.error(b, "uses a global of another module"));
        };
        let root = match placed.uses.last() {
            Some(&(function, root, _)) if function == *self.function => root,
            _ => {
                let flat = placed.global.ty(b);
                let buffer = GetGlobal::build(b, name, flat);
                placed.uses.push((*self.function, self.roots.len(), buffer));
                self.roots.push(Root { buffer, home: None });
                self.roots.len() - 1
            }
        };
        let geometry = Geometry::of_type(b, &ty, |_| ZERO);
        self.view_root(memref, root, geometry);
        self.obsolete.push(*op);
        Ok(())
    }
}

/// Gives a function the signature that its arguments have now.
pub(crate) fn update_signature(ir: &mut Ir, function: Function) {
    let Some(entry) = function.entry(ir) else { return };
    let mut signature = function.signature(ir).clone();
    signature.inputs = entry.arg_types(ir).collect();
    function.set_signature(ir, signature);
}

/// The globals of a module, by name.
pub(crate) struct Globals(HashMap<Name, Placed>);

struct Placed {
    global: Global,
    /// Whether each invocation has its own.
    is_own: bool,
    /// Each function that uses it, with the number and the buffer of its root there.
    uses: Vec<(Op, usize, Value)>,
}

impl Globals {
    /// Makes each global flat, and moves those with contents to local memory.
    pub(crate) fn place(ir: &mut Ir, members: &[Op], placement: &Placement) -> Self {
        let mut placed = HashMap::new();
        for global in Vec::from_iter(members.iter().filter_map(|op| op.get::<Global>(ir))) {
            let mut ty = global.ty(ir).get::<MemRefType>(ir).expect("it is a memref").clone();
            let is_own = ty.memory_space.is_some_and(|space| (placement.is_private)(ir, space));
            let count = element_count(&ty.shape).and_then(|count| i64::try_from(count).ok());
            let len = Extent::Static(count.unwrap_or(i64::MAX));
            let contents = global.initial_value(ir).and_then(|it| it.get::<ElementsAttr>(ir));
            if let Some(contents) = contents {
                let (shape, element) = ([len].into_iter().collect(), ty.element);
                let tensor = ir.ty(TensorType { shape, element, encoding: None });
                let flat = contents.with_type(ir, tensor).map(|flat| ir.attr(flat));
                global.set_initial_value(ir, flat);
                if !placement.holds_shared(ir, &ty) {
                    ty.memory_space = Some(placement.local_space);
                }
            }
            let flat = flat_type(ir, &ty, len);
            global.set_ty(ir, flat);
            placed.insert(global.sym_name(ir), Placed { global, is_own, uses: Vec::new() });
        }
        Self(placed)
    }

    /// Makes each global `constant` of which each function can have a copy: one that nothing
    /// writes, or one that belongs to an invocation and that only kernels use.
    pub(crate) fn mark_copyable(&self, ir: &mut Ir) {
        for Placed { global, is_own, uses } in self.0.values() {
            let is_kernel = |op: Op| op.get::<gyre_gpu::Func>(ir).is_some_and(|it| it.kernel(ir));
            let has_one_user = *is_own && uses.iter().all(|&(function, ..)| is_kernel(function));
            let mut users = uses.iter().flat_map(|&(_, _, buffer)| buffer.users(ir));
            let is_written = users.any(|user| user.own_effects(ir) == Effects::Writes);
            drop(users);
            if has_one_user || !is_written && global.visibility(ir) == Visibility::Private {
                global.set_constant(ir, true);
            }
        }
    }
}
