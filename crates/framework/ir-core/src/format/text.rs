//! The methods of `str` that compiling a format needs, as `const` functions.

pub(crate) const fn equal(a: &str, b: &str) -> bool {
    a.len() == b.len() && starts_with(a.as_bytes(), b.as_bytes())
}

const fn starts_with(mut text: &[u8], mut prefix: &[u8]) -> bool {
    while let ([first, text_rest @ ..], [wanted, prefix_rest @ ..]) = (text, prefix)
        && *first == *wanted
    {
        text = text_rest;
        prefix = prefix_rest;
    }
    prefix.is_empty()
}

pub(super) const fn strip_prefix<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    if starts_with(text.as_bytes(), prefix.as_bytes()) {
        Some(text.split_at(prefix.len()).1)
    } else {
        None
    }
}

pub(super) const fn split_once<'a>(text: &'a str, separator: &str) -> Option<(&'a str, &'a str)> {
    let mut rest = text.as_bytes();
    while let [_, later @ ..] = rest {
        if starts_with(rest, separator.as_bytes()) {
            let (before, after) = text.split_at(text.len() - rest.len());
            return Some((before, after.split_at(separator.len()).1));
        }
        rest = later;
    }
    None
}

/// For text that starts with `open`, what comes between that and `close`, and the rest.
pub(super) const fn enclosed<'a>(
    text: &'a str,
    open: &str,
    close: &str,
) -> Option<(&'a str, &'a str)> {
    match strip_prefix(text, open) {
        Some(inner) => split_once(inner, close),
        None => None,
    }
}

/// The identifier that a text starts with, which may be empty, and the rest.
pub(super) const fn split_word(text: &str) -> (&str, &str) {
    let mut rest = text.as_bytes();
    while let [b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | 0x80.., later @ ..] = rest {
        rest = later;
    }
    text.split_at(text.len() - rest.len())
}

/// Panics with some texts joined, since a `const` function can't format a message.
pub(crate) const fn panic_with(mut parts: &[&str]) -> ! {
    let mut buffer = [0; 1024];
    let mut length = 0;
    while let [part, later @ ..] = parts
        && let Some((slot, _)) = buffer.split_at_mut(length).1.split_at_mut_checked(part.len())
    {
        slot.copy_from_slice(part.as_bytes());
        length += part.len();
        parts = later;
    }
    match str::from_utf8(buffer.split_at(length).0) {
        Ok(message) => panic!("{}", message),
        Err(_) => unreachable!(),
    }
}
