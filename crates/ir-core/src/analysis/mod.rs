//! Facts about the IR that hold for every dialect.

mod cfg;
mod dominance;
mod effects;
mod symbols;

pub use self::cfg::Cfg;
pub use self::dominance::DominatorTree;
pub use self::effects::DeadOps;
pub(crate) use self::symbols::SymbolTables;
pub use self::symbols::{Exports, Symbol, SymbolTable, Symbols, Visibility};
