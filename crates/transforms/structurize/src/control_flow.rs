//! What the structurizer needs to know about a dialect.

use gyre_ir_core::{Block, Builder, Ir, Op, Type, Value};

/// What the last op of a block does. Its targets are the op's successors.
#[derive(Clone, Debug)]
pub enum Exit {
    /// It goes to its one successor.
    Jump,
    /// It goes to the first successor if the value is true, and else to the second.
    Branch(Value),
    /// It goes to successor `i + 1` if the value has the bits at `i`, and else to the first.
    Switch(Value, Vec<u64>),
    /// It leaves the region, and may stand only directly in it. All such ops become one.
    Return,
    /// It never continues, and may stand in a nested region.
    Stop,
    /// It is never executed, and is dropped.
    Unreachable,
}

/// A block in no region, and what it passes on. It has no terminator, except for an [`Exit::Stop`].
#[derive(Debug)]
pub struct Arm {
    /// The block.
    pub block: Block,
    /// What it passes on.
    pub values: Vec<Value>,
}

impl Arm {
    /// The type of each value.
    pub fn types(&self, ir: &Ir) -> Vec<Type> {
        self.values.iter().map(|value| value.ty(ir)).collect()
    }
}

/// An arm of a switch.
#[derive(Debug)]
pub struct Case {
    /// The bits of each value that selects it.
    pub keys: Vec<u64>,
    /// What it does.
    pub arm: Arm,
}

/// A loop that tests its condition between two halves.
#[derive(Debug)]
pub struct Loop {
    /// The block at which the loop was entered.
    pub header: Block,
    /// The arguments of `before` in the first round.
    pub inits: Vec<Value>,
    /// Its values become the arguments of `after`, or at the end the results.
    pub before: Arm,
    /// Whether to go on to `after`. It is known at the end of `before`.
    pub condition: Value,
    /// Its values become the arguments of `before`.
    pub after: Arm,
}

/// How to read a dialect's branches, and to create its structured ops.
///
/// `origin` is the block whose terminator an op stands for, if there is one.
pub trait ControlFlow {
    /// What a terminator does.
    fn exit(&self, ir: &Ir, terminator: Op) -> Exit;

    /// The header of a loop that a block must stay in, even though it only leaves that loop.
    fn declared_loop(&self, _block: Block) -> Option<Block> {
        None
    }

    /// Creates an `i1` or an `i32`.
    fn integer(&self, b: &mut Builder, ty: Type, value: u32) -> Value;

    /// Creates a value that nothing will depend on.
    fn undefined(&self, b: &mut Builder, ty: Type) -> Value;

    /// Negates an `i1`.
    fn not(&self, b: &mut Builder, value: Value) -> Value;

    /// Compares two `i32`s.
    fn equal(&self, b: &mut Builder, lhs: Value, rhs: Value) -> Value;

    /// Chooses between two `i32`s.
    fn select(&self, b: &mut Builder, condition: Value, on_true: Value, on_false: Value) -> Value;

    /// Creates an op that runs the first arm or else the second, and gives that arm's values.
    fn branch(&self, b: &mut Builder, origin: Option<Block>, on: Value, arms: [Arm; 2]) -> Op;

    /// Creates an op that runs one arm, and gives that arm's values. No key comes twice.
    fn switch(
        &self,
        b: &mut Builder,
        origin: Option<Block>,
        on: Value,
        cases: Vec<Case>,
        default: Arm,
    ) -> Op;

    /// Creates a loop.
    fn repeat(&self, b: &mut Builder, parts: Loop) -> Op;

    /// Ends the region's block, where control never arrives.
    fn unreachable(&self, b: &mut Builder);
}
