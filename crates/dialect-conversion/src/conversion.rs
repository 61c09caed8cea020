//! The three ways to run a conversion.

use gyre_ir_core::{InsertPoint, Ir, Loc, Op};
use gyre_rewrite_driver::Folder;

use crate::failure::ConversionError;
use crate::legalizer::Legalizer;
use crate::pattern::ConversionPatterns;
use crate::rewriter::Rewriter;
use crate::target::{ConversionTarget, Legality};
use crate::types::TypeConverter;

/// Everything that a conversion needs.
///
/// It goes through an op and all ops inside it in the order of the text. An op that isn't legal
/// is folded if it can be. Otherwise its patterns are tried, best first, until one leaves only ops
/// that are legal or can be made so in the same way.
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
    /// Makes every op legal, or fails and leaves the IR as it was.
    pub fn full(&self, ir: &mut Ir, root: Op) -> Result<(), ConversionError> {
        self.convert(ir, root, |_| false).map(drop)
    }

    /// Converts every illegal op, and each unknown op that it can. Returns the unknown ops that
    /// remain, or fails and leaves the IR as it was.
    pub fn partial(&self, ir: &mut Ir, root: Op) -> Result<Vec<Op>, ConversionError> {
        self.convert(ir, root, |legality| *legality == Legality::Unknown)
    }

    /// The ops that are legal or could be made so. The IR stays as it is.
    pub fn analyze(&self, ir: &mut Ir, root: Op) -> Vec<Op> {
        let (mut ops, checkpoint) = (self.ops_to_visit(ir, root), ir.checkpoint());
        let mut legalizer = self.legalizer(ir);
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
            let ops = self.ops_to_visit(ir, root);
            let mut legalizer = self.legalizer(ir);
            for op in ops {
                match legalizer.legalize(op) {
                    Ok(()) => {}
                    Err(stuck) if may_remain(&stuck.legality) => remaining.push(op),
                    Err(stuck) => {
                        return Err(ConversionError::Illegal(legalizer.failure(op, *stuck)));
                    }
                }
            }
            legalizer.rewriter.finish()
        })?;
        remaining.retain(|op| !op.is_erased(ir));
        Ok(remaining)
    }

    fn ops_to_visit(&self, ir: &Ir, root: Op) -> Vec<Op> {
        let (mut ops, mut walk) = (Vec::new(), root.walk(ir));
        while let Some(op) = walk.next() {
            ops.push(op);
            if !op.regions(ir).is_empty() && self.target.is_recursively_legal(ir, op) {
                walk.skip_nested();
            }
        }
        ops
    }

    fn legalizer<'a>(&'a self, ir: &'a mut Ir) -> Legalizer<'a, C> {
        let Self { target, patterns, converter, folder } = *self;
        let rewriter = Rewriter::new(ir.builder(InsertPoint::Detached, Loc::UNKNOWN), converter);
        Legalizer { rewriter, target, patterns, folder, active: Vec::new(), pending: Vec::new() }
    }
}
