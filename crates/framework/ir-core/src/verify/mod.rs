//! Checking that IR is valid.
//!
//! An op is checked against its declaration, then by its own verifier; then its regions are, and
//! then its region verifier runs. Symbols are checked last, across all units. So a verifier may
//! use the accessors of its op, of the ops around it, and of the ops that define its operands.

mod declaration;
mod structure;
mod traits;

use std::fmt::Display;

use self::structure::Findings;
use crate::analysis::{Symbol, SymbolTables};
use crate::attrs::NamedAttr;
use crate::def::AttrSite;
use crate::diagnostic::{Diagnostics, Result};
use crate::ir::{Ir, Op};
use crate::print::Printer;
use crate::program::{Program, Unit, map_in_parallel};
use crate::types::Type;

impl Program {
    /// Checks the program.
    ///
    /// # Errors
    /// The first error in each isolated op, such as a function.
    pub fn verify(&self) -> Result<(), Diagnostics> {
        let check = |unit: &Unit| structure::verify(&unit.ir, unit.root);
        conclude(&self.roots(), map_in_parallel(self.units().iter().collect(), check))
    }

    /// Builds a unit from each part in parallel, and verifies it while it is in the processor's
    /// cache. All must have the same root around their ops.
    ///
    /// # Panics
    /// If there are no parts.
    ///
    /// # Errors
    /// Those of `build`, or else those of [`Program::verify`].
    pub fn from_parts<T: Send>(
        parts: Vec<T>,
        build: impl Fn(T) -> Result<Unit, Diagnostics> + Sync,
    ) -> Result<Self, Diagnostics> {
        assert!(!parts.is_empty(), "a program has a unit");
        let check = |unit: Unit| (structure::verify(&unit.ir, unit.root), unit);
        let checked = Diagnostics::collect(map_in_parallel(parts, |part| build(part).map(check)))?;
        let (findings, units) = checked.into_iter().unzip();
        let program = Self::from_units(units);
        conclude(&program.roots(), findings).map(|()| program)
    }

    fn roots(&self) -> Vec<Symbol<'_>> {
        self.units().iter().map(|unit| Symbol { ir: &unit.ir, op: unit.root }).collect()
    }
}

impl Op {
    /// Checks an op that uses no value and no symbol from outside itself.
    ///
    /// # Errors
    /// As [`Program::verify`].
    pub fn verify(self, ir: &Ir) -> Result<(), Diagnostics> {
        conclude(&[Symbol { ir, op: self }], vec![structure::verify(ir, self)])
    }

    /// Checks an op that uses no value from outside itself, but not the symbols that it refers to.
    ///
    /// # Errors
    /// As [`Program::verify`].
    pub fn verify_without_symbols(self, ir: &Ir) -> Result<(), Diagnostics> {
        Diagnostics::check(structure::verify(ir, self).errors)
    }
}

/// Reports what was found in each root, and then checks the symbols across them.
fn conclude(roots: &[Symbol], mut findings: Vec<Findings>) -> Result<(), Diagnostics> {
    // A walk over the whole program wouldn't have reached the units after one that gave up.
    if let Some(last) = findings.iter().position(|found| found.gave_up) {
        findings.truncate(last + 1);
    }
    Diagnostics::check(findings.iter_mut().flat_map(|found| found.errors.drain(..)))?;

    let (mut tables, mut errors) = (SymbolTables::new(roots.iter().copied()), Vec::new());
    for (unit, Findings { symbol_tables, .. }) in findings.iter().enumerate() {
        symbol_tables.iter().for_each(|&table| tables.add(unit, table, &mut errors));
    }
    errors.sort_by_key(|error| error.cause().offset);
    Diagnostics::check(errors)?;

    let units = findings.iter().zip(roots).enumerate();
    Diagnostics::check(units.flat_map(|(unit, (found, Symbol { ir, .. }))| {
        let symbols = tables.seen_from(unit);
        found.symbol_users.iter().filter_map(move |&(op, check)| check(ir, op, &symbols).err())
    }))
}

/// Lets the dialect that an attribute's name starts with check it.
pub(crate) fn dialect_attr(ir: &Ir, op: Op, site: AttrSite, attr: NamedAttr) -> Result {
    let prefix = attr.name.as_str(ir).split_once('.');
    let dialect = prefix.and_then(|(dialect, _)| ir.registry().dialect(dialect));
    dialect.map_or(Ok(()), |dialect| (dialect.verify_attr)(ir, op, site, attr))
}

/// Checks that two described lists of types are equal.
///
/// # Errors
/// If they differ. The error is about `op`, and shows both lists.
#[inline]
pub fn same_types(
    ir: &Ir,
    op: Op,
    (found_as, found): (impl Display, impl Iterator<Item = Type> + Clone),
    (wanted_as, wanted): (impl Display, impl Iterator<Item = Type> + Clone),
) -> Result {
    if found.clone().eq(wanted.clone()) {
        return Ok(());
    }
    let found = Printer::render(ir, |printer| printer.types(found));
    let wanted = Printer::render(ir, |printer| printer.types(wanted));
    Err(op.error(ir, format_args!("has ({found}) for {found_as}, but ({wanted}) for {wanted_as}")))
}
