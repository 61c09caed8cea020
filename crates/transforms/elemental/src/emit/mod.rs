//! From expressions to ops.
//!
//! An expression is emitted when it is first needed, and reused wherever that op dominates. It is
//! placed outside each loop that it doesn't depend on, if that loop is certain to run.

mod control;
mod indices;
mod wide;

use std::fmt;

use gyre_ir_core::types::constraints::is_memref;
use gyre_ir_core::{Block, Builder, Cloner, InsertPoint, Loc, NewOp, Op, Type, Value, recursive};
use gyre_memref as memref;
use gyre_shapes::Mixed;
use hashbrown::HashMap;

use crate::graph::{Expr, Graph, Kind};
use crate::read::used_scalars;
use crate::rewrite::parts_of;

/// Turns expressions without variables into ops.
pub struct Emitter<'g, 'b> {
    /// The graph of the expressions.
    pub graph: &'g Graph,
    /// Where the next op goes.
    pub builder: Builder<'b>,
    emitted: HashMap<Expr<'g>, Emitted>,
    /// The regions around the builder, from the outermost.
    scopes: Vec<Scope<'g>>,
    /// The choices that are about to be needed, by their conditions.
    choices: HashMap<Expr<'g>, Vec<Expr<'g>>>,
    /// The entry of the kernel, if this is for one.
    kernel: Option<Block>,
    flat_views: HashMap<Value, Value>,
}

#[derive(Clone, Copy)]
enum Emitted {
    Value(Value),
    Results(Op),
}

#[derive(Default)]
struct Scope<'g> {
    /// The op around it, if that always runs it. Ops may then be placed before that op.
    certain_loop: Option<Op>,
    /// A condition, and its value in here.
    assumption: Option<(Expr<'g>, bool)>,
    emitted: Vec<Expr<'g>>,
}

impl fmt::Debug for Emitter<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Emitter").field("depth", &self.depth()).finish_non_exhaustive()
    }
}

impl<'g, 'b> Emitter<'g, 'b> {
    /// An emitter whose ops read back as the same expressions.
    pub fn new(graph: &'g Graph, builder: Builder<'b>) -> Self {
        Self {
            graph,
            builder,
            emitted: HashMap::new(),
            scopes: vec![Scope::default()],
            choices: HashMap::new(),
            kernel: None,
            flat_views: HashMap::new(),
        }
    }

    /// An emitter for the body of a kernel. It gives each access to a static memref one linear
    /// index, in which divisions cancel. It computes in `i64` what wouldn't fit in 32 bits.
    pub fn for_kernel(graph: &'g Graph, builder: Builder<'b>) -> Self {
        Self { kernel: builder.at.block(&builder), ..Self::new(graph, builder) }
    }

