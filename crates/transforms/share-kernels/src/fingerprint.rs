//! All that the lowering of an op may depend on, without the identity of its values.

use gyre_elemental::{Notes, is_tensor};
use gyre_ir_core::{Attr, Block, Effects, Ir, Op, OpKind, Traits, Type, Value, recursive};
use gyre_linalg::Structured;
use gyre_memref::Allocation;
use hashbrown::HashMap;

use crate::rows::Row;

/// Two ops with the same tokens differ only in their inputs.
pub(crate) struct Fingerprint {
    pub tokens: Vec<Token>,
    /// The values from outside the op, in the order in which the tokens first mention them.
    pub inputs: Vec<Value>,
}

#[derive(PartialEq, Eq, Hash)]
pub(crate) enum Token {
    Op(OpKind),
    Attr(Option<Attr>),
    Type(Type),
    Count(usize),
    EndOfRegion,
    /// A value that was mentioned before, by the order of first mentions.
    Known(usize),
    /// A value from outside, with the kind of op that defines it.
    Input(Option<OpKind>),
    Constant(Attr),
    /// The number of the op's [`Row`], whichever it is.
    Row,
    InBounds(bool),
}

impl Fingerprint {
    /// `None` if the op must have a kernel of its own. An assertion, for one, reports its location.
    pub fn of(ir: &Ir, op: Structured, row: Option<&Row>) -> Option<Self> {
        if op.body(ir).ops(ir).any(|inner| inner.effects(ir) > Effects::Reads) {
            return None;
        }
        let tokens = vec![Token::InBounds(Notes::of(ir, *op).is_in_bounds)];
        let fingerprint = Self { tokens, inputs: Vec::new() };
        let mut writer = Writer { ir, row, numbers: HashMap::new(), fingerprint };
        writer.op(*op)?;
        Some(writer.fingerprint)
    }
}

struct Writer<'a> {
    ir: &'a Ir,
    row: Option<&'a Row>,
    numbers: HashMap<Value, usize>,
    fingerprint: Fingerprint,
}

impl Writer<'_> {
    fn write(&mut self, token: Token) {
        self.fingerprint.tokens.push(token);
    }

    fn define(&mut self, value: Value) {
        self.numbers.insert(value, self.numbers.len());
        self.write(Token::Type(value.ty(self.ir)));
    }

    #[recursive]
    fn op(&mut self, op: Op) -> Option<()> {
        let ir = self.ir;
        self.write(Token::Op(op.kind(ir)));
        self.attributes_and_operands(op)?;
        for region in op.regions(ir) {
            if region.entry(ir).is_some() {
                self.block(region.single_block(ir)?)?;
            }
            self.write(Token::EndOfRegion);
        }
        op.results(ir).for_each(|result| self.define(result));
        Some(())
    }

    fn block(&mut self, block: Block) -> Option<()> {
        let ir = self.ir;
        block.args(ir).iter().for_each(|&arg| self.define(arg));
        // A constant is written where it is used.
        for op in block.ops(ir).filter(|op| !op.has(ir, Traits::CONSTANT)) {
            self.op(op)?;
            self.write(Token::Attr(op.discardable(ir)));
        }
        Some(())
    }

    fn attributes_and_operands(&mut self, op: Op) -> Option<()> {
        let ir = self.ir;
        op.attrs(ir).iter().for_each(|&attr| self.write(Token::Attr(attr)));
        op.segments(ir).iter().for_each(|&length| self.write(Token::Count(length as usize)));
        self.write(Token::Count(op.operands(ir).len()));
        for operand in op.operand_uses(ir) {
            match self.row.is_some_and(|row| row.is_chosen_by(ir, operand)) {
                true => self.write(Token::Row),
                false => self.value(operand.value(ir))?,
            }
        }
        Some(())
    }

    /// A lowering looks through views and at the sizes of allocations, so those are written too.
    #[recursive]
    fn value(&mut self, value: Value) -> Option<()> {
        let ir = self.ir;
        if let Some(constant) = value.constant(ir) {
            self.write(Token::Constant(constant));
            self.write(Token::Type(value.ty(ir)));
            return Some(());
        }
        if let Some(&number) = self.numbers.get(&value) {
            self.write(Token::Known(number));
            return Some(());
        }
        if is_tensor(ir, value.ty(ir)) {
            return None;
        }
        let definition = value.defining_op(ir);
        self.write(Token::Input(definition.map(|op| op.kind(ir))));
        self.define(value);
        self.fingerprint.inputs.push(value);
        match definition {
            Some(op) if op.is::<Allocation>(ir) || op.view(ir).is_some() => {
                self.attributes_and_operands(op)
            }
            _ => Some(()),
        }
    }
}
