//! A program as text, and the builder that writes it one step at a time.

use std::collections::HashSet;
use std::fmt::{Display, Write};

use gyre_runtime::interpreter::{self, Layout, View};
use gyre_runtime::{Array, Value};

use super::types::{Dim, Element, Tensor, list, tensor_type, typed_list, types_of};
use crate::Rng;

/// The greatest magnitude in an argument or a constant.
pub(super) const SMALL: u64 = 7;

/// The sizes that the tensors of one program choose among, and the most elements of one tensor.
const SCALES: [(&[usize], usize); 4] = [
    (&[0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 6, 7, 8], 400),
    (&[1, 2, 3, 4, 5, 8, 9, 12, 16, 29, 32, 36], 2_500),
    (&[1, 3, 9, 10, 16, 17, 28, 31, 32, 33, 40, 48, 64, 65, 100, 130], 9_000),
    (&[1, 2, 3, 4, 12, 257, 600, 1024, 2050, 4099, 9000, 16_384, 33_000], 40_000),
];

/// A function `@main`, whose first argument is an `index` that is zero. The others are tensors.
pub(super) struct Program {
    pub text: String,
    arguments: Vec<Tensor>,
    /// The number of the result of `linalg.softmax`, if it has one.
    pub inexact_result: Option<usize>,
}

impl Program {
    /// `setting` decides the sizes and the types, and each further seed gives one step.
    pub fn new(setting: u64, steps: &[u64]) -> Self {
        let mut builder = Builder::new(Rng::new(setting));
        for &step in steps {
            builder.rng = Rng::new(step);
            builder.step();
        }
        builder.rng = Rng::new(setting);
        let mut results = builder.results();
        let softmax = if builder.rng.one_in(8) { builder.softmax() } else { None };
        let inexact_result = softmax.is_some().then_some(results.len());
        results.extend(softmax);
        let function = std::mem::take(&mut builder.function);
        let text = builder.callees + &function.definition("@main", &results);
        Self { text, arguments: function.arguments, inexact_result }
    }

    pub fn inputs(&self) -> Vec<Value> {
        let mut rng = Rng::new(1);
        let mut inputs = vec![Value::from(0_i64)];
        for argument in &self.arguments {
            let numbers = rng.integers(argument.volume(), -(SMALL as i32)..SMALL as i32 + 1);
            let bytes = numbers.into_iter().flat_map(|it| argument.element.encode(it)).collect();
            let sizes = Vec::from_iter(argument.shape.iter().map(|dim| dim.size as i64));
            let element = interpreter::Element::number(argument.element.format());
            let view = View::new(bytes, element, Layout::dense(&sizes)).unwrap();
            inputs.push(Array::from(view).into());
        }
        inputs
    }

    /// The sizes of each tensor argument.
    pub fn shapes(&self) -> String {
        list(self.arguments.iter().map(|argument| format!("{:?}", argument.sizes())))
    }
}

/// A function that is being written.
#[derive(Default)]
pub(super) struct Function {
    body: String,
    pub arguments: Vec<Tensor>,
    /// The results of steps that the next step can use, from the oldest.
    pub visible: Vec<Tensor>,
    /// The counters of the loops around the next step.
    pub counters: Vec<String>,
    used: HashSet<String>,
    regions: usize,
}

impl Function {
    pub fn definition(&self, symbol: &str, results: &[Tensor]) -> String {
        let mut arguments = vec!["%zero : index".to_owned()];
        arguments.extend(self.arguments.iter().map(Tensor::typed));
        format!(
            "func.func {symbol}({}) -> ({}) {{\n{}  return {}\n}}\n",
            list(arguments),
            types_of(results),
            self.body,
            typed_list(results)
        )
    }
}

pub(super) struct Builder {
    pub rng: Rng,
    /// What a new dimension chooses among.
    pub sizes: Vec<usize>,
    elements: Vec<Element>,
    has_dynamic_sizes: bool,
    /// The most elements of a tensor.
    pub most_elements: usize,
    /// How many loops, branches and calls are around the next step.
    pub depth: usize,
    pub function: Function,
    pub callees: String,
    names: usize,
}

impl Builder {
    fn new(mut rng: Rng) -> Self {
        let (sizes, most_elements) = SCALES[rng.pick(&[0, 0, 0, 1, 1, 1, 2, 2, 2, 3])];
        let usual = rng.pick(&[Element::F32, Element::F32, Element::I32, Element::F16]);
        Self {
            sizes: (0..4).map(|_| rng.pick(sizes)).collect(),
            elements: vec![usual, usual, rng.pick(&Element::ALL), rng.pick(&Element::ALL)],
            has_dynamic_sizes: rng.one_in(2),
            most_elements,
            depth: 0,
            function: Function::default(),
            callees: String::new(),
            names: 0,
            rng,
        }
    }

