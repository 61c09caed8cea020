//! Expressions that are written with values in place of variables, as in `%i + symbol(%n)`.

use std::collections::HashMap;

use gyre_ir_core::affine::{AffineExpr, AffineMap};
use gyre_ir_core::parse::OpParser;
use gyre_ir_core::print::OpPrinter;
use gyre_ir_core::{Attr, Context, Result, Type, Value};

/// Distinct values, in the order of their first use.
#[derive(Default)]
struct Numbering {
    values: Vec<Value>,
    positions: HashMap<Value, u32>,
}

impl Numbering {
    fn parse_use(&mut self, parser: &mut OpParser) -> Result<u32> {
        let value = parser.operand().and_then(|operand| parser.resolve(operand, Type::INDEX))?;
        Ok(*self.positions.entry(value).or_insert_with(|| {
            self.values.push(value);
            self.values.len() as u32 - 1
        }))
    }
}

/// The values that the expressions of one map have used so far.
#[derive(Default)]
pub(crate) struct Variables {
    dims: Numbering,
    symbols: Numbering,
}

impl Variables {
    pub(crate) fn parse_expression(&mut self, parser: &mut OpParser) -> Result<AffineExpr> {
        AffineExpr::parse(parser, &mut |parser: &mut OpParser| {
            if !parser.eat_keyword("symbol") {
                return self.dims.parse_use(parser).map(AffineExpr::Dim);
            }
            parser.expect("(")?;
            let position = self.symbols.parse_use(parser)?;
            parser.expect(")").map(|()| AffineExpr::Symbol(position))
        })
    }

    /// The map of those expressions, and its inputs.
    pub(crate) fn into_map(self, cx: &Context, results: Vec<AffineExpr>) -> (Attr, Vec<Value>) {
        let [dims, symbols] = [self.dims.values, self.symbols.values];
        let map = AffineMap { dims: dims.len() as u32, symbols: symbols.len() as u32, results };
        (cx.attr(map), [dims, symbols].concat())
    }
}

/// Prints one of the results of a map.
pub(crate) fn print_expression(
    printer: &mut OpPrinter,
    result: &AffineExpr,
    map: &AffineMap,
    inputs: &[Value],
) {
    let (dims, symbols) = inputs.split_at(map.dims as usize);
    result.print(printer, |printer, variable| match *variable {
        AffineExpr::Symbol(at) => {
            printer.delimited("symbol(", ")", [symbols[at as usize]], OpPrinter::value);
        }
        AffineExpr::Dim(at) => printer.value(dims[at as usize]),
        _ => unreachable!("a variable is a dimension or a symbol"),
    });
}
