//! What each op means to the interpreter. It computes in `f64`, and rounds each part.

mod functions;

use gyre_arith::rules::operands;
use gyre_interpreter::{Assembler, Format, Lane, Machine, Registers, Semantics};
use gyre_ir_core::{Float, Int, Op, Result, SingleOp, Value};
use num_complex::Complex64;

use self::functions::*;
use crate::*;

/// Adds the meaning of each op.
pub fn define(s: &mut Semantics) {
    function::<Add, _>(s, |[z, w]| z + w);
    function::<Sub, _>(s, |[z, w]| z - w);
    function::<Mul, _>(s, |[z, w]| multiply(z, w));
    function::<Div, _>(s, |[z, w]| divide(z, w));
    function::<Pow, _>(s, |[z, w]| power(z, w));
    function::<Atan2, _>(s, |[y, x]| atan2(y, x));
    function::<Neg, _>(s, |[z]| -z);
    function::<Conj, _>(s, |[z]| z.conj());
    function::<Sign, _>(s, |[z]| sign(z));
    function::<Sqrt, _>(s, |[z]| sqrt(z));
    function::<Rsqrt, _>(s, |[z]| divide(Complex64::ONE, sqrt(z)));
    function::<Exp, _>(s, |[z]| exp(z));
    function::<ExpM1, _>(s, |[z]| exp_minus_one(z));
    function::<Log, _>(s, |[z]| z.ln());
    function::<Log1p, _>(s, |[z]| log_of_one_more(z));
    function::<Sin, _>(s, |[z]| sin(z));
    function::<Cos, _>(s, |[z]| cos(z));
    function::<Tan, _>(s, |[z]| -Complex64::I * tanh(Complex64::I * z));
    function::<Tanh, _>(s, |[z]| tanh(z));
    function::<Abs, _>(s, |[z]| z.norm().into());
    function::<Angle, _>(s, |[z]| z.arg().into());
    compare::<Equal>(s, true);
    compare::<NotEqual>(s, false);
    part::<Re>(s, 0);
    part::<Im>(s, 1);
    s.define(integer_power).define(bitcast);
    s.define(constant);
    s.define(|asm, op: Create| {
        asm.gather(asm.scalars(op.operands(asm)), asm.lanes(op.result(asm)).iter());
        Ok(())
    });
}

fn constant(asm: &mut Assembler, op: Constant) -> Result {
    asm.constant(*op, op.attr(asm, Constant::VALUE).expect("a constant has a value"))
}

#[derive(Clone, Copy)]
struct Operand(Registers, Format);

impl Operand {
    fn of(asm: &Assembler, value: Value) -> Self {
        Self(asm.lanes(value), asm.format(value))
    }

    fn read(self, m: &Machine) -> Complex64 {
        let [re, im] = [0, 1].map(|part| self.1.scalar(m[self.0.at(part)].bits).float().to_f64());
        Complex64::new(re, im)
    }

    /// A real result takes the real part.
    fn lanes_of(self, z: Complex64) -> [Lane; 2] {
        [z.re, z.im].map(|part| Float::from_f64(self.1.float(), part).into())
    }
}

/// Adds a step that sets an op's result, each lane of which depends on all those of its operands.
fn whole(
    asm: &mut Assembler,
    op: Op,
    compute: impl Fn(&Machine) -> [Lane; 2] + Send + Sync + 'static,
) -> Result {
    let inputs = Vec::from_iter(op.operands(asm).iter().flat_map(|&it| asm.lanes(it).iter()));
    let result = asm.lanes(op.result(asm));
    asm.step(move |m| {
        for (register, lane) in result.iter().zip(compute(m)) {
            m[register] = inputs.iter().fold(lane, |lane, &input| lane.depending_on(m[input]));
        }
        Ok(())
    });
    Ok(())
}

fn function<V: SingleOp, const N: usize>(s: &mut Semantics, f: fn([Complex64; N]) -> Complex64) {
    s.define(move |asm, op: V| {
        let inputs = operands(asm, op).map(|value| Operand::of(asm, value));
        let result = Operand::of(asm, op.op().result(asm));
        whole(asm, op.op(), move |m| result.lanes_of(f(inputs.map(|input| input.read(m)))))
    });
}

fn compare<V: SingleOp>(semantics: &mut Semantics, if_equal: bool) {
    semantics.define(move |asm, op: V| {
        let [z, w] = operands(asm, op).map(|value| Operand::of(asm, value));
        whole(asm, op.op(), move |m| [((z.read(m) == w.read(m)) == if_equal).into(); 2])
    });
}

fn part<V: SingleOp>(semantics: &mut Semantics, index: usize) {
    semantics.define(move |asm, op: V| {
        let op = op.op();
        asm.gather([asm.lanes(op.operands(asm)[0]).at(index)], [asm.scalar(op.result(asm))]);
        Ok(())
    });
}

fn integer_power(asm: &mut Assembler, op: PowI) -> Result {
    let (base, exponent) = (Operand::of(asm, op.lhs(asm)), Operand::of(asm, op.rhs(asm)));
    whole(asm, *op, move |m| {
        let exponent = exponent.1.scalar(m[exponent.0.at(0)].bits).int().signed();
        base.lanes_of(powi(base.read(m), exponent))
    })
}

/// The real part is in the low bits.
fn bitcast(asm: &mut Assembler, op: Bitcast) -> Result {
    let (from, to) = (asm.lanes(op.input(asm)), asm.lanes(op.result(asm)));
    if from.len() == to.len() {
        asm.gather(from.iter(), to.iter());
        return Ok(());
    }
    let width = asm.format(op.input(asm)).width().min(asm.format(op.result(asm)).width());
    whole(asm, *op, move |m| match from.len() {
        1 => [0, width].map(|shift| Int::new(m[from.at(0)].bits >> shift, width).into()),
        _ => [Lane::new(m[from.at(0)].bits | m[from.at(1)].bits << width); 2],
    })
}
