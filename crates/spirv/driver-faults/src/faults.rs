//! The list of faults, and applying the workarounds for those of one target.

use std::sync::LazyLock;

use gyre_ir_core::{HandleMap, Ir, Op, OpKind};
use gyre_spirv_dialect::enums::ClientApi;
use gyre_spirv_dialect::ops::Module;

use crate::driver::Driver;
use crate::fault::{Fault, Workaround};
use crate::{opencl, vulkan};

/// An op gets its workarounds in this order.
static ALL: &[&Fault] = &[
    &vulkan::loop_exits::FAULT,
    &vulkan::carried_values::FAULT,
    &vulkan::extrema::FAULT,
    &vulkan::integer_vectors::FAULT,
    &vulkan::private_indices::FAULT,
    &vulkan::wide_comparison::FAULT,
    &vulkan::wide_conversion::FAULT,
    &vulkan::wide_division::FAULT,
    &vulkan::wide_arithmetic::FAULT,
    &vulkan::hidden_zeros::FAULT,
    &vulkan::narrow_integers::FAULT,
    &opencl::unroll_hints::FAULT,
    &opencl::uniform_loops::FAULT,
    &opencl::shift_distances::FAULT,
    &opencl::least_integer::FAULT,
    &opencl::angle_vectors::FAULT,
    &opencl::half_conversions::FAULT,
    &opencl::half_functions::FAULT,
];

/// The faults to look for in an op of each kind. Most kinds have none.
static BY_KIND: LazyLock<HandleMap<OpKind, Vec<&Fault>>> = LazyLock::new(|| {
    let mut by_kind = HandleMap::<OpKind, Vec<&Fault>>::new();
    for &fault in ALL {
        for kind in fault.workaround.kinds() {
            by_kind[kind].push(fault);
        }
    }
    by_kind
});

/// The faults of the drivers that a binary may run on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Faults {
    /// Vulkan or OpenCL.
    api: ClientApi,
    driver: Option<Driver>,
}

impl Faults {
    /// The faults of a driver, or without one those of all drivers of an API. A driver of another
    /// API counts as none. WebGPU may run on any of Vulkan's drivers.
    pub fn new(api: ClientApi, driver: Option<Driver>) -> Self {
        let driver = driver.filter(|driver| driver.api() == api);
        Self { api: if api == ClientApi::OpenCL { api } else { ClientApi::Vulkan }, driver }
    }

    /// The faults for a module's API and [driver](Driver::of).
    pub fn of(ir: &Ir, module: Module) -> Self {
        Self::new(module.client_api(ir), Driver::of(ir, *module))
    }

    /// Whether a fault is among them.
    pub fn contains(self, fault: &Fault) -> bool {
        match self.driver {
            Some(driver) => fault.drivers.contains(&driver),
            None => fault.drivers.iter().any(|driver| driver.api() == self.api),
        }
    }

    /// Each of them.
    pub fn iter(self) -> impl Iterator<Item = &'static Fault> {
        ALL.iter().copied().filter(move |fault| self.contains(fault))
    }

    /// Applies the workarounds that only a lowered module gets. [`Faults::avoid`] must follow.
    pub fn protect_lowered(self, ir: &mut Ir, module: Module) {
        for fault in self.iter() {
            if let Workaround::AfterLowering(apply) = fault.workaround {
                apply(ir, module);
            }
        }
    }

    /// Replaces the ops that a driver gets wrong. The optimizer would undo that, so it comes first.
    pub fn avoid(self, ir: &mut Ir, module: Module) {
        avoid_chosen(ir, module, |fault| self.contains(fault));
    }
}

pub(crate) fn avoid_chosen(ir: &mut Ir, module: Module, is_chosen: impl Fn(&Fault) -> bool) {
    let by_kind = &*BY_KIND;
    let suspects = Vec::from_iter(module.walk(ir).filter(|op| !by_kind[op.kind(ir)].is_empty()));
    // A stack, so that the first workaround for an op is on top of its others.
    let mut pending = Vec::new();
    let push_needed = |pending: &mut Vec<_>, ir: &Ir, op: Op| {
        for fault in by_kind[op.kind(ir)].iter().rev().filter(|fault| is_chosen(fault)) {
            if let Workaround::EachOp { is_affected, apply, .. } = fault.workaround
                && is_affected(ir, op)
            {
                pending.push((op, apply));
            }
        }
    };
    for &op in &suspects {
        push_needed(&mut pending, ir, op);
    }
    while let Some((op, apply)) = pending.pop() {
        if !op.is_erased(ir) {
            for built in ops_built_by(apply, ir, op) {
                push_needed(&mut pending, ir, built);
            }
        }
    }
    for fault in ALL.iter().filter(|fault| is_chosen(fault)) {
        if let Workaround::WholeModule { apply, .. } = fault.workaround {
            let is_wanted = |op: &Op| fault.workaround.kinds().any(|kind| kind == op.kind(ir));
            let alive = suspects.iter().copied().filter(|op| !op.is_erased(ir));
            let ops = Vec::from_iter(alive.filter(is_wanted));
            if !ops.is_empty() {
                apply(ir, module, &ops);
            }
        }
    }
}

/// Applies a workaround, and returns the ops that it has put before the op or in its place.
fn ops_built_by(apply: fn(&mut Ir, Op), ir: &mut Ir, op: Op) -> Vec<Op> {
    let block = op.block(ir);
    let previous = op.prev(ir);
    let next = op.next(ir);
    apply(ir, op);
    let first = previous.map_or_else(|| block?.first(ir), |previous| previous.next(ir));
    let following = std::iter::successors(first, |op| op.next(ir));
    following.take_while(|&new| new != op && Some(new) != next).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(api: ClientApi, driver: Option<Driver>) -> Vec<&'static str> {
        Faults::new(api, driver).iter().map(|fault| fault.name).collect()
    }

    #[test]
    fn an_unknown_driver_has_the_faults_of_each_known_one() {
        for driver in Driver::ALL {
            let all = names(driver.api(), None);
            let own = names(driver.api(), Some(driver));
            assert!(!own.is_empty() && own.iter().all(|name| all.contains(name)));
        }
        let both = names(ClientApi::Vulkan, None).len() + names(ClientApi::OpenCL, None).len();
        assert_eq!(both, ALL.len());
    }

    #[test]
    fn a_driver_of_another_api_drops_no_workaround() {
        let all = names(ClientApi::Vulkan, None);
        assert_eq!(names(ClientApi::Vulkan, Some(Driver::Pocl)), all);
        assert_eq!(names(ClientApi::WebGpu, Some(Driver::Nvidia)), all);
        assert_eq!(names(ClientApi::Unknown, None), all);
    }
}
