//! Why something was refused.

use std::borrow::Cow;
use std::fmt;

/// Why a pattern declines, a type can't be converted, or an op is illegal.
///
/// It is shown after the name of what it is about, so it reads like "needs Int64, which the target
/// lacks".
#[derive(Clone, Debug, PartialEq, Eq)]
// Boxed, so that an `Outcome` fits in registers.
pub struct Reason(Box<Cow<'static, str>>);

/// The result of anything in a conversion that can decline.
pub type Outcome<T = ()> = Result<T, Reason>;

impl From<&'static str> for Reason {
    #[cold]
    fn from(text: &'static str) -> Self {
        Self(Box::new(text.into()))
    }
}

impl From<String> for Reason {
    #[cold]
    fn from(text: String) -> Self {
        Self(Box::new(text.into()))
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Reason {}

/// Declines unless a condition holds: `require!(lanes <= 4, "has {lanes} lanes")`.
#[macro_export]
macro_rules! require {
    ($condition:expr, $($reason:tt)+) => {
        if !$condition {
            $crate::decline!($($reason)+);
        }
    };
}

/// Declines: `decline!("has {lanes} lanes")`.
#[macro_export]
macro_rules! decline {
    ($($reason:tt)+) => {
        return Err($crate::Reason::formatted(format_args!($($reason)+)))
    };
}

impl Reason {
    /// A reason from `format_args!`.
    pub fn formatted(text: fmt::Arguments) -> Self {
        text.as_str().map_or_else(|| text.to_string().into(), Self::from)
    }
}
