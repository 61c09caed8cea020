//! The buffers themselves: arguments, allocations and globals.

use gyre_arith::{Constant, DivUI};
use gyre_ir_core::types::{Extent, MemRefType, element_count};
use gyre_ir_core::{Builder, Function, InsertPoint, Ir, Op, Result, Type, Value, ensure};
use gyre_memref::layout::{memref_type, strides};
use gyre_memref::{Alloc, Alloca, Allocation, Dim, GetGlobal};
use gyre_shapes::{Mixed, dynamic_count};

use crate::bounds::upper_bound;
use crate::geometry::{Geometry, ZERO};
use crate::kinds::{is_query, may_choose};
use crate::state::Flattener;
use crate::target::AddedExtent;
use crate::view::{Origin, Root, View, flat_type};

/// Whether a root has to become flat: for its shape, or for an op that takes more than elements.
fn needs_view(ir: &Ir, root: Value) -> bool {
    let ty = memref_type(ir, root);
    let looks_at_whole = |op: Op| {
        let kind = op.kind(ir);
        kind.is_view() || is_query(kind) || may_choose(ir, kind)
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
        let which = Mixed::Static(root as i64);
        self.views.insert(memref, View { origin: Origin::Root(root), which, geometry });
    }

    fn at_start<'ir>(&self, ir: &'ir mut Ir, like: Op) -> Builder<'ir> {
        let entry = self.function.entry(ir).expect("the function has a body");
        ir.builder(InsertPoint::start(ir, entry), like.loc(ir))
    }

    /// Makes roots of the arguments, and returns the types that they must get in the end.
    pub(crate) fn arguments(&mut self, ir: &mut Ir) -> Result<Vec<(Value, Type)>> {
        let Some(entry) = self.function.entry(ir) else { return Ok(Vec::new()) };
        let args = entry.args(ir).to_vec();
        let loc = self.function.loc(ir);
        let attrs_of = |index| self.function.dictionary(ir, Function::ARG_ATTRS, index);
        let mut attrs =
            Vec::from_iter((0..args.len()).map(|index| Some(ir.attr(attrs_of(index)?.clone()))));
        let b = &mut self.at_start(ir, *self.function);
        let mut flat = Vec::new();
        for (argument, arg) in args.into_iter().enumerate() {
            let Some(ty) = arg.ty(b).get::<MemRefType>(b).cloned() else { continue };
            if needs_view(b, arg) {
                let from_length = self.size_from_length(b, arg, &ty);
                let added = Geometry::dynamic_positions(b, &ty).filter(|_| from_length.is_none());
                let describe = self.memory.extent_attrs;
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
            && (self.memory.has_length)(b, flat_type(b, ty, Extent::Dynamic));
        is_told.then(|| {
            let [first, divisor] = [0, divisor].map(|number| Constant::index(b, number));
            let length = Dim::build(b, arg, first);
            DivUI::build(b, length, divisor)
        })
    }

    /// Moves an allocation to the start of the function, where every access can name it.
    pub(crate) fn allocation(&mut self, ir: &mut Ir, op: Allocation) -> Result {
        let memref = op.memref(ir);
        let home = op.block(ir);
        let mut ty = memref_type(ir, memref).clone();
        ensure!(ir, op, strides(ir, &ty).is_some(), "has a layout without strides");
        let is_shared = self.memory.holds_shared(ir, &ty);
        let kind = if is_shared { Alloc::KIND } else { Alloca::KIND };
        if !is_shared {
            ty.memory_space = Some(self.memory.local_space);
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
        let name = op.global(ir);
        let memref = op.result(ir);
        let ty = memref_type(ir, memref).clone();
        ensure!(ir, op, ty.layout.is_none(), "uses a global with a layout");
        let b = &mut self.at_start(ir, *op);
        let Some(root) = self.globals.root(b, name, *self.function, &mut self.roots) else {
            return Err(op.error(b, "uses a global of another module"));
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
