//! Random integer programs give the same results before and after canonicalization.
//!
//! The interpreter here uses none of the arithmetic that the folds use. It runs `index` in 32 bits
//! and in 64, and has no value for what is poison or undefined.

use std::collections::HashMap;

use gyre_ir_core::{Function, Ir, Op, Program, Type, Value};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const TYPES: [&str; 5] = ["i1", "i4", "i32", "i64", "index"];
const NUMBERS: [i64; 9] = [0, 1, -1, 2, 7, -8, 1 << 31, (1 << 32) + 1, i64::MAX];
const PREDICATES: &str = "eq ne slt sle sgt sge ult ule ugt uge";
const BINARY: &str = "addi subi addi subi muli andi ori xori xori divui divsi ceildivui ceildivsi \
    floordivsi remui remsi shli shrui shrsi maxsi maxui minsi minui";

fn pick(words: &str, choice: usize) -> &str {
    words.split(' ').cycle().nth(choice).unwrap()
}

/// A function with an argument of each type, which returns the result of each of its ops.
fn program(focus: usize, steps: &[[usize; 5]]) -> String {
    let mut values = Vec::from_iter(0..TYPES.len());
    let mut body = String::new();
    for &[shape, choice, first, second, other] in steps {
        let ty = if other % 4 == 0 { other / 4 % TYPES.len() } else { focus };
        let recent = |ty: usize, choice: usize| {
            let all = (0..values.len()).rev().filter(|&at| values[at] == ty);
            format!("%v{}", all.take(3).cycle().nth(choice).unwrap())
        };
        let (x, y, name) = (recent(ty, first), recent(ty, second), TYPES[ty]);
        let (to, condition) = (choice % TYPES.len(), recent(0, choice));
        let (op, result) = match shape % 10 {
            0 | 1 => {
                let spare = 64 - [1, 4, 32, 64, 64][ty];
                let number = NUMBERS[choice % NUMBERS.len()] << spare >> spare;
                (format!("constant {number} : {name}"), ty)
            }
            2 => (format!("cmpi {}, {x}, {y} : {name}", pick(PREDICATES, choice)), 0),
            3 => (format!("select {condition}, {x}, {y} : {name}"), ty),
            4 if to != ty => {
                let casts = match (ty, to) {
                    (4, _) | (_, 4) => "index_cast index_castui",
                    _ if ty < to => "extsi extui",
                    _ => "trunci",
                };
                (format!("{} {x} : {name} to {}", pick(casts, second), TYPES[to]), to)
            }
            _ => (format!("{} {x}, {y} : {name}", pick(BINARY, choice)), ty),
        };
        body += &format!("%v{} = arith.{op}\n", values.len());
        values.push(result);
    }
    let list =
        |count, show: &dyn Fn(usize) -> String| Vec::from_iter((0..count).map(show)).join(", ");
    let args = list(TYPES.len(), &|at| format!("%v{at}: {}", TYPES[at]));
    let results = list(values.len(), &|at| format!("%v{at}"));
    let types = list(values.len(), &|at| TYPES[values[at]].into());
    format!("func.func @f({args}) -> ({types}) {{\n{body}return {results} : {types}\n}}")
}

/// A number, read both ways.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Number {
    signed: i128,
    unsigned: i128,
}

fn wrap(number: i128, width: u32) -> Number {
    let unsigned = number.rem_euclid(1 << width);
    Number { signed: unsigned - (unsigned >> (width - 1) << width), unsigned }
}

