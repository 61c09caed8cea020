//! The names of values: their scopes, their definitions and their uses.

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::OpParser;
use crate::attrs::Attr;
use crate::diagnostic::{Diagnostic, Result, did_you_mean};
use crate::handle::Handle;
use crate::ir::Value;
use crate::location::Loc;
use crate::types::Type;

/// `%name` or `%name#1`, before it is [resolved](OpParser::resolve).
#[derive(Clone, Copy, Debug)]
pub struct Operand {
    start: u32,
    end: u32,
    member: u32,
}

impl Operand {
    /// Where it was written.
    pub fn offset(self) -> usize {
        self.start as usize
    }
}

/// A list of operands.
pub type Operands = SmallVec<[Operand; 4]>;

/// `%name: type`, to become an argument of a block.
#[derive(Clone, Copy, Debug)]
pub struct Argument<'s> {
    pub(super) name: &'s str,
    pub(super) offset: usize,
    pub(super) loc: Loc,
    /// The type.
    pub ty: Type,
    /// The dictionary after the type.
    pub attrs: Option<Attr>,
}

/// A name for consecutive values.
#[derive(Clone, Copy)]
struct Binding {
    first: Value,
    count: u32,
    scope: u32,
}

/// All names so far. Leaving a scope only marks it closed, which hides its names.
pub(super) struct Names<'s> {
    bindings: HashMap<&'s str, Binding>,
    is_open: Vec<bool>,
    /// How many names there may be before the hidden ones go, to keep the table in the cache.
    purge_at: usize,
    pub(super) scope: u32,
    /// A stand-in and the first use of each value that is not defined yet.
    undefined: HashMap<(&'s str, u32), (Value, Operand)>,
    /// The uses that were given a stand-in. Those of the innermost open region come last.
    early_uses: Vec<Operand>,
}

impl Names<'_> {
    pub(super) fn new() -> Self {
        let (bindings, undefined, early_uses) = Default::default();
        Self { bindings, is_open: vec![true], purge_at: 3_000, scope: 0, undefined, early_uses }
    }

    /// Whether no value has been named yet.
    pub(super) fn is_empty(&self) -> bool {
        self.bindings.is_empty() && self.undefined.is_empty()
    }

    /// Returns the scope to go back to.
    pub(super) fn open_scope(&mut self) -> u32 {
        self.is_open.push(true);
        std::mem::replace(&mut self.scope, self.is_open.len() as u32 - 1)
    }

    pub(super) fn close_scope(&mut self, outer: u32) {
        self.is_open[std::mem::replace(&mut self.scope, outer) as usize] = false;
        if self.bindings.len() > self.purge_at {
            self.bindings.retain(|_, binding| self.is_open[binding.scope as usize]);
            self.purge_at = self.purge_at.max(2 * self.bindings.len());
            self.bindings.shrink_to(self.purge_at);
        }
    }
}

impl<'s> OpParser<'s> {
    /// Takes the use of a value.
    #[inline]
    pub fn operand(&mut self) -> Result<Operand> {
        let start = self.offset;
        let end = start + self.prefixed_name(b'%', "a value")?.len();
        let mut member = 0;
        if self.peek() == b'#' && self.byte_at(self.offset + 1).is_ascii_digit() {
            let digits = &self.prefixed_name(b'#', "a number")?[1..];
            member = digits.parse().map_err(|_| self.error_at(start, "there is no such result"))?;
        }
        Ok(Operand { start: start as u32, end: end as u32, member })
    }

    /// Takes any number of uses with commas between them. A comma before anything else stays.
    #[inline]
    pub fn each_operand(&mut self, mut add: impl FnMut(Operand)) -> Result {
        while self.at("%") {
            add(self.operand()?);
            let end = self.previous_end;
            if !self.eat(",") {
                break;
            } else if !self.at("%") {
                self.advance_to(end);
            }
        }
        Ok(())
    }