    /// Adds a few ops. A step gives up if its operand doesn't suit it, or the result is too large.
    pub fn step(&mut self) {
        type Step = fn(&mut Builder, Tensor) -> Option<Vec<Tensor>>;
        const STEPS: &[(usize, Step)] = &[
            (8, Builder::any_generic),
            (4, Builder::elementwise),
            (3, Builder::reduce),
            (3, Builder::normalize),
            (1, Builder::arg_max),
            (3, Builder::transpose),
            (2, Builder::broadcast),
            (2, Builder::gather),
            (4, Builder::product),
            (2, Builder::tiled_product),
            (3, Builder::window),
            (2, Builder::expand),
            (2, Builder::collapse),
            (3, Builder::slice),
            (3, Builder::update_slice),
            (2, Builder::pad),
            (2, Builder::concat),
            (1, Builder::pack),
            (2, Builder::single_elements),
            (2, Builder::through_memref),
            (2, Builder::for_loop),
            (1, Builder::while_loop),
            (1, Builder::forall),
            (2, Builder::branch),
            (3, Builder::call),
        ];
        let steps = Vec::from_iter(STEPS.iter().flat_map(|&(weight, step)| vec![step; weight]));
        let (step, operand) = (self.rng.pick(&steps), self.any_tensor());
        let results = step(self, operand.clone()).unwrap_or_else(|| vec![operand]);
        for result in &results {
            self.function.used.remove(&result.name);
        }
        self.function.visible.extend(results);
    }

    /// What no step has used, and a few other tensors.
    pub fn results(&mut self) -> Vec<Tensor> {
        let Function { visible, used, .. } = &self.function;
        let is_result = |it: &&Tensor| !used.contains(&it.name) || self.rng.one_in(8);
        visible.iter().filter(is_result).cloned().collect()
    }

    /// One of the visible tensors that pass a test. Later ones are more likely.
    pub fn recent(&mut self, test: impl Fn(&Tensor) -> bool) -> Option<Tensor> {
        let Function { arguments, visible, used, .. } = &mut self.function;
        let all = Vec::from_iter(arguments.iter().chain(&*visible).filter(|it| test(it)));
        let last = all.len().checked_sub(1)?;
        let chosen = all[if self.rng.one_in(2) { last } else { self.rng.below(all.len()) }];
        used.insert(chosen.name.clone());
        Some(chosen.clone())
    }

    pub fn size(&mut self) -> usize {
        self.rng.pick(&self.sizes)
    }

    pub fn element(&mut self) -> Element {
        self.rng.pick(&self.elements)
    }

    /// Whether to hide a number from the compiler.
    pub fn hides(&mut self) -> bool {
        self.has_dynamic_sizes && self.rng.one_in(2)
    }

    pub fn dims(&mut self, sizes: &[usize]) -> Vec<Dim> {
        sizes.iter().map(|&size| Dim { size, is_static: !self.hides() }).collect()
    }

    /// Gives up if a tensor would be too large.
    pub fn allow(&self, sizes: &[usize]) -> Option<()> {
        let volume: usize = sizes.iter().map(|&size| size.max(1)).product();
        (volume <= self.most_elements && sizes.len() <= 5).then_some(())
    }

    /// The numbers below a count, in any order.
    pub fn permutation(&mut self, count: usize) -> Vec<usize> {
        let mut order = Vec::from_iter(0..count);
        for position in 1..count {
            order.swap(position, self.rng.below(position + 1));
        }
        order
    }

    pub fn name(&mut self) -> String {
        self.names += 1;
        format!("%{}", self.names)
    }

    pub fn line(&mut self, text: impl Display) {
        let indent = 2 * (self.function.regions + 1);
        writeln!(self.function.body, "{:indent$}{text}", "").unwrap();
    }

    /// Writes an op, and returns the name of its result.
    pub fn define(&mut self, op: impl Display) -> String {
        let name = self.name();
        self.line(format_args!("{name} = {op}"));
        name
    }

    /// Writes an op whose text ends with the type of its result.
    pub fn tensor(&mut self, op: &str, shape: Vec<Dim>, element: Element, bound: u64) -> Tensor {
        let name = self.define(format_args!("{op} {}", tensor_type(&shape, element)));
        Tensor { name, shape, element, bound }
    }

    /// New names for tensors of the same types.
    pub fn renamed(&mut self, tensors: &[Tensor]) -> Vec<Tensor> {
        tensors.iter().map(|tensor| Tensor { name: self.name(), ..tensor.clone() }).collect()
    }

    /// Writes the ops of a region. What they define can't be used afterwards.
    pub fn region<R>(&mut self, fill: impl FnOnce(&mut Self) -> R) -> R {
        let (visible, counters) = (self.function.visible.len(), self.function.counters.len());
        self.function.regions += 1;
        let result = fill(self);
        self.function.regions -= 1;
        self.function.visible.truncate(visible);
        self.function.counters.truncate(counters);
        result
    }
}
