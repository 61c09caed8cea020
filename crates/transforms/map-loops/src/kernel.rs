//! A launch that is being built: its ids and its workgroup memory.

use gyre_arith::IntPredicate;
use gyre_gpu::{AddressSpace, Launch, Terminator};
use gyre_ir_core::attrs::AttrCodec;
use gyre_ir_core::types::{ComplexType, Extent, MemRefType, VectorType, element_count};
use gyre_ir_core::{Attr, Block, Builder, InsertPoint, Ir, Op, Type, Value};
use gyre_shapes::Mixed::{self, Dynamic, Static};

use crate::control::when;
use crate::index::{self, ONE, ZERO};
use crate::{FROM_HOST, Limits};

/// Where the body's arguments start for the block's id, the thread's id and the grid's size.
const BLOCK_ID: usize = 0;
const THREAD_ID: usize = 3;
const GRID_SIZE: usize = 6;
const ID_COUNT: usize = 12;

#[derive(Debug)]
pub(crate) struct Kernel {
    pub launch: Launch,
    body: Block,
    /// The threads of a block along each axis.
    pub block: [i64; 3],
    grid: [Mixed; 3],
    /// The workgroup memory that is left.
    pub free_bytes: i64,
}

impl Kernel {
    /// A launch of one block, with nothing to do.
    pub(crate) fn create(b: &mut Builder, block: [i64; 3], limits: &Limits) -> Self {
        let one = ONE.to_value(b);
        let [x, y, z] = block.map(|size| Static(size).to_value(b));
        let launch = Launch::create(b, &[], one, one, one, x, y, z, None, None, None, None, None);
        b.set_attr_named(*launch, FROM_HOST, Some(Attr::UNIT));
        let region = launch.body(b);
        let body = b.append_block(region, &[Type::INDEX; ID_COUNT]);
        b.with_point(InsertPoint::End(body), Terminator::create);
        Self { launch, body, block, grid: [ONE; 3], free_bytes: limits.workgroup_bytes.into() }
    }

    pub(crate) fn set_grid(&mut self, ir: &mut Ir, grid: [Mixed; 3]) {
        self.grid = grid;
        for (axis, count) in grid.into_iter().enumerate() {
            let count = count.to_value(&mut ir.builder_before(*self.launch));
            ir.set_operand(*self.launch, axis, count);
        }
    }

    /// A builder at the end of the body.
    pub(crate) fn builder<'a>(&self, ir: &'a mut Ir) -> Builder<'a> {
        let end: Op = self.body.last(ir).expect("the body has its terminator");
        ir.builder_before(end)
    }

    pub(crate) fn start(&self, ir: &Ir) -> InsertPoint {
        InsertPoint::start(ir, self.body)
    }

    pub(crate) fn threads(&self) -> i64 {
        self.block.iter().product()
    }

    pub(crate) fn thread_id(&self, ir: &Ir, axis: usize) -> Mixed {
        if self.block[axis] == 1 { ZERO } else { Dynamic(self.body.args(ir)[THREAD_ID + axis]) }
    }

    pub(crate) fn block_id(&self, ir: &Ir, axis: usize) -> Mixed {
        if self.grid[axis] == ONE { ZERO } else { Dynamic(self.body.args(ir)[BLOCK_ID + axis]) }
    }

    pub(crate) fn grid_size(&self, ir: &Ir, axis: usize) -> Mixed {
        match self.grid[axis] {
            Dynamic(_) => Dynamic(self.body.args(ir)[GRID_SIZE + axis]),
            fixed => fixed,
        }
    }

    /// The thread's number in its block.
    pub(crate) fn thread_number(&self, b: &mut Builder) -> Mixed {
        (0..3).rev().fold(ZERO, |number, axis| {
            index::mul_add(b, number, Static(self.block[axis]), self.thread_id(b, axis))
        })
    }

    /// The block's number in the grid.
    pub(crate) fn block_number(&self, b: &mut Builder) -> Mixed {
        (0..3).rev().fold(ZERO, |number, axis| {
            index::mul_add(b, number, self.grid_size(b, axis), self.block_id(b, axis))
        })
    }

    /// The thread's number in the grid.
    pub(crate) fn global_number(&self, b: &mut Builder) -> Mixed {
        let block = self.block_number(b);
        let thread = self.thread_number(b);
        index::mul_add(b, block, Static(self.threads()), thread)
    }

    /// Builds code that only the block's first thread runs.
    pub(crate) fn in_leader(&self, b: &mut Builder, body: impl FnOnce(&mut Builder)) {
        let thread = self.thread_number(b);
        let is_leader = index::compare(b, thread, IntPredicate::Eq, ZERO);
        when(b, is_leader, body);
    }

    /// A new buffer in workgroup memory.
    pub(crate) fn share(&mut self, ir: &mut Ir, shape: &[Extent], element: Type) -> Value {
        let count = element_count(shape).expect("the shape is static").cast_signed();
        self.free_bytes -= count * byte_size(ir, element).expect("a kernel can store it");
        let memory_space = Some(AddressSpace::encode(ir, AddressSpace::Workgroup));
        let ty = ir.ty(MemRefType { memory_space, ..dense(shape, element) });
        self.launch.set_workgroup_count(ir, self.launch.workgroup_count(ir) + 1);
        ir.add_arg(self.body, ty, self.launch.loc(ir))
    }
}

pub(crate) fn dense(shape: &[Extent], element: Type) -> MemRefType {
    MemRefType { shape: shape.into(), element, layout: None, memory_space: None }
}

/// The most bytes that an element takes, if a kernel can keep it in memory.
pub(crate) fn byte_size(ir: &Ir, ty: Type) -> Option<i64> {
    if let Some(&ComplexType(part)) = ty.get(ir) {
        return Some(2 * byte_size(ir, part)?);
    }
    if let Some(vector) = ty.get::<VectorType>(ir) {
        let lanes = match vector.flat_len() {
            Some(3) => 4,
            _ if !vector.dims.last()?.size.is_power_of_two() => return None,
            _ => vector.dims.iter().try_fold(1u64, |lanes, dim| lanes.checked_mul(dim.size))?,
        };
        return i64::try_from(lanes).ok()?.checked_mul(byte_size(ir, vector.element)?);
    }
    match ty {
        Type::INDEX | Type::I1 => Some(4),
        _ => Some(
            ty.bit_width(ir).filter(|&width| width <= 64)?.div_ceil(8).next_power_of_two().into(),
        ),
    }
}
