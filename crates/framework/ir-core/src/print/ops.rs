//! Ops, blocks and regions.

use std::fmt;
use std::ops::{Deref, DerefMut};

use smallvec::SmallVec;

use super::Printer;
use super::aliases::Mention;
use super::names::{Counters, Names};
use crate::attrs::NamedAttr;
use crate::builtin;
use crate::def::{Slot, Syntax};
use crate::format::Format;
use crate::ir::{Block, Ir, Op, Region, Value};
use crate::recursive;

/// What a region leaves out when it is printed.
#[derive(Clone, Copy, Debug)]
pub struct RegionStyle {
    /// Whether the entry block's label and arguments are printed, if it has arguments.
    pub entry_args: bool,
    /// Whether the op's implicit terminator is printed even if it has no operands or attributes.
    pub implicit_terminator: bool,
    /// Whether an entry block without ops gets a label, which tells it from no block.
    pub empty_entry: bool,
}

impl RegionStyle {
    /// Everything is printed.
    pub const GENERIC: Self =
        Self { entry_args: true, implicit_terminator: true, empty_entry: true };
    /// All that can be left out is.
    pub const SHORTEST: Self =
        Self { entry_args: true, implicit_terminator: false, empty_entry: false };
    /// The shortest, for an op whose own syntax names the entry block's arguments.
    pub const WITHOUT_ENTRY_ARGS: Self = Self { entry_args: false, ..Self::SHORTEST };
}

/// Writes ops and their parts. It dereferences to a [`Printer`].
pub struct OpPrinter<'a> {
    base: Printer<'a>,
    ir: &'a Ir,
    names: Names,
    depth: usize,
    default_dialect: &'static str,
    /// Where the last outermost region's closing line starts.
    body_end: usize,
}

impl fmt::Debug for OpPrinter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("OpPrinter")
            .field("base", &self.base)
            .field("depth", &self.depth)
            .finish_non_exhaustive()
    }
}

impl<'a> OpPrinter<'a> {
    pub(super) fn new(base: Printer<'a>, ir: &'a Ir, root: Op, counters: &mut Counters) -> Self {
        let names = Names::new(ir, root, base.options.generic, counters);
        Self { base, ir, names, depth: 0, default_dialect: builtin::DIALECT.name, body_end: 0 }
    }

    /// The text of the root, and where in it more ops of its body would go.
    pub(super) fn whole(mut self, root: Op) -> (Printer<'a>, usize) {
        self.op(root);
        (self.base, self.body_end)
    }

