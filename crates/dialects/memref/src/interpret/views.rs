//! Other views of a buffer, and what a view is made of.

use gyre_interpreter::{
    Assembler, Indices, Lane, Layout, Machine, MistakeKind, Outcome, Semantics, Sink,
    View as Memref,
};
use gyre_ir_core::{Op, Result};
use gyre_shapes::interpret::{cast, registers};
use gyre_shapes::{Mixed, selected_dims};

use crate::*;

pub(super) fn define(s: &mut Semantics) {
    s.define_plain::<Cast>(cast).define_plain::<MemorySpaceCast>(cast);
    s.define_plain::<AssumeAlignment>(cast);
    s.define(subview).define(reinterpret).define(view).define(transpose);
    s.define(expand).define(collapse).define(reshape).define(metadata);
    s.define(|asm, op: ExtractAlignedPointerAsIndex| {
        let (memref, result) = (asm.view(op.memref(asm)), asm.scalar(op.result(asm)));
        asm.step(move |m| {
            m[result] = Lane::new(m.view(memref).address());
            Ok(())
        });
        Ok(())
    });
}

/// Adds a step that gives an op's first result the buffer of its first operand in another layout.
fn relayout(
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

/// Reads the offsets, the sizes and the strides of a slice.
fn bounds(asm: &mut Assembler, op: Slice) -> impl Fn(&Machine) -> Outcome<[Indices; 3]> + use<> {
    let Bounds { offsets, sizes, strides } = op.bounds(asm);
    let [offsets, sizes, strides] = [offsets, sizes, strides].map(|list| registers(asm, &list));
    move |m| {
        let offsets = m.indices(&offsets, Sink::Address)?;
        Ok([offsets, m.indices(&sizes, Sink::Size)?, m.indices(&strides, Sink::Address)?])
    }
}

fn subview(asm: &mut Assembler, op: SubView) -> Result {
    let (bounds, kept) = (bounds(asm, *op), op.kept_dims(asm));
    relayout(asm, **op, move |m, input| {
        let [offsets, sizes, steps] = bounds(m)?;
        for dim in (0..sizes.len()).filter(|_| m.is_checked()) {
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
    })
}

fn reinterpret(asm: &mut Assembler, op: ReinterpretCast) -> Result {
    let bounds = bounds(asm, *op);
    relayout(asm, **op, move |m, _| {
        let [offsets, sizes, strides] = bounds(m)?;
        Ok(Layout { offset: offsets[0], sizes, strides })
    })
}

fn view(asm: &mut Assembler, op: View) -> Result {
    let (input, shift) = (asm.view(op.input(asm)), asm.scalar(op.byte_shift(asm)));
    let (result, sizes) = (asm.view(op.result(asm)), asm.scalars(op.sizes(asm)));
    let (ty, element) = (op.result(asm).ty(asm), asm.element(op.result(asm)));
    asm.step(move |m| {
        let (bytes, shift) = (m.view(input), m.defined(shift, Sink::Address)?);
        let layout = Layout::of_type(m.context(), ty, &m.indices(&sizes, Sink::Size)?, &[]);
        let layout = layout.expect("a view is dense");
        let element = if m.thread_id().is_some() { element.on_device() } else { element };
        let length = layout.count().saturating_mul(element.bits()).div_ceil(8);
        let limit = bytes.layout().count();
        if m.is_checked() && shift.saturating_add(length) > limit {
            let first = shift.cast_signed();
            let message =
                format_args!("takes {length} bytes from byte {first} on, of only {limit}");
            return Err(m.mistake(MistakeKind::OutOfBounds, message));
        }
        m.set_view(result, bytes.reinterpreted(shift, element, layout));
        Ok(())
    });
    Ok(())
}

fn transpose(asm: &mut Assembler, op: Transpose) -> Result {
    let dims = selected_dims(&op.permutation(asm)).expect("it is a permutation");
    relayout(asm, *op, move |_, input| {
        let pick = |list: &Indices| dims.iter().map(|&dim| list[dim]).collect();
        Ok(Layout {
            offset: input.offset,
            sizes: pick(&input.sizes),
            strides: pick(&input.strides),
        })
    })
}

fn expand(asm: &mut Assembler, op: ExpandShape) -> Result {
    let sizes = registers(asm, &Mixed::join(&op.static_sizes(asm), op.sizes(asm)));
    let groups = op.groups(asm);
    relayout(asm, *op, move |m, input| {
        let mut layout = Layout::dense(&m.indices(&sizes, Sink::Size)?);
        layout.offset = input.offset;
        for (dim, group) in groups.iter().enumerate() {
            let mut count = 1_i64;
            for &part in group.iter().rev() {
                layout.strides[part as usize] = input.strides[dim].saturating_mul(count);
                count = count.saturating_mul(layout.sizes[part as usize]);
            }
            if m.is_checked() && count != input.sizes[dim] {
                let size = input.sizes[dim];
                let message = format_args!("makes {count} of dimension {dim}, which has {size}");
                return Err(m.mistake(MistakeKind::OutOfBounds, message));
            }
        }
        Ok(layout)
    })
}

fn collapse(asm: &mut Assembler, op: CollapseShape) -> Result {
    let groups = op.groups(asm);
    relayout(asm, *op, move |m, input| {
        let mut layout = Layout { offset: input.offset, ..Layout::default() };
        for group in &groups {
            let mut size = 1_i64;
            let mut stride = group.last().map_or(1, |&dim| input.strides[dim as usize]);
            for dim in group.iter().rev().map(|&dim| dim as usize) {
                if input.sizes[dim] == 1 {
                    continue;
                } else if size == 1 {
                    stride = input.strides[dim];
                }
                let has_gap = input.strides[dim] != stride.saturating_mul(size);
                if has_gap && m.is_checked() && input.count() > 0 {
                    let message = format_args!("merges dimensions {group:?}, which have gaps");
                    return Err(m.mistake(MistakeKind::UndefinedBehavior, message));
                }
                size = size.saturating_mul(input.sizes[dim]);
            }
            layout.sizes.push(size);
            layout.strides.push(stride);
        }
        Ok(layout)
    })
}

fn reshape(asm: &mut Assembler, op: Reshape) -> Result {
    let shape = asm.view(op.shape(asm));
    relayout(asm, *op, move |m, input| {
        let sizes = read_sizes(m, &m.view(shape))?;
        let layout = Layout { offset: input.offset, ..Layout::dense(&sizes) };
        if m.is_checked() && layout.count() != input.count() {
            let message = format_args!("makes the shape {sizes:?} of {} elements", input.count());
            return Err(m.mistake(MistakeKind::OutOfBounds, message));
        }
        Ok(layout)
    })
}

fn read_sizes(m: &mut Machine, shape: &Memref) -> Outcome<Indices> {
    let mut sizes = Indices::new();
    for dim in 0..shape.sizes()[0] {
        let size = m.read(m.locate(shape, &[dim])?, 0)?;
        let bits = m.require_defined(size, Sink::Size)?;
        sizes.push(shape.element().format().scalar(bits).int().signed());
    }
    Ok(sizes)
}

fn metadata(asm: &mut Assembler, op: ExtractStridedMetadata) -> Result {
    let memref = asm.view(op.memref(asm));
    let numbers = Vec::from_iter(op.results(asm).skip(1).map(|value| asm.scalar(value)));
    asm.step(move |m| {
        let memref = m.view(memref);
        let Layout { offset, sizes, strides } = memref.layout();
        for (&register, &number) in
            numbers.iter().zip([offset].into_iter().chain(sizes).chain(strides))
        {
            m[register] = Lane::index(number);
        }
        Ok(())
    });
    relayout(asm, *op, |_, _| Ok(Layout::default()))
}
