//! The elemental ops of a function, and who else uses their results.

use gyre_elemental::{
    Elemental, Expr, Extracts, Graph, Kind, Notes, Reader, all_parts, estimate, without_casts,
};
use gyre_ir_core::calls::Returns;
use gyre_ir_core::{Block, Ir, Op, Value};
use gyre_linalg::Structured;
use hashbrown::{HashMap, HashSet};

use crate::stop::Stop;

/// The place of an op in its function, counted in pre-order.
pub(crate) type Position = usize;

pub(crate) struct Producer<'g> {
    pub op: Structured,
    pub position: Position,
    pub block: Block,
    pub elemental: Elemental<'g>,
    pub notes: Notes,
    /// All parts of its formulas.
    pub parts: Vec<Expr<'g>>,
    /// Whether it gives whole tensors that only depend on other values.
    pub is_movable: bool,
    /// The first use of a result that is no load of another producer, and what that means.
    pub first_other_use: Option<(Position, Stop)>,
}

pub(crate) struct Producers<'g> {
    pub all: Vec<Producer<'g>>,
    by_result: HashMap<Value, usize>,
    /// Where each tensor is the destination of an update or enters a loop.
    updates: HashMap<Value, Vec<Position>>,
}

impl<'g> Producers<'g> {
    pub fn read(graph: &'g Graph, ir: &mut Ir, function: Op) -> Self {
        let mut producers =
            Self { all: Vec::new(), by_result: HashMap::new(), updates: HashMap::new() };
        let mut positions = HashMap::new();
        let mut loads = HashSet::new();
        for (position, op) in Vec::from_iter(function.walk(ir)).into_iter().enumerate() {
            positions.insert(op, position);
            if let Some((producer, extracts)) = Producer::read(graph, ir, op, position) {
                loads.extend(extracts);
                producers.by_result.extend(op.results(ir).map(|it| (it, producers.all.len())));
                producers.all.push(producer);
                continue;
            }
            for &updated in op.destinations(ir).iter().chain(op.forwarded_operands(ir)) {
                producers.updates.entry(without_casts(ir, updated)).or_default().push(position);
            }
        }
        for producer in &mut producers.all {
            let users = producer.op.results(ir).flat_map(|result| result.users(ir));
            let others = Vec::from_iter(users.filter(|user| !loads.contains(user)));
            let first = others.iter().map(|user| positions.get(user).copied().unwrap_or(0)).min();
            let is_returned = others.iter().any(|&user| returns(ir, user));
            let stop = if is_returned { Stop::Returned } else { Stop::UsedByOtherOp };
            producer.first_other_use = first.map(|position| (position, stop));
        }
        producers
    }

    /// The number of the producer whose result a load reads.
    pub fn source_of(&self, load: Expr) -> Option<usize> {
        self.by_result.get(&load.source()?).copied()
    }

    /// Whether one of a producer's inputs is updated between it and a later position. Reading
    /// that input afterwards would force the update to copy it.
    pub fn is_overwritten_before(&self, producer: &Producer, later: Position) -> bool {
        let updates = producer.loads().filter_map(|load| self.updates.get(&load.source()?));
        updates.into_iter().any(|positions| {
            let next = positions.partition_point(|&update| update < producer.position);
            positions.get(next).is_some_and(|&update| update < later)
        })
    }
}

fn returns(ir: &Ir, user: Op) -> bool {
    let is_return = |op: Op| op.interface::<Returns>(ir).is_some();
    is_return(user) || user.is::<gyre_tensor::Cast>(ir) && user.result(ir).users(ir).any(is_return)
}

impl<'g> Producer<'g> {
    /// Also returns the extracts that have become its loads.
    fn read(graph: &'g Graph, ir: &mut Ir, op: Op, position: Position) -> Option<(Self, Vec<Op>)> {
        let op = op.get::<Structured>(ir).filter(|op| op.inputs(ir).is_empty())?;
        let mut reader = Reader::new(graph, ir, Extracts::Trusted);
        let [elemental] = Elemental::group(reader.structured(op).ok()?).try_into().ok()?;
        let extracts = reader.loads;
        let is_fresh = |array: Value| array.defined_by::<gyre_tensor::Empty>(ir).is_some();
        let is_movable = elemental.is_on_values(ir)
            && elemental.outputs.iter().all(|output| is_fresh(output.array))
            && elemental.outputs.iter().all(|output| output.is_complete(ir));
        let producer = Self {
            op,
            position,
            block: op.block(ir)?,
            notes: Notes::of(ir, *op),
            parts: all_parts(&elemental.values()),
            elemental,
            is_movable,
            first_other_use: None,
        };
        Some((producer, extracts))
    }

    /// What a load of its result stands for.
    pub fn formula_for(&self, load: Expr<'g>) -> Expr<'g> {
        self.elemental.outputs[0].at(&Vec::from_iter(load.operands()))
    }

    /// About how many elements it has.
    pub fn count(&self) -> f64 {
        estimate(self.elemental.variables.iter().copied())
    }

    pub fn loads(&self) -> impl Iterator<Item = Expr<'g>> {
        self.parts.iter().copied().filter(|part| part.source().is_some())
    }

    pub fn has_loop(&self) -> bool {
        self.parts.iter().any(|part| part.is_loop())
    }

    pub fn has_assertions(&self) -> bool {
        let is_assertion = |part: Expr| matches!(part.kind(), Kind::Opaque(_));
        self.parts.iter().any(|part| *part.kind() == Kind::After && is_assertion(part.operand(0)))
    }
}
