//! What starts with `!` or `#`: aliases, and the types and attributes of dialects.

use std::sync::Arc;

use hashbrown::HashMap;

use super::{MAX_ALIAS_GROWTH, Parser};
use crate::attrs::{Attr, DistinctAttr};
use crate::context::Name;
use crate::def::Dialect;
use crate::diagnostic::{Result, did_you_mean};
use crate::types::Type;

/// What an alias stands for.
#[derive(Clone, Copy)]
pub(super) struct Alias<T> {
    pub(super) value: T,
    /// How deeply the value nests.
    depth: usize,
    /// The length of its text, with all aliases in it spelled out.
    length: usize,
}

pub(super) type AliasTable<'s, T> = HashMap<&'s str, Alias<T>>;

/// The aliases so far, by their names with the sigil.
#[derive(Clone, Default)]
pub(super) struct Aliases<'s> {
    pub(super) types: AliasTable<'s, Type>,
    pub(super) attrs: AliasTable<'s, Attr>,
    /// Each distinct attribute, by its number.
    distinct: HashMap<u64, Attr>,
}

impl<'s> Parser<'s> {
    /// Takes `!name = type` and `#name = attribute` for as long as they come.
    pub(super) fn alias_definitions(&mut self) -> Result {
        loop {
            match self.peek() {
                b'!' => self.alias_definition(Self::ty, |aliases| &mut aliases.types)?,
                b'#' => self.alias_definition(Self::attr, |aliases| &mut aliases.attrs)?,
                _ => return Ok(()),
            }
        }
    }

    fn alias_definition<T>(
        &mut self,
        parse: fn(&mut Self) -> Result<T>,
        table: for<'a> fn(&'a mut Aliases<'s>) -> &'a mut AliasTable<'s, T>,
    ) -> Result {
        let (start, name) = (self.offset(), self.prefixed_name(self.peek(), "an alias")?);
        if name.contains('.') {
            return Err(self.error_at(start, "a name with a dot is reserved for dialects"));
        }
        self.expect("=")?;
        self.deepest = 0;
        self.expansion = Some(0);
        self.recent_types = Default::default();
        let value = parse(self)?;
        let length = self.expansion.take().unwrap_or(0).saturating_add(self.previous_end() - start);
        if length > self.text_end + MAX_ALIAS_GROWTH {
            let limit = MAX_ALIAS_GROWTH >> 20;
            let message =
                format_args!("spelled out, '{name}' is over {limit} MiB longer than the input");
            return Err(self.error_at(start, message));
        }
        let alias = Alias { value, depth: self.deepest, length };
        match table(Arc::make_mut(&mut self.aliases)).insert(name, alias) {
            Some(_) => Err(self.error_at(start, format_args!("'{name}' is defined again"))),
            None => Ok(()),
        }
    }

    /// Takes an alias, `dialect.mnemonic<...>` or `dialect<mnemonic ...>`, after either sigil.
    ///
    /// `known` reads what follows a mnemonic of a registered dialect, if there is such a mnemonic.
    /// `opaque` gets the dialect and the text of an unregistered one.
    pub(super) fn dialect_symbol<T: Copy>(
        &mut self,
        table: for<'a> fn(&'a Aliases<'s>) -> &'a AliasTable<'s, T>,
        known: impl FnOnce(&mut Self, &'static Dialect, &str) -> Option<Result<T>>,
        opaque: impl FnOnce(&mut Self, Name, Name) -> Result<T>,
    ) -> Result<T> {
        let (start, length) = (self.offset(), self.prefixed_length(self.peek(), "an alias")?);
        let (has_body, name, end) = (self.ahead(length) == b'<', self.take(length), start + length);
        let (namespace, mnemonic) = match name[1..].split_once('.') {
            Some((namespace, mnemonic)) => (namespace, Some(mnemonic)),
            None if has_body => (&name[1..], None),
            None => return self.alias(start, name, table),
        };

        if let Some(dialect) = self.cx.registry().dialect(namespace) {
            let word = match mnemonic {
                Some(mnemonic) => mnemonic,
                None => self.expect("<").and_then(|()| self.identifier("a mnemonic"))?,
            };
            let message = format_args!("the dialect '{namespace}' has no '{word}'");
            let value =
                known(self, dialect, word).ok_or_else(|| self.error_at(start, message))??;
            return if mnemonic.is_none() { self.expect(">").map(|()| value) } else { Ok(value) };
        }
        if !self.options.allow_unregistered {
            let advice = self.cx.registry().advice();
            let remedy =
                (advice.absent_op)(&name[1..]).filter(|_| (advice.needs_lowering)(namespace));
            return Err(match remedy {
                Some(message) => self.error_at(start, message),
                None => self.unknown_dialect(start, namespace),
            });
        }
        if has_body {
            self.skip_angled()?;
        }
        let text = match mnemonic {
            Some(mnemonic) => self.between(end - mnemonic.len(), self.previous_end()),
            None => self.between(end + 1, self.previous_end() - 1),
        };
        opaque(self, self.cx.name(namespace), self.cx.name(text))
    }

    fn alias<T: Copy>(
        &mut self,
        start: usize,
        name: &str,
        table: for<'a> fn(&'a Aliases<'s>) -> &'a AliasTable<'s, T>,
    ) -> Result<T> {
        let table = table(&self.aliases);
        let Some(&Alias { value, depth, length }) = table.get(name) else {
            let hint = did_you_mean(name, table.keys().copied());
            return Err(self.error_at(start, format_args!("'{name}' is not defined{hint}")));
        };
        // The use itself has already counted one level.
        self.check_depth(depth.saturating_sub(1))?;
        self.expansion = self.expansion.map(|before| before.saturating_add(length));
        Ok(value)
    }

    /// Takes what follows `distinct`.
    pub(super) fn distinct(&mut self) -> Result<Attr> {
        let (start, id) = (self.offset(), self.enclosed("[", "]", Self::integer)?);
        let value =
            self.enclosed("<", ">", |p| if p.at(">") { Ok(Attr::UNIT) } else { p.attr() })?;
        let attr = self.cx.attr(DistinctAttr { id, value });
        match self.aliases.distinct.get(&id) {
            None => _ = Arc::make_mut(&mut self.aliases).distinct.insert(id, attr),
            Some(&earlier) if earlier == attr => {}
            Some(_) => return Err(self.error_at(start, "this number had another value before")),
        }
        Ok(attr)
    }

    pub(super) fn unknown_dialect(&self, start: usize, name: &str) -> crate::Diagnostic {
        let dialects = self.cx.registry().dialects();
        let hint = did_you_mean(name, dialects.iter().map(|dialect| dialect.name));
        let error =
            self.error_at(start, format_args!("the dialect '{name}' is not registered{hint}"));
        if hint.is_empty() { error.note("mlir-opt can lower other dialects first") } else { error }
    }
}
