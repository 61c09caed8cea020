//! The attributes of the dialect.

use gyre_ir_core::enum_attr;

enum_attr! {
    /// What a structured op does along one of its loops.
    pub enum IteratorType("linalg.iterator_type", Angled) {
        Parallel = 0 => "parallel",
        Reduction = 1 => "reduction",
    }
}

enum_attr! {
    /// How integers are read when a named op converts its inputs to the type of its result.
    pub enum CastKind("linalg.type_fn", Angled) {
        Signed = 0 => "cast_signed",
        Unsigned = 1 => "cast_unsigned",
    }
}

enum_attr! {
    /// A function of single elements.
    pub enum ElementwiseKind("linalg.elementwise_kind", Angled) {
        Exp = 0 => "exp",
        Log = 1 => "log",
        Abs = 2 => "abs",
        Ceil = 3 => "ceil",
        Floor = 4 => "floor",
        NegF = 5 => "negf",
        Reciprocal = 6 => "reciprocal",
        Round = 7 => "round",
        Sqrt = 8 => "sqrt",
        Rsqrt = 9 => "rsqrt",
        Square = 10 => "square",
        Tanh = 11 => "tanh",
        Erf = 12 => "erf",
        Add = 13 => "add",
        Sub = 14 => "sub",
        Mul = 15 => "mul",
        Div = 16 => "div",
        DivUnsigned = 17 => "div_unsigned",
        MaxSigned = 18 => "max_signed",
        MinSigned = 19 => "min_signed",
        MaxUnsigned = 20 => "max_unsigned",
        MinUnsigned = 21 => "min_unsigned",
        PowF = 22 => "powf",
        Select = 23 => "select",
    }
}

impl ElementwiseKind {
    /// How many operands the function takes.
    pub fn arity(self) -> usize {
        match self {
            Self::Select => 3,
            _ if self as u32 >= Self::Add as u32 => 2,
            _ => 1,
        }
    }
}
