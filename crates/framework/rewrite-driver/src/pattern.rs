//! Rewrite patterns, and sets of them.

use std::fmt;
use std::sync::Arc;

use gyre_ir_core::{
    Builder, DeclaredOp, HandleMap, Interface, Ir, Op, OpKind, OpView, Registry, Value,
};

use crate::fold::{Fold, Folded};

/// What a pattern returns when it applies: the values that replace its op's results, or `()` if
/// it has changed, replaced or erased the op itself.
pub trait Replacement {
    /// The values, unless the pattern has dealt with the op.
    fn values(&self) -> Option<&[Value]>;
}

impl Replacement for () {
    fn values(&self) -> Option<&[Value]> {
        None
    }
}

impl Replacement for Value {
    fn values(&self) -> Option<&[Value]> {
        Some(std::slice::from_ref(self))
    }
}

impl<const N: usize> Replacement for [Value; N] {
    fn values(&self) -> Option<&[Value]> {
        Some(self)
    }
}

impl Replacement for Vec<Value> {
    fn values(&self) -> Option<&[Value]> {
        Some(self)
    }
}

/// How much a pattern is preferred. Among equals, the one that was added first is tried first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Benefit(pub i16);

/// The name of the function `F`, without its path, to call a pattern by.
pub fn function_name<F>() -> &'static str {
    let full = std::any::type_name::<F>();
    let path = full.split('<').next().unwrap_or(full);
    path.rsplit("::").find(|part| !part.starts_with('{')).unwrap_or(path)
}

type Rewrite = dyn Fn(&mut Builder, Op) -> Option<()> + Send + Sync;

/// A rewrite of one op and what is around it.
///
/// It gets a builder that inserts before the op. If it returns `None`, whatever it changed is
/// undone, so it may give up at any point. So it is if it returns a wrong number of values.
#[derive(Clone)]
pub struct Pattern {
    name: fn() -> &'static str,
    benefit: Benefit,
    /// `None` for a pattern that is tried on every op.
    kinds: Option<&'static [OpKind]>,
    rewrite: Arc<Rewrite>,
}

impl fmt::Debug for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Pattern")
            .field("name", &self.name())
            .field("benefit", &self.benefit)
            .field("kinds", &self.kinds)
            .finish_non_exhaustive()
    }
}

impl Interface for Pattern {}

impl Pattern {
    /// A pattern for an op, or for each op of a family.
    pub fn new<V: DeclaredOp, R: Replacement>(
        rewrite: impl Fn(&mut Builder, V) -> Option<R> + Send + Sync + 'static,
    ) -> Self {
        Self { kinds: Some(V::KINDS), ..Self::for_view(rewrite) }
    }

    /// A pattern for the ops that match a view such as [`Op`], which names no kinds.
    pub fn for_view<V: OpView, R: Replacement, F>(rewrite: F) -> Self
    where
        F: Fn(&mut Builder, V) -> Option<R> + Send + Sync + 'static,
    {
        let rewrite = move |builder: &mut Builder, op: Op| {
            let view = op.get(builder)?;
            if let Some(values) = rewrite(builder, view)?.values() {
                if values.len() != op.results(builder).len() {
                    let pattern = function_name::<F>();
                    tracing::warn!(pattern, "gives too many or too few values, and is undone");
                    return None;
                }
                // In a graph region, an op can be its own operand.
                if values.iter().any(|value| value.defining_op(builder) == Some(op)) {
                    return None;
                }
                builder.replace_op(op, values);
            }
            Some(())
        };
        let name = function_name::<F>;
        let benefit = Benefit::default();
        Self { name, benefit, kinds: None, rewrite: Arc::new(rewrite) }
    }

    /// The same pattern with another benefit.
    pub fn with_benefit(self, benefit: Benefit) -> Self {
        Self { benefit, ..self }
    }

    /// The name of the pattern's function.
    pub fn name(&self) -> &'static str {
        (self.name)()
    }

    /// Applies the pattern, or leaves the IR as it was.
    #[inline]
    pub fn apply(&self, ir: &mut Ir, op: Op) -> bool {
        ir.transaction(|ir| (self.rewrite)(&mut ir.builder_before(op), op).ok_or(())).is_ok()
    }
}

/// Items by the kind of op that they apply to, each list in order of benefit.
#[derive(Debug)]
pub struct ByBenefit<T> {
    by_kind: HandleMap<OpKind, Vec<(Benefit, T)>>,
    for_any_op: Vec<(Benefit, T)>,
}

