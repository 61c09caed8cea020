//! Saving or printing the buffers that a kernel writes.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use gyre_compiler::reflection::{Binding, EntryPoint};
use gyre_ir_core::recursive;
use gyre_ir_core::report::printable;

use super::launch::{Launch, written};
use super::value::Value;
use super::{array, numbers};
use crate::failure::{Failure, Result};
use crate::output::{self, Form, Output, Outputs};

/// An array of more numbers than this is printed only at its edges.
const MOST_PRINTED: u64 = 1024;
const EDGE: usize = 3;

pub struct Results<'a> {
    entry: &'a EntryPoint,
    inputs: Vec<PathBuf>,
    folder: Option<&'a Path>,
    /// The file for each written buffer, unless they are printed.
    files: Option<Vec<PathBuf>>,
}

impl<'a> Results<'a> {
    /// Refuses, before the kernel runs, an output that can't be written or would lose a file.
    pub fn plan(
        entry: &'a EntryPoint,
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
                let count = written(entry).count();
                if count != 1 {
                    let message = format_args!("the kernel writes {count} buffers, so use -o DIR/");
                    return Err(Failure::message(message));
                }
                (None, Some(vec![file.to_owned()]))
            }
            Some(other) if !output::is_folder(other) && other.extension().is_some() => {
                let message = format_args!("{} is no .npy file", other.display());
                return Err(Failure::message(message).note("a new folder ends with a slash"));
            }
            Some(folder) => (Some(folder), Some(files_in(folder, entry, values))),
        };
        let inputs = values.iter().filter_map(Value::path).chain([source]).map(Path::to_owned);
        let results = Self { entry, inputs: inputs.collect(), folder, files };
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

    pub fn deliver(&self, launch: &Launch, values: &[Value]) -> Result {
        let arrays = written(self.entry).map(|binding| {
            let value = &values[binding.argument];
            (binding, value, value.items(launch.contents(binding)))
        });
        if self.files.is_none() {
            let lines = arrays.map(|(it, value, items)| show(&name(self.entry, it), value, &items));
            return output::print(String::from_iter(lines));
        }
        let (outputs, files) = self.outputs()?;
        for (file, (_, value, items)) in files.iter().zip(arrays) {
            tracing::info!(file = %file.path.display(), "writing");
            file.write(|out| array::write(out, value.dtype, &value.shape, &items))?;
        }
        outputs.commit()
    }
}

fn name(entry: &EntryPoint, binding: &Binding) -> String {
    let own = entry.arguments[binding.argument].name.clone();
    own.unwrap_or_else(|| format!("arg{}", binding.argument))
}

/// Each buffer has the name of its input file, or else of its argument. If that is taken, the
/// argument's position is added.
fn files_in(folder: &Path, entry: &EntryPoint, values: &[Value]) -> Vec<PathBuf> {
    let mut taken = HashSet::new();
    let file = |binding: &Binding| {
        let own = values[binding.argument].path().and_then(Path::file_stem);
        let of_argument = || output::file_stem(&name(entry, binding)).into();
        let mut stem = own.map_or_else(of_argument, OsStr::to_owned);
        while !taken.insert(stem.to_ascii_lowercase()) {
            stem.push(format!(".{}", binding.argument));
        }
        stem.push(".npy");
        folder.join(stem)
    };
    written(entry).map(file).collect()
}

/// `name = [[1, 2],\n [3, 4]]`, with the rows beneath each other.
fn show(name: &str, value: &Value, items: &[u8]) -> String {
    let (shape, number) = (value.placement.number_shape(), value.placement.element().number);
    let is_large = shape.iter().product::<u64>() > MOST_PRINTED;
    let text = |bytes: &[u8]| numbers::format(bytes, number, value.is_signed());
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
