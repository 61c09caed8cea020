//! What a kernel takes from the host as arguments, and what it has a copy of.

use std::collections::HashMap;

use gyre_gpu::AddressSpace;
use gyre_ir_core::attrs::AttrCodec;
use gyre_ir_core::types::{VectorType, element_count};
use gyre_ir_core::{Cloner, Effects, InsertPoint, Ir, Op, Value, recursive};
use gyre_memref::layout::memref_type;
use gyre_memref::{Alloc, Dealloc, GetGlobal, Global, Load, Store};

use crate::calls::Symbols;
use crate::kernel::{Kernel, byte_size, dense};
use crate::loops;
use crate::obstacle::Obstacle;

/// The most elements of a constant global that becomes a table in the kernel.
const MAX_TABLE: u64 = 64;

/// The most lanes of a vector that is an argument.
const MAX_LANES: u64 = 4;

/// Leaves a kernel with only arguments that it can take.
pub(crate) fn settle(ir: &mut Ir, kernel: &Kernel, symbols: &mut Symbols) -> Result<(), Obstacle> {
    let launch = *kernel.launch;
    let mut captures = Captures { launch, start: kernel.start(ir), symbols, known: HashMap::new() };
    for op in loops::nested(ir, launch) {
        for (position, operand) in op.operands(ir).to_vec().into_iter().enumerate() {
            let own = captures.inside(ir, operand)?;
            if own != operand {
                ir.set_operand(op, position, own);
            }
        }
    }
    Ok(())
}

fn is_table(ir: &Ir, op: Op, symbols: &mut Symbols) -> bool {
    let Some(get) = op.get::<GetGlobal>(ir) else { return false };
    let global = symbols.find(ir, op, get.global(ir)).and_then(|found| found.get::<Global>(ir));
    let count = element_count(&memref_type(ir, get.result(ir)).shape);
    global.is_some_and(|global| global.constant(ir) && global.initial_value(ir).is_some())
        && count.is_some_and(|count| (1..=MAX_TABLE).contains(&count))
}

struct Captures<'a> {
    launch: Op,
    start: InsertPoint,
    symbols: &'a mut Symbols,
    known: HashMap<Value, Value>,
}

impl Captures<'_> {
    /// What the kernel uses for a value.
    #[recursive]
    fn inside(&mut self, ir: &mut Ir, value: Value) -> Result<Value, Obstacle> {
        if value.constant(ir).is_some() || loops::is_inside(ir, value, self.launch) {
            return Ok(value);
        }
        if let Some(&known) = self.known.get(&value) {
            return Ok(known);
        }
        let captured = self.capture(ir, value)?;
        self.known.insert(value, captured);
        Ok(captured)
    }

    fn capture(&mut self, ir: &mut Ir, value: Value) -> Result<Value, Obstacle> {
        let ty = value.ty(ir);
        let space = gyre_memref::memory_space(ir, ty).and_then(|it| AddressSpace::decode(ir, it));
        if space.is_some_and(|space| space != AddressSpace::Global) {
            return Err(Obstacle::of_type(ir, ty));
        }
        let vector = ty.get::<VectorType>(ir);
        let is_wide = vector.is_some_and(|it| it.flat_len().is_none_or(|lanes| lanes > MAX_LANES));
        let is_pure = |op: Op| op.regions(ir).is_empty() && op.effects(ir) <= Effects::Partial;
        match value.defining_op(ir) {
            Some(op) if is_table(ir, op, self.symbols) || is_wide && is_pure(op) => {
                self.recompute(ir, op, value)
            }
            _ if is_wide => self.pass_in_memory(ir, value),
            _ => Ok(value),
        }
    }

    fn recompute(&mut self, ir: &mut Ir, op: Op, value: Value) -> Result<Value, Obstacle> {
        let mut cloner = Cloner::within();
        for operand in op.operands(ir).to_vec() {
            cloner.map_value(operand, self.inside(ir, operand)?);
        }
        cloner.clone_op(ir, op, self.start);
        Ok(cloner.value(value).expect("its op has been copied"))
    }

    fn pass_in_memory(&mut self, ir: &mut Ir, value: Value) -> Result<Value, Obstacle> {
        let ty = value.ty(ir);
        byte_size(ir, ty).ok_or_else(|| Obstacle::of_type(ir, ty))?;
        let cell_type = ir.ty(dense(&[], ty));
        let b = &mut ir.builder_before(self.launch);
        let cell = Alloc::build(b, &[], &[], cell_type);
        Store::create(b, value, cell, &[]);
        b.at = InsertPoint::after(b, self.launch);
        Dealloc::create(b, cell);
        b.at = self.start;
        Ok(Load::build(b, cell, &[]))
    }
}
