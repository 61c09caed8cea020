//! What a compilation gives.

use std::sync::Arc;

use gyre_ir_core::print::PrintOptions;
use gyre_ir_core::report::Message;
use gyre_ir_core::{Ir, Result};
use gyre_spirv_binary::{WriteOptions, serialize};
use gyre_spirv_dialect::ops;

use crate::reflection::{EntryPoint, Reflection, Requirements, Weights};
use crate::{CompileOptions, Error, ErrorKind};

/// The SPIR-V for one `gpu.module` or `spirv.module`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Binary {
    /// The module's name. A `spirv.module` may have none.
    pub name: Option<String>,
    /// Where the module starts, as a byte offset into the source text.
    pub offset: usize,
    /// The words.
    pub words: Vec<u32>,
    /// What a host must know to run them.
    pub reflection: Reflection,
    /// The contents of [`Reflection::weights`], if any. A source's binaries share them.
    pub weights: Option<Arc<Weights>>,
    /// The same module in the SPIR-V dialect, if [`CompileOptions::keep_mlir`] asked for it.
    pub mlir: Option<String>,
    /// In a source's first binary, the bulk work that has become no kernel, with the reasons.
    pub remarks: Vec<Message>,
}

/// What is known of a module before it is optimized.
pub(crate) struct Origin {
    pub(crate) name: Option<String>,
    pub(crate) offset: usize,
    pub(crate) entry_points: Vec<EntryPoint>,
}

/// The text for [`Binary::mlir`].
pub(crate) fn print(ir: &Ir, module: ops::Module, options: &CompileOptions) -> String {
    let locations = options.debug_info;
    module.print(ir, PrintOptions { locations, local_scope: true, ..Default::default() }) + "\n"
}

impl Binary {
    pub(crate) fn write(
        ir: &Ir,
        module: ops::Module,
        Origin { name, offset, entry_points }: Origin,
        mlir: Option<String>,
        options: &CompileOptions,
    ) -> Result<Self> {
        let lines = options.debug_info;
        let words = serialize(ir, module, WriteOptions { names: true, lines })?;
        let declared = module.vce(ir).expect("a module that was written has one");
        let requires = Requirements::of(declared, &words, &entry_points);
        tracing::debug!(module = name, words = words.len(), "compiled");
        let reflection =
            Reflection { requires, entry_points, plans: Vec::new(), weights: Vec::new() };
        Ok(Self { name, offset, words, reflection, weights: None, mlir, remarks: Vec::new() })
    }

    /// The contents of a `.spv` file.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.words.iter().flat_map(|word| word.to_le_bytes()).collect()
    }

    /// The words as assembly, which `spirv-as` reads.
    ///
    /// # Errors
    /// If the words have been changed, and are no SPIR-V now.
    pub fn disassemble(&self) -> Result<String, Error> {
        gyre_spirv_binary::disassemble(&self.words).map_err(ErrorKind::Unsupported.in_source(None))
    }
}
