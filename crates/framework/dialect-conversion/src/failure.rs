//! Why a conversion failed, in a form that outlives the rollback.

use std::fmt;

use gyre_ir_core::builtin::UnrealizedCast;
use gyre_ir_core::print::Printer;
use gyre_ir_core::{Context, Diagnostic, Ir, Loc, Op, Type, recursive};

use crate::reason::Reason;
use crate::types::Materialization;

/// An op as it was when something went wrong. It may have been rolled back since.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Culprit {
    /// The op's name.
    pub name: String,
    /// The op's location.
    pub loc: Loc,
}

impl Culprit {
    pub(crate) fn new(ir: &Ir, op: Op) -> Self {
        Self { name: op.name(ir).to_owned(), loc: op.loc(ir) }
    }
}

/// An op that could not be made legal, with all that was tried.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// The op.
    pub op: Culprit,
    /// Why it may not stay, if the target's rule says.
    pub illegal_because: Option<Reason>,
    /// Each pattern that was tried, in order.
    pub attempts: Vec<Attempt>,
}

/// One pattern that didn't make an op legal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attempt {
    /// The name of the pattern's function.
    pub pattern: &'static str,
    /// What went wrong.
    pub setback: Setback,
}

/// What went wrong with a pattern.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Setback {
    /// It didn't apply.
    Declined(Reason),
    /// It applied, but created or changed an op that could not be made legal.
    LeftIllegal(Box<Failure>),
}

/// Converted and unconverted ops meet, and the type converter can't bridge them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unresolved {
    /// The direction of the missing conversion.
    pub kind: Materialization,
    /// Where the value is defined.
    pub value: Loc,
    /// The types that are there.
    pub from: Vec<Type>,
    /// The types that are needed.
    pub to: Vec<Type>,
    /// An op that needs them.
    pub user: Culprit,
}

impl Unresolved {
    pub(crate) fn new(ir: &Ir, cast: Op, kind: Materialization) -> Self {
        let first_user = |op: &Op| op.results(ir).flat_map(|result| result.users(ir)).last();
        let mut users = std::iter::successors(first_user(&cast), first_user).take(8);
        let user = users.find(|user| !user.is::<UnrealizedCast>(ir)).unwrap_or(cast);
        let from = cast.operand_types(ir).collect();
        let to = cast.results(ir).types(ir).collect();
        Self { kind, value: cast.loc(ir), from, to, user: Culprit::new(ir, user) }
    }
}

/// Why a conversion failed. The IR is as it was before.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ConversionError {
    /// An op that had to be converted could not be.
    Illegal(Failure),
    /// A value could not be given the type that a user needs.
    Unresolved(Unresolved),
    /// More ops were added than [the target allows](crate::ConversionTarget::max_growth).
    TooLarge {
        /// The place of the op that was next.
        reached: Loc,
        /// How many may be added.
        limit: usize,
    },
}

impl fmt::Display for ConversionError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Illegal(failure) => {
                write!(f, "can't convert '{}': {}", failure.op.name, failure.cause())
            }
            Self::Unresolved(Unresolved { user, .. }) => {
                write!(f, "a converted value doesn't have the type that '{}' needs", user.name)
            }
            Self::TooLarge { limit, .. } => {
                write!(f, "the code up to here expands to over {limit} ops")
            }
        }
    }
}

impl std::error::Error for ConversionError {}

impl ConversionError {
    /// The error with its place in the source: the first cause, and the rest in notes.
    pub fn diagnostic(&self, cx: &Context) -> Diagnostic {
        match self {
            Self::Illegal(failure) => {
                let mut error = Diagnostic::new(cx, failure.op.loc, self);
                if let Some(reason) = &failure.illegal_because
                    && !failure.attempts.is_empty()
                {
                    error = error.note(format_args!("it can't stay, since it {reason}"));
                }
                failure.explain(error, 0)
            }
            Self::Unresolved(Unresolved { value, from, to, user, .. }) => {
                let list = |types: &[Type]| {
                    Printer::render(cx, |printer| printer.result_types(types.iter().copied()))
                };
                let from = if from.is_empty() { "gone".to_owned() } else { list(from) };
                let to = list(to);
                let message = format_args!(
                    "this value is {from} after conversion, but '{}' needs it as {to}",
                    user.name
                );
                Diagnostic::new(cx, *value, message).note_at(cx, user.loc, "it is used here")
            }
            Self::TooLarge { reached, .. } => Diagnostic::new(cx, *reached, self),
        }
    }
}

impl Failure {
    /// The deepest reason in the attempt that got furthest.
    #[recursive]
    fn cause(&self) -> String {
        let has_applied = |attempt: &&Attempt| matches!(attempt.setback, Setback::LeftIllegal(_));
        let furthest = self.attempts.iter().find(has_applied).or(self.attempts.first());
        match (furthest.map(|attempt| &attempt.setback), &self.illegal_because) {
            (Some(Setback::LeftIllegal(inner)), _) => match &inner.illegal_because {
                Some(reason) => format!("'{}' {reason}", inner.op.name),
                None => format!("it becomes '{}', and {}", inner.op.name, inner.cause()),
            },
            (Some(Setback::Declined(reason)), _) | (None, Some(reason)) => format!("it {reason}"),
            (None, None) => "no pattern converts it".to_owned(),
        }
    }

    /// Adds a note for each attempt, indented by its depth in the search.
    #[recursive]
    fn explain(&self, mut error: Diagnostic, depth: usize) -> Diagnostic {
        let indent = "  ".repeat(depth);
        for Attempt { pattern, setback } in &self.attempts {
            match setback {
                Setback::Declined(reason) => {
                    error = error.note(format_args!("{indent}{pattern} declined: it {reason}"));
                }
                Setback::LeftIllegal(inner) => {
                    let name = &inner.op.name;
                    let why = inner.illegal_because.clone().unwrap_or("is illegal".into());
                    error =
                        error.note(format_args!("{indent}{pattern} left '{name}', which {why}"));
                    error = inner.explain(error, depth + 1);
                }
            }
        }
        error
    }
}
