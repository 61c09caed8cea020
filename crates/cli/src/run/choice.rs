//! Which kernel runs, and in how many workgroups.

use gyre_compiler::reflection::{EntryPoint, SourceKernel};

use crate::failure::{Failure, Result};

pub fn choose_kernel<'a>(
    all: &'a [SourceKernel],
    wanted: Option<&str>,
) -> Result<&'a SourceKernel> {
    let full_name = |kernel: &SourceKernel| match &kernel.module {
        Some(module) => format!("{module}::{}", kernel.entry.name),
        None => kernel.entry.name.clone(),
    };
    let is_wanted = |kernel: &&SourceKernel| {
        wanted.is_none_or(|wanted| wanted == kernel.entry.name || wanted == full_name(kernel))
    };
    let failure = match (&Vec::from_iter(all.iter().filter(is_wanted))[..], wanted) {
        (&[only], _) => return Ok(only),
        _ if all.is_empty() => return Err(Failure::message("the file has no entry point")),
        ([], Some(wanted)) => Failure::message(format_args!("no kernel is named '{wanted}'")),
        _ => Failure::message("there are several kernels; choose one with --kernel"),
    };
    let names = Vec::from_iter(all.iter().map(full_name));
    Err(failure.note(format_args!("the file has {}", names.join(", "))))
}

/// The workgroups to launch: those given, or else those that the file states.
pub fn choose_groups(kernel: &EntryPoint, given: Option<[u32; 3]>) -> Result<[u32; 3]> {
    let groups = match (given, kernel.grid) {
        (Some(groups), _) => groups,
        (None, None) => [1; 3],
        (None, Some([Some(x), Some(y), Some(z)])) => [x, y, z],
        (None, Some(_)) => {
            let message = format!("the grid that launches @{} isn't one constant", kernel.name);
            return Err(Failure::message(message).note("--groups says how many to launch"));
        }
    };
    for (count, size) in groups.into_iter().zip(kernel.workgroup_size.unwrap_or([1; 3])) {
        if u64::from(count) * u64::from(size) > 1 << 31 {
            let message = format!("{count} workgroups of {size} have ids that don't fit index");
            return Err(Failure::message(message));
        }
    }
    Ok(groups)
}
