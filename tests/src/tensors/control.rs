//! Steps that hold other steps: loops, branches and calls.

use super::movement::Slice;
use super::program::Builder;
use super::types::{Dim, Element, Tensor, list, typed_list, types_of};

const MOST_DEPTH: usize = 2;

/// The bound of a tensor that a region passes on.
const CARRIED: u64 = 100;

impl Builder {
    /// The `i1` of a branch, which may depend on an element.
    pub fn condition(&mut self) -> String {
        if self.rng.one_in(2)
            && let Some(tensor) = self.recent(|it| it.volume() > 0)
            && let Some(element) = self.any_element(&tensor)
        {
            return self.convert(&element, Element::I1).name;
        }
        let counter = self.function.counters.last().cloned().unwrap_or("%zero".into());
        let predicate = self.rng.pick(&["eq", "ne"]);
        self.define(format_args!("arith.cmpi {predicate}, {counter}, %zero : index"))
    }

    /// One tensor and maybe another, for a region to pass on. `None` if it would be too deep.
    fn carried(&mut self, first: Tensor) -> Option<Vec<Tensor>> {
        if self.depth == MOST_DEPTH {
            return None;
        }
        let mut tensors = vec![first];
        if self.rng.one_in(2) {
            tensors.push(self.any_tensor());
        }
        let within_bound = |tensor: &Tensor| {
            let bound = CARRIED.min(tensor.element.limit());
            Tensor { bound, ..self.conform(tensor, tensor.element, bound) }
        };
        Some(tensors.iter().map(within_bound).collect())
    }

    fn nested_steps(&mut self) {
        self.depth += 1;
        for _ in 0..self.rng.pick(&[0, 1, 1, 2, 3]) {
            self.step();
        }
        self.depth -= 1;
    }

    /// Some steps, and then a tensor for each of some types.
    fn steps_towards(&mut self, models: &[Tensor]) -> Vec<Tensor> {
        self.nested_steps();
        models.iter().map(|model| self.like(model)).collect()
    }

    pub fn for_loop(&mut self, first: Tensor) -> Option<Vec<Tensor>> {
        let inits = self.carried(first)?;
        let trips = self.rng.pick(&[0, 1, 2, 2, 3]);
        let [lower, upper, step] = [0, trips, 1].map(|bound| self.number(bound));
        let (results, args, counter) = (self.renamed(&inits), self.renamed(&inits), self.name());
        self.line(format_args!(
            "{} = scf.for {counter} = {lower} to {upper} step {step} iter_args({}) -> ({}) {{",
            list(&results),
            assignments(&args, &inits),
            types_of(&inits)
        ));
        self.region(|b| {
            b.function.counters.push(counter);
            b.function.visible.extend(args.iter().rev().cloned());
            let next = b.steps_towards(&args);
            b.line(format_args!("scf.yield {}", typed_list(&next)));
        });
        self.line("}");
        Some(results)
    }

    /// It counts in a tensor, as JAX's loops do.
    pub fn while_loop(&mut self, first: Tensor) -> Option<Vec<Tensor>> {
        let mut inits = self.carried(first)?;
        let trips = self.rng.below(4) as i32;
        let [zero, one] = [0, 1].map(|number| {
            let op = format!("arith.constant dense<{number}> :");
            self.tensor(&op, Vec::new(), Element::I32, 3)
        });
        inits.insert(0, zero);
        let [results, before, after] = [(); 3].map(|()| self.renamed(&inits));
        let (bound, types) = (assignments(&before, &inits), types_of(&inits));
        self.line(format_args!(
            "{} = scf.while ({bound}) : ({types}) -> ({types}) {{",
            list(&results)
        ));
        self.region(|b| {
            let (count, trips) = (b.extract(&before[0], &[]), b.constant(trips, Element::I32));
            let goes_on = b.is_greater(&trips, &count);
            b.line(format_args!("scf.condition({goes_on}) {}", typed_list(&before)));
        });
        self.line("} do {");
        self.line(format_args!("^bb0({}):", list(after.iter().map(Tensor::typed))));
        self.region(|b| {
            let count = b.extract(&after[0], &[]);
            let counter = b.convert(&count, Element::Index);
            b.function.counters.push(counter.name);
            b.function.visible.extend(after.iter().cloned());
            let mut next = b.steps_towards(&after[1..]);
            let op = format!("arith.addi {}, {one} :", after[0]);
            next.insert(0, b.tensor(&op, Vec::new(), Element::I32, 3));
            b.line(format_args!("scf.yield {}", typed_list(&next)));
        });
        self.line("}");
        Some(results)
    }

