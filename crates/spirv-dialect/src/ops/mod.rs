//! The ops, under their names in the specification. Extended sets have modules of their own.

mod arithmetic;
mod atomic;
mod bits;
mod branch;
mod cast;
mod checks;
mod composite;
mod constant;
mod function;
pub mod gl;
mod logical;
mod memory;
mod module;
mod structured;
mod variable;

use gyre_ir_core::OpKind;

pub use self::arithmetic::*;
pub use self::atomic::*;
pub use self::bits::*;
pub use self::branch::*;
pub use self::cast::*;
pub use self::composite::*;
pub use self::constant::*;
pub use self::function::*;
pub use self::logical::*;
pub use self::memory::*;
pub use self::module::*;
pub use self::structured::*;
pub use self::variable::*;

pub(crate) const ALL: &[&[OpKind]] = &[
    arithmetic::OPS,
    atomic::OPS,
    bits::OPS,
    branch::OPS,
    cast::OPS,
    composite::OPS,
    constant::OPS,
    function::OPS,
    gl::OPS,
    logical::OPS,
    memory::OPS,
    module::OPS,
    structured::OPS,
    variable::OPS,
];

/// What the tables of ops are written with.
mod prelude {
    pub use gyre_ir_core::parse::{OpParser, OpState};
    pub use gyre_ir_core::print::OpPrinter;
    pub use gyre_ir_core::types::constraints::{ANY, bool_like, element_of};
    pub use gyre_ir_core::{Attr, Builder, Context, Ir, Name, Op, Result, Type, Value};
    pub use gyre_ir_core::{ensure, ops};
    pub use rspirv::spirv::Op as Code;

    pub(crate) use super::checks::*;
    pub(crate) use crate::availability::{FurtherNeeds, Requirements};
    pub(crate) use crate::encoding::core;
    pub use crate::enums::{Angled, Bare, Enum, Quoted, Scope, StorageClass};
    pub(crate) use crate::grammar::needs;
    pub use crate::types::constraints::*;
    pub use crate::types::{self, pointee};
}

/// `%a, %b : type`.
const SAME_TYPE: &str = "$lhs, $rhs attr-dict : type($lhs)";
/// `%a : type`.
const UNARY: &str = "$operand : type($operand) attr-dict";
/// `%a : type to type`.
const CAST: &str = "$operand attr-dict : type($operand) to type($result)";
