//! The way of a binary through naga, with none of WGSL's optional features.

use gyre_compiler::reflection::EntryPoint;
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Module, back, front};

use super::{Launcher, Outcome, load_on_vulkan, only_size};

pub(super) fn load(words: &[u32], entry: EntryPoint) -> Outcome<Launcher> {
    let launch = load_on_vulkan(&from_wgsl(&to_wgsl(words)?)?)?;
    let Some(uniforms) = entry.uniforms else { return Ok(launch) };
    // Where Vulkan takes a size from the length of a buffer of narrow elements, WebGPU can't.
    Ok(Box::new(move |groups, arguments| {
        let mut block = vec![0; uniforms.bytes as usize];
        for member in &uniforms.members {
            let argument = member.passed.argument;
            let size = only_size(&entry.arguments[argument], arguments[argument]) as u32;
            block[member.offset as usize..][..4].copy_from_slice(&size.to_le_bytes());
        }
        let given = arguments.iter_mut().map(|argument| &mut **argument);
        launch(groups, &mut Vec::from_iter(given.chain([&mut block[..]])))
    }))
}

fn validate(module: &Module) -> Outcome<ModuleInfo> {
    let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(module);
    Ok(info.map_err(|error| format!("naga rejects it: {:?}", error.as_inner()))?)
}

/// Translates a binary to WGSL.
pub fn to_wgsl(words: &[u32]) -> Outcome<String> {
    let module = front::spv::Frontend::new(words.iter().copied(), &Default::default()).parse()?;
    Ok(back::wgsl::write_string(&module, &validate(&module)?, back::wgsl::WriterFlags::empty())?)
}

/// Compiles WGSL, as a browser would.
pub fn from_wgsl(text: &str) -> Outcome<Vec<u32>> {
    let module = front::wgsl::parse_str(text).map_err(|error| error.emit_to_string(text))?;
    let options = back::spv::Options { lang_version: (1, 3), ..Default::default() };
    Ok(back::spv::write_vec(&module, &validate(&module)?, &options, None)?)
}
