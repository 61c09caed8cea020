//! The row of a table that defines a named op.

use gyre_ir_core::Interface;
use gyre_ir_core::affine::{AffineExpr, AffineMap};

use crate::ElementwiseKind;
use crate::body::Body;

/// The loops, the maps and the body of a named op.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Recipe {
    /// Without one, there is a loop for each dimension of the init, and the maps are identities.
    pub(crate) formula: Option<Formula>,
    pub(crate) body: Body,
}

impl Interface for Recipe {}

/// Loops and maps in the notation of `einsum`, as `mnk: mk,kn,mn`. Each letter is a loop.
///
/// `D`, `H` and `W` index a window: `H` is `h * stride + y * dilation`. The positions within the
/// window are `z`, `y` and `x`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Formula(&'static str);

pub(crate) const fn pointwise(body: Body) -> Recipe {
    Recipe { formula: None, body }
}

pub(crate) const fn function(kind: ElementwiseKind) -> Recipe {
    pointwise(Body::Apply(kind))
}

pub(crate) const fn nest(formula: &'static str, body: Body) -> Recipe {
    Recipe { formula: Some(Formula(formula)), body }
}

pub(crate) const fn product(formula: &'static str) -> Recipe {
    nest(formula, Body::Product)
}

pub(crate) const fn quantized(formula: &'static str) -> Recipe {
    nest(formula, Body::QuantizedProduct)
}

pub(crate) const fn pool(formula: &'static str, kind: ElementwiseKind) -> Recipe {
    nest(formula, Body::Pool(kind))
}

impl Formula {
    /// How many dimensions its window has.
    pub(crate) fn window_rank(self) -> usize {
        self.0.chars().filter(char::is_ascii_uppercase).count()
    }

    /// The map of each operand, given a stride and a dilation for each dimension of the window.
    pub(crate) fn maps(self, strides: &[i64], dilations: &[i64]) -> Vec<AffineMap> {
        let (loops, operands) = self.0.split_once(": ").expect("a formula has two parts");
        let counter = |letter| AffineExpr::Dim(loops.find(letter).expect("it is a loop") as u32);
        let mut steps = strides.iter().zip(dilations);
        let mut index = |letter| {
            let within = match letter {
                'D' => 'z',
                'H' => 'y',
                'W' => 'x',
                _ => return counter(letter),
            };
            let (&stride, &dilation) = steps.next().expect("each dimension has its steps");
            counter(letter.to_ascii_lowercase()) * stride + counter(within) * dilation
        };
        let map = |letters: &str| {
            let results = letters.chars().map(&mut index).collect();
            AffineMap { dims: loops.len() as u32, symbols: 0, results }
        };
        operands.split(',').map(map).collect()
    }
}
