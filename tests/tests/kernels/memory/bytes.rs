//! `memref.view`.

use gyre_tests::{compile, run};

use super::{NARROW_CAPABILITIES, assert_refused, file, iota, plain};

#[test]
fn views_share_workgroup_memory_and_can_be_chosen() {
    let body = "%bytes = memref.alloc() : memref<96xi8, 3>
        %c32 = arith.constant 32 : index
        %first = memref.view %bytes[%c0][] : memref<96xi8, 3> to memref<8xi32, 3>
        %rest = memref.view %bytes[%c32][] : memref<96xi8, 3> to memref<64xi8, 3>
        %second = memref.view %rest[%c0][] : memref<64xi8, 3> to memref<8xi32, 3>
        %floats = memref.view %rest[%c32][] : memref<64xi8, 3> to memref<8x1xf32, 3>
        %x = memref.load %data[%i] : memref<8xi32>
        %square = arith.muli %x, %x : i32
        %float = arith.sitofp %x : i32 to f32
        memref.store %x, %first[%i] : memref<8xi32, 3>
        memref.store %square, %second[%i] : memref<8xi32, 3>
        memref.store %float, %floats[%i, %c0] : memref<8x1xf32, 3>
        gpu.barrier
        %is_low = arith.cmpi ult, %i, %c4 : index
        %chosen = arith.select %is_low, %first, %second : memref<8xi32, 3>
        %j = arith.xori %i, %c1 : index
        %y = memref.load %chosen[%j] : memref<8xi32, 3>
        %z = memref.load %floats[%j, %c0] : memref<8x1xf32, 3>
        %whole = arith.fptosi %z : f32 to i32
        %sum = arith.addi %y, %whole : i32
        memref.store %sum, %data[%i] : memref<8xi32>";
    let mut data = iota::<8>();
    run(&plain("(%data: memref<8xi32>)", body), [1; 3], &mut [&mut data]);
    assert_eq!(data, [2, 0, 6, 4, 30, 20, 56, 42]);
}

#[test]
fn wide_elements_take_several_narrow_ones() {
    let body = "%shift = arith.muli %i, %c4 : index
        %word = memref.view %bytes[%shift][] : memref<32xi8> to memref<i32>
        %halves = memref.view %bytes[%c2][%c4] : memref<32xi8> to memref<?xi16>
        %at = arith.muli %i, %c2 : index
        %high = memref.load %halves[%at] : memref<?xi16>
        %wide = arith.extui %high : i16 to i32
        %old = memref.load %word[] : memref<i32>
        %new = arith.addi %old, %wide : i32
        memref.store %new, %word[] : memref<i32>";
    let before = iota::<8>().map(|n| 0x0101_FFF0 + n * 0x0002_0003);
    let mut words = before;
    run(&plain("(%bytes: memref<32xi8>)", body), [1; 3], &mut [&mut words]);
    assert_eq!(words, before.map(|word| word + (word >> 16)));
}

#[test]
fn the_size_of_viewed_bytes_is_exact() {
    let body = "%words = memref.view %bytes[%c0][] : memref<?xi8> to memref<1xi32>
        %word = memref.load %words[%c0] : memref<1xi32>
        %size = memref.dim %bytes, %c0 : memref<?xi8>
        %count = arith.index_cast %size : index to i32
        %sum = arith.addi %word, %count : i32
        memref.store %sum, %out[%i] : memref<8xi32>";
    let (mut bytes, mut out) = ([0_u8, 1, 0, 0, 9, 9], [0; 8]);
    let head = "(%bytes: memref<?xi8>, %out: memref<8xi32>)";
    let words = compile(&file(NARROW_CAPABILITIES[3], "", head, body));
    run(&words, [1; 3], &mut [&mut bytes, &mut out]);
    assert_eq!(out, [256 + 6; 8]);
}

#[test]
fn a_view_that_moves_cannot_be_chosen() {
    let body = "%here = memref.view %bytes[%i][] : memref<32xi8> to memref<i8>
        %there = memref.view %bytes[%c0][] : memref<32xi8> to memref<i8>
        %chosen = arith.select %flag, %here, %there : memref<i8>
        %x = memref.load %chosen[] : memref<i8>";
    assert_refused("", "(%bytes: memref<32xi8>, %flag: i1)", body, "shift is not a constant");
}

#[test]
fn a_view_may_start_inside_an_element() {
    let bytes: [u8; 16] = std::array::from_fn(|index| index as u8);
    let word_at = |start: usize| u32::from_le_bytes(bytes[start..][..4].try_into().unwrap());
    for (shift, starts) in [("%c2", [2; 8]), ("%i", [0, 1, 2, 3, 4, 5, 6, 7])] {
        let body = format!(
            "%word = memref.view %bytes[{shift}][] : memref<16xi8> to memref<f32>
            %x = memref.load %word[] : memref<f32>
            memref.store %x, %out[%i] : memref<8xf32>"
        );
        let words = plain("(%bytes: memref<16xi8>, %out: memref<8xf32>)", &body);
        let mut out = [0_u32; 8];
        run(&words, [1; 3], &mut [&mut bytes.clone(), &mut out]);
        assert_eq!(out, starts.map(word_at));
    }
}

#[test]
fn views_of_one_width_can_both_be_updated_atomically() {
    let body = "%count = memref.view %bytes[%c0][] : memref<8xi8> to memref<i32>
        %sum = memref.view %bytes[%c4][] : memref<8xi8> to memref<f32>
        %one = arith.constant 1 : i32
        %half = arith.constant 0.5 : f32
        memref.prefetch %bytes[%i], write, locality<3>, data : memref<8xi8>
        %before = memref.atomic_rmw addi %one, %count[] : (i32, memref<i32>) -> i32
        %so_far = memref.atomic_rmw addf %half, %sum[] : (f32, memref<f32>) -> f32";
    let mut words = [0_u32; 2];
    run(&plain("(%bytes: memref<8xi8>)", body), [1; 3], &mut [&mut words]);
    assert_eq!(words, [8, 4.0_f32.to_bits()]);
}
