//! A whole program, as units that threads can work on independently.

use std::fmt;
use std::num::NonZeroUsize;
use std::sync::Arc;

use rayon::prelude::*;

use crate::context::Context;
use crate::def::Traits;
use crate::diagnostic::{Diagnostics, Result};
use crate::ir::{Block, BlockPoint, Cloner, InsertPoint, Ir, Op};
use crate::parse::ParseOptions;
use crate::resources::Resources;
use crate::source::Source;

/// About how many ops [`Program::split`] puts into a unit.
const UNIT_OPS: usize = 2_000;

/// A top-level op in an IR of its own.
#[derive(Debug)]
pub struct Unit {
    /// The storage.
    pub ir: Ir,
    /// The op, which is in no block.
    pub root: Op,
}

impl Unit {
    /// A unit with a copy of an op that uses no value from outside itself.
    ///
    /// # Panics
    /// If the op does use such a value.
    pub fn copy_of(source: &Ir, op: Op) -> Self {
        let mut ir = Ir::new(source.context());
        let root = Cloner::from(source).clone_op(&mut ir, op, InsertPoint::Detached);
        Self { ir, root }
    }

    /// Gives back the memory of erased ops, if that is a good part of it. Handles change then.
    pub fn compact(&mut self) {
        if self.ir.erased_ops() > UNIT_OPS.max(self.ir.live_ops()) / 4 {
            let mut ir = Ir::new(self.ir.context());
            ir.reserve(self.ir.live_ops());
            self.root = Cloner::from(&self.ir).clone_op(&mut ir, self.root, InsertPoint::Detached);
            self.ir = ir;
        }
    }

    /// The block whose ops may be spread over units, if the root has one.
    pub(crate) fn body(&self) -> Option<Block> {
        let Self { ir, root } = self;
        let [region] = root.regions(ir) else { return None };
        let can_split = root.has(ir, Traits::SPLITTABLE) && root.operands(ir).is_empty();
        region.single_block(ir).filter(|body| can_split && body.args(ir).is_empty())
    }

    /// A unit with a copy of this root around another body.
    pub(crate) fn sibling(&self, mut ir: Ir, body: Block) -> Self {
        let root = Cloner::from(&self.ir).clone_shell(&mut ir, self.root, InsertPoint::Detached);
        ir.move_block(body, BlockPoint::End(root.regions(&ir)[0]));
        Self { ir, root }
    }

    /// A unit with a copy of this root around copies of some of its ops.
    fn part(&self, ops: &[Op]) -> Self {
        let mut ir = Ir::new(self.ir.context());
        let body = ir.create_block();
        let mut cloner = Cloner::from(&self.ir);
        for &op in ops {
            cloner.clone_op(&mut ir, op, InsertPoint::End(body));
        }
        self.sibling(ir, body)
    }

    /// Some of its ops in runs of about [`UNIT_OPS`] and of at most `longest`, if the unit is worth
    /// dividing and they share no values.
    fn runs(&self, ops: Vec<Op>, longest: usize) -> Option<Vec<Vec<Op>>> {
        let is_large = self.ir.live_ops() >= 2 * UNIT_OPS && ops.len() > 1;
        let has_results = |op: &Op| !op.results(&self.ir).is_empty();
        if !is_large && ops.len() <= longest || ops.iter().any(has_results) {
            return None;
        }
        let mut runs = vec![Vec::new()];
        let mut size = 0;
        for op in ops {
            if size >= UNIT_OPS || runs.last()?.len() >= longest {
                runs.push(Vec::new());
                size = 0;
            }
            runs.last_mut()?.push(op);
            size += op.walk(&self.ir).count();
        }
        (runs.len() > 1).then_some(runs)
    }
}

/// A top-level op, usually a module.
///
/// A large module is held as several [`Unit`]s. Each has a copy of the module op, with its
/// attributes, around a run of the module's ops. Units share no values, so they are parsed,
/// verified, transformed and printed in parallel, without locks. How a program is divided depends
/// only on the program, and never shows in any output.
pub struct Program {
    /// Never empty.
    units: Vec<Unit>,
    pub(crate) resources: Resources,
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Program").field("units", &self.units).finish_non_exhaustive()
    }
}

