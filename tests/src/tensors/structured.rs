//! Steps with `linalg.generic`, and with the named ops that have no product.

use super::program::{Builder, SMALL};
use super::scalars::Operator;
use super::types::{Dim, Element, Scalar, Tensor, list, typed_list, types_of};

/// A tensor with the results of its indexing map.
#[derive(Clone)]
pub(super) struct Operand {
    pub tensor: Tensor,
    pub map: Vec<String>,
}

impl Operand {
    pub fn whole(tensor: &Tensor) -> Self {
        Self::along(tensor, &Vec::from_iter(0..tensor.rank()))
    }

    /// Each dimension follows one loop.
    pub fn along(tensor: &Tensor, loops: &[usize]) -> Self {
        Self { tensor: tensor.clone(), map: loops.iter().map(|it| format!("d{it}")).collect() }
    }

    pub fn affine_map(&self, loops: usize) -> String {
        let dims = list((0..loops).map(|it| format!("d{it}")));
        format!("affine_map<({dims}) -> ({})>", list(&self.map))
    }
}

/// Some of a list's items, by their positions.
pub(super) fn chosen<T: Copy>(items: &[T], positions: &[usize]) -> Vec<T> {
    positions.iter().map(|&position| items[position]).collect()
}

impl Builder {
    /// A loop that an init lacks is a reduction.
    pub fn generic(
        &mut self,
        loops: usize,
        inputs: &[Operand],
        inits: &[Operand],
        body: impl FnOnce(&mut Self, &[Scalar]) -> Vec<Scalar>,
    ) -> Vec<Tensor> {
        let operands = [inputs, inits].concat();
        let tensors = Vec::from_iter(operands.iter().map(|operand| operand.tensor.clone()));
        let (ins, outs) = tensors.split_at(inputs.len());
        let is_parallel = |it| inits.iter().all(|init| init.map.contains(&format!("d{it}")));
        let iterator = |it| if is_parallel(it) { "\"parallel\"" } else { "\"reduction\"" };
        let mut results = self.renamed(outs);
        self.line(format_args!(
            "{} = linalg.generic {{indexing_maps = [{}], iterator_types = [{}]}}",
            list(&results),
            list(operands.iter().map(|operand| operand.affine_map(loops))),
            list((0..loops).map(iterator)),
        ));
        self.line(format_args!("    ins({}) outs({}) {{", typed_list(ins), typed_list(outs)));
        let yielded = self.body(&tensors, body);
        self.line(format_args!("}} -> ({})", types_of(outs)));
        for (result, value) in results.iter_mut().zip(yielded) {
            result.bound = result.bound.max(value.bound);
        }
        results
    }

    /// Writes the block of a structured op.
    pub fn body(
        &mut self,
        operands: &[Tensor],
        fill: impl FnOnce(&mut Self, &[Scalar]) -> Vec<Scalar>,
    ) -> Vec<Scalar> {
        let args = self.elements_of(operands);
        let typed = args.iter().map(|arg| format!("{arg}: {}", arg.element));
        self.line(format_args!("^bb0({}):", list(typed)));
        self.yielding(|b| fill(b, &args))
    }

    fn elements_of(&mut self, tensors: &[Tensor]) -> Vec<Scalar> {
        let arg = |it: &Tensor| Scalar { name: self.name(), element: it.element, bound: it.bound };
        tensors.iter().map(arg).collect()
    }

    fn yielding(&mut self, fill: impl FnOnce(&mut Self) -> Vec<Scalar>) -> Vec<Scalar> {
        self.region(|b| {
            let yielded = fill(b);
            let types = list(yielded.iter().map(|value| value.element));
            b.line(format_args!("linalg.yield {} : {types}", list(&yielded)));
            yielded
        })
    }

    fn counter(&mut self, dim: usize, trips: usize) -> Scalar {
        self.scalar(format_args!("linalg.index {dim} : index"), Element::Index, trips as u64)
    }

    /// Some of the numbers below a count, mostly in order.
    fn subset(&mut self, count: usize) -> Vec<usize> {
        let mut subset = self.permutation(count);
        subset.truncate(self.rng.below(count + 1));
        if !self.rng.one_in(3) {
            subset.sort_unstable();
        }
        subset
    }

