//! What the threads of a block or a subgroup do together.

use gyre_arith::interpret::combine;
use gyre_interpreter::{
    Assembler, Attendance, Cause, Collective, Group, Lane, MistakeKind, Outcome, Registers, Scope,
    Semantics, Storage,
};
use gyre_ir_core::{Op, Result, ensure};

use crate::*;

const ACTIVE_LANES: Collective =
    Collective { scope: Scope::Subgroup, attendance: Attendance::Active };

pub(super) fn define(s: &mut Semantics) {
    s.define_plain::<Barrier>(|asm, _| asm.barrier());
    s.define(all_reduce).include::<Yield>();
    s.define(subgroup_reduce).define(shuffle).define(rotate).define(broadcast);
}

/// Combines neighbours, and then their totals, as a device does.
fn reduce_tree(
    mut terms: Vec<Lane>,
    mut combine: impl FnMut(Lane, Lane) -> Outcome<Lane>,
) -> Outcome<Lane> {
    while terms.len() > 1 {
        let total = |pair: &[Lane]| pair.get(1).map_or(Ok(pair[0]), |&rhs| combine(pair[0], rhs));
        terms = terms.chunks(2).map(total).collect::<Outcome<_>>()?;
    }
    Ok(terms[0])
}

fn all_reduce(asm: &mut Assembler, op: AllReduce) -> Result {
    let ir = asm.ir();
    let (value, result) = (asm.scalar(op.value(ir)), asm.scalar(op.result(ir)));
    let (kind, format) = (op.reduction(ir), asm.format(op.value(ir)));
    let body = match op.body(ir).entry(ir) {
        Some(entry) => Some(asm.outline(op.body(ir), entry.args(ir), |_| Ok(()))?.routine),
        None => None,
    };
    asm.collective(Collective { scope: Scope::Block, attendance: Attendance::All }, move |group| {
        let active = group.active();
        let terms = active.iter().map(|&lane| group.get(lane, value)).collect();
        let total = group.as_lane(active[0], |m| {
            reduce_tree(terms, |lhs, rhs| match kind {
                Some(kind) => Ok(combine(m, kind, format, lhs, rhs)),
                None => {
                    let body = body.expect("without a kind, the op has a body");
                    Ok(m.call(body, vec![lhs.into(), rhs.into()])?[0].lanes()[0])
                }
            })
        })?;
        active.iter().for_each(|&lane| group.set(lane, result, total));
        Ok(())
    });
    Ok(())
}

fn subgroup_reduce(asm: &mut Assembler, op: SubgroupReduce) -> Result {
    let (value, result) = (asm.lanes(op.value(asm)), asm.lanes(op.result(asm)));
    let (kind, format) = (op.reduction(asm), asm.format(op.value(asm)));
    let attendance = if op.uniform(asm) { Attendance::All } else { Attendance::Active };
    // The lanes of a cluster differ only in these bits.
    let varying = op
        .cluster_size(asm)
        .map_or(usize::MAX, |size| (size as usize - 1) * op.cluster_stride(asm) as usize);
    asm.collective(Collective { scope: Scope::Subgroup, attendance }, move |group| {
        let mut lanes = group.active().to_vec();
        lanes.sort_by_key(|lane| lane & !varying);
        for cluster in lanes.chunk_by(|a, b| (a ^ b) & !varying == 0) {
            for (from, to) in value.iter().zip(result.iter()) {
                let terms = cluster.iter().map(|&lane| group.get(lane, from)).collect();
                let total = group.as_lane(cluster[0], |m| {
                    reduce_tree(terms, |lhs, rhs| Ok(combine(m, kind, format, lhs, rhs)))
                })?;
                cluster.iter().for_each(|&lane| group.set(lane, to, total));
            }
        }
        Ok(())
    });
    Ok(())
}

/// Passes a value from one lane to another.
#[derive(Clone, Copy)]
struct Exchange {
    value: Registers,
    result: Registers,
}

impl Exchange {
    fn of(asm: &Assembler, op: Op) -> Self {
        Self { value: asm.lanes(op.operands(asm)[0]), result: asm.lanes(op.result(asm)) }
    }

