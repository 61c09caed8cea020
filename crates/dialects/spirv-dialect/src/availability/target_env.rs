//! A target, in a form that is quick to ask.

use gyre_ir_core::{Context, Ir, Op, Type};

use super::{Missing, Needs, Requirements};
use crate::attrs::{ResourceLimits, TargetEnvAttr};
use crate::enums::{Capability, Enum, Extension, StorageClass, Version};

/// A set of small numbers.
#[derive(Clone, Debug, Default)]
struct Bits(Vec<u64>);

impl Bits {
    #[inline]
    fn contains(&self, number: u32) -> bool {
        self.0.get(number as usize / 64).is_some_and(|word| word >> (number % 64) & 1 != 0)
    }

    fn insert(&mut self, number: u32) {
        let index = number as usize / 64;
        self.0.resize(self.0.len().max(index + 1), 0);
        self.0[index] |= 1 << (number % 64);
    }
}

/// What a target allows: what its attribute lists, the capabilities that those imply, and the
/// extensions that its version includes.
#[derive(Clone, Debug)]
pub struct TargetEnv {
    attr: TargetEnvAttr,
    capabilities: Bits,
    extensions: Bits,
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
        let (mut capabilities, mut extensions) = (Bits::default(), Bits::default());
        let mut pending = attr.vce.capabilities.clone();
        while let Some(capability) = pending.pop() {
            capabilities.insert(capability.word());
            pending.extend(Capability::needs_of(capability.word()).capabilities);
        }
        let is_core = |one: &&Extension| one.core_since().is_some_and(|v| v <= attr.vce.version);
        for extension in Extension::ALL.iter().filter(is_core).chain(&attr.vce.extensions) {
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
    }

    /// Checks that it meets all of some requirements.
    #[inline]
    pub fn check(&self, requirements: &Requirements) -> Result<(), Missing> {
        requirements.iter().try_for_each(|needs| self.check_needs(needs))
    }

    /// Checks an op with its attributes, but not the types of its operands and results.
    #[inline]
    pub fn check_op(&self, ir: &Ir, op: Op) -> Result<(), Missing> {
        self.check(&Requirements::of_op(ir, op))
    }

    /// Checks a type, as that of a value or as that of memory of some class.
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
