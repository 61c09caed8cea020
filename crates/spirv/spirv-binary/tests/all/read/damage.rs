//! Damaged input gets an error or gives a valid program. It never panics.

use std::sync::LazyLock;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

use super::{assemble, parse, read, seeded};

static BINARIES: LazyLock<[Vec<u8>; 5]> = LazyLock::new(|| {
    [
        include_str!("../../cases/read/globals.spvasm"),
        include_str!("../../cases/read/signedness.spvasm"),
        include_str!("../../cases/read/nested.spvasm"),
        include_str!("../../cases/read/jumps.spvasm"),
        include_str!("../../cases/read/kernel.spvasm"),
    ]
    .map(assemble)
});

fn survives(bytes: &[u8]) {
    if let Ok(program) = read(bytes) {
        parse(&program.to_string());
    }
}

#[test]
fn every_truncation() {
    for binary in &*BINARIES {
        (0..binary.len()).step_by(4).for_each(|length| survives(&binary[..length]));
        assert!(read(&binary[..binary.len() - 1]).is_err());
    }
}

proptest! {
    #![proptest_config(seeded(4_000))]

    /// Most words are small numbers, so their low bits are where a flip still means something.
    #[test]
    fn flipped_bits(
        which: Index,
        flips in vec((any::<Index>(), prop_oneof![3 => 0..5usize, 1 => 0..32usize]), 1..3),
    ) {
        let mut bytes = which.get(&*BINARIES).clone();
        for (word, bit) in flips {
            let start = 4 * word.index(bytes.len() / 4);
            bytes[start + bit / 8] ^= 1 << (bit % 8);
        }
        survives(&bytes);
    }
}
