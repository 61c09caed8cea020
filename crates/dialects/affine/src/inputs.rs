//! The values that a map or a set is applied to: their syntax, and which values may be used.

use gyre_ir_core::affine::{AffineMap, IntegerSet};
use gyre_ir_core::calls::{InlineAt, LimitsInlining};
use gyre_ir_core::parse::OpParser;
use gyre_ir_core::print::OpPrinter;
use gyre_ir_core::types::Extent;
use gyre_ir_core::{
    Attr, Context, Effects, Function, Ir, Op, Result, Traits, Type, Value, ensure, recursive,
};

use crate::{Apply, Delinearize, For, Linearize, Parallel};

/// How many definitions are followed from one operand. Past that it counts as valid, which keeps
/// verifying linear and is safe: no transformation relies on the rule.
const MOST_DEFINITIONS: usize = 256;

/// Inlined into a loop, what was a symbol in its function might vary.
pub(crate) static STAYS_AT_TOP_LEVEL: LimitsInlining = LimitsInlining(|_, _| InlineAt::TopLevel);

/// For `affine.apply`, to which MLIR gives no loop's counter as a symbol.
pub(crate) static SYMBOLS_STAY_AT_TOP_LEVEL: LimitsInlining = LimitsInlining(|ir, op| {
    let has_symbols = op.get::<Apply>(ir).is_some_and(|apply| apply.map(ir).symbols > 0);
    if has_symbols { InlineAt::TopLevel } else { InlineAt::Anywhere }
});

/// The numbers of dimensions and symbols of a map or a set.
fn arity(cx: &Context, attr: Attr) -> Option<(usize, usize)> {
    let of_map = attr.get(cx).map(|map: &AffineMap| (map.dims, map.symbols));
    let (dims, symbols) =
        of_map.or(attr.get(cx).map(|set: &IntegerSet| (set.dims, set.symbols)))?;
    Some((dims as usize, symbols as usize))
}

/// Takes `#map(%dims)[%symbols]`, with a map or a set, and adds the values to a list.
pub(crate) fn parse(parser: &mut OpParser, values: &mut Vec<Value>) -> Result<Attr> {
    let (start, attr) = (parser.offset(), parser.attr()?);
    let Some(wanted @ (dim_count, symbol_count)) = arity(parser.context(), attr) else {
        return Err(parser.error_at(start, "expected an affine map or set"));
    };
    let (start, dims) = (parser.offset(), parser.operands_in("(", ")")?);
    let symbols = if parser.at("[") { parser.operands_in("[", "]")? } else { Default::default() };
    if (dims.len(), symbols.len()) != wanted {
        let message = format_args!("expected {dim_count} dimensions and {symbol_count} symbols");
        return Err(parser.error_at(start, message));
    }
    parser.resolve_each(&dims, Type::INDEX, values)?;
    parser.resolve_each(&symbols, Type::INDEX, values).map(|()| attr)
}

/// Prints what [`parse`] reads.
pub(crate) fn print(printer: &mut OpPrinter, attr: Option<Attr>, values: &[Value]) {
    let attr = attr.expect("the op has its map or set");
    let (dims, symbols) = values.split_at(arity(printer.ir(), attr).unwrap_or_default().0);
    printer.attr(attr);
    printer.delimited("(", ")", [dims], OpPrinter::values);
    if !symbols.is_empty() {
        printer.delimited("[", "]", [symbols], OpPrinter::values);
    }
}

/// Checks that there is a value for each input, and returns the dimensions and the symbols.
pub(crate) fn verify_count<'a>(
    ir: &Ir,
    op: Op,
    attr: Option<Attr>,
    values: &'a [Value],
) -> Result<(&'a [Value], &'a [Value])> {
    let (dims, symbols) = attr.and_then(|attr| arity(ir, attr)).unwrap_or_default();
    let (wanted, found) = (dims + symbols, values.len());
    ensure!(ir, op, found == wanted, "needs {wanted} dimensions and symbols, not {found}");
    Ok(values.split_at(dims))
}

/// Checks that there is a value for each input, and that each can have its role.
pub(crate) fn verify(ir: &Ir, op: Op, attr: Option<Attr>, values: &[Value]) -> Result {
    let (dims, symbols) = verify_count(ir, op, attr, values)?;
    let is_affine = dims.iter().all(|&dim| Search::new(ir, op).is_dim(dim));
    ensure!(ir, op, is_affine, "has a dimension that is not affine in the loops around it");
    let is_fixed = symbols.iter().all(|&symbol| Search::new(ir, op).is_symbol(symbol));
    ensure!(ir, op, is_fixed, "has a symbol that may change while its function runs");
    Ok(())
}

struct Search<'a> {
    ir: &'a Ir,
    /// The function, or the like, around the op that uses the values.
    scope: Option<Op>,
    budget: usize,
}

impl<'a> Search<'a> {
    fn new(ir: &'a Ir, user: Op) -> Self {
        let is_module = |op: &Op| op.has(ir, Traits::ISOLATED) && !op.is::<Function>(ir);
        let is_scope = |op: &Op| op.has(ir, Traits::AFFINE_SCOPE) || is_module(op);
        Self { ir, scope: user.ancestors(ir).find(is_scope), budget: MOST_DEFINITIONS }
    }

    /// Whether a value is defined directly in the scope, or outside it.
    fn is_top_level(&self, value: Value) -> bool {
        let owner = value.block(self.ir).and_then(|block| block.parent(self.ir));
        self.scope.is_none_or(|scope| scope.ancestors(self.ir).any(|op| Some(op) == owner))
    }

    fn gives_up(&mut self) -> bool {
        self.budget = self.budget.saturating_sub(1);
        self.budget == 0
    }

    /// Whether a value is a symbol, the counter of an affine loop, or an affine function of those.
    #[recursive]
    fn is_dim(&mut self, value: Value) -> bool {
        let ir = self.ir;
        let is_counter = || {
            let Some(owner) = value.block(ir).and_then(|block| block.parent(ir)) else {
                return false;
            };
            owner.get::<For>(ir).is_some_and(|owner| owner.induction_variable(ir) == value)
                || owner.is::<Parallel>(ir) && value.defining_op(ir).is_none()
        };
        let is_affine =
            |op: &Op| op.is::<Apply>(ir) || op.is::<Linearize>(ir) || op.is::<Delinearize>(ir);
        match value.defining_op(ir).filter(is_affine) {
            _ if self.gives_up() || self.is_top_level(value) => true,
            Some(apply) => apply.operands(ir).iter().all(|&input| self.is_dim(input)),
            None => is_counter() || self.is_symbol(value),
        }
    }

    /// Whether a value stays the same throughout its function.
    #[recursive]
    fn is_symbol(&mut self, value: Value) -> bool {
        let ir = self.ir;
        if self.gives_up() || self.is_top_level(value) {
            return true;
        }
        value.defining_op(ir).is_some_and(|op| {
            let is_function = op.effects(ir) <= Effects::Partial && op.regions(ir).is_empty();
            is_static_size(ir, op)
                || is_function && op.operands(ir).iter().all(|&input| self.is_symbol(input))
        })
    }
}

fn is_static_size(ir: &Ir, op: Op) -> bool {
    let size = || {
        let &[memref, position] = op.operands(ir) else { return None };
        let position = usize::try_from(position.constant(ir)?.as_int(ir)?.signed()).ok()?;
        memref.ty(ir).shape(ir)?.get(position).copied()
    };
    op.is::<gyre_memref::Dim>(ir) && matches!(size(), Some(Extent::Static(_)))
}
