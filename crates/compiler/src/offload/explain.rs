//! What became of the ops on tensors.

use std::fmt;

use gyre_elemental::Notes;
use gyre_ir_core::attrs::Location;
use gyre_ir_core::report::printable;
use gyre_ir_core::{Attr, Ir, Op, Position};

/// A kernel that was made of ops on tensors. It displays as a few lines of text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explanation {
    /// The kernel's name.
    pub kernel: String,
    /// How its work is divided among threads.
    pub schedule: String,
    /// The name of each source op that it holds, and where that is, in the order of the source.
    pub holds: Vec<(String, Option<Position>)>,
    /// Why its result is stored, and not computed within the ops that use it.
    pub stop: String,
}

/// The kernels in `root` that were made with [`explain`](crate::CompileOptions::explain).
pub fn explain(ir: &Ir, root: Op) -> Vec<Explanation> {
    let mut all = Vec::new();
    for kernel in root.walk(ir).filter_map(|op| op.get::<gyre_gpu::Func>(ir)) {
        let Notes { holds, stop, schedule: Some(schedule), .. } = Notes::of(ir, *kernel) else {
            continue;
        };
        let mut holds = Vec::from_iter(holds.into_iter().filter_map(|op| source_op(ir, op)));
        holds.sort_by_key(|(_, position)| position.map(|it| (it.line, it.column)));
        let module = kernel.parent(ir).and_then(|module| module.symbol_name(ir));
        all.push(Explanation {
            kernel: module.unwrap_or(kernel.sym_name(ir)).as_str(ir).to_owned(),
            schedule,
            holds,
            stop: stop.unwrap_or_else(|| "fusion is off".to_owned()),
        });
    }
    all
}

fn source_op(ir: &Ir, mention: Attr) -> Option<(String, Option<Position>)> {
    let Location::Named(name, place) = mention.get(ir)? else { return None };
    let position = match place.and_then(|place| place.get(ir)) {
        Some(&Location::File { start: (line, column), .. }) => {
            Some(Position { line: line as usize, column: column as usize })
        }
        _ => None,
    };
    Some((name.as_str(ir).to_owned(), position))
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}: {}", printable(&self.kernel), self.schedule)?;
        for (name, position) in &self.holds {
            let place = position.map_or(String::new(), |it| format!("{}:{}", it.line, it.column));
            writeln!(f, "  {place:<8}{name}")?;
        }
        writeln!(f, "  stored because {}", self.stop)
    }
}
