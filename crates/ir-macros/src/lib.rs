//! The macro that declares ops for gyre's IR
