//! A device, as schedules see it.

use gyre_compiler::offload::{Destination, Limits, Machine};
use gyre_runner::MatrixElement::{Float, Signed};
use gyre_runner::{DeviceInfo, DeviceKind, MatrixElement};

/// For a driver that doesn't tell its cores.
const CORES_OF_A_CPU: u32 = 4;
const CORES_OF_AN_INTEGRATED_GPU: u32 = 12;

/// What the schedules and the mapping of loops may count on, on a device.
pub fn destination_of(info: &DeviceInfo) -> Destination {
    let limits = Limits::of_device(info.max_workgroup_invocations, info.max_workgroup_bytes);
    Destination { machine: machine_of(info), limits }
}

fn machine_of(info: &DeviceInfo) -> Machine {
    let typical_cores = match info.kind {
        DeviceKind::Cpu => CORES_OF_A_CPU,
        DeviceKind::IntegratedGpu => CORES_OF_AN_INTEGRATED_GPU,
        _ => Machine::default().cores,
    };
    let subgroup =
        Some(info.subgroup_size).filter(|_| info.has_full_subgroups && info.has_shuffles);
    Machine {
        threads: info.max_workgroup_invocations,
        workgroup_bytes: info.max_workgroup_bytes,
        buffers: info.max_buffers,
        cores: info.compute_cores.unwrap_or(typical_cores),
        subgroup,
        half_matrices: largest_matrices(info, Float(16), Float(32)),
        byte_matrices: largest_matrices(info, Signed(8), Signed(32)),
    }
}

fn largest_matrices(
    info: &DeviceInfo,
    factor: MatrixElement,
    total: MatrixElement,
) -> Option<[u32; 3]> {
    let products = info.matrix_products.iter().filter(|it| !it.saturates);
    let fitting =
        products.filter(|it| [it.a, it.b, it.c, it.result] == [factor, factor, total, total]);
    fitting.map(|it| [it.m, it.n, it.k]).max_by_key(|shape| shape.iter().product::<u32>())
}
