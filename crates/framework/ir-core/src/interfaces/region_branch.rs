//! Ops that pass control and values between their regions, as loops and branches do.
//!
//! The op and the terminators in it each [forward](OpDef::forwards) one group of operands. Where
//! control enters a region, those become the *last* arguments of its first block. Where control
//! leaves the op, they become its results.

use crate::def::{Arity, Interface, OpDef, OpKind};
use crate::ir::{Ir, Op, Region, Value};

/// A place where control can be, relative to an op with regions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BranchPoint {
    /// Before or after the op.
    Outside,
    /// In the region at this position.
    Region(usize),
}

/// An op that does nothing but run its regions, one at a time.
///
/// Which way control goes may depend only on attributes, and on the
/// [control operands](Op::control_operands) of the op and of its terminators.
#[derive(Clone, Copy, Debug)]
pub struct RegionBranch {
    /// Where control may go from the start of the op, or from the end of one of its regions.
    pub successors: fn(&Ir, Op, BranchPoint) -> Vec<BranchPoint>,
}

impl Interface for RegionBranch {}

impl RegionBranch {
    /// One of the regions runs once, as in an `if`. An empty region does nothing.
    pub const ONE_OF: Self = Self {
        successors: |ir, op, from| match from {
            BranchPoint::Outside => {
                let enter = |(index, region): (usize, &Region)| match region.is_empty(ir) {
                    true => BranchPoint::Outside,
                    false => BranchPoint::Region(index),
                };
                op.regions(ir).iter().enumerate().map(enter).collect()
            }
            BranchPoint::Region(_) => vec![BranchPoint::Outside],
        },
    };

    /// The only region runs any number of times, as in a `for`.
    pub const REPEAT: Self =
        Self { successors: |_, _, _| vec![BranchPoint::Region(0), BranchPoint::Outside] };

    /// Whether one of an op's regions may follow another, or itself.
    pub fn may_continue(&self, ir: &Ir, op: Op) -> bool {
        let mut ends = (0..op.regions(ir).len()).map(BranchPoint::Region);
        ends.any(|from| {
            (self.successors)(ir, op, from).iter().any(|&to| to != BranchPoint::Outside)
        })
    }
}

/// A forwarded operand, and an argument or a result that it may become.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Flow {
    /// The operand.
    pub from: Value,
    /// The argument or the result.
    pub to: Value,
}

impl OpDef {
    /// Names the operands that a [`RegionBranch`], or a terminator in one, passes on unchanged.
    ///
    /// # Panics
    /// If the op has no such variadic group. In a declaration, that is a compile error.
    pub const fn forwards(mut self, operands: &str) -> Self {
        let group = self.operand_group(operands);
        let is_variadic = matches!(self.signature.operands[group].arity, Arity::Variadic);
        assert!(is_variadic, "only a variadic group of operands can be forwarded");
        self.forwarded = Some(group as u8);
        self
    }
}

impl OpKind {
    /// The position of the group of operands that such an op [forwards](OpDef::forwards).
    pub fn forwarded_group(self) -> Option<usize> {
        self.def().forwarded.map(usize::from)
    }
}

impl Op {
    /// The operands that the op [forwards](OpDef::forwards).
    pub fn forwarded_operands(self, ir: &Ir) -> &[Value] {
        self.kind(ir).forwarded_group().map_or(&[], |group| self.operand_group(ir, group))
    }

    /// The operands that the op doesn't forward, such as a condition or the bounds of a loop.
    pub fn control_operands(self, ir: &Ir) -> impl Iterator<Item = Value> {
        let group = self.kind(ir).forwarded_group();
        let forwarded = group.map_or(0..0, |group| self.operand_range(ir, group));
        let operands = self.operands(ir);
        operands[..forwarded.start].iter().chain(&operands[forwarded.end..]).copied()
    }

    /// Every way in which values pass into, between and out of the op's regions. It is `None` if
    /// the op is no [`RegionBranch`], or if the forwarded values don't fit where they go.
    pub fn region_flows(self, ir: &Ir) -> Option<Vec<Flow>> {
        let RegionBranch { successors } = self.interface(ir)?;
        let mut senders = vec![(self, BranchPoint::Outside)];
        for (index, region) in self.regions(ir).iter().enumerate() {
            let exits = region.blocks(ir).filter(|block| block.edges(ir).is_empty());
            let terminators = exits.filter_map(|block| block.terminator(ir));
            senders.extend(terminators.map(|op| (op, BranchPoint::Region(index))));
        }
        let results = Vec::from_iter(self.results(ir));
        let mut flows = Vec::new();
        for (sender, place) in senders {
            let sent = sender.forwarded_operands(ir);
            for successor in successors(ir, self, place) {
                let receivers = match successor {
                    BranchPoint::Outside => &results[..],
                    BranchPoint::Region(index) => {
                        let args = self.regions(ir).get(index)?.entry(ir)?.args(ir);
                        &args[args.len().saturating_sub(sent.len())..]
                    }
                };
                if receivers.len() != sent.len() {
                    return None;
                }
                flows.extend(sent.iter().zip(receivers).map(|(&from, &to)| Flow { from, to }));
            }
        }
        Some(flows)
    }
}
