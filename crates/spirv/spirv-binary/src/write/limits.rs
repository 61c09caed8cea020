//! Why a module can't be written.

use std::fmt::{self, Display};

/// What is wrong with the op that is being written. It follows the op's name in a message.
pub(super) struct Problem(Box<str>);

pub(super) type Fallible<T = ()> = Result<T, Problem>;

impl Problem {
    #[cold]
    pub(super) fn new(message: impl Display) -> Self {
        Self(message.to_string().into())
    }

    pub(super) fn no_encoding() -> Self {
        Self::new("has no form in a SPIR-V binary")
    }
}

impl Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// One of the limits that the specification sets for all modules: a number, and what it counts.
#[derive(Clone, Copy)]
pub(super) struct Limit(usize, &'static str);

impl Limit {
    pub(super) const WORDS: Self = Self(65_535, "words in one instruction");
    pub(super) const ID_BOUND: Self = Self(4_194_303, "ids");
    pub(super) const NESTING: Self = Self(1_023, "levels of nested control flow");
    pub(super) const GLOBALS: Self = Self(65_535, "global variables");
    pub(super) const LOCALS: Self = Self(524_287, "variables in one function");
    pub(super) const PARAMETERS: Self = Self(255, "parameters");
    pub(super) const CASES: Self = Self(16_383, "cases");
    pub(super) const MEMBERS: Self = Self(16_383, "members in one struct");
    pub(super) const STRUCT_NESTING: Self = Self(255, "levels of nested structs");

    #[inline]
    pub(super) fn allows(self, count: usize) -> bool {
        count <= self.0
    }

    #[inline]
    pub(super) fn check(self, count: usize) -> Fallible {
        if self.allows(count) { Ok(()) } else { Err(self.exceeded(count)) }
    }

    #[cold]
    fn exceeded(self, count: usize) -> Problem {
        let Self(most, what) = self;
        Problem::new(format_args!("needs {count} {what}, and SPIR-V allows {most}"))
    }
}
