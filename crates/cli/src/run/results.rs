//! Saving or printing the results of a function, and the buffers that it or a kernel writes.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use gyre_compiler::reflection::{Argument, Number};
use gyre_ir_core::recursive;
use gyre_ir_core::report::printable;
use gyre_runtime::Error;
use gyre_runtime::numpy::{Dtype, ItemType, Kind};

use super::value::Value;
use super::{array, numbers};
use crate::failure::{Failure, Result};
use crate::output::{self, Form, Output, Outputs};

/// An array of more numbers than this is printed only at its edges.
const MOST_PRINTED: u64 = 1024;
const EDGE: usize = 3;

/// What a result or a written buffer is called.
pub struct Named {
    name: String,
    file_stem: OsString,
    /// What is added to a file's name that is taken.
    position: usize,
}

impl Named {
    pub fn result(position: usize) -> Self {
        let name = format!("result{position}");
        Self { file_stem: name.clone().into(), name, position }
    }

    /// A buffer has the name of its input file, or else of its argument.
    pub fn argument(position: usize, arguments: &[Argument], values: &[Value]) -> Self {
        let name = arguments[position].name.clone().unwrap_or_else(|| format!("arg{position}"));
        let file_stem = match values[position].path().and_then(Path::file_stem) {
            Some(own) => own.to_owned(),
            None => output::file_stem(&name).into(),
        };
        Self { name, file_stem, position }
    }
}

/// An array as NumPy has it.
pub struct Array<'a> {
    dtype: Dtype,
    number: Number,
    shape: Vec<u64>,
    items: Cow<'a, [u8]>,
}

impl<'a> Array<'a> {
    /// What a buffer holds for an argument.
    pub fn of_buffer(value: &Value, buffer: &'a [u8]) -> Self {
        let (fit, number) = (&value.fit, value.fit.placement.element().number);
        Self { dtype: fit.dtype, number, shape: fit.shape.clone(), items: fit.items(buffer) }
    }

    pub fn of_result(result: &gyre_runtime::Value, ty: &ItemType) -> Result<Self, Error> {
        let (shape, items) = (ty.shape(result), ty.items(result)?.into());
        Ok(Self { dtype: ty.dtype, number: ty.element.number, shape, items })
    }

    pub fn into_owned(self) -> Array<'static> {
        Array { items: self.items.into_owned().into(), ..self }
    }
}

pub struct Results<'a> {
    names: Vec<Named>,
    inputs: Vec<PathBuf>,
    folder: Option<&'a Path>,
    /// The file for each array, unless they are printed.
    files: Option<Vec<PathBuf>>,
}

impl<'a> Results<'a> {
    /// Refuses, before anything runs, an output that can't be written or would lose a file.
    pub fn plan(
        names: Vec<Named>,
        values: &[Value],
        source: &Path,
        output: Option<&'a Path>,
    ) -> Result<Self> {
        let is_file = |path: &Path| {
            let has_ending = path.extension().is_some_and(|it| it == "npy");
            output::is_stream(path) || has_ending && !output::is_folder(path)
        };
        let (folder, files) = match output {
            None => (None, None),
            Some(file) if is_file(file) => {
                let count = names.len();
                if count != 1 {
                    let message = format_args!("there are {count} arrays to save, so use -o DIR/");
                    return Err(Failure::message(message));
                }
                (None, Some(vec![file.to_owned()]))
            }
            Some(other) if !output::is_folder(other) && other.extension().is_some() => {
                let message = format_args!("{} is no .npy file", other.display());
                return Err(Failure::message(message).note("a new folder ends with a slash"));
            }
            Some(folder) => (Some(folder), Some(files_in(folder, &names))),
        };
        let inputs = values.iter().filter_map(Value::path).chain([source]).map(Path::to_owned);
        let results = Self { names, inputs: inputs.collect(), folder, files };
        // A new folder is removed again, so that a crash in the driver leaves none.
        results.outputs()?;
        Ok(results)
    }

    fn outputs(&self) -> Result<(Outputs, Vec<Output>)> {
        let mut outputs = Outputs::new(self.inputs.iter().map(PathBuf::as_path));
        if let Some(folder) = self.folder {
            outputs.create_folder(folder)?;
        }
        let mut files = Vec::<Output>::new();
        for path in self.files.iter().flatten() {
            let file = outputs.add(path, Form::Array)?;
            if let Some(other) = file.clashes_with {
                let [path, other] = [path, &files[other].path].map(|path| path.display());
                return Err(Failure::message(format_args!("{path} would replace {other}")));
            }
            files.push(file);
        }
        Ok((outputs, files))
    }

    /// Takes one array for each name.
    pub fn deliver<'b>(&self, arrays: impl Iterator<Item = Array<'b>>) -> Result {
        if self.files.is_none() {
            let lines = self.names.iter().zip(arrays).map(|(it, array)| show(&it.name, &array));
            return output::print(String::from_iter(lines));
        }
        let (outputs, files) = self.outputs()?;
        for (file, Array { dtype, shape, items, .. }) in files.iter().zip(arrays) {
            tracing::info!(file = %file.path.display(), "writing");
            file.write(|out| array::write(out, dtype, &shape, &items))?;
        }
        outputs.commit()
    }
}

fn files_in(folder: &Path, names: &[Named]) -> Vec<PathBuf> {
    let mut taken = HashSet::new();
    let file = |named: &Named| {
        let mut stem = named.file_stem.clone();
        while !taken.insert(stem.to_ascii_lowercase()) {
            stem.push(format!(".{}", named.position));
        }
        stem.push(".npy");
        folder.join(stem)
    };
    names.iter().map(file).collect()
}

/// `name = [[1, 2],\n [3, 4]]`, with the rows beneath each other.
fn show(name: &str, Array { dtype, number, shape, items }: &Array) -> String {
    let parts = (dtype.kind == Kind::Complex).then_some(2);
    let shape = Vec::from_iter(shape.iter().copied().chain(parts));
    let is_large = shape.iter().product::<u64>() > MOST_PRINTED;
    let text = |bytes: &[u8]| numbers::format(bytes, *number, dtype.kind == Kind::Int);
    let start = format!("{} = ", printable(name));
    let rows = match items.is_empty() {
        true => "[]".into(),
        false => nested(items, &shape, start.chars().count(), is_large, &text),
    };
    let hint = if is_large { "  (-o DIR/ saves all of it)" } else { "" };
    format!("{start}{rows}{hint}\n")
}

#[recursive]
fn nested(
    bytes: &[u8],
    shape: &[u64],
    indent: usize,
    is_large: bool,
    text: &dyn Fn(&[u8]) -> String,
) -> String {
    let Some((&count, inner)) = shape.split_first() else { return text(bytes) };
    let parts = bytes.chunks_exact(bytes.len() / count as usize);
    let show = |part| nested(part, inner, indent + 1, is_large, text);
    let shown = if is_large && parts.len() > 2 * EDGE {
        let (first, last) = (parts.clone().take(EDGE), parts.skip(count as usize - EDGE));
        Vec::from_iter(first.map(show).chain(["...".into()]).chain(last.map(show)))
    } else {
        parts.map(show).collect()
    };
    let separator = if inner.is_empty() { ", ".into() } else { format!(",\n{:indent$} ", "") };
    format!("[{}]", shown.join(&separator))
}
