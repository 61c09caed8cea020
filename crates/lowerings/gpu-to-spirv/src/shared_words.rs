//! Buffers of narrow elements that another argument's stores may share words with.
//!
//! Where a target keeps such elements in words, loading a word races with a store to any element
//! of it. So the load must be atomic, unless the source reads all of those elements too.

use gyre_ir_core::types::Extent;
use gyre_ir_core::{Effects, Function, Ir, Op, Value};
use gyre_memref::Load;
use gyre_scf::For;
use gyre_spirv_conversion::{Buffer, Element, Encoding, Rewriter};
use gyre_spirv_dialect::attrs::ALIASED;

/// The most ops in a loop that is searched for writes.
const MOST_OPS: usize = 64;

/// The kernel's body must be as in the source.
pub(crate) fn note_overlaps(rewriter: &mut Rewriter, kernel: Function, args: &[Value]) {
    let is_aliased = |&(index, _): &(usize, _)| kernel.arg_attr(rewriter, index, ALIASED).is_some();
    let aliased = Vec::from_iter(args.iter().copied().enumerate().filter(is_aliased));
    let writes_part_of_a_word = |arg: Value| {
        let element = arg.ty(rewriter).element(rewriter);
        element.and_then(|ty| ty.scalar(rewriter).bit_width(rewriter)).is_some_and(|it| it < 32)
            && arg.uses(rewriter).any(|operand| operand.is_written(rewriter))
    };
    if !aliased.iter().any(|&(_, arg)| writes_part_of_a_word(arg)) {
        return;
    }
    for (_, arg) in aliased {
        let Ok(buffer) = Buffer::of(rewriter, arg) else { continue };
        let Encoding::Fields(bits @ ..32) = buffer.encoding else { continue };
        let per_word = i64::from(32 / bits);
        let reads_words = |user: Op| reads_whole_words(rewriter, user, &buffer, per_word);
        if !arg.users(rewriter).all(reads_words) {
            Element::expect_writes(rewriter, arg);
        }
    }
}

/// Whether an op is a load in a loop that only reads, and that goes through whole words of a row.
fn reads_whole_words(ir: &Ir, op: Op, buffer: &Buffer, per_word: i64) -> bool {
    let Some(load) = op.get::<Load>(ir) else { return false };
    let Some(owner) = op.parent(ir).and_then(|parent| parent.get::<For>(ir)) else { return false };
    let Some((&column, row)) = load.indices(ir).split_last() else { return false };
    let (&step, row_strides) = buffer.layout.strides.split_last().expect("it has an index");
    let number = |value: Value| Some(value.constant(ir)?.as_int(ir)?.signed());
    let starts_a_word = |count: Option<i64>| count.is_some_and(|count| count % per_word == 0);
    let body = owner.body_block(ir);

    let row_starts_a_word = row.iter().all(|index| index.block(ir) != Some(body))
        && row_strides.iter().all(|stride| starts_a_word(stride.as_static()))
        && starts_a_word(buffer.layout.offset.as_static());
    let covers_words = column == owner.induction_variable(ir)
        && step == Extent::Static(1)
        && number(owner.step(ir)) == Some(1)
        && [owner.lower(ir), owner.upper(ir)].into_iter().all(|bound| starts_a_word(number(bound)));
    let only_reads =
        || owner.walk(ir).nth(MOST_OPS).is_none() && owner.effects(ir) < Effects::Writes;
    row_starts_a_word && covers_words && only_reads()
}
