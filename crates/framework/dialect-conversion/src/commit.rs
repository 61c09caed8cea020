//! Carrying out the replacements of a conversion, and resolving the casts that remain.

use gyre_ir_core::{Definition, InsertPoint, Op, Value};

use crate::casts;
use crate::failure::{ConversionError, Unresolved};
use crate::rewriter::Rewriter;
use crate::state::Status;
use crate::types::{Materialization, Replacements, TypeConverter, Types};

impl<C: TypeConverter> Rewriter<'_, C> {
    /// Makes the IR say what the conversion has so far only recorded.
    pub(crate) fn finish(&mut self) -> Result<(), ConversionError> {
        // Erasing goes first. Any use that is left then is one that matters.
        for &(op, _) in &self.state.marked {
            if self.state.status(op) == Status::Replaced && !op.is_erased(self) {
                self.builder.erase_op(op);
            }
        }
        for index in 0..self.state.mapped.len() {
            let value = self.state.mapped[index];
            if value.is_used(self) {
                self.redirect_uses(value);
            }
        }
        let is_placeholder = |op: &Op| matches!(self.state.status(*op), Status::Placeholder(_));
        let mut placeholders =
            Vec::from_iter(self.state.marked.iter().map(|entry| entry.0).filter(is_placeholder));
        casts::reconcile(self, &mut placeholders);
        placeholders.into_iter().try_for_each(|cast| self.materialize(cast))
    }

    fn redirect_uses(&mut self, value: Value) {
        let mut replacements = Replacements::new();
        self.state.resolve(value, &mut replacements);
        if let [only] = replacements[..]
            && only.ty(self) == value.ty(self)
        {
            self.replace_uses(value, only);
        } else if let Some(at) = casts::after_all(self, &replacements) {
            let cast = self.source_cast(value, at, &replacements);
            self.replace_uses(value, cast);
        } else {
            for operand in Vec::from_iter(value.uses(self)) {
                let at = InsertPoint::Before(operand.user(self));
                let cast = self.source_cast(value, at, &replacements);
                self.set_use(operand, cast);
            }
        }
    }

    fn source_cast(&mut self, value: Value, at: InsertPoint, replacements: &[Value]) -> Value {
        let kind = match value.definition(self) {
            Definition::Result(..) => Materialization::Source,
            Definition::Arg(..) => Materialization::Argument,
        };
        self.placeholder(kind, at, value.loc(self), replacements, &[value.ty(self)]).result(self)
    }

    /// Asks the converter for the real ops in place of a cast that is needed.
    fn materialize(&mut self, cast: Op) -> Result<(), ConversionError> {
        let Status::Placeholder(kind) = self.state.status(cast) else { return Ok(()) };
        // Its only user may have been a cast that was materialized without looking at it.
        if !cast.is_used(self) {
            self.builder.erase_op(cast);
            return Ok(());
        }
        let inputs = Replacements::from(cast.operands(self));
        let to: Types = cast.results(self).types(self).collect();
        let converter = self.converter();
        let values = converter.materialize(&mut self.builder_before(cast), kind, &inputs, &to);
        match values {
            Some(values) if values.iter().map(|value| value.ty(self)).eq(to.iter().copied()) => {
                self.builder.replace_op(cast, &values);
                Ok(())
            }
            _ => Err(ConversionError::Unresolved(Unresolved::new(self, cast, kind))),
        }
    }
}
