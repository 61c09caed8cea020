//! Other views of a buffer, and what a view is made of.

use gyre_interpreter::{Assembler, Indices, Lane, Layout, MistakeKind, Semantics, Sink};
use gyre_ir_core::Result;
use gyre_shapes::interpret::{bounds, cast, expand_shape, read_sizes, relayout, slice};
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

fn subview(asm: &mut Assembler, op: SubView) -> Result {
    let (input, kept) = (op.input(asm), op.kept_dims(asm));
    let layout = slice(asm, **op, input, kept);
    relayout(asm, **op, layout)
}

fn reinterpret(asm: &mut Assembler, op: ReinterpretCast) -> Result {
    let bounds = bounds(asm, **op);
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
    let sizes = Mixed::join(&op.static_sizes(asm), op.sizes(asm));
    expand_shape(asm, *op, op.groups(asm), &sizes)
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
