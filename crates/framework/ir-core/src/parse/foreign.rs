//! Ops that no registered dialect defines: their errors, and reading past them.

use super::{OpParser, OpState, SUFFIX};
use crate::attrs::{ArrayAttr, Attr};
use crate::builtin::{self, Unregistered};
use crate::def::OpKind;
use crate::diagnostic::{Diagnostic, Result, closest, did_you_mean};

impl OpParser<'_> {
    /// Takes what follows the name of such an op in its own syntax, where that is allowed.
    #[cold]
    pub(super) fn foreign_op(
        &mut self,
        state: &mut OpState,
        start: usize,
        name: &str,
        may_skip: bool,
    ) -> Result {
        let dialect = name.split_once('.').map(|(dialect, _)| dialect);
        let is_foreign = dialect.is_some_and(|it| self.cx.registry().dialect(it).is_none());
        let needs_lowering = dialect.is_some_and(self.cx.registry().advice().needs_lowering);
        if !(is_foreign && self.options.skip_foreign_ops) || needs_lowering {
            return Err(self.unknown_op(start, name));
        }
        let is_in_module = self.default_dialect == builtin::DIALECT.name;
        let mut symbols = Vec::new();
        if !(may_skip && is_in_module && self.skip_to_next_op(&mut symbols)?) {
            return Err(self.unknown_op(start, name).note(
                "host code may hold it in the generic syntax, from --mlir-print-op-generic",
            ));
        }
        state.reset(Unregistered::KIND, start);
        state.set(Unregistered::OP_NAME, Attr::string(self.cx, name));
        state.set(Unregistered::PROPERTIES, self.cx.attr(ArrayAttr(symbols.into())));
        Ok(())
    }

    /// Skips to the first line outside all brackets that starts something new, and lists the
    /// symbols on the way. It gives up at a registered op, whose meaning would be lost.
    fn skip_to_next_op(&mut self, symbols: &mut Vec<Attr>) -> Result<bool> {
        let mut depth = 0_usize;
        while !(self.is_at_end() || depth == 0 && self.is_past_op()) {
            if self.at("@") {
                let symbol = self.symbol_ref()?;
                symbols.push(self.cx.attr(symbol));
                continue;
            }
            let start = self.offset();
            let length = match self.peek() {
                b'"' => self.string_length()?,
                b'%' | b'#' | b'!' | b'^' => self.scan(1, |byte| SUFFIX.contains(byte)),
                0x80.. => self.scan(1, |byte| !byte.is_ascii()),
                _ => self.identifier_length().max(1),
            };
            let token = self.between(start, start + length);
            self.advance(length);
            match token {
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" if depth == 0 => return Ok(false),
                ")" | "]" | "}" => depth -= 1,
                _ if token.starts_with('"') && !self.at("(") => {}
                _ if self.cx.registry().op(token.trim_matches('"')).is_some() => return Ok(false),
                _ => {}
            }
        }
        Ok(depth == 0)
    }

    fn is_past_op(&self) -> bool {
        let starts_line = self.between(self.previous_end(), self.offset()).contains('\n');
        let word = self.peek_identifier();
        let starts_item = matches!(self.peek(), b'%' | b'"' | b'#' | b'!' | b'^')
            || self.at("{-#")
            || word.contains('.');
        self.at("}") || starts_line && starts_item || self.find_op(word).is_some()
    }

    #[cold]
    pub(super) fn unknown_op(&self, start: usize, name: &str) -> Diagnostic {
        let registry = self.cx.registry();
        if let Some(message) = (registry.advice().absent_op)(name) {
            return self.error_at(start, message);
        }
        let mnemonic = |full: &'static str| full.split_once('.').map_or(full, |parts| parts.1);
        let hint = match name.split_once('.') {
            Some((prefix, typed)) => {
                let Some(dialect) = registry.dialect(prefix) else {
                    return self.unknown_dialect(start, prefix);
                };
                // Without the prefix, which would make all short names of a dialect look alike.
                let meant = closest(typed, dialect.kinds().map(|kind| mnemonic(kind.name())));
                meant.map(|meant| format!("; did you mean '{prefix}.{meant}'?")).unwrap_or_default()
            }
            None => {
                let dialects = registry.dialects();
                let known = dialects.iter().flat_map(|dialect| dialect.kinds()).map(OpKind::name);
                match known.clone().find(|&full| mnemonic(full) == name) {
                    Some(full) => format!("; did you mean '{full}'?"),
                    None => did_you_mean(name, known),
                }
            }
        };
        self.error_at(start, format_args!("there is no op '{name}'{hint}"))
    }
}
