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

impl Subgroups {
    pub fn choose(device: &Device, interface: &Interface, wanted: Option<u32>) -> Result<Self> {
        let (support, usual) = (&device.support, device.info().subgroup_size);
        let offered = support.subgroup_sizes.clone();
        let offered = offered.filter(|_| support.has(Feature::SubgroupSizeControl));
        let is_offered = |size: u32| match &offered {
            Some(sizes) => size.is_power_of_two() && sizes.contains(&size),
            None => size == usual,
        };
        if let Some(size) = wanted.filter(|&size| !is_offered(size)) {
            return Err(Error::UnsupportedSubgroupSize(size));
        }
        let declares = |capability| interface.capabilities.contains(&capability);
        let has_matrices = declares(Capability::CooperativeMatrixKHR);
        // Full subgroups of a size that may vary would need a workgroup that suits the largest.
        let size = wanted.or(has_matrices.then_some(usual)).filter(|_| offered.is_some());
        let lanes = wanted.unwrap_or(usual);
        if size.is_some() {
            let invocations = interface.workgroup_size.into_iter().product::<u32>();
            Limit::SubgroupCount.check(invocations.div_ceil(lanes), support.most_subgroups)?;
        }
        let fills_subgroups = interface.workgroup_size[0].is_multiple_of(lanes);
        if has_matrices && !fills_subgroups {
            return Err(Error::PartialSubgroup { size: lanes });
        }
        let is_wanted = has_matrices || wanted.is_some() && fills_subgroups;
        Ok(Self { size, are_full: is_wanted && support.has(Feature::ComputeFullSubgroups) })
    }
}
