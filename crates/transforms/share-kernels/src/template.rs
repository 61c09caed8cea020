//! The host code that an op has become, to be copied for the ops that equal it.

use gyre_ir_core::{Cloner, InsertPoint, Ir, Op, Traits, Value, recursive};
use gyre_memref::Dim;
use hashbrown::HashSet;

#[derive(Debug)]
pub(crate) struct Template {
    /// They use only each other and the inputs.
    ops: Vec<Op>,
    inputs: Vec<Value>,
}

impl Template {
    /// `None` if the ops use a value that an equal op may not have.
    pub fn new(ir: &Ir, ops: Vec<Op>, inputs: Vec<Value>) -> Option<Self> {
        let mut available = HashSet::from_iter(inputs.iter().copied());
        let mut template = Self { ops: Vec::new(), inputs };
        for op in ops {
            template.add(ir, op, &mut available)?;
        }
        Some(template)
    }

    /// Adds an op, after the constants and the sizes from elsewhere that it uses.
    #[recursive]
    fn add(&mut self, ir: &Ir, op: Op, available: &mut HashSet<Value>) -> Option<()> {
        for inner in op.walk(ir) {
            for operand in inner.operands(ir) {
                if !available.contains(operand) {
                    let is_cheap = |op: &Op| op.has(ir, Traits::CONSTANT) || op.is::<Dim>(ir);
                    self.add(ir, operand.defining_op(ir).filter(is_cheap)?, available)?;
                }
            }
            let blocks = inner.regions(ir).iter().flat_map(|region| region.blocks(ir));
            available.extend(blocks.flat_map(|block| block.args(ir)));
            available.extend(inner.results(ir));
        }
        self.ops.push(op);
        Some(())
    }

    /// The copies get the location of `op`, so that an error while running points to it.
    pub fn copy_before(&self, ir: &mut Ir, op: Op, inputs: &[Value]) {
        let mut cloner = Cloner::within();
        for (&old, &new) in self.inputs.iter().zip(inputs) {
            cloner.map_value(old, new);
        }
        let loc = op.loc(ir);
        for &original in &self.ops {
            let copy = cloner.clone_op(ir, original, InsertPoint::Before(op));
            for inner in Vec::from_iter(copy.walk(ir)) {
                ir.set_loc(inner, loc);
            }
        }
    }
}
