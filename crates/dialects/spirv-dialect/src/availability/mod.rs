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

/// What one instruction, enum value or type needs: one of the capabilities, and either the version
/// or one of the extensions. An empty list asks for nothing.
#[derive(Debug, PartialEq, Eq)]
pub struct Needs {
    /// The first version that has it without an extension.
    pub version: Option<Version>,
    /// The capabilities that enable it.
    pub capabilities: &'static [Capability],
    /// The extensions that add it to older versions.
    pub extensions: &'static [Extension],
}

impl Needs {
    /// What every target has.
    pub const NOTHING: &Self = crate::grammar::needs!(V1_0 [] []);

    /// Whether every target meets these needs.
    #[inline]
    pub fn is_nothing(&self) -> bool {
        self.version == Some(Version::V1_0) && self.capabilities.is_empty()
    }
}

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
