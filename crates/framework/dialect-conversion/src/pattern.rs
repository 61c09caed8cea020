//! Conversion patterns, and sets of them.

use std::fmt;
use std::sync::Arc;

use gyre_ir_core::{DeclaredOp, Op, OpKind, Value};
use gyre_rewrite_driver::{Benefit, ByBenefit, Replacement, function_name};
use smallvec::SmallVec;

use crate::reason::Outcome;
use crate::rewriter::Rewriter;
use crate::types::{Replacements, TypeConverter};

type Convert<C> = dyn Fn(&mut Rewriter<C>, Op) -> Outcome + Send + Sync;

/// A function that replaces an op by ops that are closer to the target, or changes it in place.
///
/// It takes a [`Rewriter`], the op, and the op's converted operands. It returns the values that
/// replace the op's results, or `()` if it has dealt with the op itself, or else the
/// [reason](crate::Reason) why it declines. It may decline at any point.
pub struct ConversionPattern<C> {
    name: fn() -> &'static str,
    benefit: Benefit,
    /// `None` for a pattern that is tried on every op.
    kinds: Option<SmallVec<[OpKind; 1]>>,
    may_recurse: bool,
    convert: Box<Convert<C>>,
}

impl<C> fmt::Debug for ConversionPattern<C> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("ConversionPattern")
            .field("name", &(self.name)())
            .field("benefit", &self.benefit)
            .field("kinds", &self.kinds)
            .finish_non_exhaustive()
    }
}

impl<C: TypeConverter> ConversionPattern<C> {
    /// A pattern for an op or a family, which gets one converted value per operand, by name.
    pub fn new<V: DeclaredOp, R: Replacement, F>(convert: F) -> Self
    where
        F: Fn(&mut Rewriter<C>, V, V::Operands<'_, Value>) -> Outcome<R> + Send + Sync + 'static,
    {
        let pattern = Self::for_kinds(V::KINDS, move |rewriter, op, operands| {
            let op = V::assume(op);
            let operands = op.name_operands(rewriter, operands);
            convert(rewriter, op, operands)
        });
        Self { name: function_name::<F>, ..pattern }
    }

    /// A pattern for an op or a family, which gets any number of converted values per operand.
    pub fn one_to_many<V: DeclaredOp, R: Replacement, F>(convert: F) -> Self
    where
        F: for<'v> Fn(&mut Rewriter<C>, V, V::Operands<'v, &'v [Value]>) -> Outcome<R>,
        F: Send + Sync + 'static,
    {
        let pattern = Self::raw(Some(V::KINDS), move |rewriter, op| {
            let lists = converted_operands(rewriter, op)?;
            let lists: SmallVec<[&[Value]; 4]> = lists.iter().map(|list| &list[..]).collect();
            let op = V::assume(op);
            let operands = op.name_operands(rewriter, &lists);
            convert(rewriter, op, operands)
        });
        Self { name: function_name::<F>, ..pattern }
    }

    /// A pattern for some kinds of op, which gets one converted value per operand, in a list.
    pub fn for_kinds<R: Replacement, F>(kinds: &[OpKind], convert: F) -> Self
    where
        F: Fn(&mut Rewriter<C>, Op, &[Value]) -> Outcome<R> + Send + Sync + 'static,
    {
        let pattern = Self::raw(Some(kinds), move |rewriter, op| {
            let mut operands = SmallVec::new();
            push_single_operands(rewriter, op, &mut operands)?;
            convert(rewriter, op, &operands)
        });
        Self { name: function_name::<F>, ..pattern }
    }

    /// A pattern that converts only the operands that it asks the rewriter for. Without `kinds`,
    /// it is tried on every op.
    pub fn raw<R: Replacement, F>(kinds: Option<&[OpKind]>, convert: F) -> Self
    where
        F: Fn(&mut Rewriter<C>, Op) -> Outcome<R> + Send + Sync + 'static,
    {
        let convert = Box::new(move |rewriter: &mut Rewriter<C>, op| {
            if let Some(values) = convert(rewriter, op)?.values() {
                rewriter.replace_on_commit(op, values);
            }
            Ok(())
        });
        let name = function_name::<F>;
        let kinds = kinds.map(SmallVec::from);
        Self { name, benefit: Benefit::default(), kinds, may_recurse: false, convert }
    }

    /// The same pattern with another benefit.
    pub fn with_benefit(self, benefit: Benefit) -> Self {
        Self { benefit, ..self }
    }

    /// Lets the pattern convert ops that it created itself. Its author promises that this ends.
    pub fn with_bounded_recursion(self) -> Self {
        Self { may_recurse: true, ..self }
    }

    /// The name of the pattern's function.
    pub fn name(&self) -> &'static str {
        (self.name)()
    }

    pub(crate) fn may_recurse(&self) -> bool {
        self.may_recurse
    }

    #[inline]
    pub(crate) fn apply(&self, rewriter: &mut Rewriter<C>, op: Op) -> Outcome {
        (self.convert)(rewriter, op)
    }
}

/// Adds the one converted value of each operand. All patterns share this copy of the code.
#[inline(never)]
fn push_single_operands<C: TypeConverter>(
    rewriter: &mut Rewriter<C>,
    op: Op,
    operands: &mut SmallVec<[Value; 4]>,
) -> Outcome {
    for operand in op.operand_uses(rewriter) {
        operands.push(rewriter.converted_value(operand.value(rewriter))?);
    }
    Ok(())
}

pub(crate) fn converted_operands<C: TypeConverter>(
    rewriter: &mut Rewriter<C>,
    op: Op,
) -> Outcome<SmallVec<[Replacements; 4]>> {
    op.operand_uses(rewriter)
        .map(|operand| rewriter.converted_values(operand.value(rewriter)))
        .collect()
}

/// Conversion patterns for converters of type `C`. One set serves any number of conversions, on
/// any number of threads.
#[derive(Debug)]
pub struct ConversionPatterns<C>(ByBenefit<Arc<ConversionPattern<C>>>);

impl<C> Default for ConversionPatterns<C> {
    fn default() -> Self {
        Self(ByBenefit::default())
    }
}

impl<C: TypeConverter> ConversionPatterns<C> {
    /// No patterns.
    pub fn new() -> Self {
        Self::default()
    }

    /// Applies a crate's `populate` function.
    pub fn with(mut self, populate: impl FnOnce(&mut Self)) -> Self {
        populate(&mut self);
        self
    }

    /// Adds a function as a pattern. See [`ConversionPattern::new`].
    pub fn add<V: DeclaredOp, R: Replacement, F>(&mut self, convert: F) -> &mut Self
    where
        F: Fn(&mut Rewriter<C>, V, V::Operands<'_, Value>) -> Outcome<R> + Send + Sync + 'static,
    {
        self.insert(ConversionPattern::new(convert))
    }

    /// Adds a pattern.
    pub fn insert(&mut self, pattern: ConversionPattern<C>) -> &mut Self {
        let pattern = Arc::new(pattern);
        self.0.insert(pattern.kinds.as_deref(), pattern.benefit, Arc::clone(&pattern));
        self
    }

    /// Whether some pattern is tried on ops of a kind.
    pub fn covers(&self, kind: OpKind) -> bool {
        self.for_kind(kind).next().is_some()
    }

    #[inline]
    pub(crate) fn for_kind(&self, kind: OpKind) -> impl Iterator<Item = &ConversionPattern<C>> {
        self.0.get(kind).map(|pattern| &**pattern)
    }
}
