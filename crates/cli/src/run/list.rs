//! An array that is written out on the command line.

use gyre_compiler::reflection::{Element, Number};
use gyre_runtime::numpy::Dtype;

use super::numbers;

type Result<T> = std::result::Result<T, String>;

/// The shape and the bytes of a list. Only a flat one takes the shape that is wanted.
pub fn parse(
    word: &str,
    element: &Element,
    wanted: &[Option<u64>],
    dtype: Dtype,
) -> Result<(Vec<u64>, Vec<u8>)> {
    let bytes = bytes(word, element)?;
    let mut shape = nested_shape(word).ok_or("has rows of different shapes")?;
    if shape.len() < 2 {
        return Ok((flat_shape(bytes.len() / dtype.number_bytes(), wanted, dtype)?, bytes));
    } else if dtype.bytes > dtype.number_bytes() && shape.pop() != Some(2) {
        return Err("doesn't end in pairs, as complex numbers do".into());
    }
    Ok((shape, bytes))
}

/// How many items the brackets of each depth hold, if all of one depth agree.
fn nested_shape(word: &str) -> Option<Vec<u64>> {
    let spaced = word.replace('[', " [ ").replace(']', " ] ").replace(',', " ");
    let rank = spaced.split_whitespace().take_while(|&token| token == "[").count();
    let (mut shape, mut open) = (vec![None; rank], Vec::new());
    for (position, token) in spaced.split_whitespace().enumerate() {
        if position > 0 && rank > 0 && open.is_empty() {
            return None;
        }
        if token == "]" {
            let count = open.pop()?;
            if *shape.get_mut(open.len())?.get_or_insert(count) != count {
                return None;
            }
            continue;
        }
        if let Some(count) = open.last_mut() {
            *count += 1;
        }
        if token == "[" {
            open.push(0);
        } else if open.len() != rank {
            return None;
        }
    }
    shape.into_iter().collect()
}

/// The little-endian bytes of some numbers.
fn bytes(word: &str, element: &Element) -> Result<Vec<u8>> {
    let (Element { number, number_bits, .. }, mut bytes) = (element, Vec::new());
    for text in word.split(['[', ']', ',', ' ']).filter(|text| !text.is_empty()) {
        let Some(bits) = numbers::parse(text, *number, element.width()) else {
            let subject = if text == word { String::new() } else { format!("has {text}, which ") };
            return Err(match number {
                Number::Index => format!("{subject}is no index of {number_bits} signed bits"),
                _ => format!("{subject}is no {number}"),
            });
        };
        bytes.extend(&bits.to_le_bytes()[..number_bits.div_ceil(8) as usize]);
    }
    Ok(bytes)
}

/// The shape of a flat list of `count` numbers. One size may follow from that count.
fn flat_shape(count: usize, wanted: &[Option<u64>], dtype: Dtype) -> Result<Vec<u64>> {
    if wanted.iter().filter(|size| size.is_none()).count() > 1 {
        return Err(
            "can't tell several dynamic sizes; nest the brackets, or use a .npy file".into()
        );
    }
    let (count, parts) = (count as u64, (dtype.bytes / dtype.number_bytes()) as u64);
    let fixed = wanted.iter().flatten().fold(parts, |all, &size| all.saturating_mul(size));
    let open = count.checked_div(fixed).unwrap_or(0);
    match wanted.contains(&None) {
        true if open * fixed != count => {
            Err(format!("has {count} numbers, not a multiple of {fixed}"))
        }
        false if count != fixed => Err(format!("has {count} numbers, not {fixed}")),
        _ => Ok(wanted.iter().map(|size| size.unwrap_or(open)).collect()),
    }
}