    /// One step of a reduction with a number of terms. `total` starts within half of its limit.
    pub fn accumulate(&mut self, total: &Scalar, term: &Scalar, length: usize) -> Scalar {
        let (element, length) = (total.element, length.max(1) as u64);
        let room = if element.wraps() { u64::MAX } else { element.limit() / 2 / length };
        let any = |name| Scalar { name, element, bound: element.limit() };
        match self.rng.below(10) {
            0 if element.wraps() => {
                let op = self.rng.pick(&["xori", "ori", "andi", "muli", "maxui", "minui"]);
                any(self.define(format_args!("arith.{op} {total}, {term} : {element}")))
            }
            1 if element.wraps() && length < 5_000 => {
                let three = self.constant(3, element);
                let scaled = self.apply(Operator::Multiply, total, &three);
                any(self.apply(Operator::Add, &scaled, term).name)
            }
            3.. if room > 0 => {
                let term = self.tame(term, room);
                let operator = self.rng.pick(&[Operator::Add, Operator::Add, Operator::Subtract]);
                let bound = total.bound.saturating_add(term.bound.saturating_mul(length));
                Scalar { bound: bound.min(element.limit()), ..self.apply(operator, total, &term) }
            }
            _ => {
                let operator = self.rng.pick(&[Operator::Max, Operator::Min]);
                self.apply(operator, term, total)
            }
        }
    }

    /// Inputs with any maps, and one or two outputs that may each be a reduction.
    pub fn any_generic(&mut self, first: Tensor) -> Option<Vec<Tensor>> {
        let mut loops = first.sizes();
        let mut inputs = vec![Operand::whole(&first)];
        if self.rng.one_in(4) {
            loops.push(self.size());
            self.allow(&loops)?;
            inputs.push(Operand::along(&self.sized(&loops[first.rank()..]), &[first.rank()]));
        }
        for _ in 0..self.rng.pick(&[0, 1, 1, 2, 2, 9]) {
            inputs.extend(self.any_input(&loops));
        }
        let mut kept = Vec::from_iter(0..loops.len());
        let mut inits = Vec::new();
        // For each init that the body reads, how often it updates an element.
        let mut lengths = Vec::new();
        for _ in 0..self.rng.pick(&[1, 1, 1, 2]) {
            match self.rng.below(4) {
                0 => kept = self.permutation(loops.len()),
                1 => kept = self.subset(loops.len()),
                _ => {}
            }
            let (sizes, element) = (chosen(&loops, &kept), self.element());
            let is_read = kept.len() < loops.len() || self.rng.one_in(4);
            let init = match is_read {
                true => self.initial(&sizes, element, element.limit().div_ceil(2)),
                false if self.rng.one_in(4) => self.sized(&sizes),
                false => self.empty(&sizes, element),
            };
            let others = (0..loops.len()).filter(|it| !kept.contains(it));
            lengths.push(is_read.then(|| others.map(|it| loops[it]).product::<usize>()));
            inits.push(Operand::along(&init, &kept));
        }
        Some(self.generic(loops.len(), &inputs, &inits, |b, args| {
            let (elements, totals) = args.split_at(inputs.len());
            let mut elements = elements.to_vec();
            if !loops.is_empty() && b.rng.one_in(4) {
                let dim = b.rng.below(loops.len());
                elements.push(b.counter(dim, loops[dim]));
            }
            let mut yielded = Vec::new();
            for (total, length) in totals.iter().zip(lengths) {
                let term = b.formula(&elements, total.element);
                yielded.push(length.map_or(term.clone(), |it| b.accumulate(total, &term, it)));
            }
            yielded
        }))
    }

