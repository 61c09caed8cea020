//! Decides which tensors exist in memory. The formula of every other is computed within its users.
//!
//! The input is in the [elemental form](gyre_elemental), and so is the output. Each op that remains
//! becomes one kernel.
//!
//! - What only moves elements, such as a transpose, a reshape or a pad, is always fused.
//! - Elementwise work is fused if computing it again costs less than storing it.
//! - A long reduction is fused only if it is still computed once. A kernel gets either one product,
//!   or any number of reductions over the same rows.
//! - Kernels of one shape that read the same data are merged.

mod anchors;
mod kernel;
mod policy;
mod producers;
mod scopes;
mod siblings;
mod stop;

use gyre_elemental::{Expr, Graph, Machine, Step, erase_dead_ops, is_tensor, rewrite};
use gyre_ir_core::{Function, Ir, Op};
use gyre_linalg::Structured;
use gyre_passes::{PassDef, pass};
use hashbrown::HashMap;

use self::kernel::{Kernel, Site};
use self::producers::Producers;

/// `--fuse-tensors`.
pub static FUSE_TENSORS: PassDef = PassDef::new(
    "fuse-tensors",
    "Compute the elements of tensors within the ops that use them",
    |_, options| {
        let machine = Machine::from_options(options)?;
        pass(move |ir, root| fuse_tensors(ir, root, &machine))
    },
)
.with_options(Machine::OPTIONS)
.only_if(|ir, census| {
    census.has(&[gyre_linalg::Generic::KIND]) && census.has_type(|ty| is_tensor(ir, ty))
});

/// Fuses the elemental ops of each function in `root`.
pub fn fuse_tensors(ir: &mut Ir, root: Op, machine: &Machine) {
    for function in Vec::from_iter(gyre_gpu::host_ops(ir, root).filter(|op| op.is::<Function>(ir)))
    {
        if function.walk(ir).any(|op| op.is::<Structured>(ir)) {
            let graph = Graph::new(ir.context());
            let producers = Producers::read(&graph, ir, function);
            let kernels = form_kernels(&producers, machine);
            write(ir, &producers, siblings::merge(&producers, kernels, machine));
            erase_dead_ops(ir, function);
        }
    }
}

/// Goes from the last op to the first, so that each knows all places where it is needed.
fn form_kernels<'g>(producers: &Producers<'g>, machine: &Machine) -> Vec<Kernel<'g>> {
    let anchors = anchors::find(producers, machine);
    let mut kernels = Vec::<Kernel>::new();
    let mut sites = vec![Vec::<Site>::new(); producers.all.len()];
    let mut formulas = HashMap::<Expr, Expr>::new();
    for (number, producer) in producers.all.iter().enumerate().rev() {
        let own_sites = std::mem::take(&mut sites[number]);
        let decision = policy::Decision { producers, producer, anchor: anchors[number], machine };
        let stop = decision.reason_to_store(&own_sites, &kernels);
        let mut found = Vec::new();
        if stop.is_none() {
            for site in &own_sites {
                let formula = producer.formula_for(site.load);
                formulas.insert(site.load, formula);
                kernels[site.kernel].absorb(producers, producer, site, formula, &mut found);
            }
        }
        if stop.is_some() || producer.first_other_use.is_some() {
            let stop = stop.or(producer.first_other_use.map(|it| it.1));
            kernels.push(Kernel::new(producers, number, kernels.len(), stop, &mut found));
        }
        for (source, site) in found {
            sites[source].push(site);
        }
    }
    for kernel in &mut kernels {
        let fused = |part| formulas.get(&part).map_or(Step::Descend, |&it| Step::Redirect(it));
        kernel.elemental.set_values(rewrite(&kernel.elemental.values(), fused));
    }
    kernels.reverse();
    kernels
}

fn write(ir: &mut Ir, producers: &Producers, kernels: Vec<Kernel>) {
    let mut replaced = Vec::new();
    for mut kernel in kernels {
        let last = &producers.all[kernel.last_member()];
        let mut op = *last.op;
        if kernel.elemental.values() != last.elemental.values() {
            op = *kernel.elemental.write(&mut ir.builder_before(op));
            replaced.push((kernel.members, op));
        }
        kernel.notes.stop = kernel.stop.map(|stop| stop.to_string());
        kernel.notes.attach(ir, op);
    }
    // Until here, formulas refer to the old results.
    for (members, new) in replaced {
        let mut results = new.results(ir);
        for old in members.into_iter().map(|member| *producers.all[member].op) {
            let own = Vec::from_iter(results.by_ref().take(old.results(ir).len()));
            ir.replace_op(old, &own);
        }
    }
}
