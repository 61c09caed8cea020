//! The elemental form of an op, and its way from and to `linalg`.

use gyre_ir_core::affine::{AffineExpr, AffineMap};
use gyre_ir_core::types::constraints::is_memref;
use gyre_ir_core::{Builder, InsertPoint, Ir, Value};
use gyre_linalg::{Generic, Index, IteratorType, Structured, Yield, element_type};

use crate::arrays::is_array;
use crate::emit::Emitter;
use crate::graph::{Expr, Graph, Kind};
use crate::loops::{Fold, Reduction};
use crate::read::{Body, Obstacle, Reader};
use crate::recognize::combination_of;
use crate::rewrite::{all_parts, substitute};

/// Independent computations of elements, one for each value of some variables.
#[derive(Clone, Debug)]
pub struct Elemental<'g> {
    /// The variables. None has the constant extent one.
    pub variables: Vec<Expr<'g>>,
    /// What is stored for each of their values.
    pub outputs: Vec<Output<'g>>,
}

/// A value and its place.
#[derive(Clone, Debug)]
pub struct Output<'g> {
    /// The memref that is written, or the tensor of which the result is a changed copy.
    pub array: Value,
    /// Variables and constants. Every variable is among them.
    pub indices: Vec<Expr<'g>>,
    /// The element.
    pub value: Expr<'g>,
}

impl<'g> Output<'g> {
    /// Whether it gives every element of its array a value, each with its own variable.
    pub fn is_complete(&self, ir: &mut Ir) -> bool {
        let shape = self.value.graph().shape(ir, self.array);
        self.indices.iter().zip(shape).enumerate().all(|(dim, (index, size))| {
            index.as_constant().map_or(!self.indices[..dim].contains(index), |constant| {
                constant == 0 && size.as_constant() == Some(1)
            })
        })
    }

