//! Expressions, and the table that holds each of them once.
//!
//! Equal expressions are the same node, so comparing two takes constant time, and a computation
//! that occurs twice is emitted once. An operand is always older than its user.

use std::cell::{Cell, RefCell};
use std::cmp::Ordering;
use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use gyre_arith::CombiningKind;
use gyre_integer_ranges::Interval;
use gyre_ir_core::{Attr, Context, Loc, Op, OpKind, Type, Value};
use hashbrown::{DefaultHashBuilder, HashMap, HashTable};
use smallvec::SmallVec;

/// What an expression computes from its operands.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// A value that the IR already has.
    Value(Value),
    /// An index from zero up to the operand, with a number that tells it from others.
    Variable(u32),
    /// What a [`Kind::Fold`] carries from one step to the next.
    Carried(u32),
    /// A constant plus a multiple of each operand. Every constant `index` is such a sum.
    Sum {
        /// One for each operand.
        factors: SmallVec<[i64; 3]>,
        /// The constant.
        constant: i64,
    },
    /// An index divided by a positive number, rounded down.
    FloorDiv(i64),
    /// What that division leaves, which is never negative.
    Mod(i64),
    /// An op with one result and no effects, and its attributes.
    Apply(OpKind, SmallVec<[Option<Attr>; 2]>),
    /// The element of a tensor or a memref of a type, at the operands.
    Load(Value, Type),
    /// The second operand if the first is true, or else the third. Only that one is evaluated.
    Choose,
    /// The first operand, combined in any order over all values of the others, which are variables.
    Reduce(CombiningKind),
    /// A loop in order. Its operands are a variable, and three lists of one length: what it
    /// carries, the initial values, and the next values.
    Fold,
    /// A copy of an op whose inside doesn't matter here. The operands are the scalars that it uses.
    Opaque(Op),
    /// One result of a [`Kind::Fold`] or a [`Kind::Opaque`].
    Result(usize),
    /// The second operand, once the first has been evaluated. That is an assertion, or a value that
    /// branches within the second should share.
    After,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Id(u32);

#[derive(PartialEq, Eq, Hash)]
struct Node {
    kind: Kind,
    ty: Type,
    operands: SmallVec<[Id; 3]>,
}

struct Entry {
    node: Node,
    range: Cell<Interval>,
    /// The variables that it depends on, sorted.
    free: SmallVec<[Id; 4]>,
    /// How many regions enclose the innermost value that it depends on.
    depth: Cell<u32>,
    /// The most choices on one path through its operands.
    choices: u32,
    loc: Loc,
}

/// Owns expressions.
pub struct Graph {
    cx: Arc<Context>,
    entries: boxcar::Vec<Entry>,
    /// Each node with its hash, so that growing needn't visit the nodes.
    table: RefCell<HashTable<(u64, Id)>>,
    hasher: DefaultHashBuilder,
    loc: Cell<Loc>,
    pub(crate) shapes: RefCell<HashMap<Value, Vec<Id>>>,
    /// By dividend and divisor. The addresses of one thread repeat a few divisions many times.
    pub(crate) quotients: RefCell<HashMap<(Id, i64), Id>>,
}

impl fmt::Debug for Graph {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Graph").field("len", &self.entries.count()).finish_non_exhaustive()
    }
}

impl Graph {
    /// A graph without expressions.
    pub fn new(cx: &Arc<Context>) -> Self {
        Self {
            cx: Arc::clone(cx),
            entries: boxcar::Vec::new(),
            table: RefCell::default(),
            hasher: DefaultHashBuilder::default(),
            loc: Cell::new(Loc::UNKNOWN),
            shapes: RefCell::default(),
            quotients: RefCell::default(),
        }
    }

    /// The context of its types and attributes.
    pub fn context(&self) -> &Context {
        &self.cx
    }

    /// Sets the location that new expressions get, and returns the previous one.
    pub fn set_loc(&self, loc: Loc) -> Loc {
        self.loc.replace(loc)
    }

