//! Which ops may remain after a conversion.

use std::fmt;
use std::rc::Rc;

use gyre_ir_core::{DeclaredOp, Dialect, HandleMap, Ir, Op, OpKind};

use crate::reason::{Outcome, Reason};

type Check<'a> = dyn Fn(&Ir, Op) -> Outcome + 'a;

/// Decides whether an op is legal.
#[derive(Clone)]
pub struct Rule<'a> {
    verdict: Verdict<'a>,
    is_recursive: bool,
}

impl fmt::Debug for Rule<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let verdict = match self.verdict {
            Verdict::Legal => "legal",
            Verdict::Illegal => "illegal",
            Verdict::Depends(_) => "depends",
        };
        f.debug_struct("Rule")
            .field("verdict", &verdict)
            .field("is_recursive", &self.is_recursive)
            .finish_non_exhaustive()
    }
}

#[derive(Clone)]
enum Verdict<'a> {
    Legal,
    Illegal,
    Depends(Rc<Check<'a>>),
}

impl<'a> Rule<'a> {
    /// The op may remain.
    pub const LEGAL: Self = Self { verdict: Verdict::Legal, is_recursive: false };
    /// The op must be converted.
    pub const ILLEGAL: Self = Self { verdict: Verdict::Illegal, is_recursive: false };

    /// The op may remain if `check` accepts it, and must be converted if not.
    pub fn legal_if(check: impl Fn(&Ir, Op) -> Outcome + 'a) -> Self {
        Self { verdict: Verdict::Depends(Rc::new(check)), is_recursive: false }
    }

    /// The same, and where the op is legal, everything inside it is too.
    pub fn recursively(self) -> Self {
        Self { is_recursive: true, ..self }
    }
}

/// What a [`ConversionTarget`] says of an op.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Legality {
    /// It may remain.
    Legal,
    /// It must be converted. A rule with a check says why.
    Illegal(Option<Reason>),
    /// No rule covers it. It is converted if it can be, and only a full conversion insists.
    Unknown,
}

impl Legality {
    /// What the rule for an op says of it.
    #[inline(always)]
    pub(crate) fn by(rule: Option<&Rule>, ir: &Ir, op: Op) -> Self {
        match rule.map(|rule| &rule.verdict) {
            None => Self::Unknown,
            Some(Verdict::Legal) => Self::Legal,
            Some(Verdict::Illegal) => Self::Illegal(None),
            Some(Verdict::Depends(check)) => match check(ir, op) {
                Ok(()) => Self::Legal,
                Err(reason) => Self::Illegal(Some(reason)),
            },
        }
    }
}

/// The rules for ops, for dialects and for all else. The most specific one decides.
#[derive(Clone, Debug, Default)]
pub struct ConversionTarget<'a> {
    ops: HandleMap<OpKind, Option<Rule<'a>>>,
    dialects: Vec<(&'static Dialect, Rule<'a>)>,
    others: Option<Rule<'a>>,
    has_recursive_rules: bool,
    pub(crate) max_growth: Option<usize>,
}

impl<'a> ConversionTarget<'a> {
    /// A target without rules.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the rule for an op, or for each op of a family.
    pub fn op<V: DeclaredOp>(mut self, rule: Rule<'a>) -> Self {
        self.has_recursive_rules |= rule.is_recursive;
        V::KINDS.iter().for_each(|&kind| self.ops[kind] = Some(rule.clone()));
        self
    }

    /// Sets the rule for the ops of a dialect.
    pub fn dialect(mut self, dialect: &'static Dialect, rule: Rule<'a>) -> Self {
        self.has_recursive_rules |= rule.is_recursive;
        self.dialects.insert(0, (dialect, rule));
        self
    }

    /// Sets the rule for the ops that no other rule covers, unregistered ones included.
    pub fn unknown_ops(mut self, rule: Rule<'a>) -> Self {
        self.has_recursive_rules |= rule.is_recursive;
        self.others = Some(rule);
        self
    }

    /// Makes a conversion fail once it has added more than some ops, in time to save the memory.
    pub fn max_growth(self, ops: usize) -> Self {
        Self { max_growth: Some(ops), ..self }
    }

    pub(crate) fn rule(&self, ir: &Ir, kind: OpKind) -> Option<&Rule<'a>> {
        let for_dialect = || {
            let dialect = ir.registry().dialect_of(kind)?;
            self.dialects.iter().find(|entry| std::ptr::eq(entry.0, dialect)).map(|entry| &entry.1)
        };
        self.ops[kind].as_ref().or_else(for_dialect).or(self.others.as_ref())
    }

    /// Whether an op may remain as it is now.
    pub fn legality(&self, ir: &Ir, op: Op) -> Legality {
        Legality::by(self.rule(ir, op.kind(ir)), ir, op)
    }

    pub(crate) fn has_recursive_rules(&self) -> bool {
        self.has_recursive_rules
    }

    /// Whether an op may remain together with everything inside it.
    pub fn is_recursively_legal(&self, ir: &Ir, op: Op) -> bool {
        self.rule(ir, op.kind(ir)).is_some_and(|rule| rule.is_recursive)
            && self.legality(ir, op) == Legality::Legal
    }
}
