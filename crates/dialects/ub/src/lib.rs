//! The `ub` dialect: values and places that a program must not depend on.

#[cfg(feature = "interpreter")]
pub mod interpret;

use gyre_ir_core::attrs::DialectAttr;
use gyre_ir_core::print::Printer;
use gyre_ir_core::types::constraints::ANY;
use gyre_ir_core::{Dialect, Registry, attr_codec, ops};
use gyre_rewrite_driver::MaterializeConstant;

ops! {
    /// A value that makes whatever is computed from it poison too. Any value may replace it.
    Poison = "ub.poison"() -> (result: ANY)
        attrs(value: PoisonAttr = PoisonAttr)
        .pure().constant().format("attr-dict (<$value>)? : type($result)");

    /// Ends a block that is never executed.
    Unreachable = "ub.unreachable"().terminator().format("attr-dict");
}

/// The `ub` dialect.
pub static DIALECT: Dialect = Dialect {
    attrs: &[("poison", |parser| Ok(parser.context().attr(PoisonAttr)))],
    interfaces: &[&MATERIALIZE],
    ..Dialect::new("ub", &[OPS])
};

static MATERIALIZE: MaterializeConstant = MaterializeConstant(|builder, value, ty| {
    value.is::<PoisonAttr>(builder).then(|| Poison::build(builder, ty))
});

/// Adds the dialect.
pub fn register(registry: &mut Registry) {
    registry.add(&DIALECT);
}

/// `#ub.poison`: the constant that a [`Poison`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PoisonAttr;

impl DialectAttr for PoisonAttr {
    fn print(&self, printer: &mut Printer) {
        printer.text("#ub.poison");
    }
}

attr_codec! {
    PoisonAttr => PoisonAttr, "#ub.poison",
    decode: |cx, attr| attr.get(cx).copied(),
    encode: |cx, poison| cx.attr(poison),
}
