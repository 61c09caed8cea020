//! NumPy's files.

use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::path::Path;

use gyre_compiler::reflection::Element;
use gyre_runtime::launch::positions;
use gyre_runtime::numpy::{Dtype, Kind};
use npyz::{DType, Endianness, NpyHeader, Order, WriteOptions, WriterBuilder};

const NOT_NPY: &str = "is not a .npy file, as numpy.save writes them";
const RECORDS: &str = "holds records";

/// The longest header that NumPy itself reads.
const LONGEST_HEADER: u32 = 10_000;

/// The types in which a file holds the numbers of an element.
pub fn saved_types(element: &Element) -> Vec<Dtype> {
    let holding = Dtype::holding(element);
    match holding[0] {
        // A file can't name such a float, so it has the bits.
        Dtype { kind: Kind::Extended(_), bytes } => {
            vec![Dtype { kind: Kind::Uint, bytes }, Dtype { kind: Kind::Void, bytes }]
        }
        _ => holding,
    }
}

/// A `.npy` file whose header has been read.
pub struct NpyFile {
    pub dtype: Dtype,
    pub shape: Vec<u64>,
    is_big_endian: bool,
    /// The strides of the items, unless they are in the usual order.
    fortran_strides: Option<Vec<i64>>,
    data: BufReader<File>,
}

impl NpyFile {
    /// An error continues a sentence that starts with the file's name.
    pub fn open(path: &Path) -> Result<Self, String> {
        let file = File::open(path).map_err(unreadable)?;
        let mut data = BufReader::new(file);
        let header = read_header(&mut data)?;
        let DType::Plain(ty) = header.dtype() else { return Err(RECORDS.into()) };
        let letter = ty.type_char().to_str().chars().next().ok_or(NOT_NPY)?;
        let strides = header.strides().iter().map(|stride| stride.cast_signed());
        Ok(Self {
            dtype: Dtype::from_letter(letter, ty.size_field() as usize),
            shape: header.shape().to_vec(),
            is_big_endian: ty.endianness() == Endianness::Big,
            fortran_strides: (header.order() == Order::Fortran).then(|| strides.collect()),
            data,
        })
    }

    /// All the items, little-endian and row by row. The shape must be known to fit in memory.
    pub fn read(mut self) -> Result<Vec<u8>, String> {
        let size = self.dtype.bytes;
        let length = self.shape.iter().product::<u64>() * size as u64;
        let mut items = Vec::new();
        let read = self.data.by_ref().take(length).read_to_end(&mut items);
        if (read.map_err(unreadable)? as u64) < length {
            return Err("ends before its last item".into());
        }
        if let Some(strides) = &self.fortran_strides {
            let stored = std::mem::replace(&mut items, Vec::with_capacity(length as usize));
            for at in positions(&self.shape, strides, 0) {
                items.extend(&stored[at * size..][..size]);
            }
        }
        if self.is_big_endian {
            items.chunks_exact_mut(self.dtype.number_bytes()).for_each(<[u8]>::reverse);
        }
        Ok(items)
    }
}

fn unreadable(error: io::Error) -> String {
    format!("can't be read: {error}")
}

/// The header is a Python literal, whose parser takes exponential time for nested brackets. That of
/// a plain array has only the braces of its dictionary and the brackets of its shape.
fn read_header(data: &mut impl Read) -> Result<NpyHeader, &'static str> {
    let mut start = [0; 12];
    data.read_exact(&mut start).map_err(|_| NOT_NPY)?;
    let (length, text_start) = match start {
        [.., 1, _, low, high, _, _] => (u16::from_le_bytes([low, high]).into(), 10),
        [.., a, b, c, d] => (u32::from_le_bytes([a, b, c, d]), 12),
    };
    if !(2..=LONGEST_HEADER).contains(&length) {
        return Err(NOT_NPY);
    }
    let mut header = start.to_vec();
    header.resize(text_start + length as usize, 0);
    data.read_exact(&mut header[start.len()..]).map_err(|_| NOT_NPY)?;

    let text = String::from_utf8_lossy(&header[text_start..]);
    if text.matches(['{', '[', '(']).count() > 2 {
        return Err(if text.contains("'descr': [(") { RECORDS } else { NOT_NPY });
    }
    NpyHeader::from_reader(&header[..]).map_err(|_| NOT_NPY)
}

/// Writes little-endian items that are in the usual order.
pub fn write(out: &mut dyn Write, dtype: Dtype, shape: &[u64], items: &[u8]) -> io::Result<()> {
    let order = if dtype.bytes == 1 || dtype.kind == Kind::Void { '|' } else { '<' };
    let ty =
        format!("{order}{}{}", dtype.letter(), dtype.bytes).parse().map_err(io::Error::other)?;
    let options = WriteOptions::new_header_only().dtype(DType::Plain(ty)).shape(shape);
    options.writer(out).write_header_only()?.write_all(items)
}
