//! Printing expressions, maps and sets.

use std::fmt::{self, Display};

use super::AffineOperator::{Add, Mul};
use super::{AffineExpr, AffineMap, IntegerSet};
use crate::recursive;

/// A part of an expression's text.
enum Token<'e> {
    Text(&'static str),
    Number(i64),
    Variable(&'e AffineExpr),
}

impl AffineExpr {
    /// Prints the expression. `variable` prints each dimension or symbol in it.
    pub fn print<'a, P: AsMut<crate::print::Printer<'a>>>(
        &self,
        printer: &mut P,
        mut variable: impl FnMut(&mut P, &Self),
    ) {
        self.tokens(&mut |token| match token {
            Token::Text(text) => printer.as_mut().text(text),
            Token::Number(number) => printer.as_mut().integer(number),
            Token::Variable(leaf) => variable(printer, leaf),
        });
    }

    #[recursive]
    fn tokens(&self, emit: &mut dyn FnMut(Token)) {
        let node = match self {
            Self::Constant(value) => return emit(Token::Number(*value)),
            Self::Dim(_) | Self::Symbol(_) => return emit(Token::Variable(self)),
            Self::Binary(node) => node,
        };
        if node.operator == Add {
            node.lhs.tokens(emit);
            node.rhs.term_tokens(emit);
        } else if let Some((negated, -1)) = self.with_constant(Mul) {
            emit(Token::Text("-"));
            negated.operand_tokens(emit);
        } else {
            node.lhs.operand_tokens(emit);
            [" ", node.operator.spelling(), " "].map(Token::Text).into_iter().for_each(&mut *emit);
            node.rhs.operand_tokens(emit);
        }
    }

    /// The expression as the later term of a sum, with its sign.
    fn term_tokens(&self, emit: &mut dyn FnMut(Token)) {
        let (term, factor) = self.with_constant(Mul).unwrap_or((self, 1));
        let factor = self.as_constant().unwrap_or(factor);
        let Some(magnitude @ 1..) = factor.checked_neg() else {
            emit(Token::Text(" + "));
            return self.tokens(emit);
        };
        emit(Token::Text(" - "));
        match magnitude {
            _ if self.as_constant().is_some() => emit(Token::Number(magnitude)),
            1 if term.operands_of(Add).is_none() => term.tokens(emit),
            1 => term.operand_tokens(emit),
            _ => {
                term.operand_tokens(emit);
                emit(Token::Text(" * "));
                emit(Token::Number(magnitude));
            }
        }
    }

    /// The expression in parentheses, if it has an operator.
    fn operand_tokens(&self, emit: &mut dyn FnMut(Token)) {
        let (open, close) = if let Self::Binary(_) = self { ("(", ")") } else { ("", "") };
        emit(Token::Text(open));
        self.tokens(emit);
        emit(Token::Text(close));
    }
}

impl Display for AffineExpr {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Dim(position) => write!(f, "d{position}"),
            Self::Symbol(position) => write!(f, "s{position}"),
            _ => {
                let mut result = Ok(());
                self.tokens(&mut |token| {
                    result = result.and_then(|()| match token {
                        Token::Text(text) => f.write_str(text),
                        Token::Number(number) => write!(f, "{number}"),
                        Token::Variable(leaf) => leaf.fmt(f),
                    });
                });
                result
            }
        }
    }
}

fn list<T: Display>(items: impl IntoIterator<Item = T> + Clone) -> impl Display {
    fmt::from_fn(move |f| {
        let mut items = items.clone().into_iter().enumerate();
        items.try_for_each(|(at, item)| write!(f, "{}{item}", if at > 0 { ", " } else { "" }))
    })
}

fn write_inputs(f: &mut fmt::Formatter, dims: u32, symbols: u32) -> fmt::Result {
    write!(f, "({})", list((0..dims).map(AffineExpr::Dim)))?;
    if symbols > 0 { write!(f, "[{}]", list((0..symbols).map(AffineExpr::Symbol))) } else { Ok(()) }
}

impl Display for AffineMap {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write_inputs(f, self.dims, self.symbols)?;
        write!(f, " -> ({})", list(&self.results))
    }
}

impl Display for IntegerSet {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write_inputs(f, self.dims, self.symbols)?;
        let constraints = self.constraints.iter().map(|constraint| {
            let relation = if constraint.is_equality { "==" } else { ">=" };
            fmt::from_fn(move |f| write!(f, "{} {relation} 0", constraint.expr))
        });
        write!(f, " : ({})", list(constraints))
    }
}
