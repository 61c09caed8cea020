//! Other layouts of a buffer, as slices and reshapes give them.

use gyre_interpreter::{Assembler, Indices, Layout, Machine, MistakeKind, Outcome, Sink, View};
use gyre_ir_core::{Op, Result, Value};

use super::{compares_sizes, registers};
use crate::{Bounds, Mixed};

/// Adds a step that gives an op's first result the buffer of its first operand in another layout.
///
/// # Errors
/// None. It has the type of a meaning.
pub fn relayout(
    asm: &mut Assembler,
    op: Op,
    layout: impl Fn(&mut Machine, &Layout) -> Outcome<Layout> + Send + Sync + 'static,
) -> Result {
    let (input, result) = (asm.view(op.operands(asm)[0]), asm.view(op.result(asm)));
    asm.step(move |m| {
        let input = m.view(input);
        let layout = layout(m, input.layout())?;
        m.set_view(result, input.with_layout(layout));
        Ok(())
    });
    Ok(())
}

/// What reads the offsets, the sizes and the strides of an op that has [`Bounds`].
pub fn bounds(asm: &mut Assembler, op: Op) -> impl Fn(&Machine) -> Outcome<[Indices; 3]> + use<> {
    let Bounds { offsets, sizes, strides } = Bounds::of(asm, op);
    let [offsets, sizes, strides] = [offsets, sizes, strides].map(|list| registers(asm, &list));
    move |m| {
        let offsets = m.indices(&offsets, Sink::Address)?;
        Ok([offsets, m.indices(&sizes, Sink::Size)?, m.indices(&strides, Sink::Address)?])
    }
}

/// What gives the layout of an op's slice, with only the dimensions `kept`, from that of `whole`.
pub fn slice(
    asm: &mut Assembler,
    op: Op,
    whole: Value,
    kept: Vec<usize>,
) -> impl Fn(&mut Machine, &Layout) -> Outcome<Layout> + use<> {
    let (bounds, is_strict) = (bounds(asm, op), compares_sizes(asm, whole));
    move |m, input| {
        let [offsets, sizes, steps] = bounds(m)?;
        for dim in (0..sizes.len()).filter(|_| is_strict) {
            let (first, size, limit) = (offsets[dim], sizes[dim], input.sizes[dim]);
            let last = i128::from(first) + (i128::from(size) - 1) * i128::from(steps[dim]);
            let is_inside = |index: i128| (0..limit.into()).contains(&index);
            let message = match size {
                ..=-1 => format!("has the size {size} in dimension {dim}"),
                1.. if !is_inside(first.into()) || !is_inside(last) => {
                    format!("takes indices {first} to {last} of dimension {dim}, which has {limit}")
                }
                _ => continue,
            };
            return Err(m.mistake(MistakeKind::OutOfBounds, message));
        }
        Ok(Layout {
            offset: input.position(&offsets),
            sizes: kept.iter().map(|&dim| sizes[dim]).collect(),
            strides: kept
                .iter()
                .map(|&dim| input.strides[dim].saturating_mul(steps[dim]))
                .collect(),
        })
    }
}

/// An op that splits each dimension of its first operand into a group with some sizes.
///
/// # Errors
/// As [`relayout`].
pub fn expand_shape(asm: &mut Assembler, op: Op, groups: Vec<Vec<i64>>, sizes: &[Mixed]) -> Result {
    let (sizes, is_strict) = (registers(asm, sizes), compares_sizes(asm, op.result(asm)));
    relayout(asm, op, move |m, input| {
        let mut layout = Layout::dense(&m.indices(&sizes, Sink::Size)?);
        layout.offset = input.offset;
        for (dim, group) in groups.iter().enumerate() {
            let mut count = 1_i64;
            for &part in group.iter().rev() {
                layout.strides[part as usize] = input.strides[dim].saturating_mul(count);
                count = count.saturating_mul(layout.sizes[part as usize]);
            }
            if is_strict && count != input.sizes[dim] {
                let size = input.sizes[dim];
                let message = format_args!("makes {count} of dimension {dim}, which has {size}");
                return Err(m.mistake(MistakeKind::OutOfBounds, message));
            }
        }
        Ok(layout)
    })
}

/// The integers in an array of one dimension.
///
/// # Errors
/// If one is not defined.
pub fn read_sizes(m: &mut Machine, shape: &View) -> Outcome<Indices> {
    let mut sizes = Indices::new();
    for dim in 0..shape.sizes()[0] {
        let size = m.read(m.locate(shape, &[dim])?, 0)?;
        let bits = m.require_defined(size, Sink::Size)?;
        sizes.push(shape.element().format().scalar(bits).int().signed());
    }
    Ok(sizes)
}