    /// For a complete output: the value at any indices.
    pub fn at(&self, indices: &[Expr<'g>]) -> Expr<'g> {
        let bindings = self.indices.iter().copied().zip(indices.iter().copied());
        self.value.substitute(&Vec::from_iter(bindings))
    }
}

impl<'g> Elemental<'g> {
    /// One output, with the variables of its indices.
    pub fn of(output: Output<'g>) -> Self {
        let mut variables = Vec::new();
        for &index in &output.indices {
            if index.as_constant().is_none() && !variables.contains(&index) {
                variables.push(index);
            }
        }
        Self { variables, outputs: vec![output] }
    }

    /// Outputs as few elementals: those with the same variables are computed together.
    pub fn group(outputs: Vec<Output<'g>>) -> Vec<Self> {
        let mut groups = Vec::<Self>::new();
        for single in outputs.into_iter().map(Self::of) {
            match groups.iter_mut().find(|it| are_same_set(&it.variables, &single.variables)) {
                Some(group) => group.outputs.extend(single.outputs),
                None => groups.push(single),
            }
        }
        groups
    }

    /// The value of each output.
    pub fn values(&self) -> Vec<Expr<'g>> {
        self.outputs.iter().map(|output| output.value).collect()
    }

    /// Replaces the value of each output.
    pub fn set_values(&mut self, values: Vec<Expr<'g>>) {
        for (output, value) in self.outputs.iter_mut().zip(values) {
            output.value = value;
        }
    }

    /// Whether it is known to have no element to compute.
    pub fn is_empty(&self) -> bool {
        self.variables.iter().any(|variable| variable.extent().as_constant() == Some(0))
    }

    /// Whether it only depends on tensors and scalars, so that it could be computed at any later
    /// time, and only accesses them within their bounds.
    pub fn is_on_values(&self, ir: &Ir) -> bool {
        let reads_memory = |part: &Expr| match *part.kind() {
            Kind::Load(_, ty) => is_memref(ir, ty),
            Kind::Opaque(op) => {
                op.walk(ir).any(|it| it.operand_types(ir).any(|ty| is_array(ir, ty)))
            }
            _ => false,
        };
        !self.outputs.iter().any(|output| is_memref(ir, output.array.ty(ir)))
            && !all_parts(&self.values()).iter().any(reads_memory)
    }

    /// Creates a `linalg.generic` with only parallel loops and no inputs.
    ///
    /// # Panics
    /// If it has no output.
    pub fn write(&self, b: &mut Builder) -> Structured {
        let graph = self.outputs[0].value.graph();
        let arrays = Vec::from_iter(self.outputs.iter().map(|output| output.array));
        let maps = self.outputs.iter().map(|output| self.map_of(output)).collect();
        let iterators = vec![IteratorType::Parallel; self.variables.len()];
        let op = Generic::with_maps(b, &[], &arrays, maps, iterators);

        let (inside, loc) = (InsertPoint::End(op.body(b)), b.loc);
        let mut emitter = Emitter::new(graph, b.builder(inside, loc));
        let values = self.values();
        let mut bindings = Vec::new();
        for (dim, &variable) in self.variables.iter().enumerate() {
            if values.iter().any(|value| value.depends_on(variable)) {
                let counter = Index::build(&mut emitter.builder, dim as i64);
                bindings.push((variable, emitter.known(counter).within(variable.range())));
            }
        }
        let values = emitter.values(&substitute(&values, &bindings));
        Yield::create(&mut emitter.builder, &values);
        op
    }

    fn map_of(&self, output: &Output) -> AffineMap {
        let result = |index: &Expr| match self.variables.iter().position(|it| it == index) {
            Some(dim) => AffineExpr::Dim(dim as u32),
            None => AffineExpr::Constant(index.as_constant().expect("it is no variable")),
        };
        let results = output.indices.iter().map(result).collect();
        AffineMap { dims: self.variables.len() as u32, symbols: 0, results }
    }
}

/// Whether two lists without duplicates have the same members.
pub fn are_same_set(first: &[Expr], second: &[Expr]) -> bool {
    first.len() == second.len() && first.iter().all(|member| second.contains(member))
}

impl Graph {
    /// The number of iterations of each loop of an op: a constant if any operand gives one.
    pub fn loop_shape(&self, ir: &mut Ir, op: Structured) -> Vec<Expr<'_>> {
        let mut shape = vec![None::<Expr>; op.loop_count(ir)];
        let operands = op.operands(ir).to_vec();
        // The inits decide first, since the results have their sizes.
        for (operand, map) in operands.into_iter().zip(op.indexing_maps(ir)).rev() {
            if map.results.is_empty() {
                continue;
            }
            for (result, size) in map.results.iter().zip(self.shape(ir, operand)) {
                let &AffineExpr::Dim(dim) = result else { continue };
                let known = &mut shape[dim as usize];
                if known.is_none_or(|it| it.as_constant().is_none() && size.as_constant().is_some())
                {
                    *known = Some(size);
                }
            }
        }
        shape.into_iter().flatten().collect()
    }
}

impl<'g> Reader<'g, '_> {
    /// What a structured op computes for each of its inits. The loops that an init lacks become a
    /// reduction or a fold within its value.
    ///
    /// # Errors
    /// If its elements can't be computed independently.
    pub fn structured(&mut self, op: Structured) -> Result<Vec<Output<'g>>, Obstacle> {
        let graph = self.graph;
        graph.set_loc(op.loc(self.ir));
        let counters = graph.point(&graph.loop_shape(self.ir, op));
        let ir = &*self.ir;
        let maps = op.indexing_maps(ir);
        let (input_maps, init_maps) = maps.split_at(op.inputs(ir).len());
        let (inputs, inits) = (op.inputs(ir).to_vec(), op.inits(ir).to_vec());
        let mut init_indices = init_maps.iter().flat_map(|map| &map.results);
        if init_indices.any(|index| matches!(index, AffineExpr::Binary(_))) {
            return Err(Obstacle::ComputedOutputIndex);
        }

        let mut args = Vec::new();
        for (&input, map) in inputs.iter().zip(input_maps) {
            args.push(match is_array(ir, input.ty(ir)) {
                true => graph.element(ir, input, &graph.affine(map, &counters)),
                false => graph.scalar(ir, input),
            });
        }
        let mut accumulators = Vec::new();
        for (&array, map) in inits.iter().zip(init_maps) {
            let indices = graph.affine(map, &counters);
            let lacks =
                |counter: &&Expr| counter.as_constant().is_none() && !indices.contains(counter);
            accumulators.push(Accumulator {
                total: graph.carried(element_type(ir, array.ty(ir))),
                initial: graph.element(ir, array, &indices),
                loops: counters.iter().filter(lacks).copied().collect(),
                indices,
            });
        }
        args.extend(accumulators.iter().map(|accumulator| accumulator.total));
        if op.is_on_memrefs(ir) {
            check_order_of_stores(ir, op, &counters, &accumulators)?;
        }

        self.counters = counters;
        let body = self.body(op.body(self.ir), &args)?;
        let mut outputs = Vec::new();
        for (position, array) in inits.into_iter().enumerate() {
            let value = final_value(&accumulators, &body, position)?;
            outputs.push(Output { array, indices: accumulators[position].indices.clone(), value });
        }
        Ok(outputs)
    }
}

