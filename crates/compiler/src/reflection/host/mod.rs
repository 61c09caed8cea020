//! Reads the launches and the plans of the host's functions, and adds them to the binaries.

mod integers;
mod planner;
mod symbols;
mod values;
mod views;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use gyre_gpu::{LaunchFunc, host_ops};
use gyre_ir_core::attrs::ElementsAttr;
use gyre_ir_core::{Function, Ir, Op};

use self::symbols::{Kernel, Symbols};
use self::values::HostValues;
use super::{
    Element, EntryPoint, HostValue, Launch, Number, Plan, PlannedLaunch, Reflection, Weight,
    Weights,
};
use crate::Binary;

/// What the host's code says, from between resolving its launches and erasing them.
#[derive(Default)]
pub(crate) struct HostCode {
    launches: Vec<(Kernel, Launch)>,
    plans: Vec<Plan>,
    /// By their names. They have no place in the file yet.
    weights: HashMap<String, (Weight, ElementsAttr)>,
}

impl HostCode {
    pub(crate) fn of(ir: &Ir, root: Op) -> Self {
        let symbols = Symbols::of(ir, root);
        let mut code = Self::default();
        let mut seen = HashSet::new();
        let mut budget = planner::UNROLLED_OPS;
        for launch in host_ops(ir, root).filter(|op| op.is::<LaunchFunc>(ir)) {
            if let Some(function) = launch.enclosing::<Function>(ir)
                && seen.insert(*function)
            {
                code.add_launches(ir, &symbols, function);
                code.plans.extend(planner::plan(ir, &symbols, function, &mut budget));
            }
        }
        for (name, elements) in symbols.weights {
            let unnamed = Weight::describe(ir, &elements).expect("it is a weight");
            code.weights.insert(name.clone(), (Weight { name, ..unnamed }, elements));
        }
        code
    }

    fn add_launches(&mut self, ir: &Ir, symbols: &Symbols, function: Function) {
        let Some(entry) = function.entry(ir) else { return };
        let mut values = HostValues::new(ir, symbols, entry.args(ir));
        for op in host_ops(ir, *function) {
            values.visit(op);
            if let Some(op) = op.get::<LaunchFunc>(ir)
                && op.enclosing::<Function>(ir).is_some_and(|around| *around == *function)
                && let Some(kernel) = symbols.kernel(ir, op)
            {
                let launch = Launch {
                    function: function.sym_name(ir).as_str(ir).to_owned(),
                    grid: op.grid(ir).map(|count| values.get(count)),
                    block_size: op.block_size(ir).map(|size| values.get(size)),
                    arguments: values.get_all(op.args(ir)),
                };
                self.launches.push((kernel, launch));
            }
        }
    }

    /// Gives each kernel its launches, each plan to the binary of its first launch, and each binary
    /// the weights that those use.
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
            let entries = plan.launches().map(|launch| {
                let position = *positions.get(&(launch.binary, launch.kernel.clone()))?;
                let entry = &binaries[launch.binary].reflection.entry_points[position];
                Some(entry).filter(|entry| can_run(entry, launch))
            });
            let Some(entries) = entries.collect::<Option<Vec<_>>>() else { continue };
            let Some(first) = plan.launches().next().map(|launch| launch.binary) else { continue };
            let parameters = plan.parameters.iter_mut().flat_map(|it| &mut it.element);
            let scratch = plan.scratch.iter_mut().map(|it| &mut it.element);
            adopt_index(parameters.chain(scratch), entries);
            binaries[first].reflection.plans.push(plan);
        }
        add_weights(&self.weights, binaries);
    }
}

fn add_weights(all: &HashMap<String, (Weight, ElementsAttr)>, binaries: &mut [Binary]) {
    let mut file = Weights::default();
    for position in 0..binaries.len() {
        let reflection = &binaries[position].reflection;
        let mut weights = Vec::from_iter(used_weights(reflection).map(|name| all[name].0.clone()));
        let planned = reflection.plans.iter().flat_map(Plan::launches).map(|it| it.binary);
        let users = BTreeSet::from_iter(planned.chain([position]));
        let entries = users.into_iter().flat_map(|user| &binaries[user].reflection.entry_points);
        adopt_index(weights.iter_mut().map(|weight| &mut weight.element), entries);
        for weight in &mut weights {
            file.add(weight, &all[&weight.name].1);
        }
        binaries[position].reflection.weights = weights;
    }
    let file = Arc::new(file);
    for binary in binaries.iter_mut().filter(|it| !it.reflection.weights.is_empty()) {
        binary.weights = Some(Arc::clone(&file));
    }
}

/// The names of the weights that the launches and the plans of a binary use, in their order.
fn used_weights(reflection: &Reflection) -> impl Iterator<Item = &String> {
    let launches = reflection.entry_points.iter().flat_map(|entry| &entry.launches);
    let launched = launches.flat_map(|launch| launch.arguments.iter().flatten());
    let mut names = BTreeSet::new();
    for value in launched.chain(reflection.plans.iter().flat_map(Plan::values)) {
        if let HostValue::Weight(name) = value.buffer() {
            names.insert(name);
        }
    }
    names.into_iter()
}

/// Whether a kernel was compiled for a launch's block size, and for the buffers that it gets twice.
fn can_run(entry: &EntryPoint, launch: &PlannedLaunch) -> bool {
    let is_block_size =
        |size: [u32; 3]| size.map(|count| HostValue::Integer(count.into())) == launch.block_size;
    if entry.arguments.len() != launch.arguments.len()
        || !entry.workgroup_size.is_none_or(is_block_size)
    {
        return false;
    }
    let mut uses = HashMap::<&HostValue, usize>::new();
    for value in &launch.arguments {
        *uses.entry(value.buffer()).or_default() += 1;
    }
    entry.bindings.iter().all(|binding| {
        let is_scalar = entry.arguments[binding.argument].layout.is_none();
        is_scalar || binding.may_alias || uses[launch.arguments[binding.argument].buffer()] == 1
    })
}

/// Gives `index` the width that it has in some kernels, whose target decides that.
fn adopt_index<'a, 'b>(
    elements: impl Iterator<Item = &'a mut Element>,
    entries: impl IntoIterator<Item = &'b EntryPoint>,
) {
    let arguments = entries.into_iter().flat_map(|entry| &entry.arguments);
    let index = arguments.flat_map(|it| &it.element).find(|it| it.number == Number::Index);
    let Some(index) = index else { return };
    for element in elements.filter(|element| element.number == Number::Index) {
        element.number_bits = index.number_bits;
    }
}
