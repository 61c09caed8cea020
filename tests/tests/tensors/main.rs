//! Programs on tensors, on the CPU device and in the interpreter.

mod random;
mod written;