impl<T> Default for ByBenefit<T> {
    fn default() -> Self {
        Self { by_kind: HandleMap::new(), for_any_op: Vec::new() }
    }
}

impl<T: Clone> ByBenefit<T> {
    /// Adds an item for some kinds of op, or with `None` for all.
    pub fn insert(&mut self, kinds: Option<&[OpKind]>, benefit: Benefit, item: T) {
        let insert = |list: &mut Vec<(Benefit, T)>| {
            list.insert(list.partition_point(|entry| entry.0 >= benefit), (benefit, item.clone()));
        };
        match kinds {
            Some(kinds) => kinds.iter().for_each(|&kind| insert(&mut self.by_kind[kind])),
            None => insert(&mut self.for_any_op),
        }
    }

    /// The items for a kind of op, best first. At equal benefit, those for all ops come last.
    #[inline]
    pub fn get(&self, kind: OpKind) -> impl Iterator<Item = &T> {
        let mut own = &self.by_kind[kind][..];
        let mut general = &self.for_any_op[..];
        std::iter::from_fn(move || {
            let benefit = |list: &[(Benefit, T)]| list.first().map(|entry| entry.0);
            let better = if benefit(own) >= benefit(general) { &mut own } else { &mut general };
            better.split_off_first().map(|entry| &entry.1)
        })
    }
}

/// Patterns, indexed by the ops that they apply to.
#[derive(Debug, Default)]
pub struct PatternSet(ByBenefit<Pattern>);

impl PatternSet {
    /// No patterns.
    pub fn new() -> Self {
        Self::default()
    }

    /// The patterns that were added to a registry with [`Rules::canonicalize`].
    pub fn canonical(registry: &Registry) -> Self {
        let mut set = Self::new();
        for kind in registry.dialects().into_iter().flat_map(|dialect| dialect.kinds()) {
            for pattern in registry.interfaces::<Pattern>(kind) {
                set.0.insert(Some(&[kind]), pattern.benefit, pattern.clone());
            }
        }
        set
    }

    /// Adds a function as a pattern. See [`Pattern::new`].
    pub fn add<V: DeclaredOp, R: Replacement>(
        &mut self,
        rewrite: impl Fn(&mut Builder, V) -> Option<R> + Send + Sync + 'static,
    ) -> &mut Self {
        self.insert(Pattern::new(rewrite))
    }

    /// Adds a pattern.
    pub fn insert(&mut self, pattern: Pattern) -> &mut Self {
        self.0.insert(pattern.kinds, pattern.benefit, pattern);
        self
    }

    /// Applies the best pattern that applies to an op, and returns it.
    #[inline]
    pub fn apply(&self, ir: &mut Ir, op: Op) -> Option<&Pattern> {
        let kind = op.kind(ir);
        let applied = self.0.get(kind).find(|pattern| pattern.apply(ir, op))?;
        tracing::debug!(op = kind.name(), pattern = applied.name(), "rewritten");
        Some(applied)
    }
}

/// Attaches folds and canonicalization patterns to ops, from any crate.
pub trait Rules {
    /// Adds a fold to an op, or to each op of a family. An op's folds are tried in order.
    ///
    /// Before the greedy driver folds a commutative op, it moves a constant operand last.
    fn fold<V: DeclaredOp, F: Into<Folded>>(
        &mut self,
        fold: impl Fn(&Ir, V) -> Option<F> + Send + Sync + 'static,
    ) -> &mut Self;

    /// Adds a pattern to those that [`PatternSet::canonical`] collects.
    fn canonicalize<V: DeclaredOp, R: Replacement>(
        &mut self,
        rewrite: impl Fn(&mut Builder, V) -> Option<R> + Send + Sync + 'static,
    ) -> &mut Self;
}

impl Rules for Registry {
    fn fold<V: DeclaredOp, F: Into<Folded>>(
        &mut self,
        fold: impl Fn(&Ir, V) -> Option<F> + Send + Sync + 'static,
    ) -> &mut Self {
        self.attach::<V>(Fold(Arc::new(move |ir, op| fold(ir, V::assume(op)).map(F::into))))
    }

    fn canonicalize<V: DeclaredOp, R: Replacement>(
        &mut self,
        rewrite: impl Fn(&mut Builder, V) -> Option<R> + Send + Sync + 'static,
    ) -> &mut Self {
        self.attach::<V>(Pattern::new(rewrite))
    }
}
