//! The kinds of reduction, which the dialects `vector` and `gpu` share.

use gyre_ir_core::attrs::{EnumDef, EnumStyle, Keywords};
use gyre_ir_core::types::constraints::is_float;
use gyre_ir_core::{Builder, Ir, Op, Result, Type, Value, ensure, enum_attr};

enum_attr! {
    /// How a reduction combines two values.
    pub enum CombiningKind("kind of reduction", Integer(Type::I32)) {
        Add = 0 => "add",
        Mul = 1 => "mul",
        MinUI = 2 => "minui",
        MinSI = 3 => "minsi",
        MinNumF = 4 => "minnumf",
        MaxUI = 5 => "maxui",
        MaxSI = 6 => "maxsi",
        MaxNumF = 7 => "maxnumf",
        And = 8 => "and",
        Or = 9 => "or",
        Xor = 10 => "xor",
        MinimumF = 11 => "minimumf",
        MaximumF = 12 => "maximumf",
    }
}

impl CombiningKind {
    /// The definition for a dialect's own [`Spelling`](gyre_ir_core::attrs::Spelling) of it.
    pub const fn spelled(name: &'static str, style: EnumStyle) -> EnumDef {
        EnumDef { name, style, ..*Self::DEF }
    }

    /// Checks that it can combine the lanes of an op's result.
    ///
    /// # Errors
    /// If it is for integers and they are floats, or the other way around.
    pub fn verify(self, ir: &Ir, op: Op) -> Result {
        use CombiningKind::*;
        let ty = op.result(ir).ty(ir).scalar(ir);
        let is_for_floats = matches!(self, MinNumF | MaxNumF | MinimumF | MaximumF);
        let fits = matches!(self, Add | Mul) || is_for_floats == is_float(ir, ty);
        let fits = fits && ty.constant_width(ir).is_some();
        ensure!(ir, op, fits, "can't make this kind of reduction of {}", ty.display(ir));
        Ok(())
    }

    /// Combines two values with the op that it stands for.
    pub fn combine(self, b: &mut Builder, lhs: Value, rhs: Value) -> Value {
        use CombiningKind::*;
        let build = match (self, is_float(b, lhs.ty(b).scalar(b))) {
            (Add, true) => crate::AddF::build,
            (Add, false) => crate::AddI::build,
            (Mul, true) => crate::MulF::build,
            (Mul, false) => crate::MulI::build,
            (MinUI, _) => crate::MinUI::build,
            (MinSI, _) => crate::MinSI::build,
            (MaxUI, _) => crate::MaxUI::build,
            (MaxSI, _) => crate::MaxSI::build,
            (And, _) => crate::AndI::build,
            (Or, _) => crate::OrI::build,
            (Xor, _) => crate::XOrI::build,
            (MinNumF, _) => crate::MinNumF::build,
            (MaxNumF, _) => crate::MaxNumF::build,
            (MinimumF, _) => crate::MinimumF::build,
            (MaximumF, _) => crate::MaximumF::build,
        };
        build(b, lhs, rhs)
    }
}
