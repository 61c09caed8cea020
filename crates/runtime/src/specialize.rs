//! Copies of a function for the shapes of its arguments.
//!
//! With static sizes, index arithmetic folds, more fuses, and schedules fit. Compiling takes
//! milliseconds, so each new combination of shapes gets its own copy.

use std::sync::{Arc, Mutex};

use gyre_ir_core::analysis::SymbolTable;
use gyre_ir_core::types::{Extent, MemRefType, Shape, TensorType, UnrankedTensorType};
use gyre_ir_core::{Function as Definition, InsertPoint, Ir, Type};
use gyre_outline_kernels::reached_symbols;

use crate::function::Body;
use crate::{Error, lock};

/// How many copies of one function are kept.
const MOST_KEPT: usize = 32;

/// The sizes of each argument. A number has none.
pub(crate) type Shapes = Vec<Vec<i64>>;

/// The copies that have been used last, with the latest at the end.
#[derive(Default)]
pub(crate) struct Specializations(Mutex<Vec<(Shapes, Arc<Body>)>>);

impl Specializations {
    /// The lock isn't held meanwhile, since a compilation waits for a pool whose threads may call.
    pub fn get_or_make(
        &self,
        shapes: Shapes,
        make: impl FnOnce(&Shapes) -> Result<Body, Error>,
    ) -> Result<Arc<Body>, Error> {
        {
            let mut kept = lock(&self.0);
            if let Some(position) = kept.iter().rposition(|known| known.0 == shapes) {
                kept[position..].rotate_left(1);
                return Ok(Arc::clone(&kept[kept.len() - 1].1));
            }
        }
        let made = Arc::new(make(&shapes)?);
        let mut kept = lock(&self.0);
        if kept.len() == MOST_KEPT {
            kept.remove(0);
        }
        kept.push((shapes, Arc::clone(&made)));
        Ok(made)
    }
}

/// Whether a function has an argument with an open shape, and doesn't call itself.
pub(crate) fn can_specialize(ir: &Ir, function: Definition) -> bool {
    let is_open = |ty: &Type| {
        ty.is::<UnrankedTensorType>(ir)
            || ty.shape(ir).is_some_and(|it| it.contains(&Extent::Dynamic))
    };
    let Some(table) = function.parent(ir) else { return false };
    let symbols = SymbolTable::new(ir, table);
    let reached = [vec![*function], reached_symbols(ir, *function, &symbols)].concat();
    let mut is_recursive = false;
    for op in reached.iter().flat_map(|symbol| symbol.walk(ir)) {
        gyre_ir_core::analysis::each_reference(ir, op, &mut |symbol| {
            is_recursive |= symbol.root == function.sym_name(ir);
        });
    }
    function.signature(ir).inputs.iter().any(is_open) && !is_recursive
}

/// Gives the arguments static shapes. One that doesn't fit its type stays, for the call to report.
pub(crate) fn specialize(ir: &mut Ir, function: Definition, shapes: &Shapes) {
    let Some(entry) = function.entry(ir) else { return };
    let mut signature = function.signature(ir).clone();
    for ((arg, sizes), ty) in
        entry.args(ir).to_vec().into_iter().zip(shapes).zip(&mut signature.inputs)
    {
        let Some(fixed) = with_sizes(ir, *ty, sizes).filter(|fixed| fixed != ty) else { continue };
        ir.set_type(arg, fixed);
        let cast = if fixed.is::<TensorType>(ir) {
            gyre_tensor::Cast::KIND
        } else {
            gyre_memref::Cast::KIND
        };
        let (start, loc) = (InsertPoint::start(ir, entry), arg.loc(ir));
        let open = ir.builder(start, loc).build(cast, &[arg], *ty);
        ir.replace_uses_if(arg, open, |ir, operand| Some(operand.user(ir)) != open.defining_op(ir));
        *ty = fixed;
    }
    function.set_signature(ir, signature);
}

fn with_sizes(ir: &Ir, ty: Type, sizes: &[i64]) -> Option<Type> {
    let shape = Shape::from_iter(sizes.iter().map(|&size| Extent::Static(size)));
    if let Some(&UnrankedTensorType(element)) = ty.get(ir) {
        return Some(ir.ty(TensorType { shape, element, encoding: None }));
    }
    let declared = ty.shape(ir)?;
    let fits = |(open, fixed): (&Extent, &Extent)| *open == Extent::Dynamic || open == fixed;
    if declared.len() != shape.len() || !declared.iter().zip(&shape).all(fits) {
        return None;
    }
    match ty.get::<MemRefType>(ir) {
        Some(memref) => Some(ir.ty(MemRefType { shape, ..memref.clone() })),
        None => Some(ir.ty(TensorType { shape, ..ty.get::<TensorType>(ir)?.clone() })),
    }
}
