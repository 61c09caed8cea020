//! The values of the region, and the constants that structuring adds.

use gyre_ir_core::{Block, Builder, InsertPoint, Ir, Loc, Op, Type, Value};
use hashbrown::HashMap;

use crate::graph::{Graph, Zone};
use crate::{ControlFlow, Exit};

/// Constants at the start of the region, each created once.
pub(crate) struct Constants<'a> {
    dialect: &'a dyn ControlFlow,
    entry: Block,
    known: HashMap<(Type, Option<u32>), Value>,
}

impl<'a> Constants<'a> {
    pub(crate) fn new(dialect: &'a dyn ControlFlow, entry: Block) -> Self {
        Self { dialect, entry, known: HashMap::new() }
    }

    fn builder<'i>(ir: &'i mut Ir, entry: Block) -> Builder<'i> {
        let loc = entry.parent(ir).map_or(Loc::UNKNOWN, |op| op.loc(ir));
        ir.builder(InsertPoint::start(ir, entry), loc)
    }

    pub(crate) fn integer(&mut self, ir: &mut Ir, ty: Type, value: u32) -> Value {
        let create = || self.dialect.integer(&mut Self::builder(ir, self.entry), ty, value);
        *self.known.entry((ty, Some(value))).or_insert_with(create)
    }

    pub(crate) fn bool(&mut self, ir: &mut Ir, value: bool) -> Value {
        self.integer(ir, Type::I1, value.into())
    }

    pub(crate) fn undefined(&mut self, ir: &mut Ir, ty: Type) -> Value {
        let create = || self.dialect.undefined(&mut Self::builder(ir, self.entry), ty);
        *self.known.entry((ty, None)).or_insert_with(create)
    }
}

/// A value that a block other than the entry defines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Local(u32);

/// What replaces each value of the region at the place being built, and whether it is needed.
///
/// A value that is used outside the arm or loop that defines it becomes a result of that op.
#[derive(Default)]
pub(crate) struct Locals {
    numbers: HashMap<Value, Local>,
    replacements: Vec<Value>,
    /// How many uses are yet to be placed.
    uses: Vec<u32>,
}

impl Locals {
    pub(crate) fn new(ir: &Ir, graph: &Graph) -> Self {
        let mut locals = Self::default();
        let blocks = graph.region.blocks(ir).skip(1);
        for value in blocks.clone().flat_map(|block| definitions(ir, block)) {
            locals.numbers.insert(value, Local(locals.replacements.len() as u32));
            locals.replacements.push(value);
        }
        locals.uses.resize(locals.replacements.len(), 0);
        let mut count = |value| {
            if let Some(local) = locals.numbers.get(&value) {
                locals.uses[local.0 as usize] += 1;
            }
        };
        let ops = blocks.flat_map(|block| block.ops(ir)).flat_map(|op| op.walk(ir));
        ops.flat_map(|op| op.operands(ir)).copied().for_each(&mut count);
        for node in graph.nodes.iter().filter(|node| node.zone != Zone::End) {
            node.edges.iter().flat_map(|edge| &edge.args).flatten().copied().for_each(&mut count);
            if let Exit::Branch(value) | Exit::Switch(value, _) = node.exit {
                count(value);
            }
        }
        locals
    }

    pub(crate) fn get(&self, value: Value) -> Option<Local> {
        self.numbers.get(&value).copied()
    }

    pub(crate) fn is_needed(&self, local: Local) -> bool {
        self.uses[local.0 as usize] > 0
    }

    pub(crate) fn replacement(&self, local: Local) -> Value {
        self.replacements[local.0 as usize]
    }

    pub(crate) fn set_replacement(&mut self, local: Local, value: Value) {
        self.replacements[local.0 as usize] = value;
    }

    /// What one use of a value becomes.
    pub(crate) fn place_use(&mut self, value: Value) -> Value {
        let Some(local) = self.get(value) else { return value };
        self.uses[local.0 as usize] -= 1;
        self.replacement(local)
    }

    /// Places the uses by an op, and by the ops inside it.
    pub(crate) fn place_uses(&mut self, ir: &mut Ir, root: Op) {
        let mut next = Some(root);
        while let Some(op) = next {
            for operand in op.operand_uses(ir) {
                let value = self.place_use(operand.value(ir));
                if value != operand.value(ir) {
                    ir.set_use(operand, value);
                }
            }
            next = op.first_nested(ir).or_else(|| op.next_outside(ir, root));
        }
    }
}

/// The arguments of a block, and the results of its ops.
pub(crate) fn definitions(ir: &Ir, block: Block) -> impl Iterator<Item = Value> {
    block.args(ir).iter().copied().chain(block.ops(ir).flat_map(|op| op.results(ir)))
}
