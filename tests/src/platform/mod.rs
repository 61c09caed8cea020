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
use gyre_runtime::interpreter::Mode;

use crate::device;
use crate::source::SourceKernel;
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
    /// gyre's interpreter, which runs the source.
    Interpreter,
}

/// The interface of `main` and the source, for each binary that isn't run as it is on Vulkan.
static ORIGINS: LazyLock<Mutex<HashMap<Vec<u32>, Origin>>> = LazyLock::new(Mutex::default);

#[derive(Clone)]
struct Origin {
    interface: EntryPoint,
    text: String,
}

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
            Ok("interpreter") => Self::Interpreter,
            Ok(other) => panic!("there is no platform '{other}'"),
        }
    }

    /// The target that takes the place of a test's own.
    pub fn target(self) -> Option<Target> {
        match self {
            Self::Vulkan | Self::Interpreter => None,
            Self::OpenCl => Some(Target::OpenCl),
            Self::WebGpu => Some(Target::WebGpu),
        }
    }

    /// The words of a binary, which can then be launched.
    pub(crate) fn admit(self, binary: Binary, text: &str) -> Vec<u32> {
        let main = binary.reflection.entry_points.into_iter().find(|entry| entry.name == "main");
        if let Some(interface) = main.filter(|_| self != Self::Vulkan) {
            let origin = Origin { interface, text: text.to_owned() };
            ORIGINS.lock().unwrap().insert(binary.words.clone(), origin);
        }
        binary.words
    }

    /// What `spirv-val` objects to.
    pub(crate) fn validate(self, words: &[u32]) -> Result<(), String> {
        try_validate_for(if self == Self::OpenCl { "opencl2.2" } else { "vulkan1.3" }, words)
    }

    /// Builds the entry point `main`.
    pub(crate) fn load(self, words: &[u32]) -> Outcome<Launcher> {
        let origin = || {
            let known = ORIGINS.lock().unwrap().get(words).cloned();
            known.ok_or("the harness didn't compile this kernel")
        };
        match self {
            Self::Vulkan => load_on_vulkan(words),
            Self::OpenCl => opencl::load(words, origin()?.interface),
            Self::WebGpu => webgpu::load(words, origin()?.interface),
            Self::Interpreter => {
                let kernel = SourceKernel::read(&origin()?.text, Mode::Run)?;
                Ok(Box::new(move |groups, buffers| Ok(kernel.run(groups, buffers)?)))
            }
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
