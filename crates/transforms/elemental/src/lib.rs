//! The one form in which tensor programs are fused and scheduled.
//!
//! An [`Elemental`] says how to compute one element of its outputs from that element's indices.
//! A transpose, a slice, a pad and a matrix product differ only in that formula. In the IR, it is a
//! `linalg.generic` with parallel loops and no inputs, whose body extracts what it needs.
//!
//! A pass [reads](Reader) such bodies into a [`Graph`] of expressions, [substitutes](substitute)
//! parts of them, and [emits](Emitter) ops again. To fuse is to substitute a producer's formula for
//! a load. To schedule is to substitute the numbers of threads for the variables.
//!
//! ```
//! use gyre_elemental::Graph;
//! use gyre_ir_core::{Context, Registry};
//!
//! let graph = Graph::new(&Context::new(Registry::new()));
//! let shape = [graph.index(7), graph.index(12)];
//! let thread = graph.variable(graph.index(21));
//!
//! // The third of four elements that a thread takes from a matrix.
//! let position = thread * 4 + 2;
//! let point = position.delinearize(&shape);
//! assert_eq!(point, [thread / 3, thread % 3 * 4 + 2]);
//! assert_eq!(graph.linearize(&point, &shape), position);
//! ```

mod arrays;
mod carried;
mod cleanup;
mod division;
mod elemental;
mod emit;
mod graph;
mod loops;
mod machine;
mod notes;
mod placement;
mod read;
mod recognize;
mod rewrite;
mod scalars;
mod space;
mod sum;

pub use self::arrays::{is_array, is_tensor, without_casts};
pub use self::cleanup::erase_dead_ops;
pub use self::elemental::{Elemental, Output, are_same_set};
pub use self::emit::Emitter;
pub use self::graph::{Expr, Graph, Kind};
pub use self::loops::{Fold, Reduction};
pub use self::machine::Machine;
pub use self::notes::Notes;
pub use self::placement::is_in_parallel_code;
pub use self::read::{Extracts, Obstacle, Reader};
pub use self::recognize::Product;
pub use self::rewrite::{Binding, Step, all_parts, loads, parts_of, rewrite, substitute};
pub use self::space::{Space, estimate};
