//! Which file each module goes to.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use gyre_compiler::reflection::Weights;
use gyre_compiler::{Binary, Program};
use gyre_ir_core::Diagnostic;

use super::{Compiled, Emit, Product};
use crate::failure::{Failure, Result};
use crate::output::{self, Form, Output, Outputs, is_stream};

const REFLECTION_ENDING: &str = ".reflect.json";
const WEIGHTS_ENDING: &str = ".weights";

pub struct Destinations {
    place: Place,
    emit: Emit,
    reflect: Reflect,
}

enum Place {
    BesideInput,
    Folder(PathBuf),
    File(PathBuf),
}

enum Reflect {
    No,
    BesideOutput,
    File(PathBuf),
}

/// A file to write.
pub struct File<'a> {
    pub output: Output,
    pub content: Content<'a>,
}

#[derive(Clone, Copy)]
pub enum Content<'a> {
    Code(&'a Binary, Emit),
    Reflection(&'a Binary),
    Weights(&'a Weights),
    Program(&'a Program),
}

impl<'a> Content<'a> {
    fn form(self) -> Form {
        match self {
            Self::Code(_, Emit::Spv) => Form::Spirv,
            Self::Code(_, Emit::Mlir) => Form::SpirvModule,
            Self::Code(..) | Self::Reflection(_) => Form::OtherText,
            Self::Weights(_) => Form::Weights,
            Self::Program(_) => Form::Module,
        }
    }

    fn binary(self) -> Option<&'a Binary> {
        match self {
            Self::Code(binary, _) | Self::Reflection(binary) => Some(binary),
            Self::Weights(_) | Self::Program(_) => None,
        }
    }
}

impl Emit {
    fn ending(self) -> &'static str {
        match self {
            Self::Spv => ".spv",
            Self::Mlir => ".spirv.mlir",
            Self::Asm => ".spvasm",
            Self::Gpu => ".gpu.mlir",
        }
    }
}

impl Destinations {
    /// Refuses what can be refused before anything is compiled.
    pub fn new(
        inputs: &[PathBuf],
        output: Option<PathBuf>,
        emit: Emit,
        reflect: Option<Option<PathBuf>>,
    ) -> Result<Self> {
        let place = match output {
            Some(folder) if output::is_folder(&folder) => Place::Folder(folder),
            Some(file) => Place::File(file),
            None if inputs.iter().any(|input| is_stream(input)) => Place::File("-".into()),
            None => Place::BesideInput,
        };
        if emit == Emit::Gpu && reflect.is_some() {
            return Err(Failure::message(
                "--emit gpu makes no binary that --reflect could describe",
            ));
        }
        let reflect =
            reflect.map_or(Reflect::No, |to| to.map_or(Reflect::BesideOutput, Reflect::File));
        if let Place::File(file) = &place {
            if inputs.len() > 1 {
                return Err(Failure::message(
                    "several inputs need a folder as the output: -o DIR/",
                ));
            } else if matches!(reflect, Reflect::BesideOutput) && is_stream(file) {
                return Err(Failure::message("the output isn't a file, so use --reflect=FILE"));
            }
        }
        Ok(Self { place, emit, reflect })
    }

    /// Adds all the files to `outputs`. It is an error at a module if its file is taken.
    pub fn files<'a>(
        &self,
        inputs: &'a [Compiled],
        outputs: &mut Outputs,
    ) -> Result<Vec<File<'a>>> {
        if let Place::Folder(folder) = &self.place {
            outputs.create_folder(folder)?;
        }
        let mut files = Vec::new();
        for input in inputs {
            for (path, content) in self.paths(input) {
                let file = File { output: outputs.add(&path, content.form())?, content };
                if let Some(other) = file.output.clashes_with {
                    let offset = content.binary().map_or(0, |binary| binary.offset);
                    let error = Diagnostic::at(offset, self.clash(&file, &files[other]));
                    return Err(Failure::in_source(&input.source, error));
                }
                files.push(file);
            }
        }
        Ok(files)
    }

    fn paths<'a>(&self, input: &'a Compiled) -> Vec<(PathBuf, Content<'a>)> {
        let whole = self.stem(input, input.stem.unwrap_or("module".as_ref()));
        let binaries = match &input.product {
            Product::Binaries(binaries) => binaries,
            Product::Program(program) => {
                return vec![(self.code(&whole), Content::Program(program))];
            }
        };
        let mut paths = Vec::new();
        for binary in binaries {
            let stem = self.stem(input, &module_name(input, binary, binaries.len()));
            paths.push((self.code(&stem), Content::Code(binary, self.emit)));
            let reflection = match &self.reflect {
                Reflect::No => continue,
                Reflect::BesideOutput => joined(&stem, REFLECTION_ENDING).into(),
                Reflect::File(file) => file.clone(),
            };
            paths.push((reflection, Content::Reflection(binary)));
        }
        let has_folder = !matches!(&self.place, Place::File(file) if is_stream(file));
        if has_folder && let Some(weights) = binaries.iter().find_map(|it| it.weights.as_deref()) {
            paths.push((joined(&whole, WEIGHTS_ENDING).into(), Content::Weights(weights)));
        }
        paths
    }

    /// The path of an input's file with some name, without its ending.
    fn stem(&self, input: &Compiled, name: &OsStr) -> PathBuf {
        match &self.place {
            Place::BesideInput => input.path.with_file_name(name),
            Place::Folder(folder) => folder.join(name),
            Place::File(file) => file.with_extension(""),
        }
    }

    fn code(&self, stem: &Path) -> PathBuf {
        match &self.place {
            Place::File(file) => file.clone(),
            _ => joined(stem, self.emit.ending()).into(),
        }
    }

    fn clash(&self, file: &File, other: &File) -> String {
        let [path, other_path] = [file, other].map(|file| file.output.path.display());
        let binaries = file.content.binary().zip(other.content.binary());
        match (&file.content, &self.place, &self.reflect) {
            _ if binaries.is_some_and(|(own, other)| std::ptr::eq(own, other)) => {
                format!("the code and the reflection can't both go to {path}")
            }
            (Content::Code(..), Place::File(_), _) => {
                "there are several modules, so the output must be a folder: -o DIR/".into()
            }
            (Content::Reflection(_), _, Reflect::File(_)) => {
                "there are several modules, so --reflect can't name one file".into()
            }
            _ => format!("this module's file, {path}, would replace another's, {other_path}"),
        }
    }
}

/// What the files of one of an input's modules are named after.
fn module_name(input: &Compiled, binary: &Binary, modules: usize) -> OsString {
    let module = binary.name.as_deref().filter(|name| !name.is_empty()).map(output::file_stem);
    match (input.stem, module) {
        (Some(own), Some(module)) if modules > 1 => joined(own, &format!(".{module}")),
        (Some(own), _) => own.into(),
        (None, module) => module.as_deref().unwrap_or("module").into(),
    }
}

fn joined(start: impl Into<OsString>, end: &str) -> OsString {
    let mut whole = start.into();
    whole.push(end);
    whole
}
