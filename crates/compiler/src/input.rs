//! Telling MLIR's text from the binaries that people mistake for it.

use gyre_ir_core::report::{Message, Place, Report};

const BYTECODE_MAGIC: &[u8] = b"ML\xEFR";

/// The first bytes of a `.spv` file.
pub const SPIRV_MAGIC: &[u8] = b"\x03\x02\x23\x07";

/// Checks the contents of a file before they become a [`Source`](crate::Source).
///
/// # Errors
/// If they are MLIR bytecode or SPIR-V. The error says how to get text.
pub fn refuse_binary(name: &str, contents: &[u8]) -> Result<(), Report> {
    let text = if contents.starts_with(BYTECODE_MAGIC) {
        "this is MLIR bytecode, and gyre reads text; \
            turn it into text with 'mlir-opt FILE -o FILE.mlir'"
    } else if contents.starts_with(SPIRV_MAGIC) {
        "this is a SPIR-V binary; 'gyre translate --deserialize-spirv' reads those"
    } else {
        return Ok(());
    };
    Err(Message { text: text.into(), place: Some(Place::start_of(name)) }.into())
}
