//! Which roots a memref that is chosen at run time may be.

use std::collections::BTreeSet;

use gyre_ir_core::interfaces::RegionBranch;
use gyre_ir_core::types::MemRefType;
use gyre_ir_core::{Ir, Op, Result, Type, ensure};
use hashbrown::{HashMap, HashSet};

use crate::view::{Origin, Root};

/// The most buffers that one memref may be. Each adds a level of nesting to its accesses.
const MAX_CANDIDATES: usize = 256;

/// What flows into the ops that choose. The memrefs of one op with one element type count as one.
#[derive(Default)]
pub(crate) struct Choices {
    numbers: HashMap<(Op, Type), usize>,
    all: Vec<Choice>,
    /// The roots that flow into each of the first choices, or one too many of them.
    roots: Vec<Vec<usize>>,
}

struct Choice {
    op: Op,
    sources: Vec<Origin>,
}

impl Choices {
    /// The number of the choice that an op makes among memrefs of a type.
    pub(crate) fn of(&mut self, op: Op, ty: &MemRefType) -> usize {
        *self.numbers.entry((op, ty.element)).or_insert_with(|| {
            self.all.push(Choice { op, sources: Vec::new() });
            self.all.len() - 1
        })
    }

    /// Notes that a memref flows into a choice.
    pub(crate) fn add_source(&mut self, choice: usize, source: Origin) {
        self.all[choice].sources.push(source);
    }

    /// The roots that flow into an origin, in order. All sources must be known by now.
    pub(crate) fn candidates(&mut self, ir: &Ir, origin: Origin) -> Result<Vec<usize>> {
        let choice = match origin {
            Origin::Root(root) => return Ok(vec![root]),
            Origin::Choice(choice) => choice,
        };
        // Going in order, a search leads on only to the choices inside an op's own regions.
        while self.roots.len() <= choice {
            self.roots.push(self.search(self.roots.len()));
        }
        let op = self.all[choice].op;
        let roots = &self.roots[choice];
        let fits = roots.len() <= MAX_CANDIDATES;
        ensure!(ir, op, fits, "chooses between more than {MAX_CANDIDATES} buffers");
        Ok(roots.clone())
    }

    fn search(&self, start: usize) -> Vec<usize> {
        let mut roots = BTreeSet::new();
        let mut seen = HashSet::new();
        let mut pending = vec![Origin::Choice(start)];
        while let Some(origin) = pending.pop() {
            match origin {
                Origin::Root(root) => _ = roots.insert(root),
                Origin::Choice(choice) if seen.insert(choice) => match self.roots.get(choice) {
                    Some(known) => roots.extend(known),
                    None => pending.extend(&self.all[choice].sources),
                },
                Origin::Choice(_) => {}
            }
        }
        roots.into_iter().take(MAX_CANDIDATES + 1).collect()
    }

    /// All iterations share the memory of an allocation, so none may pass it to the next.
    pub(crate) fn check_lifetimes(&mut self, ir: &Ir, roots: &[Root]) -> Result {
        for choice in 0..self.all.len() {
            let op = self.all[choice].op;
            if op.interface::<RegionBranch>(ir).is_some_and(|it| it.may_continue(ir, op)) {
                let is_inside = |home| op.regions(ir).iter().any(|body| body.encloses(ir, home));
                let candidates = self.candidates(ir, Origin::Choice(choice))?;
                let escapes = candidates.iter().filter_map(|&root| roots[root].home).any(is_inside);
                ensure!(ir, op, !escapes, "carries memory that one of its iterations allocates");
            }
        }
        Ok(())
    }
}
