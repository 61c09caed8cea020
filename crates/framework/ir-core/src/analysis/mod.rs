//! Facts about the IR that hold for every dialect.

mod cfg;
mod dominance;
mod effects;
mod reach;
mod references;
mod symbols;

pub use self::cfg::Cfg;
pub use self::dominance::DominatorTree;
pub use self::effects::DeadOps;
pub use self::reach::{Mention, Reach};
pub use self::references::each_reference;
pub(crate) use self::symbols::SymbolTables;
pub use self::symbols::{Exports, Symbol, SymbolTable, Symbols, Visibility};