    fn any_input(&mut self, loops: &[usize]) -> Option<Operand> {
        let (mut sizes, mut map) = (Vec::new(), Vec::new());
        let followed = match self.rng.below(3) {
            0 => Vec::from_iter(0..loops.len()),
            1 => self.permutation(loops.len()),
            _ => self.subset(loops.len()),
        };
        for own in followed {
            let (trips, other) = (loops[own], self.rng.below(loops.len()));
            let (size, result) = match self.rng.below(24) {
                _ if loops.contains(&0) => (trips, format!("d{own}")),
                0 => (trips, format!("{} - d{own}", trips - 1)),
                1 => (trips + loops[other] - 1, format!("d{own} + d{other}")),
                2 => (2 * trips + 1, format!("d{own} * 2 + 1")),
                3 => (trips.div_ceil(3), format!("d{own} floordiv 3")),
                4 => (4, format!("d{own} mod 4")),
                5 => (1, "0".to_owned()),
                _ => (trips, format!("d{own}")),
            };
            sizes.push(size);
            map.push(result);
        }
        self.allow(&sizes)?;
        Some(Operand { tensor: self.sized(&sizes), map })
    }

    /// An op of `arith` on whole tensors, or a named one.
    pub fn elementwise(&mut self, x: Tensor) -> Option<Vec<Tensor>> {
        let (element, operator) = (x.element, self.rng.pick(&Operator::ALL));
        let y = self.like(&Tensor { bound: x.bound.max(SMALL), ..x.clone() });
        let mut bound = operator.bound(element, x.bound, y.bound)?;
        let op = match self.rng.below(5) {
            0 => {
                let mask = self.like(&Tensor { element: Element::I1, bound: 1, ..x.clone() });
                bound = x.bound.max(y.bound);
                format!("arith.select {mask}, {x}, {y} : {},", mask.ty())
            }
            1 => {
                bound = x.bound.max(y.bound);
                format!("arith.select {}, {x}, {y} :", self.condition())
            }
            2 if ![Element::I1, Element::Index].contains(&element) => {
                let name = ["add", "sub", "mul", "max", "min"][operator as usize];
                format!("linalg.{name} ins({}) outs({}) ->", typed_list(&[x.clone(), y]), x.typed())
            }
            _ => format!("{} {x}, {y} :", operator.op(element)),
        };
        Some(vec![self.tensor(&op, x.shape, element, bound)])
    }

    pub fn reduce(&mut self, input: Tensor) -> Option<Vec<Tensor>> {
        let mut kept = self.subset(input.rank().checked_sub(1)?);
        if self.rng.one_in(3) {
            kept.iter_mut().for_each(|dim| *dim += 1);
        }
        kept.sort_unstable();
        Some(vec![self.reduce_to(&input, &kept)])
    }

    fn reduce_to(&mut self, input: &Tensor, kept: &[usize]) -> Tensor {
        let reduced = Vec::from_iter((0..input.rank()).filter(|dim| !kept.contains(dim)));
        let length = chosen(&input.sizes(), &reduced).iter().product();
        let element = if self.rng.one_in(4) { self.element() } else { input.element };
        let init =
            self.initial(&chosen(&input.sizes(), kept), element, element.limit().div_ceil(2));
        let init = self.cast(&init, &chosen(&input.shape, kept));
        let (name, args) = (self.name(), self.elements_of(&[input.clone(), init.clone()]));
        self.line(format_args!(
            "{name} = linalg.reduce ins({}) outs({}) dimensions = {reduced:?} ({}) {{",
            input.typed(),
            init.typed(),
            list(args.iter().map(|arg| format!("{arg}: {}", arg.element)))
        ));
        let totals = self.yielding(|b| {
            let term = b.convert(&args[0], element);
            vec![b.accumulate(&args[1], &term, length)]
        });
        self.line("}");
        Tensor { name, bound: totals[0].bound.max(init.bound), ..init }
    }

    /// Combines each element with reductions of its row, as a softmax or a layer norm does.
    pub fn normalize(&mut self, mut tensor: Tensor) -> Option<Vec<Tensor>> {
        let rank = Some(tensor.rank()).filter(|&rank| rank > 0)?;
        let axis = if self.rng.one_in(3) { self.rng.below(rank) } else { rank - 1 };
        let rows = Vec::from_iter((0..rank).filter(|&dim| dim != axis));
        for _ in 0..self.rng.pick(&[1, 2, 2]) {
            let mut inputs = vec![Operand::whole(&tensor)];
            for _ in 0..self.rng.pick(&[1, 1, 2]) {
                inputs.push(Operand::along(&self.reduce_to(&tensor, &rows), &rows));
            }
            let element = tensor.element;
            let init = Operand::whole(&self.empty(&tensor.sizes(), element));
            let body =
                |b: &mut Self, args: &[Scalar]| vec![b.formula(&args[..inputs.len()], element)];
            tensor = self.generic(rank, &inputs, &[init], body).remove(0);
        }
        Some(vec![tensor])
    }

