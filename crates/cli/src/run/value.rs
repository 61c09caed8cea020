//! What the command line gives for one argument of a function or a kernel.
//!
//! An error here continues a sentence that starts with what was given.

use std::path::{Path, PathBuf};

use gyre_compiler::reflection::Argument;
use gyre_runtime::launch::{Input, Placement};
use gyre_runtime::numpy::{Dtype, Fit, wanted_shape};

use super::array::{NpyFile, saved_types};
use super::list;

type Result<T> = std::result::Result<T, String>;

/// An array or a scalar that has the type and the shape of its argument.
pub struct Value {
    /// The word on the command line.
    pub text: PathBuf,
    pub fit: Fit,
    data: Data,
}

enum Data {
    Zeros,
    Listed(Vec<u8>),
    /// The items of a file.
    Loaded(Vec<u8>),
}

/// What a word on the command line looks like.
enum Form<'a> {
    File,
    /// `zeros`, with the sizes after a colon.
    Zeros(Option<&'a str>),
    List(&'a str),
    /// A scalar, or the name of a file that doesn't exist.
    Word(&'a str),
}

impl<'a> Form<'a> {
    fn of(text: &'a Path) -> Self {
        let Some(word) = text.to_str().filter(|word| !word.ends_with(".npy")) else {
            return Self::File;
        };
        match word.trim() {
            "zeros" => Self::Zeros(None),
            word if let Some(sizes) = word.strip_prefix("zeros:") => Self::Zeros(Some(sizes)),
            word if word.starts_with('[') && word.ends_with(']') => Self::List(word),
            word if word.parse::<f64>().is_err() && text.exists() => Self::File,
            word => Self::Word(word),
        }
    }
}

impl Input for Value {
    fn placement(&self) -> &Placement {
        &self.fit.placement
    }

    fn move_into(&mut self, buffer: &mut [u8]) -> Result<()> {
        if let Some(items) = self.items() {
            self.fit.fill(items, buffer)?;
        }
        self.release();
        Ok(())
    }
}

impl Value {
    pub fn new(argument: &Argument, text: &Path) -> Result<Self> {
        let Some(element) = &argument.element else { return Self::of_file(argument, text) };
        let usual = Dtype::holding(element)[0];
        let wanted = wanted_shape(argument, usual);
        let has_dimensions = argument.layout.as_ref().is_some_and(|it| !it.shape.is_empty());
        let (shape, data) = match Form::of(text) {
            Form::Zeros(sizes) => (zeros_shape(sizes, &wanted)?, Data::Zeros),
            Form::Word(word) if has_dimensions && word.parse::<f64>().is_ok() => {
                return Err("is a number, not an array".into());
            }
            Form::Word(_) if has_dimensions => return Self::of_file(argument, text),
            Form::File => return Self::of_file(argument, text),
            Form::Word(list) | Form::List(list) => {
                let (shape, bytes) = list::parse(list, element, &wanted, usual)?;
                (shape, Data::Listed(bytes))
            }
        };
        Ok(Self { text: text.to_owned(), fit: Fit::or_flat(argument, usual, shape)?, data })
    }

    fn of_file(argument: &Argument, text: &Path) -> Result<Self> {
        let file = NpyFile::open(text)?;
        if let Some(element) = &argument.element {
            file.dtype.require_among(&saved_types(element))?;
        }
        let fit = Fit::or_flat(argument, file.dtype, file.shape.clone())?;
        Ok(Self { text: text.to_owned(), fit, data: Data::Loaded(file.read()?) })
    }

    /// The file that the value comes from.
    pub fn path(&self) -> Option<&Path> {
        matches!(self.data, Data::Loaded(_)).then_some(&self.text)
    }

    /// `None` for zeros.
    pub fn items(&self) -> Option<&[u8]> {
        match &self.data {
            Data::Zeros => None,
            Data::Listed(items) | Data::Loaded(items) => Some(items),
        }
    }

    /// Drops the items, once they are where they are needed.
    pub fn release(&mut self) {
        if let Data::Listed(items) | Data::Loaded(items) = &mut self.data {
            *items = Vec::new();
        }
    }
}

fn zeros_shape(sizes: Option<&str>, wanted: &[Option<u64>]) -> Result<Vec<u64>> {
    let shape: Option<_> = match sizes {
        Some(sizes) => sizes.split([',', 'x']).map(|size| size.parse().ok()).collect(),
        None => wanted.iter().copied().collect(),
    };
    let example = Vec::from_iter(wanted.iter().map(|size| size.unwrap_or(8).to_string()));
    shape.ok_or_else(|| format!("needs a shape, as in zeros:{}", example.join("x")))
}
