//! Ownership of the objects that a device creates.

use std::ops::Deref;
use std::sync::Arc;

use ash::prelude::VkResult;
use ash::vk;

use crate::Device;
use crate::error::{Result, failed};
use crate::logical::LogicalDevice;

/// A handle that is destroyed on drop, and that keeps its device open.
pub(crate) struct Owned<T: Object> {
    device: Arc<LogicalDevice>,
    handle: T,
}

impl Device {
    /// Takes charge of the result of a creation command.
    ///
    /// # Safety
    ///
    /// This device must have created the handle, and nothing else may destroy it.
    pub(crate) unsafe fn own<T: Object>(&self, created: VkResult<T>) -> Result<Owned<T>> {
        let handle = created.map_err(failed(T::CREATED_BY))?;
        Ok(Owned { device: Arc::clone(&self.raw), handle })
    }
}

impl<T: Object> Deref for Owned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.handle
    }
}

impl<T: Object> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: this is the only owner, and a submission keeps what it uses until it is done.
        unsafe { self.handle.destroy(&self.device) }
    }
}

/// The handle of an object that belongs to a device.
pub(crate) trait Object: Copy {
    const CREATED_BY: &'static str;

    /// # Safety
    ///
    /// `device` must have created the object, and nothing may use the object any more.
    unsafe fn destroy(self, device: &ash::Device);
}

macro_rules! objects {
    ($($handle:ident: $create:ident, $destroy:ident;)*) => {$(
        impl Object for vk::$handle {
            const CREATED_BY: &'static str = stringify!($create);

            unsafe fn destroy(self, device: &ash::Device) {
                // SAFETY: the caller promises what the command requires.
                unsafe { device.$destroy(self, None) }
            }
        }
    )*};
}

objects! {
    Buffer: vkCreateBuffer, destroy_buffer;
    CommandPool: vkCreateCommandPool, destroy_command_pool;
    DescriptorPool: vkCreateDescriptorPool, destroy_descriptor_pool;
    DescriptorSetLayout: vkCreateDescriptorSetLayout, destroy_descriptor_set_layout;
    Fence: vkCreateFence, destroy_fence;
    Pipeline: vkCreateComputePipelines, destroy_pipeline;
    PipelineLayout: vkCreatePipelineLayout, destroy_pipeline_layout;
    QueryPool: vkCreateQueryPool, destroy_query_pool;
    ShaderModule: vkCreateShaderModule, destroy_shader_module;
}