    /// Each iteration replaces one tile.
    pub fn forall(&mut self, first: Tensor) -> Option<Vec<Tensor>> {
        let init = self.carried(first)?.remove(0);
        let rank = Some(init.rank()).filter(|&rank| rank > 0 && init.volume() > 0)?;
        let axis = self.rng.below(rank);
        let size = init.shape[axis].size;
        let tiles = self.rng.pick(&Vec::from_iter((1..=5).filter(|it| size.is_multiple_of(*it))));
        let [result, shared] = [(); 2].map(|()| Tensor { name: self.name(), ..init.clone() });
        let mut shape = init.shape.clone();
        shape[axis] = Dim::fixed(size / tiles);
        let (counter, sizes) = (self.name(), list(shape.iter().map(|&dim| self.mixed(dim))));
        self.line(format_args!(
            "{result} = scf.forall ({counter}) in ({tiles}) \
             shared_outs({shared} = {init}) -> ({}) {{",
            init.ty()
        ));
        self.region(|b| {
            let mut offsets = vec!["0".to_owned(); rank];
            let map = format!("affine_map<(d0) -> (d0 * {})>", size / tiles);
            offsets[axis] = b.define(format_args!("affine.apply {map}({counter})"));
            let bounds = format!("[{}] [{sizes}] [{}]", list(offsets), list(vec![1; rank]));
            let slice = Slice { bounds, shape };
            let source = if b.rng.one_in(3) { &init } else { &shared };
            let tile = b.extract_slice(source, &slice);
            b.function.counters.push(counter);
            b.function.visible.push(tile.clone());
            let next = b.steps_towards(&[tile]).remove(0);
            b.line(format_args!(
                "scf.forall.in_parallel {{ tensor.parallel_insert_slice {next} into {shared}{} \
                 : {} into {} }}",
                slice.bounds,
                next.ty(),
                shared.ty()
            ));
        });
        self.line("}");
        Some(vec![result])
    }

    pub fn branch(&mut self, first: Tensor) -> Option<Vec<Tensor>> {
        let models = self.carried(first)?;
        let (condition, results) = (self.condition(), self.renamed(&models));
        let types = types_of(&models);
        self.line(format_args!("{} = scf.if {condition} -> ({types}) {{", list(&results)));
        for end in ["} else {", "}"] {
            self.region(|b| {
                let yielded = b.steps_towards(&models);
                b.line(format_args!("scf.yield {}", typed_list(&yielded)));
            });
            self.line(end);
        }
        Some(results)
    }

    /// A new function, which may be called several times, as a model does with its layers.
    pub fn call(&mut self, _: Tensor) -> Option<Vec<Tensor>> {
        if self.depth == MOST_DEPTH {
            return None;
        }
        let caller = std::mem::take(&mut self.function);
        self.nested_steps();
        let mut returned = self.results();
        returned.push(self.any_tensor());
        let callee = std::mem::replace(&mut self.function, caller);
        let symbol = self.name().replace('%', "@callee");
        self.callees += &callee.definition(&format!("private {symbol}"), &returned);

        let calls = self.rng.pick(&[1, 2, 2, 3]);
        let stacks = Vec::from_iter(callee.arguments.iter().map(|it| self.stack(it, calls + 1)));
        let mut all = Vec::new();
        for _ in 0..calls {
            let row = self.rng.below(calls + 1);
            let argument = |(model, stack): (&Tensor, &Option<Tensor>)| match stack {
                Some(stack) => self.row(stack, row, model),
                None => self.like(model),
            };
            let args = Vec::from_iter(callee.arguments.iter().zip(&stacks).map(argument));
            let results = self.renamed(&returned);
            self.line(format_args!(
                "{} = func.call {symbol}(%zero, {}) : (index, {}) -> ({})",
                list(&results),
                list(&args),
                types_of(&args),
                types_of(&results)
            ));
            all.extend(results);
        }
        Some(all)
    }

    /// Sometimes a tensor each of whose rows can stand for another tensor.
    fn stack(&mut self, model: &Tensor, rows: usize) -> Option<Tensor> {
        let sizes = [vec![rows], model.sizes()].concat();
        self.allow(&sizes).filter(|()| model.volume() > 0 && self.rng.one_in(2))?;
        Some(self.operand(&sizes, model.element, model.bound))
    }

    fn row(&mut self, stack: &Tensor, row: usize, model: &Tensor) -> Tensor {
        let offsets = list([vec![row], vec![0; model.rank()]].concat());
        let sizes = Vec::from_iter(model.shape.iter().map(|&dim| self.mixed(dim)));
        let sizes = list([vec!["1".to_owned()], sizes].concat());
        let bounds = format!("[{offsets}] [{sizes}] [{}]", list(vec![1; stack.rank()]));
        self.extract_slice(stack, &Slice { bounds, shape: model.shape.clone() })
    }
}

/// `%a = %x, %b = %y`.
fn assignments(args: &[Tensor], inits: &[Tensor]) -> String {
    list(args.iter().zip(inits).map(|(arg, init)| format!("{arg} = {init}")))
}
