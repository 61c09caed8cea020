//! An MLIR-compatible IR in flat arenas, with its text form and verifier
