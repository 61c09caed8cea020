//! Making vectors, and moving their lanes.

use gyre_interpreter::{
    Assembler, Cause, Indices, Lane, Machine, Points, Register, Semantics, Sink,
};
use gyre_ir_core::{Op, Result, Value};
use gyre_shapes::Mixed;
use gyre_shapes::interpret::registers;

use super::{lane_at, shape};
use crate::*;

pub(super) fn define(s: &mut Semantics) {
    s.define_plain::<FromElements>(in_order).define_plain::<ToElements>(in_order);
    s.define_plain::<ShapeCast>(in_order);
    s.define(extract).define(insert).define(insert_slice).define(bitcast).define(shuffle);
    s.define(interleave).define(deinterleave).define(create_mask);
    s.define(|asm, op: Broadcast| {
        let sizes = shape(asm, op.input(asm));
        pick(asm, *op, |at| {
            let own = at[at.len() - sizes.len()..].iter().zip(&sizes);
            own.map(|(&index, &size)| index.min(size - 1)).collect()
        })
    });
    s.define(|asm, op: Transpose| {
        let permutation = op.permutation(asm);
        pick(asm, *op, |at| {
            let mut source = Indices::from_slice(at);
            permutation.iter().zip(at).for_each(|(&dim, &index)| source[dim as usize] = index);
            source
        })
    });
    s.define(|asm, op: ExtractStridedSlice| {
        let offsets = op.offsets(asm);
        pick(asm, *op, |at| {
            at.iter()
                .enumerate()
                .map(|(dim, index)| index + offsets.get(dim).unwrap_or(&0))
                .collect()
        })
    });
    s.define(|asm, op: Step| {
        asm.constant_lanes(op.result(asm), 0..);
        Ok(())
    });
    s.define(|asm, op: VScale| {
        asm.constant_lanes(op.result(asm), [1]);
        Ok(())
    });
    s.define(|asm, op: ConstantMask| {
        let (sizes, points) = (op.sizes(asm), Points::of(&shape(asm, op.result(asm))));
        asm.constant_lanes(op.result(asm), points.map(|at| is_in_box(&at, &sizes).into()));
        Ok(())
    });
}

fn all_lanes(asm: &Assembler, values: impl IntoIterator<Item = Value>) -> Vec<Register> {
    values.into_iter().flat_map(|value| asm.lanes(value).iter()).collect()
}

/// The lanes of the operands become those of the results.
fn in_order(asm: &mut Assembler, op: Op) {
    asm.gather(all_lanes(asm, op.operands(asm).iter().copied()), all_lanes(asm, op.results(asm)));
}

/// Each lane of the result is the lane of the operand at the indices that `source` gives for it.
fn pick(asm: &mut Assembler, op: Op, source: impl Fn(&[i64]) -> Indices) -> Result {
    let (input, result) = (op.operands(asm)[0], op.result(asm));
    let (sizes, lanes) = (shape(asm, input), asm.lanes(input));
    let sources = Points::of(&shape(asm, result)).map(|at| lanes.at(lane_at(&sizes, source(&at))));
    asm.gather(sources, asm.lanes(result).iter());
    Ok(())
}

/// Which part of a vector is at a position, or else the poison that the op gives.
fn part_at(
    asm: &mut Assembler,
    vector: Value,
    position: &[Mixed],
) -> impl Fn(&mut Machine) -> Result<usize, Lane> + use<> {
    let is_placeholder = position.contains(&Mixed::Static(POISON_INDEX));
    let (sizes, position) = (shape(asm, vector), registers(asm, position));
    move |m| {
        let mut part = 0;
        for (dim, (&register, &size)) in position.iter().zip(&sizes).enumerate() {
            let index = m[register].bits.cast_signed();
            if m[register].is_poison() {
                return Err(Lane::default().depending_on(m[register]));
            } else if !(0..size).contains(&index) {
                let cause = if is_placeholder { Cause::Placeholder } else { Cause::Arithmetic };
                let message =
                    format_args!("uses index {index} of dimension {dim}, which has {size}");
                return Err(m.poison(cause, message));
            }
            part = part * size + index;
        }
        Ok(part as usize)
    }
}

fn extract(asm: &mut Assembler, op: Extract) -> Result {
    let part = part_at(asm, op.vector(asm), &op.position(asm));
    let (vector, result) = (asm.lanes(op.vector(asm)), asm.lanes(op.result(asm)));
    asm.step(move |m| {
        let part = part(m).map(|part| vector.chunk(part, result.len()));
        for (lane, register) in result.iter().enumerate() {
            m[register] = part.map_or_else(|poison| poison, |part| m[part.at(lane)]);
        }
        Ok(())
    });
    Ok(())
}

