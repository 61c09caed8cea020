//! Definitions of ops and dialects: static tables that the parser, printer and verifier read.

mod op_def;
mod op_kind;
mod registry;
mod result_names;
mod signature;

pub(crate) use self::op_def::Syntax;
pub use self::op_def::{
    Effects, NameArgument, NameResult, OpDef, ParseOp, PrintOp, SymbolVerifier, Traits, Verifier,
};
pub use self::op_kind::{DeclaredOp, OpKind, OpRow, OpView, SingleOp};
pub use self::registry::{Advice, AttrSite, Dialect, Interface, ParseAttr, ParseType, Registry};
pub use self::result_names::{declared_result_name, mnemonic_as_name};
pub use self::signature::{
    Arity, AttrDef, Count, Field, PartDef, Presence, Signature, Slot, TypeRule, ValueDef,
};
