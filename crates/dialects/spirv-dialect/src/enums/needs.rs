//! What one thing needs of a target.

use super::{Capability, Extension, Version};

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
    pub const NOTHING: &Self =
        &Self { version: Some(Version::V1_0), capabilities: &[], extensions: &[] };

    /// Whether every target meets these needs.
    #[inline]
    pub fn is_nothing(&self) -> bool {
        self.version == Some(Version::V1_0) && self.capabilities.is_empty()
    }
}
