//! Words with one dash that aren't short flags, respelled so that the parser knows what they are.

use std::ffi::OsString;

pub fn respell(words: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut words = Vec::from_iter(words);
    let is_command = |word: &&str| ["compile", "opt", "run", "translate"].contains(word);
    let respell = match words.iter().skip(1).filter_map(|word| word.to_str()).find(is_command) {
        Some("opt" | "translate") => long_flag,
        Some("run") => negative_number,
        _ => return words,
    };
    for word in words.iter_mut().skip(1).take_while(|word| *word != "--") {
        if let Some(respelled) = word.to_str().and_then(respell) {
            *word = respelled.into();
        }
    }
    words
}

/// LLVM's tools take `-flag` for `--flag`, and scripts rely on that.
fn long_flag(word: &str) -> Option<String> {
    let name = word.strip_prefix('-')?.split('=').next()?;
    (name.len() > 1 && !name.starts_with('-')).then(|| format!("-{word}"))
}

/// The parser's own idea of a number lacks `-1e-3`, `-.5`, `-inf` and `-0x1`.
fn negative_number(word: &str) -> Option<String> {
    let is_negative = word.starts_with('-') && word.parse::<f64>().is_ok();
    (is_negative || word.starts_with("-0x")).then(|| format!(" {word}"))
}
