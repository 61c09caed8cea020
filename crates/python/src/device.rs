//! `gyre.Device`. Each is kept open, so that arrays can pass between programs on it.

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use gyre_runner::{DeviceChoice, DeviceInfo};
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyString};

use crate::error::{Error, Result, warn};
use crate::work::detached;

static SLOTS: OnceLock<Vec<Slot>> = OnceLock::new();

struct Slot {
    info: DeviceInfo,
    handle: Mutex<Option<gyre_runner::Device>>,
}

impl Slot {
    fn handle(&self) -> MutexGuard<'_, Option<gyre_runner::Device>> {
        self.handle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn slots() -> Result<&'static [Slot], gyre_runner::Error> {
    if let Some(slots) = SLOTS.get() {
        return Ok(slots);
    }
    let slot = |info| Slot { info, handle: Mutex::default() };
    let found = gyre_runner::devices()?.into_iter().map(slot).collect();
    Ok(SLOTS.get_or_init(|| found))
}

/// Lists the Vulkan devices. The list is empty if there is no driver.
#[pyfunction]
pub fn devices(py: Python) -> Result<Vec<Device>> {
    detached(py, || match slots() {
        Ok(slots) => Ok((0..slots.len()).map(|index| Device { index }).collect()),
        Err(gyre_runner::Error::NoDriver { .. }) => Ok(Vec::new()),
        Err(other) => Err(other.into()),
    })
}

/// A Vulkan device, from `gyre.devices()`.
#[pyclass(module = "gyre", frozen, eq, hash)]
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Device {
    /// Its position in `gyre.devices()`.
    #[pyo3(get)]
    index: usize,
}

#[pymethods]
impl Device {
    /// The name that its driver gives it.
    #[getter]
    pub fn name(&self) -> &'static str {
        &self.slot().info.name
    }

    /// 'discrete GPU', 'integrated GPU', 'virtual GPU', 'CPU' or 'other'.
    #[getter]
    fn kind(&self) -> String {
        self.slot().info.kind.to_string()
    }

    /// The threads in a subgroup.
    #[getter]
    fn subgroup_size(&self) -> u32 {
        self.slot().info.subgroup_size
    }

    /// The size of its memory.
    #[getter]
    fn memory_bytes(&self) -> u64 {
        self.slot().info.memory_bytes
    }

    /// How much memory gyre's buffers take now, with those for transfers.
    #[getter]
    fn allocated_bytes(&self, py: Python) -> Result<u64> {
        detached(py, || Ok(self.slot().handle().as_ref().map_or(0, |it| it.allocated_bytes())))
    }

    fn __repr__(&self) -> String {
        format!("<gyre.Device {}: {} ({})>", self.index, self.name(), self.kind())
    }
}

impl Device {
    fn slot(self) -> &'static Slot {
        &SLOTS.get().expect("the device has been listed")[self.index]
    }

    fn chosen(choice: DeviceChoice) -> Result<Self, gyre_runner::Error> {
        Ok(Self { index: choice.position(slots()?.iter().map(|slot| &slot.info))? })
    }

    /// The one that has been opened as a handle.
    pub fn of(handle: &gyre_runner::Device) -> Option<Self> {
        let index = SLOTS.get()?.iter().position(|slot| slot.handle().as_ref() == Some(handle))?;
        Some(Self { index })
    }

    /// The same handle each time, until the device is lost.
    pub fn open(self) -> Result<gyre_runner::Device> {
        let mut known = self.slot().handle();
        if let Some(handle) = known.as_ref().filter(|handle| !handle.is_lost()) {
            return Ok(handle.clone());
        }
        let handle = gyre_runner::Device::open(DeviceChoice::Index(self.index))?;
        Ok(known.insert(handle).clone())
    }

    /// What a `device` parameter asks for. `None` stands for the interpreter.
    pub fn resolve(py: Python, wanted: Option<&Bound<PyAny>>) -> Result<Option<Self>> {
        let Some(wanted) = wanted else { return Self::best(py) };
        if let Ok(device) = wanted.cast::<Self>() {
            return Ok(Some(*device.get()));
        } else if !wanted.is_exact_instance_of::<PyInt>() && !wanted.is_instance_of::<PyString>() {
            let text = format_args!("device is {wanted:?}, not a gyre.Device, a number or a name");
            return Err(Error::argument(text));
        }
        let word = wanted.to_string();
        if word.eq_ignore_ascii_case("interpreter") {
            return Ok(None);
        }
        detached(py, || Ok(Some(Self::chosen(DeviceChoice::from_word(&word)?)?)))
    }

    fn best(py: Python) -> Result<Option<Self>> {
        match detached(py, || Ok(Self::chosen(DeviceChoice::Best)))? {
            Err(gyre_runner::Error::NoDriver { .. }) => {
                warn(py, "there is no Vulkan device, so the interpreter stands in")?;
                Ok(None)
            }
            chosen => Ok(Some(chosen?)),
        }
    }
}
