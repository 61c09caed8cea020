//! What an output holds, and so which files it may replace.
//!
//! A slip such as `-o *.mlir` names a source as the output. Only MLIR text may go to a `.mlir`
//! file, and it replaces only what looks like an earlier output of its form. Binaries and arrays
//! are inputs too, so nothing of another form replaces them.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// The usual line between the parts of a file.
pub const SPLIT_MARKER: &str = "// -----";

const NPY_MAGIC: &[u8] = b"\x93NUMPY";

/// How many bytes of an existing file are looked at.
const GLANCE: u64 = 64 * 1024;

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// A SPIR-V binary.
    Spirv,
    /// A NumPy array.
    Array,
    /// The constants of a program.
    Weights,
    /// Assembly or JSON.
    OtherText,
    /// MLIR text with a `spirv.module` at the top.
    SpirvModule,
    /// MLIR text with a `module` at the top.
    Module,
    /// The input after some passes. It may take the input's place.
    Transformed(Root),
}

/// The op at the top of transformed text.
#[derive(Clone, Copy, PartialEq)]
pub enum Root {
    Module,
    Any,
}

impl Form {
    pub(super) fn is_mlir(self) -> bool {
        matches!(self, Self::SpirvModule | Self::Module | Self::Transformed(_))
    }

    pub(super) fn is_binary(self) -> bool {
        matches!(self, Self::Spirv | Self::Array | Self::Weights)
    }

    /// Whether an existing file is something that gyre reads, and no earlier output of this form.
    pub(super) fn would_replace_source(self, path: &Path) -> io::Result<bool> {
        Ok(if has_ending(path, "mlir") {
            !self.may_have_written(&String::from_utf8_lossy(&start_of(path)?))
        } else if has_ending(path, "spv") && self != Self::Spirv {
            start_of(path)?.starts_with(gyre_compiler::SPIRV_MAGIC)
        } else if has_ending(path, "npy") && self != Self::Array {
            start_of(path)?.starts_with(NPY_MAGIC)
        } else {
            false
        })
    }

    fn may_have_written(self, start: &str) -> bool {
        let is_preamble = |line: &&str| {
            line.is_empty() || line.starts_with(['#', '!']) || line.starts_with(SPLIT_MARKER)
        };
        let lines = start.trim_start_matches('\u{feff}').lines().map(str::trim_start);
        let mut lines = lines.filter(|line| !is_preamble(line)).peekable();
        let Some(first) = lines.peek() else { return true };
        let starts_alike = match self {
            Self::SpirvModule => first.starts_with("spirv.module"),
            Self::Module | Self::Transformed(Root::Module) => {
                ["module", "\"builtin.module", "spirv.module"]
                    .iter()
                    .any(|op| first.starts_with(op))
            }
            _ => true,
        };
        // The printer writes no comment on a line of its own.
        starts_alike && !lines.any(|line| line.starts_with("//")) && !has_named_argument(start)
    }
}

/// The printer calls the arguments of every function `%arg0`, `%arg1` and so on.
fn has_named_argument(text: &str) -> bool {
    let mut signatures = text.split("func @").skip(1);
    signatures.any(|signature| {
        let arguments = signature.split_once('(').map_or("", |(_, rest)| rest.trim_start());
        // The text may end within a name.
        let first = arguments.split_once(':').map_or("", |(name, _)| name);
        first.starts_with('%') && !first.starts_with("%arg")
    })
}

fn start_of(path: &Path) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    File::open(path)?.take(GLANCE).read_to_end(&mut start)?;
    Ok(start)
}

pub(super) fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(ending))
}
