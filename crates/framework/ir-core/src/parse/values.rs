//! The names of values: their scopes, their definitions and their uses.

use std::hash::{BuildHasher, Hasher};

use hashbrown::{DefaultHashBuilder, HashMap};
use smallvec::SmallVec;

use super::OpParser;
use crate::attrs::Attr;
use crate::diagnostic::{Diagnostic, Result, did_you_mean};
use crate::handle::Handle;
use crate::ir::Value;
use crate::location::Loc;
use crate::stack_table::StackTable;
use crate::types::Type;

/// `%name` or `%name#1`, before it is [resolved](OpParser::resolve).
#[derive(Clone, Copy, Debug)]
pub struct Operand {
    start: u32,
    end: u32,
    member: u32,
    value: Option<Value>,
}

impl Operand {
    /// Where it was written.
    pub fn offset(self) -> usize {
        self.start as usize
    }

    /// The value, if it was defined before this use.
    pub fn value(self) -> Option<Value> {
        self.value
    }
}

/// A list of operands.
pub type Operands = SmallVec<[Operand; 4]>;

/// `%name: type`, to become an argument of a block.
#[derive(Clone, Copy, Debug)]
pub struct Argument<'s> {
    pub(super) name: ValueName<'s>,
    pub(super) loc: Loc,
    /// The type.
    pub ty: Type,
    /// The dictionary after the type.
    pub attrs: Option<Attr>,
}

/// `%name`, and where it was written.
#[derive(Clone, Copy, Debug)]
pub(super) struct ValueName<'s> {
    bytes: &'s [u8],
    pub(super) offset: usize,
}

impl<'s> ValueName<'s> {
    fn text(self) -> &'s str {
        str::from_utf8(self.bytes).expect("a name is ASCII")
    }
}

/// A name for consecutive values.
#[derive(Clone, Copy)]
struct Binding<'s> {
    name: &'s [u8],
    first: Value,
    count: u32,
}

impl Binding<'_> {
    #[inline]
    fn member(&self, position: u32) -> Option<Value> {
        (position < self.count).then(|| Value::at(self.first.index() + position as usize))
    }
}

/// The names in the open scopes.
#[derive(Default)]
pub(super) struct Names<'s> {
    bindings: StackTable<Binding<'s>>,
    hasher: DefaultHashBuilder,
    /// A placeholder and the first use of each value that is not defined yet.
    undefined: HashMap<(&'s str, u32), (Value, Operand)>,
    /// The uses that were given a placeholder. Those of the innermost open region come last.
    early_uses: Vec<Operand>,
    /// Whether a use has come before its definition, and so may have to be read again.
    has_missed: bool,
}

impl<'s> Names<'s> {
    /// Whether no value is named, and none has been missed.
    pub(super) fn is_empty(&self) -> bool {
        self.bindings.height() == 0 && !self.has_missed
    }

    /// Returns what [`Names::close_scope`] needs.
    pub(super) fn open_scope(&self) -> usize {
        self.bindings.height()
    }

    pub(super) fn close_scope(&mut self, outer_names: usize) {
        self.bindings.truncate(outer_names);
    }

    /// The hash of a name, and what it stands for.
    #[inline(always)]
    fn find(&self, name: &[u8]) -> (u64, Option<&Binding<'s>>) {
        let mut hasher = self.hasher.build_hasher();
        hasher.write(name);
        let hash = hasher.finish();
        (hash, self.bindings.find(hash, |binding| binding.name == name))
    }
}

