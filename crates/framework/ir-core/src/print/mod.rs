//! Writing MLIR's text form.
//!
//! [`Program::print`](crate::Program::print) writes a file. Dialects use [`Printer`] for their
//! types and attributes, and [`OpPrinter`] for ops whose syntax no [format](crate::format)
//! describes.

mod aliases;
mod attrs;
mod elements;
mod file;
mod locations;
mod names;
mod ops;
mod types;

use std::fmt::{self, Display, Write};

use self::aliases::{Aliasing, Mention};
pub use self::ops::{OpPrinter, RegionStyle};
use crate::context::{Context, Name};
use crate::parse::IDENTIFIER;
use crate::types::Type;

/// How ops are printed.
#[derive(Clone, Copy, Debug)]
pub struct PrintOptions {
    /// Whether every op takes the generic syntax. Only that is safe for IR that isn't valid.
    pub generic: bool,
    /// Whether each op and argument gets its `loc(...)`.
    pub locations: bool,
    /// Whether maps, sets and locations are spelled out at each use, rather than given aliases.
    pub local_scope: bool,
    /// A constant with more elements than this is printed in hexadecimal.
    pub most_listed_elements: u64,
}

impl PrintOptions {
    /// Each op in its own syntax, without locations.
    pub const CUSTOM: Self =
        Self { generic: false, locations: false, local_scope: false, most_listed_elements: 100 };
    /// The same with every op in the generic syntax.
    pub const GENERIC: Self = Self { generic: true, ..Self::CUSTOM };
}

impl Default for PrintOptions {
    fn default() -> Self {
        Self::CUSTOM
    }
}

/// Writes tokens, types and attributes.
pub struct Printer<'a> {
    cx: &'a Context,
    options: PrintOptions,
    out: String,
    open_types: Vec<Type>,
    /// Whether a type is being printed, so that the ones inside it are not remembered.
    is_in_type: bool,
    /// Whether that type may print differently in another file, and so is not remembered either.
    is_file_scoped: bool,
    aliasing: Aliasing<'a>,
    mentions: Vec<Mention>,
}

impl fmt::Debug for Printer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Printer").field("printed_bytes", &self.out.len()).finish_non_exhaustive()
    }
}

impl<'a> Printer<'a> {
    fn new(cx: &'a Context, options: PrintOptions, aliasing: Aliasing<'a>) -> Self {
        Self {
            cx,
            options,
            out: String::new(),
            open_types: Vec::new(),
            is_in_type: false,
            is_file_scoped: false,
            aliasing,
            mentions: Vec::new(),
        }
    }

    /// What `print` prints.
    pub fn render(cx: &'a Context, print: impl FnOnce(&mut Self)) -> String {
        let mut printer = Self::new(cx, PrintOptions::default(), Aliasing::Inline);
        print(&mut printer);
        printer.out
    }

    /// The context of what is printed.
    #[inline]
    pub fn context(&self) -> &'a Context {
        self.cx
    }

    /// Prints text as it is.
    #[inline]
    pub fn text(&mut self, text: &str) {
        match *text.as_bytes() {
            // Much cheaper than a call to copy one byte.
            [byte @ ..0x80] => self.out.push(char::from(byte)),
            _ => self.out.push_str(text),
        }
    }

    /// Prints anything that can be displayed.
    pub fn display(&mut self, item: impl Display) {
        _ = write!(self.out, "{item}");
    }

    /// Prints an integer in decimal.
    #[inline]
    pub fn integer(&mut self, value: impl itoa::Integer) {
        self.text(itoa::Buffer::new().format(value));
    }

    /// Prints a string literal.
    pub fn string(&mut self, text: impl AsRef<[u8]>) {
        self.text("\"");
        for &byte in text.as_ref() {
            match byte {
                b'\\' => self.text("\\\\"),
                b' '..=b'~' if byte != b'"' => self.out.push(char::from(byte)),
                _ => self.display(format_args!("\\{byte:02X}")),
            }
        }
        self.text("\"");
    }

    /// Prints a name bare if it is an identifier, and as a string literal if not.
    pub fn name(&mut self, name: &str) {
        let starts_well = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
        if starts_well && name.bytes().all(|byte| IDENTIFIER.contains(byte)) {
            self.text(name);
        } else {
            self.string(name);
        }
    }

    /// Prints `@name`.
    pub fn symbol_name(&mut self, name: Name) {
        self.text("@");
        self.name(name.as_str(self.cx));
    }

    /// Prints items with commas between them.
    #[inline]
    pub fn each<T>(&mut self, items: impl IntoIterator<Item = T>, print: impl FnMut(&mut Self, T)) {
        delimited(self, "", "", items, print);
    }

    /// Prints `open`, items with commas between them, and `close`.
    #[inline]
    pub fn delimited<T>(
        &mut self,
        open: &str,
        close: &str,
        items: impl IntoIterator<Item = T>,
        print: impl FnMut(&mut Self, T),
    ) {
        delimited(self, open, close, items, print);
    }
}

impl<'a> AsMut<Printer<'a>> for Printer<'a> {
    fn as_mut(&mut self) -> &mut Self {
        self
    }
}

#[inline(always)]
fn delimited<'a, P: AsMut<Printer<'a>>, T>(
    printer: &mut P,
    open: &str,
    close: &str,
    items: impl IntoIterator<Item = T>,
    mut print: impl FnMut(&mut P, T),
) {
    printer.as_mut().text(open);
    for (index, item) in items.into_iter().enumerate() {
        if index > 0 {
            printer.as_mut().text(", ");
        }
        print(printer, item);
    }
    printer.as_mut().text(close);
}
