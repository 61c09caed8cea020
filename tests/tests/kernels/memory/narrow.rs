//! Elements of fewer than 32 bits.

use gyre_tests::{compile, run};

use super::{NARROW_CAPABILITIES, file};

/// The field of `bits` bits at a position in some words.
fn field(words: &[u32], bits: usize, position: usize) -> u32 {
    words[position * bits / 32] >> (position * bits % 32) & ((1 << bits) - 1)
}

#[test]
fn elements_pass_through_each_kind_of_memory_and_leave_their_neighbours() {
    for capabilities in NARROW_CAPABILITIES {
        for (width, bits) in [(1, 8), (4, 4), (8, 8), (16, 16)] {
            let ty = format!("i{width}");
            let (shared, own) = (format!("memref<8x{ty}, 3>"), format!("memref<5x{ty}>"));
            let head = format!(
                "(%in: memref<8x{ty}>, %out: memref<16x{ty}>) workgroup(%shared: {shared})"
            );
            let body = format!(
                "%x = memref.load %in[%i] : memref<8x{ty}>
                memref.store %x, %shared[%i] : {shared}
                gpu.barrier
                %j = affine.apply affine_map<(i) -> (7 - i)>(%i)
                %y = memref.load %shared[%j] : {shared}
                %own = memref.alloca() : {own}
                memref.store %y, %own[%c1] : {own}
                memref.store %x, %own[%c2] : {own}
                %z = memref.load %own[%c1] : {own}
                affine.store %z, %out[symbol(%i) + 3] : memref<16x{ty}>"
            );
            let valid = if width == 1 { 0x0101_0101 } else { u32::MAX };
            let mut input = [0x8172_63F5, 0x1EAD_BEEF, 0x0BAD_F00D, 0xCAFE_1234].map(|x| x & valid);
            let before = [0xA5C3_5B3D & valid; 8];
            let mut out = before;
            run(
                &compile(&file(capabilities, "", &head, &body)),
                [1; 3],
                &mut [&mut input, &mut out],
            );
            for at in 0..16 {
                let expected = match at {
                    3..11 => field(&input, bits, 10 - at),
                    _ => field(&before, bits, at),
                };
                assert_eq!(field(&out, bits, at), expected, "{ty} {at} with {capabilities}");
            }
        }
    }
}

#[test]
fn halves_and_vectors_of_bytes_need_no_narrow_storage() {
    let body = "%x = memref.load %halves[%i] : memref<8xf16>
        %negated = arith.negf %x : f16
        memref.store %negated, %halves[%i] : memref<8xf16>
        %pair = memref.load %pairs[%i] : memref<8xvector<2xi8>>
        %doubled = arith.addi %pair, %pair : vector<2xi8>
        memref.store %doubled, %pairs[%i] : memref<8xvector<2xi8>>";
    let head = "(%halves: memref<8xf16>, %pairs: memref<8xvector<2xi8>>)";
    let halves: [u16; 8] = std::array::from_fn(|i| 0x3C00 + i as u16);
    let pairs: [u8; 16] = std::array::from_fn(|i| 17 * i as u8);
    let (mut new_halves, mut new_pairs) = (halves, pairs);
    run(
        &compile(&file(", Float16", "", head, body)),
        [1; 3],
        &mut [&mut new_halves, &mut new_pairs],
    );
    assert_eq!(new_halves, halves.map(|x| x | 0x8000));
    assert_eq!(new_pairs, pairs.map(|x| x.wrapping_mul(2)));
}

#[test]
fn tables_hold_narrow_elements() {
    let tables = r#"
        memref.global "private" constant @bytes : memref<2x4xi8> =
          dense<[[1, -2, 3, -4], [5, 6, 7, -128]]>
        memref.global "private" @flags : memref<8xi1> = dense<[1, 0, 0, 1, 1, 1, 0, 1]>
        memref.global constant @bias : memref<3xindex> = dense<1000>"#;
    let body = "%bytes = memref.get_global @bytes : memref<2x4xi8>
        %flags = memref.get_global @flags : memref<8xi1>
        %bias = memref.get_global @bias : memref<3xindex>
        %byte = affine.load %bytes[symbol(%i) floordiv 4, symbol(%i) mod 4] : memref<2x4xi8>
        %flag = memref.load %flags[%i] : memref<8xi1>
        %other = memref.load %bias[%c2] : memref<3xindex>
        %wide = arith.index_cast %byte : i8 to index
        %x = arith.select %flag, %wide, %other : index
        memref.store %x, %out[%i] : memref<8xindex>";
    for capabilities in NARROW_CAPABILITIES {
        let mut out = [0; 8];
        let words = compile(&file(capabilities, tables, "(%out: memref<8xindex>)", body));
        run(&words, [1; 3], &mut [&mut out]);
        assert_eq!(out, [1, 1000, 1000, -4, 5, 6, 1000, -128], "{capabilities}");
    }
}