    /// Takes a list as [`OpParser::each_operand`] does.
    pub fn operands(&mut self) -> Result<Operands> {
        let mut operands = Operands::new();
        self.each_operand(|operand| operands.push(operand)).map(|()| operands)
    }

    /// Takes a list of uses between two brackets.
    pub fn operands_in(&mut self, open: &str, close: &str) -> Result<Operands> {
        self.expect(open)?;
        let operands = self.operands()?;
        self.expect(close).map(|()| operands)
    }

    /// Takes `%a, %b : type, type`, or nothing, and adds the values to a list.
    pub fn typed_operands(&mut self, values: &mut Vec<Value>) -> Result {
        let (start, operands) = (self.offset, self.operands()?);
        let mut types = SmallVec::<[Type; 4]>::new();
        if !operands.is_empty() {
            self.expect(":")?;
            self.types(&mut types)?;
        }
        self.resolve_all(start, &operands, &types, values)
    }

    fn name_of(&self, operand: Operand) -> &'s str {
        &self.text[operand.start as usize..operand.end as usize]
    }

    /// The value of a use, if it is defined already.
    #[inline]
    pub fn lookup(&self, operand: Operand) -> Result<Option<Value>> {
        let name = self.name_of(operand);
        match self.names.bindings.get(name) {
            Some(binding) if !self.names.is_open[binding.scope as usize] => Ok(None),
            Some(binding) if operand.member < binding.count => {
                Ok(Some(Value::at(binding.first.index() + operand.member as usize)))
            }
            Some(Binding { count, .. }) => {
                Err(self
                    .error_at(operand.offset(), format_args!("'{name}' names only {count} values")))
            }
            None => Ok(None),
        }
    }

    /// The value of a use, which must have the given type. It may be defined later.
    #[inline]
    pub fn resolve(&mut self, operand: Operand, ty: Type) -> Result<Value> {
        let value = match self.lookup(operand)? {
            Some(value) => value,
            None => self.stand_in(operand, ty),
        };
        if value.ty(&self.ir) == ty { Ok(value) } else { Err(self.wrong_type(operand, value, ty)) }
    }

    /// Resolves each use with its type, and adds the values to a list. `offset` is for errors.
    pub fn resolve_all(
        &mut self,
        offset: usize,
        operands: &[Operand],
        types: &[Type],
        values: &mut Vec<Value>,
    ) -> Result {
        if operands.len() != types.len() {
            let (operands, types) = (operands.len(), types.len());
            return Err(self.error_at(offset, format_args!("{operands} values have {types} types")));
        }
        for (&operand, &ty) in operands.iter().zip(types) {
            values.push(self.resolve(operand, ty)?);
        }
        Ok(())
    }

    /// Resolves uses of one type, and adds the values to a list.
    #[inline]
    pub fn resolve_each(
        &mut self,
        operands: &[Operand],
        ty: Type,
        values: &mut Vec<Value>,
    ) -> Result {
        for &operand in operands {
            values.push(self.resolve(operand, ty)?);
        }
        Ok(())
    }

    #[cold]
    fn stand_in(&mut self, operand: Operand, ty: Type) -> Value {
        let entry = self.names.undefined.entry((self.name_of(operand), operand.member));
        let new = || {
            self.names.early_uses.push(operand);
            (self.ir.create_placeholder(ty), operand)
        };
        entry.or_insert_with(new).0
    }

    #[cold]
    fn wrong_type(&self, operand: Operand, value: Value, wanted: Type) -> Diagnostic {
        let (name, cx) = (self.name_of(operand), self.cx);
        let (found, wanted) = (value.ty(&self.ir).display(cx), wanted.display(cx));
        let message = format_args!("'{name}' has type {found}, but is used as {wanted}");
        match value.loc(&self.ir) {
            Loc::UNKNOWN => self.error_at(operand.offset(), message),
            loc => self.error_at(operand.offset(), message).note_at(cx, loc, "it is defined here"),
        }
    }

    /// Takes `%name`, to become an argument of a block. Its type can be set afterwards.
    pub fn argument_name(&mut self, ty: Type) -> Result<Argument<'s>> {
        let (offset, name) = (self.offset, self.prefixed_name(b'%', "the name of an argument")?);
        let loc = self.trailing_location(Loc::at(offset))?;
        Ok(Argument { name, offset, loc, ty, attrs: None })
    }

    /// Takes `%name: type`.
    pub fn argument(&mut self) -> Result<Argument<'s>> {
        self.typed_argument(false)
    }

    /// Takes `%name: type {attributes}`.
    pub fn argument_with_attrs(&mut self) -> Result<Argument<'s>> {
        self.typed_argument(true)
    }

    fn typed_argument(&mut self, allow_attrs: bool) -> Result<Argument<'s>> {
        let mut argument = self.argument_name(Type::NONE)?;
        argument.ty = self.colon_type()?;
        argument.attrs = if allow_attrs { self.optional_dictionary()? } else { None };
        argument.loc = self.trailing_location(argument.loc)?;
        Ok(argument)
    }

    /// Gives a name, written at `offset`, to `count` values from `first` on.
    #[inline]
    pub(super) fn define(
        &mut self,
        name: &'s str,
        offset: usize,
        first: Value,
        count: u32,
    ) -> Result {
        let binding = Binding { first, count, scope: self.names.scope };
        if let Some(old) = self.names.bindings.insert(name, binding)
            && self.names.is_open[old.scope as usize]
        {
            let error = self.error_at(offset, format_args!("'{name}' is defined again"));
            return Err(error.note_at(self.cx, old.first.loc(&self.ir), "it was defined here"));
        }
        if self.names.undefined.is_empty() {
            Ok(())
        } else {
            self.replace_stand_ins(name, offset, binding)
        }
    }

    fn replace_stand_ins(&mut self, name: &'s str, offset: usize, binding: Binding) -> Result {
        for member in 0..binding.count {
            let Some((stand_in, operand)) = self.names.undefined.remove(&(name, member)) else {
                continue;
            };
            let value = Value::at(binding.first.index() + member as usize);
            let (used, defined) = (stand_in.ty(&self.ir), value.ty(&self.ir));
            if used != defined {
                let (used, defined) = (used.display(self.cx), defined.display(self.cx));
                let message = format_args!("'{name}' has type {defined}, but was used as {used}");
                let used_at = Loc::at(operand.offset());
                return Err(self.error_at(offset, message).note_at(
                    self.cx,
                    used_at,
                    "it was used here",
                ));
            }
            self.ir.replace_uses(stand_in, value);
        }
        Ok(())
    }

    /// Fails if a value that was first used at or after `start` is still undefined.
    pub(super) fn check_defined_since(&mut self, start: usize) -> Result {
        let before = self.names.early_uses.partition_point(|operand| operand.offset() < start);
        let uses = self.names.early_uses.split_off(before).into_iter();
        let entry = |use_: Operand| self.names.undefined.get(&(self.name_of(use_), use_.member));
        let first = uses.filter_map(entry).map(|entry| entry.1).min_by_key(|use_| use_.start);
        first.map_or(Ok(()), |operand| Err(self.undefined(operand)))
    }

    /// The error for a use that has no definition.
    #[cold]
    fn undefined(&self, operand: Operand) -> Diagnostic {
        let Names { bindings, is_open, .. } = &self.names;
        let visible = bindings.iter().filter(|entry| is_open[entry.1.scope as usize]);
        let name = self.name_of(operand);
        // Short names are all close to each other.
        let others = visible.map(|entry| *entry.0).filter(|&other| other != name && name.len() > 3);
        let hint = did_you_mean(name, others);
        self.error_at(operand.offset(), format_args!("'{name}' is not defined here{hint}"))
    }
}
