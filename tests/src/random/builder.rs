//! Writes a program's text and its meaning side by side, and finds operands for its ops.

use std::mem::{replace, take};

use super::machine::{Action, Machine};
use super::plan::Step;
use super::types::{Element, FLOAT_LIMIT, Shape, Type, Value, list};
use super::{arithmetic, control, memory, ranges, vectors, views};
use crate::Rng;

/// Adds a line of MLIR.
macro_rules! emit {
    ($builder:expr, $($format:tt)*) => {{
        let line = format!($($format)*);
        $builder.text += &line;
        $builder.text.push('\n');
    }};
}
pub(super) use emit;

const SHAPES: [&[usize]; 14] = [
    &[1],
    &[2],
    &[3],
    &[4],
    &[5],
    &[7],
    &[8],
    &[9],
    &[16],
    &[2, 2],
    &[3, 5],
    &[4, 1],
    &[2, 6],
    &[2, 3, 2],
];

/// A value that later steps may use.
#[derive(Clone, Copy)]
pub struct Offer {
    value: Value,
    /// Decides which steps pick it, whatever else is on offer. So when shrinking drops a step,
    /// most others keep their operands.
    tag: u64,
    /// What it is known to be below, if it is a number that isn't negative.
    limit: Option<usize>,
}

/// Writes a few ops without control flow.
type Kind = fn(&mut Builder);

const KINDS: [Kind; 7] = [
    arithmetic::step,
    arithmetic::step,
    ranges::step,
    vectors::step,
    memory::step,
    memory::cells,
    memory::neighbours,
];

pub struct Builder {
    pub rng: Rng,
    pub text: String,
    /// The text of the finished functions.
    pub functions: String,
    pub actions: Vec<Action>,
    pub scope: Vec<Offer>,
    /// Whether each value has been picked.
    pub picked: Vec<bool>,
    /// Where results go. A function without buffers has no such place.
    pub trace: Option<Value>,
    /// How many elements of memory are taken.
    pub allocated: usize,
    /// How many lanes have been sent to the trace.
    pub traced: usize,
    /// Whether a value from inside a loop may be used after it.
    pub has_open_loop: bool,
    /// The few elements of this program, so that types recur.
    pub elements: [Element; 3],
    /// The few kinds of step of this program, so that they meet.
    kinds: [Kind; 4],
}

impl Builder {
    pub fn new(mut rng: Rng, elements: [Element; 3]) -> Self {
        Self {
            kinds: [(); 4].map(|()| rng.pick(&KINDS)),
            rng,
            text: String::new(),
            functions: String::new(),
            actions: Vec::new(),
            scope: Vec::new(),
            picked: Vec::new(),
            trace: None,
            allocated: 0,
            traced: 0,
            has_open_loop: false,
            elements,
        }
    }

    /// Writes the steps, and traces each of their values that nothing uses, and some others.
    pub fn steps(&mut self, steps: &[Step]) {
        let start = self.scope.len();
        for step in steps {
            let outer = replace(&mut self.rng, Rng::new(step.seed));
            if step.parts.is_empty() {
                self.rng.pick(&self.kinds)(self);
            } else {
                control::step(self, &step.parts);
            }
            self.rng = outer;
        }
        for index in start..self.scope.len() {
            let Offer { value, tag, .. } = self.scope[index];
            if !value.ty.is_buffer() && (!self.picked[value.id] || tag.is_multiple_of(4)) {
                memory::trace(self, value);
            }
        }
    }

    /// Gives what `fill` writes a scope of its own, and returns its actions.
    pub fn nested<T>(&mut self, fill: impl FnOnce(&mut Self) -> T) -> (Vec<Action>, T) {
        let (actions, scope) = (take(&mut self.actions), self.scope.clone());
        let result = fill(self);
        self.scope = scope;
        (replace(&mut self.actions, actions), result)
    }

    pub fn act(&mut self, action: impl Fn(&mut Machine) + 'static) {
        self.actions.push(Box::new(action));
    }

    pub fn declare(&mut self, ty: Type) -> Value {
        self.picked.push(false);
        Value { id: self.picked.len() - 1, ty }
    }

    /// An op with one result.
    pub fn define(
        &mut self,
        ty: Type,
        op: String,
        lanes: impl Fn(&Machine) -> Vec<i64> + 'static,
    ) -> Value {
        let result = self.declare(ty);
        emit!(self, "{result} = {op}");
        self.act(move |machine| machine.set(result, lanes(machine)));
        result
    }

    /// An op that treats each lane alike.
    pub fn lanewise<const N: usize>(
        &mut self,
        ty: Type,
        op: String,
        operands: [Value; N],
        lane: impl Fn([i64; N]) -> i64 + 'static,
    ) -> Value {
        self.define(ty, op, move |machine| {
            let at = |n| ty.element.wrap(lane(operands.map(|operand| machine.lanes(operand)[n])));
            (0..ty.shape.lanes()).map(at).collect()
        })
    }

