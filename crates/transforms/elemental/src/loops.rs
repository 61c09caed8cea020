//! Expressions that loop: reductions in any order, and folds in order.

use gyre_arith::{CombiningKind, ExtF, ExtSI, MulF, MulI, TruncF, TruncI};
use gyre_ir_core::Type;
use gyre_ir_core::types::constraints::is_float;

use crate::graph::{Expr, Kind};
use crate::space::estimate;

/// A reduction of at most this many terms is written out, and counts as elementwise work.
const MOST_UNROLLED: i64 = 27;

/// A product with more terms than this, and so many rows and columns, gains from sharing them.
const MOST_UNROLLED_IN_PRODUCT: i64 = 12;
const LONG_SIDE: f64 = 32.0;

/// The parts of a [`Kind::Reduce`].
#[derive(Clone, Debug)]
pub struct Reduction<'g> {
    /// How terms are combined.
    pub kind: CombiningKind,
    /// What is combined.
    pub term: Expr<'g>,
    /// The variables of the term that the reduction runs through.
    pub variables: Vec<Expr<'g>>,
}

impl<'g> Reduction<'g> {
    /// The reduction as an expression. Constants among the variables are left out.
    pub fn build(&self) -> Expr<'g> {
        let graph = self.term.graph();
        let mut operands = vec![self.term];
        operands.extend(self.variables.iter().filter(|it| it.as_constant().is_none()));
        match self.length().as_constant() {
            Some(0) => self.identity(),
            Some(1) => self.term,
            _ => graph.intern(Kind::Reduce(self.kind), self.term.ty(), &operands),
        }
    }

    /// The reduction combined with an initial value.
    ///
    /// Floats of less than 32 bits are summed as `f32`, since a long sum of them would stop growing.
    /// Products of narrow integers are summed as `i32`, which gives the same bits and can be tiled.
    pub fn onto(mut self, initial: Expr<'g>) -> Expr<'g> {
        let (graph, ty, term) = (initial.graph(), initial.ty(), self.term);
        let cx = graph.context();
        let is_narrow_sum =
            self.kind == CombiningKind::Add && ty.bit_width(cx).is_some_and(|bits| bits < 32);
        let (wide, [extend, multiply, truncate]) = if is_narrow_sum && is_float(cx, ty) {
            (Type::F32, [ExtF::KIND, MulF::KIND, TruncF::KIND])
        } else if is_narrow_sum && term.is(MulI::KIND) {
            (Type::I32, [ExtSI::KIND, MulI::KIND, TruncI::KIND])
        } else {
            return initial.combine(self.kind, self.build());
        };
        let widen = |number| graph.apply(extend, &[number], wide);
        self.term = match term.is(multiply) {
            true => graph.apply(multiply, &Vec::from_iter(term.operands().map(widen)), wide),
            false => widen(term),
        };
        graph.apply(truncate, &[self.onto(widen(initial))], ty)
    }

    /// The total of no terms.
    pub fn identity(&self) -> Expr<'g> {
        self.term.graph().identity(self.kind, self.term.ty())
    }

    /// The extents of its variables.
    pub fn shape(&self) -> Vec<Expr<'g>> {
        self.variables.iter().map(|variable| variable.extent()).collect()
    }

    /// The number of its terms.
    pub fn length(&self) -> Expr<'g> {
        self.term.graph().volume(&self.shape())
    }

    /// Whether it has so few terms that it needs no loop.
    pub fn is_short(&self) -> bool {
        match self.length().as_constant() {
            Some(..=MOST_UNROLLED_IN_PRODUCT) => true,
            Some(..=MOST_UNROLLED) => !self.is_large_product(),
            _ => false,
        }
    }

    fn is_large_product(&self) -> bool {
        let has_long_side = |own: usize| {
            let (factor, other) = (self.term.operand(own), self.term.operand(1 - own));
            estimate(factor.variables().filter(|&it| !other.depends_on(it))) >= LONG_SIDE
        };
        self.term.is(MulF::KIND) && has_long_side(0) && has_long_side(1)
    }

    /// The reduction without its loop, if it is short.
    pub fn unrolled(&self) -> Option<Expr<'g>> {
        let (graph, shape) = (self.term.graph(), self.shape());
        let mut total = self.identity();
        for position in 0..self.length().as_constant().filter(|_| self.is_short())? {
            let point = graph.index(position).delinearize(&shape);
            let bindings = Vec::from_iter(self.variables.iter().copied().zip(point));
            total = total.accumulate(self.kind, self.term.substitute(&bindings));
        }
        Some(total)
    }
}

/// The parts of a [`Kind::Fold`].
#[derive(Clone, Debug)]
pub struct Fold<'g> {
    /// The counter.
    pub variable: Expr<'g>,
    /// Placeholders for the values before a step.
    pub carried: Vec<Expr<'g>>,
    /// The values before the first step.
    pub initial: Vec<Expr<'g>>,
    /// The values after a step.
    pub next: Vec<Expr<'g>>,
}

impl<'g> Fold<'g> {
    /// The values after the last step.
    pub fn results(&self) -> Vec<Expr<'g>> {
        let fold = self.build();
        let result = |(position, value): (usize, &Expr)| {
            fold.graph().intern(Kind::Result(position), value.ty(), &[fold])
        };
        self.carried.iter().enumerate().map(result).collect()
    }

    fn build(&self) -> Expr<'g> {
        let operands = [&[self.variable][..], &self.carried, &self.initial, &self.next].concat();
        self.variable.graph().intern(Kind::Fold, Type::NONE, &operands)
    }
}

impl<'g> Expr<'g> {
    /// Its parts, if it is a reduction.
    pub fn as_reduction(self) -> Option<Reduction<'g>> {
        let &Kind::Reduce(kind) = self.kind() else { return None };
        let variables = self.operands().skip(1).collect();
        Some(Reduction { kind, term: self.operand(0), variables })
    }

    /// Its parts, if it is a fold.
    pub fn as_fold(self) -> Option<Fold<'g>> {
        if *self.kind() != Kind::Fold {
            return None;
        }
        let count = self.operands().len() / 3;
        let list = |number: usize| self.operands().skip(1 + number * count).take(count).collect();
        Some(Fold { variable: self.operand(0), carried: list(0), initial: list(1), next: list(2) })
    }

    /// Whether it is a fold, or a reduction that isn't [short](Reduction::is_short).
    pub fn is_loop(self) -> bool {
        *self.kind() == Kind::Fold || self.as_reduction().is_some_and(|it| !it.is_short())
    }

    /// The variables that a reduction or a fold runs through.
    pub fn bound_variables(self) -> Vec<Self> {
        match self.kind() {
            Kind::Reduce(_) => self.operands().skip(1).collect(),
            Kind::Fold => vec![self.operand(0)],
            _ => Vec::new(),
        }
    }
}
