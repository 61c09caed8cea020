//! What ops and types need, and what targets have.

use gyre_ir_core::parse::Parser;
use gyre_ir_core::{Context, Registry, Unit};
use gyre_spirv_dialect::attrs::Vce;
use gyre_spirv_dialect::enums::{Capability, Extension, Version};
use gyre_spirv_dialect::{MinimalVce, Requirements, TargetEnv, ops};
use pretty_assertions::assert_eq;

use crate::{first, function, read};

fn target(vce: &str) -> TargetEnv {
    let cx = Context::new(Registry::new().with(gyre_spirv_dialect::register));
    let attr = Parser::read(&cx, &format!("#spirv.vce<{vce}>"), Parser::attr).unwrap();
    TargetEnv::new(attr.get::<Vce>(&cx).unwrap().clone())
}

/// What a function makes a module declare for a target, or else what the target lacks.
fn declared(Unit { ir, root }: &Unit, vce: &str) -> String {
    let target = target(vce);
    let mut minimal = MinimalVce::new(&target);
    match root.walk(ir).try_for_each(|op| minimal.add(&Requirements::of_op(ir, op))) {
        Ok(()) => ir.attr(minimal.finish()).display(ir).to_string().replace("#spirv.vce", ""),
        Err(missing) => missing.to_string(),
    }
}

#[test]
fn a_target_has_what_is_implied() {
    let target = target("v1.3, [Geometry], []");
    assert!(target.has(Capability::Shader) && target.has(Capability::Matrix));
    assert!(!target.has(Capability::Kernel));
    assert!(target.has_extension(Extension::KHR_16bit_storage));
    assert!(!target.has_extension(Extension::KHR_8bit_storage));
}

#[test]
fn the_target_is_that_of_the_nearest_module() {
    let text = "module attributes {spirv.target_env = \
        #spirv.target_env<#spirv.vce<v1.4, [Kernel], []>, #spirv.resource_limits<>>} \
        { spirv.module Physical64 OpenCL {} }";
    let unit = read(text).unwrap().into_unit();
    assert_eq!(TargetEnv::of(&unit.ir, first::<ops::Module>(&unit)).version(), Version::V1_4);

    let unit = function("", "");
    let default = TargetEnv::of(&unit.ir, first::<ops::Return>(&unit));
    assert!(default.version() == Version::V1_0 && default.has(Capability::Shader));
}

#[test]
fn plain_arithmetic_needs_nothing() {
    let unit = function("%x: vector<4xf32>", "spirv.FAdd %x, %x : vector<4xf32>");
    assert_eq!(declared(&unit, "v1.6, [Shader, Int64], []"), "<v1.0, [], []>");
}

#[test]
fn an_op_needs_its_version_and_capability() {
    let unit = function("%x: i32", "spirv.GroupNonUniformIAdd <Subgroup> <Reduce> %x : i32 -> i32");
    let enough = "v1.5, [Shader, GroupNonUniformArithmetic], []";
    assert_eq!(declared(&unit, enough), "<v1.3, [GroupNonUniformArithmetic], []>");
    let old = "v1.2, [GroupNonUniformArithmetic], []";
    assert_eq!(declared(&unit, old), "needs SPIR-V 1.3, which the target lacks");
}

#[test]
fn each_flag_has_its_needs() {
    let unit = function("", "spirv.MemoryBarrier <Device>, <Release|UniformMemory|MakeAvailable>");
    let lacks = "needs VulkanMemoryModel, which the target lacks";
    assert_eq!(declared(&unit, "v1.5, [Shader], []"), lacks);
    let all = "<v1.3, [Shader, VulkanMemoryModel], [SPV_KHR_vulkan_memory_model]>";
    let listed = "v1.5, [Shader, VulkanMemoryModel], [SPV_KHR_vulkan_memory_model]";
    assert_eq!(declared(&unit, listed), all);
    let unlisted = "v1.5, [Shader, VulkanMemoryModel], []";
    assert_eq!(declared(&unit, unlisted), format!("<{unlisted}>"));
}

#[test]
fn a_narrow_number_needs_less_in_a_buffer() {
    let vce = "v1.3, [Shader, StorageBuffer16BitAccess], []";
    let all = "<v1.3, [StorageBuffer16BitAccess, Shader], []>";
    assert_eq!(declared(&function("%p: !spirv.ptr<f16, StorageBuffer>", ""), vce), all);
    let lacks = "needs Float16, which the target lacks";
    assert_eq!(declared(&function("%p: !spirv.ptr<f16, Workgroup>", ""), vce), lacks);
}

#[test]
fn an_atomic_needs_the_capability_of_its_width() {
    let pointer = "!spirv.ptr<f64, Workgroup>";
    let add = format!("spirv.EXT.AtomicFAdd <Device> <None> %p, %x : {pointer}");
    let unit = function(&format!("%p: {pointer}, %x: f64"), &add);
    let vce = "v1.0, [Float64, AtomicFloat32AddEXT], [SPV_EXT_shader_atomic_float_add]";
    assert_eq!(declared(&unit, vce), "needs AtomicFloat64AddEXT, which the target lacks");
}

#[test]
fn a_struct_that_points_to_itself_is_walked_once() {
    let unit = function("%s: !spirv.struct<a, (!spirv.ptr<!spirv.struct<a>, Private>, i64)>", "");
    let all = "<v1.0, [Shader, Int64], []>";
    assert_eq!(declared(&unit, "v1.0, [Shader, Int64], []"), all);
}
