//! The branches and the bodies of loops in a kernel.
//!
//! Each has its own code for what it needs, unless a scope around it has already computed that. So
//! the size of a kernel counts an expression once for each scope that emits it.

use gyre_elemental::Expr;
use hashbrown::HashMap;

/// The default is the kernel's outermost scope.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Scope(Option<usize>);

/// What opens a scope within another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Opening<'g> {
    /// A condition, and its value.
    Branch(Expr<'g>, bool),
    Loop(Expr<'g>),
}

#[derive(Default)]
pub(crate) struct Scopes<'g> {
    known: HashMap<(Scope, Opening<'g>), Scope>,
    parents: Vec<Scope>,
}

impl<'g> Scopes<'g> {
    pub fn within(&mut self, outer: Scope, opening: Opening<'g>) -> Scope {
        *self.known.entry((outer, opening)).or_insert_with(|| {
            self.parents.push(outer);
            Scope(Some(self.parents.len() - 1))
        })
    }

    /// A scope and those around it.
    pub fn ancestors(&self, scope: Scope) -> impl Iterator<Item = Scope> {
        std::iter::successors(Some(scope), |inner| Some(self.parents[inner.0?]))
    }
}
