//! Making one op legal: by folding it, or by a pattern and then by legalizing what that left.
//!
//! It is a depth-first search. Each step runs under a checkpoint, and is undone if any step
//! beneath it fails. While nothing fails, that costs only the journal's entries.

use gyre_ir_core::{Change, Checkpoint, InsertPoint, Op};
use gyre_rewrite_driver::Folder;

use crate::failure::{Attempt, Culprit, Failure, Setback};
use crate::pattern::{ConversionPattern, ConversionPatterns};
use crate::reason::Outcome;
use crate::rewriter::Rewriter;
use crate::state::Status;
use crate::target::{ConversionTarget, Legality};
use crate::types::TypeConverter;

/// The longest chain of patterns, which only patterns that may recurse can reach.
const MAX_DEPTH: usize = 256;

pub(crate) struct Legalizer<'a, C> {
    pub(crate) rewriter: Rewriter<'a, C>,
    pub(crate) target: &'a ConversionTarget<'a>,
    pub(crate) patterns: &'a ConversionPatterns<C>,
    pub(crate) folder: Option<&'a Folder>,
    /// The patterns whose results are being legalized, outermost first.
    pub(crate) active: Vec<&'a ConversionPattern<C>>,
    /// The ops that those patterns created or changed.
    pub(crate) pending: Vec<Op>,
}

/// An op that stays as it was.
pub(crate) struct Stuck {
    pub(crate) legality: Legality,
    attempts: Vec<Attempt>,
}

impl<C: TypeConverter> Legalizer<'_, C> {
    #[inline]
    pub(crate) fn legalize(&mut self, op: Op) -> Result<(), Box<Stuck>> {
        if op.is_erased(&self.rewriter) || self.rewriter.state.status(op) != Status::Untouched {
            return Ok(());
        }
        match self.target.legality(&self.rewriter, op) {
            Legality::Legal => Ok(()),
            legality => self.convert(op).map_err(|attempts| Box::new(Stuck { legality, attempts })),
        }
    }

    pub(crate) fn failure(&self, op: Op, Stuck { legality, attempts }: Stuck) -> Failure {
        let illegal_because = if let Legality::Illegal(reason) = legality { reason } else { None };
        Failure { op: Culprit::new(&self.rewriter, op), illegal_because, attempts }
    }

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
            // In a graph region, the op that an op folds to may have folded to the op itself.
            let leads_back = |&value| {
                rewriter
                    .state
                    .resolve_single(value)
                    .is_some_and(|end| end.defining_op(rewriter) == Some(op))
            };
            crate::require!(!values.iter().any(leads_back), "folds to itself");
            rewriter.replace_op(op, &values);
            Ok(())
        };
        self.step(op, replace).is_ok()
    }
}

impl<'a, C: TypeConverter> Legalizer<'a, C> {
    #[inline]
    fn try_pattern(&mut self, op: Op, pattern: &'a ConversionPattern<C>) -> Result<(), Setback> {
        let is_active = self.active.iter().any(|&active| std::ptr::eq(active, pattern));
        if is_active && !pattern.may_recurse() || self.active.len() == MAX_DEPTH {
            return Err(Setback::Declined("comes from this very pattern".into()));
        }
        self.active.push(pattern);
        let result = self.step(op, |rewriter| pattern.apply(rewriter, op));
        self.active.pop();
        result
    }

    /// Runs `change` on an op and legalizes what it leaves, or else undoes all of that.
    #[inline]
    fn step(
        &mut self,
        op: Op,
        change: impl FnOnce(&mut Rewriter<C>) -> Outcome,
    ) -> Result<(), Setback> {
        let rewriter = &mut self.rewriter;
        (rewriter.at, rewriter.loc) = (InsertPoint::Before(op), op.loc(rewriter));
        let (checkpoint, mark) = (rewriter.checkpoint(), rewriter.state.mark());
        let result = match change(rewriter) {
            Ok(()) => self.legalize_changes(op, &checkpoint),
            Err(reason) => Err(Setback::Declined(reason)),
        };
        if result.is_ok() {
            self.rewriter.commit(checkpoint);
        } else {
            self.rewriter.roll_back(checkpoint);
            self.rewriter.state.roll_back(mark);
        }
        result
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
        let result = (start..self.pending.len()).try_for_each(|index| {
            let op = self.pending[index];
            match self.legalize(op) {
                Err(_) if self.is_exempt(op) => Ok(()),
                Err(stuck) => Err(Setback::LeftIllegal(Box::new(self.failure(op, *stuck)))),
                Ok(()) => Ok(()),
            }
        });
        self.pending.truncate(start);
        result
    }

    /// Whether an op was put where anything is legal.
    fn is_exempt(&self, op: Op) -> bool {
        op.ancestors(&self.rewriter).any(|op| self.target.is_recursively_legal(&self.rewriter, op))
    }
}