/// An element of an init, as the body sees it.
struct Accumulator<'g> {
    total: Expr<'g>,
    initial: Expr<'g>,
    indices: Vec<Expr<'g>>,
    /// The loops that update one element again and again.
    loops: Vec<Expr<'g>>,
}

/// On memrefs, the order of stores can show in what is loaded. Formulas have no such order.
fn check_order_of_stores<'g>(
    ir: &Ir,
    op: Structured,
    counters: &[Expr<'g>],
    accumulators: &[Accumulator<'g>],
) -> Result<(), Obstacle> {
    // As separate kernels, outputs would see each other's writes.
    let has_one_space = accumulators.windows(2).all(|pair| pair[0].loops == pair[1].loops);
    if !has_one_space && op.inputs(ir).iter().any(|input| op.inits(ir).contains(input)) {
        return Err(Obstacle::EntangledOutputs);
    }
    for (counter, iterator) in counters.iter().zip(op.iterator_types(ir)) {
        let is_ordered = iterator != IteratorType::Parallel && counter.as_constant().is_none();
        if is_ordered && accumulators.iter().any(|it| it.indices.contains(counter)) {
            return Err(Obstacle::Recurrence);
        }
    }
    Ok(())
}

/// An element of one init after all of its updates.
fn final_value<'g>(
    accumulators: &[Accumulator<'g>],
    body: &Body<'g>,
    position: usize,
) -> Result<Expr<'g>, Obstacle> {
    let next = |position: usize| body.checked(body.yielded[position]);
    let own = &accumulators[position];
    let mut needed = vec![position];
    let mut visited = 0;
    while let Some(&user) = needed.get(visited) {
        visited += 1;
        for (other, accumulator) in accumulators.iter().enumerate() {
            if next(user).depends_on(accumulator.total) && !needed.contains(&other) {
                needed.push(other);
            }
        }
    }
    if needed.iter().any(|&other| accumulators[other].loops != own.loops) {
        return Err(Obstacle::EntangledOutputs);
    }
    if let [_] = needed[..]
        && !own.loops.is_empty()
        && !body.assertions.iter().any(|assertion| assertion.depends_on(own.total))
        && let Some((kind, term)) = combination_of(body.yielded[position], own.total)
    {
        let reduction = Reduction { kind, term: body.checked(term), variables: own.loops.clone() };
        return Ok(reduction.onto(own.initial));
    }

    let graph = own.total.graph();
    let mut totals = Vec::from_iter(needed.iter().map(|&other| accumulators[other].total));
    let mut values = Vec::from_iter(needed.iter().map(|&other| next(other)));
    for &variable in own.loops.iter().rev() {
        let initial = Vec::from_iter(totals.iter().map(|total| graph.carried(total.ty())));
        values =
            Fold { variable, carried: totals, initial: initial.clone(), next: values }.results();
        totals = initial;
    }
    let initial = needed.iter().map(|&other| accumulators[other].initial);
    Ok(values[0].substitute(&Vec::from_iter(totals.into_iter().zip(initial))))
}
