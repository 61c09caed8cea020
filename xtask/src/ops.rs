//! `cargo xtask ops`: the test that checks `docs/reference/ops.md` can also write it.

use crate::{Result, process};

pub fn run() -> Result {
    let test = ["test", "--workspace", "--test", "ops_page"];
    process::run(process::cargo().args(test).env("GYRE_WRITE_OPS", "1"))
}