    /// The greatest element of each row, and its first position.
    pub fn arg_max(&mut self, input: Tensor) -> Option<Vec<Tensor>> {
        let rank = Some(input.rank()).filter(|&rank| rank > 0)?;
        let axis = self.rng.below(rank);
        let rows = Vec::from_iter((0..rank).filter(|&dim| dim != axis));
        let (sizes, length) = (chosen(&input.sizes(), &rows), input.shape[axis].size);
        let integer = self.rng.pick(&[Element::I32, Element::I64]);
        let inits = [input.element, integer]
            .map(|element| Operand::along(&self.initial(&sizes, element, SMALL), &rows));
        Some(self.generic(rank, &[Operand::whole(&input)], &inits, |b, args| {
            let position = b.counter(axis, length);
            let position = b.convert(&position, integer);
            let is_new = b.is_greater(&args[0], &args[1]);
            vec![b.select(&is_new, &args[0], &args[1]), b.select(&is_new, &position, &args[2])]
        }))
    }

    pub fn transpose(&mut self, input: Tensor) -> Option<Vec<Tensor>> {
        let order = self.permutation(Some(input.rank()).filter(|&rank| rank > 1)?);
        let shape = chosen(&input.shape, &order);
        Some(vec![self.moved("transpose", &input, &shape, &format!("permutation = {order:?}"))])
    }

    pub fn broadcast(&mut self, input: Tensor) -> Option<Vec<Tensor>> {
        let (added, size) = (self.rng.below(input.rank() + 1), self.size());
        self.allow(&[input.sizes(), vec![size]].concat())?;
        let mut shape = input.shape.clone();
        shape.insert(added, self.dims(&[size])[0]);
        Some(vec![self.moved("broadcast", &input, &shape, &format!("dimensions = [{added}]"))])
    }

    fn moved(&mut self, op: &str, input: &Tensor, shape: &[Dim], attribute: &str) -> Tensor {
        let init = self.empty(&Vec::from_iter(shape.iter().map(|dim| dim.size)), input.element);
        let init = self.cast(&init, shape);
        let op = format!("linalg.{op} ins({}) outs({}) {attribute}", input.typed(), init.typed());
        Tensor { name: self.define(op), bound: input.bound, ..init }
    }

    /// Looks up elements of a table, at places that depend on another tensor.
    pub fn gather(&mut self, table: Tensor) -> Option<Vec<Tensor>> {
        let keys = self.any_tensor();
        let looked_up = self.rng.below(Some(table.rank()).filter(|&rank| rank > 0)?);
        let mut others = table.sizes();
        let rows = Some(others.remove(looked_up)).filter(|&rows| rows > 0)?;
        let loops = [keys.sizes(), others].concat();
        self.allow(&loops)?;
        let init = Operand::whole(&self.empty(&loops, table.element));
        Some(self.generic(loops.len(), &[Operand::whole(&keys)], &[init], |b, args| {
            let counters = (keys.rank()..loops.len()).map(|dim| b.counter(dim, loops[dim]).name);
            let mut indices = Vec::from_iter(counters);
            indices.insert(looked_up, b.index_from(&args[0], rows));
            vec![b.extract(&table, &indices)]
        }))
    }

    /// It isn't exact, so no step may use it.
    pub fn softmax(&mut self) -> Option<Tensor> {
        let input = self.recent(|it| it.rank() > 0)?;
        let input = self.conform(&input, Element::F32, SMALL);
        let (axis, typed) = (self.rng.below(input.rank()), input.typed());
        let op = format!("linalg.softmax dimension({axis}) ins({typed}) outs({typed}) ->");
        Some(self.tensor(&op, input.shape, Element::F32, 1))
    }
}
