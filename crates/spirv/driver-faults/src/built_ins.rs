//! Reading a builtin in a module that is already lowered.

use gyre_ir_core::analysis::SymbolTable;
use gyre_ir_core::types::VectorType;
use gyre_ir_core::{Builder, InsertPoint, Ir, Type, Value};
use gyre_spirv_dialect::enums::{BuiltIn, Enum, StorageClass};
use gyre_spirv_dialect::ops::{AddressOf, CompositeExtract, GlobalVariable, Load, Module};
use gyre_spirv_dialect::types;

/// The variable of a builtin that has a lane for each axis.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Coordinates(GlobalVariable);

impl Coordinates {
    /// The module's variable, which is added with lanes of some type if there is none.
    pub(crate) fn of(ir: &mut Ir, module: Module, built_in: BuiltIn, lane: Type) -> Self {
        let body = module.body_block(ir);
        let is_wanted = |variable: &GlobalVariable| variable.built_in(ir) == Some(built_in);
        if let Some(variable) = body.ops(ir).filter_map(|op| op.get(ir)).find(is_wanted) {
            return Self(variable);
        }
        let wanted = format!("__builtin__{}__", built_in.keyword());
        let name = SymbolTable::new(ir, *module).unused_name(ir, &wanted);
        let ty = types::pointer(ir, ir.ty(VectorType::flat(3, lane)), StorageClass::Input);
        let builder = &mut ir.builder(InsertPoint::start(ir, body), module.loc(ir));
        let variable = GlobalVariable::create(builder, name, ty);
        variable.set_built_in(builder, built_in);
        Self(variable)
    }

    /// Reads the first lane.
    pub(crate) fn load_x(self, b: &mut Builder) -> Value {
        let name = self.0.sym_name(b);
        let pointer_type = self.0.ty(b);
        let pointer = AddressOf::build(b, name, pointer_type);
        let lanes = Load::build(b, pointer);
        CompositeExtract::at(b, lanes, &[0])
    }
}
