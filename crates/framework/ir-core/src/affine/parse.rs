//! Reading expressions, maps and sets.

use hashbrown::HashMap;

use super::AffineOperator::{Add, CeilDiv, FloorDiv, Mod, Mul};
use super::{AffineConstraint, AffineExpr, AffineMap, IntegerSet};
use crate::diagnostic::Result;
use crate::parse::Parser;
use crate::recursive;

impl AffineExpr {
    /// Takes an expression. `variable` takes each dimension or symbol in it.
    ///
    /// # Errors
    /// If the text is no affine expression, or nests too deeply.
    pub fn parse<'s, P: AsMut<Parser<'s>>>(
        parser: &mut P,
        variable: &mut impl FnMut(&mut P) -> Result<Self>,
    ) -> Result<Self> {
        let mut sum = Self::parse_product(parser, variable)?;
        loop {
            let is_negative = parser.as_mut().eat("-");
            if !is_negative && !parser.as_mut().eat("+") {
                return Ok(sum);
            }
            let term = Self::parse_product(parser, variable)?;
            sum = Self::binary(Add, sum, if is_negative { -term } else { term });
            parser.as_mut().check_depth(sum.depth())?;
        }
    }

    fn parse_product<'s, P: AsMut<Parser<'s>>>(
        parser: &mut P,
        variable: &mut impl FnMut(&mut P) -> Result<Self>,
    ) -> Result<Self> {
        let mut product = Self::parse_factor(parser, variable)?;
        loop {
            let (start, text) = (parser.as_mut().offset(), parser.as_mut());
            let mut words = [Mod, FloorDiv, CeilDiv].into_iter();
            let star = text.eat("*").then_some(Mul);
            let Some(operator) = star.or_else(|| words.find(|op| text.eat_keyword(op.spelling())))
            else {
                return Ok(product);
            };
            let factor = Self::parse_factor(parser, variable)?;
            if factor.has_dims() && (operator != Mul || product.has_dims()) {
                let message = "this is not affine: it multiplies or divides by a dimension";
                return Err(parser.as_mut().error_at(start, message));
            }
            product = Self::binary(operator, product, factor);
            parser.as_mut().check_depth(product.depth())?;
        }
    }

    #[recursive]
    fn parse_factor<'s, P: AsMut<Parser<'s>>>(
        parser: &mut P,
        variable: &mut impl FnMut(&mut P) -> Result<Self>,
    ) -> Result<Self> {
        let text = parser.as_mut();
        if text.at_integer() {
            return text.integer().map(Self::Constant);
        }
        let is_negated = text.eat("-");
        if !is_negated && !text.eat("(") {
            return variable(parser);
        }
        text.descend(1)?;
        let inner = match is_negated {
            true => Self::parse_factor(parser, variable).map(|factor| -factor),
            false => Self::parse(parser, variable)
                .and_then(|inner| parser.as_mut().expect(")").map(|()| inner)),
        };
        parser.as_mut().ascend(1);
        inner
    }
}

/// The names in `(i, j)[n]`.
#[derive(Default)]
struct Inputs<'s> {
    by_name: HashMap<&'s str, AffineExpr>,
    dims: u32,
    symbols: u32,
}

impl<'s> Inputs<'s> {
    fn parse(parser: &mut Parser<'s>) -> Result<Self> {
        let mut inputs = Self::default();
        inputs.dims = inputs.declare(parser, "(", ")", AffineExpr::Dim)?;
        if parser.at("[") {
            inputs.symbols = inputs.declare(parser, "[", "]", AffineExpr::Symbol)?;
        }
        Ok(inputs)
    }

    fn declare(
        &mut self,
        parser: &mut Parser<'s>,
        open: &str,
        close: &str,
        variable: fn(u32) -> AffineExpr,
    ) -> Result<u32> {
        let mut count = 0;
        parser.delimited(open, close, |parser| {
            let (start, name) = (parser.offset(), parser.identifier("a name")?);
            count += 1;
            match self.by_name.insert(name, variable(count - 1)) {
                Some(_) => Err(parser.error_at(start, format_args!("'{name}' is defined again"))),
                None => Ok(()),
            }
        })?;
        Ok(count)
    }

    fn expr(&self, parser: &mut Parser<'s>) -> Result<AffineExpr> {
        AffineExpr::parse(parser, &mut |parser| {
            let (start, name) = (parser.offset(), parser.identifier("an affine expression")?);
            self.by_name.get(name).cloned().ok_or_else(|| {
                parser.error_at(start, format_args!("'{name}' is not a dimension or a symbol"))
            })
        })
    }

    fn constraint(&self, parser: &mut Parser<'s>) -> Result<AffineConstraint> {
        let (lhs, relation) = (self.expr(parser)?, parser.peek());
        if !(["<", ">", "="].iter().any(|first| parser.eat(first)) && parser.eat("=")) {
            return Err(parser.expected("'>=', '<=' or '=='"));
        }
        let rhs = self.expr(parser)?;
        let expr = if relation == b'<' { rhs - lhs } else { lhs - rhs };
        Ok(AffineConstraint { expr, is_equality: relation == b'=' })
    }
}

impl AffineMap {
    /// Takes `(i, j)[n] -> (i + n, j)`.
    ///
    /// # Errors
    /// If the text is no map, or uses a name that it doesn't declare.
    pub fn parse_body(parser: &mut Parser) -> Result<Self> {
        let inputs = Inputs::parse(parser)?;
        parser.expect("->")?;
        let results = parser.delimited("(", ")", |parser| inputs.expr(parser))?;
        Ok(Self { dims: inputs.dims, symbols: inputs.symbols, results })
    }
}

impl IntegerSet {
    /// Takes `(i)[n] : (i >= 0, i <= n)`.
    pub(crate) fn parse_body(parser: &mut Parser) -> Result<Self> {
        let inputs = Inputs::parse(parser)?;
        parser.expect(":")?;
        let mut constraints = parser.delimited("(", ")", |parser| inputs.constraint(parser))?;
        if constraints.is_empty() {
            constraints.push(AffineConstraint { expr: 0.into(), is_equality: true });
        }
        Ok(Self { dims: inputs.dims, symbols: inputs.symbols, constraints })
    }
}
