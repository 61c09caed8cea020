//! Which file each module goes to.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use gyre_compiler::Binary;
use gyre_ir_core::Diagnostic;

use super::{Compiled, Emit};
use crate::failure::{Failure, Result};
use crate::output;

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
    pub path: PathBuf,
    pub binary: &'a Binary,
    pub content: Content,
}

pub enum Content {
    Code(Emit),
    Reflection,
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
            } else if emit == Emit::Spv && file.extension().is_some_and(|it| it == "mlir") {
                // As from `-o *.mlir`, which would lose the first file.
                let message = format_args!("a binary can't be written to {}", file.display());
                return Err(Failure::message(message).note("--emit mlir writes text"));
            } else if emit == Emit::Spv {
                output::check_takes_binary(file)?;
            }
        }
        Ok(Self { place, emit, reflect })
    }

    pub fn folder(&self) -> Option<&Path> {
        if let Place::Folder(folder) = &self.place { Some(folder) } else { None }
    }

    /// All the files, or an error at a module whose file is taken.
    pub fn files<'a>(&self, inputs: &'a [Compiled]) -> Result<Vec<File<'a>>> {
        let (mut files, mut taken) = (Vec::<File>::new(), HashMap::new());
        for input in inputs {
            for binary in &input.binaries {
                let stem = self.stem(input, binary, inputs.len());
                for file in self.files_for(stem, binary) {
                    // Some file systems don't tell upper case from lower.
                    let key = std::path::absolute(&file.path).unwrap_or_else(|_| file.path.clone());
                    if let Some(other) =
                        taken.insert(key.to_string_lossy().to_lowercase(), files.len())
                    {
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
    fn stem(&self, input: &Compiled, binary: &Binary, input_count: usize) -> PathBuf {
        let module = binary.name.as_deref().filter(|name| !name.is_empty()).map(output::file_stem);
        let own = input.path.file_stem().filter(|_| input.path != "-").unwrap_or("module".as_ref());
        let name = match (&self.place, module) {
            (Place::Folder(_), Some(module)) if input_count == 1 => module.into(),
            (_, Some(module)) if input.binaries.len() > 1 => joined(own, &format!(".{module}")),
            _ => own.into(),
        };
        match &self.place {
            Place::BesideInput => input.path.with_file_name(name),
            Place::Folder(folder) => folder.join(name),
            Place::File(file) => file.with_extension(""),
        }
    }

    fn files_for<'a>(&self, stem: PathBuf, binary: &'a Binary) -> impl Iterator<Item = File<'a>> {
        let code = match &self.place {
            Place::File(file) => file.clone(),
            _ => joined(&stem, self.emit.ending()).into(),
        };
        let reflection = match &self.reflect {
            Reflect::No => None,
            Reflect::BesideOutput => Some(joined(&stem, REFLECTION_ENDING).into()),
            Reflect::File(file) => Some(file.clone()),
        };
        let reflection = reflection.map(|path| File { path, binary, content: Content::Reflection });
        [File { path: code, binary, content: Content::Code(self.emit) }]
            .into_iter()
            .chain(reflection)
    }

    fn clash(&self, file: &File, other: &File) -> String {
        let [path, other_path] = [&file.path, &other.path].map(|path| path.display());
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

/// Whether a path is a standard stream, a pipe or a device, beside which no file belongs.
fn is_stream(path: &Path) -> bool {
    path == "-" || path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
}

fn joined(start: impl Into<OsString>, end: &str) -> OsString {
    let mut whole = start.into();
    whole.push(end);
    whole
}
