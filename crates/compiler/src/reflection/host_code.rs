//! Reads the launches and the plans of the host's functions, and adds them to the binaries.

use std::collections::{HashMap, HashSet};

use gyre_gpu::{LaunchFunc, host_ops};
use gyre_ir_core::{Effects, Function, Ir, Name, Op, Type, Value};

use super::host_values::{HostValues, is_allocation};
use super::{Argument, EntryPoint, HostValue, Launch, Plan, Step};
use crate::Binary;
use crate::host::device_modules;

/// What the host's code says, from between resolving its launches and erasing them.
#[derive(Default)]
pub(crate) struct HostCode {
    launches: Vec<(Kernel, Launch)>,
    plans: Vec<Plan>,
}

/// The position of a binary, and the name of one of its entry points.
type Kernel = (usize, String);

/// The position of each `gpu.module`'s binary, by the module's symbol table and its name there.
type Modules = HashMap<(Op, Name), usize>;

impl HostCode {
    pub(crate) fn of(ir: &Ir, root: Op) -> Self {
        let mut modules = Modules::new();
        for (position, op) in device_modules(ir, root).into_iter().enumerate() {
            if let Some(module) = op.get::<gyre_gpu::Module>(ir)
                && let Some(table) = op.ancestors(ir).nth(1)
            {
                modules.insert((table, module.sym_name(ir)), position);
            }
        }
        let mut code = Self::default();
        let mut seen = HashSet::new();
        for launch in host_ops(ir, root).filter(|op| op.is::<LaunchFunc>(ir)) {
            if let Some(function) = launch.enclosing::<Function>(ir)
                && seen.insert(*function)
            {
                code.add_function(ir, function, &modules);
            }
        }
        code
    }

    fn add_function(&mut self, ir: &Ir, function: Function, modules: &Modules) {
        let Some(entry) = function.entry(ir) else { return };
        let mut values = HostValues::new(entry.args(ir));
        for op in host_ops(ir, *function) {
            values.visit(ir, op);
            if let Some(op) = op.get::<LaunchFunc>(ir)
                && op.enclosing::<Function>(ir).is_some_and(|around| *around == *function)
                && let Some(kernel) = launched_kernel(ir, op, modules)
            {
                let launch = Launch {
                    function: function.sym_name(ir).as_str(ir).to_owned(),
                    grid: op.grid(ir).map(|count| values.get(count)),
                    block_size: op.block_size(ir).map(|size| values.get(size)),
                    arguments: op.args(ir).iter().map(|&arg| values.get(arg)).collect(),
                };
                self.launches.push((kernel, launch));
            }
        }
        self.plans.extend(plan(ir, function, values, modules));
    }

    /// Gives each kernel its launches, and each plan to the binary of its first step.
    pub(crate) fn add_to(self, binaries: &mut [Binary]) {
        let mut positions = HashMap::new();
        for (binary, Binary { reflection, .. }) in binaries.iter().enumerate() {
            for (position, entry) in reflection.entry_points.iter().enumerate() {
                positions.insert((binary, entry.name.clone()), position);
            }
        }
        for (kernel, launch) in self.launches {
            if let Some(&position) = positions.get(&kernel) {
                binaries[kernel.0].reflection.entry_points[position].launches.push(launch);
            }
        }
        for mut plan in self.plans {
            let entries = plan.steps.iter().map(|step| {
                let position = *positions.get(&(step.binary, step.kernel.clone()))?;
                let entry = &binaries[step.binary].reflection.entry_points[position];
                Some(entry).filter(|entry| can_run(entry, step))
            });
            if let Some(entries) = entries.collect::<Option<Vec<_>>>() {
                adopt_elements(&mut plan, &entries);
                binaries[plan.steps[0].binary].reflection.plans.push(plan);
            }
        }
    }
}

fn launched_kernel(ir: &Ir, launch: LaunchFunc, modules: &Modules) -> Option<Kernel> {
    let path = launch.kernel(ir);
    let binary = *modules.get(&(launch.nearest_symbol_table(ir)?, path.root))?;
    Some((binary, path.leaf().as_str(ir).to_owned()))
}

