//! What the passes make of small functions.

use gyre_dialect_testing::Tester;
use gyre_ir_core::Registry;
use gyre_memref_to_spirv::{MAP_STORAGE_CLASS, PASS};
use gyre_passes::CSE;

const DIALECTS: [fn(&mut Registry); 4] = [
    gyre_arith::register,
    gyre_func::register,
    gyre_memref::register,
    gyre_spirv_dialect::register,
];

fn lower(capabilities: &str, function: &str) -> String {
    let text = format!(
        "module attributes {{spirv.target_env = #spirv.target_env<
           #spirv.vce<v1.3, [{capabilities}], []>, #spirv.resource_limits<>>}} {{ {function} }}"
    );
    let steps = "map-memref-spirv-storage-class, convert-memref-to-spirv, cse";
    Tester::new(&DIALECTS).run(&[&MAP_STORAGE_CLASS, &PASS, &CSE], steps, &text)
}

#[test]
fn packed_bytes_are_atomic_only_where_they_are_shared_and_written() {
    insta::assert_snapshot!(lower(
        "Shader",
        "func.func @f(%in: memref<8xi8>, %shared: memref<8xi8, 3>, %own: memref<8xi8, 6>,
                      %i: index) {
           %x = memref.load %in[%i] : memref<8xi8>
           memref.store %x, %shared[%i] : memref<8xi8, 3>
           %y = memref.load %shared[%i] : memref<8xi8, 3>
           memref.store %y, %own[%i] : memref<8xi8, 6>
           return
         }"
    ));
}

#[test]
fn updates_have_the_scope_of_their_memory() {
    insta::assert_snapshot!(lower(
        "Shader",
        "func.func @f(%words: memref<i32>, %shorts: memref<2xi16, 3>, %x: i32, %y: i16, %i: index) {
           %a = memref.atomic_rmw maxu %x, %words[] : (i32, memref<i32>) -> i32
           %b = memref.atomic_rmw assign %y, %shorts[%i] : (i16, memref<2xi16, 3>) -> i16
           return
         }"
    ));
}

#[test]
fn a_static_offset_is_added_once() {
    insta::assert_snapshot!(lower(
        "Kernel, Addresses",
        "func.func @f(%all: memref<?xf32>, %n: index, %i: index) -> f32 {
           %rest = memref.reinterpret_cast %all to offset: [5], sizes: [%n], strides: [1]
             : memref<?xf32> to memref<?xf32, strided<[1], offset: 5>>
           %x = memref.load %rest[%i] : memref<?xf32, strided<[1], offset: 5>>
           return %x : f32
         }"
    ));
}

#[test]
fn memory_spaces_are_mapped_within_types_and_attributes() {
    let text = r#"func.func private @f(tuple<memref<memref<f32, 3>>> {my.type = memref<i8, 3>})
        attributes {my.types = [{inner = (memref<*xf32, 6>) -> ()}, "text" : memref<f32>]}"#;
    let steps = "map-memref-spirv-storage-class";
    insta::assert_snapshot!(Tester::new(&DIALECTS).run(&[&MAP_STORAGE_CLASS], steps, text));
}