    /// The text of the ops in the root's body.
    pub(super) fn body(mut self, root: Op) -> Printer<'a> {
        self.depth = 1;
        self.default_dialect = root.kind(self.ir).def().default_dialect;
        let ir = self.ir;
        self.base.out.reserve(64 * ir.live_ops());
        root.regions(ir)[0].ops(ir).for_each(|op| self.op_line(op));
        self.base
    }

    /// The IR that is printed.
    #[inline]
    pub fn ir(&self) -> &'a Ir {
        self.ir
    }

    /// Starts a new line, at the indentation of the current op.
    #[inline]
    pub fn newline(&mut self) {
        const LINE: &str = "\n                                                                ";
        match LINE.get(..1 + 2 * self.depth) {
            Some(line) => self.base.out.push_str(line),
            None => self.base.display(format_args!("\n{:1$}", "", 2 * self.depth)),
        }
    }

    /// Prints a space and whatever `print` prints, or nothing if that is nothing.
    #[inline]
    pub fn spaced(&mut self, print: impl FnOnce(&mut Self)) {
        self.spaced_if(true, print);
    }

    #[inline(always)]
    pub(crate) fn spaced_if(&mut self, is_spaced: bool, print: impl FnOnce(&mut Self)) {
        let before = self.out.len();
        if is_spaced {
            self.text(" ");
        }
        let start = self.out.len();
        print(self);
        if self.out.len() == start {
            self.out.truncate(before);
        }
    }

    /// Prints the name of a value.
    #[inline]
    pub fn value(&mut self, value: Value) {
        let name = self.names.values[value];
        self.base.out.push_str(self.names.stem(name));
        if let Some(member) = name.member {
            self.text("#");
            self.integer(member);
        }
    }

    /// Prints the names of values with commas between them.
    #[inline]
    pub fn values(&mut self, values: &[Value]) {
        self.each(values.iter().copied(), Self::value);
    }

    /// Prints `%a, %b : type, type`, or nothing.
    pub fn typed_values(&mut self, values: &[Value]) {
        if !values.is_empty() {
            let ir = self.ir;
            self.values(values);
            self.text(" : ");
            self.types(values.iter().map(|value| value.ty(ir)));
        }
    }

    /// Prints `%name: type {attributes}`.
    pub fn argument(&mut self, arg: Value, attrs: &[NamedAttr]) {
        self.value(arg);
        self.text(": ");
        self.base.ty(arg.ty(self.ir));
        self.optional_dictionary(attrs);
        self.base.argument_location(arg.loc(self.ir));
    }

    /// Prints `^label`.
    pub fn block_label(&mut self, block: Block) {
        self.text("^bb");
        self.base.integer(self.names.blocks[block]);
    }

    /// Prints `^label` or `^label(%a, %b : type, type)`.
    pub fn successor(&mut self, op: Op, edge: usize) {
        self.block_label(op.edges(self.ir)[edge].target);
        match op.edge_args(self.ir, edge) {
            [] => {}
            args => self.delimited("(", ")", [args], Self::typed_values),
        }
    }

    /// Prints a space and the attributes other than those in `shown`, if there are any.
    #[inline]
    pub fn attr_dict(&mut self, op: Op, shown: &[Slot]) {
        self.attr_dict_without(op, " ", shown);
    }

    /// As [`OpPrinter::attr_dict`], with `attributes` before them.
    pub fn attr_dict_with_keyword(&mut self, op: Op, shown: &[Slot]) {
        self.attr_dict_without(op, " attributes ", shown);
    }

    #[inline]
    fn attr_dict_without(&mut self, op: Op, prefix: &str, shown: &[Slot]) {
        let mut slots = (0..).map(Slot).zip(op.attrs(self.ir));
        let has_more = slots.any(|(slot, attr)| attr.is_some() && !shown.contains(&slot));
        if has_more || op.discardable(self.ir).is_some() {
            let signature = op.kind(self.ir).signature();
            self.attr_dict_where(op, prefix, |name| {
                signature.slot(name).is_none_or(|slot| !shown.contains(&slot))
            });
        }
    }

    /// Prints `prefix` and the attributes whose names `wanted` accepts, if there are any.
    #[inline(never)]
    pub fn attr_dict_where(&mut self, op: Op, prefix: &str, wanted: impl Fn(&str) -> bool) {
        let ir = self.ir;
        let declared = op.kind(ir).signature().attrs.iter().zip(op.attrs(ir));
        let declared = declared.filter_map(|(def, attr)| Some((def.name, (*attr)?)));
        let others = op.discardable_attrs(ir).iter().map(|attr| (attr.name.as_str(ir), attr.value));
        let mut entries: SmallVec<[_; 8]> =
            declared.chain(others).filter(|entry| wanted(entry.0)).collect();
        if !entries.is_empty() {
            entries.sort_by_key(|entry| entry.0);
            self.text(prefix);
            self.named_attrs(entries);
        }
    }

    /// Prints a region, from its `{`.
    pub fn region(&mut self, region: Region, style: RegionStyle) {
        self.region_without(region, style, |_| false);
    }

    /// As [`OpPrinter::region`], but leaves out the ops that the parser adds by itself.
    #[recursive]
    pub fn region_without(
        &mut self,
        region: Region,
        style: RegionStyle,
        omit: impl Fn(Op) -> bool,
    ) {
        let ir = self.ir;
        let parent = region.parent(ir).map(|op| op.kind(ir));
        let inner_dialect = parent.map_or("", |kind| kind.def().default_dialect);
        let outer_dialect = std::mem::replace(&mut self.default_dialect, inner_dialect);
        let implicit =
            parent.and_then(|kind| kind.terminator()).filter(|_| !style.implicit_terminator);
        let is_implicit = |op: Op| {
            Some(op.kind(ir)) == implicit
                && op.operands(ir).is_empty()
                && op.regions(ir).is_empty()
                && op.discardable(ir).is_none()
        };
        let edges = self.edges_by_target(region);
        let mut edges = &edges[..];

        self.text("{");
        for block in region.blocks(ir) {
            let has_label = !block.is_entry(ir)
                || style.entry_args && !block.args(ir).is_empty()
                || style.empty_entry && block.first(ir).is_none();
            let number = self.names.blocks[block];
            let incoming = edges.split_off(..edges.partition_point(|edge| edge.0 <= number));
            if has_label {
                self.block_header(block, incoming.unwrap_or_default());
            }
            self.depth += 1;
            block
                .ops(ir)
                .filter(|&op| !is_implicit(op) && !omit(op))
                .for_each(|op| self.op_line(op));
            self.depth -= 1;
        }
        if self.depth == 0 {
            self.body_end = self.out.len();
            self.mentions.push(Mention::EndOfBody);
        }
        self.newline();
        self.text("}");
        self.default_dialect = outer_dialect;
    }

    /// The numbers of the target and of the source of each edge in a region, sorted.
    fn edges_by_target(&self, region: Region) -> Vec<(u32, u32)> {
        let (ir, numbers) = (self.ir, &self.names.blocks);
        let mut edges = Vec::new();
        for block in region.blocks(ir) {
            edges.extend(block.edges(ir).iter().map(|edge| (numbers[edge.target], numbers[block])));
        }
        edges.sort_unstable();
        edges
    }

    fn block_header(&mut self, block: Block, incoming: &[(u32, u32)]) {
        let ir = self.ir;
        self.newline();
        self.block_label(block);
        if !block.args(ir).is_empty() {
            self.delimited("(", ")", block.args(ir), |printer, &arg| printer.argument(arg, &[]));
        }
        self.text(":");
        match incoming.len() {
            0 if block.is_entry(ir) => {}
            0 => self.text("  // no predecessors"),
            1 => self.text("  // pred: "),
            count => self.base.delimited("  // ", " preds: ", [count], Printer::integer),
        }
        self.base.each(incoming, |printer, edge| {
            printer.delimited("^bb", "", [edge.1], Printer::integer)
        });
    }

    #[inline]
    fn op_line(&mut self, op: Op) {
        self.newline();
        self.op(op);
    }

    #[inline]
    fn op(&mut self, op: Op) {
        if self.options.locations {
            Printer::located(self, op.loc(self.ir), |this| this.op_without_location(op));
        } else {
            self.op_without_location(op);
        }
    }

    fn op_without_location(&mut self, op: Op) {
        self.results(op);
        self.wrapped_op(op);
    }

    /// Prints an op that is part of another's syntax: without names for its results.
    pub fn wrapped_op(&mut self, op: Op) {
        let kind = op.kind(self.ir);
        let is_generic = self.options.generic
            || matches!(kind.def().syntax, Syntax::GenericOnly)
            || kind.def().needs_generic_syntax.is_some_and(|test| test(self.ir, op));
        if is_generic {
            return self.generic_op(op);
        }
        let (name, prefix) = (kind.name(), self.default_dialect.len());
        let can_shorten = name.as_bytes().get(prefix) == Some(&b'.')
            && name.starts_with(self.default_dialect)
            && !name[prefix + 1..].contains('.');
        self.text(if can_shorten { &name[prefix + 1..] } else { name });
        match kind.def().syntax {
            Syntax::Custom(_, print) => print(self, op),
            Syntax::Format(text) => Format::of(kind, text).print(self, op),
            Syntax::GenericOnly => unreachable!("it has been printed above"),
        }
    }

    #[inline]
    fn results(&mut self, op: Op) {
        let mut names = op.results(self.ir).map(|result| self.names.values[result]).peekable();
        while let Some(first) = names.next() {
            self.base.out.push_str(self.names.stem(first));
            let mut last_member = first.member;
            while let Some(next) = names.next_if(|next| next.member > Some(0)) {
                last_member = next.member;
            }
            if let Some(last) = last_member {
                self.base.delimited(":", "", [last + 1], Printer::integer);
            }
            if names.peek().is_some() { self.base.text(", ") } else { self.base.text(" = ") }
        }
    }

    /// As [`Printer::each`], for items that need this printer.
    #[inline]
    pub fn each<T>(&mut self, items: impl IntoIterator<Item = T>, print: impl FnMut(&mut Self, T)) {
        super::delimited(self, "", "", items, print);
    }

    /// As [`Printer::delimited`], for items that need this printer.
    #[inline]
    pub fn delimited<T>(
        &mut self,
        open: &str,
        close: &str,
        items: impl IntoIterator<Item = T>,
        print: impl FnMut(&mut Self, T),
    ) {
        super::delimited(self, open, close, items, print);
    }
}

impl<'a> Deref for OpPrinter<'a> {
    type Target = Printer<'a>;

    #[inline]
    fn deref(&self) -> &Printer<'a> {
        &self.base
    }
}

impl DerefMut for OpPrinter<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.base
    }
}

impl<'a> AsMut<Printer<'a>> for OpPrinter<'a> {
    #[inline]
    fn as_mut(&mut self) -> &mut Printer<'a> {
        &mut self.base
    }
}
