//! Reading the ops of a large module in parallel.
//!
//! Where an op starts can't be known without reading all that comes before, but it can be guessed:
//! at a line that starts as the module's first function does. The text is cut at such lines, and
//! each piece is read on its own. A piece counts only if it and all pieces before it turn out to
//! be whole ops that share no values. From the first that isn't, reading goes on in one thread,
//! which also finds any error. So a wrong guess costs time, but never changes the result.

use std::sync::Arc;

use rayon::prelude::*;

use super::locations::PendingLocation;
use super::{OpParser, Parser};
use crate::def::Traits;
use crate::ir::{Block, Ir};

/// About how many bytes a piece has: enough to pay for a thread's attention, and few enough that
/// the piece's IR stays in the processor's cache.
const PIECE_LENGTH: usize = 96 * 1024;

/// Ops that belong at the start of a block of the main IR.
pub(super) struct Piece {
    pub(super) ir: Ir,
    /// In no region.
    pub(super) ops: Block,
}

impl<'s> OpParser<'s> {
    /// Reads as many of the next ops as it can in parallel, as pieces for `block`.
    pub(super) fn read_pieces(&mut self, block: Block) {
        // A piece wouldn't know the names of values from before it.
        if self.pieces.is_some() || !self.names.is_empty() || self.rest().len() < 2 * PIECE_LENGTH {
            return;
        }
        let cuts = self.guess_cuts();
        let read: Vec<_> = cuts.par_windows(2).map(|cut| self.read_piece(cut[0], cut[1])).collect();
        let mut pieces = Vec::new();
        for ((piece, mut pending, end), &cut) in
            read.into_iter().map_while(|read| read).zip(cuts.iter().skip(1))
        {
            pieces.push(piece);
            self.pending_locations.append(&mut pending);
            self.advance_to(end);
            if self.offset != cut {
                break;
            }
        }
        self.pieces = Some((block, pieces));
    }

    /// Where the pieces start, and where the last ends. Empty if there would be just one.
    fn guess_cuts(&self) -> Vec<usize> {
        let line_start = self.text[..self.offset].rfind('\n').unwrap_or(0);
        let Some(pattern) = self.text[line_start..].split('\n').take(64).find_map(|line| {
            let words = line.trim_start();
            let name = self.isolated_op_name(words)?;
            Some((format!("\n{}{name}", &line[..line.len() - words.len()]), name.len()))
        }) else {
            return Vec::new();
        };
        let (finder, indent) =
            (memchr::memmem::Finder::new(&pattern.0), pattern.0.len() - pattern.1);
        let next_cut = |&cut: &usize| {
            let rest = self.text.as_bytes().get(cut + PIECE_LENGTH..)?;
            Some(cut + PIECE_LENGTH + finder.find(rest)? + indent)
        };
        let mut cuts = Vec::from_iter(std::iter::successors(Some(self.offset), next_cut));
        cuts.push(self.text.len());
        if cuts.len() > 2 { cuts } else { Vec::new() }
    }

    /// Reads ops from `start` until `end` or the first thing that isn't one.
    fn read_piece(
        &self,
        start: usize,
        end: usize,
    ) -> Option<(Piece, Vec<PendingLocation<'s>>, usize)> {
        let text = Parser {
            depth: self.depth,
            aliases: Arc::clone(&self.aliases),
            ..Parser::starting_at(self.cx, &self.text[..end], start, self.options)
        };
        let mut parser = OpParser::new(text, Ir::new(self.ir.context()), self.default_dialect);
        parser.reserve_for(end - start);
        let ops = parser.ir.create_block();
        while !parser.is_at_end() && !matches!(parser.peek(), b'}' | b'^' | b'#' | b'!' | b'{') {
            let op = parser.op(ops).ok()?;
            // Whether a terminator ends its block shows only in the whole block.
            let is_terminator = op.has(&parser.ir, Traits::TERMINATOR);
            (op.results(&parser.ir).is_empty() && !is_terminator).then_some(())?;
        }
        parser.check_defined_since(0).and(parser.check_labels()).ok()?;
        // What one piece has learnt about distinct attributes, the others couldn't check.
        Arc::ptr_eq(&parser.aliases, &self.aliases).then_some(())?;
        let OpParser { base: Parser { pending_locations, previous_end, .. }, ir, .. } = parser;
        Some((Piece { ir, ops }, pending_locations, previous_end))
    }
}
