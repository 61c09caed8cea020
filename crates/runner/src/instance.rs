//! Loading Vulkan, and finding the devices that can run kernels.

use std::ffi::CStr;
use std::ops::Deref;
use std::sync::LazyLock;

use ash::vk;

use crate::adapter::Adapter;
use crate::error::{Error, Result, failed};
use crate::{DeviceChoice, DeviceInfo};

/// Lists the devices that have Vulkan 1.1 and a compute queue. The list is never empty.
///
/// # Errors
/// [`Error::NoDriver`] if there is no such device.
pub fn devices() -> Result<Vec<DeviceInfo>> {
    let adapters = Instance::new()?.adapters()?;
    Ok(adapters.into_iter().map(|adapter| adapter.info).collect())
}

/// The loader stays loaded, since drivers leave threads and exit handlers behind.
static LOADER: LazyLock<Result<ash::Entry>> = LazyLock::new(|| {
    // SAFETY: this runs the initializers of the system's Vulkan loader, which we trust.
    unsafe { ash::Entry::load() }.map_err(no_driver)
});

pub(crate) const API_VERSION: u32 = vk::API_VERSION_1_3;

pub(crate) struct Instance(ash::Instance);

impl Instance {
    pub fn new() -> Result<Self> {
        let loader = LOADER.as_ref().map_err(Error::clone)?;
        // SAFETY: the command has no preconditions.
        let available = unsafe { loader.enumerate_instance_extension_properties(None) }
            .map_err(failed("vkEnumerateInstanceExtensionProperties"))?;

        let application = vk::ApplicationInfo::default().api_version(API_VERSION);
        let mut info = vk::InstanceCreateInfo::default().application_info(&application);
        // The loader hides drivers that sit on another API, such as MoltenVK, unless asked.
        let portability = [ash::khr::portability_enumeration::NAME.as_ptr()];
        if has_extension(&available, ash::khr::portability_enumeration::NAME) {
            info = info
                .enabled_extension_names(&portability)
                .flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
        }
        // SAFETY: `info` points only to locals, and names only an available extension.
        match unsafe { loader.create_instance(&info, None) } {
            Ok(instance) => Ok(Self(instance)),
            Err(result @ vk::Result::ERROR_INCOMPATIBLE_DRIVER) => Err(no_driver(result)),
            Err(result) => Err(failed("vkCreateInstance")(result)),
        }
    }

    pub fn loader(&self) -> &'static ash::Entry {
        LOADER.as_ref().expect("an instance has been created")
    }

    pub fn choose(&self, choice: DeviceChoice) -> Result<Adapter> {
        let mut adapters = self.adapters()?;
        let position = choice.position(adapters.iter().map(|adapter| &adapter.info))?;
        Ok(adapters.swap_remove(position))
    }

    fn adapters(&self) -> Result<Vec<Adapter>> {
        // SAFETY: the instance is alive.
        let handles = match unsafe { self.enumerate_physical_devices() } {
            // The loader's answer when drivers are installed but none finds its hardware.
            Err(vk::Result::ERROR_INITIALIZATION_FAILED) => Vec::new(),
            handles => handles.map_err(failed("vkEnumeratePhysicalDevices"))?,
        };
        // SAFETY: this instance has listed the handles.
        let describe = |handle| unsafe { Adapter::new(self, handle) };
        let adapters: Vec<_> = handles.into_iter().filter_map(describe).collect();
        if adapters.is_empty() {
            return Err(no_driver("no device has Vulkan 1.1 and a compute queue"));
        }
        Ok(adapters)
    }
}

impl Deref for Instance {
    type Target = ash::Instance;

    fn deref(&self) -> &ash::Instance {
        &self.0
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: a `LogicalDevice` owns its instance and destroys itself first.
        unsafe { self.0.destroy_instance(None) }
    }
}

pub(crate) fn has_extension(extensions: &[vk::ExtensionProperties], name: &CStr) -> bool {
    extensions.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name))
}

fn no_driver(cause: impl ToString) -> Error {
    Error::NoDriver { cause: cause.to_string() }
}
