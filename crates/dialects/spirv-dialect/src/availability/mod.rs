//! What ops and types need of a target, and what a target has.

mod minimal;
mod requirements;
mod target_env;

use std::fmt::{self, Display};

pub use self::minimal::MinimalVce;
pub(crate) use self::requirements::FurtherNeeds;
pub use self::requirements::Requirements;
pub use self::target_env::TargetEnv;
use crate::enums::{Capability, Enum, Extension, Version};

/// What a target lacks. It is displayed as in "needs Int64, which the target lacks".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Missing {
    /// It has none of these capabilities.
    Capability(&'static [Capability]),
    /// It has neither this version nor one of these extensions.
    Version(Option<Version>, &'static [Extension]),
}

impl Missing {
    /// The message, with another name for the target.
    pub fn lacked_by(self, target: &str) -> String {
        let choices: Vec<_> = match self {
            Self::Capability(all) => all.iter().map(|one| one.keyword().to_owned()).collect(),
            Self::Version(version, extensions) => {
                let version = version.map(|version| format!("SPIR-V 1.{}", version.word()));
                extensions.iter().map(|one| one.keyword().to_owned()).chain(version).collect()
            }
        };
        format!("needs {}, which {target} lacks", choices.join(" or "))
    }
}

impl Display for Missing {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.lacked_by("the target"))
    }
}

impl std::error::Error for Missing {}