    /// The result is poison unless the source is among the first `width` lanes and takes part.
    /// It also depends on `choice`, the value that chose the source.
    fn read(
        self,
        group: &mut Group,
        lane: usize,
        source: i64,
        width: i64,
        choice: Lane,
    ) -> Outcome {
        let is_there = (0..width).contains(&source) && group.is_active(source as usize);
        for (from, to) in self.value.iter().zip(self.result.iter()) {
            let value = match is_there {
                true => group.get(source as usize, from),
                false => group.as_lane(lane, |m| {
                    let message = format_args!("reads lane {source}, which doesn't take part");
                    Ok(m.poison(Cause::Unspecified, message))
                })?,
            };
            group.set(lane, to, value.depending_on(choice));
        }
        Ok(())
    }
}

/// The first `width` lanes must take part, as far as the subgroup has them.
fn require_first(group: &mut Group, width: i64) -> Outcome {
    let needed = group.size().min(width.max(0) as usize);
    let Some(missing) = (0..needed).find(|&lane| !group.is_active(lane)) else { return Ok(()) };
    group.as_lane(group.active()[0], |m| {
        let message = format_args!("has the width {width}, but lane {missing} doesn't reach it");
        if m.is_checked() { Err(m.mistake(MistakeKind::Divergence, message)) } else { Ok(()) }
    })
}

fn signed(lane: Lane) -> i64 {
    (lane.bits as i32).into()
}

fn shuffle(asm: &mut Assembler, op: Shuffle) -> Result {
    let (exchange, mode) = (Exchange::of(asm, *op), op.mode(asm));
    let [offset, width, valid] =
        [op.offset(asm), op.width(asm), op.valid(asm)].map(|it| asm.scalar(it));
    asm.collective(ACTIVE_LANES, move |group| {
        require_first(group, signed(group.get(group.active()[0], width)))?;
        for &lane in group.active() {
            let (offset, width) = (group.get(lane, offset), group.get(lane, width));
            let (own, choice) = (lane as i64, offset.depending_on(width));
            let (offset, width) = (signed(offset), signed(width));
            let source = match mode {
                ShuffleMode::Xor => own ^ offset,
                ShuffleMode::Index => offset,
                ShuffleMode::Down => own + offset,
                ShuffleMode::Up => own - offset,
            };
            let has_source = (0..width).contains(&source);
            exchange.read(group, lane, source, width, choice)?;
            group.set(lane, valid, Lane::from(own < width && has_source).depending_on(choice));
        }
        Ok(())
    });
    Ok(())
}

fn rotate(asm: &mut Assembler, op: Rotate) -> Result {
    let (exchange, valid) = (Exchange::of(asm, *op), asm.scalar(op.valid(asm)));
    let (offset, width) = (i64::from(op.offset(asm)), i64::from(op.width(asm)));
    asm.collective(ACTIVE_LANES, move |group| {
        require_first(group, width)?;
        for &lane in group.active() {
            let own = lane as i64;
            let source = own - own % width + (own + offset) % width;
            exchange.read(group, lane, source, width, Lane::default())?;
            group.set(lane, valid, (own < width).into());
        }
        Ok(())
    });
    Ok(())
}

fn broadcast(asm: &mut Assembler, op: SubgroupBroadcast) -> Result {
    let has_lanes = matches!(asm.storage(op.value(asm)), Storage::Lanes(_));
    ensure!(asm, op, has_lanes, "can only be interpreted with numbers");
    let (exchange, chosen) = (Exchange::of(asm, *op), op.lane(asm).map(|lane| asm.scalar(lane)));
    asm.collective(ACTIVE_LANES, move |group| {
        let active = group.active();
        let choice_of = |lane| chosen.map_or(Lane::new(active[0] as u64), |it| group.get(lane, it));
        let mut choice = choice_of(active[0]);
        if active.iter().any(|&lane| choice_of(lane).bits != choice.bits) {
            let message = "reads a lane that isn't the same for the whole subgroup";
            let poison = group.as_lane(active[0], |m| Ok(m.poison(Cause::Unspecified, message)))?;
            choice = choice.depending_on(poison);
        }
        active
            .iter()
            .try_for_each(|&lane| exchange.read(group, lane, signed(choice), i64::MAX, choice))
    });
    Ok(())
}
