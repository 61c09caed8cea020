//! Replacing prints and assertions by code that writes records.

use gyre_alias_analysis::NO_ALIAS;
use gyre_arith::{self as arith, AtomicKind, Constant, IntPredicate};
use gyre_cf::Assert;
use gyre_gpu::{self as gpu, Dimension, Printf};
use gyre_interpreter::{Format, Points};
use gyre_ir_core::types::{Extent, MemRefType, VectorType, element_count};
use gyre_ir_core::{Attr, Builder, FloatFormat, Function, Ir, Op, Traits, Type, Value};
use gyre_scf::If;
use gyre_unroll_vectors::MAX_LANES;
use gyre_vector::interpret::printed_shape;
use {gyre_memref as memref, gyre_vector as vector};

use super::*;
use crate::parameter::add_parameters;

impl Log {
    /// Changes the modules inside `root`. No launch of their kernels may be left.
    pub fn instrument(ir: &mut Ir, root: Op) -> Self {
        let mut log = Self::default();
        for module in Vec::from_iter(root.walk(ir).filter_map(|op| op.get::<gpu::Module>(ir))) {
            if module.walk(ir).any(|op| writes_record(ir, op)) {
                log.instrument_module(ir, module);
            }
        }
        log
    }

    fn instrument_module(&mut self, ir: &mut Ir, module: gpu::Module) {
        let (shape, element) = ([Extent::Dynamic][..].into(), Type::I32);
        let ty = ir.ty(MemRefType { shape, element, layout: None, memory_space: None });
        for (function, [buffer]) in add_parameters(ir, module, [ty]) {
            let last = function.signature(ir).inputs.len() - 1;
            function.add_arg_attr(ir, NO_ALIAS, Attr::UNIT, |index| index == last);
            for op in Vec::from_iter(function.walk(ir).filter(|&op| writes_record(ir, op))) {
                self.replace(&mut Writer { b: ir.builder_before(op), buffer }, op);
                ir.erase_op(op);
            }
        }
    }

    fn replace(&mut self, writer: &mut Writer, op: Op) {
        let (number, loc) = (self.sources.len(), op.loc(&writer.b));
        if let Some(assert) = op.get::<Assert>(&writer.b) {
            let text = Text::Message(assert.message(&writer.b));
            self.sources.push(Source { loc, text, values: Vec::new() });
            return writer.assertion(number, assert.condition(&writer.b));
        }
        let b = &mut writer.b;
        let (text, numbers) = match (op.get::<Printf>(b), op.get::<vector::Print>(b)) {
            (Some(print), _) => (Text::Format(print.format(b)), print.args(b).to_vec()),
            (_, print) => {
                let print = print.expect("there are three kinds of source");
                let (value, ending) = (print.value(b), print.ending(b).to_owned());
                let shape = value.map(|value| printed_shape(b, value)).unwrap_or_default();
                let numbers = value.map(|value| lanes(b, value, &shape)).unwrap_or_default();
                (Text::Lanes { shape, ending }, numbers)
            }
        };
        let (mut words, mut values) = (Vec::new(), Vec::new());
        for number in numbers {
            values.push(writer.encode(number, &mut words));
        }
        self.has_prints = true;
        self.sources.push(Source { loc, text, values });
        writer.print(number, &words);
    }
}

/// The numbers of a value that is printed in some shape.
fn lanes(b: &mut Builder, value: Value, shape: &[i64]) -> Vec<Value> {
    let Some(&VectorType { ref dims, element }) = value.ty(b).get(b) else { return vec![value] };
    let rank = dims.len();
    let extract = |at: Indices| {
        let position = at[..rank].iter().copied().map(Extent::Static).collect();
        vector::Extract::build(b, value, &[], position, element)
    };
    Points::of(shape).map(extract).collect()
}

/// Whether an op is of a kind that a log takes.
pub(crate) fn is_logged(ir: &Ir, op: Op) -> bool {
    op.is::<Printf>(ir) || op.is::<vector::Print>(ir) || op.is::<Assert>(ir)
}

/// An op in an isolated region can't reach the buffer, and one with a wider number isn't compiled.
fn writes_record(ir: &Ir, op: Op) -> bool {
    let is_in_function = || {
        let scope = op.ancestors(ir).find(|around| around.has(ir, Traits::ISOLATED));
        scope.is_some_and(|scope| scope.is::<Function>(ir))
    };
    let is_listable = |ty: Type| {
        let lanes = ty.shape(ir).map_or(Some(1), |shape| element_count(&shape));
        Format::of(ir, ty).is_some() && lanes.is_some_and(|lanes| lanes <= MAX_LANES)
    };
    is_logged(ir, op) && op.operand_types(ir).all(is_listable) && is_in_function()
}

