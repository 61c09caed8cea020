//! What a binary asks of a device.

use gyre_spirv_dialect::attrs::Vce;
use gyre_spirv_dialect::enums::{Capability, Enum, Extension};
use gyre_vulkan_features::{Feature, required_features};

use super::EntryPoint;

/// What a binary asks of a device.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Requirements {
    /// The version of SPIR-V, as its major and its minor number.
    pub spirv_version: [u32; 2],
    /// The capabilities that the binary declares.
    #[cfg_attr(feature = "serde", serde(serialize_with = "keywords"))]
    pub capabilities: Vec<Capability>,
    /// The extensions of SPIR-V that it declares.
    #[cfg_attr(feature = "serde", serde(serialize_with = "keywords"))]
    pub extensions: Vec<Extension>,
    /// The features of Vulkan to enable, such as `shaderInt64`.
    pub vulkan_features: Vec<&'static str>,
}

impl Requirements {
    pub(crate) fn of(declared: Vce, words: &[u32], entry_points: &[EntryPoint]) -> Self {
        let Vce { version, capabilities, extensions } = declared;
        let mut features = Vec::new();
        if !capabilities.contains(&Capability::Kernel) {
            features = required_features(words);
            if entry_points.iter().any(|kernel| kernel.subgroup_size.is_some()) {
                features.push(Feature::SubgroupSizeControl);
            }
        }
        let vulkan_features = features.into_iter().map(Feature::name).collect();
        Self { spirv_version: [1, version.word()], capabilities, extensions, vulkan_features }
    }
}

#[cfg(feature = "serde")]
fn keywords<S: serde::Serializer>(cases: &[impl Enum], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(cases.iter().map(|case| case.keyword()))
}
