//! The features, with their names and the capabilities that need them.

use std::fmt;
use std::str::FromStr;

use rspirv::spirv::Capability;

macro_rules! features {
    ($($variant:ident = $name:literal $(for $($capability:ident)|+)?;)*) => {
        /// An optional feature of Vulkan that a compute shader can need. It displays as its name.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Feature {
            $(#[doc = concat!("`", $name, "`.")] $variant,)*
        }

        impl Feature {
            /// The name of its member in Vulkan's structures.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// The feature that every binary with a capability needs.
            pub fn for_capability(capability: Capability) -> Option<Self> {
                match capability {
                    $($($(Capability::$capability)|+ => Some(Self::$variant),)?)*
                    _ => None,
                }
            }
        }

        impl FromStr for Feature {
            type Err = UnknownFeature;

            fn from_str(name: &str) -> Result<Self, UnknownFeature> {
                match name {
                    $($name => Ok(Self::$variant),)*
                    _ => Err(UnknownFeature(name.to_owned())),
                }
            }
        }
    };
}

features! {
    ShaderInt8 = "shaderInt8" for Int8;
    ShaderInt16 = "shaderInt16" for Int16;
    ShaderInt64 = "shaderInt64" for Int64;
    ShaderFloat16 = "shaderFloat16" for Float16;
    ShaderFloat64 = "shaderFloat64" for Float64;
    ShaderFloat8 = "shaderFloat8" for Float8EXT;
    ShaderFloat8CooperativeMatrix = "shaderFloat8CooperativeMatrix" for Float8CooperativeMatrixEXT;
    ShaderBFloat16Type = "shaderBFloat16Type" for BFloat16TypeKHR;
    ShaderBFloat16DotProduct = "shaderBFloat16DotProduct" for BFloat16DotProductKHR;
    ShaderBFloat16CooperativeMatrix = "shaderBFloat16CooperativeMatrix"
        for BFloat16CooperativeMatrixKHR;
    StorageBuffer8BitAccess = "storageBuffer8BitAccess" for StorageBuffer8BitAccess;
    UniformAndStorageBuffer8BitAccess = "uniformAndStorageBuffer8BitAccess"
        for UniformAndStorageBuffer8BitAccess;
    StoragePushConstant8 = "storagePushConstant8" for StoragePushConstant8;
    StorageBuffer16BitAccess = "storageBuffer16BitAccess" for StorageBuffer16BitAccess;
    UniformAndStorageBuffer16BitAccess = "uniformAndStorageBuffer16BitAccess"
        for UniformAndStorageBuffer16BitAccess;
    StoragePushConstant16 = "storagePushConstant16" for StoragePushConstant16;
    VariablePointers = "variablePointers" for VariablePointers;
    VariablePointersStorageBuffer = "variablePointersStorageBuffer"
        for VariablePointersStorageBuffer;
    BufferDeviceAddress = "bufferDeviceAddress" for PhysicalStorageBufferAddresses;
    VulkanMemoryModel = "vulkanMemoryModel" for VulkanMemoryModel;
    VulkanMemoryModelDeviceScope = "vulkanMemoryModelDeviceScope" for VulkanMemoryModelDeviceScope;
    CooperativeMatrix = "cooperativeMatrix" for CooperativeMatrixKHR;
    ShaderIntegerDotProduct = "shaderIntegerDotProduct"
        for DotProduct | DotProductInputAll | DotProductInput4x8Bit | DotProductInput4x8BitPacked;
    ShaderSubgroupRotate = "shaderSubgroupRotate" for GroupNonUniformRotateKHR;
    ShaderFloatControls2 = "shaderFloatControls2" for FloatControls2;
    ShaderBufferInt64Atomics = "shaderBufferInt64Atomics";
    ShaderSharedInt64Atomics = "shaderSharedInt64Atomics";
    ShaderBufferFloat16Atomics = "shaderBufferFloat16Atomics";
    ShaderBufferFloat16AtomicAdd = "shaderBufferFloat16AtomicAdd";
    ShaderBufferFloat16AtomicMinMax = "shaderBufferFloat16AtomicMinMax";
    ShaderBufferFloat32Atomics = "shaderBufferFloat32Atomics";
    ShaderBufferFloat32AtomicAdd = "shaderBufferFloat32AtomicAdd";
    ShaderBufferFloat32AtomicMinMax = "shaderBufferFloat32AtomicMinMax";
    ShaderBufferFloat64Atomics = "shaderBufferFloat64Atomics";
    ShaderBufferFloat64AtomicAdd = "shaderBufferFloat64AtomicAdd";
    ShaderBufferFloat64AtomicMinMax = "shaderBufferFloat64AtomicMinMax";
    ShaderSharedFloat16Atomics = "shaderSharedFloat16Atomics";
    ShaderSharedFloat16AtomicAdd = "shaderSharedFloat16AtomicAdd";
    ShaderSharedFloat16AtomicMinMax = "shaderSharedFloat16AtomicMinMax";
    ShaderSharedFloat32Atomics = "shaderSharedFloat32Atomics";
    ShaderSharedFloat32AtomicAdd = "shaderSharedFloat32AtomicAdd";
    ShaderSharedFloat32AtomicMinMax = "shaderSharedFloat32AtomicMinMax";
    ShaderSharedFloat64Atomics = "shaderSharedFloat64Atomics";
    ShaderSharedFloat64AtomicAdd = "shaderSharedFloat64AtomicAdd";
    ShaderSharedFloat64AtomicMinMax = "shaderSharedFloat64AtomicMinMax";
    ShaderSubgroupExtendedTypes = "shaderSubgroupExtendedTypes";
    ShaderSubgroupRotateClustered = "shaderSubgroupRotateClustered";
    ShaderSubgroupClock = "shaderSubgroupClock";
    ShaderDeviceClock = "shaderDeviceClock";
    ShaderZeroInitializeWorkgroupMemory = "shaderZeroInitializeWorkgroupMemory";
    Maintenance4 = "maintenance4";
    SubgroupSizeControl = "subgroupSizeControl";
    ComputeFullSubgroups = "computeFullSubgroups";
}

impl fmt::Display for Feature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A name that no [`Feature`] has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownFeature(String);

impl fmt::Display for UnknownFeature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "'{}' is not a feature of Vulkan that gyre knows", self.0)
    }
}

impl std::error::Error for UnknownFeature {}
