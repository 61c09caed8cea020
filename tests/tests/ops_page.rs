//! `docs/reference/ops.md` lists what the registry has. `cargo xtask ops` writes it again.

use std::collections::BTreeMap;
use std::fs;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/reference/ops.md");
const MARK: &str = "<!-- `cargo xtask ops` writes all below this line. -->\n";
const WIDTH: usize = 100;

/// Ops with a common prefix, such as `GL.`, get a list of their own if there are this many.
const LEAST_IN_FAMILY: usize = 10;

/// Names in columns, from the top down, as `ls` prints them.
fn columns(names: &[&str]) -> String {
    let column_width = names.iter().map(|name| name.len()).max().unwrap() + 2;
    let rows = names.len().div_ceil(WIDTH / column_width);
    let mut text = String::new();
    for row in 0..rows {
        let cells = names[row..].iter().step_by(rows).map(|name| format!("{name:column_width$}"));
        text += String::from_iter(cells).trim_end();
        text += "\n";
    }
    text
}

fn lists(place: &str, mut names: Vec<&str>) -> String {
    names.sort_unstable();
    let mut families = BTreeMap::<&str, Vec<&str>>::new();
    for &name in &names {
        let prefix = name.find('.').map_or("", |dot| &name[..=dot]);
        let members = names.iter().filter(|other| other.starts_with(prefix)).count();
        families
            .entry(if members >= LEAST_IN_FAMILY { prefix } else { "" })
            .or_default()
            .push(name);
    }
    let mut text = String::new();
    for (prefix, members) in families {
        let family = if prefix.is_empty() { String::new() } else { format!(", with `{prefix}`") };
        text += &format!("\n{place}{family}:\n\n```text\n{}```\n", columns(&members));
    }
    text
}

fn sections() -> String {
    let compiled = gyre_compiler::Compiler::new().supported_ops();
    let semantics = gyre_runtime::semantics();
    let registry = gyre_compiler::registry();
    let mut dialects = registry.dialects();
    dialects.sort_by_key(|dialect| (dialect.name == "spirv", dialect.name));

    let mut text = String::new();
    for dialect in dialects {
        let [mut in_kernels, mut on_host, mut only_read] = [const { Vec::new() }; 3];
        for kind in dialect.kinds() {
            let name = &kind.name()[dialect.name.len() + 1..];
            if compiled.contains(&kind) {
                in_kernels.push(name);
            } else if semantics.covers(kind) {
                on_host.push(name);
            } else {
                only_read.push(name);
            }
        }
        text += &format!("\n## `{}`\n", dialect.name);
        text += &lists("Compiled", in_kernels);
        text += &lists("Only in host code", on_host);
        text += &lists("Only read", only_read);
    }
    text
}

#[test]
fn the_page_lists_every_op() {
    let page = fs::read_to_string(PAGE).unwrap();
    let (introduction, _) = page.split_once(MARK).unwrap();
    let fresh = format!("{introduction}{MARK}{}", sections());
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
