//! The reasons for which a tensor is stored.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    Returned,
    UsedByOtherOp,
    Pinned,
    Asserts,
    OtherBlock,
    SourceOverwritten,
    TooManyBuffers,
    TooLarge,
    Recomputed,
    SeveralUsers,
    OtherLoops,
    TooFewRows,
    Epilogue,
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Returned => "it is a result of the function",
            Self::UsedByOtherOp => "a loop, an update or the host needs it in memory",
            Self::Pinned => "it works on memrefs, or on a part of a tensor",
            Self::Asserts => "it has assertions",
            Self::OtherBlock => "it is used within a loop or a branch",
            Self::SourceOverwritten => "one of its inputs is updated before it is used",
            Self::TooManyBuffers => "its user would need too many buffers",
            Self::TooLarge => "its user would become too large",
            Self::Recomputed => "its users would compute it too often",
            Self::SeveralUsers => "it is a reduction that is needed in several places",
            Self::OtherLoops => "it is a reduction that doesn't fit the loops of its user",
            Self::TooFewRows => "it has too few rows to keep the device busy",
            Self::Epilogue => "it is better computed with the reduction before it",
        })
    }
}
