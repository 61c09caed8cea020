//! Links the command so that it starts quickly on Linux.

use std::env::var;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let is = |name, value| var(name).is_ok_and(|found| found == value);
    if is("CARGO_CFG_TARGET_OS", "linux") && is("CARGO_CFG_TARGET_ENV", "gnu") {
        // The tables of ops hold some 30,000 pointers. Relocating them at each start would take a
        // quarter of the time of a small compilation.
        println!("cargo::rustc-link-arg-bins=-no-pie");
        // The static unwinder, which saves loading `libgcc_s`. The library must not have it, since
        // it has to share Python's.
        println!("cargo::rustc-link-arg-bins=-Wl,--whole-archive,-lgcc_eh,--no-whole-archive");
    }
}
