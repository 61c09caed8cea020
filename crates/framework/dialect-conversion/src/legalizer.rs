//! Making one op legal: by folding it, or by a pattern and then by legalizing what that left.
//!
//! It is a depth-first search. Each step runs under a checkpoint, and is undone if any step
//! beneath it fails. While nothing fails, that costs only the journal's entries.

use gyre_ir_core::{Change, Checkpoint, HandleMap, InsertPoint, Op, OpKind, recursive};
use gyre_rewrite_driver::Folder;

use crate::failure::{Attempt, Culprit, Failure, Setback};
use crate::pattern::{ConversionPattern, ConversionPatterns};
use crate::reason::Outcome;
use crate::require;
use crate::rewriter::Rewriter;
use crate::state::{Mark, Status};
use crate::target::{ConversionTarget, Legality, Rule};
use crate::types::TypeConverter;

/// The longest chain of steps. Only folds and patterns that may recurse can reach it.
const MAX_DEPTH: usize = 256;

pub(crate) struct Legalizer<'a, C> {
    pub(crate) rewriter: Rewriter<'a, C>,
    pub(crate) target: &'a ConversionTarget<'a>,
    /// The target's rule for each kind of op that has been seen.
    pub(crate) rules: HandleMap<OpKind, Option<Option<&'a Rule<'a>>>>,
    pub(crate) patterns: &'a ConversionPatterns<C>,
    pub(crate) folder: Option<&'a Folder>,
    /// The steps whose results are being legalized, outermost first. A fold has no pattern.
    pub(crate) active: Vec<Option<&'a ConversionPattern<C>>>,
    /// The ops that those steps created or changed.
    pub(crate) pending: Vec<Op>,
}

/// An op that stays as it was.
pub(crate) struct Stuck {
    pub(crate) legality: Legality,
    attempts: Vec<Attempt>,
}

impl<'a, C: TypeConverter> Legalizer<'a, C> {
    #[inline(always)]
    pub(crate) fn legalize(&mut self, op: Op) -> Result<(), Stuck> {
        let Rewriter { builder: ir, state, .. } = &self.rewriter;
        if state.status(op) != Status::Untouched || op.is_erased(ir) {
            return Ok(());
        }
        let kind = op.kind(ir);
        let rule = *self.rules[kind].get_or_insert_with(|| self.target.rule(ir, kind));
        match Legality::by(rule, ir, op) {
            Legality::Legal => Ok(()),
            legality => self.convert(op).map_err(|attempts| Stuck { legality, attempts }),
        }
    }

    #[cold]
    pub(crate) fn failure(&self, op: Op, Stuck { legality, attempts }: Stuck) -> Failure {
        let illegal_because = if let Legality::Illegal(reason) = legality { reason } else { None };
        Failure { op: Culprit::new(&self.rewriter, op), illegal_because, attempts }
    }

    #[inline(never)]
    #[recursive]
    fn convert(&mut self, op: Op) -> Result<(), Vec<Attempt>> {
        let _span = tracing::debug_span!("legalize", op = op.name(&self.rewriter)).entered();
        if self.try_fold(op) {
            tracing::debug!("folded");
            return Ok(());
        }
        let mut attempts = Vec::new();
        for pattern in self.patterns.for_kind(op.kind(&self.rewriter)) {
            let Err(setback) = self.try_pattern(op, pattern) else {
                tracing::debug!(pattern = pattern.name(), "converted");
                return Ok(());
            };
            match &setback {
                Setback::Declined(reason) => {
                    tracing::debug!(pattern = pattern.name(), %reason, "declined")
                }
                Setback::LeftIllegal(_) => tracing::debug!(pattern = pattern.name(), "rolled back"),
            }
            attempts.push(Attempt { pattern: pattern.name(), setback });
        }
        tracing::debug!("stuck");
        Err(attempts)
    }

    #[inline]
    fn try_fold(&mut self, op: Op) -> bool {
        let Some(folded) = self.folder.and_then(|folder| folder.fold(&self.rewriter, op)) else {
            return false;
        };
        let replace = |rewriter: &mut Rewriter<C>| {
            let values = folded.materialize(rewriter, op).ok_or("folds to no constant")?;
            rewriter.replace_on_commit(op, &values);
            Ok(())
        };
        self.step(op, None, replace).is_ok()
    }

