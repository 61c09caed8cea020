//! The options of a pass, written as `name=value name`.

use std::fmt;
use std::str::FromStr;

use gyre_ir_core::did_you_mean;

/// What is wrong with a pipeline or with the options of a pass.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PipelineError(pub String);

impl fmt::Display for PipelineError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for PipelineError {}

/// The name of an option, and what it does.
#[derive(Clone, Copy, Debug)]
pub struct OptionDef(pub &'static str, pub &'static str);

/// The options that one use of a pass was given.
#[derive(Clone, Debug)]
pub struct PassOptions<'a> {
    pass: &'static str,
    /// Each name with its value.
    given: Vec<(&'a str, &'a str)>,
}

/// Splits at each separator that is outside all brackets and quotes.
pub(crate) fn split_outside_brackets(
    text: &str,
    is_separator: fn(char) -> bool,
) -> impl Iterator<Item = &str> {
    let (mut depth, mut quote) = (0usize, None);
    let parts = text.split(move |c| {
        match (quote, c) {
            (Some(open), _) => quote = Some(open).filter(|_| c != open),
            (None, '"' | '\'') => quote = Some(c),
            (None, '{' | '(' | '[') => depth += 1,
            (None, '}' | ')' | ']') => depth = depth.saturating_sub(1),
            (None, _) => return depth == 0 && is_separator(c),
        }
        false
    });
    parts.map(str::trim).filter(|part| !part.is_empty())
}

fn unquote(value: &str) -> &str {
    let mut pairs = [('{', '}'), ('"', '"'), ('\'', '\'')].into_iter();
    pairs.find_map(|(open, close)| value.strip_prefix(open)?.strip_suffix(close)).unwrap_or(value)
}

impl<'a> PassOptions<'a> {
    pub(crate) fn parse(
        pass: &'static str,
        known: &[OptionDef],
        text: &'a str,
    ) -> Result<Self, PipelineError> {
        let known_names = || known.iter().map(|&OptionDef(name, _)| name);
        let mut given = Vec::new();
        for option in split_outside_brackets(unquote(text), char::is_whitespace) {
            let (name, value) = match option.split_once('=') {
                Some((name, value)) => (name, unquote(value)),
                None => (option, "true"),
            };
            if !known_names().any(|known| known == name) {
                let hint = did_you_mean(name, known_names());
                let message = format!("the pass '{pass}' has no option '{name}'{hint}");
                return Err(PipelineError(message));
            }
            given.push((name, value));
        }
        Ok(Self { pass, given })
    }

    /// The text of an option, if it was given. The last one counts, and a bare name is `true`.
    pub fn text(&self, name: &str) -> Option<&'a str> {
        self.given.iter().rfind(|&&(given, _)| given == name).map(|&(_, value)| value)
    }

    /// The items of an option that is a list with commas.
    pub fn list(&self, name: &str) -> Vec<&'a str> {
        let items = split_outside_brackets(self.text(name).unwrap_or_default(), |c| c == ',');
        items.map(unquote).collect()
    }

    /// An option that is true or false.
    ///
    /// # Errors
    /// If its text is anything else.
    pub fn flag(&self, name: &str, default: bool) -> Result<bool, PipelineError> {
        self.choice(name, default, &[("true", true), ("false", false), ("1", true), ("0", false)])
    }

    /// An option that is one of some keywords.
    ///
    /// # Errors
    /// If its text is none of them.
    pub fn choice<T: Copy>(
        &self,
        name: &str,
        default: T,
        choices: &[(&str, T)],
    ) -> Result<T, PipelineError> {
        let Some(text) = self.text(name) else { return Ok(default) };
        choices.iter().find(|choice| choice.0 == text).map(|choice| choice.1).ok_or_else(|| {
            let keywords = Vec::from_iter(choices.iter().map(|choice| choice.0));
            self.invalid(name, format_args!("one of {}", keywords.join(", ")))
        })
    }

    /// An option that is a number.
    ///
    /// # Errors
    /// If its text is no `T`.
    pub fn number<T: FromStr>(&self, name: &str, default: T) -> Result<T, PipelineError> {
        self.text(name)
            .map_or(Ok(default), |text| text.parse().map_err(|_| self.invalid(name, "a number")))
    }

    /// The error for an option whose value isn't what it must be.
    pub fn invalid(&self, name: &str, wanted: impl fmt::Display) -> PipelineError {
        let (pass, text) = (self.pass, self.text(name).unwrap_or_default());
        PipelineError(format!("the option '{name}' of '{pass}' must be {wanted}, not '{text}'"))
    }
}
