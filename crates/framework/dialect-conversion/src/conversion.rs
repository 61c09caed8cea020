//! The three ways to run a conversion.

use gyre_ir_core::{HandleMap, InsertPoint, Ir, Loc, Op};
use gyre_rewrite_driver::Folder;

use crate::failure::ConversionError;
use crate::legalizer::Legalizer;
use crate::pattern::ConversionPatterns;
use crate::rewriter::Rewriter;
use crate::state::State;
use crate::target::{ConversionTarget, Legality};
use crate::types::TypeConverter;

/// Everything that a conversion needs.
///
/// It goes through an op and all ops inside it in the order of the text. An op that isn't legal
/// is folded if it can be. Otherwise its patterns are tried, best first, until one leaves only ops
/// that are legal or can be made so in the same way.
#[derive(Debug)]
pub struct Conversion<'a, C> {
    /// Which ops may remain.
    pub target: &'a ConversionTarget<'a>,
    /// How the others are converted.
    pub patterns: &'a ConversionPatterns<C>,
    /// How types are converted.
    pub converter: &'a C,
    /// The folds to try before the patterns, if any.
    pub folder: Option<&'a Folder>,
}

impl<C: TypeConverter> Conversion<'_, C> {
    /// Makes every op legal.
    ///
    /// # Errors
    /// If an op can't be made legal, a value can't be given the type that its user needs, or the IR
    /// grows more than the target allows. The IR is as it was then.
    pub fn full(&self, ir: &mut Ir, root: Op) -> Result<(), ConversionError> {
        self.convert(ir, root, |_| false).map(drop)
    }

    /// Converts every illegal op, and each unknown op that it can. Returns the unknown ops that
    /// remain.
    ///
    /// # Errors
    /// As [`Conversion::full`], except for unknown ops.
    pub fn partial(&self, ir: &mut Ir, root: Op) -> Result<Vec<Op>, ConversionError> {
        self.convert(ir, root, |legality| *legality == Legality::Unknown)
    }

    /// The ops that are legal or could be made so. The IR stays as it is.
    pub fn analyze(&self, ir: &mut Ir, root: Op) -> Vec<Op> {
        let checkpoint = ir.checkpoint();
        let (mut legalizer, mut ops) = self.start(ir, root);
        ops.retain(|&op| legalizer.legalize(op).is_ok());
        drop(legalizer);
        ir.roll_back(checkpoint);
        ops
    }

    fn convert(
        &self,
        ir: &mut Ir,
        root: Op,
        may_remain: impl Fn(&Legality) -> bool,
    ) -> Result<Vec<Op>, ConversionError> {
        let mut remaining = Vec::new();
        ir.transaction(|ir| {
            let ops_before = ir.live_ops();
            let limit = self.target.max_growth.unwrap_or(usize::MAX);
            let (mut legalizer, ops) = self.start(ir, root);
            for op in ops {
                if legalizer.rewriter.live_ops().saturating_sub(ops_before) > limit {
                    let reached = op.loc(&legalizer.rewriter);
                    return Err(ConversionError::TooLarge { reached, limit });
                }
                match legalizer.legalize(op) {
                    Ok(()) => {}
                    Err(stuck) if may_remain(&stuck.legality) => remaining.push(op),
                    Err(stuck) => {
                        return Err(ConversionError::Illegal(legalizer.failure(op, stuck)));
                    }
                }
            }
            legalizer.rewriter.finish()
        })?;
        remaining.retain(|op| !op.is_erased(ir));
        Ok(remaining)
    }

    /// A legalizer, and the ops to give it.
    fn start<'a>(&'a self, ir: &'a mut Ir, root: Op) -> (Legalizer<'a, C>, Vec<Op>) {
        let Self { target, patterns, converter, folder } = *self;
        let ops = Vec::from_iter(root.walk(ir));
        // Most ops are replaced by one other. Lists that grow by copying would leave holes behind.
        ir.reserve_changes(3 * ops.len());
        let builder = ir.builder(InsertPoint::Detached, Loc::UNKNOWN);
        let rewriter = Rewriter::new(builder, converter, State::for_ops(ops.len()));
        let mut legalizer = Legalizer {
            rewriter,
            target,
            rules: HandleMap::new(),
            patterns,
            folder,
            active: Vec::new(),
            pending: Vec::new(),
        };
        if target.has_recursive_rules() {
            ops.iter().for_each(|&op| legalizer.exempt_if_due(op));
        }
        (legalizer, ops)
    }
}