    #[inline]
    fn try_pattern(&mut self, op: Op, pattern: &'a ConversionPattern<C>) -> Result<(), Setback> {
        let is_active = self.active.iter().flatten().any(|&active| std::ptr::eq(active, pattern));
        if is_active && !pattern.may_recurse() {
            return Err(Setback::Declined("comes from this very pattern".into()));
        }
        self.step(op, Some(pattern), |rewriter| pattern.apply(rewriter, op))
    }

    /// Runs `change` on an op and legalizes what it leaves, or else undoes all of that.
    #[inline]
    fn step(
        &mut self,
        op: Op,
        pattern: Option<&'a ConversionPattern<C>>,
        change: impl FnOnce(&mut Rewriter<C>) -> Outcome,
    ) -> Result<(), Setback> {
        if self.active.len() == MAX_DEPTH {
            return Err(Setback::Declined("ends a chain of patterns that is too long".into()));
        }
        let rewriter = &mut self.rewriter;
        rewriter.at = InsertPoint::Before(op);
        rewriter.loc = op.loc(rewriter);
        let checkpoint = rewriter.checkpoint();
        let mark = rewriter.state.mark();
        self.active.push(pattern);
        let result = match change(rewriter).and_then(|()| self.accept_replacements(mark)) {
            Ok(()) => self.legalize_changes(op, &checkpoint),
            Err(reason) => Err(Setback::Declined(reason)),
        };
        self.active.pop();
        if result.is_ok() {
            self.rewriter.commit(checkpoint);
        } else {
            self.rewriter.roll_back(checkpoint);
            self.rewriter.state.roll_back(mark);
        }
        result
    }

    /// Checks a step's replacements, and gives up on the ops that it left inside replaced ones.
    #[inline]
    fn accept_replacements(&mut self, mark: Mark) -> Outcome {
        let Rewriter { builder: ir, state, .. } = &mut self.rewriter;
        if let Some(refusal) = state.refusal {
            return Err(refusal.into());
        }
        for index in mark.marked..state.marked.len() {
            let (op, _) = state.marked[index];
            if !op.is_erased(ir) && !op.regions(ir).is_empty() {
                require!(op.block(ir).is_some(), "is the top-level op, which can't be replaced");
                op.walk(ir).skip(1).for_each(|nested| state.set_status(nested, Status::Abandoned));
            }
        }
        Ok(())
    }

    fn legalize_changes(&mut self, root: Op, checkpoint: &Checkpoint) -> Result<(), Setback> {
        let start = self.pending.len();
        for change in self.rewriter.changes_since(checkpoint) {
            if let Change::Created(op) | Change::Modified(op) = change
                && self.pending[start..].last() != Some(&op)
            {
                self.pending.push(op);
            }
        }
        // A root that is still there must have become legal, or be taken further by others.
        self.pending.push(root);
        let changed = start..self.pending.len();
        if self.target.has_recursive_rules() {
            changed.clone().for_each(|index| self.exempt_if_due(self.pending[index]));
        }
        let result = changed.into_iter().try_for_each(|index| {
            let op = self.pending[index];
            self.legalize(op)
                .map_err(|stuck| Setback::LeftIllegal(Box::new(self.failure(op, stuck))))
        });
        self.pending.truncate(start);
        result
    }

    /// Leaves an op and all inside it alone from now on, if it is recursively legal or its parent.
    pub(crate) fn exempt_if_due(&mut self, op: Op) {
        let Rewriter { builder: ir, state, .. } = &mut self.rewriter;
        if op.is_erased(ir) || state.status(op) != Status::Untouched {
            return;
        }
        if op.parent(ir).is_some_and(|parent| state.status(parent) == Status::Exempt)
            || !op.regions(ir).is_empty() && self.target.is_recursively_legal(ir, op)
        {
            op.walk(ir).for_each(|op| state.set_status(op, Status::Exempt));
        }
    }
}
