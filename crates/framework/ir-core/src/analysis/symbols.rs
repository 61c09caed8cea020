//! Symbols: ops that are referred to by name.

use std::fmt;
use std::str::FromStr;

use hashbrown::HashMap;

use crate::attrs::SymbolRef;
use crate::context::Name;
use crate::def::{Interface, Traits};
use crate::diagnostic::Diagnostic;
use crate::ir::{Ir, Op};
use crate::keyword::UnknownKeyword;

/// From where a symbol may be referred to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visibility {
    /// From anywhere, also from outside the program.
    Public,
    /// From its own symbol table.
    Private,
    /// From anywhere in the program.
    Nested,
}

impl Visibility {
    /// The name of the attribute that holds a symbol's visibility.
    pub const ATTR: &str = "sym_visibility";
    /// Each visibility with its keyword.
    pub const KEYWORDS: [(&str, Self); 3] =
        [("public", Self::Public), ("private", Self::Private), ("nested", Self::Nested)];

    /// The visibility that a keyword stands for.
    pub fn from_keyword(keyword: &str) -> Option<Self> {
        Self::KEYWORDS.iter().find(|entry| entry.0 == keyword).map(|entry| entry.1)
    }
}

impl FromStr for Visibility {
    type Err = UnknownKeyword;

    fn from_str(word: &str) -> Result<Self, UnknownKeyword> {
        let keywords = Self::KEYWORDS.map(|(keyword, _)| keyword);
        Self::from_keyword(word).ok_or_else(|| UnknownKeyword::new(word, "visibility", keywords))
    }
}

/// Lets a symbol table pick the members that may be named from outside it even if they are private,
/// as a launch names a kernel.
#[derive(Clone, Copy, Debug)]
pub struct Exports(pub fn(&Ir, Op) -> bool);

impl Interface for Exports {}

impl Op {
    /// The name of the attribute that holds a symbol's name.
    pub const SYMBOL_NAME: &str = "sym_name";

    /// The name under which a symbol table knows the op.
    #[inline]
    pub fn symbol_name(self, ir: &Ir) -> Option<Name> {
        if !self.has(ir, Traits::SYMBOL) && self.discardable(ir).is_none() {
            return None;
        }
        self.attr_named(ir, Self::SYMBOL_NAME)?.get(ir).copied()
    }

    /// The visibility of the op as a symbol.
    pub fn visibility(self, ir: &Ir) -> Visibility {
        let keyword = self.attr_named(ir, Visibility::ATTR).and_then(|attr| attr.as_str(ir));
        keyword.and_then(Visibility::from_keyword).unwrap_or(Visibility::Public)
    }

    /// Whether the table around the symbol [`Exports`] it.
    pub fn is_exported(self, ir: &Ir) -> bool {
        let exports = self.parent(ir).and_then(|table| table.interface(ir));
        exports.is_some_and(|Exports(picks)| picks(ir, self))
    }

    /// The op itself if it is a symbol table, or else the innermost one around it.
    pub fn nearest_symbol_table(self, ir: &Ir) -> Option<Op> {
        self.ancestors(ir).find(|op| op.has(ir, Traits::SYMBOL_TABLE))
    }

    fn symbols(self, ir: &Ir) -> impl Iterator<Item = (Name, Op)> {
        let ops = self.regions(ir).iter().flat_map(|region| region.ops(ir));
        ops.filter_map(|op| Some((op.symbol_name(ir)?, op)))
    }
}

/// An index of the symbols directly inside one op.
#[derive(Debug, Default)]
pub struct SymbolTable {
    by_name: HashMap<Name, Op>,
    last_suffix: usize,
}

impl SymbolTable {
    /// The symbols that an op holds now.
    pub fn new(ir: &Ir, table: Op) -> Self {
        Self { by_name: table.symbols(ir).collect(), last_suffix: 0 }
    }

    /// The symbol of a name.
    pub fn get(&self, name: Name) -> Option<Op> {
        self.by_name.get(&name).copied()
    }

