//! `--map-memref-spirv-storage-class`.

use std::collections::HashMap;

use gyre_ir_core::attrs::{
    ArrayAttr, AttrKind, DictionaryAttr, DistinctAttr, NamedAttr, OpaqueAttr, TypedStringAttr,
};
use gyre_ir_core::types::{
    FunctionType, MemRefType, TensorType, TupleType, TypeKind, UnrankedMemRefType,
};
use gyre_ir_core::{Attr, Context, Ir, Op, Result, Slot, Type, recursive};
use gyre_passes::{OptionDef, PassDef, pass};
use gyre_spirv_conversion::{Api, storage_class_for};
use gyre_spirv_dialect::TargetEnv;
use gyre_spirv_dialect::attrs::TargetEnvAttr;
use gyre_spirv_dialect::enums::{Capability, Enum};

/// `--map-memref-spirv-storage-class`.
pub static MAP_STORAGE_CLASS: PassDef = PassDef::new(
    "map-memref-spirv-storage-class",
    "Replace the memory spaces of memrefs by SPIR-V's storage classes",
    |_, options| {
        let choices = [("vulkan", Api::Vulkan), ("opencl", Api::OpenCl)];
        let api = options.choice("client-api", Api::Vulkan, &choices)?;
        pass(move |ir, root| {
            let target = TargetEnvAttr::find(ir, root).cloned().map(TargetEnv::new);
            let api = match target {
                Some(target) if target.has(Capability::Kernel) => Api::OpenCl,
                Some(target) if target.has(Capability::Shader) => Api::Vulkan,
                _ => api,
            };
            map_memory_spaces(ir, root, api)
        })
    },
)
.with_options(&[OptionDef(
    "client-api",
    "Whose numbers to use where no target says: vulkan (default) or opencl",
)])
.within_own_op();

/// Gives each memref type in `root` the storage class that its memory space stands for, also within
/// other types and within attributes.
///
/// # Errors
/// If a memory space has no storage class.
pub fn map_memory_spaces(ir: &mut Ir, root: Op, api: Api) -> Result {
    replace_memory_spaces(ir, root, &|cx, space| Some(storage_class_for(cx, space, api)?.attr(cx)))
}

/// As [`map_memory_spaces`], with the class that `class_of` gives to a memory space.
///
/// # Errors
/// If it gives none.
pub fn replace_memory_spaces(ir: &mut Ir, root: Op, class_of: &ClassOf) -> Result {
    let mut mapper = Mapper { class_of, types: HashMap::new(), attrs: HashMap::new() };
    for op in Vec::from_iter(root.walk(ir)) {
        mapper.op(ir, op).map_err(|Unmapped(ty)| {
            op.error(ir, format_args!("uses {}, whose memory space has no class", ty.display(ir)))
        })?;
    }
    Ok(())
}

type ClassOf<'a> = dyn Fn(&Context, Option<Attr>) -> Option<Attr> + 'a;

/// A memref type whose memory space stands for no storage class.
struct Unmapped(Type);

type Mapped<T> = std::result::Result<T, Unmapped>;

/// It remembers its results, since many ops may share one large type or attribute.
struct Mapper<'a> {
    class_of: &'a ClassOf<'a>,
    types: HashMap<Type, Type>,
    attrs: HashMap<Attr, Attr>,
}

impl Mapper<'_> {
    fn op(&mut self, ir: &mut Ir, op: Op) -> Mapped<()> {
        let blocks = op.regions(ir).iter().flat_map(|region| region.blocks(ir));
        let args = blocks.flat_map(|block| block.args(ir)).copied();
        for value in Vec::from_iter(op.results(ir).chain(args)) {
            let ty = self.ty(ir, value.ty(ir))?;
            ir.set_type(value, ty);
        }
        for slot in (0..).map(Slot).take(op.attrs(ir).len()) {
            let attr = self.optional_attr(ir, op.attr(ir, slot))?;
            ir.set_attr(op, slot, attr);
        }
        if let Some(discardable) = self.optional_attr(ir, op.discardable(ir))? {
            ir.set_discardable(op, Some(discardable));
        }
        Ok(())
    }

    #[recursive]
    fn ty(&mut self, cx: &Context, ty: Type) -> Mapped<Type> {
        if let Some(&known) = self.types.get(&ty) {
            return Ok(known);
        }
        let class_of = self.class_of;
        let class = |space| class_of(cx, space).ok_or(Unmapped(ty));
        let mapped = match ty.kind(cx) {
            TypeKind::MemRef(memref) => cx.ty(MemRefType {
                element: self.ty(cx, memref.element)?,
                memory_space: Some(class(memref.memory_space)?),
                ..memref.clone()
            }),
            TypeKind::UnrankedMemRef(memref) => cx.ty(UnrankedMemRefType {
                element: self.ty(cx, memref.element)?,
                memory_space: Some(class(memref.memory_space)?),
            }),
            TypeKind::Function(FunctionType { inputs, results }) => cx.ty(FunctionType {
                inputs: self.types(cx, inputs)?,
                results: self.types(cx, results)?,
            }),
            TypeKind::Tuple(TupleType(members)) => cx.ty(TupleType(self.types(cx, members)?)),
            TypeKind::Tensor(tensor) => {
                let encoding = self.optional_attr(cx, tensor.encoding)?;
                cx.ty(TensorType { encoding, ..tensor.clone() })
            }
            _ => ty,
        };
        self.types.insert(ty, mapped);
        Ok(mapped)
    }

    fn types<List: FromIterator<Type>>(&mut self, cx: &Context, types: &[Type]) -> Mapped<List> {
        types.iter().map(|&ty| self.ty(cx, ty)).collect()
    }

    #[recursive]
    fn attr(&mut self, cx: &Context, attr: Attr) -> Mapped<Attr> {
        if let Some(&known) = self.attrs.get(&attr) {
            return Ok(known);
        }
        let mapped = match *attr.kind(cx) {
            AttrKind::Type(ty) => cx.attr(self.ty(cx, ty)?),
            AttrKind::Array(ArrayAttr(ref items)) => {
                let items = items.iter().map(|&item| self.attr(cx, item));
                cx.attr(ArrayAttr(items.collect::<Mapped<_>>()?))
            }
            AttrKind::Dictionary(ref dictionary) => {
                let mut entries = Vec::new();
                for &NamedAttr { name, value } in dictionary.entries() {
                    entries.push(NamedAttr { name, value: self.attr(cx, value)? });
                }
                cx.attr(DictionaryAttr::new(cx, entries))
            }
            AttrKind::Distinct(DistinctAttr { id, value }) => {
                cx.attr(DistinctAttr { id, value: self.attr(cx, value)? })
            }
            AttrKind::TypedString(TypedStringAttr { text, ty }) => {
                cx.attr(TypedStringAttr { text, ty: self.ty(cx, ty)? })
            }
            AttrKind::Opaque(opaque @ OpaqueAttr { ty: Some(ty), .. }) => {
                cx.attr(OpaqueAttr { ty: Some(self.ty(cx, ty)?), ..opaque })
            }
            _ => return Ok(attr),
        };
        self.attrs.insert(attr, mapped);
        Ok(mapped)
    }

    fn optional_attr(&mut self, cx: &Context, attr: Option<Attr>) -> Mapped<Option<Attr>> {
        attr.map(|attr| self.attr(cx, attr)).transpose()
    }
}
