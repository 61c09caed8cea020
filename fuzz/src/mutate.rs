//! Changes to whole words and lines. Unlike changes to bytes, these often get past the verifier.

use fastrand::Rng;

/// Words that can stand for one another.
const FAMILIES: [&str; 6] = [
    "0 1 2 3 4 5 7 8 16 31 32 33 64 255 256 4096 65536 2147483647 2147483648 4294967295 \
     4294967296 1099511627776 9223372036854775807 -1 -2147483648 -9223372036854775808 ?",
    "i0 i1 i2 i3 i4 i8 i16 i32 i64 i128 si8 si32 ui16 ui32 ui64 index",
    "f16 bf16 f32 f64 f8E5M2 f8E4M3FN f80 i32 complex<f32> vector<1xf32> vector<3xf32>",
    "addi muli divsi remui shli shrsi maxsi minui andi xori ceildivsi floordivsi",
    "StorageBuffer Uniform Workgroup Function Private PushConstant Input CrossWorkgroup Generic",
    "Shader Int8 Int16 Int64 Float16 Float64 StorageBuffer8BitAccess StorageBuffer16BitAccess",
];

/// A text that is one change away.
pub fn mutate(text: &str, rng: &mut Rng) -> Option<String> {
    if rng.u8(..4) == 0 { change_line(text, rng) } else { change_word(text, rng) }
}

fn change_line(text: &str, rng: &mut Rng) -> Option<String> {
    let mut lines = Vec::from_iter(text.split_inclusive('\n'));
    let (from, to) = (rng.choice(0..lines.len())?, rng.usize(..lines.len()));
    match rng.u8(..3) {
        0 => _ = lines.remove(from),
        1 => lines.insert(to, lines[from]),
        _ => lines.swap(from, to),
    }
    Some(lines.concat())
}

/// Replaces a word with one of its kind, in one place or in all.
fn change_word(text: &str, rng: &mut Rng) -> Option<String> {
    let mut words = words(text);
    let places = Vec::from_iter((0..words.len()).filter(|&at| words[at].contains(is_in_word)));
    let at = rng.choice(places)?;
    let old = words[at];
    let family =
        FAMILIES.iter().map(|all| all.split(' ')).find(|all| all.clone().any(|w| w == old));
    let is_alike = |word: &&str| word.bytes().next() == old.bytes().next();
    let others = match family {
        Some(family) => Vec::from_iter(family),
        None => Vec::from_iter(words.iter().copied().filter(is_alike)),
    };
    let new = rng.choice(others)?;
    if !old.starts_with('%') && rng.bool() {
        words.iter_mut().filter(|word| **word == old).for_each(|word| *word = new);
    }
    words[at] = new;
    Some(words.concat())
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || "%^@_".contains(c)
}

/// The words and the characters between them. `4xf32` is three words.
fn words(mut text: &str) -> Vec<&str> {
    let mut words: Vec<&str> = Vec::new();
    while let Some(first) = text.chars().next() {
        let follows_size = words.last().is_some_and(|last| last.ends_with(char::is_numeric));
        let length = match first {
            '0'..='9' => text.find(|c: char| !c.is_ascii_digit()),
            'x' if follows_size || words.last() == Some(&"?") => Some(1),
            _ if is_in_word(first) => text.find(|c| !is_in_word(c)),
            _ => Some(first.len_utf8()),
        };
        let (word, rest) = text.split_at(length.unwrap_or(text.len()));
        words.push(word);
        text = rest;
    }
    words
}
