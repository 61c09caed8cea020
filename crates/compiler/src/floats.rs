//! How exact floats must be.

use gyre_arith::FastMath;

/// What may be done to floats beyond what the flags of each op allow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Floats {
    /// Nothing.
    #[default]
    Exact,
    /// The driver may fuse and reorder arithmetic.
    Contract,
    /// Every op has every fast-math flag.
    Fast,
}

impl Floats {
    pub(crate) fn flags(self) -> FastMath {
        match self {
            Self::Exact => FastMath::NONE,
            Self::Contract => FastMath::CONTRACT | FastMath::REASSOCIATE,
            Self::Fast => FastMath::FAST,
        }
    }
}
