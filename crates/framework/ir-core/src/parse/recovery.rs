//! Finding more errors after the first.
//!
//! Nothing tells where a broken op ends. But a function means the same wherever it stands, so each
//! later line that starts one is read on its own, for its first error.

use super::{OpParser, Parser};
use crate::builtin;
use crate::diagnostic::Diagnostic;
use crate::ir::Ir;

impl OpParser<'_> {
    /// The errors in the functions and modules after the line that this parser has stopped in.
    pub(super) fn later_errors(mut self) -> Vec<Diagnostic> {
        let mut errors = Vec::new();
        // Input that nests too deeply would only repeat its error.
        while self.depth < super::MAX_NESTING && self.skip_to_isolated_op() {
            let (offset, text) = (self.offset(), self.text_from(self.offset()));
            let Parser { cx, options, aliases, .. } = self.base;
            let text = Parser { aliases, ..Parser::starting_at(cx, text, offset, options) };
            let ir = Ir::new(self.ir.context());
            self = OpParser::new(text, ir, self.first_position, builtin::DIALECT.name);
            let block = self.ir.create_block();
            errors.extend(self.op(block).err());
        }
        errors
    }

    /// Skips whole lines, but reads the aliases between them. Returns whether it found such an op.
    fn skip_to_isolated_op(&mut self) -> bool {
        let mut from = self.previous_end();
        while let Some(line) = self.text_from(from).find('\n') {
            self.advance_to(from + line);
            self.depth = 0;
            if self.alias_definitions().is_err() {
                return false;
            } else if self.isolated_op_name(self.text_from(self.offset())).is_some() {
                return true;
            }
            from = self.offset();
        }
        false
    }
}
