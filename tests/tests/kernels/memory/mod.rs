//! Buffers, their views, atomics, and the interface of a kernel.

mod aliasing;
mod atomics;
mod bytes;
mod coherence;
mod floats;
mod interface;
mod narrow;
mod views;

use rspirv::spirv::{Decoration, Op};

/// A file with a kernel for 8 invocations, in which `%i` is the invocation and `%c0` to `%c4` are
/// indices. `head` is its arguments with their parentheses, and `others` stands beside it.
pub(crate) fn file(capabilities: &str, others: &str, head: &str, body: &str) -> String {
    let constants =
        String::from_iter((0..5).map(|n| format!("%c{n} = arith.constant {n} : index\n")));
    format!(
        "module attributes {{gpu.container_module, spirv.target_env = #spirv.target_env<
            #spirv.vce<v1.3, [Shader {capabilities}], [SPV_KHR_8bit_storage]>,
            #spirv.resource_limits<>>}} {{
          gpu.module @kernels {{
            {others}
            gpu.func @main{head} kernel attributes {{known_block_size = array<i32: 8, 1, 1>}} {{
              %i = gpu.global_id x
              {constants}
              {body}
              gpu.return
            }}
          }}
        }}"
    )
}

/// Compiles a kernel for a target that has nothing but `Shader`.
#[track_caller]
fn plain(head: &str, body: &str) -> Vec<u32> {
    gyre_tests::compile(&file("", "", head, body))
}

#[track_caller]
fn assert_refused(others: &str, head: &str, body: &str, cause: &str) {
    let error = gyre_tests::try_compile(&file("", others, head, body)).expect_err("it is refused");
    assert!(error.starts_with("test.mlir:") && error.contains(cause), "{error}");
}

/// Every combination of computing with narrow integers and storing them.
const NARROW_CAPABILITIES: [&str; 4] = [
    "",
    ", Int8, Int16",
    ", StorageBuffer8BitAccess, StorageBuffer16BitAccess",
    ", Int8, Int16, StorageBuffer8BitAccess, StorageBuffer16BitAccess",
];

pub(crate) fn iota<const N: usize>() -> [i32; N] {
    std::array::from_fn(|index| index as i32)
}

/// The operands of each instruction with an opcode, its result type and its result included.
pub(crate) fn instructions(words: &[u32], opcode: Op) -> Vec<&[u32]> {
    let mut found = Vec::new();
    let mut rest = &words[5..];
    while let Some(&first) = rest.first() {
        let (instruction, following) = rest.split_at((first >> 16) as usize);
        if first & 0xFFFF == opcode as u32 {
            found.push(&instruction[1..]);
        }
        rest = following;
    }
    found
}

/// The bindings of the variables that have a decoration, in order.
pub(crate) fn bindings_with(words: &[u32], decoration: Decoration) -> Vec<u32> {
    let all = instructions(words, Op::Decorate);
    let has_it = |id| all.iter().any(|it| it[..2] == [id, decoration as u32]);
    let bound = all.iter().filter(|it| it[1] == Decoration::Binding as u32 && has_it(it[0]));
    bound.map(|it| it[2]).collect()
}
