//! Reflection names every feature of Vulkan that a kernel needs.

use gyre_compiler::compile;

use crate::memory::file;

fn features(capabilities: &str, head: &str, body: &str) -> Vec<&'static str> {
    let text = file(capabilities, "", head, body);
    let text = text.replace("SPV_KHR_8bit_storage", "SPV_EXT_shader_atomic_float_add");
    compile(&text).unwrap().reflection.requires.vulkan_features
}

#[test]
fn an_atomic_needs_the_feature_for_its_memory() {
    let add = |capabilities, kind: &str, ty: &str, memory: &str| {
        let head = format!("(%in: memref<8x{ty}>) workgroup(%w: memref<8x{ty}, 3>)");
        let space = if memory == "%w" { ", 3" } else { "" };
        let body = format!(
            "%x = memref.load %in[%i] : memref<8x{ty}>
             %old = memref.atomic_rmw {kind} %x, {memory}[%c0]
               : ({ty}, memref<8x{ty}{space}>) -> {ty}"
        );
        features(capabilities, &head, &body).pop()
    };
    let [longs, floats] = [", Int64Atomics", ", AtomicFloat32AddEXT"];
    assert_eq!(add(longs, "addi", "i64", "%in"), Some("shaderBufferInt64Atomics"));
    assert_eq!(add(longs, "addi", "i64", "%w"), Some("shaderSharedInt64Atomics"));
    assert_eq!(add(floats, "addf", "f32", "%in"), Some("shaderBufferFloat32AtomicAdd"));
    assert_eq!(add(floats, "addf", "f32", "%w"), Some("shaderSharedFloat32AtomicAdd"));
    assert_eq!(add("", "addi", "i32", "%w"), None);
}

#[test]
fn a_subgroup_needs_a_feature_for_unusual_types() {
    let sum = |ty: &str| {
        let body = format!(
            "%x = memref.load %in[%i] : memref<8x{ty}>
             %sum = gpu.subgroup_reduce add %x : ({ty}) -> {ty}
             memref.store %sum, %in[%i] : memref<8x{ty}>"
        );
        let head = format!("(%in: memref<8x{ty}>)");
        let all = features(", GroupNonUniformArithmetic, Int64, Float16, Float64", &head, &body);
        all.contains(&"shaderSubgroupExtendedTypes")
    };
    assert_eq!(["i32", "f32", "f64", "f16", "i64"].map(sum), [false, false, false, true, true]);
}

#[test]
fn a_rotation_in_clusters_needs_a_feature_of_its_own() {
    let body = "%x = memref.load %in[%i] : memref<8xi32>
        %y, %is_valid = gpu.rotate %x, 1, 4 : i32
        memref.store %y, %in[%i] : memref<8xi32>";
    let text = file(", GroupNonUniformRotateKHR", "", "(%in: memref<8xi32>)", body);
    let binary = compile(&text.replace("SPV_KHR_8bit_storage", "SPV_KHR_subgroup_rotate")).unwrap();
    let expected = ["shaderSubgroupRotate", "shaderSubgroupRotateClustered"];
    assert_eq!(binary.reflection.requires.vulkan_features, expected);
}
