//! What a conversion pattern works with.

use std::fmt;
use std::ops::{Deref, DerefMut};

use gyre_ir_core::{
    Block, BlockPoint, Builder, HandleMap, InsertPoint, Loc, Op, Region, Type, Value,
};

use crate::casts;
use crate::reason::Outcome;
use crate::state::{CastKey, MemoKey, State, Status};
use crate::types::{ArgConversion, Materialization, Replacements, TypeConverter, Types};
use crate::{decline, require};

/// Builds and changes IR for a conversion pattern. It dereferences to a [`Builder`] that inserts
/// before the pattern's op.
///
/// All that a pattern does, through this or directly to the IR, is undone if the pattern declines
/// or if an op that it created can't be made legal.
///
/// Patterns replace and erase ops with [`Rewriter::replace_on_commit`] and
/// [`Rewriter::erase_on_commit`]. The methods of [`Ir`](gyre_ir_core::Ir) act at once and know
/// nothing of the pending replacements, so they suit only ops that have no part in one.
pub struct Rewriter<'a, C> {
    pub(crate) builder: Builder<'a>,
    pub(crate) state: State,
    converter: &'a C,
    converted_types: HandleMap<Type, Option<Outcome<Types>>>,
    single_types: HandleMap<Type, Option<Type>>,
}

impl<C> fmt::Debug for Rewriter<'_, C> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Rewriter").field("builder", &self.builder).finish_non_exhaustive()
    }
}

impl<'a, C: TypeConverter> Rewriter<'a, C> {
    pub(crate) fn new(builder: Builder<'a>, converter: &'a C, state: State) -> Self {
        Self {
            builder,
            state,
            converter,
            converted_types: HandleMap::new(),
            single_types: HandleMap::new(),
        }
    }

