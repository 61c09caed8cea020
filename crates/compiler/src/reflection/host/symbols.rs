//! The kernels and the constants that the host's code can name.

use std::collections::HashMap;

use gyre_gpu::{LaunchFunc, host_ops};
use gyre_ir_core::attrs::ElementsAttr;
use gyre_ir_core::types::MemRefType;
use gyre_ir_core::{Ir, Name, Op};
use gyre_memref::{GetGlobal, Global};

use crate::host::device_modules;
use crate::reflection::{HostValue, Weight};

/// The position of a binary, and the name of one of its entry points.
pub(super) type Kernel = (usize, String);

/// A symbol's table, and its name there.
type Symbol = (Op, Name);

#[derive(Default)]
pub(super) struct Symbols {
    /// The position of each `gpu.module`'s binary.
    binaries: HashMap<Symbol, usize>,
    /// The name of each global that is a weight. Globals of different tables may share theirs.
    weight_names: HashMap<Symbol, String>,
    pub weights: HashMap<String, ElementsAttr>,
}

impl Symbols {
    pub fn of(ir: &Ir, root: Op) -> Self {
        let mut symbols = Self::default();
        for (position, op) in device_modules(ir, root).into_iter().enumerate() {
            if let Some(module) = op.get::<gyre_gpu::Module>(ir)
                && let Some(table) = op.parent(ir)
            {
                symbols.binaries.insert((table, module.sym_name(ir)), position);
            }
        }
        for global in host_ops(ir, root).filter_map(|op| op.get::<Global>(ir)) {
            let (Some(table), Some(elements)) = (global.parent(ir), contents(ir, global)) else {
                continue;
            };
            let mut name = global.sym_name(ir).as_str(ir).to_owned();
            while symbols.weights.contains_key(&name) {
                name += &format!("_{}", symbols.weights.len());
            }
            symbols.weight_names.insert((table, global.sym_name(ir)), name.clone());
            symbols.weights.insert(name, elements.clone());
        }
        symbols
    }

    pub fn kernel(&self, ir: &Ir, launch: LaunchFunc) -> Option<Kernel> {
        let path = launch.kernel(ir);
        let binary = *self.binaries.get(&(launch.nearest_symbol_table(ir)?, path.root))?;
        Some((binary, path.leaf().as_str(ir).to_owned()))
    }

    pub fn weight(&self, ir: &Ir, op: GetGlobal) -> Option<HostValue> {
        let name = self.weight_names.get(&(op.nearest_symbol_table(ir)?, op.global(ir)))?;
        Some(HostValue::Weight(name.clone()))
    }
}

/// The elements of a global that is constant, dense and made of numbers that a kernel can read.
fn contents(ir: &Ir, global: Global) -> Option<&ElementsAttr> {
    let ty = global.ty(ir).get::<MemRefType>(ir)?;
    let elements = global.initial_value(ir)?.get::<ElementsAttr>(ir)?;
    let is_weight = global.constant(ir) && ty.layout.is_none();
    Some(elements).filter(|it| is_weight && Weight::describe(ir, it).is_some())
}