impl From<Unit> for Program {
    fn from(unit: Unit) -> Self {
        Self::from_units(vec![unit])
    }
}

impl Program {
    pub(crate) fn from_units(units: Vec<Unit>) -> Self {
        Self { units, resources: Resources::default() }
    }

    /// Parses and verifies a program.
    ///
    /// # Errors
    /// Those of [`Program::parse`], or else those of [`Program::verify`].
    pub fn read(
        cx: &Arc<Context>,
        source: &Source,
        options: ParseOptions,
    ) -> Result<Self, Diagnostics> {
        let program = Self::parse(cx, source, options)?;
        program.verify().map(|()| program)
    }

    /// The data at the end of the file.
    pub fn resources(&self) -> &Resources {
        &self.resources
    }

    /// Makes each `dense_resource` constant a `dense` one, unless its data is missing or doesn't
    /// fit its type. A unit alone can't see that data.
    pub fn write_out_resources(&mut self) {
        for unit in &mut self.units {
            self.resources.write_out(&mut unit.ir, unit.root);
        }
    }

    /// The units, in order.
    pub fn units(&self) -> &[Unit] {
        &self.units
    }

    /// Whether `test` holds for some op, at any depth. Units are searched in parallel.
    pub fn any_op(&self, test: impl Fn(&Ir, Op) -> bool + Sync) -> bool {
        let search = |Unit { ir, root }: &Unit| root.walk(ir).any(|op| test(ir, op));
        map_in_parallel(self.units.iter().collect(), search).contains(&true)
    }

    /// Runs `job` on each unit in parallel, and frees each unit when its job is done.
    pub fn map_units<T: Send>(self, job: impl Fn(Unit) -> T + Sync) -> Vec<T> {
        map_in_parallel(self.units, job)
    }

    /// Runs `job` on each unit in parallel, and returns its results in the order of the program.
    pub fn for_each_unit<T: Send>(&mut self, job: impl Fn(&mut Unit) -> T + Sync) -> Vec<T> {
        map_in_parallel(self.units.iter_mut().collect(), job)
    }

    /// Divides a valid program that is one large unit, if its ops allow that.
    pub fn split(&mut self) {
        if self.units.len() == 1 {
            self.split_among(NonZeroUsize::MAX, |ir, root| root.regions(ir)[0].ops(ir).collect());
        }
    }

    /// Divides each unit among the isolated ops that `select` finds in its root, at any depth, if
    /// the unit is large or has more than `most` of them. A unit that is divided loses all other
    /// ops, so this is for work that needs only those.
    ///
    /// # Panics
    /// If such an op uses a value from outside itself.
    pub fn split_among(&mut self, most: NonZeroUsize, select: impl Fn(&Ir, Op) -> Vec<Op>) {
        for unit in std::mem::take(&mut self.units) {
            let ops = unit.body().map(|_| select(&unit.ir, unit.root));
            match ops.and_then(|ops| unit.runs(ops, most.get())) {
                Some(runs) => self.units.extend(map_in_parallel(runs, |ops| unit.part(&ops))),
                None => self.units.push(unit),
            }
        }
    }

    /// Makes the program one unit, for work that must see all of it.
    ///
    /// # Panics
    /// If a job has replaced the root of a unit by an op without a body.
    pub fn join(&mut self) -> &mut Unit {
        let mut units = std::mem::take(&mut self.units).into_iter();
        let mut whole = units.next().expect("a program has a unit");
        for unit in units {
            let (from, to) = unit.body().zip(whole.body()).expect("only a body is ever split");
            let mut cloner = Cloner::from(&unit.ir);
            for op in from.ops(&unit.ir) {
                cloner.clone_op(&mut whole.ir, op, InsertPoint::End(to));
            }
        }
        self.units.push_mut(whole)
    }

    /// The program as one unit.
    pub fn into_unit(mut self) -> Unit {
        self.join();
        self.units.swap_remove(0)
    }
}

/// Maps items in order, on the current thread if there is only one: small inputs start no threads.
pub(crate) fn map_in_parallel<T: Send, R: Send>(
    items: Vec<T>,
    job: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    if items.len() <= 1 {
        items.into_iter().map(job).collect()
    } else {
        items.into_par_iter().with_max_len(1).map(&job).collect()
    }
}
