//! Programs of any size, with arithmetic, memory traffic and control flow.

use std::fmt::Write;

const TARGET: &str = "#spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>";

/// `stanzas` runs of about ten ops that turn `%i0` and `%f0` into what is stored at the end.
fn body(seed: usize, stanzas: usize, buffer: &str) -> String {
    let mut text = format!(
        "%zero = arith.constant 0 : i32
         %one = arith.constant 1 : i32
         %mask = arith.constant 4095 : i32
         %i0 = arith.index_cast %id : index to i32
         %f0 = memref.load %data[%id] : {buffer}\n"
    );
    for n in 0..stanzas {
        let (next, factor) = (n + 1, (seed * 7919 + n * 104_729) % 9973);
        let control = match n % 2 {
            0 => format!(
                "%f{next} = scf.for %k{n} = %zero to %m{n} step %one
                     iter_args(%a{n} = %f{n}) -> f32 : i32 {{
                   %s{n} = arith.addf %a{n}, %x{n} : f32
                   scf.yield %s{n} : f32
                 }}"
            ),
            _ => format!(
                "%c{n} = arith.cmpi slt, %i{n}, %m{n} : i32
                 %f{next} = scf.if %c{n} -> f32 {{
                   %s{n} = arith.mulf %f{n}, %x{n} : f32
                   scf.yield %s{n} : f32
                 }} else {{
                   scf.yield %f{n} : f32
                 }}"
            ),
        };
        _ = writeln!(
            text,
            "%n{n} = arith.constant {factor} : i32
             %p{n} = arith.muli %i{n}, %n{n} : i32
             %i{next} = arith.xori %p{n}, %i{n} : i32
             %m{n} = arith.andi %i{next}, %mask : i32
             %at{n} = arith.index_cast %m{n} : i32 to index
             %x{n} = memref.load %data[%at{n}] : {buffer}
             {control}"
        );
    }
    text + &format!("memref.store %f{stanzas}, %data[%id] : {buffer}")
}

fn module(ops: impl Iterator<Item = String>) -> String {
    format!("module attributes {{spirv.target_env = {TARGET}}} {{\n{}}}\n", String::from_iter(ops))
}

pub fn functions(count: usize, stanzas: usize) -> String {
    let buffer = "memref<4096xf32, #spirv.storage_class<StorageBuffer>>";
    module((0..count).map(|n| {
        format!(
            "func.func @f{n}(%data: {buffer}, %id: index) {{\n{}\nreturn\n}}\n",
            body(n, stanzas, buffer)
        )
    }))
}

pub fn gpu_modules(count: usize, stanzas: usize) -> String {
    let (buffer, size) = ("memref<4096xf32>", "known_block_size = array<i32: 64, 1, 1>");
    module((0..count).map(|n| {
        format!(
            "gpu.module @k{n} {{
               gpu.func @main(%data: {buffer}) kernel attributes {{{size}}} {{
                 %id = gpu.global_id x
                 {}
                 gpu.return
               }}
             }}\n",
            body(n, stanzas, buffer)
        )
    }))
}
