//! What each op computes, in integers that are too wide to overflow.

use std::fmt::{self, Display};

use self::Form::*;
use crate::shape::{Kind, Shape};

/// A lane of an operand, read both ways.
#[derive(Clone, Copy)]
struct Number {
    signed: i128,
    unsigned: u128,
    width: u32,
}

/// How an op is written.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Unary,
    Binary,
    Shift,
    Comparison,
    /// One member of a struct.
    Member(usize),
}

/// An op, and its result before it wraps around, if SPIR-V defines one.
pub struct Row(&'static str, Form, fn(Number, Number) -> Option<i128>);

const INTEGER_ROWS: &[Row] = &[
    Row("IAdd", Binary, |x, y| Some(x.signed + y.signed)),
    Row("ISub", Binary, |x, y| Some(x.signed - y.signed)),
    Row("IMul", Binary, |x, y| Some(x.signed * y.signed)),
    Row("SDiv", Binary, |x, y| has_quotient(x, y).then(|| x.signed / y.signed)),
    Row("SRem", Binary, |x, y| has_quotient(x, y).then(|| x.signed % y.signed)),
    Row("SMod", Binary, |x, y| {
        has_quotient(x, y).then(|| (x.signed % y.signed + y.signed) % y.signed)
    }),
    Row("UDiv", Binary, |x, y| Some(x.unsigned.checked_div(y.unsigned)? as i128)),
    Row("UMod", Binary, |x, y| Some(x.unsigned.checked_rem(y.unsigned)? as i128)),
    Row("SNegate", Unary, |x, _| Some(-x.signed)),
    Row("Not", Unary, |x, _| Some(!x.signed)),
    Row("BitwiseAnd", Binary, |x, y| Some(x.signed & y.signed)),
    Row("BitwiseOr", Binary, |x, y| Some(x.signed | y.signed)),
    Row("BitwiseXor", Binary, |x, y| Some(x.signed ^ y.signed)),
    Row("ShiftLeftLogical", Shift, |x, y| Some(x.signed << amount(y)?)),
    Row("ShiftRightLogical", Shift, |x, y| Some((x.unsigned >> amount(y)?) as i128)),
    Row("ShiftRightArithmetic", Shift, |x, y| Some(x.signed >> amount(y)?)),
    Row("IEqual", Comparison, |x, y| truth(x.signed == y.signed)),
    Row("INotEqual", Comparison, |x, y| truth(x.signed != y.signed)),
    Row("SLessThan", Comparison, |x, y| truth(x.signed < y.signed)),
    Row("SLessThanEqual", Comparison, |x, y| truth(x.signed <= y.signed)),
    Row("SGreaterThan", Comparison, |x, y| truth(x.signed > y.signed)),
    Row("SGreaterThanEqual", Comparison, |x, y| truth(x.signed >= y.signed)),
    Row("ULessThan", Comparison, |x, y| truth(x.unsigned < y.unsigned)),
    Row("ULessThanEqual", Comparison, |x, y| truth(x.unsigned <= y.unsigned)),
    Row("UGreaterThan", Comparison, |x, y| truth(x.unsigned > y.unsigned)),
    Row("UGreaterThanEqual", Comparison, |x, y| truth(x.unsigned >= y.unsigned)),
    Row("IAddCarry", Member(0), |x, y| Some(x.signed + y.signed)),
    Row("IAddCarry", Member(1), |x, y| truth((x.unsigned + y.unsigned) >> x.width != 0)),
    Row("ISubBorrow", Member(0), |x, y| Some(x.signed - y.signed)),
    Row("ISubBorrow", Member(1), |x, y| truth(x.unsigned < y.unsigned)),
    Row("SMulExtended", Member(0), |x, y| Some(x.signed * y.signed)),
    Row("SMulExtended", Member(1), |x, y| Some((x.signed * y.signed) >> x.width)),
    Row("UMulExtended", Member(0), |x, y| Some(x.signed * y.signed)),
    Row("UMulExtended", Member(1), |x, y| Some(((x.unsigned * y.unsigned) >> x.width) as i128)),
];

const BOOL_ROWS: &[Row] = &[
    Row("LogicalNot", Unary, |x, _| truth(x.unsigned == 0)),
    Row("LogicalAnd", Binary, |x, y| Some(x.signed & y.signed)),
    Row("LogicalOr", Binary, |x, y| Some(x.signed | y.signed)),
    Row("LogicalEqual", Comparison, |x, y| truth(x.signed == y.signed)),
    Row("LogicalNotEqual", Comparison, |x, y| truth(x.signed != y.signed)),
];

fn has_quotient(x: Number, y: Number) -> bool {
    y.signed != 0 && x.signed / y.signed < 1 << (x.width - 1)
}

fn amount(y: Number) -> Option<u128> {
    Some(y.unsigned).filter(|&amount| amount < y.width.into())
}

fn truth(holds: bool) -> Option<i128> {
    Some(holds.into())
}

impl Row {
    /// The ops that take operands of a type.
    pub fn all(shape: Shape) -> &'static [Self] {
        if shape.kind == Kind::Bool { BOOL_ROWS } else { INTEGER_ROWS }
    }

    pub fn op(&self) -> &'static str {
        self.0
    }

    pub fn is_comparison(&self) -> bool {
        self.1 == Comparison
    }

    pub fn result(&self, shape: Shape) -> Shape {
        if self.is_comparison() { shape.bools() } else { shape }
    }

    /// The bits of a lane of the result, if SPIR-V defines it.
    pub fn compute(&self, shape: Shape, operands: [u64; 2]) -> Option<u64> {
        let [x, y] = operands.map(|bits| Number {
            signed: shape.signed(bits).into(),
            unsigned: bits.into(),
            width: shape.width,
        });
        Some(self.2(x, y)? as u64 & self.result(shape).mask())
    }

    /// Whether Vulkan defines the result too. It asks more of types and of remainders.
    pub fn is_executable(&self, shape: Shape, operands: [u64; 2]) -> bool {
        let is_allowed = match self.op() {
            "SRem" | "SMod" => operands.iter().all(|&bits| shape.signed(bits) >= 0),
            "UDiv" | "UMod" | "IAddCarry" | "ISubBorrow" | "UMulExtended" => {
                shape.kind != Kind::Signed
            }
            _ => true,
        };
        is_allowed && self.compute(shape, operands).is_some()
    }

    /// The lines that define `%result` as the op of `%x` and `%y`.
    pub fn text(&self, shape: Shape, result: &str, [x, y]: [&str; 2]) -> String {
        let Self(op, form, _) = self;
        match form {
            Unary => format!("%{result} = spirv.{op} %{x} : {shape}\n"),
            Binary | Comparison => format!("%{result} = spirv.{op} %{x}, %{y} : {shape}\n"),
            Shift => format!("%{result} = spirv.{op} %{x}, %{y} : {shape}, {shape}\n"),
            Member(index) => {
                let pair = format!("!spirv.struct<({shape}, {shape})>");
                format!(
                    "%{result}_pair = spirv.{op} %{x}, %{y} : {pair}
                     %{result} = spirv.CompositeExtract %{result}_pair[{index} : i32] : {pair}\n"
                )
            }
        }
    }
}

impl Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.1 {
            Member(index) => write!(f, "{}[{index}]", self.0),
            _ => f.write_str(self.0),
        }
    }
}
