//! Ops that differ only in which row of some arrays they read.
//!
//! A model may keep the weights of all its layers in one array. Layer 3 then reads
//! `weights[3, i, j]`. For the layers to share a kernel, that kernel takes the 3 as an argument.

use gyre_arith::{Constant, MaxSI, MinSI};
use gyre_ir_core::builtin::UnrealizedCast;
use gyre_ir_core::{InsertPoint, Ir, Op, Type, Use, Value};
use gyre_linalg::Structured;
use gyre_memref::Load;

/// The constant that is the first index of some loads in an op.
#[derive(Debug)]
pub(crate) struct Row {
    pub number: i64,
    /// How many rows the shortest of the arrays has.
    count: i64,
}

/// A row whose number a lowering can't see, since that would copy it into the kernel.
pub(crate) struct HiddenRow {
    cast: Op,
}

impl Row {
    /// `None` unless all the loads that choose a row choose the same one.
    pub fn of(ir: &Ir, op: Structured) -> Option<Self> {
        let mut rows = choices(ir, op).filter_map(|index| Self::chosen_by(ir, index));
        let mut common = rows.next()?;
        for row in rows {
            if row.number != common.number {
                return None;
            }
            common.count = common.count.min(row.count);
        }
        Some(common)
    }

    /// The row that an operand chooses, if it is the constant first index of a load.
    fn chosen_by(ir: &Ir, operand: Use) -> Option<Self> {
        let load = operand.user(ir).get::<Load>(ir).filter(|_| operand.position(ir) == 1)?;
        let number = operand.value(ir).constant(ir)?.as_int(ir)?.signed();
        let count = load.memref(ir).ty(ir).shape(ir)?[0].as_static()?;
        (count > 1 && (0..count).contains(&number)).then_some(Self { number, count })
    }

    pub fn is_chosen_by(&self, ir: &Ir, operand: Use) -> bool {
        Self::chosen_by(ir, operand).is_some_and(|row| row.number == self.number)
    }

    /// Its number, as a new constant before an op.
    pub fn as_constant(&self, ir: &mut Ir, op: Structured) -> Value {
        Constant::index(&mut ir.builder_before(*op), self.number)
    }

    /// Makes an op take the row from a cast of its constant.
    pub fn hide(&self, ir: &mut Ir, op: Structured, constant: Value) -> HiddenRow {
        let chosen = Vec::from_iter(choices(ir, op).filter(|&index| self.is_chosen_by(ir, index)));
        let cast = UnrealizedCast::create(&mut ir.builder_before(*op), &[constant], &[Type::INDEX]);
        let hidden = cast.result(ir);

        // The clamp changes nothing. It gives the index a range, which simplifies addresses.
        let (start, loc) = (InsertPoint::start(ir, op.body(ir)), op.loc(ir));
        let b = &mut ir.builder(start, loc);
        let [first, last] = [0, self.count - 1].map(|number| Constant::index(b, number));
        let natural = MaxSI::build(b, hidden, first);
        let clamped = MinSI::build(b, natural, last);
        chosen.into_iter().for_each(|index| ir.set_use(index, clamped));
        HiddenRow { cast: *cast }
    }
}

impl HiddenRow {
    pub fn reveal(self, ir: &mut Ir) {
        let constant = self.cast.operands(ir)[0];
        ir.replace_op(self.cast, &[constant]);
    }
}

/// The first index of each load in an op.
fn choices(ir: &Ir, op: Structured) -> impl Iterator<Item = Use> {
    op.walk(ir).filter(|op| op.is::<Load>(ir)).filter_map(|load| load.operand_uses(ir).nth(1))
}
