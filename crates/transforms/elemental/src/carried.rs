//! The sizes of arrays that loops and branches pass on.
//!
//! Such an array has a known size if all that can flow into it has that size. The search goes
//! backwards and ignores what it has already seen, so a loop is assumed to keep a size until one of
//! its ops shows otherwise.

use gyre_ir_core::interfaces::Flow;
use gyre_ir_core::types::Extent;
use gyre_ir_core::{Ir, Op, Value};
use gyre_memref as memref;
use gyre_scf::Forall;
use gyre_shapes::Mixed;
use gyre_tensor as tensor;
use hashbrown::{HashMap, HashSet};

use crate::arrays::{is_array, model_of, stated_sizes};
use crate::graph::{Expr, Graph};

/// One dimension of an array.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Dimension {
    array: Value,
    number: usize,
}

/// Where the size of a dimension comes from.
enum Origin<'g> {
    Size(Expr<'g>),
    AnyOf(Vec<Dimension>),
}

struct Search<'g, 'i> {
    graph: &'g Graph,
    ir: &'i mut Ir,
    op: Op,
    /// What may become each argument and result of the op, and of the ops inside it.
    sources: HashMap<Value, Vec<Value>>,
    known: HashMap<Dimension, Expr<'g>>,
}

impl Graph {
    /// Records the sizes of an op's results and of its regions' arguments, where those are the same
    /// on every path through the op. [`Graph::shape`] then gives them.
    pub fn infer_carried_shapes(&self, ir: &mut Ir, op: Op) {
        let is_dynamic = |array: &Value| {
            array.ty(ir).shape(ir).is_some_and(|shape| shape.contains(&Extent::Dynamic))
        };
        let mut carried = Vec::from_iter(flows(ir, op).iter().map(|it| it.to).filter(is_dynamic));
        let mut seen = HashSet::new();
        carried.retain(|&array| seen.insert(array));
        if carried.is_empty() {
            return;
        }
        let mut sources = HashMap::<_, Vec<_>>::new();
        for Flow { from, to } in op.walk(ir).flat_map(|inner| flows(ir, inner)) {
            sources.entry(to).or_default().push(from);
        }
        let mut search = Search { graph: self, ir, op, sources, known: HashMap::new() };
        for array in carried {
            let mut shape = self.shape(search.ir, array);
            for (number, size) in shape.iter_mut().enumerate() {
                *size = search.only_size(Dimension { array, number }).unwrap_or(*size);
            }
            self.set_shape(array, &shape);
        }
    }
}

/// The ways in which arrays enter and leave the regions of an op.
fn flows(ir: &Ir, op: Op) -> Vec<Flow> {
    let mut flows = op.region_flows(ir).unwrap_or_default();
    if let Some(body) = op.get::<Forall>(ir).and_then(|forall| forall.body(ir).entry(ir)) {
        let shared = op.destinations(ir).iter().rev().zip(body.args(ir).iter().rev());
        flows.extend(shared.map(|(&from, &to)| Flow { from, to }));
    }
    flows.retain(|flow| is_array(ir, flow.to.ty(ir)));
    flows
}

impl<'g> Search<'g, '_> {
    fn only_size(&mut self, start: Dimension) -> Option<Expr<'g>> {
        let mut only = None;
        let (mut pending, mut seen) = (vec![start], HashSet::new());
        while let Some(dimension) = pending.pop() {
            if !seen.insert(dimension) {
                continue;
            }
            match self.origin(dimension)? {
                Origin::Size(size) if *only.get_or_insert(size) != size => return None,
                Origin::Size(_) => {}
                Origin::AnyOf(others) => pending.extend(others),
            }
        }
        let only = only?;
        self.known.extend(seen.into_iter().map(|dimension| (dimension, only)));
        Some(only)
    }

    fn origin(&mut self, dimension: Dimension) -> Option<Origin<'g>> {
        let (Dimension { array, number }, ir) = (dimension, &*self.ir);
        let same_of = |array: Value| Dimension { array, number };
        if let Some(&size) = self.known.get(&dimension) {
            return Some(Origin::Size(size));
        }
        if let Extent::Static(size) = *array.ty(ir).shape(ir)?.get(number)? {
            return Some(Origin::Size(self.graph.index(size)));
        }
        if let Some(sources) = self.sources.get(&array) {
            return Some(Origin::AnyOf(sources.iter().copied().map(same_of).collect()));
        }
        if !self.is_inside(array) {
            return Some(Origin::Size(self.graph.shape(self.ir, array)[number]));
        }
        match stated_sizes(ir, array) {
            Some(sizes) => self.origin_of_size(sizes[number]),
            None => Some(Origin::AnyOf(vec![same_of(model_of(ir, array)?)])),
        }
    }

    fn origin_of_size(&self, size: Mixed) -> Option<Origin<'g>> {
        let ir = &*self.ir;
        let computed = match size {
            Mixed::Dynamic(it) if self.is_inside(it) && it.constant(ir).is_none() => it,
            _ => return Some(Origin::Size(self.graph.mixed(ir, &[size])[0].as_size())),
        };
        let is_measure = |op: &Op| op.is::<tensor::Dim>(ir) || op.is::<memref::Dim>(ir);
        let operands = computed.defining_op(ir).filter(is_measure)?.operands(ir);
        let number = usize::try_from(self.graph.outer(ir, operands[1]).as_constant()?).ok()?;
        Some(Origin::AnyOf(vec![Dimension { array: operands[0], number }]))
    }

    fn is_inside(&self, value: Value) -> bool {
        let ir = &*self.ir;
        let encloses = |block| self.op.regions(ir).iter().any(|it| it.encloses(ir, block));
        value.block(ir).is_some_and(encloses)
    }
}
