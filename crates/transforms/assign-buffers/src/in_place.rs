//! The inserted slices that their producers can write straight into the destination.

use gyre_elemental::{Elemental, Expr, Extracts, Graph, Reader, all_parts};
use gyre_ir_core::{InsertPoint, Ir, Op, Value};
use gyre_linalg::Structured;
use gyre_scf::InParallel;
use gyre_tensor::{Cast, Empty, InsertSlice, Slice};
use hashbrown::HashMap;

use crate::root_of;

/// Pairs of a producer and the op that inserts its result. The producer comes right before that op,
/// or before the terminator that holds it.
#[derive(Default)]
pub(crate) struct InPlace {
    insertions: HashMap<Op, Slice>,
}

impl InPlace {
    /// The insertion that an op writes its result for.
    pub fn insertion_of(&self, producer: Op) -> Option<Slice> {
        self.insertions.get(&producer).copied()
    }

    /// The op that has already written what an insertion inserts.
    pub fn producer_of(&self, ir: &Ir, insertion: Slice) -> Option<Op> {
        let producer = root_of(ir, insertion.part(ir)).defining_op(ir);
        producer.filter(|producer| self.insertions.contains_key(producer))
    }
}

/// Finds the pairs in a function, and moves each producer to its insertion.
pub(crate) fn find(ir: &mut Ir, function: Op) -> InPlace {
    let mut found = InPlace::default();
    for op in Vec::from_iter(function.walk(ir)) {
        if !op.is::<InsertSlice>(ir) && !op.is::<InParallel>(ir) {
            continue;
        }
        let insertions = Vec::from_iter(op.walk(ir).filter_map(|op| op.get::<Slice>(ir)));
        for &insertion in &insertions {
            let whole = root_of(ir, insertion.whole(ir));
            let mut others = insertions.iter().filter(|other| ***other != *insertion);
            if others.any(|other| may_read(ir, other.part(ir), whole)) {
                continue;
            }
            let Some(chain) = private_producer(ir, insertion.part(ir), op) else { continue };
            let producer = chain[0];
            if can_write_in_place(ir, producer, insertion) {
                chain.into_iter().for_each(|moved| ir.move_op(moved, InsertPoint::Before(op)));
                found.insertions.insert(producer, insertion);
            }
        }
    }
    found
}

/// Whether a part is some tensor, or comes from an op that reads it.
fn may_read(ir: &Ir, part: Value, tensor: Value) -> bool {
    let part = root_of(ir, part);
    let uses_it = |op: Op| op.operands(ir).iter().any(|&operand| root_of(ir, operand) == tensor);
    part == tensor || part.defining_op(ir).is_some_and(|producer| producer.walk(ir).any(uses_it))
}

/// The op in the block of `user` that gives a tensor, and the casts after it, if nothing else
/// uses their results.
fn private_producer(ir: &Ir, mut tensor: Value, user: Op) -> Option<Vec<Op>> {
    let mut chain = Vec::new();
    loop {
        let op = tensor.defining_op(ir).filter(|op| op.block(ir) == user.block(ir))?;
        if !tensor.has_one_use(ir) || op.results(ir).len() != 1 {
            return None;
        }
        chain.insert(0, op);
        match op.get::<Cast>(ir) {
            Some(cast) => tensor = cast.input(ir),
            None => return Some(chain),
        }
    }
}

/// The only element of the destination that a thread may read is the one that it then writes.
fn can_write_in_place(ir: &mut Ir, producer: Op, insertion: Slice) -> bool {
    let Some(op) = producer.get::<Structured>(ir) else { return false };
    if !op.inputs(ir).is_empty() || op.inits(ir)[0].defined_by::<Empty>(ir).is_none() {
        return false;
    }
    let graph = Graph::new(ir.context());
    let Ok(mut outputs) = Reader::new(&graph, ir, Extracts::Trusted).structured(op) else {
        return false;
    };
    let output = outputs.remove(0);
    if !output.is_complete(ir) || !Elemental::of(output.clone()).is_on_values(ir) {
        return false;
    }
    let (bounds, kept) = (insertion.bounds(ir), insertion.kept_dims(ir));
    let own = graph.point_in_whole(ir, &bounds, &kept, &output.indices);
    let whole = root_of(ir, insertion.whole(ir));
    let reads_whole = |part: &Expr| part.source().is_some_and(|it| root_of(ir, it) == whole);
    let parts = all_parts(&[output.value]);
    let loops = Vec::from_iter(parts.iter().copied().filter(|part| part.is_loop()));
    let reads_elsewhere = |part: &Expr| reads_whole(part) && part.operands().ne(own.clone());
    // The threads that share a loop would all read the element while one of them writes it.
    !parts.iter().any(reads_elsewhere) && !all_parts(&loops).iter().any(reads_whole)
}
