//! Views that split, merge or reorder dimensions.

use gyre_ir_core::affine::AffineMap;
use gyre_ir_core::attrs::{ArrayOf, Extents, StridedLayout};
use gyre_ir_core::def::mnemonic_as_name;
use gyre_ir_core::interfaces::ViewKind;
use gyre_ir_core::parse::{OpParser, OpState};
use gyre_ir_core::print::OpPrinter;
use gyre_ir_core::types::constraints::{ANY_MEMREF, MEMREF, is_signless_or_index};
use gyre_ir_core::types::{Extent, MemRefType};
use gyre_ir_core::{Ir, Op, Result, Type, ensure, ops};
use gyre_shapes::{Mixed, may_agree, product, selected_dims, verify_groups};

use crate::layout::{has_identity_layout, memref_type, strided};
use crate::verify_same_contents;

ops! {
    /// Splits each dimension into a group of neighbouring ones.
    ExpandShape = "memref.expand_shape"(input: MEMREF, sizes = [Type::INDEX]) -> (result: MEMREF)
        attrs(
            groups as "reassociation": ArrayOf<ArrayOf<i64>>,
            static_sizes as "static_output_shape": Extents,
        )
        .view_of("input", ViewKind::Layout)
        .pure().name_results(mnemonic_as_name).verify(verify_expand)
        .format("$input $groups output_shape [$sizes + $static_sizes] attr-dict \
            : type($input) into type($result)");

    /// Merges each group of neighbouring dimensions into one. They must be contiguous.
    CollapseShape = "memref.collapse_shape"(input: MEMREF) -> (result: MEMREF)
        attrs(groups as "reassociation": ArrayOf<ArrayOf<i64>>)
        .view_of("input", ViewKind::Layout)
        .pure().name_results(mnemonic_as_name).verify(verify_collapse)
        .format("$input $groups attr-dict : type($input) into type($result)");

    /// A dense buffer with the sizes that are stored in `shape`.
    Reshape = "memref.reshape"(input: ANY_MEMREF, shape: MEMREF) -> (result: ANY_MEMREF)
        .view_of("input", ViewKind::Layout).reads_from("shape")
        .reads().name_results(mnemonic_as_name).verify(verify_reshape)
        .format("$input($shape) attr-dict : signature(operands, results)");

    /// The same elements, with the dimensions in another order.
    Transpose = "memref.transpose"(input: MEMREF) -> (result: MEMREF)
        attrs(permutation: AffineMap)
        .view_of("input", ViewKind::Layout)
        .pure().name_results(mnemonic_as_name)
        .syntax(parse_transpose, print_transpose).verify(verify_transpose);
}

const ONE: Extent = Extent::Static(1);

/// Checks that a result is dense if the input is, and else has the strides that follow.
fn verify_layout(ir: &Ir, op: Op, layout: StridedLayout) -> Result {
    let (input, result) = (memref_type(ir, op.operands(ir)[0]), memref_type(ir, op.result(ir)));
    if result.layout.is_none() && has_identity_layout(ir, input) {
        return Ok(());
    }
    let layout = input.layout.map(|_| ir.attr(layout));
    let wanted = ir.ty(MemRefType { layout, ..result.clone() });
    ensure!(ir, op, result.layout == layout, "needs the type {}", wanted.display(ir));
    Ok(())
}

fn verify_expand(ir: &Ir, op: ExpandShape) -> Result {
    let (input, shape) = (memref_type(ir, op.input(ir)), &memref_type(ir, op.result(ir)).shape);
    verify_same_contents(ir, *op)?;
    let groups = verify_groups(ir, *op, &op.groups(ir), (shape, &input.shape))?;
    let outer = strided(ir, *op, input)?;
    let mut layout = StridedLayout { strides: shape.iter().map(|_| ONE).collect(), ..outer };
    for (group, mut stride) in groups.into_iter().zip(outer.strides) {
        for dim in group.rev() {
            (layout.strides[dim], stride) = (stride, product(stride, shape[dim]));
        }
    }
    verify_layout(ir, *op, layout)?;

    let sizes = op.static_sizes(ir);
    let follows = |(&typed, &given)| typed == Extent::Dynamic || typed == given;
    let fits = sizes.len() == shape.len() && shape.iter().zip(&sizes).all(follows);
    ensure!(ir, op, fits, "has an output shape that doesn't fit its type");
    Mixed::verify(ir, *op, "sizes", &sizes, op.sizes(ir))
}

