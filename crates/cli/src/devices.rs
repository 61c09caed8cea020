//! `gyre devices`, and the choice of one.

use gyre_ir_core::report::printable;
use gyre_runner::{Device, DeviceChoice, DeviceInfo, devices};

use crate::failure::Result;
use crate::output;

pub fn run() -> Result {
    let all = devices()?;
    let best = DeviceChoice::Best.position(&all)?;
    let entries = all.iter().enumerate().map(|(index, it)| describe(index, it, best == index));
    output::print(String::from_iter(entries))
}

fn describe(index: usize, device: &DeviceInfo, is_default: bool) -> String {
    let (name, mark) = (printable(&device.name), if is_default { ", the default" } else { "" });
    let DeviceInfo { kind, vulkan, subgroup_size, max_workgroup_invocations, .. } = device;
    format!(
        "{index}: {name} ({kind}{mark})\n   \
         Vulkan {vulkan}; subgroups of {subgroup_size}; \
         workgroups up to {max_workgroup_invocations} invocations and {} KiB; \
         buffers up to {} MiB\n",
        device.max_workgroup_bytes >> 10,
        device.max_buffer_bytes >> 20,
    )
}

/// Opens a device by its number, as `cpu`, or by a part of its name.
pub fn open(wanted: Option<&str>) -> Result<Device, gyre_runner::Error> {
    let choice = wanted.map_or(Ok(DeviceChoice::Best), DeviceChoice::from_word)?;
    let device = Device::open(choice)?;
    tracing::info!(device = device.info().name, "opened");
    Ok(device)
}
