//! What a pipeline asks of its subgroups.

use gyre_vulkan_features::Feature;
use rspirv::spirv::Capability;

use crate::Device;
use crate::error::{Error, Limit, Result};
use crate::interface::Interface;

pub(crate) struct Subgroups {
    /// The size to ask for.
    pub size: Option<u32>,
    /// Whether to ask that every lane of every subgroup is an invocation.
    pub are_full: bool,
}

/// The capabilities of code that can tell how invocations are divided into subgroups.
const SUBGROUP_CAPABILITIES: &[Capability] = &[
    Capability::GroupNonUniform,
    Capability::GroupNonUniformVote,
    Capability::GroupNonUniformArithmetic,
    Capability::GroupNonUniformBallot,
    Capability::GroupNonUniformShuffle,
    Capability::GroupNonUniformShuffleRelative,
    Capability::GroupNonUniformClustered,
    Capability::GroupNonUniformQuad,
    Capability::GroupNonUniformRotateKHR,
];

impl Subgroups {
    pub fn choose(device: &Device, interface: &Interface, wanted: Option<u32>) -> Result<Self> {
        let (support, adapter) = (&device.support, &device.adapter);
        let usual = adapter.info.subgroup_size;
        let offered = adapter.subgroup_sizes.as_ref();
        let offered = offered.filter(|_| support.has(Feature::SubgroupSizeControl));
        let is_offered = |size: u32| match offered {
            Some(sizes) => size.is_power_of_two() && sizes.contains(&size),
            None => size == usual,
        };
        if let Some(size) = wanted.filter(|&size| !is_offered(size)) {
            return Err(Error::UnsupportedSubgroupSize(size));
        }
        let lanes = wanted.unwrap_or(usual);
        let declares = |capability: &Capability| interface.capabilities.contains(capability);
        let has_matrices = declares(&Capability::CooperativeMatrixKHR);
        let fills_subgroups = interface.workgroup_size[0].is_multiple_of(lanes);
        if has_matrices && !fills_subgroups {
            return Err(Error::PartialSubgroup { size: lanes });
        }

        let count = interface.workgroup_size.into_iter().product::<u32>().div_ceil(lanes);
        let can_ask = offered.is_none() || count <= adapter.most_subgroups;
        let needs_size = wanted.is_some() || has_matrices;
        if needs_size && offered.is_some() {
            Limit::SubgroupCount.check(count, adapter.most_subgroups)?;
        }
        let is_fixed = needs_size || can_ask && SUBGROUP_CAPABILITIES.iter().any(declares);
        // Full subgroups of a size that may vary would need a workgroup that suits the largest.
        Ok(Self {
            size: Some(lanes).filter(|_| is_fixed && offered.is_some()),
            are_full: is_fixed && fills_subgroups && support.has(Feature::ComputeFullSubgroups),
        })
    }
}
