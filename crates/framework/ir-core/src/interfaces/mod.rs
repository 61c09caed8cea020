//! What an op can say about itself, so that transforms handle it without knowing its dialect.
//!
//! | interface | clause in [`ops!`](crate::ops) | query |
//! |---|---|---|
//! | effects on an operand | [`.reads_from("memref")`] and the like | [`Use::effects`] |
//! | view-like | [`.view_of("input", ViewKind::Cast)`] | [`Op::view`] |
//! | destination-style | [`.destination("outs")`] | [`Op::tied_results`] |
//! | region-branch | `.implements(&RegionBranch::REPEAT)`, with [`.forwards("inits")`] | [flows] |
//! | loop-like | `.implements(&LoopLike { .. })` | [`LoopLike`] |
//!
//! A clause names a group of operands. A name that the op doesn't declare is a compile error.
//!
//! [`.reads_from("memref")`]: OpDef::reads_from
//! [`.view_of("input", ViewKind::Cast)`]: OpDef::view_of
//! [`.destination("outs")`]: OpDef::destination
//! [`.forwards("inits")`]: OpDef::forwards
//! [`Use::effects`]: crate::Use::effects
//! [`Op::view`]: crate::Op::view
//! [`Op::tied_results`]: crate::Op::tied_results
//! [flows]: crate::Op::region_flows

mod destination_style;
mod loop_like;
mod operand_effects;
mod region_branch;
mod view_like;

#[cfg(doc)]
use crate::def::OpDef;

pub use self::loop_like::{Iterations, LoopLike, LoopRange};
pub use self::operand_effects::OperandEffects;
pub use self::region_branch::{BranchPoint, Flow, RegionBranch};
pub use self::view_like::{View, ViewKind};

pub(crate) use self::operand_effects::EffectsByGroup;

/// Marks an op that changes what the ops inside it mean, as a mask does. Such an op is never the
/// same as an equal one outside.
#[derive(Clone, Copy, Debug)]
pub struct ModifiesNestedOps;

impl crate::def::Interface for ModifiesNestedOps {}
