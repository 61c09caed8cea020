//! Why a program is stopped.

use std::fmt::{self, Display};

use gyre_ir_core::{Context, Diagnostic, Loc};

use crate::grid::ThreadId;

/// The result of executing something.
pub type Outcome<T = ()> = Result<T, Mistake>;

/// The classes of [`Mistake`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MistakeKind {
    /// An index outside its dimension, or a view outside its buffer.
    OutOfBounds,
    /// A buffer is used or freed after its life has ended.
    UseAfterFree,
    /// Two threads use one element, one of them writes it, and nothing orders them.
    DataRace,
    /// The program depends on memory that nothing has written.
    Unwritten,
    /// The program depends on a value that its op leaves undefined.
    Poison,
    /// Not all threads reach a barrier or a collective op.
    Divergence,
    /// A division by zero, or other arithmetic that is undefined.
    UndefinedArithmetic,
    /// The condition of an assertion is false.
    FailedAssertion,
    /// The program depends on an `index` that a device's 32 bits would change.
    WideIndex,
    /// Any other undefined behaviour, such as a write to a constant.
    UndefinedBehavior,
    /// The caller's arguments don't fit the function.
    Arguments,
    /// The program needs more memory or depth than there is, or its output can't be written.
    Resources,
    /// The [console](crate::Console::progress) has stopped the program.
    Interrupted,
}

impl MistakeKind {
    /// The name for tools, such as `data_race`.
    pub fn keyword(self) -> &'static str {
        match self {
            Self::OutOfBounds => "out_of_bounds",
            Self::UseAfterFree => "use_after_free",
            Self::DataRace => "data_race",
            Self::Unwritten => "unwritten",
            Self::Poison => "poison",
            Self::Divergence => "divergence",
            Self::UndefinedArithmetic => "undefined_arithmetic",
            Self::FailedAssertion => "failed_assertion",
            Self::WideIndex => "wide_index",
            Self::UndefinedBehavior => "undefined_behavior",
            Self::Arguments => "arguments",
            Self::Resources => "resources",
            Self::Interrupted => "interrupted",
        }
    }
}

/// What stopped a program: the op, the thread and the values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: MistakeKind,
    diagnostic: Diagnostic,
    thread: Option<ThreadId>,
    other_thread: Option<ThreadId>,
}

impl Mistake {
    /// A mistake at a place. Its message ends with the thread, if there is one.
    #[cold]
    pub fn new(
        cx: &Context,
        kind: MistakeKind,
        loc: Loc,
        thread: Option<ThreadId>,
        message: impl Display,
    ) -> Self {
        let diagnostic = match thread {
            Some(thread) => Diagnostic::new(cx, loc, format_args!("{message}, in {thread}")),
            None => Diagnostic::new(cx, loc, message),
        };
        Self(Box::new(Details { kind, diagnostic, thread, other_thread: None }))
    }

    /// Its class.
    pub fn kind(&self) -> MistakeKind {
        self.0.kind
    }

    /// Its message, its place and its notes.
    pub fn diagnostic(&self) -> &Diagnostic {
        &self.0.diagnostic
    }

    /// The thread that made it, unless the host did.
    pub fn thread(&self) -> Option<ThreadId> {
        self.0.thread
    }

    /// The second thread of a race, or one that misses a barrier.
    pub fn other_thread(&self) -> Option<ThreadId> {
        self.0.other_thread
    }

    /// Adds a note.
    #[must_use]
    pub fn note(mut self, message: impl Display) -> Self {
        self.0.diagnostic = self.0.diagnostic.note(message);
        self
    }

    /// Adds a note about another place.
    #[must_use]
    pub fn note_at(mut self, cx: &Context, loc: Loc, message: impl Display) -> Self {
        self.0.diagnostic = self.0.diagnostic.note_at(cx, loc, message);
        self
    }

    pub(crate) fn with_other_thread(mut self, other: ThreadId) -> Self {
        self.0.other_thread = Some(other);
        self
    }
}

impl Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.diagnostic.fmt(f)
    }
}

impl std::error::Error for Mistake {}

impl From<Mistake> for Diagnostic {
    fn from(mistake: Mistake) -> Self {
        mistake.0.diagnostic
    }
}
