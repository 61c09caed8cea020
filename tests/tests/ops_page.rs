//! `docs/reference/ops.md` lists what the registry has. `cargo xtask ops` writes it again.

use std::fs;

use gyre_ir_core::OpKind;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/reference/ops.md");
const MARK: &str = "<!-- `cargo xtask ops` writes all below this line. -->\n";

fn list(kinds: &[OpKind]) -> String {
    let mut names = Vec::from_iter(kinds.iter().map(|it| &it.name()[it.dialect().len() + 1..]));
    names.sort();
    Vec::from_iter(names.iter().map(|name| format!("`{name}`"))).join(" ")
}

fn table() -> String {
    let registry = gyre_compiler::registry();
    let (supported, mut dialects) =
        (gyre_compiler::Compiler::new().supported_ops(), registry.dialects());
    dialects.sort_by_key(|dialect| (dialect.name == "spirv", dialect.name));
    let rows = dialects.iter().map(|dialect| {
        let (compiled, others): (Vec<_>, _) =
            dialect.kinds().partition(|it| supported.contains(it));
        format!("| `{}` | {} | {} |\n", dialect.name, list(&compiled), list(&others))
    });
    format!("\n| dialect | compiled | only read |\n|---|---|---|\n{}", String::from_iter(rows))
}

#[test]
fn the_page_lists_every_op() {
    let page = fs::read_to_string(PAGE).unwrap();
    let (introduction, _) = page.split_once(MARK).unwrap();
    let fresh = format!("{introduction}{MARK}{}", table());
    if std::env::var_os("GYRE_WRITE_OPS").is_some() {
        fs::write(PAGE, &fresh).unwrap();
    }
    assert!(fs::read_to_string(PAGE).unwrap() == fresh, "run `cargo xtask ops`");
}

#[test]
fn every_source_op_that_compiles_can_be_interpreted() {
    let semantics = gyre_runtime::semantics();
    let mut lacking = gyre_compiler::Compiler::new().supported_ops();
    lacking.retain(|&kind| {
        kind.dialect() != gyre_spirv_dialect::DIALECT.name && !semantics.covers(kind)
    });
    assert_eq!(lacking, []);
}
