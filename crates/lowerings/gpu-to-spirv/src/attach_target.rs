//! `--spirv-attach-target`.

use gyre_gpu::Module;
use gyre_passes::{OptionDef, PassDef, PassOptions, PipelineError, pass};
use gyre_spirv_dialect::attrs::{TargetEnvAttr, Vce};
use gyre_spirv_dialect::enums::{ClientApi, DeviceType, Enum, Vendor, Version};
use regex_lite::Regex;

/// `--spirv-attach-target`.
pub static ATTACH_TARGET: PassDef =
    PassDef::new("spirv-attach-target", "Add a SPIR-V target to gpu.modules", |_, options| {
        let names = Regex::new(options.text("module").unwrap_or(""));
        let names = names.map_err(|_| options.invalid("module", "a regular expression"))?;
        let target = target(options)?;
        pass(move |ir, root| {
            let target = ir.attr(target.clone());
            let children = root.regions(ir).iter().flat_map(|region| region.ops(ir));
            for module in Vec::from_iter(children.filter_map(|op| op.get::<Module>(ir))) {
                let mut targets = module.targets(ir).unwrap_or_default();
                if names.is_match(module.sym_name(ir).as_str(ir)) && !targets.contains(&target) {
                    targets.push(target);
                    module.set_targets(ir, Some(targets));
                }
            }
            Ok(())
        })
    })
    .with_options(&[
        OptionDef("module", "A regular expression for the modules' names (default: all)"),
        OptionDef("ver", "The version of SPIR-V (default: v1.0)"),
        OptionDef("caps", "The capabilities"),
        OptionDef("exts", "The extensions"),
        OptionDef("client_api", "The API, such as Vulkan"),
        OptionDef("vendor", "The maker of the device"),
        OptionDef("device_type", "The sort of device"),
        OptionDef("device_id", "The vendor's number for the device"),
    ])
    .on_parts();

fn target(options: &PassOptions) -> Result<TargetEnvAttr, PipelineError> {
    let vce = Vce {
        version: keyword(options, "ver", Version::V1_0)?,
        capabilities: keywords(options, "caps")?,
        extensions: keywords(options, "exts")?,
    };
    let device_id = options.text("device_id").map(|_| options.number("device_id", 0));
    Ok(TargetEnvAttr {
        client_api: keyword(options, "client_api", ClientApi::Unknown)?,
        vendor: keyword(options, "vendor", Vendor::Unknown)?,
        device_type: keyword(options, "device_type", DeviceType::Unknown)?,
        device_id: device_id.transpose()?,
        ..vce.into()
    })
}

fn keywords<E: Enum>(options: &PassOptions, name: &str) -> Result<Vec<E>, PipelineError> {
    let parse =
        |word| E::from_keyword(word).ok_or_else(|| options.invalid(name, "a name in SPIR-V"));
    options.list(name).into_iter().map(parse).collect()
}

fn keyword<E: Enum>(options: &PassOptions, name: &str, default: E) -> Result<E, PipelineError> {
    match keywords(options, name)?[..] {
        [] => Ok(default),
        [only] => Ok(only),
        _ => Err(options.invalid(name, "one name")),
    }
}
