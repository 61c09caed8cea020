//! Which file each module goes to.

use std::ffi::OsString;
use std::path::PathBuf;

use gyre_compiler::Binary;
use gyre_ir_core::Diagnostic;

use super::{Compiled, Emit};
use crate::failure::{Failure, Result};
use crate::output::{self, Form, Output, Outputs, is_stream};

const REFLECTION_ENDING: &str = ".reflect.json";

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
    pub binary: &'a Binary,
    pub content: Content,
}

#[derive(Clone, Copy)]
pub enum Content {
    Code(Emit),
    Reflection,
}

impl Content {
    fn form(self) -> Form {
        match self {
            Self::Code(Emit::Spv) => Form::Spirv,
            Self::Code(Emit::Mlir) => Form::SpirvModule,
            Self::Code(Emit::Asm) | Self::Reflection => Form::OtherText,
        }
    }
}

impl Emit {
    fn ending(self) -> &'static str {
        match self {
            Self::Spv => ".spv",
            Self::Mlir => ".spirv.mlir",
            Self::Asm => ".spvasm",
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
            for binary in &input.binaries {
                for (path, content) in self.paths(self.stem(input, binary)) {
                    let output = outputs.add(&path, content.form())?;
                    let file = File { output, binary, content };
                    if let Some(other) = file.output.clashes_with {
                        let error = Diagnostic::at(binary.offset, self.clash(&file, &files[other]));
                        return Err(Failure::in_source(&input.source, error));
                    }
                    files.push(file);
                }
            }
        }
        Ok(files)
    }

    /// A module's path without its ending.
    fn stem(&self, input: &Compiled, binary: &Binary) -> PathBuf {
        let module = binary.name.as_deref().filter(|name| !name.is_empty()).map(output::file_stem);
        let name = match (&input.stem, module) {
            (Some(own), Some(module)) if input.binaries.len() > 1 => {
                joined(own, &format!(".{module}"))
            }
            (Some(own), _) => own.into(),
            (None, module) => module.as_deref().unwrap_or("module").into(),
        };
        match &self.place {
            Place::BesideInput => input.path.with_file_name(name),
            Place::Folder(folder) => folder.join(name),
            Place::File(file) => file.with_extension(""),
        }
    }

    fn paths(&self, stem: PathBuf) -> impl Iterator<Item = (PathBuf, Content)> {
        let code = match &self.place {
            Place::File(file) => file.clone(),
            _ => joined(&stem, self.emit.ending()).into(),
        };
        let reflection = match &self.reflect {
            Reflect::No => None,
            Reflect::BesideOutput => Some(joined(&stem, REFLECTION_ENDING).into()),
            Reflect::File(file) => Some(file.clone()),
        };
        let reflection = reflection.map(|path| (path, Content::Reflection));
        std::iter::once((code, Content::Code(self.emit))).chain(reflection)
    }

    fn clash(&self, file: &File, other: &File) -> String {
        let [path, other_path] = [file, other].map(|file| file.output.path.display());
        match (&file.content, &self.place, &self.reflect) {
            _ if std::ptr::eq(file.binary, other.binary) => {
                format!("the code and the reflection can't both go to {path}")
            }
            (Content::Code(_), Place::File(_), _) => {
                "there are several modules, so the output must be a folder: -o DIR/".into()
            }
            (Content::Reflection, _, Reflect::File(_)) => {
                "there are several modules, so --reflect can't name one file".into()
            }
            _ => format!("this module's file, {path}, would replace another's, {other_path}"),
        }
    }
}

fn joined(start: impl Into<OsString>, end: &str) -> OsString {
    let mut whole = start.into();
    whole.push(end);
    whole
}
