//! Carrying booleans around loops as integers.
//!
//! NVIDIA's driver crashes on many loops whose header has a phi of a boolean.

use gyre_ir_core::{Block, InsertPoint, Ir, Type, Value};
use gyre_spirv_dialect::ops::{Constant, INotEqual, Loop, Module, Select};

pub(crate) fn widen(ir: &mut Ir, module: Module) {
    let headers = module.walk(ir).filter_map(|op| op.get::<Loop>(ir)?.header_block(ir));
    for header in Vec::from_iter(headers) {
        let is_boolean = |&at: &usize| header.args(ir)[at].ty(ir).scalar(ir) == Type::I1;
        let positions = Vec::from_iter((0..header.args(ir).len()).filter(is_boolean));
        if !positions.is_empty() {
            pass_integers(ir, header, &positions);
            positions.iter().for_each(|&at| take_integer(ir, header, header.args(ir)[at]));
        }
    }
}

fn pass_integers(ir: &mut Ir, header: Block, positions: &[usize]) {
    let blocks = header.region(ir).into_iter().flat_map(|region| region.blocks(ir));
    for branch in Vec::from_iter(blocks.filter_map(|block| block.last(ir))) {
        let edges = (0..branch.edges(ir).len()).filter(|&it| branch.edges(ir)[it].target == header);
        for start in Vec::from_iter(edges.map(|edge| branch.edge_range(ir, edge).start)) {
            for index in positions.iter().map(|at| start + at) {
                let (boolean, b) = (branch.operands(ir)[index], &mut ir.builder_before(branch));
                let ty = boolean.ty(b).with_scalar(b, Type::I32);
                let [one, zero] = [1, 0].map(|number| Constant::integer(b, ty, number));
                let integer = Select::build(b, boolean, one, zero);
                ir.set_operand(branch, index, integer);
            }
        }
    }
}

fn take_integer(ir: &mut Ir, header: Block, arg: Value) {
    let (ty, uses) = (arg.ty(ir).with_scalar(ir, Type::I32), Vec::from_iter(arg.uses(ir)));
    ir.set_type(arg, ty);
    let b = &mut ir.builder(InsertPoint::start(ir, header), arg.loc(ir));
    let zero = Constant::integer(b, ty, 0);
    let boolean = INotEqual::build(b, arg, zero);
    uses.into_iter().for_each(|operand| ir.set_use(operand, boolean));
}
