//! Casts that only change the signedness of integers. TOSA and StableHLO leave them wherever a
//! program has unsigned numbers.

use gyre_elemental::{Expr, is_tensor};
use gyre_ir_core::builtin::UnrealizedCast;
use gyre_ir_core::types::{IntegerType, Signedness, VectorType};
use gyre_ir_core::{Ir, Op, Result, Type};
use gyre_linalg::element_type;
use gyre_tensor::{Bitcast, changes_only_signedness};
use gyre_vector::{self as vector, FromElements, ToElements};

use crate::sweep::Sweep;

impl Sweep<'_, '_> {
    pub fn unrealized_cast(&mut self, op: UnrealizedCast) -> Result {
        if self.gives_tensors(*op) && changes_only_signedness(self.ir, op) {
            self.reinterpret(*op)?;
        }
        Ok(())
    }

    pub fn bitcast(&mut self, op: Bitcast) -> Result {
        self.reinterpret(*op)
    }

    fn reinterpret(&mut self, op: Op) -> Result {
        let input = op.operands(self.ir)[0];
        let to = element_type(self.ir, op.result(self.ir).ty(self.ir));
        let shape = self.shape(input);
        self.replace(op, &shape, |sweep, point| Ok(with_same_bits(sweep.element(input, point), to)))
    }
}

/// `arith.bitcast` takes only signless integers.
fn with_same_bits(mut number: Expr, to: Type) -> Expr {
    let graph = number.graph();
    let signless = |ty: Type| match ty.get::<IntegerType>(graph.context()) {
        Some(&it) => graph.context().ty(IntegerType { signedness: Signedness::Signless, ..it }),
        None => ty,
    };
    let steps = [
        (UnrealizedCast::KIND, signless(number.ty())),
        (gyre_arith::Bitcast::KIND, signless(to)),
        (UnrealizedCast::KIND, to),
    ];
    for (cast, ty) in steps {
        if number.ty() != ty {
            number = graph.apply(cast, &[number], ty);
        }
    }
    number
}

/// Replaces such casts of single integers by `vector.bitcast`, which kernels have for any integers.
pub(crate) fn realize_casts(ir: &mut Ir, function: Op) {
    let casts = function.walk(ir).filter_map(|op| op.get::<UnrealizedCast>(ir));
    for cast in Vec::from_iter(casts.filter(|&cast| changes_only_signedness(ir, cast))) {
        let (input, to) = (cast.inputs(ir)[0], cast.result(ir).ty(ir));
        if is_tensor(ir, to) {
            continue;
        }
        let b = &mut ir.builder_before(*cast);
        let [before, after] = [input.ty(b), to].map(|ty| b.ty(VectorType::flat(1, ty)));
        let lane = b.build(FromElements::KIND, &[input], before);
        let lane = b.build(vector::Bitcast::KIND, &[lane], after);
        let number = b.build(ToElements::KIND, &[lane], to);
        ir.replace_op(*cast, &[number]);
    }
}
