//! Iteration spaces, and estimates of sizes and strides for cost models.

use gyre_ir_core::types::Extent;

use crate::graph::{Expr, Graph, Kind};
use crate::rewrite::Binding;

/// What a cost model takes a size to be that only the running program knows.
const TYPICAL_SIZE: i64 = 1024;

/// All values of some variables, numbered so that the last variable varies fastest.
#[derive(Clone, Debug)]
pub struct Space<'g> {
    graph: &'g Graph,
    /// The variables.
    pub variables: Vec<Expr<'g>>,
}

impl<'g> Space<'g> {
    /// The space of some variables.
    pub fn new(graph: &'g Graph, variables: impl IntoIterator<Item = Expr<'g>>) -> Self {
        Self { graph, variables: variables.into_iter().collect() }
    }

    /// The extent of each variable.
    pub fn shape(&self) -> Vec<Expr<'g>> {
        self.variables.iter().map(|variable| variable.extent()).collect()
    }

    /// The number of its points.
    pub fn size(&self) -> Expr<'g> {
        self.graph.volume(&self.shape())
    }

    /// The number of its points, with a typical size for each that is dynamic.
    pub fn estimate(&self) -> f64 {
        estimate(self.variables.iter().copied())
    }

    /// As [`Space::estimate`], but no less than a guess if any size is dynamic.
    pub fn estimate_or_at_least(&self, guess: f64) -> f64 {
        match self.size().as_constant() {
            Some(size) => size as f64,
            None => self.estimate().max(guess),
        }
    }

    /// The value of each variable at a position.
    pub fn at(&self, position: Expr<'g>) -> Vec<Binding<'g>> {
        self.variables.iter().copied().zip(position.delinearize(&self.shape())).collect()
    }
}

/// As [`Space::estimate`], for any variables.
pub fn estimate<'g>(variables: impl IntoIterator<Item = Expr<'g>>) -> f64 {
    let size = |variable: Expr| variable.extent().as_constant().unwrap_or(TYPICAL_SIZE) as f64;
    variables.into_iter().map(size).product()
}

impl Expr<'_> {
    /// For an index of an affine map: a lower and an upper bound, as its variables take all their
    /// values. They are exact for a sum of variables.
    pub fn extremes(self) -> (Self, Self) {
        let graph = self.graph();
        match *self.kind() {
            _ if self.is_closed() => (self, self),
            Kind::Variable(_) => (graph.index(0), self.extent() - 1),
            Kind::Sum { ref factors, constant } => {
                let (mut least, mut greatest) = (graph.index(constant), graph.index(constant));
                for (term, &factor) in self.operands().zip(factors) {
                    let (low, high) = term.extremes();
                    let (low, high) = if factor < 0 { (high, low) } else { (low, high) };
                    (least, greatest) = (least + low * factor, greatest + high * factor);
                }
                (least, greatest)
            }
            Kind::FloorDiv(divisor) => {
                let (least, greatest) = self.operand(0).extremes();
                (least / divisor, greatest / divisor)
            }
            _ => (graph.index(self.range().min), graph.index(self.range().max)),
        }
    }

    /// For a load: about how many elements further it reads when a variable grows by one. `None`
    /// if that depends on data.
    pub fn stride_along(self, variable: Self) -> Option<i64> {
        let graph = self.graph();
        let Kind::Load(_, ty) = self.kind() else { return None };
        let size = |extent: &Extent| graph.index(extent.as_static().unwrap_or(TYPICAL_SIZE));
        let shape = Vec::from_iter(ty.shape(graph.context())?.iter().map(size));
        let address = graph.linearize(&Vec::from_iter(self.operands()), &shape);
        let [first, second] = [0, 1].map(|step| {
            let value =
                |other: Self| (other, graph.index(if other == variable { step } else { 0 }));
            address.substitute(&Vec::from_iter(address.variables().map(value)))
        });
        (second - first).as_constant().map(i64::saturating_abs)
    }
}