    /// Adds a symbol that has been put into the table's op.
    pub fn insert(&mut self, name: Name, symbol: Op) {
        self.by_name.insert(name, symbol);
    }

    /// `wanted` if no symbol has that name, or else `wanted` with a number after it.
    pub fn unused_name(&mut self, ir: &Ir, wanted: &str) -> Name {
        let mut name = ir.name(wanted);
        while self.by_name.contains_key(&name) {
            name = ir.name(&format!("{wanted}_{}", self.last_suffix));
            self.last_suffix += 1;
        }
        name
    }
}

/// A symbol together with its IR, which may be that of another [`Unit`](crate::Unit).
#[derive(Clone, Copy, Debug)]
pub struct Symbol<'a> {
    /// The IR that holds it.
    pub ir: &'a Ir,
    /// The op.
    pub op: Op,
}

/// An op in one of several units.
type UnitOp = (usize, Op);

/// The symbols of a whole program. The roots of its units are one table.
pub(crate) struct SymbolTables<'a> {
    units: Vec<Symbol<'a>>,
    symbols: HashMap<(UnitOp, Name), UnitOp>,
}

impl<'a> SymbolTables<'a> {
    pub(crate) fn new(roots: impl IntoIterator<Item = Symbol<'a>>) -> Self {
        Self { units: Vec::from_iter(roots), symbols: HashMap::new() }
    }

    fn canonical(&self, (unit, table): UnitOp) -> UnitOp {
        if table == self.units[unit].op { (0, self.units[0].op) } else { (unit, table) }
    }

    /// Indexes a table, and reports the names that it defines again.
    pub(crate) fn add(&mut self, unit: usize, table: Op, errors: &mut Vec<Diagnostic>) {
        let (ir, key) = (self.units[unit].ir, self.canonical((unit, table)));
        for (name, op) in table.symbols(ir) {
            if let Some((other_unit, other)) = self.symbols.insert((key, name), (unit, op)) {
                let error = op.error(ir, format_args!("defines '@{}' again", name.as_str(ir)));
                let loc = other.loc(self.units[other_unit].ir);
                errors.push(error.note_at(ir, loc, "it was defined here"));
            }
        }
    }

    pub(crate) fn seen_from(&self, unit: usize) -> Symbols<'_> {
        Symbols { tables: self, unit }
    }
}

/// The symbols of a program, as one of its units sees them while it is verified.
pub struct Symbols<'a> {
    tables: &'a SymbolTables<'a>,
    unit: usize,
}

impl fmt::Debug for Symbols<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Symbols").field("unit", &self.unit).finish_non_exhaustive()
    }
}

impl<'a> Symbols<'a> {
    /// The symbol at a path that starts in the nearest symbol table, `from` itself included.
    pub fn lookup(&self, from: Op, path: impl Into<SymbolRef>) -> Option<Symbol<'a>> {
        let (SymbolRef { root, nested }, tables) = (path.into(), self.tables);
        let start = (self.unit, from.nearest_symbol_table(tables.units[self.unit].ir)?);
        let (unit, op) = [root].into_iter().chain(nested).try_fold(start, |table, name| {
            tables.symbols.get(&(tables.canonical(table), name)).copied()
        })?;
        Some(Symbol { ir: tables.units[unit].ir, op })
    }

    /// The ops directly inside an op, each with its IR, for a check that relates them.
    ///
    /// For the root, the first unit sees the ops of all, and the others none, so it runs once.
    pub fn members(&self, table: Op) -> impl Iterator<Item = (&'a Ir, Op)> + use<'a> {
        let (units, own) = (&self.tables.units, self.tables.units[self.unit]);
        let (nested, roots) = match table == own.op {
            true => (None, if self.unit == 0 { &units[..] } else { &[] }),
            false => (Some(Symbol { op: table, ..own }), &[][..]),
        };
        nested.into_iter().chain(roots.iter().copied()).flat_map(|Symbol { ir, op }| {
            op.regions(ir).iter().flat_map(|region| region.ops(ir)).map(move |op| (ir, op))
        })
    }
}
