//! Follows a host's function from its start to its end, and lists what it does.

use gyre_gpu::LaunchFunc;
use gyre_ir_core::{Block, Effects, Function, Ir, Op, Traits, Type, Value, recursive};
use {gyre_affine as affine, gyre_gpu as gpu, gyre_memref as memref, gyre_scf as scf};

use super::Symbols;
use super::values::{HostValues, is_allocation};
use crate::reflection::{Argument, HostValue, Operator, Plan, PlannedLaunch, Step};

/// How many ops the loops of a program may add to its plans, in all.
pub(super) const UNROLLED_OPS: usize = 1 << 17;

/// What the values of a terminator are known to be.
type Yielded = Vec<Option<HostValue>>;

struct Planner<'a> {
    values: HostValues<'a>,
    steps: Vec<Step>,
    budget: &'a mut usize,
}

/// A function's plan, unless it does what a plan can't say, or its loops overrun a budget.
pub(super) fn plan(
    ir: &Ir,
    symbols: &Symbols,
    function: Function,
    budget: &mut usize,
) -> Option<Plan> {
    let entry = function.entry(ir)?;
    let values = HostValues::new(ir, symbols, entry.args(ir));
    let mut planner = Planner { values, steps: Vec::new(), budget };
    let results = planner.block(entry)?;
    let parameter = |arg: &Value| {
        let name = arg.loc(ir).argument_name(ir).map(|name| name.as_str(ir));
        Some(Argument::new(ir, name, arg.ty(ir), Type::I32)).filter(|it| it.element.is_some())
    };
    Some(Plan {
        function: function.sym_name(ir).as_str(ir).to_owned(),
        parameters: entry.args(ir).iter().map(parameter).collect::<Option<_>>()?,
        scratch: planner.values.scratch.into_iter().collect::<Option<_>>()?,
        steps: planner.steps,
        results: results.into_iter().collect::<Option<_>>()?,
    })
}

