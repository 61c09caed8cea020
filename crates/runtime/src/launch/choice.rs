//! Which kernel runs, and in how many workgroups.

use gyre_compiler::reflection::{EntryPoint, SourceKernel};

use crate::Error;

/// A kernel's name, after that of its module if there is one, as in `kernels::add`.
pub fn full_name(kernel: &SourceKernel) -> String {
    match &kernel.module {
        Some(module) => format!("{module}::{}", kernel.entry.name),
        None => kernel.entry.name.clone(),
    }
}

/// The kernel with a name or a [full name](full_name), or else the only one.
///
/// # Errors
/// Unless there is exactly one such kernel.
pub fn choose_kernel<'a>(
    all: &'a [SourceKernel],
    wanted: Option<&str>,
) -> Result<&'a SourceKernel, Error> {
    let is_wanted = |kernel: &&SourceKernel| {
        wanted.is_none_or(|wanted| wanted == kernel.entry.name || wanted == full_name(kernel))
    };
    let message = match (&Vec::from_iter(all.iter().filter(is_wanted))[..], wanted) {
        (&[only], _) => return Ok(only),
        _ if all.is_empty() => return Err(Error::unplaced("the file has no entry point")),
        ([], Some(wanted)) => format!("no kernel is named '{wanted}'"),
        _ => "there are several kernels".into(),
    };
    let names = Vec::from_iter(all.iter().map(full_name)).join(", ");
    Err(Error::unplaced_with_note(message, format_args!("the file has {names}")))
}

/// The workgroups to launch: those given, or else those that the file states, or else one.
///
/// # Errors
/// If the file's launches don't agree on a constant, or there are too many invocations.
pub fn choose_groups(kernel: &EntryPoint, given: Option<[u32; 3]>) -> Result<[u32; 3], Error> {
    let groups = match (given, kernel.grid) {
        (Some(groups), _) => groups,
        (None, None) => [1; 3],
        (None, Some([Some(x), Some(y), Some(z)])) => [x, y, z],
        (None, Some(_)) => {
            let message =
                format_args!("the grid that launches @{} isn't one constant", kernel.name);
            return Err(Error::unplaced(message));
        }
    };
    for (count, size) in groups.into_iter().zip(kernel.workgroup_size.unwrap_or([1; 3])) {
        if u64::from(count) * u64::from(size) > 1 << 31 {
            let message =
                format_args!("{count} workgroups of {size} have ids that don't fit index");
            return Err(Error::unplaced(message));
        }
    }
    Ok(groups)
}
