//! The tensors that a function doesn't own: its arguments and its constants.

use gyre_arith::Constant;
use gyre_bufferization::ToTensor;
use gyre_elemental::is_tensor;
use gyre_gpu::Launch;
use gyre_ir_core::analysis::SymbolTable;
use gyre_ir_core::{Attr, Function, InsertPoint, Ir, Name, Op, Result};
use gyre_memref::Global;
use hashbrown::HashMap;

use crate::convert::buffer_type;

/// Makes the function take and give memrefs. Its body sees the arguments as tensors.
pub(crate) fn convert_signature(ir: &mut Ir, function: Function) -> Result {
    let mut signature = function.signature(ir).clone();
    for ty in signature.inputs.iter_mut().chain(&mut signature.results) {
        *ty = buffer_type(ir, *ty).map_err(|reason| function.error(ir, reason))?;
    }
    if let Some(entry) = function.entry(ir) {
        for (arg, &buffer) in entry.args(ir).to_vec().into_iter().zip(&signature.inputs) {
            let (ty, loc, start) = (arg.ty(ir), arg.loc(ir), InsertPoint::start(ir, entry));
            if ty != buffer {
                ir.set_type(arg, buffer);
                let view = ToTensor::create(&mut ir.builder(start, loc), arg, ty);
                ir.replace_uses_if(arg, view.result(ir), |ir, operand| operand.user(ir) != *view);
            }
        }
    }
    function.set_signature(ir, signature);
    Ok(())
}

/// One constant global for each value, in each symbol table.
#[derive(Default)]
pub(crate) struct Globals {
    tables: HashMap<Op, SymbolTable>,
    names: HashMap<(Op, Attr), Name>,
}

impl Globals {
    /// Returns the name of the global for each constant tensor that the function's host code has.
    pub fn add_constants(&mut self, ir: &mut Ir, function: Op) -> HashMap<Attr, Name> {
        let mut found = HashMap::new();
        let Some(table) = function.parent(ir) else { return found };
        let constants = function.walk(ir).filter_map(|op| op.get::<Constant>(ir));
        for constant in Vec::from_iter(constants.filter(|it| it.enclosing::<Launch>(ir).is_none()))
        {
            let (value, ty) = (constant.value(ir), constant.result(ir).ty(ir));
            let Some(ty) = buffer_type(ir, ty).ok().filter(|_| is_tensor(ir, ty)) else { continue };
            let number = self.names.len();
            let name = *self.names.entry((table, value)).or_insert_with(|| {
                let symbols =
                    self.tables.entry(table).or_insert_with(|| SymbolTable::new(ir, table));
                let name = symbols.unused_name(ir, &format!("constant_{number}"));
                let loc = constant.loc(ir);
                let global =
                    Global::create(&mut ir.builder(InsertPoint::Before(function), loc), name, ty);
                global.set_sym_visibility(ir, Some(ir.name("private")));
                global.set_constant(ir, true);
                global.set_initial_value(ir, Some(value.densified(ir)));
                symbols.insert(name, *global);
                name
            });
            found.insert(value, name);
        }
        found
    }
}
