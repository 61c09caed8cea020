//! Rewrites on the source dialects that leave only ops that a lowering can take one by one.
//!
//! Nothing here knows SPIR-V.