/// A function's plan, unless it does something that a plan can't say.
fn plan(ir: &Ir, function: Function, values: HostValues, modules: &Modules) -> Option<Plan> {
    let entry = function.entry(ir)?;
    let mut steps = Vec::new();
    for op in entry.ops(ir) {
        match op.get::<LaunchFunc>(ir) {
            Some(launch) => steps.push(step(ir, launch, &values, modules)?),
            None if needs_no_step(ir, op, &values) => {}
            None => return None,
        }
    }
    let parameter = |arg: &Value| {
        let name = arg.loc(ir).argument_name(ir).map(|name| name.as_str(ir));
        Some(Argument::new(ir, name, arg.ty(ir), Type::I32)).filter(|it| it.element.is_some())
    };
    let plan = Plan {
        function: function.sym_name(ir).as_str(ir).to_owned(),
        parameters: entry.args(ir).iter().map(parameter).collect::<Option<_>>()?,
        scratch: values.scratch.into_iter().collect::<Option<_>>()?,
        steps,
    };
    Some(plan).filter(|plan| !plan.steps.is_empty())
}

fn step(ir: &Ir, launch: LaunchFunc, values: &HostValues, modules: &Modules) -> Option<Step> {
    if launch.cluster(ir).is_some() || launch.shared_memory_size(ir).is_some() {
        return None;
    }
    let (binary, kernel) = launched_kernel(ir, launch, modules)?;
    let axes = |[x, y, z]: [Value; 3]| Some([values.get(x)?, values.get(y)?, values.get(z)?]);
    Some(Step {
        binary,
        module: launch.kernel(ir).root.as_str(ir).to_owned(),
        kernel,
        grid: axes(launch.grid(ir))?,
        block_size: axes(launch.block_size(ir))?,
        arguments: launch.args(ir).iter().map(|&arg| values.get(arg)).collect::<Option<_>>()?,
    })
}

/// Whether allocating the scratch buffers and launching in order does all that an op does.
fn needs_no_step(ir: &Ir, op: Op, values: &HostValues) -> bool {
    let is_scratch = |buffer| matches!(values.get(buffer), Some(HostValue::Scratch(_)));
    if let Some(dealloc) = op.get::<gyre_memref::Dealloc>(ir) {
        return is_scratch(dealloc.memref(ir));
    }
    if let Some(dealloc) = op.get::<gyre_gpu::Dealloc>(ir) {
        return is_scratch(dealloc.memref(ir));
    }
    if op.is::<gyre_func::Return>(ir) {
        return op.operands(ir).is_empty();
    }
    let only_computes =
        op.regions(ir).is_empty() && op.is_removable(ir) && op.effects(ir) < Effects::Reads;
    only_computes
        || is_allocation(ir, op)
        || op.is::<gyre_gpu::Wait>(ir)
        || op.is::<gyre_gpu::Registration>(ir)
}

/// Whether a kernel was compiled for a step's block size, and for the buffers that it passes twice.
fn can_run(entry: &EntryPoint, step: &Step) -> bool {
    let is_block_size =
        |size: [u32; 3]| size.map(|count| HostValue::Integer(count.into())) == step.block_size;
    if entry.arguments.len() != step.arguments.len()
        || !entry.workgroup_size.is_none_or(is_block_size)
    {
        return false;
    }
    let mut uses = HashMap::<&HostValue, usize>::new();
    for value in &step.arguments {
        *uses.entry(value).or_default() += 1;
    }
    entry.bindings.iter().all(|binding| {
        let is_scalar = entry.arguments[binding.argument].layout.is_none();
        is_scalar || binding.may_alias || uses[&step.arguments[binding.argument]] == 1
    })
}

/// Takes the elements of a plan's buffers from its kernels, whose target says how wide `index` is.
fn adopt_elements(plan: &mut Plan, entries: &[&EntryPoint]) {
    for (step, entry) in plan.steps.iter().zip(entries) {
        for (value, argument) in step.arguments.iter().zip(&entry.arguments) {
            let (Some(element), Some(_)) = (&argument.element, &argument.layout) else { continue };
            match *value {
                HostValue::Parameter(at) => plan.parameters[at].element = Some(element.clone()),
                HostValue::Scratch(at) => plan.scratch[at].element = element.clone(),
                _ => {}
            }
        }
    }
}