struct Writer<'a> {
    b: Builder<'a>,
    buffer: Value,
}

impl Writer<'_> {
    /// Adds the words of a value, and returns the format that they have.
    fn encode(&mut self, value: Value, words: &mut Vec<Value>) -> Format {
        let b = &mut self.b;
        let format = Format::of(b, value.ty(b)).expect("it is a number");
        let (word, format) = match (format, format.width()) {
            (Format::Index, _) => {
                let low = arith::IndexCast::build(b, value, Type::I32);
                let top = Constant::integer(b, Type::I32, 31);
                words.push(low);
                (arith::ShRSI::build(b, low, top), format)
            }
            (_, 64) => {
                let [whole, halves] =
                    [(1, value.ty(b)), (2, Type::I32)].map(|(n, ty)| b.ty(VectorType::flat(n, ty)));
                let whole = vector::Broadcast::build(b, value, whole);
                let halves = vector::Bitcast::build(b, whole, halves);
                for half in [0, 1] {
                    let position = [Extent::Static(half)][..].into();
                    words.push(vector::Extract::build(b, halves, &[], position, Type::I32));
                }
                return format;
            }
            (Format::Float(_), _) => {
                let single = arith::cast_lanes(b, arith::ExtF::build, value, Type::F32);
                (arith::Bitcast::build(b, single, Type::I32), Format::Float(FloatFormat::F32))
            }
            _ => (arith::cast_lanes(b, arith::ExtUI::build, value, Type::I32), format),
        };
        words.push(word);
        format
    }

    fn assertion(&mut self, source: usize, condition: Value) {
        let (b, buffer) = (&mut self.b, self.buffer);
        let failure = |b: &mut Builder| {
            let earlier = update(b, buffer, FAILED, AtomicKind::OrI, 1);
            let zero = Constant::integer(b, Type::I32, 0);
            let is_first = arith::CmpI::build(b, earlier, zero, IntPredicate::Eq);
            let record = |b: &mut Builder| {
                let start = Constant::index(b, FAILURE as i64);
                write_record(b, buffer, start, source, &[])
            };
            If::with_bodies(b, is_first, &[], record, |_| Vec::new());
            Vec::new()
        };
        If::with_bodies(b, condition, &[], |_| Vec::new(), failure);
    }

    fn print(&mut self, source: usize, values: &[Value]) {
        let (b, buffer, length) = (&mut self.b, self.buffer, RECORD_HEADER + values.len());
        let before = update(b, buffer, REQUESTED, AtomicKind::AddI, length);
        let before = arith::IndexCastUI::build(b, before, Type::INDEX);
        let [zero, first, reserved] =
            [0, RECORDS, RECORDS + length].map(|n| Constant::index(b, n as i64));
        let size = memref::Dim::build(b, buffer, zero);
        let last_start = arith::SubI::build(b, size, reserved);
        let has_room = arith::CmpI::build(b, before, last_start, IntPredicate::Ule);
        let record = |b: &mut Builder| {
            let start = arith::AddI::build(b, before, first);
            write_record(b, buffer, start, source, values)
        };
        let overflow = |b: &mut Builder| {
            update(b, buffer, OVERFLOWED, AtomicKind::OrI, 1);
            Vec::new()
        };
        If::with_bodies(b, has_room, &[], record, overflow);
    }
}

fn update(b: &mut Builder, buffer: Value, word: usize, kind: AtomicKind, operand: usize) -> Value {
    let operand = Constant::integer(b, Type::I32, operand as i64);
    let word = Constant::index(b, word as i64);
    memref::AtomicRmw::build(b, operand, buffer, &[word], kind)
}

/// Returns what the branch around it yields.
fn write_record(
    b: &mut Builder,
    buffer: Value,
    start: Value,
    source: usize,
    values: &[Value],
) -> Vec<Value> {
    let mut words = vec![Constant::integer(b, Type::I32, source as i64)];
    for id in [gpu::BlockId::build, gpu::ThreadId::build] {
        for dimension in [Dimension::X, Dimension::Y, Dimension::Z] {
            let id = id(b, dimension);
            words.push(arith::IndexCast::build(b, id, Type::I32));
        }
    }
    for (offset, &word) in (0..).zip(words.iter().chain(values)) {
        let offset = Constant::index(b, offset);
        let index = arith::AddI::build(b, start, offset);
        memref::Store::create(b, word, buffer, &[index]);
    }
    Vec::new()
}
