//! The dialect's attributes, apart from its [enums](crate::enums), and the names they go by.

mod abi;
mod record;
mod target;

use gyre_ir_core::attrs::{ArrayAttr, NamedAttr};
use gyre_ir_core::def::{AttrSite, ParseAttr};
use gyre_ir_core::types::TypeKind;
use gyre_ir_core::{Attr, Function, Ir, Op, Result, attr_codec, ensure};
use smallvec::SmallVec;

pub use self::abi::*;
pub use self::target::*;
use crate::enums::{Decoration, Enum};

/// The name of a module's [`TargetEnvAttr`].
pub const TARGET_ENV: &str = "spirv.target_env";
/// The name of a mark on a module, whose binary then gives its symbols no names.
pub const STRIP_NAMES: &str = "spirv.strip_names";
/// The name of a function's [`EntryPointAbi`].
pub const ENTRY_POINT_ABI: &str = "spirv.entry_point_abi";
/// The name of an argument's [`InterfaceVarAbi`].
pub const INTERFACE_VAR_ABI: &str = "spirv.interface_var_abi";
/// The name of the id that makes a scalar argument a specialization constant.
pub const SPEC_ID: &str = "spirv.spec_id";
/// The name of an argument's [`Decoration`].
pub const DECORATION: &str = "spirv.decoration";
/// The name of a mark that makes an argument `Aliased`, whatever its [`DECORATION`] is.
pub const ALIASED: &str = "spirv.aliased";

/// The decoration that an attribute's name spells in snake case, as `no_contraction` does.
pub fn decoration_named(name: &str) -> Option<Decoration> {
    // Most attributes that are asked about belong to a dialect.
    if name.contains('.') {
        return None;
    }
    let letters = name.bytes().filter(|&letter| letter != b'_');
    let count = letters.clone().count();
    let is_spelled = |keyword: &str| {
        keyword == name
            || keyword.len() == count
                && keyword.bytes().map(|letter| letter.to_ascii_lowercase()).eq(letters.clone())
    };
    Decoration::from_word(Decoration::DEF.cases.iter().find(|case| is_spelled(case.0))?.1)
}

/// The name of the attribute for a decoration, such as `fp_rounding_mode`.
pub fn decoration_name(decoration: Decoration) -> String {
    let letters = decoration.keyword().as_bytes();
    let is_upper = |index: usize| letters.get(index).is_none_or(u8::is_ascii_uppercase);
    let mut name = String::with_capacity(2 * letters.len());
    for (index, letter) in letters.iter().enumerate() {
        if index > 0 && is_upper(index) && !(is_upper(index - 1) && is_upper(index + 1)) {
            name.push('_');
        }
        name.push(letter.to_ascii_lowercase().into());
    }
    name
}

macro_rules! parsers {
    ($($mnemonic:literal => $attr:ident,)*) => {
        &[$(($mnemonic, |parser| Ok(parser.context().attr($attr::parse(parser)?)))),*]
    };
}

pub(crate) const PARSERS: &[(&str, ParseAttr)] = parsers! {
    "vce" => Vce,
    "target_env" => TargetEnvAttr,
    "resource_limits" => ResourceLimits,
    "entry_point_abi" => EntryPointAbi,
    "interface_var_abi" => InterfaceVarAbi,
    "linkage_attributes" => Linkage,
    "coop_matrix_props_khr" => CooperativeMatrixProperties,
    "coop_matrix_props_nv" => CooperativeMatrixPropertiesNv,
    "cache_control_load_intel" => CacheControlLoad,
    "cache_control_store_intel" => CacheControlStore,
};

attr_codec! {
    Vce => Vce, "a #spirv.vce",
    decode: |cx, attr| attr.get(cx).cloned(),
    encode: |cx, vce| cx.attr(vce),
}

attr_codec! {
    Linkage => Linkage, "a #spirv.linkage_attributes",
    decode: |cx, attr| attr.get(cx).cloned(),
    encode: |cx, linkage| cx.attr(linkage),
}

/// A short list of numbers in an instruction, such as the indices into a composite.
pub type Literals = SmallVec<[i32; 4]>;

/// Declares an op's attribute of the form `[0 : i32, 1 : i32]`, which is seen as [`Literals`].
#[derive(Debug)]
pub struct I32Array;

attr_codec! {
    I32Array => Literals, "an array of i32",
    decode: |cx, attr| attr.get::<ArrayAttr>(cx)?.0.iter().map(|&i| i32::decode(cx, i)).collect(),
    encode: |cx, values| cx.attr(ArrayAttr(values.iter().map(|&i| i32::encode(cx, i)).collect())),
}

/// Checks an attribute whose name starts with `spirv.`, on an op of any dialect.
pub(crate) fn verify(ir: &Ir, op: Op, site: AttrSite, attr: NamedAttr) -> Result {
    let (name, value) = (attr.name.as_str(ir), attr.value);
    let fits = match (site, name) {
        (AttrSite::Op, TARGET_ENV) => value.is::<TargetEnvAttr>(ir),
        (AttrSite::Op, ENTRY_POINT_ABI) => value.is::<EntryPointAbi>(ir),
        (AttrSite::Argument(_), ALIASED) | (AttrSite::Op, STRIP_NAMES) => value == Attr::UNIT,
        (AttrSite::Argument(_), SPEC_ID) => value.as_int(ir).is_some(),
        (AttrSite::Argument(_), DECORATION) => Decoration::from_attr(ir, value).is_some(),
        (AttrSite::Argument(_), INTERFACE_VAR_ABI) => value.is::<InterfaceVarAbi>(ir),
        (AttrSite::Result(_), INTERFACE_VAR_ABI) if op.is::<crate::ops::Graph>(ir) => {
            value.is::<InterfaceVarAbi>(ir)
        }
        _ => return Err(op.error(ir, format_args!("can't have '{name}' there"))),
    };
    ensure!(ir, op, fits, "needs a #{name} for '{name}', not {}", value.display(ir));
    verify_storage_class(ir, op, site, value)
}

/// Any argument but a number or a vector is a pointer or a buffer, whose type has the storage
/// class.
fn verify_storage_class(ir: &Ir, op: Op, site: AttrSite, attr: Attr) -> Result {
    let (Some(InterfaceVarAbi { storage_class: Some(_), .. }), Some(function)) =
        (attr.get(ir), op.get::<Function>(ir))
    else {
        return Ok(());
    };
    let ty = match site {
        AttrSite::Argument(index) => function.signature(ir).inputs[index],
        AttrSite::Result(index) => function.signature(ir).results[index],
        AttrSite::Op => return Ok(()),
    };
    let is_value = matches!(
        ty.scalar(ir).kind(ir),
        TypeKind::Integer(_) | TypeKind::Index(_) | TypeKind::Float(_) | TypeKind::Complex(_)
    ) && !matches!(ty.kind(ir), TypeKind::Tensor(_));
    ensure!(ir, op, is_value, "can give a storage class only to a scalar, not {}", ty.display(ir));
    Ok(())
}
