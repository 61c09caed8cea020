//! One op, in either syntax.

use smallvec::SmallVec;

use super::values::ValueName;
use super::{OpParser, OpState};
use crate::builtin::{self, Unregistered};
use crate::def::{OpKind, Syntax, Traits};
use crate::diagnostic::Result;
use crate::format::Format;
use crate::generic::SEGMENT_SIZES;
use crate::ir::{Block, Op};

/// Each `%name` or `%name:count`.
type ResultNames<'s> = SmallVec<[(ValueName<'s>, u32); 2]>;

impl<'s> OpParser<'s> {
    /// Takes an op and appends it to a block.
    pub(super) fn op(&mut self, block: Block) -> Result<Op> {
        let mut names = ResultNames::new();
        if self.at("%") {
            self.result_names(&mut names)?;
        }
        let offset = self.offset();
        let mut state = self.spare_states.pop().unwrap_or_else(|| Box::new(OpState::new()));
        if self.at("\"") {
            self.generic_op(&mut state)?;
        } else if let Some(kind) = self.custom_name(&mut state, names.is_empty())? {
            state.reset(kind, offset);
            match kind.def().syntax {
                Syntax::Format(text) => Format::of(kind, text).parse(self, &mut state)?,
                Syntax::Custom(parse, _) => parse(self, &mut state)?,
                Syntax::GenericOnly => {
                    return Err(self.error_at(offset, "this op has only the generic syntax"));
                }
            }
        }
        let place = self.loc_at(offset);
        let loc = self.trailing_location(place)?;
        let op = state.create(&mut self.ir, loc, block);
        self.spare_states.push(state);
        self.name_results(op, &names).map(|()| op)
    }

    /// Takes an op that is part of another's syntax, and appends it to a block. It has the generic
    /// syntax, and no names for its results.
    pub fn wrapped_op(&mut self, block: Block) -> Result<Op> {
        if self.at("\"") { self.op(block) } else { Err(self.expected("an op's name in quotes")) }
    }

    #[inline]
    fn result_names(&mut self, names: &mut ResultNames<'s>) -> Result {
        self.each(|parser| {
            let name = parser.value_name("a result's name")?;
            let count = if parser.eat(":") { parser.integer()? } else { 1 };
            if count == 0 {
                return Err(parser.error_at(name.offset, "a name stands for at least one result"));
            }
            names.push((name, count));
            Ok(())
        })?;
        self.expect("=")
    }

    #[inline]
    fn name_results(&mut self, op: Op, names: &ResultNames<'s>) -> Result {
        let (results, mut position) = (op.results(&self.ir), 0);
        let named: usize = names.iter().map(|name| name.1 as usize).sum();
        if named != results.len() && named != 0 {
            let message = format!("the op has {} results, not {named}", results.len());
            return Err(self.error_at(names[0].0.offset, message));
        }
        for &(name, count) in names {
            self.define(name, results.get(position).expect("the names were counted"), count)?;
            position += count as usize;
        }
        Ok(())
    }

    /// Takes the name of an op, or else all of a foreign op, which it puts into `state`.
    #[inline]
    fn custom_name(&mut self, state: &mut OpState, may_skip: bool) -> Result<Option<OpKind>> {
        let (start, name) = (self.offset(), self.identifier("an op")?);
        let kind = self.find_op(name);
        if kind.is_none() {
            self.foreign_op(state, start, name, may_skip)?;
        }
        Ok(kind)
    }

    /// The op of a full name, or of a name without its dialect where that may be left out.
    #[inline]
    pub(super) fn find_op(&self, name: &str) -> Option<OpKind> {
        self.cx.registry().op(name).or_else(|| self.find_shortened_op(name))
    }

    #[inline(never)]
    fn find_shortened_op(&self, name: &str) -> Option<OpKind> {
        let mut dialects = [self.default_dialect, builtin::DIALECT.name].into_iter();
        dialects.find_map(|dialect| self.cx.registry().op(&[dialect, name].join(".")))
    }

    /// The first word of a text, if it names an op that uses no value from around it.
    pub(super) fn isolated_op_name<'t>(&self, text: &'t str) -> Option<&'t str> {
        let name = text.split([' ', '\t', '\n', '(']).next()?;
        self.find_op(name.trim_matches('"'))?.has(Traits::ISOLATED).then_some(name)
    }

    /// The op of a name in the generic syntax, which may be one that no dialect defines.
    pub(crate) fn generic_kind(&self, start: usize, name: &str) -> Result<OpKind> {
        let registry = self.cx.registry();
        let dialect = name.split_once('.').and_then(|(dialect, _)| registry.dialect(dialect));
        let is_foreign = || dialect.is_none() || (registry.advice().absent_op)(name).is_some();
        match registry.op(name) {
            Some(kind) => Ok(kind),
            None if name.is_empty() => Err(self.error_at(start, "an op's name can't be empty")),
            None if name.contains('\0') => {
                Err(self.error_at(start, "an op's name can't have a NUL"))
            }
            None if self.options.allow_unregistered && is_foreign() => Ok(Unregistered::KIND),
            None => Err(self.unknown_op(start, name)),
        }
    }

    /// Takes the op's remaining attributes, if a dictionary is next.
    #[inline]
    pub fn attr_dict(&mut self, state: &mut OpState) -> Result {
        if self.at("{") { self.given_attr_dict(state) } else { Ok(()) }
    }

    /// Takes `attributes {...}`, if it is next.
    pub fn attr_dict_with_keyword(&mut self, state: &mut OpState) -> Result {
        if self.eat_keyword("attributes") { self.given_attr_dict(state) } else { Ok(()) }
    }

    fn given_attr_dict(&mut self, state: &mut OpState) -> Result {
        let (start, signature) = (self.offset(), state.kind().signature());
        for attr in self.named_attrs()? {
            let name = attr.name.as_str(self.cx);
            match signature.slot(name).filter(|_| state.kind() != Unregistered::KIND) {
                Some(slot) if state.get(slot).is_some() => {
                    return Err(self.error_at(start, format_args!("'{name}' is given twice")));
                }
                Some(slot) => state.set(slot, attr.value),
                None if name == SEGMENT_SIZES && signature.segmented => {}
                None => state.discardable.push(attr),
            }
        }
        Ok(())
    }
}