    /// The expression for a value that has just been created at the builder.
    pub fn known(&self, value: Value) -> Expr<'g> {
        let expr = self.graph.value(value, value.ty(&self.builder));
        expr.set_depth(self.depth() as u32);
        expr
    }

    /// The value of an expression.
    pub fn value(&mut self, expr: Expr<'g>) -> Value {
        self.values(&[expr])[0]
    }

    /// The values of expressions. Their choices with one condition share a branch.
    pub fn values(&mut self, exprs: &[Expr<'g>]) -> Vec<Value> {
        let is_choice = |part: Expr| *part.kind() == Kind::Choose;
        let is_pending = |part: Expr<'g>| part.is_closed() && !self.emitted.contains_key(&part);
        let mut choices = HashMap::<_, Vec<_>>::new();
        for part in parts_of(exprs, |part| is_pending(part) && !is_choice(part)) {
            if is_choice(part) && is_pending(part) {
                choices.entry(part.operand(0)).or_default().push(part);
            }
        }
        let outer_choices = std::mem::replace(&mut self.choices, choices);
        let values = exprs.iter().map(|&expr| self.operand(expr)).collect();
        self.choices = outer_choices;
        values
    }

    /// An index as an op takes it that has a list of static and dynamic ones.
    pub fn mixed(&mut self, index: Expr<'g>) -> Mixed {
        index.as_constant().map_or_else(|| Mixed::Dynamic(self.value(index)), Mixed::Static)
    }

    /// A `tensor.empty`, whose type has the sizes that are constant.
    pub fn empty_tensor(&mut self, shape: &[Expr<'g>], element: Type) -> Value {
        let sizes = Vec::from_iter(shape.iter().map(|&size| self.mixed(size)));
        let tensor = gyre_tensor::Empty::with_sizes(&mut self.builder, &sizes, element);
        self.graph.set_shape(tensor, shape);
        tensor
    }

    /// Stores an element in a memref.
    pub fn store(&mut self, memref: Value, indices: &[Expr<'g>], element: Expr<'g>) {
        let element = self.value(element);
        let (memref, indices) = self.address(memref, indices);
        memref::Store::create(&mut self.builder, element, memref, &indices);
    }

    /// Loads an element of a memref right here. Unlike a [`Kind::Load`], it sees earlier stores.
    pub fn load(&mut self, memref: Value, indices: &[Expr<'g>]) -> Expr<'g> {
        let (memref, indices) = self.address(memref, indices);
        let element = memref::Load::build(&mut self.builder, memref, &indices);
        self.known(element)
    }

    fn depth(&self) -> usize {
        self.scopes.len() - 1
    }

    fn operand(&mut self, expr: Expr<'g>) -> Value {
        match self.emit(expr) {
            Emitted::Value(value) => value,
            Emitted::Results(_) => unreachable!("only a result of {expr:?} is a value"),
        }
    }

    fn operands(&mut self, expr: Expr<'g>) -> Vec<Value> {
        expr.operands().map(|operand| self.operand(operand)).collect()
    }

    /// The outermost scope that an expression can be in.
    fn scope_for(&self, expr: Expr) -> usize {
        let uncertain = self.scopes.iter().rposition(|scope| scope.certain_loop.is_none());
        uncertain.unwrap_or(0).max(expr.depth() as usize).min(self.depth())
    }

    #[recursive]
    fn emit(&mut self, expr: Expr<'g>) -> Emitted {
        if let Kind::Value(value) = expr.kind() {
            return Emitted::Value(*value);
        }
        if let Some(&known) = self.emitted.get(&expr) {
            return known;
        }
        let left = self.scopes.split_off(self.scope_for(expr) + 1);
        let (at, loc) = (self.builder.at, self.builder.loc);
        if let Some(outermost) = left.first().and_then(|scope| scope.certain_loop) {
            self.builder.at = InsertPoint::Before(outermost);
        }
        if expr.loc() != Loc::UNKNOWN && expr.operands().len() > 0 {
            self.builder.loc = expr.loc();
        }
        let emitted = self.create(expr);
        self.remember(expr, emitted);
        (self.builder.at, self.builder.loc) = (at, loc);
        self.scopes.extend(left);
        emitted
    }

    fn remember(&mut self, expr: Expr<'g>, emitted: Emitted) {
        if self.emitted.insert(expr, emitted).is_none() {
            let depth = self.depth();
            self.scopes[depth].emitted.push(expr);
        }
    }

    fn create(&mut self, expr: Expr<'g>) -> Emitted {
        if self.kernel.is_some()
            && let Some(in_64_bits) = wide::without_wide_operands(expr)
        {
            return self.emit(in_64_bits);
        }
        Emitted::Value(match expr.kind() {
            Kind::Value(_) | Kind::Variable(_) | Kind::Carried(_) => {
                unreachable!("{expr:?} has no value here")
            }
            Kind::Sum { .. } => self.sum(expr),
            Kind::FloorDiv(divisor) | Kind::Mod(divisor) => self.division(expr, *divisor),
            Kind::Apply(kind, attrs) => {
                let (operands, types) = (self.operands(expr), [expr.ty()]);
                let new = NewOp { attrs, ..NewOp::new(*kind, &operands, &types) };
                self.builder.create(new).result(&self.builder)
            }
            &Kind::Load(array, ty) => {
                let (array, indices) = self.address(array, &Vec::from_iter(expr.operands()));
                match is_memref(&self.builder, ty) {
                    true => memref::Load::build(&mut self.builder, array, &indices),
                    false => gyre_tensor::Extract::build(&mut self.builder, array, &indices),
                }
            }
            Kind::Choose => self.choice(expr),
            Kind::Reduce(_) => self.reduction(expr),
            Kind::Fold => return Emitted::Results(self.fold(expr)),
            Kind::Opaque(op) => return Emitted::Results(self.copy(*op, expr)),
            Kind::Result(position) => self.result(expr.operand(0), *position),
            Kind::After => {
                self.emit(expr.operand(0));
                self.operand(expr.operand(1))
            }
        })
    }

    fn result(&mut self, whole: Expr<'g>, position: usize) -> Value {
        let Emitted::Results(op) = self.emit(whole) else { unreachable!("{whole:?} is a value") };
        op.results(&self.builder).get(position).expect("the op has that result")
    }

    fn copy(&mut self, op: Op, expr: Expr<'g>) -> Op {
        let mut cloner = Cloner::within();
        for (old, new) in used_scalars(&self.builder, op).into_iter().zip(self.operands(expr)) {
            cloner.map_value(old, new);
        }
        let at = self.builder.at;
        cloner.clone_op(&mut self.builder, op, at)
    }
}
