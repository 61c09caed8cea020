//! A kernel as it grows, and the places where it reads other producers.

use gyre_elemental::{Elemental, Expr, Kind, Notes, Product, estimate, parts_of};
use gyre_ir_core::{Value, recursive};
use hashbrown::HashSet;

use crate::producers::{Producer, Producers};
use crate::scopes::{Opening, Scope, Scopes};
use crate::stop::Stop;

/// A product's schedule shares each element of a factor among about this many results.
const SHARING: f64 = 128.0;

/// The long loops of a kernel, which decide its schedule.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Root<'g> {
    Elementwise,
    /// Reductions that depend on these variables.
    Rows(Vec<Expr<'g>>),
    Product,
    Sequential,
}

impl<'g> Root<'g> {
    /// The root for the outermost long loop of some formulas over some variables.
    pub fn of(formulas: &[Expr<'g>], variables: &[Expr<'g>]) -> Self {
        match parts_of(formulas, |part| !part.is_loop()).into_iter().rfind(|part| part.is_loop()) {
            None => Self::Elementwise,
            Some(fold) if *fold.kind() == Kind::Fold => Self::Sequential,
            Some(sum) if Product::of(sum, variables).is_some() => Self::Product,
            Some(sum) => Self::Rows(sum.variables().collect()),
        }
    }
}

/// Where in a kernel an expression is evaluated.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    /// About how often, over all threads.
    pub evaluations: f64,
    pub nesting: Nesting,
    pub is_conditional: bool,
    /// How often its code is repeated, since the short loops around it are unrolled.
    pub repeats: usize,
    scope: Scope,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Nesting {
    Outside,
    /// A loop needs it, but doesn't change it.
    BeforeLoop,
    InLoop,
    InProduct,
}

/// A load of a producer's result.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Site<'g> {
    pub kernel: usize,
    pub load: Expr<'g>,
    pub place: Place,
}

/// New sites, each with the number of its producer.
pub(crate) type Found<'g> = Vec<(usize, Site<'g>)>;

pub(crate) struct Kernel<'g> {
    number: usize,
    /// The producers whose results it stores, in order. It takes the place of the last.
    pub members: Vec<usize>,
    pub elemental: Elemental<'g>,
    pub notes: Notes,
    pub stop: Option<Stop>,
    pub root: Root<'g>,
    /// The arrays that it reads, but for constants that will be fused.
    pub sources: HashSet<Value>,
    /// About how many ops it has.
    pub size: usize,
    scopes: Scopes<'g>,
    visited: HashSet<(Expr<'g>, Nesting, Scope)>,
}

impl<'g> Kernel<'g> {
    pub fn new(
        producers: &Producers<'g>,
        member: usize,
        number: usize,
        stop: Option<Stop>,
        found: &mut Found<'g>,
    ) -> Self {
        let producer = &producers.all[member];
        let elemental = producer.elemental.clone();
        let values = elemental.values();
        let mut kernel = Self {
            number,
            members: vec![member],
            root: Root::of(&values, &elemental.variables),
            elemental,
            notes: producer.notes.clone(),
            stop,
            sources: HashSet::new(),
            size: 0,
            scopes: Scopes::default(),
            visited: HashSet::new(),
        };
        let place = Place {
            evaluations: kernel.count(),
            nesting: Nesting::Outside,
            is_conditional: false,
            repeats: 1,
            scope: Scope::default(),
        };
        for value in values {
            kernel.visit(producers, value, place, found);
        }
        kernel
    }

    pub fn last_member(&self) -> usize {
        self.members[self.members.len() - 1]
    }

    /// About how many elements it computes.
    pub fn count(&self) -> f64 {
        estimate(self.elemental.variables.iter().copied())
    }

    /// Whether an expression only depends on the element that is computed, and on no loop.
    pub fn is_per_element(&self, expr: Expr) -> bool {
        expr.variables().all(|variable| self.elemental.variables.contains(&variable))
    }

    /// Takes on a producer's formula for one site.
    pub fn absorb(
        &mut self,
        producers: &Producers<'g>,
        producer: &Producer<'g>,
        site: &Site<'g>,
        formula: Expr<'g>,
        found: &mut Found<'g>,
    ) {
        self.notes.absorb(&producer.notes);
        self.sources.retain(|&source| Some(source) != site.load.source());
        if producer.has_loop() {
            self.root = Root::of(&[formula], &self.elemental.variables);
        }
        self.visit(producers, formula, site.place, found);
    }

    #[recursive]
    fn visit(
        &mut self,
        producers: &Producers<'g>,
        expr: Expr<'g>,
        mut place: Place,
        found: &mut Found<'g>,
    ) {
        if place.nesting != Nesting::Outside && self.is_per_element(expr) {
            place = Place { evaluations: self.count(), nesting: Nesting::BeforeLoop, ..place };
            if !place.is_conditional {
                place = Place { repeats: 1, scope: Scope::default(), ..place };
            }
        }
        let has_it = |scope| self.visited.contains(&(expr, place.nesting, scope));
        if self.scopes.ancestors(place.scope).any(has_it) {
            return;
        }
        self.visited.insert((expr, place.nesting, place.scope));
        self.size = self.size.saturating_add(place.repeats);
        let producer = producers.source_of(expr);
        if let Some(producer) = producer {
            found.push((producer, Site { kernel: self.number, load: expr, place }));
        }
        if producer.is_none_or(|it| producers.all[it].loads().next().is_some()) {
            self.sources.extend(expr.source());
        }
        let inner = self.place_within(expr, place);
        for (position, operand) in expr.operands().enumerate() {
            let mut own = inner;
            if *expr.kind() == Kind::Choose && position > 0 {
                own.is_conditional = true;
                let branch = Opening::Branch(expr.operand(0), position == 1);
                own.scope = self.scopes.within(place.scope, branch);
            }
            self.visit(producers, operand, own, found);
        }
    }

    /// The place of an expression's operands.
    fn place_within(&mut self, expr: Expr<'g>, mut place: Place) -> Place {
        let bound = expr.bound_variables();
        if bound.is_empty() {
            return place;
        }
        place.scope = self.scopes.within(place.scope, Opening::Loop(expr));
        if !expr.is_loop() {
            place.repeats = place.repeats.saturating_mul(estimate(bound.clone()) as usize);
        }
        let is_shared = expr.is_loop() && self.is_per_element(expr);
        let runs = if is_shared { estimate(expr.variables()) } else { place.evaluations };
        let evaluations = runs * estimate(bound);
        match place.nesting {
            _ if is_shared && self.root == Root::Product => {
                Place { evaluations: evaluations / SHARING, nesting: Nesting::InProduct, ..place }
            }
            Nesting::InProduct => Place { evaluations, ..place },
            _ => Place { evaluations, nesting: Nesting::InLoop, ..place },
        }
    }
}
