//! Runs the few ops that the tests use, and fails where a program depends on poison.

use std::collections::HashMap;

use gyre_arith::{AddI, AndI, CmpI, IndexCast, IntPredicate, MulI, Select, ShRUI, XOrI};
use gyre_cf::{Br, CondBr, Switch};
use gyre_ir_core::attrs::IntegerAttr;
use gyre_ir_core::{Block, Function, Ir, Op, Region, Traits, Unit, Value};
use gyre_scf::{If, IndexSwitch, While};
use gyre_ub::Poison;

/// How many values are observed before a program counts as endless.
const LIMIT: usize = 200;

/// `None` is poison.
type Datum = Option<u32>;

/// The operands of each `test.observe` in the one function, and then its results.
pub fn trace(Unit { ir, root }: &Unit, input: u32) -> Vec<u32> {
    let function: Function = root.walk(ir).find_map(|op| op.get(ir)).unwrap();
    let mut machine = Machine { ir, values: HashMap::new(), observed: Vec::new() };
    let results = machine.region(function.body(ir), vec![Some(input)]);
    machine.observed.extend(results.into_iter().flatten().map(|result| result.expect("poison")));
    machine.observed
}

struct Machine<'a> {
    ir: &'a Ir,
    values: HashMap<Value, Datum>,
    observed: Vec<u32>,
}

impl Machine<'_> {
    fn data(&self, values: &[Value]) -> Vec<Datum> {
        values.iter().map(|value| self.values[value]).collect()
    }

    /// The operands of the op that leaves the region, or `None` at the [`LIMIT`].
    fn region(&mut self, region: Region, mut args: Vec<Datum>) -> Option<Vec<Datum>> {
        let Some(mut block): Option<Block> = region.entry(self.ir) else { return Some(vec![]) };
        loop {
            let ir = self.ir;
            self.values.extend(block.args(ir).iter().copied().zip(args));
            for op in block.ops(ir).filter(|op| !op.has(ir, Traits::TERMINATOR)) {
                let results = self.op(op, self.data(op.operands(ir)))?;
                self.values.extend(op.results(ir).zip(results));
            }
            let last = block.last(ir).unwrap();
            let operands = self.data(last.operands(ir));
            let edge = if last.is::<Br>(ir) {
                0
            } else if last.is::<CondBr>(ir) {
                usize::from(operands[0].expect("poison") == 0)
            } else if let Some(switch) = last.get::<Switch>(ir) {
                let flag = operands[0].expect("poison").into();
                switch.values(ir).position(|key| key.unsigned() == flag).map_or(0, |case| case + 1)
            } else {
                return Some(operands);
            };
            (block, args) = (last.edges(ir)[edge].target, self.data(last.edge_args(ir, edge)));
        }
    }

    fn op(&mut self, op: Op, mut operands: Vec<Datum>) -> Option<Vec<Datum>> {
        let ir = self.ir;
        if op.is::<If>(ir) {
            self.region(op.regions(ir)[usize::from(operands[0].expect("poison") == 0)], vec![])
        } else if let Some(switch) = op.get::<IndexSwitch>(ir) {
            let selector = i64::from(operands[0].expect("poison") as i32);
            let case = switch.cases(ir).iter().position(|&key| key == selector);
            self.region(op.regions(ir)[case.map_or(0, |case| case + 1)], vec![])
        } else if let Some(op) = op.get::<While>(ir) {
            loop {
                let mut passed = self.region(op.before(ir), operands)?;
                if passed.remove(0).expect("poison") == 0 {
                    return Some(passed);
                }
                operands = self.region(op.after(ir), passed)?;
            }
        } else if op.name(ir) == "test.observe" {
            self.observed.extend(operands.into_iter().map(|operand| operand.expect("poison")));
            (self.observed.len() < LIMIT).then(Vec::new)
        } else {
            Some(vec![compute(ir, op, &operands)])
        }
    }
}

fn compute(ir: &Ir, op: Op, operands: &[Datum]) -> Datum {
    let operands = operands.iter().copied().collect::<Option<Vec<_>>>()?;
    Some(match operands[..] {
        [] if op.is::<Poison>(ir) => return None,
        [] => op.result(ir).constant(ir)?.get::<IntegerAttr>(ir).unwrap().value.unsigned() as u32,
        [a] if op.is::<IndexCast>(ir) => a,
        [a, b] if op.is::<AddI>(ir) => a.wrapping_add(b),
        [a, b] if op.is::<MulI>(ir) => a.wrapping_mul(b),
        [a, b] if op.is::<AndI>(ir) => a & b,
        [a, b] if op.is::<XOrI>(ir) => a ^ b,
        [a, b] if op.is::<ShRUI>(ir) => a >> b,
        [a, b] if op.get::<CmpI>(ir).map(|op| op.predicate(ir)) == Some(IntPredicate::Eq) => {
            (a == b).into()
        }
        [condition, a, b] if op.is::<Select>(ir) => [b, a][condition as usize],
        _ => panic!("unexpected op {}", op.name(ir)),
    })
}
