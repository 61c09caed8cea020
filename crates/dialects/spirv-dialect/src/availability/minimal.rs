//! The least that a module must declare.

use super::{Missing, Requirements, TargetEnv};
use crate::attrs::Vce;
use crate::enums::{Capability, Enum, Extension, Needs, Version};

/// Gathers requirements into the lowest version, and the capabilities and extensions, that meet
/// them. Where there is a choice it takes the first that the target has, and an extension that
/// the target lists rather than a newer version. Lists are in the order of first need.
#[derive(Clone, Debug)]
pub struct MinimalVce<'a> {
    target: &'a TargetEnv,
    vce: Vce,
}

impl<'a> MinimalVce<'a> {
    /// Starts from version 1.0 with nothing.
    pub fn new(target: &'a TargetEnv) -> Self {
        let (capabilities, extensions) = (Vec::new(), Vec::new());
        Self { target, vce: Vce { version: Version::V1_0, capabilities, extensions } }
    }

    /// Adds requirements.
    ///
    /// # Errors
    /// The first that the target can't meet.
    #[inline]
    pub fn add(&mut self, requirements: &Requirements) -> Result<(), Missing> {
        requirements.iter().try_for_each(|needs| self.add_needs(needs))
    }

    /// Adds the needs of one thing.
    ///
    /// # Errors
    /// If the target can't meet them.
    pub fn add_needs(&mut self, needs: &Needs) -> Result<(), Missing> {
        self.target.check_needs(needs)?;
        self.add_version_or_extension(needs);
        if let Some(&capability) = needs.capabilities.iter().find(|&&one| self.target.has(one)) {
            self.add_capability(capability);
        }
        Ok(())
    }

    /// What has been gathered.
    pub fn finish(self) -> Vce {
        self.vce
    }

    fn add_capability(&mut self, capability: Capability) {
        if !self.vce.capabilities.contains(&capability) {
            self.vce.capabilities.push(capability);
            self.add_version_or_extension(Capability::needs_of(capability.word()));
        }
    }

    /// A target that lists a capability has whatever adds it, even if it doesn't list that.
    fn add_version_or_extension(&mut self, needs: &Needs) {
        let offered = &self.target.attr().vce.extensions;
        let listed = needs.extensions.iter().find(|one| offered.contains(one));
        let core = needs.version.filter(|&version| version <= self.target.version());
        match (listed, core, needs.extensions.first()) {
            (_, Some(Version::V1_0), _) => {}
            (Some(&extension), ..) | (_, None, Some(&extension)) => self.add_extension(extension),
            _ => self.vce.version = self.vce.version.max(needs.version.unwrap_or(Version::V1_0)),
        }
    }

    fn add_extension(&mut self, extension: Extension) {
        if !self.vce.extensions.contains(&extension) {
            self.vce.extensions.push(extension);
            self.vce.version = self.vce.version.max(extension.oldest_version());
        }
    }
}
