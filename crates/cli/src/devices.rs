//! `gyre devices`, and the choice of one.

use gyre_ir_core::report::printable;
use gyre_runner::{Device, DeviceChoice, DeviceInfo, devices};

use crate::failure::{Failure, Result};
use crate::output;

pub fn run() -> Result {
    let all = devices()?;
    let best = all.iter().enumerate().min_by_key(|(_, device)| device.kind).map(|best| best.0);
    let entries =
        all.iter().enumerate().map(|(index, it)| describe(index, it, best == Some(index)));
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
pub fn open(wanted: Option<&str>) -> Result<Device> {
    let choice = match wanted.map(str::to_lowercase) {
        None => DeviceChoice::Best,
        Some(kind) if kind == "cpu" => DeviceChoice::Cpu,
        Some(number) if let Ok(index) = number.parse() => DeviceChoice::Index(index),
        Some(part) => {
            let found = devices()?.iter().position(|it| it.name.to_lowercase().contains(&part));
            DeviceChoice::Index(found.ok_or_else(|| {
                Failure::message(format_args!("no Vulkan device has '{part}' in its name"))
                    .note("'gyre devices' lists them")
            })?)
        }
    };
    let device = Device::open(choice)?;
    tracing::info!(device = device.info().name, "opened");
    Ok(device)
}
