//! The evaluator's state. What an op does to it stands beside the op's text, in plain Rust.

use super::types::Value;

/// What one op does.
pub type Action = Box<dyn Fn(&mut Machine)>;

pub struct Machine {
    /// The lanes of each value. Those of a buffer are the addresses of its elements.
    pub values: Vec<Vec<i64>>,
    pub memory: Vec<i64>,
}

impl Machine {
    pub fn run(&mut self, actions: &[Action]) {
        actions.iter().for_each(|action| action(self));
    }

    pub fn lanes(&self, value: Value) -> &[i64] {
        &self.values[value.id]
    }

    pub fn scalar(&self, value: Value) -> i64 {
        self.lanes(value)[0]
    }

    /// The coordinates that some values of type `index` make.
    pub fn point(&self, indices: &[Value]) -> Vec<usize> {
        indices.iter().map(|&index| self.scalar(index) as usize).collect()
    }

    pub fn set(&mut self, value: Value, lanes: Vec<i64>) {
        self.values[value.id] = lanes;
    }

    /// Copies all at once, as a branch does.
    pub fn pass(&mut self, from: &[Value], to: &[Value]) {
        let passed = Vec::from_iter(from.iter().map(|&value| self.lanes(value).to_vec()));
        to.iter().zip(passed).for_each(|(&value, lanes)| self.set(value, lanes));
    }

    /// Where an element of a buffer is, if it is in bounds.
    pub fn address(&self, buffer: Value, point: &[usize]) -> Option<usize> {
        buffer.ty.shape.lane(point).map(|lane| self.lanes(buffer)[lane] as usize)
    }
}
