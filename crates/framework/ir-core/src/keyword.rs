//! The error for a word that names nothing.

use std::fmt;

use crate::diagnostic::did_you_mean;

/// A word that is none of the keywords of some type, from that type's `FromStr`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownKeyword {
    message: String,
}

impl UnknownKeyword {
    /// The error for a word that should name some kind of thing. It suggests a similar keyword.
    pub fn new<'a>(word: &str, kind: &str, keywords: impl IntoIterator<Item = &'a str>) -> Self {
        Self { message: format!("'{word}' is not a {kind}{}", did_you_mean(word, keywords)) }
    }
}

impl fmt::Display for UnknownKeyword {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for UnknownKeyword {}