fn verify_collapse(ir: &Ir, op: CollapseShape) -> Result {
    let (input, result) = (memref_type(ir, op.input(ir)), memref_type(ir, op.result(ir)));
    verify_same_contents(ir, *op)?;
    let groups = verify_groups(ir, *op, &op.groups(ir), (&input.shape, &result.shape))?;
    let (outer, shape) = (strided(ir, *op, input)?, &input.shape);
    let mut layout = StridedLayout { strides: Default::default(), ..outer };
    for group in groups {
        // A dynamic size may be one, and then the stride of that dimension means nothing.
        let last = group.clone().rfind(|&dim| shape[dim] != ONE).unwrap_or(group.start);
        let is_known = last == group.start || shape[last] != Extent::Dynamic;
        let mut stride = if is_known { outer.strides[last] } else { Extent::Dynamic };
        layout.strides.push(stride);
        for dim in (group.start..last).rev() {
            stride = product(stride, shape[dim + 1]);
            let is_contiguous = shape[dim] == ONE || may_agree(stride, outer.strides[dim]);
            ensure!(ir, op, is_contiguous, "merges dimensions that are not contiguous");
        }
    }
    verify_layout(ir, *op, layout)
}

fn verify_reshape(ir: &Ir, op: Reshape) -> Result {
    let sizes = memref_type(ir, op.shape(ir));
    let is_list = sizes.shape.len() == 1 && is_signless_or_index(ir, sizes.element);
    ensure!(ir, op, is_list, "needs a shape that is one row of integers");
    let [input, result] = [op.input(ir), op.result(ir)].map(|v| v.ty(ir).get::<MemRefType>(ir));
    let is_dense = [input, result].iter().flatten().all(|ty| has_identity_layout(ir, ty));
    ensure!(ir, op, is_dense, "needs memrefs without a layout");
    let fits = result.is_none_or(|ty| sizes.shape[0] == Extent::Static(ty.shape.len() as i64));
    ensure!(ir, op, fits, "needs a shape with one size for each dimension of its result");
    verify_same_contents(ir, *op)
}

fn parse_transpose(parser: &mut OpParser, state: &mut OpState) -> Result {
    let (input, map) = (parser.operand()?, AffineMap::parse_body(parser)?);
    state.set(Transpose::PERMUTATION, parser.context().attr(map));
    parser.attr_dict(state)?;
    let ty = parser.colon_type()?;
    state.operands.push(parser.resolve(input, ty)?);
    parser.expect_keyword("to")?;
    state.result_types.push(parser.ty()?);
    Ok(())
}

fn print_transpose(printer: &mut OpPrinter, op: Transpose) {
    let ir = printer.ir();
    printer.text(" ");
    printer.value(op.input(ir));
    printer.display(format_args!(" {}", op.permutation(ir)));
    printer.attr_dict(*op, &[Transpose::PERMUTATION]);
    let (from, to) = (op.input(ir).ty(ir), op.result(ir).ty(ir));
    printer.display(format_args!(" : {} to {}", from.display(ir), to.display(ir)));
}

fn verify_transpose(ir: &Ir, op: Transpose) -> Result {
    let (input, result) = (memref_type(ir, op.input(ir)), memref_type(ir, op.result(ir)));
    let (map, rank) = (op.permutation(ir), input.shape.len());
    let Some(order) = selected_dims(&map).filter(|all| all.len() == rank && map.inputs() == rank)
    else {
        return Err(op.error(ir, format_args!("needs a permutation of {rank} dimensions")));
    };
    let permute = |all: &[Extent]| order.iter().map(|&dim| all[dim]).collect();
    let outer = strided(ir, *op, input)?;
    let layout = StridedLayout { strides: permute(&outer.strides), ..outer };
    let fits = result.shape == permute(&input.shape) && strided(ir, *op, result)? == layout;
    ensure!(ir, op, fits, "needs a result with the permuted sizes and strides of its input");
    verify_same_contents(ir, *op)
}
