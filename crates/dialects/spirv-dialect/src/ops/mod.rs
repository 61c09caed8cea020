//! The ops, under their names in the specification. Extended sets have modules of their own.

mod arithmetic;
mod atomic;
mod bits;
mod branch;
mod cast;
mod checks;
pub mod cl;
mod composite;
mod constant;
mod cooperative_matrix;
mod dot_product;
mod function;
pub mod gl;
mod graph;
mod group;
mod image;
mod logical;
mod matrix;
mod memory;
mod module;
mod non_uniform;
mod spec_operation;
mod stage;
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
pub use self::cooperative_matrix::*;
pub use self::dot_product::*;
pub use self::function::*;
pub use self::graph::*;
pub use self::group::*;
pub use self::image::*;
pub use self::logical::*;
pub use self::matrix::*;
pub use self::memory::*;
pub use self::module::*;
pub use self::non_uniform::*;
pub use self::spec_operation::*;
pub use self::stage::*;
pub use self::structured::*;
pub use self::variable::*;

pub(crate) const ALL: &[&[OpKind]] = &[
    arithmetic::OPS,
    atomic::OPS,
    bits::OPS,
    branch::OPS,
    cast::OPS,
    cl::OPS,
    composite::OPS,
    constant::OPS,
    cooperative_matrix::OPS,
    dot_product::OPS,
    function::OPS,
    gl::OPS,
    graph::OPS,
    group::OPS,
    image::OPS,
    logical::OPS,
    matrix::OPS,
    memory::OPS,
    module::OPS,
    non_uniform::OPS,
    spec_operation::OPS,
    stage::OPS,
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
    pub(crate) use crate::enums::grammar::needs;
    pub use crate::enums::{Angled, Bare, Enum, Quoted, Scope, StorageClass};
    pub use crate::types::constraints::*;
    pub use crate::types::{self, pointee};
}

/// `%a, %b : type`.
const SAME_TYPE: &str = "$lhs, $rhs attr-dict : type($lhs)";
/// `%a : type`.
const UNARY: &str = "$operand : type($operand) attr-dict";
/// `%a : type to type`.
const CAST: &str = "$operand attr-dict : type($operand) to type($result)";
