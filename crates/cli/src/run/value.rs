//! What the command line gives for one argument of a function or a kernel.
//!
//! An error here continues a sentence that starts with what was given.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use gyre_compiler::reflection::{Argument, Element, Layout, Number};
use gyre_runtime::launch::{Input, Placement};
use npyz::TypeChar;

use super::array::{Dtype, NpyFile};
use super::{list, numbers};

type Result<T> = std::result::Result<T, String>;

const TOO_FAR: &str = "has elements that a 32-bit index can't reach in that layout";

/// An array or a scalar that has the type and the shape of its argument.
pub struct Value {
    /// The word on the command line.
    pub text: PathBuf,
    pub dtype: Dtype,
    /// The shape as NumPy has it, with the lanes of a vector at the end.
    pub shape: Vec<u64>,
    pub placement: Placement,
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
        &self.placement
    }

    fn move_into(&mut self, buffer: &mut [u8]) -> Result<()> {
        self.fill(buffer)?;
        self.release();
        Ok(())
    }
}

impl Value {
    pub fn new(argument: &Argument, text: &Path) -> Result<Self> {
        let Some(element) = &argument.element else { return Self::of_any_type(text) };
        let (layout, usual) = (argument.layout.as_ref(), Dtype::holding(element)[0]);
        let wanted = wanted_shape(argument, element, usual);
        let has_dimensions = layout.is_some_and(|layout| !layout.shape.is_empty());
        let (shape, data) = match Form::of(text) {
            Form::Zeros(sizes) => (zeros_shape(sizes, &wanted)?, Data::Zeros),
            Form::Word(word) if has_dimensions && word.parse::<f64>().is_ok() => {
                return Err("is a number, not an array".into());
            }
            Form::Word(_) if has_dimensions => {
                return Self::of_file(text, layout, element, &wanted);
            }
            Form::File => return Self::of_file(text, layout, element, &wanted),
            Form::Word(list) | Form::List(list) => {
                let (shape, bytes) = list::parse(list, element, &wanted, usual)?;
                (shape, Data::Listed(bytes))
            }
        };
        let placement = place(&shape, &wanted, layout, element)?;
        Ok(Self { text: text.to_owned(), dtype: usual, shape, placement, data })
    }

    fn of_file(
        text: &Path,
        layout: Option<&Layout>,
        element: &Element,
        wanted: &[Option<u64>],
    ) -> Result<Self> {
        let (file, accepted) = (NpyFile::open(text)?, Dtype::holding(element));
        let (dtype, shape) = (file.dtype, file.shape.clone());
        if !accepted.contains(&dtype) {
            let names = Vec::from_iter(accepted.iter().map(Dtype::to_string)).join(" or ");
            return Err(format!("holds {dtype}, not {names}"));
        }
        let placement = place(&shape, wanted, layout, element)?;
        let items = file.read()?;
        if element.number == Number::Index && dtype.kind == TypeChar::Uint {
            check_unsigned_indices(&items, dtype)?;
        }
        Ok(Self { text: text.to_owned(), dtype, shape, placement, data: Data::Loaded(items) })
    }

    /// A struct takes the bytes of any array.
    fn of_any_type(text: &Path) -> Result<Self> {
        let file = NpyFile::open(text)?;
        let (dtype, shape) = (file.dtype, file.shape.clone());
        let element = dtype.element().ok_or(format!("holds {dtype}"))?;
        let placement = Placement::new(None, &shape, element).ok_or(TOO_FAR)?;
        let data = Data::Loaded(file.read()?);
        Ok(Self { text: text.to_owned(), dtype, shape, placement, data })
    }

    /// The file that the value comes from.
    pub fn path(&self) -> Option<&Path> {
        matches!(self.data, Data::Loaded(_)).then_some(&self.text)
    }

    pub fn is_signed(&self) -> bool {
        self.dtype.kind == TypeChar::Int
    }

    /// Drops the items, once they are where they are needed.
    pub fn release(&mut self) {
        if let Data::Listed(items) | Data::Loaded(items) = &mut self.data {
            *items = Vec::new();
        }
    }

    /// Puts the value into a buffer of zeros.
    pub fn fill(&self, buffer: &mut [u8]) -> Result<()> {
        let (Data::Listed(array) | Data::Loaded(array)) = &self.data else { return Ok(()) };
        if self.placement.is_plain() {
            buffer[..array.len()].copy_from_slice(array);
            return Ok(());
        }
        self.placement.scatter(array, buffer);
        // A listed number was checked, and may be in the signed or the unsigned range.
        let spare = 8_u32.saturating_sub(self.placement.element().number_bits);
        let is_same = |(kept, &given): (u8, &u8)| match self.data {
            Data::Listed(_) => kept << spare == given << spare,
            _ => kept == given,
        };
        match self.placement.gather(buffer, self.is_signed()).into_iter().zip(array).all(is_same) {
            true => Ok(()),
            false if spare > 0 => Err("holds numbers that need more bits".into()),
            false => Err("has different numbers in elements that the strides make one".into()),
        }
    }

