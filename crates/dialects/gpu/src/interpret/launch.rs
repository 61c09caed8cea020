//! Kernels, their launches and their memory.

use std::num::NonZeroU32;

use gyre_interpreter::{
    Assembler, Format, Grid, Layout, Lifetime, Machine, MemoryKey, MistakeKind, Offer, Outcome,
    Semantics, Sharing, Sink,
};
use gyre_ir_core::{Function, Op, Result, Value};

use super::ids::{Axis, along_axis};
use crate::*;

/// What the arguments of a launch's body are, three at a time.
const BODY_ARGUMENTS: [fn(Axis) -> u64; 6] = [
    |axis| axis.block,
    |axis| axis.thread,
    |axis| axis.blocks,
    |axis| axis.threads,
    |axis| axis.block / axis.cluster,
    |axis| axis.cluster,
];

pub(super) fn define(s: &mut Semantics) {
    s.define(launch).define(launch_by_name).define(dynamic_shared_memory);
    s.include::<Terminator>().include::<Module>();
    s.define(|asm, op: Func| {
        let ir = asm.ir();
        attributions(asm, *op, op.workgroup_attributions(ir), op.private_attributions(ir))?;
        asm.region_yielding(op.body(ir), &[])
    });
    s.define(|asm, op: Return| {
        asm.return_values(op.values(asm.ir()));
        Ok(())
    });
}

fn attributions(asm: &mut Assembler, op: Op, workgroup: &[Value], private: &[Value]) -> Result {
    for (buffers, sharing) in [(workgroup, Sharing::Block), (private, Sharing::Thread)] {
        for &buffer in buffers {
            let create = asm.initialized_memory(op, buffer.ty(asm), None, Lifetime::Automatic)?;
            let (key, register) = (MemoryKey::of_value(buffer), asm.view(buffer));
            asm.step(move |m| {
                let view = m.memory(key, sharing, &create)?;
                m.set_view(register, view);
                Ok(())
            });
        }
    }
    Ok(())
}

fn dynamic_shared_memory(asm: &mut Assembler, op: DynamicSharedMemory) -> Result {
    let (element, result) = (asm.element(op.result(asm)), asm.view(op.result(asm)));
    asm.step(move |m| {
        let layout = Layout::dense(&[m.launched()?.grid.shared_bytes.into()]);
        let view = m.memory(MemoryKey::OF_LAUNCH, Sharing::Block, |m, sharing| {
            m.allocate(element, layout, sharing, Lifetime::Automatic)
        })?;
        m.set_view(result, view);
        Ok(())
    });
    Ok(())
}

/// Reads the sizes of a launch.
fn grid(
    asm: &Assembler,
    [blocks, threads]: [[Value; 3]; 2],
    cluster: Option<[Value; 3]>,
    shared_bytes: Option<Value>,
) -> impl Fn(&Machine) -> Outcome<Grid> + use<> {
    let operand = |value| (asm.scalar(value), asm.format(value));
    let (blocks, threads) = (blocks.map(operand), threads.map(operand));
    let (cluster, shared_bytes) = (cluster.map(|all| all.map(operand)), shared_bytes.map(operand));
    move |m| {
        let size = |(register, format): (_, Format)| {
            let size = format.scalar(m.defined(register, Sink::Size)?).int().signed();
            let message = format_args!("has the size {size}");
            u32::try_from(size).map_err(|_| m.mistake(MistakeKind::UndefinedBehavior, message))
        };
        let sizes = |[x, y, z]: [_; 3]| Outcome::Ok([size(x)?, size(y)?, size(z)?]);
        let mut grid = Grid::new(sizes(blocks)?, sizes(threads)?);
        if let Some(cluster) = cluster {
            grid.cluster = sizes(cluster)?.map(|it| NonZeroU32::new(it).unwrap_or(NonZeroU32::MIN));
        }
        grid.shared_bytes = shared_bytes.map_or(Ok(0), size)?;
        Ok(grid)
    }
}

fn launch(asm: &mut Assembler, op: Launch) -> Result {
    let ir = asm.ir();
    let [ids, workgroup, private] = op.body_args(ir);
    let kernel = asm.outline(op.body(ir), &[], |asm| {
        for (index, &id) in ids.iter().enumerate().filter(|(_, id)| id.is_used(ir)) {
            along_axis(asm, id, index % 3, BODY_ARGUMENTS[index / 3]);
        }
        attributions(asm, *op, workgroup, private)
    })?;
    let grid =
        grid(asm, [op.grid(ir), op.block_size(ir)], op.cluster(ir), op.shared_memory_size(ir));
    asm.step(move |m| m.launch(kernel.routine, grid(m)?, &kernel.arguments(m, [])));
    Ok(())
}

fn launch_by_name(asm: &mut Assembler, op: LaunchFunc) -> Result {
    let ir = asm.ir();
    let kernel: Function = asm.lookup(*op, op.kernel(ir))?;
    let (routine, args) = (asm.routine(*op, kernel)?, asm.storages(op.args(ir).iter().copied()));
    let grid =
        grid(asm, [op.grid(ir), op.block_size(ir)], op.cluster(ir), op.shared_memory_size(ir));
    let stated = kernel.get::<Func>(ir).filter(|_| asm.is_checked());
    let stated_blocks = stated.and_then(|kernel| kernel.stated_grid_size(ir));
    let stated_threads = stated.and_then(|kernel| kernel.stated_block_size(ir));
    asm.step(move |m| {
        let grid = grid(m)?;
        require_stated(m, "blocks", grid.blocks, stated_blocks)?;
        require_stated(m, "threads", grid.threads, stated_threads)?;
        let args = Vec::from_iter(args.iter().map(|&arg| m.get(arg)));
        match m.offer_launch(*kernel, grid, &args)? {
            Offer::Taken => Ok(()),
            Offer::Declined => m.launch(routine, grid, &args),
        }
    });
    Ok(())
}

fn require_stated(m: &Machine, what: &str, found: [u32; 3], stated: Option<[u32; 3]>) -> Outcome {
    match stated {
        Some(stated) if stated != found => {
            let message = format_args!("has {found:?} {what}, but its kernel states {stated:?}");
            Err(m.mistake(MistakeKind::UndefinedBehavior, message))
        }
        _ => Ok(()),
    }
}
