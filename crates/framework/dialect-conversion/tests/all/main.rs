//! Dialect conversion, on dialects that exist only here.

mod casts;
mod failures;
mod legality;
mod mutations;
mod patterns;
mod rollback;
mod toy;
mod types;