impl<'s> OpParser<'s> {
    /// Takes `%name`. `what` describes it for the error.
    #[inline(always)]
    pub(super) fn value_name(&mut self, what: &str) -> Result<ValueName<'s>> {
        let length = self.prefixed_length(b'%', what)?;
        let name = ValueName { bytes: &self.rest[..length], offset: self.offset() };
        self.advance(length);
        Ok(name)
    }

    /// Takes the use of a value.
    pub fn operand(&mut self) -> Result<Operand> {
        let ValueName { bytes, offset } = self.value_name("a value")?;
        let has_member = matches!(self.rest, [b'#', b'0'..=b'9', ..]);
        let member = if has_member { self.member(offset)? } else { 0 };
        let value = self.names.find(bytes).1.and_then(|binding| binding.member(member));
        self.names.has_missed |= value.is_none();
        Ok(Operand { start: offset as u32, end: (offset + bytes.len()) as u32, member, value })
    }

    #[inline(never)]
    fn member(&mut self, start: usize) -> Result<u32> {
        let digits = &self.prefixed_name(b'#', "a number")?[1..];
        digits.parse().map_err(|_| self.error_at(start, "there is no such result"))
    }

    /// Takes any number of uses with commas between them. A comma before anything else stays.
    #[inline]
    pub fn each_operand(&mut self, mut add: impl FnMut(Operand)) -> Result {
        while self.at("%") {
            add(self.operand()?);
            let end = self.previous_end();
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
        let (start, operands) = (self.offset(), self.operands()?);
        let mut types = SmallVec::<[Type; 4]>::new();
        if !operands.is_empty() {
            self.expect(":")?;
            self.types(&mut types)?;
        }
        self.resolve_all(start, &operands, &types, values)
    }

    fn name_of(&self, operand: Operand) -> &'s str {
        self.between(operand.start as usize, operand.end as usize)
    }

    /// The value of a use, which must have the given type. It may be defined later.
    #[inline(always)]
    pub fn resolve(&mut self, operand: Operand, ty: Type) -> Result<Value> {
        let value = match operand.value {
            Some(value) => value,
            None => self.resolve_late(operand, ty)?,
        };
        if value.ty(&self.ir) == ty { Ok(value) } else { Err(self.wrong_type(operand, value, ty)) }
    }

    /// Resolves each use with its type, and adds the values to a list. `offset` is for errors.
    #[inline]
    pub fn resolve_all(
        &mut self,
        offset: usize,
        operands: &[Operand],
        types: &[Type],
        values: &mut Vec<Value>,
    ) -> Result {
        if operands.len() != types.len() {
            return Err(wrong_type_count(offset, operands.len(), types.len()));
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

    /// What has been defined since a use was read, or else a placeholder.
    #[cold]
    fn resolve_late(&mut self, operand: Operand, ty: Type) -> Result<Value> {
        let name = self.name_of(operand);
        if let (_, Some(binding @ Binding { count, .. })) = self.names.find(name.as_bytes()) {
            let message = format_args!("'{name}' names only {count} values");
            let error = || self.error_at(operand.offset(), message);
            return binding.member(operand.member).ok_or_else(error);
        }
        let new = || {
            self.names.early_uses.push(operand);
            (self.ir.create_placeholder(ty), operand)
        };
        Ok(self.names.undefined.entry((name, operand.member)).or_insert_with(new).0)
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
        let name = self.value_name("the name of an argument")?;
        let without_sigil = &name.text()[1..];
        let place = self.loc_at(name.offset).with_argument_name(self.cx, without_sigil);
        let loc = self.trailing_location(place)?;
        Ok(Argument { name, loc, ty, attrs: None })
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

    /// Gives a name to `count` values from `first` on.
    #[inline]
    pub(super) fn define(&mut self, name: ValueName<'s>, first: Value, count: u32) -> Result {
        let (hash, old) = self.names.find(name.bytes);
        if let Some(old) = old {
            return Err(self.defined_again(name, old.first));
        }
        let binding = Binding { name: name.bytes, first, count };
        self.names.bindings.push(hash, binding);
        if self.names.undefined.is_empty() {
            Ok(())
        } else {
            self.replace_placeholders(name, binding)
        }
    }

    #[cold]
    fn defined_again(&self, name: ValueName, old: Value) -> Diagnostic {
        let message = format!("'{}' is defined again", name.text());
        let error = self.error_at(name.offset, message);
        error.note_at(self.cx, old.loc(&self.ir), "it was defined here")
    }

    #[cold]
    fn replace_placeholders(&mut self, name: ValueName<'s>, binding: Binding) -> Result {
        let (offset, name) = (name.offset, name.text());
        for member in 0..binding.count {
            let Some((placeholder, operand)) = self.names.undefined.remove(&(name, member)) else {
                continue;
            };
            let value = Value::at(binding.first.index() + member as usize);
            let (used, defined) = (placeholder.ty(&self.ir), value.ty(&self.ir));
            if used != defined {
                let (used, defined) = (used.display(self.cx), defined.display(self.cx));
                let message = format_args!("'{name}' has type {defined}, but was used as {used}");
                let used_at = self.loc_at(operand.offset());
                return Err(self.error_at(offset, message).note_at(
                    self.cx,
                    used_at,
                    "it was used here",
                ));
            }
            self.ir.replace_uses(placeholder, value);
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
        let visible = self.names.bindings.items().flat_map(|it| str::from_utf8(it.name));
        let name = self.name_of(operand);
        // Short names are all close to each other.
        let others = visible.filter(|&other| other != name && name.len() > 3);
        let hint = did_you_mean(name, others);
        self.error_at(operand.offset(), format_args!("'{name}' is not defined here{hint}"))
    }
}

#[cold]
fn wrong_type_count(offset: usize, values: usize, types: usize) -> Diagnostic {
    Diagnostic::at(offset, format_args!("{values} values have {types} types"))
}
