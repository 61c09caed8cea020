//! A hundred random programs. The binary `random-tensors` tries many more.

use std::ops::Range;

use gyre_compiler::{Compiler, Source};
use gyre_tests::tensors::{Way, check, text_of};
use gyre_tests::{device, validate};

fn check_all(seeds: Range<u64>, way: Way) {
    for seed in seeds {
        if let Err(failure) = check(seed, &[way], device()) {
            panic!("{failure}");
        }
    }
}

#[test]
fn with_default_options() {
    check_all(0..25, Way::Default);
}

#[test]
fn for_any_device_and_any_shapes() {
    check_all(25..50, Way::Portable);
}

#[test]
fn without_optimization() {
    check_all(50..65, Way::Unoptimized);
}

#[test]
fn with_the_schedules_of_large_tensors() {
    check_all(65..85, Way::FewCores);
}

#[test]
fn without_races_on_any_machine() {
    check_all(85..100, Way::Checked);
}

#[test]
fn the_binaries_are_valid() {
    for seed in 0..10 {
        let source = Source::new("random.mlir", text_of(seed));
        Compiler::new().compile(&source).unwrap().iter().for_each(|binary| validate(&binary.words));
    }
}