    /// The conversion's type converter.
    pub fn converter(&self) -> &'a C {
        self.converter
    }

    /// The types that replace a type.
    ///
    /// # Errors
    /// If the converter declines the type.
    pub fn convert_types(&mut self, ty: Type) -> Outcome<&[Type]> {
        let convert = || self.converter.convert(&self.builder, ty);
        self.converted_types[ty].get_or_insert_with(convert).as_deref().map_err(Clone::clone)
    }

    /// The one type that replaces a type.
    ///
    /// # Errors
    /// If the converter declines the type, or makes several types or none of it.
    #[inline]
    pub fn convert_type(&mut self, ty: Type) -> Outcome<Type> {
        self.single_types[ty].map_or_else(|| self.convert_new_type(ty), Ok)
    }

    #[cold]
    fn convert_new_type(&mut self, ty: Type) -> Outcome<Type> {
        match *self.convert_types(ty)? {
            [only] => Ok(*self.single_types[ty].insert(only)),
            _ => decline!("can't handle {}, which doesn't become one type", ty.display(self)),
        }
    }

    /// The one converted type of a value.
    ///
    /// # Errors
    /// As [`Rewriter::convert_type`].
    #[inline]
    pub fn converted_type_of(&mut self, value: Value) -> Outcome<Type> {
        self.convert_type(value.ty(self))
    }

    /// The replacements of a value, in its converted types.
    ///
    /// Where its definition hasn't been converted, they come from a cast that is resolved later.
    ///
    /// # Errors
    /// If the converter declines the value's type.
    #[inline(never)]
    pub fn converted_values(&mut self, value: Value) -> Outcome<Replacements> {
        let wanted = Types::from(self.convert_types(value.ty(self))?);
        let mut current = Replacements::new();
        self.state.resolve(value, &mut current);
        if current.iter().map(|value| value.ty(self)).eq(wanted.iter().copied()) {
            return Ok(current);
        }
        Ok(self.target_cast(value.loc(self), current, wanted))
    }

    /// The one replacement of a value. See [`Rewriter::converted_values`].
    ///
    /// # Errors
    /// As [`Rewriter::convert_type`].
    #[inline]
    pub fn converted_value(&mut self, value: Value) -> Outcome<Value> {
        let wanted = self.converted_type_of(value)?;
        match self.state.resolve_single(value) {
            Some(current) if current.ty(self) == wanted => Ok(current),
            _ => self.cast_value(value),
        }
    }

    #[cold]
    fn cast_value(&mut self, value: Value) -> Outcome<Value> {
        Ok(self.converted_values(value)?[0])
    }

    fn target_cast(&mut self, loc: Loc, inputs: Replacements, to: Types) -> Replacements {
        if to.is_empty() {
            return Replacements::new();
        }
        // A cast follows its inputs and serves all users, if there is such a place.
        let shared_point = casts::after_all(self, &inputs);
        let key = CastKey(inputs, to);
        if let Some(earlier) = self.state.recall(&key)
            && !earlier.is_erased(self)
        {
            return earlier.results(self).collect();
        }
        let at = shared_point.unwrap_or(self.builder.at);
        let cast = self.placeholder(Materialization::Target, at, loc, &key.0, &key.1);
        if shared_point.is_some() {
            self.state.remember(key, cast);
        }
        cast.results(self).collect()
    }

    /// Creates a cast that is resolved when the conversion commits.
    pub(crate) fn placeholder(
        &mut self,
        kind: Materialization,
        at: InsertPoint,
        loc: Loc,
        inputs: &[Value],
        to: &[Type],
    ) -> Op {
        let cast = casts::create(&mut self.builder.builder(at, loc), inputs, to);
        self.state.set_status(cast, Status::Placeholder(kind));
        cast
    }

    /// Replaces each result of an op by one value, of any type. The op is erased, and its uses
    /// change, only when the conversion commits.
    ///
    /// Unless there is one replacement per result, the pattern counts as having declined.
    #[inline(never)]
    pub fn replace_on_commit(&mut self, op: Op, values: &[Value]) {
        self.replace_op_with_many(op, values.iter().map(std::slice::from_ref));
    }

    /// As [`Rewriter::replace_on_commit`], with any number of values for each result.
    #[inline]
    pub fn replace_op_with_many<L: AsRef<[Value]>>(
        &mut self,
        op: Op,
        lists: impl IntoIterator<Item = L, IntoIter: ExactSizeIterator>,
    ) {
        let results = op.results(self);
        let lists = lists.into_iter();
        if results.len() != lists.len() {
            self.state.refusal = Some("would get too many or too few replacements");
            return;
        }
        for (result, list) in results.zip(lists) {
            self.state.map(result, list.as_ref());
        }
        self.state.set_status(op, Status::Replaced);
    }

    /// Erases an op when the conversion commits. By then, nothing may use those of its results
    /// that haven't been [replaced](Rewriter::replace_value).
    pub fn erase_on_commit(&mut self, op: Op) {
        for result in op.results(self) {
            if !self.state.is_mapped(result) {
                self.state.map(result, &[]);
            }
        }
        self.state.set_status(op, Status::Replaced);
    }

    /// Replaces a value in all of its uses by other values, of any types.
    pub fn replace_value(&mut self, value: Value, replacements: &[Value]) {
        self.state.map(value, replacements);
    }

    /// Gives a block new arguments, as one conversion per old argument says, and then `extra` ones.
    /// The branches to the block are the caller's to convert.
    ///
    /// Unless there is one conversion per argument, the pattern counts as having declined.
    pub fn apply_signature(&mut self, block: Block, conversions: &[ArgConversion], extra: &[Type]) {
        let old_args = Replacements::from(block.args(self));
        if old_args.len() != conversions.len() {
            self.state.refusal = Some("would get too many or too few conversions of arguments");
            return;
        }
        self.retain_args(block, |_| false);
        for (old, conversion) in old_args.into_iter().zip(conversions) {
            let loc = old.loc(self);
            let replacements = match conversion {
                ArgConversion::Types(types) => {
                    types.iter().map(|&ty| self.add_arg(block, ty, loc)).collect()
                }
                ArgConversion::Replaced(values) => values.clone(),
            };
            self.state.map(old, &replacements);
        }
        let loc = self.builder.loc;
        extra.iter().for_each(|&ty| _ = self.add_arg(block, ty, loc));
    }

    /// Converts the types of a block's arguments.
    ///
    /// # Errors
    /// If a type can't be converted.
    pub fn convert_block(&mut self, block: Block) -> Outcome {
        let mut conversions = smallvec::SmallVec::<[_; 4]>::new();
        let mut changes = false;
        for index in 0..block.args(self).len() {
            let ty = block.args(self)[index].ty(self);
            let types = Types::from(self.convert_types(ty)?);
            changes |= types[..] != [ty];
            conversions.push(ArgConversion::Types(types));
        }
        if changes {
            self.apply_signature(block, &conversions, &[]);
        }
        Ok(())
    }

    /// Converts the types of the arguments of each block in a region.
    ///
    /// # Errors
    /// If a type can't be converted.
    pub fn convert_region(&mut self, region: Region) -> Outcome {
        let mut next = region.entry(self);
        while let Some(block) = next {
            self.convert_block(block)?;
            next = block.next(self);
        }
        Ok(())
    }

    /// Moves a block's ops to a place, replaces its arguments by `args` of any types, and
    /// removes it.
    ///
    /// # Errors
    /// Unless there is one value for each argument.
    pub fn inline_converted_block(
        &mut self,
        block: Block,
        args: &[Value],
        to: InsertPoint,
    ) -> Outcome {
        require!(block.args(self).len() == args.len(), "has the wrong number of block arguments");
        let replaced = |&arg| ArgConversion::Replaced([arg].into_iter().collect());
        self.apply_signature(block, &Vec::from_iter(args.iter().map(replaced)), &[]);
        self.move_ops(block, to);
        self.move_block(block, BlockPoint::Detached);
        Ok(())
    }

    /// Keeps something for the patterns of later ops. It is forgotten if this pattern is undone.
    pub fn remember<K: MemoKey>(&mut self, key: K, value: K::Value) {
        self.state.remember(key, value);
    }

    /// What a pattern has [remembered](Rewriter::remember) under a key.
    pub fn recall<K: MemoKey>(&self, key: &K) -> Option<K::Value> {
        self.state.recall(key)
    }
}

/// These hide the methods of `Ir` with the same names, so that no call means "at once" or "on
/// commit" by the type of its receiver without a warning.
#[doc(hidden)]
impl<C: TypeConverter> Rewriter<'_, C> {
    #[deprecated(note = "use `erase_on_commit`, or `Ir::erase_op(rewriter, ..)` to act at once")]
    pub fn erase_op(&mut self, op: Op) {
        self.erase_on_commit(op);
    }

    #[deprecated(
        note = "use `replace_on_commit`, or `Ir::replace_op(rewriter, ..)` to act at once"
    )]
    pub fn replace_op(&mut self, op: Op, values: &[Value]) {
        self.replace_on_commit(op, values);
    }

    #[deprecated(note = "use `inline_converted_block`, or `Ir::inline_block(rewriter, ..)`")]
    pub fn inline_block(&mut self, block: Block, args: &[Value], to: InsertPoint) -> Outcome {
        self.inline_converted_block(block, args, to)
    }
}

impl<'a, C> Deref for Rewriter<'a, C> {
    type Target = Builder<'a>;

    #[inline]
    fn deref(&self) -> &Builder<'a> {
        &self.builder
    }
}

impl<C> DerefMut for Rewriter<'_, C> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.builder
    }
}
