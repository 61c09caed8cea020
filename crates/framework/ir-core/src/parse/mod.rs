//! Reading MLIR's text form.
//!
//! [`Program::parse`](crate::Program::parse) reads a file. Dialects use [`Parser`] for their types
//! and attributes, and [`OpParser`] for ops whose syntax no [format](crate::format) describes.

#![allow(clippy::missing_errors_doc, reason = "the parsers' docs say it once for all methods")]

mod aliases;
mod attrs;
mod chunks;
mod cursor;
mod elements;
mod file;
mod foreign;
mod locations;
mod numbers;
mod ops;
mod recovery;
mod regions;
mod state;
mod types;
mod values;

use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use self::aliases::Aliases;
use self::chunks::Chunk;
pub(crate) use self::cursor::{IDENTIFIER, SUFFIX};
use self::locations::PendingLocation;
use self::regions::Labels;
pub use self::state::OpState;
use self::types::RecentTypes;
use self::values::Names;
pub use self::values::{Argument, Operand, Operands};
use crate::context::Context;
use crate::diagnostic::Result;
use crate::ir::{Block, Ir};
use crate::location::Loc;
use crate::source::Source;
use crate::types::Type;

/// How deeply regions, types and attributes may nest, all counted together.
pub const MAX_NESTING: usize = 1_024;

/// By how many bytes an alias, with all aliases in it spelled out, may be longer than the input.
///
/// Aliases that each use the one before twice would take exponential time to print.
pub const MAX_ALIAS_GROWTH: usize = 4 << 20;

/// What the parser accepts.
#[derive(Clone, Copy, Debug)]
pub struct ParseOptions {
    /// Whether ops, types and attributes of unregistered dialects are kept, rather than refused.
    pub allow_unregistered: bool,
    /// Whether such an op may also have a syntax of its own, if it is directly in a
    /// `builtin.module`, has no results and holds no registered op. Only its name and the
    /// symbols that it mentions are kept.
    pub skip_foreign_ops: bool,
    /// Whether an input that isn't one `builtin.module` is put into one.
    pub implicit_module: bool,
    /// Whether the functions after an error are read too, each up to its own first error.
    pub keep_going: bool,
}

impl Default for ParseOptions {
    fn default() -> Self {
        Self {
            allow_unregistered: false,
            skip_foreign_ops: false,
            implicit_module: true,
            keep_going: false,
        }
    }
}

/// Reads tokens, types and attributes.
///
/// # Errors
/// A method that takes something fails if the text holds anything else there, or passes a limit
/// such as [`MAX_NESTING`]. The error has the offset, and says what was expected.
pub struct Parser<'s> {
    cx: &'s Context,
    options: ParseOptions,
    /// The part of the input that is at hand, and the offset at which that ends.
    text: &'s str,
    text_end: usize,
    /// What is left of `text`, from the next token on.
    rest: &'s [u8],
    /// How much was left after the last token.
    left_after_previous: usize,
    depth: usize,
    deepest: usize,
    aliases: Arc<Aliases<'s>>,
    /// Inside the definition of an alias: how long the aliases that it has used are.
    expansion: Option<usize>,
    recent_types: RecentTypes<'s>,
    open_types: Vec<Type>,
    pending_locations: Vec<PendingLocation>,
}

impl fmt::Debug for Parser<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Parser")
            .field("offset", &self.offset())
            .field("depth", &self.depth)
            .finish_non_exhaustive()
    }
}

impl<'s> Parser<'s> {
    /// Reads all of `text` with one method, as in `Parser::read(cx, "i32", Parser::ty)`.
    pub fn read<T>(
        cx: &'s Context,
        text: &'s str,
        parse: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let mut parser = Self::starting_at(cx, text, 0, ParseOptions::default());
        let result = match parse(&mut parser) {
            Ok(_) if !parser.is_at_end() => Err(parser.expected("nothing more")),
            result => result,
        };
        result.map_err(|error| error.in_source(&Source::new("<text>", text)))
    }

    /// A parser of the part of an input that starts at `offset`.
    fn starting_at(cx: &'s Context, text: &'s str, offset: usize, options: ParseOptions) -> Self {
        let mut parser = Self {
            cx,
            options,
            text,
            text_end: offset + text.len(),
            rest: text.as_bytes(),
            left_after_previous: text.len(),
            depth: 0,
            deepest: 0,
            aliases: Arc::default(),
            expansion: None,
            recent_types: RecentTypes::default(),
            open_types: Vec::new(),
            pending_locations: Vec::new(),
        };
        parser.advance(0);
        parser
    }
}

/// Reads ops and their parts. It dereferences to a [`Parser`].
///
/// # Errors
/// Its methods fail as those of a [`Parser`] do. Those that resolve or define a value also fail if
/// its uses and its definition disagree, or if its name is taken.
pub struct OpParser<'s> {
    base: Parser<'s>,
    ir: Ir,
    /// The position that the context has given to the first byte of the source.
    first_position: usize,
    names: Names<'s>,
    labels: Labels<'s>,
    default_dialect: &'static str,
    /// Boxed, since each is taken out and put back for every op.
    #[allow(clippy::vec_box)]
    spare_states: Vec<Box<OpState>>,
    /// Only a parser of the whole input reads chunks in parallel, and only once.
    may_read_chunks: bool,
    /// What was read in parallel, and the block that it belongs to.
    chunks: Option<(Block, Vec<Chunk>)>,
}

impl fmt::Debug for OpParser<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("OpParser")
            .field("base", &self.base)
            .field("ir", &self.ir)
            .finish_non_exhaustive()
    }
}

impl<'s> OpParser<'s> {
    fn new(base: Parser<'s>, ir: Ir, first_position: usize, default_dialect: &'static str) -> Self {
        Self {
            base,
            ir,
            first_position,
            names: Names::default(),
            labels: Labels::default(),
            default_dialect,
            spare_states: Vec::new(),
            may_read_chunks: false,
            chunks: None,
        }
    }

    /// The IR that is being built.
    pub fn ir(&mut self) -> &mut Ir {
        &mut self.ir
    }

    /// The location of an [offset](Parser::offset).
    #[inline]
    pub fn loc_at(&self, offset: usize) -> Loc {
        Loc::in_text(self.first_position + offset)
    }

    /// As [`Parser::each`], for items that need this parser.
    #[inline]
    pub fn each(&mut self, item: impl FnMut(&mut Self) -> Result) -> Result {
        cursor::each(self, item)
    }

    /// As [`Parser::each_until`], for items that need this parser.
    #[inline]
    pub fn each_until(&mut self, close: &str, item: impl FnMut(&mut Self) -> Result) -> Result {
        cursor::each_until(self, close, item)
    }

    /// As [`Parser::delimited`], for items that need this parser.
    pub fn delimited<T>(
        &mut self,
        open: &str,
        close: &str,
        item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        cursor::delimited(self, open, close, item)
    }
}

impl<'s> Deref for OpParser<'s> {
    type Target = Parser<'s>;

    #[inline]
    fn deref(&self) -> &Parser<'s> {
        &self.base
    }
}

impl DerefMut for OpParser<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.base
    }
}

impl<'s> AsMut<Parser<'s>> for OpParser<'s> {
    #[inline]
    fn as_mut(&mut self) -> &mut Parser<'s> {
        &mut self.base
    }
}
