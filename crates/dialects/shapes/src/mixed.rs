//! Lists like `[1, %a]`, which an op keeps as extents and an operand for each dynamic one.

use gyre_ir_core::types::{Extent, Shape};
use gyre_ir_core::{Attr, Builder, Ir, Op, Result, Type, Value, ensure};
use gyre_rewrite_driver::Folded;

use crate::extents::dynamic_count;

/// One number in such a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mixed {
    /// A number that is known when compiling.
    Static(i64),
    /// A value of type `index`.
    Dynamic(Value),
}

impl Mixed {
    /// The number as a value of type `index`.
    pub fn to_value(self, b: &mut Builder) -> Value {
        match self {
            Self::Static(number) => gyre_arith::Constant::index(b, number),
            Self::Dynamic(value) => value,
        }
    }

    /// The list that extents and their operands stand for.
    pub fn join(extents: &[Extent], operands: &[Value]) -> Vec<Self> {
        let mut operands = operands.iter().copied().map(Self::Dynamic);
        let each =
            |extent: &Extent| extent.as_static().map(Self::Static).or_else(|| operands.next());
        extents.iter().filter_map(each).collect()
    }

    /// The extents and the operands that stand for a list.
    pub fn split(list: &[Self]) -> (Shape, Vec<Value>) {
        let operands = list.iter().filter_map(|number| number.as_dynamic());
        (list.iter().map(|number| number.extent()).collect(), operands.collect())
    }

    /// The value, unless the number is static.
    pub fn as_dynamic(self) -> Option<Value> {
        if let Self::Dynamic(value) = self { Some(value) } else { None }
    }

    /// What a type can say about the number.
    pub fn extent(self) -> Extent {
        if let Self::Static(number) = self { Extent::Static(number) } else { Extent::Dynamic }
    }

    /// The same number, but static if it is a constant that is a size in any width of `index`.
    pub fn simplified(self, ir: &Ir) -> Self {
        let constant = self.as_dynamic().and_then(|value| value.constant(ir)?.as_int(ir));
        let size = constant.and_then(|constant| i32::try_from(constant.unsigned()).ok());
        size.map_or(self, |size| Self::Static(size.into()))
    }

    /// A list with each number [simplified](Self::simplified).
    pub fn all_simplified(ir: &Ir, list: &[Self]) -> Vec<Self> {
        list.iter().map(|number| number.simplified(ir)).collect()
    }

    /// The number as the result of a fold.
    pub fn folded(self, ir: &Ir) -> Folded {
        match self {
            Self::Static(number) => Attr::integer(ir, Type::INDEX, number).into(),
            Self::Dynamic(value) => value.into(),
        }
    }

    /// Checks that an op has an operand for each dynamic extent in the list that it calls `name`.
    ///
    /// # Errors
    /// If it has more or fewer.
    pub fn verify(ir: &Ir, op: Op, name: &str, extents: &[Extent], operands: &[Value]) -> Result {
        let (wanted, found) = (dynamic_count(extents), operands.len());
        ensure!(ir, op, found == wanted, "needs {wanted} dynamic {name}, not {found}");
        Ok(())
    }
}