    /// A value of the IR, whatever defines it.
    pub fn value(&self, value: Value, ty: Type) -> Expr<'_> {
        self.intern(Kind::Value(value), ty, &[])
    }

    /// A new variable from zero up to an extent. With an extent of one, it is the constant zero.
    pub fn variable<'g>(&'g self, extent: Expr<'g>) -> Expr<'g> {
        if extent.as_constant() == Some(1) {
            return self.index(0);
        }
        self.intern(Kind::Variable(self.next_id().0), Type::INDEX, &[extent]).below(extent)
    }

    /// A new variable for each dimension of a shape.
    pub fn point<'g>(&'g self, shape: &[Expr<'g>]) -> Vec<Expr<'g>> {
        shape.iter().map(|&extent| self.variable(extent)).collect()
    }

    /// A new placeholder for what a [`Kind::Fold`] carries.
    pub fn carried(&self, ty: Type) -> Expr<'_> {
        self.intern(Kind::Carried(self.next_id().0), ty, &[])
    }

    fn next_id(&self) -> Id {
        Id(self.entries.count() as u32)
    }

    pub(crate) fn expr(&self, id: Id) -> Expr<'_> {
        Expr { graph: self, id }
    }

    /// The node as it is given, without any simplification.
    pub(crate) fn intern(&self, kind: Kind, ty: Type, operands: &[Expr]) -> Expr<'_> {
        let node = Node { kind, ty, operands: operands.iter().map(|it| it.id).collect() };
        let hash = self.hasher.hash_one(&node);
        let mut table = self.table.borrow_mut();
        if let Some(&(_, known)) = table.find(hash, |&(_, id)| self.expr(id).entry().node == node) {
            return self.expr(known);
        }
        let id = self.next_id();
        let choices_inside = operands.iter().map(|it| it.nested_choices()).max().unwrap_or(0);
        self.entries.push(Entry {
            choices: choices_inside + u32::from(node.kind == Kind::Choose),
            free: free_variables(id, &node.kind, operands),
            depth: Cell::new(operands.iter().map(|it| it.depth()).max().unwrap_or(0)),
            range: Cell::new(Interval::of_width(64)),
            loc: self.loc.get(),
            node,
        });
        table.insert_unique(hash, (hash, id), |&(hash, _)| hash);
        self.expr(id)
    }
}

fn free_variables(own: Id, kind: &Kind, operands: &[Expr]) -> SmallVec<[Id; 4]> {
    let bound = match kind {
        Kind::Variable(_) | Kind::Carried(_) => return SmallVec::from_slice(&[own]),
        Kind::Reduce(_) => &operands[1..],
        Kind::Fold => &operands[..=operands.len() / 3],
        _ => &[],
    };
    let mut free = SmallVec::<[Id; 4]>::new();
    for &id in operands.iter().flat_map(|operand| &operand.entry().free) {
        if let Err(position) = free.binary_search(&id)
            && bound.iter().all(|variable| variable.id != id)
        {
            free.insert(position, id);
        }
    }
    free
}

/// A scalar computation without side effects. Indices have Rust's arithmetic operators.
#[derive(Clone, Copy)]
pub struct Expr<'g> {
    graph: &'g Graph,
    pub(crate) id: Id,
}

impl<'g> Expr<'g> {
    fn entry(self) -> &'g Entry {
        &self.graph.entries[self.id.0 as usize]
    }

    /// The graph that it is in.
    pub fn graph(self) -> &'g Graph {
        self.graph
    }

    /// What it computes.
    pub fn kind(self) -> &'g Kind {
        &self.entry().node.kind
    }

    /// Its type.
    pub fn ty(self) -> Type {
        self.entry().node.ty
    }

    /// Where it comes from.
    pub fn loc(self) -> Loc {
        self.entry().loc
    }

    /// What it is computed from.
    pub fn operands(self) -> impl ExactSizeIterator<Item = Self> + DoubleEndedIterator + Clone {
        self.entry().node.operands.iter().map(move |&id| self.graph.expr(id))
    }

    /// One of its operands.
    pub fn operand(self, position: usize) -> Self {
        self.graph.expr(self.entry().node.operands[position])
    }

    /// The variables and carried values that it depends on, from the oldest.
    pub fn variables(self) -> impl ExactSizeIterator<Item = Self> + Clone {
        self.entry().free.iter().map(move |&id| self.graph.expr(id))
    }

    /// Whether it depends on no variable.
    pub fn is_closed(self) -> bool {
        self.entry().free.is_empty()
    }

    /// Whether it changes with a variable.
    pub fn depends_on(self, variable: Self) -> bool {
        self.entry().free.contains(&variable.id)
    }

    /// Whether it changes with one of some variables.
    pub fn depends_on_any(self, variables: &[Self]) -> bool {
        variables.iter().any(|&variable| self.depends_on(variable))
    }

    /// How many values a variable takes. Anything else takes one.
    pub fn extent(self) -> Self {
        match self.kind() {
            Kind::Variable(_) => self.operand(0),
            _ => self.graph.index(1),
        }
    }

    /// What an index can be.
    pub fn range(self) -> Interval {
        self.entry().range.get()
    }

    /// Records that an index is always in a range.
    pub fn within(self, range: Interval) -> Self {
        let known = self.range();
        let both = Interval { min: known.min.max(range.min), max: known.max.min(range.max) };
        self.entry().range.set(both);
        self
    }

    /// Records that an index is at least zero and less than a size.
    pub fn below(self, size: Self) -> Self {
        self.within(Interval::up_to(size.range().max.max(1) - 1))
    }

    pub(crate) fn nested_choices(self) -> u32 {
        self.entry().choices
    }

    pub(crate) fn depth(self) -> u32 {
        self.entry().depth.get()
    }

    pub(crate) fn set_depth(self, depth: u32) {
        self.entry().depth.set(depth);
    }
}

impl PartialEq for Expr<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Expr<'_> {}

impl PartialOrd for Expr<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// The older one is less.
impl Ord for Expr<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.id.cmp(&other.id)
    }
}

impl Hash for Expr<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

impl fmt::Debug for Expr<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let operands = &self.entry().node.operands;
        write!(f, "{:?} = {:?}{operands:?}", self.id, self.kind())
    }
}
