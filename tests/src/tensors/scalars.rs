//! Arithmetic that is exact, so that no order of a sum changes its result.

use std::fmt::Display;

use super::program::{Builder, SMALL};
use super::types::{Element, Scalar};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Add,
    Subtract,
    Multiply,
    Max,
    Min,
}

impl Operator {
    pub const ALL: [Self; 6] =
        [Self::Add, Self::Add, Self::Subtract, Self::Multiply, Self::Max, Self::Min];

    pub fn op(self, element: Element) -> &'static str {
        let [integer, float] = match self {
            Self::Add => ["arith.addi", "arith.addf"],
            Self::Subtract => ["arith.subi", "arith.subf"],
            Self::Multiply => ["arith.muli", "arith.mulf"],
            Self::Max => ["arith.maxsi", "arith.maximumf"],
            Self::Min => ["arith.minsi", "arith.minnumf"],
        };
        if element.is_float() { float } else { integer }
    }

    /// The bound of its result, or `None` if that might not be exact.
    pub fn bound(self, element: Element, x: u64, y: u64) -> Option<u64> {
        let bound = match self {
            Self::Add | Self::Subtract => x.saturating_add(y),
            Self::Multiply => x.saturating_mul(y),
            Self::Max | Self::Min => x.max(y),
        };
        (bound <= element.limit() || element.wraps()).then_some(bound.min(element.limit()))
    }
}

impl Builder {
    pub fn scalar(&mut self, op: impl Display, element: Element, bound: u64) -> Scalar {
        Scalar { name: self.define(op), element, bound: bound.min(element.limit()) }
    }

    pub fn constant(&mut self, number: i32, element: Element) -> Scalar {
        let op = format!("arith.constant {} : {element}", element.literal(number));
        self.scalar(op, element, number.unsigned_abs().into())
    }

    pub fn any_constant(&mut self, element: Element) -> Scalar {
        let number = self.rng.pick(&[0, 0, 1, -1, 2, 3, -5]);
        self.constant(number, element)
    }

    /// An `index`, which may come from an argument or from the size of a tensor.
    pub fn number(&mut self, number: usize) -> String {
        let mut all = self.function.arguments.iter().chain(&self.function.visible);
        let has_it = all.rfind(|tensor| tensor.sizes().contains(&number)).cloned();
        if let Some(tensor) = has_it.filter(|_| !self.rng.one_in(4)) {
            let dim = tensor.sizes().iter().position(|&size| size == number).unwrap();
            let dim = self.constant(dim as i32, Element::Index);
            return self.define(format_args!("tensor.dim {tensor}, {dim} : {}", tensor.ty()));
        }
        let constant = self.constant(number as i32, Element::Index);
        match self.hides() {
            true => self.define(format_args!("arith.addi %zero, {constant} : index")),
            false => constant.name,
        }
    }

    /// Some `index` below a positive size that depends on a number.
    pub fn index_from(&mut self, x: &Scalar, size: usize) -> String {
        let x = self.convert(x, Element::Index);
        let [lift, size] =
            [x.bound.min(1 << 29), size as u64].map(|it| self.constant(it as i32, Element::Index));
        let x = self.tame(&x, lift.bound);
        let natural = self.define(format_args!("arith.addi {x}, {lift} : index"));
        self.define(format_args!("arith.remui {natural}, {size} : index"))
    }

    /// The number itself if it is within a positive bound, or else a remainder of it.
    pub fn tame(&mut self, x: &Scalar, bound: u64) -> Scalar {
        if x.bound <= bound {
            return x.clone();
        }
        let whole = if x.element.is_float() { self.convert(x, Element::I32) } else { x.clone() };
        let modulus = self.constant((bound + 1).min(101) as i32, whole.element);
        let op = format!("arith.remsi {whole}, {modulus} : {}", whole.element);
        let rest = self.scalar(op, whole.element, modulus.bound - 1);
        self.convert(&rest, x.element)
    }

    pub fn convert(&mut self, x: &Scalar, to: Element) -> Scalar {
        let from = x.element;
        let is_index = from == Element::Index || to == Element::Index;
        let op = match (from.is_float(), to.is_float()) {
            _ if from == to => return x.clone(),
            _ if to == Element::I1 => {
                let zero = self.constant(0, from);
                return self.is_greater(x, &zero);
            }
            (false, false) if from == Element::I1 && is_index => "index_castui",
            (false, false) if is_index => "index_cast",
            (false, false) if from == Element::I1 => "extui",
            (false, false) if from.width() < to.width() => "extsi",
            (false, false) => "trunci",
            (true, true) if from.width() < to.width() => "extf",
            (true, true) if from.width() > to.width() => "truncf",
            (false, true) if from == Element::I1 => "uitofp",
            (false, true) if !is_index => "sitofp",
            (true, false) if !is_index && to.width() >= 32 => "fptosi",
            _ => {
                let between = self.convert(x, Element::I32);
                return self.convert(&between, to);
            }
        };
        let x = if to.wraps() { x.clone() } else { self.tame(x, to.limit()) };
        self.scalar(format_args!("arith.{op} {x} : {from} to {to}"), to, x.bound)
    }

    pub fn is_greater(&mut self, x: &Scalar, y: &Scalar) -> Scalar {
        let compare = if x.element.is_float() { "cmpf ogt" } else { "cmpi sgt" };
        self.scalar(format_args!("arith.{compare}, {x}, {y} : {}", x.element), Element::I1, 1)
    }

    pub fn select(&mut self, condition: &Scalar, x: &Scalar, y: &Scalar) -> Scalar {
        let op = format!("arith.select {condition}, {x}, {y} : {}", x.element);
        self.scalar(op, x.element, x.bound.max(y.bound))
    }

    pub fn apply(&mut self, operator: Operator, x: &Scalar, y: &Scalar) -> Scalar {
        let element = x.element;
        match operator.bound(element, x.bound, y.bound) {
            Some(bound) => {
                let op = format!("{} {x}, {y} : {element}", operator.op(element));
                self.scalar(op, element, bound)
            }
            None => {
                let [x, y] = [x, y].map(|it| self.tame(it, SMALL));
                self.apply(operator, &x, &y)
            }
        }
    }

    /// Some number that depends on all of some others.
    pub fn formula(&mut self, inputs: &[Scalar], element: Element) -> Scalar {
        let mut terms = Vec::from_iter(inputs.iter().map(|input| self.convert(input, element)));
        if terms.len() < 2 && self.rng.one_in(2) || terms.is_empty() {
            terms.push(self.any_constant(element));
        }
        let mut result = terms.remove(0);
        for term in &terms {
            let operator = self.rng.pick(&Operator::ALL);
            let next = self.apply(operator, &result, term);
            result = match self.rng.below(12) {
                0 => {
                    let condition = self.is_greater(&result, term);
                    self.select(&condition, &next, term)
                }
                1 => self.scalar_branch(&result, &next, term),
                _ => next,
            };
        }
        result
    }

    fn scalar_branch(&mut self, tested: &Scalar, x: &Scalar, y: &Scalar) -> Scalar {
        let (condition, element) = (self.convert(tested, Element::I1), x.element);
        let [first, second] = [x, y].map(|it| format!("{{ scf.yield {it} : {element} }}"));
        let op = format!("scf.if {condition} -> {element} {first} else {second}");
        self.scalar(op, element, x.bound.max(y.bound))
    }
}
