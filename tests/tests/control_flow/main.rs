//! Structured control flow, compiled and executed.

mod counted_loops;
mod nesting;
mod selections;

/// A kernel for one invocation per workgroup, whose number is `%id`.
fn kernel(arguments: &str, body: &str) -> String {
    format!(
        "gpu.module @tests {{
           gpu.func @main({arguments}) kernel
               attributes {{known_block_size = array<i32: 1, 1, 1>}} {{
             %id = gpu.block_id x
             {body}
             gpu.return
           }}
         }}"
    )
}
