//! A target, in a form that is quick to ask.

use gyre_ir_core::{Context, Ir, Op, Type};
use smallvec::SmallVec;

use super::{Missing, Requirements};
use crate::attrs::{ResourceLimits, TargetEnvAttr};
use crate::enums::{Capability, Enum, Extension, Needs, StorageClass, Version};

/// A set of numbers, which is quickest for small ones.
///
/// The capabilities of the core and all extensions are numbered from 0. The other capabilities are
/// spread over thousands of numbers, and a target has few of them.
#[derive(Clone, Debug, Default)]
struct NumberSet {
    small: [u64; 4],
    large: SmallVec<[u32; 12]>,
}

impl NumberSet {
    #[inline]
    fn contains(&self, number: u32) -> bool {
        match self.small.get(number as usize / 64) {
            Some(word) => word >> (number % 64) & 1 != 0,
            None => self.large.contains(&number),
        }
    }

    fn insert(&mut self, number: u32) {
        match self.small.get_mut(number as usize / 64) {
            Some(word) => *word |= 1 << (number % 64),
            None => self.large.push(number),
        }
    }

    /// Adds a capability, and those that it implies. Such chains are a few links long.
    fn insert_with_implied(&mut self, capability: Capability) {
        if !self.contains(capability.word()) {
            self.insert(capability.word());
            for &implied in Capability::needs_of(capability.word()).capabilities {
                self.insert_with_implied(implied);
            }
        }
    }
}

/// What a target allows: what its attribute lists, the capabilities that those imply, and the
/// extensions that its version includes.
#[derive(Clone, Debug)]
pub struct TargetEnv {
    attr: TargetEnvAttr,
    capabilities: NumberSet,
    /// Only those that are listed.
    extensions: NumberSet,
}

impl Default for TargetEnv {
    fn default() -> Self {
        Self::new(TargetEnvAttr::default())
    }
}

impl TargetEnv {
    /// The target that a [`TargetEnvAttr`] or a [`Vce`](crate::attrs::Vce) describes.
    pub fn new(attr: impl Into<TargetEnvAttr>) -> Self {
        let attr = attr.into();
        let (mut capabilities, mut extensions) = (NumberSet::default(), NumberSet::default());
        for &capability in &attr.vce.capabilities {
            capabilities.insert_with_implied(capability);
        }
        for extension in &attr.vce.extensions {
            extensions.insert(extension.word());
        }
        Self { attr, capabilities, extensions }
    }

    /// The target of an op: the one that [`TargetEnvAttr::find`] finds, or else the default.
    pub fn of(ir: &Ir, op: Op) -> Self {
        Self::new(TargetEnvAttr::find(ir, op).cloned().unwrap_or_default())
    }

    /// The description that it was made from.
    pub fn attr(&self) -> &TargetEnvAttr {
        &self.attr
    }

    /// The newest version that it takes.
    #[inline]
    pub fn version(&self) -> Version {
        self.attr.vce.version
    }

    /// The device's limits.
    pub fn limits(&self) -> &ResourceLimits {
        &self.attr.limits
    }

    /// Whether it has a capability.
    #[inline]
    pub fn has(&self, capability: Capability) -> bool {
        self.capabilities.contains(capability.word())
    }

    /// Whether it has an extension.
    #[inline]
    pub fn has_extension(&self, extension: Extension) -> bool {
        self.extensions.contains(extension.word())
            || extension.core_since().is_some_and(|version| version <= self.version())
    }

    /// Checks that it meets all of some requirements.
    ///
    /// # Errors
    /// The first thing that the target lacks.
    #[inline]
    pub fn check(&self, requirements: &Requirements) -> Result<(), Missing> {
        requirements.iter().try_for_each(|needs| self.check_needs(needs))
    }

    /// Checks an op with its attributes, but not the types of its operands and results.
    ///
    /// # Errors
    /// The first thing that the target lacks.
    #[inline]
    pub fn check_op(&self, ir: &Ir, op: Op) -> Result<(), Missing> {
        self.check(&Requirements::of_op(ir, op))
    }

    /// Checks a type, as that of a value or as that of memory of some class.
    ///
    /// # Errors
    /// The first thing that the target lacks.
    #[inline]
    pub fn check_type(
        &self,
        cx: &Context,
        ty: Type,
        storage_class: Option<StorageClass>,
    ) -> Result<(), Missing> {
        self.check(&Requirements::of_type(cx, ty, storage_class))
    }

    /// Checks the needs of one thing, such as those of an [`Instruction`](crate::Instruction).
    ///
    /// # Errors
    /// The first thing that the target lacks.
    #[inline]
    pub fn check_needs(&self, needs: &Needs) -> Result<(), Missing> {
        let &Needs { version, capabilities, extensions } = needs;
        if !capabilities.is_empty() && !capabilities.iter().any(|&one| self.has(one)) {
            return Err(Missing::Capability(capabilities));
        }
        // With neither, it comes with the extension that adds its capability.
        let is_core = version.map_or(extensions.is_empty(), |version| version <= self.version());
        if is_core || extensions.iter().any(|&one| self.has_extension(one)) {
            return Ok(());
        }
        Err(Missing::Version(version, extensions))
    }
}
