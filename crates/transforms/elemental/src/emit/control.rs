//! Emitting branches and loops.

use gyre_ir_core::{Block, InsertPoint, Op, Type, Value};
use gyre_scf::{For, If, Parallel, Reduce, ReduceReturn, Yield};

use super::{Emitted, Emitter, Scope};
use crate::graph::{Expr, Kind};
use crate::rewrite::{parts_of, substitute};

impl<'g> Emitter<'g, '_> {
    /// Emits code that runs only if a condition holds.
    pub fn when(&mut self, condition: Expr<'g>, body: impl FnOnce(&mut Self)) {
        match self.assumed(condition) {
            Some(true) => body(self),
            Some(false) => {}
            None => {
                let value = self.value(condition);
                let op = If::create(&mut self.builder, value, &[]);
                self.branch(op, condition, true, |emitter| {
                    body(emitter);
                    Vec::new()
                });
            }
        }
    }

    /// Emits a loop from zero up to some trips, and returns what it carries at its end. The body
    /// gets the counter and the carried values, and gives their next ones.
    pub fn repeat(
        &mut self,
        trips: Expr<'g>,
        initial: &[Expr<'g>],
        body: impl FnOnce(&mut Self, Expr<'g>, &[Expr<'g>]) -> Vec<Expr<'g>>,
    ) -> Vec<Expr<'g>> {
        if trips.as_constant() == Some(1) {
            let next = body(self, self.graph.index(0), initial);
            self.values(&next);
            return next;
        }
        let op = self.for_loop(trips, initial, body);
        op.results(&self.builder).map(|result| self.known(result)).collect()
    }

    /// Emits an `scf.parallel` without results, over a shape. The body gets the counters.
    pub fn parallel(&mut self, shape: &[Expr<'g>], body: impl FnOnce(&mut Self, &[Expr<'g>])) {
        if shape.is_empty() {
            return body(self, &[]);
        }
        let op = self.parallel_loop(shape, &[]);
        self.loop_body(op, shape, &[], |emitter, counters| {
            body(emitter, counters);
            Reduce::create(&mut emitter.builder, &[], 0);
        });
    }

    fn parallel_loop(&mut self, shape: &[Expr<'g>], initial: &[Expr<'g>]) -> Op {
        let types = Vec::from_iter(initial.iter().map(|value| value.ty()));
        let (upper, initial) = (self.values(shape), self.values(initial));
        let [lower, step] = [0, 1].map(|it| vec![self.value(self.graph.index(it)); shape.len()]);
        *Parallel::create(&mut self.builder, &lower, &upper, &step, &initial, &types)
    }

    fn for_loop(
        &mut self,
        trips: Expr<'g>,
        initial: &[Expr<'g>],
        body: impl FnOnce(&mut Self, Expr<'g>, &[Expr<'g>]) -> Vec<Expr<'g>>,
    ) -> Op {
        let types = Vec::from_iter(initial.iter().map(|value| value.ty()));
        let initial = self.values(initial);
        let bounds = self.values(&[self.graph.index(0), trips, self.graph.index(1)]);
        let op = *For::create(&mut self.builder, bounds[0], bounds[1], bounds[2], &initial, &types);
        self.loop_body(op, &[trips], &types, |emitter, args| {
            let next = body(emitter, args[0], &args[1..]);
            let next = emitter.values(&next);
            Yield::create(&mut emitter.builder, &next);
        });
        op
    }

    /// Gives a loop its block, whose arguments are a counter for each extent and then some others.
    fn loop_body(
        &mut self,
        op: Op,
        extents: &[Expr<'g>],
        carried: &[Type],
        fill: impl FnOnce(&mut Self, &[Expr<'g>]),
    ) {
        let types = [&vec![Type::INDEX; extents.len()], carried].concat();
        let region = op.regions(&self.builder)[0];
        let block = self.builder.append_block(region, &types);
        let is_certain = extents.iter().all(|extent| extent.range().min > 0);
        let scope = Scope { certain_loop: is_certain.then_some(op), ..Scope::default() };
        self.within(block, scope, |emitter| {
            let args = block.args(&emitter.builder).iter().map(|&arg| emitter.known(arg));
            let args = Vec::from_iter(args);
            for (counter, extent) in args.iter().zip(extents) {
                counter.below(*extent);
            }
            fill(emitter, &args);
        });
    }

    fn within(&mut self, block: Block, scope: Scope<'g>, fill: impl FnOnce(&mut Self)) {
        let at = std::mem::replace(&mut self.builder.at, InsertPoint::End(block));
        self.scopes.push(scope);
        fill(self);
        for expr in self.scopes.pop().into_iter().flat_map(|scope| scope.emitted) {
            self.emitted.remove(&expr);
        }
        self.builder.at = at;
    }

    fn assumed(&self, condition: Expr<'g>) -> Option<bool> {
        let mut assumptions = self.scopes.iter().filter_map(|scope| scope.assumption);
        condition.as_bool().or_else(|| assumptions.find(|it| it.0 == condition).map(|it| it.1))
    }

    fn branch(
        &mut self,
        op: If,
        condition: Expr<'g>,
        holds: bool,
        body: impl FnOnce(&mut Self) -> Vec<Expr<'g>>,
    ) {
        let region = op.regions(&self.builder)[usize::from(!holds)];
        let block = self.builder.append_block(region, &[]);
        let scope = Scope { assumption: Some((condition, holds)), ..Scope::default() };
        self.within(block, scope, |emitter| {
            let yielded = body(emitter);
            let yielded = emitter.values(&yielded);
            Yield::create(&mut emitter.builder, &yielded);
        });
    }

    pub(super) fn choice(&mut self, choice: Expr<'g>) -> Value {
        let condition = choice.operand(0);
        let taken = |choice: Expr<'g>, holds: bool| choice.operand(if holds { 1 } else { 2 });
        if let Some(holds) = self.assumed(condition) {
            return self.value(taken(choice, holds));
        }
        let value = self.value(condition);
        let mut choices = vec![choice];
        for &other in self.choices.get(&condition).into_iter().flatten() {
            let fits_here = other.depth() as usize <= self.depth();
            if other != choice && fits_here && !self.emitted.contains_key(&other) {
                choices.push(other);
            }
        }
        let types = Vec::from_iter(choices.iter().map(|choice| choice.ty()));
        let op = If::create(&mut self.builder, value, &types);
        for holds in [true, false] {
            let yielded = choices.iter().map(|&choice| taken(choice, holds)).collect();
            self.branch(op, condition, holds, |_| yielded);
        }
        let results = Vec::from_iter(op.results(&self.builder));
        for (&choice, &result) in choices.iter().zip(&results) {
            self.remember(choice, Emitted::Value(result));
        }
        results[0]
    }

    /// Emits the loops within a loop that don't depend on it, even if it may not run.
    fn hoist_loops(&mut self, outer: Expr<'g>) {
        let is_invariant = |part: Expr| part != outer && part.is_loop() && part.is_closed();
        let enters = |part: Expr| !is_invariant(part) && *part.kind() != Kind::Choose;
        for inner in parts_of(&[outer], enters).into_iter().filter(|&part| is_invariant(part)) {
            self.emit(inner);
        }
    }

    pub(super) fn reduction(&mut self, expr: Expr<'g>) -> Value {
        self.hoist_loops(expr);
        let reduction = expr.as_reduction().expect("it is a reduction");
        let shape = reduction.shape();
        let op = self.parallel_loop(&shape, &[reduction.identity()]);
        self.loop_body(op, &shape, &[], |emitter, counters| {
            let bindings = reduction.variables.iter().copied().zip(counters.iter().copied());
            let term = emitter.value(reduction.term.substitute(&Vec::from_iter(bindings)));
            let b = &mut emitter.builder;
            let combiner = Reduce::create(b, &[term], 1).regions(b)[0];
            let block = b.append_block(combiner, &[expr.ty(); 2]);
            b.with_point(InsertPoint::End(block), |b| {
                let (total, addend) = (block.args(b)[0], block.args(b)[1]);
                let combined = reduction.kind.combine(b, total, addend);
                ReduceReturn::create(b, combined);
            });
        });
        op.result(&self.builder)
    }

    pub(super) fn fold(&mut self, expr: Expr<'g>) -> Op {
        self.hoist_loops(expr);
        let fold = expr.as_fold().expect("it is a fold");
        self.for_loop(fold.variable.extent(), &fold.initial, |_, counter, carried| {
            let mut bindings = vec![(fold.variable, counter)];
            bindings.extend(fold.carried.iter().copied().zip(carried.iter().copied()));
            substitute(&fold.next, &bindings)
        })
    }
}
