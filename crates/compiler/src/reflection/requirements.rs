//! What a binary asks of a device.

use gyre_spirv_dialect::attrs::Vce;
use gyre_spirv_dialect::enums::{Capability, Enum, Extension};
use gyre_vulkan_features::{Feature, required_features};

use super::EntryPoint;

/// The name of a feature of Vulkan.
// Written as a plain `&str`, serde would want to borrow it from the input.
pub type FeatureName = &'static str;

/// What a binary asks of a device.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Requirements {
    /// The version of SPIR-V, as its major and its minor number.
    pub spirv_version: [u32; 2],
    /// The capabilities that the binary declares.
    #[cfg_attr(feature = "serde", serde(with = "keywords"))]
    pub capabilities: Vec<Capability>,
    /// The extensions of SPIR-V that it declares.
    #[cfg_attr(feature = "serde", serde(with = "keywords"))]
    pub extensions: Vec<Extension>,
    /// The features of Vulkan to enable, such as `shaderInt64`.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "feature_names"))]
    pub vulkan_features: Vec<FeatureName>,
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
fn feature_names<'de, D: serde::Deserializer<'de>>(input: D) -> Result<Vec<FeatureName>, D::Error> {
    let names: Vec<String> = serde::Deserialize::deserialize(input)?;
    let known = names.iter().map(|name| name.parse().map(Feature::name));
    known.collect::<Result<_, _>>().map_err(serde::de::Error::custom)
}

/// A list of SPIR-V's enums, each as its keyword.
#[cfg(feature = "serde")]
mod keywords {
    use gyre_spirv_dialect::enums::Enum;
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(cases: &[impl Enum], output: S) -> Result<S::Ok, S::Error> {
        output.collect_seq(cases.iter().map(|case| case.keyword()))
    }

    pub fn deserialize<'de, D: Deserializer<'de>, E: Enum>(input: D) -> Result<Vec<E>, D::Error> {
        let case = |keyword: String| {
            let error = || D::Error::custom(format_args!("'{keyword}' is not a {}", E::DEF.name));
            E::from_keyword(&keyword).ok_or_else(error)
        };
        Vec::deserialize(input)?.into_iter().map(case).collect()
    }
}
