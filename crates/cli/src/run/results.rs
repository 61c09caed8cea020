//! Saving or printing the results of a function, and the buffers that it or a kernel writes.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use gyre_compiler::reflection::{Argument, Element, Number};
use gyre_ir_core::report::printable;
use gyre_ir_core::{Context, Type, recursive};
use gyre_runtime::interpreter::{Datum, Format, View};
use npyz::TypeChar;

use super::array::Dtype;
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
        let (number, shape) = (value.placement.element().number, value.shape.clone());
        Self { dtype: value.dtype, number, shape, items: value.items(buffer) }
    }

    /// A result of a type, whose numbers `element` describes.
    pub fn of_datum(datum: &Datum, element: Element, cx: &Context, ty: Type) -> Self {
        let format = datum.as_view().map(|view| view.element().format());
        let format = format.or(Format::of(cx, ty)).expect("the result is made of numbers");
        let accepted = Dtype::holding(&element);
        let unsigned = accepted.iter().find(|it| format.is_unsigned() && it.kind == TypeChar::Uint);
        let dtype = *unsigned.unwrap_or(&accepted[0]);

        let sizes = datum.as_view().map_or(&[][..], View::sizes).iter().map(|it| it.unsigned_abs());
        let parts = (element.is_complex && dtype.kind != TypeChar::Complex).then_some(2);
        let mut items = Vec::new();
        for bits in datum.as_view().into_iter().flat_map(View::numbers).chain(datum.bits()) {
            let int = format.scalar(bits).int();
            let extended = if dtype.kind == TypeChar::Int { int.sext(64) } else { int };
            items.extend(&extended.unsigned().to_le_bytes()[..dtype.number_bytes()]);
        }
        let shape = sizes.chain(element.lanes).chain(parts).collect();
        Self { dtype, number: element.number, shape, items: items.into() }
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
    let parts = (dtype.kind == TypeChar::Complex).then_some(2);
    let shape = Vec::from_iter(shape.iter().copied().chain(parts));
    let is_large = shape.iter().product::<u64>() > MOST_PRINTED;
    let text = |bytes: &[u8]| numbers::format(bytes, *number, dtype.kind == TypeChar::Int);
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
