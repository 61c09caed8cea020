//! The uniform buffer that takes the place of a kernel's push constants.

use gyre_ir_core::{Function, Ir};
use gyre_spirv_dialect::attrs::{INTERFACE_VAR_ABI, InterfaceVarAbi};
use gyre_spirv_dialect::enums::{ClientApi, StorageClass};
use gyre_spirv_passes::SPEC_ID;

use crate::interface::added_extent;

/// The unit attribute of a kernel that takes a uniform buffer in place of push constants, as all
/// do for WebGPU.
pub const UNIFORMS: &str = "gyre.uniforms";

pub(crate) const SET: u32 = 0;

/// WGSL rounds the size of a uniform buffer up to this many bytes.
pub(crate) const ALIGNMENT: u32 = 16;

pub(crate) fn are_used(ir: &Ir, kernel: Function, api: ClientApi) -> bool {
    api == ClientApi::WebGpu || kernel.attr_named(ir, UNIFORMS).is_some()
}

/// The first binding that follows those of a lowered kernel's arguments, and that none has chosen.
pub(crate) fn free_binding(ir: &Ir, kernel: Function) -> u32 {
    let mut free = 0;
    for index in 0..kernel.signature(ir).inputs.len() {
        if added_extent(ir, kernel, index).is_none() {
            free = free.max(index as u32 + 1);
        }
        let abi = kernel.arg_attr(ir, index, INTERFACE_VAR_ABI);
        if let Some(abi) = abi.and_then(|abi| abi.get::<InterfaceVarAbi>(ir))
            && abi.descriptor_set == SET
            && abi.storage_class != Some(StorageClass::PushConstant)
            && kernel.arg_attr(ir, index, SPEC_ID).is_none()
        {
            free = free.max(abi.binding.saturating_add(1));
        }
    }
    free
}