    /// The items that a buffer holds for this value.
    pub fn items<'a>(&self, buffer: &'a [u8]) -> Cow<'a, [u8]> {
        match self.placement.is_plain() {
            true => Cow::Borrowed(&buffer[..self.placement.array_bytes()]),
            false => Cow::Owned(self.placement.gather(buffer, self.is_signed())),
        }
    }
}

/// The shape that NumPy must have, with `None` for any size.
fn wanted_shape(argument: &Argument, element: &Element, dtype: Dtype) -> Vec<Option<u64>> {
    let outer = argument.layout.iter().flat_map(|layout| &layout.shape);
    let parts = (element.is_complex && dtype.kind != TypeChar::Complex).then_some(2);
    let inner = element.lanes.iter().copied().chain(parts).map(Some);
    outer.map(|size| size.map(i64::cast_unsigned)).chain(inner).collect()
}

/// Where the items of an array go, if its shape suits the argument.
fn place(
    shape: &[u64],
    wanted: &[Option<u64>],
    layout: Option<&Layout>,
    element: &Element,
) -> Result<Placement> {
    let rank = layout.map_or(0, |layout| layout.shape.len());
    let placement = match check_shape(shape, wanted) {
        Ok(()) => Placement::new(layout, &shape[..rank], element.clone()),
        Err(_) if is_whole_buffer(shape, &wanted[rank..], layout, element) => {
            Placement::new(None, &shape[..1], element.clone())
        }
        Err(cause) => return Err(cause),
    };
    placement.ok_or_else(|| TOO_FAR.into())
}

/// The kernel would see a negative index where the top bit is set.
fn check_unsigned_indices(items: &[u8], dtype: Dtype) -> Result<()> {
    for item in items.chunks_exact(dtype.bytes) {
        if item.last().is_some_and(|top| top.cast_signed() < 0) {
            let (number, bits) = (numbers::format(item, Number::Index, false), 8 * dtype.bytes);
            return Err(format!("has {number}, which is no index of {bits} signed bits"));
        }
    }
    Ok(())
}

/// Whether an array is the flat memory behind a scalar, or behind a memref with static strides.
fn is_whole_buffer(
    shape: &[u64],
    inner: &[Option<u64>],
    layout: Option<&Layout>,
    element: &Element,
) -> bool {
    let Some((&length, rest)) = shape.split_first() else { return false };
    let span = |layout: &Layout| {
        let strides = layout.strides.as_ref()?;
        let is_static = layout.offset.is_some() && !strides.contains(&None);
        let sizes = layout.shape.iter().map(|size| size.map(i64::cast_unsigned));
        let sizes = sizes.collect::<Option<Vec<_>>>().filter(|_| is_static)?;
        Some(Placement::new(Some(layout), &sizes, element.clone())?.span)
    };
    let is_enough = layout.map_or(length == 1, |it| span(it).is_some_and(|span| length >= span));
    is_enough && check_shape(rest, inner).is_ok()
}

fn check_shape(given: &[u64], wanted: &[Option<u64>]) -> Result<()> {
    let mut sizes = given.iter().zip(wanted);
    if given.len() == wanted.len() && sizes.all(|(&size, it)| it.is_none_or(|it| it == size)) {
        return Ok(());
    }
    let given = Vec::from_iter(given.iter().copied().map(Some));
    Err(format!("has the shape {}, not {}", shape_text(&given), shape_text(wanted)))
}

fn shape_text(shape: &[Option<u64>]) -> String {
    let sizes = shape.iter().map(|size| size.map_or("?".into(), |size| size.to_string()));
    format!("({})", Vec::from_iter(sizes).join(", "))
}

fn zeros_shape(sizes: Option<&str>, wanted: &[Option<u64>]) -> Result<Vec<u64>> {
    let shape: Option<_> = match sizes {
        Some(sizes) => sizes.split([',', 'x']).map(|size| size.parse().ok()).collect(),
        None => wanted.iter().copied().collect(),
    };
    let example = Vec::from_iter(wanted.iter().map(|size| size.unwrap_or(8).to_string()));
    shape.ok_or_else(|| format!("needs a shape, as in zeros:{}", example.join("x")))
}
