//! What the passes tell each other and the user about a kernel, as attributes of its op.

use gyre_gpu::IN_BOUNDS;
use gyre_ir_core::attrs::{ArrayAttr, Location};
use gyre_ir_core::{Attr, Ir, Op};

const HOLDS: &str = "gyre.holds";
const STOP: &str = "gyre.stop";
const SCHEDULE: &str = "gyre.schedule";

/// The attributes of an elemental op, and later of its launch.
#[derive(Clone, Debug, Default)]
pub struct Notes {
    /// Whether every access is within the bounds of its array.
    pub is_in_bounds: bool,
    /// The source ops that it computes, each as its name around its location. The passes keep this
    /// and what follows only if the first of them was asked to.
    pub holds: Vec<Attr>,
    /// Why it isn't computed within its users.
    pub stop: Option<String>,
    /// How it is divided among threads.
    pub schedule: Option<String>,
}

impl Notes {
    /// The entry of [`Notes::holds`] for an op of the source.
    pub fn mention(ir: &Ir, op: Op) -> Attr {
        ir.attr(Location::Named(ir.name(op.name(ir)), Some(op.loc(ir).to_attr(ir))))
    }

    /// The notes that an op has.
    pub fn of(ir: &Ir, op: Op) -> Self {
        let text = |name| Some(op.attr_named(ir, name)?.as_str(ir)?.to_owned());
        let holds = op.attr_named(ir, HOLDS).and_then(|list| list.get::<ArrayAttr>(ir));
        Self {
            is_in_bounds: op.attr_named(ir, IN_BOUNDS).is_some(),
            holds: holds.map(|list| list.0.to_vec()).unwrap_or_default(),
            stop: text(STOP),
            schedule: text(SCHEDULE),
        }
    }

    /// Adds what is known of another op, whose work this one takes on.
    pub fn absorb(&mut self, other: &Self) {
        self.is_in_bounds &= other.is_in_bounds;
        let new = Vec::from_iter(other.holds.iter().filter(|it| !self.holds.contains(it)).copied());
        self.holds.extend(new);
    }

    /// Gives them to an op.
    pub fn attach(&self, ir: &mut Ir, op: Op) {
        ir.set_attr_named(op, IN_BOUNDS, self.is_in_bounds.then_some(Attr::UNIT));
        if self.holds.is_empty() {
            return;
        }
        let holds = ir.attr(ArrayAttr(self.holds[..].into()));
        ir.set_attr_named(op, HOLDS, Some(holds));
        for (name, text) in [(STOP, &self.stop), (SCHEDULE, &self.schedule)] {
            let text = text.as_ref().map(|text| Attr::string(ir, text));
            ir.set_attr_named(op, name, text);
        }
    }
}
