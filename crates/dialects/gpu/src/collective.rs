//! What the threads of a block or a subgroup do together.
//!
//! The results depend on which threads take part, so these ops are convergent: moving one into or
//! out of a branch, or merging those of two branches, would change them.

use gyre_arith::CombiningKind;
use gyre_ir_core::attrs::{EnumDef, EnumStyle, Flag, Spelling};
use gyre_ir_core::types::VectorType;
use gyre_ir_core::types::constraints::{ANY, Constraint, is_float, is_signless};
use gyre_ir_core::{Context, Ir, Op, Result, Type, ensure, enum_attr, ops};

use crate::Padded;

/// `#gpu<all_reduce_op add>`.
#[derive(Debug)]
pub struct ReduceOp;

impl Spelling for ReduceOp {
    type Enum = CombiningKind;
    const SPELLED: &'static EnumDef = {
        static DEF: EnumDef = CombiningKind::spelled("gpu.all_reduce_op", EnumStyle::Spaced);
        &DEF
    };
}

enum_attr! {
    /// How a [`Shuffle`] finds the lane to read from its own lane and the offset.
    pub enum ShuffleMode("gpu.shuffle_mode", Spaced) {
        /// `lane ^ offset`:
        Xor = 0 => "xor",
        /// `lane + offset`:
        Down = 1 => "down",
        /// `lane - offset`:
        Up = 2 => "up",
        /// `offset`:
        Index = 3 => "idx",
    }
}

enum_attr! {
    /// The lane that a [`SubgroupBroadcast`] reads.
    pub enum BroadcastSource("gpu.broadcast", Spaced) {
        FirstActiveLane = 0 => "first_active_lane",
        SpecificLane = 1 => "specific_lane",
    }
}

fn is_number(cx: &Context, ty: Type) -> bool {
    is_float(cx, ty) || is_signless(cx, ty)
}

const NUMBER: Constraint = Constraint::new("a signless integer or a float", is_number);

const NUMBERS: Constraint = Constraint::new("a number, or one fixed row of numbers", |cx, ty| {
    let row = ty.get::<VectorType>(cx).filter(|vector| vector.flat_len().is_some());
    is_number(cx, row.map_or(ty, |row| row.element))
});

ops! {
    /// Waits for all threads of the block, and makes what they wrote before visible to them.
    Barrier = "gpu.barrier"().convergent().format("attr-dict");

    /// Combines a value across the block: by `reduction`, or else by its body.
    /// With `uniform`, either all threads execute it or none.
    AllReduce = "gpu.all_reduce"(value: NUMBER) -> (result = value)
        attrs(reduction as "op": Option<Padded<ReduceOp>>, uniform: Flag)
        regions(body)
        .convergent().isolated().verify_regions(verify_all_reduce)
        .format("($reduction)? $value (uniform $uniform)? $body attr-dict \
            : signature(operands, results)");

    /// Ends the body of an [`AllReduce`], with the combined value.
    Yield = "gpu.yield"(values: [ANY])
        .pure().terminator().format("attr-dict ($values : type($values))?");

    /// Combines a value across the subgroup, or across each cluster of lanes in it.
    SubgroupReduce = "gpu.subgroup_reduce"(value: NUMBERS) -> (result = value)
        attrs(
            reduction as "op": Padded<ReduceOp>,
            uniform: Flag,
            cluster_size: Option<i32>,
            cluster_stride: i32 = 1,
        )
        .convergent().verify(verify_subgroup_reduce)
        .format("$reduction $value (uniform $uniform)? \
            (cluster(size = $cluster_size(, stride = $cluster_stride)?))? attr-dict \
            : signature(operands, results)");

    /// The value in another of the first `width` lanes, and whether there is such a lane.
    Shuffle = "gpu.shuffle"(value: NUMBERS, offset = Type::I32, width = Type::I32)
        -> (result = value, valid = Type::I1)
        attrs(mode: Padded<ShuffleMode>)
        .convergent().reads().format("$mode $value, $offset, $width attr-dict : type($value)")
        .name_results(name_exchange);

    /// The value `offset` lanes on among the first `width`, and whether this lane is among them.
    Rotate = "gpu.rotate"(value: NUMBERS) -> (result = value, valid = Type::I1)
        attrs(offset: i32, width: i32)
        .convergent()
        .reads().format("$value, $offset, $width attr-dict : type($value)").verify(verify_rotate)
        .name_results(name_exchange);

    /// The value in one lane of the subgroup.
    SubgroupBroadcast = "gpu.subgroup_broadcast"(value: ANY, lane? = Type::I32) -> (result = value)
        attrs(source as "broadcast_type": Padded<BroadcastSource>)
        .convergent().reads().format("$value, $source ($lane)? attr-dict : type($value)")
        .verify(verify_broadcast);
}

fn name_exchange(ir: &Ir, op: Op, index: usize, out: &mut String) {
    let first = if op.is::<Shuffle>(ir) { "shuffleResult" } else { "rotateResult" };
    out.push_str([first, "valid"][index]);
}

fn verify_all_reduce(ir: &Ir, op: AllReduce) -> Result {
    let (body, ty) = (op.body(ir), op.result(ir).ty(ir));
    let entry = match (op.reduction(ir), body.entry(ir)) {
        (Some(reduction), None) => return reduction.verify(ir, *op),
        (None, Some(entry)) => entry,
        _ => return Err(op.error(ir, "needs either a kind of reduction or a body")),
    };
    let name = ty.display(ir);
    ensure!(ir, op, entry.arg_types(ir).eq([ty, ty]), "needs a body with two arguments of {name}");
    let mut yields =
        body.blocks(ir).filter_map(|block| block.last(ir)?.get::<Yield>(ir)).peekable();
    let fits = yields.peek().is_some() && yields.all(|end| end.operand_types(ir).eq([ty]));
    ensure!(ir, op, fits, "needs a body that yields one {name}");
    Ok(())
}

fn is_power_of_two(number: i32) -> bool {
    u32::try_from(number).is_ok_and(u32::is_power_of_two)
}

fn verify_subgroup_reduce(ir: &Ir, op: SubgroupReduce) -> Result {
    let (size, stride) = (op.cluster_size(ir), op.cluster_stride(ir));
    ensure!(ir, op, size.is_some() || stride == 1, "has a cluster stride without a size");
    let are_powers = size.is_none_or(is_power_of_two) && is_power_of_two(stride);
    ensure!(ir, op, are_powers, "needs a cluster size and stride that are powers of two");
    op.reduction(ir).verify(ir, *op)
}

fn verify_rotate(ir: &Ir, op: Rotate) -> Result {
    let width = op.width(ir);
    ensure!(ir, op, is_power_of_two(width), "needs a width that is a power of two");
    ensure!(ir, op, (0..width).contains(&op.offset(ir)), "needs an offset below its width");
    Ok(())
}

fn verify_broadcast(ir: &Ir, op: SubgroupBroadcast) -> Result {
    let fits = op.lane(ir).is_some() == (op.source(ir) == BroadcastSource::SpecificLane);
    ensure!(ir, op, fits, "takes a lane exactly when it says 'specific_lane'");
    Ok(())
}
