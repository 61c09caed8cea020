//! Reflection is read back from its JSON.

use gyre_compiler::reflection::Reflection;
use gyre_compiler::{CompileOptions, Compiler, Scalars, Source, Target};

const KERNEL: &str = include_str!("../reflection/arguments.mlir");
/// What version 0.1 wrote for [`pushed`].
const OLD_JSON: &str = include_str!("../reflection/arguments-0.1.json");

fn reflect(text: &str, options: CompileOptions) -> Reflection {
    Compiler::with_options(options).compile_one(&Source::new("k.mlir", text)).unwrap().reflection
}

fn pushed() -> Reflection {
    let scalars = Scalars::PushConstants;
    reflect(KERNEL, CompileOptions { scalars, spec_constants: vec![5], ..Default::default() })
}

#[test]
fn json_gives_the_same_reflection_again() {
    let for_target = |name: &str| {
        let target: Target = name.parse().unwrap();
        let text = KERNEL.replace("f16", "f32").replace("i64", "i32");
        reflect(&text, CompileOptions { target: Some(target), ..Default::default() })
    };
    for reflection in
        [pushed(), for_target("vulkan1.3"), for_target("opencl"), for_target("webgpu")]
    {
        let json = serde_json::to_vec(&reflection).unwrap();
        assert_eq!(serde_json::from_reader::<_, Reflection>(&json[..]).unwrap(), reflection);
    }
}

#[test]
fn json_of_the_first_version_is_read() {
    let old: Reflection = serde_json::from_str(OLD_JSON).unwrap();
    let new = pushed();
    let (old_kernel, new_kernel) = (&old.entry_points[0], &new.entry_points[0]);
    assert_eq!(old_kernel.arguments, new_kernel.arguments);
    assert_eq!(old_kernel.push_constants, new_kernel.push_constants);
    assert_eq!(old_kernel.spec_constants, new_kernel.spec_constants);
    assert_eq!((old_kernel.grid, &old_kernel.uniforms), (None, &None));
    assert_eq!(
        old.requires.vulkan_features,
        ["storageBuffer16BitAccess", "shaderInt64", "shaderFloat16"]
    );
}

#[test]
fn an_unknown_name_is_an_error() {
    for known in ["\"Int64\"", "\"SPV_KHR_16bit_storage\"", "\"shaderInt64\"", "\"f16\""] {
        let json = OLD_JSON.replace(known, "\"other\"");
        let error = serde_json::from_str::<Reflection>(&json).unwrap_err();
        assert!(error.to_string().starts_with("'other' is not a "), "{error}");
    }
    let error = "vulkan1.9".parse::<Target>().unwrap_err();
    assert!(error.to_string().starts_with("'vulkan1.9' is not a target; did you mean"));
}
