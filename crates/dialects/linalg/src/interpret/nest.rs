//! A structured op as its loops, in order.

use gyre_interpreter::{Assembler, CountedLoop, Lane, MistakeKind, Register};
use gyre_ir_core::affine::{AffineExpr, AffineMap};
use gyre_ir_core::{Result, Value, recursive};
use gyre_shapes::interpret::expression;

use super::{static_shape, targets};
use crate::{Index, Structured, is_array, loop_sizes};

/// How the body reaches a tensor or a memref.
struct Access {
    array: Value,
    map: AffineMap,
    /// The argument of the body that holds the current element.
    element: Value,
    is_written: bool,
    /// How many loops are around it. An element of a tensor stays in its register for as long as
    /// its indices don't change. Memrefs may overlap, so each point reaches them anew.
    depth: usize,
}

struct Nest {
    op: Structured,
    loops: Vec<CountedLoop>,
    counters: Vec<Register>,
    accesses: Vec<Access>,
}

pub(super) fn assemble(asm: &mut Assembler, op: Structured) -> Result {
    let ir = asm.ir();
    let (inputs, args) = (op.inputs(ir), op.body(ir).args(ir));
    let operands = [inputs, &targets(asm, *op)].concat();
    let sizes = measure(asm, op, &operands);
    let counters = Vec::from_iter(sizes.iter().map(|_| asm.temporary()));
    let bounds = counters.iter().zip(sizes);
    let loops = Vec::from_iter(bounds.map(|(&counter, size)| asm.loop_up_to(counter, size)));

    let (mut accesses, is_on_memrefs) = (Vec::new(), op.is_on_memrefs(ir));
    for (position, map) in op.indexing_maps(ir).into_iter().enumerate() {
        let (array, element) = (operands[position], args[position]);
        if !is_array(ir, array.ty(ir)) {
            asm.copy(&[array], [element]);
            continue;
        }
        let depth = if is_on_memrefs { loops.len() } else { depth_of(&map) };
        accesses.push(Access { array, map, element, is_written: position >= inputs.len(), depth });
    }
    Nest { op, loops, counters, accesses }.level(asm, 0)
}

/// Adds a step that checks the shapes, and returns the registers of the loops' sizes. If one loop
/// is empty, all are made so, since the indices of the others may then be out of bounds.
fn measure(asm: &mut Assembler, op: Structured, operands: &[Value]) -> Vec<Register> {
    let maps = op.indexing_maps(asm);
    let view = |&operand: &Value| is_array(asm, operand.ty(asm)).then(|| asm.view(operand));
    let views = Vec::from_iter(operands.iter().map(view));
    let registers = Vec::from_iter((0..op.loop_count(asm)).map(|_| asm.temporary()));
    let results = registers.clone();
    asm.step(move |m| {
        let shape = |view: &Option<_>| view.map(|view| static_shape(m.view(view).sizes()));
        let shapes = Vec::from_iter(views.iter().map(|view| shape(view).unwrap_or_default()));
        let sizes = loop_sizes(&maps, &shapes);
        let sizes = sizes.map_err(|cause| m.mistake(MistakeKind::OutOfBounds, cause))?;
        let is_empty = sizes.iter().any(|size| size.as_static() == Some(0));
        for (&register, size) in registers.iter().zip(sizes) {
            m[register] = Lane::index(size.as_static().filter(|_| !is_empty).unwrap_or(0));
        }
        Ok(())
    });
    results
}

/// How many of the outer loops a map needs. It is at least one if there is a loop, so that an op
/// without iterations reaches nothing.
fn depth_of(map: &AffineMap) -> usize {
    let mut depth = map.dims.min(1);
    for result in &map.results {
        result.substitute(&mut |leaf| {
            if let AffineExpr::Dim(dim) = *leaf {
                depth = depth.max(dim + 1);
            }
            leaf.clone()
        });
    }
    depth as usize
}

impl Nest {
    /// Adds the steps inside `depth` loops.
    #[recursive]
    fn level(&self, asm: &mut Assembler, depth: usize) -> Result {
        let mut stores = Vec::new();
        for access in self.accesses.iter().filter(|access| access.depth == depth) {
            let Access { array, ref map, element, .. } = *access;
            let index = |result| expression(asm, result, map.dims, &self.counters);
            let indices = Vec::from_iter(map.results.iter().map(index));
            if element.is_used(asm) {
                asm.load(array, indices.clone(), element);
            }
            if access.is_written {
                stores.push((array, indices, element));
            }
        }
        match self.loops.get(depth) {
            Some(&bounds) => asm.counted_loop(bounds, |asm| self.level(asm, depth + 1))?,
            None => self.body(asm)?,
        }
        for (array, indices, element) in stores {
            asm.store(array, indices, element);
        }
        Ok(())
    }

    fn body(&self, asm: &mut Assembler) -> Result {
        let ir = asm.ir();
        for index in self.op.body(ir).ops(ir).filter_map(|op| op.get::<Index>(ir)) {
            asm.at(*index, |asm| {
                asm.gather([self.counters[index.dim(ir) as usize]], [asm.scalar(index.result(ir))]);
                Ok(())
            })?;
        }
        let inits = &self.op.body(ir).args(ir)[self.op.inputs(ir).len()..];
        asm.region_yielding(self.op.regions(ir)[0], inits)
    }
}
