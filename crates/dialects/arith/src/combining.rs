//! The kinds of reduction, which the dialects `vector` and `gpu` share.

use gyre_ir_core::attrs::{EnumDef, EnumStyle, Keywords};
use gyre_ir_core::types::constraints::is_float;
use gyre_ir_core::{
    Attr, Builder, Context, Int, Ir, Op, OpKind, Result, Type, Value, ensure, enum_attr,
};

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

    /// Checks that it can combine the lanes of an op's first result.
    ///
    /// # Errors
    /// If it is for integers and they are floats, or the other way around.
    pub fn verify(self, ir: &Ir, op: Op) -> Result {
        use CombiningKind::*;
        let ty = op.results(ir).types(ir).next().unwrap_or(Type::NONE).scalar(ir);
        let is_for_floats = matches!(self, MinNumF | MaxNumF | MinimumF | MaximumF);
        let fits = matches!(self, Add | Mul) || is_for_floats == is_float(ir, ty);
        let fits = fits && ty.constant_width(ir).is_some();
        ensure!(ir, op, fits, "can't make this kind of reduction of {}", ty.display(ir));
        Ok(())
    }

    /// The number that leaves any other unchanged. For `index`, it is that of 64 bits. `None` if
    /// the type is no float and no integer of up to 64 bits.
    pub fn identity(self, cx: &Context, ty: Type) -> Option<Attr> {
        use CombiningKind::*;
        if is_float(cx, ty) {
            let number = match self {
                Mul => 1.0,
                MinimumF => f64::INFINITY,
                MaximumF => f64::NEG_INFINITY,
                MinNumF | MaxNumF => f64::NAN,
                _ => -0.0,
            };
            return Some(Attr::float(cx, ty, number));
        }
        let width = ty.constant_width(cx).filter(|width| (1..=64).contains(width))?;
        let number = match self {
            Mul => Int::one(width),
            And | MinUI => Int::all_ones(width),
            MinSI => Int::signed_max(width),
            MaxSI => Int::signed_min(width),
            _ => Int::zero(width),
        };
        Attr::from_bits(cx, ty, [number.unsigned()])
    }

    /// Creates the [identity](Self::identity), so that it is right in any width of `index`.
    pub fn build_identity(self, b: &mut Builder, ty: Type) -> Option<Value> {
        if ty != Type::INDEX || !matches!(self, Self::MinSI | Self::MaxSI) {
            let identity = self.identity(b, ty)?;
            return Some(crate::Constant::build(b, identity));
        }
        let [ones, one] = [-1, 1].map(|number| crate::Constant::index(b, number));
        let greatest = crate::ShRUI::build(b, ones, one);
        Some(if self == Self::MinSI { greatest } else { crate::XOrI::build(b, greatest, ones) })
    }

    /// The kind that an op stands for, if it has one.
    pub fn of_op(op: OpKind) -> Option<Self> {
        let mut all = Self::DEF.cases.iter().filter_map(|case| case.0.parse::<Self>().ok());
        all.find(|kind| kind.op_kind(true) == op || kind.op_kind(false) == op)
    }

    /// The op that it stands for, on floats or else on integers.
    pub fn op_kind(self, on_floats: bool) -> OpKind {
        use CombiningKind::*;
        match (self, on_floats) {
            (Add, true) => crate::AddF::KIND,
            (Add, false) => crate::AddI::KIND,
            (Mul, true) => crate::MulF::KIND,
            (Mul, false) => crate::MulI::KIND,
            (MinUI, _) => crate::MinUI::KIND,
            (MinSI, _) => crate::MinSI::KIND,
            (MaxUI, _) => crate::MaxUI::KIND,
            (MaxSI, _) => crate::MaxSI::KIND,
            (And, _) => crate::AndI::KIND,
            (Or, _) => crate::OrI::KIND,
            (Xor, _) => crate::XOrI::KIND,
            (MinNumF, _) => crate::MinNumF::KIND,
            (MaxNumF, _) => crate::MaxNumF::KIND,
            (MinimumF, _) => crate::MinimumF::KIND,
            (MaximumF, _) => crate::MaximumF::KIND,
        }
    }

    /// Combines two values with the op that it stands for.
    pub fn combine(self, b: &mut Builder, lhs: Value, rhs: Value) -> Value {
        let ty = lhs.ty(b);
        b.build(self.op_kind(is_float(b, ty.scalar(b))), &[lhs, rhs], ty)
    }
}

impl crate::AtomicKind {
    /// How the update combines the old element with its operand. An assignment doesn't.
    pub fn combining(self) -> Option<CombiningKind> {
        Some(match self {
            Self::Assign => return None,
            Self::AddF | Self::AddI => CombiningKind::Add,
            Self::MulF | Self::MulI => CombiningKind::Mul,
            Self::AndI => CombiningKind::And,
            Self::OrI => CombiningKind::Or,
            Self::XOrI => CombiningKind::Xor,
            Self::MaximumF => CombiningKind::MaximumF,
            Self::MinimumF => CombiningKind::MinimumF,
            Self::MaxNumF => CombiningKind::MaxNumF,
            Self::MinNumF => CombiningKind::MinNumF,
            Self::MaxS => CombiningKind::MaxSI,
            Self::MinS => CombiningKind::MinSI,
            Self::MaxU => CombiningKind::MaxUI,
            Self::MinU => CombiningKind::MinUI,
        })
    }
}
