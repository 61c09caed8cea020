//! The flags and keywords on arithmetic.

use std::cmp::Ordering;

use gyre_ir_core::{Float, Int, Type, enum_attr};

enum_attr! {
    /// What a floating-point op may assume, and how it may deviate from IEEE 754.
    pub flags FastMath("arith.fastmath", Angled, ",") {
        NONE = 0 => "none",
        REASSOCIATE = 1 => "reassoc",
        NO_NANS = 2 => "nnan",
        NO_INFINITIES = 4 => "ninf",
        NO_SIGNED_ZEROS = 8 => "nsz",
        RECIPROCAL = 16 => "arcp",
        CONTRACT = 32 => "contract",
        APPROXIMATE = 64 => "afn",
        FAST = 127 => "fast",
    }
}

enum_attr! {
    /// The kinds of overflow that make an integer op's result poison.
    pub flags Overflow("arith.overflow", Angled, ", ") {
        NONE = 0 => "none",
        NO_SIGNED_WRAP = 1 => "nsw",
        NO_UNSIGNED_WRAP = 2 => "nuw",
    }
}

enum_attr! {
    /// How a float that doesn't fit a narrower type is rounded.
    pub enum RoundingMode("rounding mode", Integer(Type::I32)) {
        ToNearestEven = 0 => "to_nearest_even",
        Downward = 1 => "downward",
        Upward = 2 => "upward",
        TowardZero = 3 => "toward_zero",
        ToNearestAway = 4 => "to_nearest_away",
    }
}

enum_attr! {
    /// How an atomic update combines the stored value with a new one.
    pub enum AtomicKind("kind of atomic update", Integer(Type::I64)) {
        AddF = 0 => "addf",
        AddI = 1 => "addi",
        AndI = 2 => "andi",
        Assign = 3 => "assign",
        MaximumF = 4 => "maximumf",
        MaxNumF = 5 => "maxnumf",
        MaxS = 6 => "maxs",
        MaxU = 7 => "maxu",
        MinimumF = 8 => "minimumf",
        MinNumF = 9 => "minnumf",
        MinS = 10 => "mins",
        MinU = 11 => "minu",
        MulF = 12 => "mulf",
        MulI = 13 => "muli",
        OrI = 14 => "ori",
        XOrI = 15 => "xori",
    }
}

impl AtomicKind {
    /// Whether it combines floats. [`AtomicKind::Assign`] takes floats as well as integers.
    pub fn is_float(self) -> bool {
        use AtomicKind::*;
        matches!(self, AddF | MulF | MaximumF | MaxNumF | MinimumF | MinNumF)
    }
}

enum_attr! {
    /// A comparison of integers, read as signed or as unsigned.
    pub enum IntPredicate("comparison of integers", Integer(Type::I64)) {
        Eq = 0 => "eq",
        Ne = 1 => "ne",
        Slt = 2 => "slt",
        Sle = 3 => "sle",
        Sgt = 4 => "sgt",
        Sge = 5 => "sge",
        Ult = 6 => "ult",
        Ule = 7 => "ule",
        Ugt = 8 => "ugt",
        Uge = 9 => "uge",
    }
}

impl IntPredicate {
    /// Whether it orders its operands as signed numbers.
    pub fn is_signed(self) -> bool {
        matches!(self, Self::Slt | Self::Sle | Self::Sgt | Self::Sge)
    }

    /// Whether it is true of operands in this order.
    pub fn accepts(self, order: Ordering) -> bool {
        match self {
            Self::Eq => order.is_eq(),
            Self::Ne => order.is_ne(),
            Self::Slt | Self::Ult => order.is_lt(),
            Self::Sle | Self::Ule => order.is_le(),
            Self::Sgt | Self::Ugt => order.is_gt(),
            Self::Sge | Self::Uge => order.is_ge(),
        }
    }

    /// The outcome for two numbers.
    pub fn holds(self, lhs: Int, rhs: Int) -> bool {
        self.accepts(if self.is_signed() { lhs.scmp(rhs) } else { lhs.ucmp(rhs) })
    }

    /// The comparison with the opposite outcome.
    pub fn negated(self) -> Self {
        use IntPredicate::*;
        [Ne, Eq, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult][self as usize]
    }

    /// The comparison with the same outcome for swapped operands.
    pub fn swapped(self) -> Self {
        use IntPredicate::*;
        [Eq, Ne, Sgt, Sge, Slt, Sle, Ugt, Uge, Ult, Ule][self as usize]
    }
}

enum_attr! {
    /// A comparison of floats. With a NaN, the ordered ones are false and the unordered ones true.
    pub enum FloatPredicate("comparison of floats", Integer(Type::I64)) {
        False = 0 => "false",
        Oeq = 1 => "oeq",
        Ogt = 2 => "ogt",
        Oge = 3 => "oge",
        Olt = 4 => "olt",
        Ole = 5 => "ole",
        One = 6 => "one",
        Ord = 7 => "ord",
        Ueq = 8 => "ueq",
        Ugt = 9 => "ugt",
        Uge = 10 => "uge",
        Ult = 11 => "ult",
        Ule = 12 => "ule",
        Une = 13 => "une",
        Uno = 14 => "uno",
        True = 15 => "true",
    }
}

impl FloatPredicate {
    /// Whether it is true of operands in this order, or with `None` of a NaN.
    pub fn accepts(self, order: Option<Ordering>) -> bool {
        use FloatPredicate::*;
        let Some(order) = order else { return self as u32 >= Ueq as u32 };
        match self {
            False | Uno => false,
            True | Ord => true,
            Oeq | Ueq => order.is_eq(),
            One | Une => order.is_ne(),
            Olt | Ult => order.is_lt(),
            Ole | Ule => order.is_le(),
            Ogt | Ugt => order.is_gt(),
            Oge | Uge => order.is_ge(),
        }
    }

    /// The outcome for two numbers.
    pub fn holds(self, lhs: Float, rhs: Float) -> bool {
        self.accepts(lhs.compare(rhs))
    }
}