fn insert(asm: &mut Assembler, op: Insert) -> Result {
    asm.copy(&[op.vector(asm)], op.results(asm));
    let part = part_at(asm, op.vector(asm), &op.position(asm));
    let (value, result) = (asm.lanes(op.value(asm)), asm.lanes(op.result(asm)));
    asm.step(move |m| {
        match part(m) {
            Ok(part) => {
                let pairs = value.iter().zip(result.chunk(part, value.len()).iter());
                pairs.for_each(|(from, to)| m[to] = m[from]);
            }
            Err(poison) => result.iter().for_each(|register| m[register] = poison),
        }
        Ok(())
    });
    Ok(())
}

fn insert_slice(asm: &mut Assembler, op: InsertStridedSlice) -> Result {
    asm.copy(&[op.vector(asm)], op.results(asm));
    let (sizes, offsets) = (shape(asm, op.vector(asm)), op.offsets(asm));
    let result = asm.lanes(op.result(asm));
    let places = Points::of(&shape(asm, op.value(asm))).map(|at| {
        let steps = std::iter::repeat_n(0, sizes.len() - at.len()).chain(at);
        result.at(lane_at(&sizes, steps.zip(&offsets).map(|(step, offset)| step + offset)))
    });
    asm.gather(asm.lanes(op.value(asm)).iter(), places);
    Ok(())
}

fn shuffle(asm: &mut Assembler, op: Shuffle) -> Result {
    let (mask, result) = (op.mask(asm), asm.lanes(op.result(asm)));
    let (both, row) = (all_lanes(asm, [op.lhs(asm), op.rhs(asm)]), result.len() / mask.len());
    let poison = asm.temporary();
    if mask.contains(&POISON_INDEX) {
        asm.step(move |m| {
            m[poison] = m.poison(Cause::Placeholder, "gives poison");
            Ok(())
        });
    }
    let source = |lane: usize| match mask[lane / row] {
        POISON_INDEX => poison,
        picked => both[picked as usize * row + lane % row],
    };
    asm.gather((0..result.len()).map(source), result.iter());
    Ok(())
}

fn interleave(asm: &mut Assembler, op: Interleave) -> Result {
    let pairs = asm.lanes(op.lhs(asm)).iter().zip(asm.lanes(op.rhs(asm)).iter());
    asm.gather(pairs.flat_map(<[Register; 2]>::from), asm.lanes(op.result(asm)).iter());
    Ok(())
}

fn deinterleave(asm: &mut Assembler, op: Deinterleave) -> Result {
    let pairs = asm.lanes(op.even(asm)).iter().zip(asm.lanes(op.odd(asm)).iter());
    asm.gather(asm.lanes(op.input(asm)).iter(), pairs.flat_map(<[Register; 2]>::from));
    Ok(())
}

/// The lanes are one string of bits, with the first lane lowest.
fn bitcast(asm: &mut Assembler, op: Bitcast) -> Result {
    let (input, result) = (asm.lanes(op.input(asm)), asm.lanes(op.result(asm)));
    let [from, to] = [op.input(asm), op.result(asm)].map(|it| asm.format(it).width() as usize);
    asm.step(move |m| {
        for (index, register) in result.iter().enumerate() {
            let (mut lane, mut filled) = (Lane::default(), 0);
            while filled < to {
                let bit = index * to + filled;
                let source = m[input.at(bit / from)];
                lane = lane.depending_on(source);
                lane.bits |= source.bits >> (bit % from) << filled;
                filled += from - bit % from;
            }
            lane.bits &= u64::MAX >> (64 - to);
            m[register] = lane;
        }
        Ok(())
    });
    Ok(())
}

/// A mask without dimensions has one size all the same.
fn is_in_box(at: &[i64], sizes: &[i64]) -> bool {
    sizes.iter().enumerate().all(|(dim, size)| at.get(dim).unwrap_or(&0) < size)
}

fn create_mask(asm: &mut Assembler, op: CreateMask) -> Result {
    let (sizes, result) = (asm.scalars(op.sizes(asm)), asm.lanes(op.result(asm)));
    let points = Points::of(&shape(asm, op.result(asm)));
    asm.step(move |m| {
        for &size in sizes.iter().filter(|&&size| !m[size].is_poison()) {
            m.whole_index(size, Sink::Address)?;
        }
        let poison = sizes.iter().fold(Lane::default(), |all, &size| all.depending_on(m[size]));
        let sizes = Indices::from_iter(sizes.iter().map(|&size| m[size].bits.cast_signed()));
        for (at, register) in points.clone().zip(result.iter()) {
            m[register] = Lane::from(is_in_box(&at, &sizes)).depending_on(poison);
        }
        Ok(())
    });
    Ok(())
}