    /// An op that only moves lanes. `source` finds each among the lanes of all the operands.
    pub fn rearrange(
        &mut self,
        ty: Type,
        op: String,
        operands: &[Value],
        source: impl Fn(&Machine, usize) -> usize + 'static,
    ) -> Value {
        let operands = operands.to_vec();
        self.define(ty, op, move |machine| {
            let all = Vec::from_iter(operands.iter().flat_map(|&operand| machine.lanes(operand)));
            (0..ty.shape.lanes()).map(|lane| *all[source(machine, lane)]).collect()
        })
    }

    pub fn splat(&mut self, ty: Type, lane: i64) -> Value {
        let (lane, lanes) = (ty.element.wrap(lane), ty.shape.lanes());
        let literal = ty.element.literal(lane);
        let literal = if ty.is_scalar() { literal } else { format!("dense<{literal}>") };
        self.define(ty, format!("arith.constant {literal} : {ty}"), move |_| vec![lane; lanes])
    }

    pub fn constant(&mut self, ty: Type) -> Value {
        if ty.is_scalar() || self.rng.one_in(2) {
            let lane = random_lane(&mut self.rng, ty.element);
            return self.splat(ty, lane);
        }
        let lanes = ty.shape.points().map(|_| random_lane(&mut self.rng, ty.element));
        let lanes = Vec::from_iter(lanes);
        let mut rows = Vec::from_iter(lanes.iter().map(|&lane| ty.element.literal(lane)));
        for &size in ty.shape.iter().rev() {
            rows = rows.chunks(size).map(|row| format!("[{}]", list(row))).collect();
        }
        self.define(ty, format!("arith.constant dense<{}> : {ty}", rows[0]), move |_| lanes.clone())
    }

    pub fn offer(&mut self, value: Value) {
        self.scope.push(Offer { value, tag: self.rng.bits(), limit: None });
    }

    /// Offers an `i32` that is from 0 up to `limit`.
    pub fn offer_below(&mut self, value: Value, limit: usize) {
        self.picked[value.id] = true;
        self.scope.push(Offer { value, tag: self.rng.bits(), limit: Some(limit) });
    }

    /// One of the values in scope whose type suits.
    pub fn find(&mut self, suits: impl Fn(Type) -> bool) -> Option<Value> {
        self.find_offer(|offer| suits(offer.value.ty)).map(|offer| offer.value)
    }

    /// One of the numbers in scope that are known to be below `most`, and its own limit.
    pub fn find_below(&mut self, most: usize) -> Option<(Value, usize)> {
        let offer = self.find_offer(|offer| offer.limit.is_some_and(|limit| limit <= most))?;
        Some((offer.value, offer.limit?))
    }

    fn find_offer(&mut self, suits: impl Fn(&Offer) -> bool) -> Option<Offer> {
        let draw = self.rng.bits();
        let suitable = self.scope.iter().copied().filter(suits);
        suitable.max_by_key(|offer| Rng::new(offer.tag ^ draw).bits())
    }

    /// A value of a given type: one that is in scope, or else a new one.
    pub fn operand(&mut self, ty: Type) -> Value {
        // A generator of its own keeps the caller's draws the same, whichever way this goes.
        let inner = Rng::new(self.rng.bits());
        let outer = replace(&mut self.rng, inner);
        let value = self.some_operand(ty);
        self.picked[value.id] = true;
        self.rng = outer;
        value
    }

    fn some_operand(&mut self, ty: Type) -> Value {
        let way = self.rng.below(10);
        if ty.is_buffer() {
            views::window(self, ty.element)
        } else if way < 2 {
            self.constant(ty)
        } else if let Some(same) = self.find(|other| way < 8 && other == ty) {
            same
        } else if let Some(loaded) = memory::input(self, ty) {
            loaded
        } else if let Some(alike) = self.find(|other| other.of(ty.element) == ty) {
            arithmetic::convert(self, alike, ty.element)
        } else if ty.is_scalar() {
            self.constant(ty)
        } else {
            vectors::assemble(self, ty)
        }
    }

    /// Most often the type of a scalar or a vector in scope.
    pub fn some_type(&mut self) -> Type {
        let (element, is_new) = (self.rng.pick(&self.elements), self.rng.one_in(3));
        let shape = self.some_shape();
        let new = if self.rng.one_in(3) { element.shaped(&shape) } else { element.scalar() };
        self.find(|ty| !is_new && !ty.is_buffer()).map_or(new, |value| value.ty)
    }

    pub fn some_shape(&mut self) -> Shape {
        Shape::new(self.rng.pick(&SHAPES))
    }
}

/// A number that is often at the edge of something.
pub fn random_lane(rng: &mut Rng, element: Element) -> i64 {
    if element.is_float() {
        return rng.below(2 * FLOAT_LIMIT as usize + 1) as i64 - FLOAT_LIMIT;
    }
    let edges = [0, 0, element.min(), 1 << rng.below(element.width() as usize)];
    let near_edge = rng.pick(&edges).wrapping_add(rng.pick(&[-1, 0, 0, 1]));
    let choices = [near_edge, near_edge, rng.below(16) as i64 - 8, rng.bits() as i64];
    element.wrap(rng.pick(&choices))
}
