//! The `bufferization` dialect: the ops at the boundary between tensors and memrefs.

mod dealloc;
#[cfg(feature = "interpreter")]
pub mod interpret;

use gyre_ir_core::attrs::Flag;
use gyre_ir_core::types::constraints::{ANY, ANY_MEMREF, is_memref};
use gyre_ir_core::{Attr, Dialect, Ir, Op, Registry, Result, Type, ensure, ops};
use gyre_shapes::{Mixed, shape_of, verify_alike};
use gyre_tensor::ANY_TENSOR;

ops! {
    /// The present contents of a memref.
    ToTensor = "bufferization.to_tensor"(buffer: ANY_MEMREF) -> (result: ANY_TENSOR)
        attrs(restrict: Flag, writable: Flag)
        .reads().reads_from("buffer").verify(verify_same_shape)
        .format("$buffer (restrict $restrict)? (writable $writable)? attr-dict \
            : type($buffer) to type($result)");

    /// A memref that holds a tensor.
    ToBuffer = "bufferization.to_buffer"(tensor: ANY_TENSOR) -> (buffer: ANY_MEMREF)
        attrs(read_only: Flag)
        .allocates().verify(verify_same_shape)
        .format("$tensor (read_only $read_only)? attr-dict : type($tensor) to type($buffer)");

    /// A tensor that equals `copy`, or else has undefined elements.
    AllocTensor = "bufferization.alloc_tensor"(
        sizes = [Type::INDEX], copy? = result, size_hint? = Type::INDEX
    ) -> (result: ANY_TENSOR)
        attrs(memory_space: Option<Attr>)
        .allocates().verify(verify_alloc)
        .format("($sizes) (copy($copy))? (size_hint=$size_hint)? attr-dict : type($result)");

    /// Says that a tensor isn't used again.
    DeallocTensor = "bufferization.dealloc_tensor"(tensor: ANY_TENSOR)
        .format("$tensor attr-dict : type($tensor)");

    /// Writes a tensor to a memref of its shape. If `dest` is a tensor, the result is the input.
    MaterializeInDestination = "bufferization.materialize_in_destination"(
        input: ANY_TENSOR, dest: ANY
    ) -> (output?: ANY_TENSOR)
        attrs(restrict: Flag, writable: Flag)
        .destination("dest").writes_to("dest").verify(verify_materialize)
        .format("$input in (restrict $restrict)? (writable $writable)? $dest attr-dict \
            : signature(operands, results)");

    /// Frees each buffer that has a memref whose condition holds, unless a retained memref is in
    /// it. The result for a retained memref says whether that has saved its buffer.
    Dealloc = "bufferization.dealloc"(
        memrefs: [ANY_MEMREF], conditions = [Type::I1], retained: [ANY_MEMREF]
    ) -> (owned = [Type::I1])
        .syntax(dealloc::parse, dealloc::print).verify(dealloc::verify);

    /// A fresh buffer with the contents of another.
    CloneBuffer = "bufferization.clone"(input: ANY_MEMREF) -> (result: ANY_MEMREF)
        .allocates().reads_from("input")
        .verify(|ir, op: CloneBuffer| verify_alike(ir, *op, op.input(ir), op.result(ir)))
        .format("$input attr-dict : type($input) to type($result)");
}

/// The `bufferization` dialect.
pub static DIALECT: Dialect =
    Dialect { interfaces: &[&gyre_arith::MATERIALIZE], ..Dialect::new("bufferization", &[OPS]) };

/// Adds the dialect.
pub fn register(registry: &mut Registry) {
    registry.add(&DIALECT);
}

fn verify_same_shape(ir: &Ir, op: Op) -> Result {
    let (from, to) = (op.operands(ir)[0].ty(ir), op.result(ir).ty(ir));
    let fits = from.shape(ir) == to.shape(ir) && from.element(ir) == to.element(ir);
    ensure!(ir, op, fits, "needs one shape and one element type on both sides");
    Ok(())
}

fn verify_alloc(ir: &Ir, op: AllocTensor) -> Result {
    if op.copy(ir).is_some() {
        ensure!(ir, op, op.sizes(ir).is_empty(), "takes no sizes for a copy");
        return Ok(());
    }
    ensure!(ir, op, op.result(ir).ty(ir).shape(ir).is_some(), "needs a rank, or a tensor to copy");
    Mixed::verify(ir, *op, "sizes", &shape_of(ir, op.result(ir)), op.sizes(ir))
}

fn verify_materialize(ir: &Ir, op: MaterializeInDestination) -> Result {
    let dest = op.dest(ir).ty(ir);
    if is_memref(ir, dest) {
        ensure!(ir, op, op.writable(ir), "needs a memref to be 'writable'");
    } else {
        ensure!(ir, op, (ANY_TENSOR.accepts)(ir, dest), "writes to a tensor or a memref");
        let has_flags = op.restrict(ir) || op.writable(ir);
        ensure!(ir, op, !has_flags, "can call only a memref 'restrict' or 'writable'");
    }
    op.verify_tied_results(ir)?;
    verify_alike(ir, *op, op.input(ir), op.dest(ir))
}
