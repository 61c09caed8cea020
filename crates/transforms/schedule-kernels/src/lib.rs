//! Turns each op of `linalg` on memrefs into launches of `gpu`.
//!
//! The schedule follows from what the op's [formula](gyre_elemental) reads, and from the
//! [`Machine`]. No schedule knows an op's name.
//!
//! | the formula has | module | a workgroup computes |
//! |---|---|---|
//! | no long reduction | `elementwise` | a run of elements, or a tile if it transposes |
//! | a reduction of two factors, which rows and columns share | `product` | a tile |
//! | any other long reductions | `rows` | a few rows, each with a team of threads |
//!
//! A long reduction with few results is `split` into two launches. A `search`, such as `argmax`,
//! becomes two reductions.
//!
//! Within a kernel or a parallel loop, an op becomes an `scf.parallel`. An op without a formula
//! becomes a nest of loops around its own body.

mod elementwise;
mod launch;
mod loops;
mod prepare;
mod product;
mod rows;
mod search;
mod slots;
mod split;
mod team;

use gyre_elemental::{
    Elemental, Extracts, Graph, Machine, Notes, Product, Reader, erase_dead_ops,
    is_in_parallel_code,
};
use gyre_ir_core::{Function, Ir, Op, Result};
use gyre_linalg::{Structured, is_linalg};
use gyre_passes::{PassDef, pass};
use gyre_share_kernels::Sharing;

use self::launch::Host;

/// `--schedule-kernels`.
pub static SCHEDULE_KERNELS: PassDef = PassDef::new(
    "schedule-kernels",
    "Replace the ops of linalg on memrefs by launches of gpu, or by loops within kernels",
    |_, options| {
        let machine = Machine::from_options(options)?;
        pass(move |ir, root| schedule_kernels(ir, root, &machine))
    },
)
.with_options(Machine::OPTIONS)
.only_if(|_, census| census.has_kind(is_linalg));

/// Replaces every structured op on memrefs in `root`.
///
/// # Errors
/// If the loops for an op would nest too deeply.
pub fn schedule_kernels(ir: &mut Ir, root: Op, machine: &Machine) -> Result {
    let structured = root.walk(ir).filter_map(|op| op.get::<Structured>(ir));
    let ops = Vec::from_iter(structured.filter(|op| op.is_on_memrefs(ir)));
    let mut functions =
        Vec::from_iter(ops.iter().filter_map(|op| op.enclosing::<Function>(ir)).map(|it| *it));
    functions.dedup();
    let mut sharing = Sharing::new(ir, root, &ops, machine.buffers as usize);
    for op in ops {
        sharing.replace(ir, op, |ir| replace(ir, op, machine))?;
    }
    sharing.finish(ir);
    functions.into_iter().for_each(|function| erase_dead_ops(ir, function));
    Ok(())
}

fn replace(ir: &mut Ir, op: Structured, machine: &Machine) -> Result {
    let graph = &Graph::new(ir.context());
    let is_nested = is_in_parallel_code(ir, *op);
    let outputs = match Reader::new(graph, ir, Extracts::Trusted).structured(op) {
        Ok(outputs) => outputs,
        Err(obstacle) => return loops::as_written(graph, ir, op, obstacle),
    };
    let notes = Notes::of(ir, *op);
    for elemental in Elemental::group(outputs).into_iter().filter(|it| !it.is_empty()) {
        let mut work = prepare::prepare(ir, elemental);
        if is_nested {
            loops::in_parallel(graph, ir, *op, &work);
        } else {
            search::replace_searches(&mut work);
            schedule(&mut Host { graph, ir, before: *op, notes: &notes, machine }, work, true);
        }
    }
    ir.erase_op(*op);
    Ok(())
}

/// Chooses the kind of schedule. The two halves of a split are scheduled without another.
fn schedule<'g>(host: &mut Host<'g, '_>, work: Elemental<'g>, may_split: bool) {
    let reductions = prepare::shared_reductions(&work);
    let product = match reductions[..] {
        [] => return elementwise::schedule(host, &work),
        [only] => Product::of(only, &work.variables),
        _ => None,
    };
    match product {
        Some(product) => product::schedule(host, &work, reductions[0], product, may_split),
        None => rows::schedule(host, &work, &reductions, may_split),
    }
}