fn evaluate(ir: &Ir, op: Op, operands: &[Option<Number>], width: u32) -> Option<i128> {
    let name = op.name(ir).strip_prefix("arith.").unwrap();
    if let Some(constant) = op.result(ir).constant(ir) {
        return Some(constant.as_int(ir).unwrap().signed().into());
    } else if name == "select" {
        return Some(operands[if operands[0]?.unsigned == 1 { 1 } else { 2 }]?.signed);
    }
    let Number { signed: a, unsigned: x } = operands[0]?;
    let Number { signed: b, unsigned: y } = (*operands.last()?)?;
    let can_divide = b != 0 && (b != -1 || a != -1 << (width - 1));
    let floor = |a: i128, b: i128| (a * b.signum()).div_euclid(b.abs());
    let shift = (y < width.into()).then_some(y);
    Some(match name {
        "addi" => a + b,
        "subi" => a - b,
        "muli" => a * b,
        "andi" => a & b,
        "ori" => a | b,
        "xori" => a ^ b,
        "divui" => x.checked_div(y)?,
        "remui" => x.checked_rem(y)?,
        "ceildivui" => (x + y - 1).checked_div(y)?,
        "divsi" => can_divide.then(|| a / b)?,
        "remsi" => can_divide.then(|| a % b)?,
        "floordivsi" => can_divide.then(|| floor(a, b))?,
        "ceildivsi" => can_divide.then(|| -floor(-a, b))?,
        "shli" => a << shift?,
        "shrui" => x >> shift?,
        "shrsi" => a >> shift?,
        "maxsi" => a.max(b),
        "maxui" => x.max(y),
        "minsi" => a.min(b),
        "minui" => x.min(y),
        "extsi" | "index_cast" | "trunci" => a,
        "extui" | "index_castui" => x,
        "cmpi" => {
            let all = [a == b, a != b, a < b, a <= b, a > b, a >= b, x < y, x <= y, x > y, x >= y];
            all[op.get::<gyre_arith::CmpI>(ir)?.predicate(ir) as usize].into()
        }
        _ => panic!("the interpreter lacks {name}"),
    })
}

fn run(program: &Program, inputs: [i64; 5], index_width: u32) -> Vec<Option<Number>> {
    let mut units = program.units().iter();
    let (ir, function) = units
        .find_map(|unit| {
            Some((&unit.ir, unit.root.walk(&unit.ir).find_map(|op| op.get(&unit.ir))?))
        })
        .unwrap();
    let entry = Function::entry(function, ir).unwrap();
    let width = |value: Value| Type::bit_width(value.ty(ir), ir).unwrap_or(index_width);
    let args = entry.args(ir).iter().zip(inputs);
    let mut known: HashMap<_, _> =
        args.map(|(&arg, input)| (arg, Some(wrap(input.into(), width(arg))))).collect();
    let mut operands = Vec::new();
    for op in entry.ops(ir) {
        operands = op.operands(ir).iter().map(|operand| known[operand]).collect();
        for result in op.results(ir) {
            let number = evaluate(ir, op, &operands, width(result));
            known.insert(result, number.map(|number| wrap(number, width(result))));
        }
    }
    operands
}

proptest! {
    #![proptest_config(Config {
        cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default()
    })]

    #[test]
    fn canonicalization_keeps_every_defined_result(
        focus in 0..TYPES.len(),
        steps in prop::collection::vec(prop::array::uniform5(0..230usize), 1..24),
        inputs in prop::array::uniform8(prop::array::uniform5(
            prop_oneof![any::<i64>(), prop::sample::select(&NUMBERS[..])],
        )),
    ) {
        thread_local!(static TESTER: gyre_dialect_testing::Tester = crate::tester());
        let text = program(focus, &steps);
        let before = TESTER.with(|tester| tester.read(&text).unwrap());
        let after = TESTER.with(|tester| tester.canonicalize(&text));
        for (inputs, width) in inputs.into_iter().flat_map(|inputs| [(inputs, 32), (inputs, 64)]) {
            let [old, new] = [&before, &after].map(|program| run(program, inputs, width));
            for (old, new) in old.into_iter().zip(new) {
                prop_assert!(old.is_none() || old == new, "{old:?} is {new:?} in\n{text}\n{after}");
            }
        }
    }
}
