//! Programs on tensors, on the CPU device and in the interpreter.

mod growth;
mod mistakes;
mod random;
mod written;
