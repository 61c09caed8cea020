//! Reading the ops of a large module in parallel.
//!
//! Where an op starts can't be known without reading all that comes before, but it can be guessed:
//! at a line that starts as the module's first function does. The text is cut at such lines, and
//! each chunk is read on its own. A chunk counts only if it and all chunks before it turn out to
//! be whole ops that share no values. From the first that isn't, reading goes on in one thread,
//! which also finds any error. So a wrong guess costs time, but never changes the result.

use std::ops::Range;
use std::sync::Arc;

use memchr::memmem::Finder;

use super::locations::PendingLocation;
use super::{OpParser, Parser};
use crate::def::Traits;
use crate::ir::{Block, Ir};
use crate::program::map_in_parallel;

/// About how many bytes a chunk has: enough to pay for a thread's attention, and few enough that
/// the chunk's IR stays in the processor's cache.
const CHUNK_LENGTH: usize = 96 * 1024;

/// Ops that belong at the start of a block of the main IR.
pub(super) struct Chunk {
    pub(super) ir: Ir,
    /// In no region.
    pub(super) ops: Block,
}

/// What came of the text between two cuts.
struct Read {
    chunk: Chunk,
    pending_locations: Vec<PendingLocation>,
    /// Where the last op ends.
    end: usize,
    /// Whether only spaces and comments follow that.
    reached_cut: bool,
}

impl OpParser<'_> {
    /// Reads as many of the next ops as it can in parallel, as chunks for `block`.
    pub(super) fn read_chunks(&mut self, block: Block) {
        // A chunk wouldn't know the names of values from before it.
        if !self.may_read_chunks || !self.names.is_empty() || self.is_at_end() {
            return;
        }
        self.may_read_chunks = false;
        let cuts = self.guess_cuts().unwrap_or_default();
        let ranges = cuts.windows(2).map(|cut| cut[0]..cut[1]).collect();
        let read = map_in_parallel(ranges, |range| self.read_chunk(range));

        let (mut chunks, mut end) = (Vec::new(), self.previous_end());
        for mut read in read.into_iter().map_while(|read| read) {
            chunks.push(read.chunk);
            self.pending_locations.append(&mut read.pending_locations);
            end = read.end;
            if !read.reached_cut {
                break;
            }
        }
        self.chunks = Some((block, chunks));
        self.advance_to(end);
    }

    /// Where the chunks start, and where the last ends, if there would be several.
    fn guess_cuts(&self) -> Option<Vec<usize>> {
        let (text, start) = (self.text.as_bytes(), self.offset());
        if text.len() - start < 2 * CHUNK_LENGTH {
            return None;
        }
        let line_start = self.between(0, start).rfind('\n').unwrap_or(0);
        let lines = &text[line_start..start + CHUNK_LENGTH];
        let (indent, name) = lines.split(|&byte| byte == b'\n').take(64).find_map(|line| {
            let words = line.trim_ascii_start();
            let name = self.isolated_op_name(words.utf8_chunks().next()?.valid())?;
            Some((&line[..line.len() - words.len()], name))
        })?;
        let pattern = [b"\n", indent, name.as_bytes()].concat();
        let finder = Finder::new(&pattern);
        let next_cut = |&cut: &usize| {
            let from = cut + CHUNK_LENGTH;
            Some(from + finder.find(text.get(from..)?)? + 1 + indent.len())
        };
        let cuts = std::iter::successors(Some(start), next_cut).chain([text.len()]);
        Some(Vec::from_iter(cuts)).filter(|cuts| cuts.len() > 2)
    }

    /// Reads the ops in a range, up to the first thing that isn't one.
    fn read_chunk(&self, range: Range<usize>) -> Option<Read> {
        let excerpt = self.between(range.start, range.end);
        let text = Parser {
            depth: self.depth,
            aliases: Arc::clone(&self.aliases),
            ..Parser::starting_at(self.cx, excerpt, range.start, self.options)
        };
        let ir = Ir::new(self.ir.context());
        let mut parser = OpParser::new(text, ir, self.first_position, self.default_dialect);
        parser.reserve_for(range.len());
        let ops = parser.ir.create_block();
        while !parser.is_at_end() && !matches!(parser.peek(), b'}' | b'^' | b'#' | b'!' | b'{') {
            let op = parser.op(ops).ok()?;
            // Whether a terminator ends its block shows only in the whole block.
            let is_terminator = op.has(&parser.ir, Traits::TERMINATOR);
            if is_terminator || !op.results(&parser.ir).is_empty() {
                return None;
            }
        }
        parser.check_defined_since(0).and(parser.check_labels()).ok()?;
        // What one chunk has learnt about distinct attributes, the others couldn't check.
        if !Arc::ptr_eq(&parser.aliases, &self.aliases) {
            return None;
        }
        let (end, reached_cut) = (parser.previous_end(), parser.is_at_end());
        let OpParser { base: Parser { pending_locations, .. }, mut ir, .. } = parser;
        ir.shrink_to_fit();
        Some(Read { chunk: Chunk { ir, ops }, pending_locations, end, reached_cut })
    }
}
