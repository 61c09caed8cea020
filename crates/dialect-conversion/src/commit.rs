//! Carrying out the replacements of a conversion, and resolving the casts that remain.

use gyre_ir_core::{Definition, InsertPoint, Op, Type, Value};

use crate::casts;
use crate::failure::{ConversionError, Unresolved};
use crate::rewriter::Rewriter;
use crate::state::Status;
use crate::types::{Materialization, Replacements, TypeConverter, Types};

impl<C: TypeConverter> Rewriter<'_, C> {
    /// Makes the IR say what the conversion has so far only recorded.
    pub(crate) fn finish(&mut self) -> Result<(), ConversionError> {
        // Erasing goes first. Any use that is left then is one that matters.
        for index in 0..self.state.marked.len() {
            let op = self.state.marked[index];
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
            Vec::from_iter(self.state.marked.iter().copied().filter(is_placeholder));
        casts::reconcile(self, &mut placeholders);
        placeholders.into_iter().try_for_each(|cast| self.materialize(cast))
    }

    fn redirect_uses(&mut self, value: Value) {
        let (ty, mut stand_ins) = (value.ty(self), Replacements::new());
        self.state.resolve(value, &mut stand_ins);
        match stand_ins[..] {
            [only] if only.ty(self) == ty => self.replace_uses(value, only),
            [] => self.cast_nothing_for_each_use(value, ty),
            _ => {
                let at = casts::after_all(self, &stand_ins).expect("there are stand-ins");
                let cast = self.source_cast(value, at, &stand_ins, ty);
                self.replace_uses(value, cast);
            }
        }
    }

    fn cast_nothing_for_each_use(&mut self, value: Value, ty: Type) {
        for operand in Vec::from_iter(value.uses(self)) {
            let cast = self.source_cast(value, InsertPoint::Before(operand.user(self)), &[], ty);
            self.set_use(operand, cast);
        }
    }

    fn source_cast(&mut self, value: Value, at: InsertPoint, inputs: &[Value], ty: Type) -> Value {
        let kind = match value.definition(self) {
            Definition::Result(..) => Materialization::Source,
            Definition::Arg(..) => Materialization::Argument,
        };
        self.builder.loc = value.loc(self);
        self.placeholder(kind, at, inputs, &[ty]).result(self)
    }

    /// Asks the converter for the real ops in place of a cast that is needed.
    fn materialize(&mut self, cast: Op) -> Result<(), ConversionError> {
        let Status::Placeholder(kind) = self.state.status(cast) else { return Ok(()) };
        let inputs = Replacements::from(cast.operands(self));
        let to: Types = cast.results(self).types(self).collect();
        let converter = self.converter();
        let values = converter.materialize(&mut self.builder_before(cast), kind, &inputs, &to);
        match values
            .filter(|values| values.iter().map(|value| value.ty(self)).eq(to.iter().copied()))
        {
            Some(values) => {
                self.builder.replace_op(cast, &values);
                Ok(())
            }
            None => Err(ConversionError::Unresolved(Unresolved::new(self, cast, kind))),
        }
    }
}
