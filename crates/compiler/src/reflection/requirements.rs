//! What a binary asks of a device.

use gyre_spirv_dialect::attrs::Vce;
use gyre_spirv_dialect::enums::Capability::{self, *};
use gyre_spirv_dialect::enums::{Enum, Extension};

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
    /// The features of Vulkan to enable for those capabilities, such as `shaderInt64`.
    pub vulkan_features: Vec<&'static str>,
}

impl From<Vce> for Requirements {
    fn from(Vce { version, capabilities, extensions }: Vce) -> Self {
        let for_vulkan = capabilities.iter().filter(|_| !capabilities.contains(&Kernel));
        let vulkan_features = for_vulkan.filter_map(|&it| vulkan_feature(it)).collect();
        Self { spirv_version: [1, version.word()], capabilities, extensions, vulkan_features }
    }
}

/// Those of subgroups and float controls are properties, which need no enabling.
fn vulkan_feature(capability: Capability) -> Option<&'static str> {
    Some(match capability {
        Int8 => "shaderInt8",
        Int16 => "shaderInt16",
        Int64 => "shaderInt64",
        Float16 => "shaderFloat16",
        Float64 => "shaderFloat64",
        BFloat16TypeKHR => "shaderBFloat16Type",
        Int64Atomics => "shaderBufferInt64Atomics",
        AtomicFloat16AddEXT => "shaderBufferFloat16AtomicAdd",
        AtomicFloat32AddEXT => "shaderBufferFloat32AtomicAdd",
        AtomicFloat64AddEXT => "shaderBufferFloat64AtomicAdd",
        StorageBuffer8BitAccess => "storageBuffer8BitAccess",
        UniformAndStorageBuffer8BitAccess => "uniformAndStorageBuffer8BitAccess",
        StoragePushConstant8 => "storagePushConstant8",
        StorageBuffer16BitAccess => "storageBuffer16BitAccess",
        UniformAndStorageBuffer16BitAccess => "uniformAndStorageBuffer16BitAccess",
        StoragePushConstant16 => "storagePushConstant16",
        VariablePointers => "variablePointers",
        VariablePointersStorageBuffer => "variablePointersStorageBuffer",
        PhysicalStorageBufferAddresses => "bufferDeviceAddress",
        VulkanMemoryModel => "vulkanMemoryModel",
        VulkanMemoryModelDeviceScope => "vulkanMemoryModelDeviceScope",
        CooperativeMatrixKHR => "cooperativeMatrix",
        DotProduct => "shaderIntegerDotProduct",
        GroupNonUniformRotateKHR => "shaderSubgroupRotate",
        FloatControls2 => "shaderFloatControls2",
        _ => return None,
    })
}

#[cfg(feature = "serde")]
fn keywords<S: serde::Serializer>(cases: &[impl Enum], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(cases.iter().map(|case| case.keyword()))
}
