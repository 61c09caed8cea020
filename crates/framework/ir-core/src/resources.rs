//! The data in a file's `{-# ... #-}`.

use bytes::Bytes;
use hashbrown::HashMap;

use crate::attrs::{Attr, DenseResourceAttr, ElementsAttr};
use crate::builtin;
use crate::context::{Context, Name};
use crate::diagnostic::Result;
use crate::parse::Parser;
use crate::print::Printer;
use crate::{Ir, Op, Slot};

/// The bytes that a [`DenseResourceAttr`](crate::attrs::DenseResourceAttr) names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Blob {
    /// The alignment that the data needs in memory: a power of two.
    pub alignment: u32,
    /// The data, which the constants that are made of it share.
    pub data: Bytes,
}

/// A value that belongs to some other tool.
#[derive(Clone, Debug)]
enum External {
    Bool(bool),
    String(Box<[u8]>),
}

/// Large constants, and the data of other tools, which is only passed on.
#[derive(Clone, Debug, Default)]
pub struct Resources {
    blobs: HashMap<Name, Blob>,
    /// Each tool's name and entries.
    external: Vec<(Name, Vec<(Name, External)>)>,
}

/// Takes `{ name: ..., name: ... }`. `value` gets each name and its offset.
fn entries<T>(
    parser: &mut Parser,
    mut value: impl FnMut(&mut Parser, Name, usize) -> Result<T>,
) -> Result<Vec<(Name, T)>> {
    parser.delimited("{", "}", |parser| {
        let (start, name) = (parser.offset(), parser.name("a name")?);
        parser.expect(":")?;
        Ok((name, value(parser, name, start)?))
    })
}

/// Prints `name: { ... }`, with an entry on each line.
fn print_group<T>(
    printer: &mut Printer,
    (depth, name): (usize, &str),
    entries: impl IntoIterator<Item = T>,
    mut entry: impl FnMut(&mut Printer, T),
) {
    print_key(printer, depth, name);
    printer.text("{");
    for (index, item) in entries.into_iter().enumerate() {
        printer.text(if index > 0 { "," } else { "" });
        entry(printer, item);
    }
    printer.display(format_args!("\n{:1$}}}", "", 2 * depth));
}

fn print_key(printer: &mut Printer, depth: usize, name: &str) {
    printer.display(format_args!("\n{:1$}", "", 2 * depth));
    printer.name(name);
    printer.text(": ");
}

impl Resources {
    /// The data of a name.
    pub fn blob(&self, name: Name) -> Option<&Blob> {
        self.blobs.get(&name)
    }

    /// Replaces each declared attribute inside an op that names a blob by that blob's elements.
    pub(crate) fn write_out(&self, ir: &mut Ir, root: Op) {
        if self.blobs.is_empty() {
            return;
        }
        let mut known = HashMap::new();
        for op in Vec::from_iter(root.walk(ir)) {
            for slot in (0..op.attrs(ir).len()).map(|index| Slot(index as _)) {
                let Some(attr) = op.attr(ir, slot) else { continue };
                if let Some(dense) = *known.entry(attr).or_insert_with(|| self.elements(ir, attr)) {
                    ir.set_attr(op, slot, Some(dense));
                }
            }
        }
    }

    fn elements(&self, cx: &Context, attr: Attr) -> Option<Attr> {
        let &DenseResourceAttr { name, ty } = attr.get(cx)?;
        Some(cx.attr(ElementsAttr::from_shared(cx, ty, self.blob(name)?.data.clone())?))
    }

    /// Takes what follows `{-#`.
    pub(crate) fn parse(&mut self, parser: &mut Parser) -> Result {
        parser.each_until("#-}", |parser| {
            if parser.eat_keyword("dialect_resources") {
                parser.expect(":")?;
                entries(parser, |parser, name, start| self.parse_blobs(parser, name, start))?;
            } else if parser.eat_keyword("external_resources") {
                parser.expect(":")?;
                let tools = entries(parser, |parser, _, _| {
                    entries(parser, |parser, _, _| External::parse(parser))
                })?;
                self.external.extend(tools.into_iter().filter(|tool| !tool.1.is_empty()));
            } else {
                return Err(parser.expected("'dialect_resources' or 'external_resources'"));
            }
            Ok(())
        })
    }

    fn parse_blobs(&mut self, parser: &mut Parser, dialect: Name, start: usize) -> Result {
        let dialect = dialect.as_str(parser.context());
        if dialect != builtin::DIALECT.name {
            return Err(parser.error_at(start, format_args!("'{dialect}' has no resources")));
        }
        self.blobs.extend(entries(parser, |parser, _, _| Blob::parse(parser))?);
        Ok(())
    }

    /// Prints the blobs that are `used`, and all external data.
    pub(crate) fn print(&self, printer: &mut Printer, used: impl Iterator<Item = Name>) {
        let (cx, mut seen) = (printer.context(), hashbrown::HashSet::new());
        let used = used.filter(|&name| seen.insert(name));
        let blobs = Vec::from_iter(used.filter_map(|name| Some((name, self.blob(name)?))));
        if blobs.is_empty() && self.external.is_empty() {
            return;
        }
        printer.text("\n{-#");
        if !blobs.is_empty() {
            print_group(printer, (1, "dialect_resources"), [blobs], |printer, blobs| {
                print_group(printer, (2, builtin::DIALECT.name), blobs, |printer, (name, blob)| {
                    print_key(printer, 3, name.as_str(cx));
                    printer.hex_string(&[&blob.alignment.to_le_bytes(), &blob.data]);
                });
            });
            printer.text(if self.external.is_empty() { "" } else { "," });
        }
        if !self.external.is_empty() {
            print_group(printer, (1, "external_resources"), &self.external, |printer, tool| {
                print_group(printer, (2, tool.0.as_str(cx)), &tool.1, |printer, (name, value)| {
                    print_key(printer, 3, name.as_str(cx));
                    match value {
                        External::Bool(value) => printer.display(value),
                        External::String(text) => printer.string(text),
                    }
                });
            });
        }
        printer.text("\n#-}\n");
    }
}

impl Blob {
    fn parse(parser: &mut Parser) -> Result<Self> {
        let (start, data) = (parser.offset(), parser.hex_string()?);
        let alignment = data.first_chunk().map(|&bytes| u32::from_le_bytes(bytes));
        let Some(alignment) = alignment.filter(|alignment| alignment.is_power_of_two()) else {
            let message = "the first four bytes must be the alignment, a power of two";
            return Err(parser.error_at(start, message));
        };
        Ok(Self { alignment, data: Bytes::from(data).slice(size_of::<u32>()..) })
    }
}

impl External {
    fn parse(parser: &mut Parser) -> Result<Self> {
        Ok(match parser.peek() {
            b'"' => Self::String(parser.string_literal()?.into()),
            _ if parser.eat_keyword("true") => Self::Bool(true),
            _ if parser.eat_keyword("false") => Self::Bool(false),
            _ => return Err(parser.expected("a string, 'true' or 'false'")),
        })
    }
}
