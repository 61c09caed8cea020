//! The API that kernels are compiled for and executed on.
//!
//! `cargo xtask drivers` runs the same tests on each, and chooses by an environment variable.

mod opencl;
pub mod webgpu;

use std::collections::HashMap;
use std::env;
use std::error::Error;
use std::sync::{LazyLock, Mutex};

use gyre_compiler::reflection::{Argument, EntryPoint};
use gyre_compiler::{Binary, Target};
use gyre_runner::Dispatch;

use crate::device;
use crate::validate::try_validate_for;

/// Where kernels run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Platform {
    /// The CPU Vulkan driver, with the target that each test states.
    Vulkan,
    /// The CPU device of OpenCL.
    OpenCl,
    /// The CPU Vulkan driver, after a translation to WGSL and back.
    WebGpu,
}

/// The interface of `main` in each binary for another target than Vulkan. Its words don't tell.
static INTERFACES: LazyLock<Mutex<HashMap<Vec<u32>, EntryPoint>>> = LazyLock::new(Mutex::default);

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// Runs a kernel for some workgroups, and updates its arguments in place.
pub(crate) type Launcher = Box<dyn Fn([u32; 3], &mut [&mut [u8]]) -> Outcome>;

impl Platform {
    /// The one that `GYRE_TEST_PLATFORM` names, or else Vulkan.
    pub fn current() -> Self {
        match env::var("GYRE_TEST_PLATFORM").as_deref() {
            Err(_) | Ok("vulkan") => Self::Vulkan,
            Ok("opencl") => Self::OpenCl,
            Ok("webgpu") => Self::WebGpu,
            Ok(other) => panic!("there is no platform '{other}'"),
        }
    }

    /// The target that takes the place of a test's own.
    pub fn target(self) -> Option<Target> {
        match self {
            Self::Vulkan => None,
            Self::OpenCl => Some(Target::OpenCl),
            Self::WebGpu => Some(Target::WebGpu),
        }
    }

    /// The words of a binary, which can then be launched.
    pub(crate) fn admit(self, binary: Binary) -> Vec<u32> {
        let main = binary.reflection.entry_points.into_iter().find(|entry| entry.name == "main");
        if let Some(main) = main.filter(|_| self != Self::Vulkan) {
            INTERFACES.lock().unwrap().insert(binary.words.clone(), main);
        }
        binary.words
    }

    /// What `spirv-val` objects to.
    pub(crate) fn validate(self, words: &[u32]) -> Result<(), String> {
        try_validate_for(if self == Self::OpenCl { "opencl2.2" } else { "vulkan1.3" }, words)
    }

    /// Builds the entry point `main`.
    pub(crate) fn load(self, words: &[u32]) -> Outcome<Launcher> {
        let interface = || {
            let known = INTERFACES.lock().unwrap().get(words).cloned();
            known.ok_or("the harness didn't compile this kernel")
        };
        match self {
            Self::Vulkan => load_on_vulkan(words),
            Self::OpenCl => opencl::load(words, interface()?),
            Self::WebGpu => webgpu::load(words, interface()?),
        }
    }
}

fn load_on_vulkan(words: &[u32]) -> Outcome<Launcher> {
    let kernel = device().kernel(words, "main")?;
    Ok(Box::new(move |groups, buffers| {
        kernel.run(Dispatch::groups(groups), buffers)?;
        Ok(())
    }))
}

fn element_bits(argument: &Argument) -> usize {
    let element = argument.element.as_ref().expect("the argument holds numbers");
    let lanes = element.lanes.iter().product::<u64>().next_power_of_two() as usize;
    element.number_bits as usize * if element.is_complex { 2 } else { lanes }
}

/// The dynamic size that Vulkan would take from the length of a buffer.
fn only_size(argument: &Argument, bytes: &[u8]) -> i64 {
    let shape = &argument.layout.as_ref().expect("only a memref has sizes").shape;
    (8 * bytes.len() / element_bits(argument)) as i64 / shape.iter().flatten().product::<i64>()
}