impl Planner<'_> {
    #[recursive]
    fn block(&mut self, block: Block) -> Option<Yielded> {
        let ir = self.values.ir;
        for op in block.ops(ir) {
            if op.has(ir, Traits::TERMINATOR) {
                return op.edges(ir).is_empty().then(|| self.values.get_all(op.operands(ir)));
            } else if op.regions(ir).is_empty() {
                self.values.visit(op);
                self.add_step(op)?;
            } else {
                let yielded = self.control_flow(op)?;
                self.bind(op.results(ir), yielded);
            }
        }
        None
    }

    fn bind(&mut self, values: impl IntoIterator<Item = Value>, descriptions: Yielded) {
        for (value, description) in values.into_iter().zip(descriptions) {
            self.values.set(value, description);
        }
    }

    /// Follows a branch or a loop whose way is known.
    fn control_flow(&mut self, op: Op) -> Option<Yielded> {
        let (ir, values) = (self.values.ir, &self.values);
        let constant = |value| values.get(value)?.as_integer();
        if let Some(branch) = op.get::<scf::If>(ir) {
            let is_taken = constant(branch.condition(ir))? != 0;
            let region = if is_taken { branch.then_region(ir) } else { branch.else_region(ir) };
            return region.entry(ir).map_or(Some(Vec::new()), |block| self.block(block));
        }
        if let Some(op) = op.get::<scf::For>(ir) {
            let range = [constant(op.lower(ir))?, constant(op.upper(ir))?, constant(op.step(ir))?];
            if op.unsigned(ir) && range.iter().any(|number| number.is_negative()) {
                return None;
            }
            return self.unroll(op.body_block(ir), range, op.inits(ir));
        }
        let op = op.get::<affine::For>(ir)?;
        let lower = values.extreme(Operator::MaxS, &op.lower(ir), op.lower_inputs(ir))?;
        let upper = values.extreme(Operator::MinS, &op.upper(ir), op.upper_inputs(ir))?;
        let range = [lower.as_integer()?, upper.as_integer()?, op.step(ir)];
        self.unroll(op.body_block(ir), range, op.inits(ir))
    }

    fn unroll(&mut self, body: Block, range: [i64; 3], inits: &[Value]) -> Option<Yielded> {
        let (ir, [lower, upper, step]) = (self.values.ir, range);
        let counters = (lower..upper).step_by(usize::try_from(step).ok().filter(|&it| it > 0)?);
        let size: usize = body.ops(ir).map(|op| op.walk(ir).count()).sum();
        *self.budget = self.budget.checked_sub(counters.size_hint().0.checked_mul(size)?)?;
        let (&counter, carried) = body.args(ir).split_first()?;
        let mut yielded = self.values.get_all(inits);
        for number in counters {
            self.values.set(counter, Some(HostValue::Integer(number)));
            self.bind(carried.iter().copied(), yielded);
            yielded = self.block(body)?;
        }
        Some(yielded)
    }

    /// Adds the step that an op needs, if any. `None` if no step does what the op does.
    fn add_step(&mut self, op: Op) -> Option<()> {
        let (ir, values) = (self.values.ir, &self.values);
        let step = if let Some(launch) = op.get::<LaunchFunc>(ir) {
            Step::Launch(Box::new(self.launch(launch)?))
        } else if let Some([source, target]) = copied(ir, op) {
            if !values.is_contiguous(source) || !values.is_contiguous(target) {
                return None;
            }
            Step::Copy { source: values.get(source)?, target: values.get(target)? }
        } else if let Some(buffer) = freed(ir, op) {
            let &HostValue::Scratch(scratch) = values.get(buffer)?.buffer() else { return None };
            Step::Free { scratch }
        } else if let Some(assert) = op.get::<gyre_cf::Assert>(ir) {
            let condition = values.get(assert.condition(ir))?;
            if condition == HostValue::Integer(1) {
                return Some(());
            }
            Step::Assert { condition, message: assert.message(ir).as_str(ir).to_owned() }
        } else {
            return needs_no_step(ir, op).then_some(());
        };
        self.steps.push(step);
        Some(())
    }

    fn launch(&self, launch: LaunchFunc) -> Option<PlannedLaunch> {
        let (ir, values) = (self.values.ir, &self.values);
        if launch.cluster(ir).is_some() || launch.shared_memory_size(ir).is_some() {
            return None;
        }
        let (binary, kernel) = values.symbols.kernel(ir, launch)?;
        let axes = |[x, y, z]: [Value; 3]| Some([values.get(x)?, values.get(y)?, values.get(z)?]);
        Some(PlannedLaunch {
            binary,
            module: launch.kernel(ir).root.as_str(ir).to_owned(),
            kernel,
            grid: axes(launch.grid(ir))?,
            block_size: axes(launch.block_size(ir))?,
            arguments: values.get_all(launch.args(ir)).into_iter().collect::<Option<_>>()?,
        })
    }
}

/// The source and the target of a copy.
fn copied(ir: &Ir, op: Op) -> Option<[Value; 2]> {
    let of_gpu = || op.get::<gpu::Memcpy>(ir).map(|it| [it.source(ir), it.target(ir)]);
    op.get::<memref::CopyElements>(ir).map(|it| [it.source(ir), it.target(ir)]).or_else(of_gpu)
}

fn freed(ir: &Ir, op: Op) -> Option<Value> {
    let of_gpu = || op.get::<gpu::Dealloc>(ir).map(|it| it.memref(ir));
    op.get::<memref::Dealloc>(ir).map(|it| it.memref(ir)).or_else(of_gpu)
}

fn needs_no_step(ir: &Ir, op: Op) -> bool {
    let only_computes = op.is_removable(ir) && op.effects(ir) < Effects::Reads;
    only_computes
        || is_allocation(ir, op)
        || op.is::<gpu::Wait>(ir)
        || op.is::<gpu::Registration>(ir)
}
