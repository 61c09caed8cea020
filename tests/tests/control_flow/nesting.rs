//! Random nests of every `scf` op, against the same nests evaluated here.

use std::fmt::Write;

use gyre_tests::{Rng, compile, run};
use pretty_assertions::assert_eq;

use crate::kernel;

/// Something that is done to a number.
enum Step {
    /// `x * 5 + n`.
    Mix(i32),
    /// Repeats `x & 3` times, which may be none.
    For(Vec<Step>),
    /// Runs its first part, and while fewer than `x & 1` rounds are done, both again.
    While(Vec<Step>, Vec<Step>),
    /// Chooses by `x & 1`.
    If(Vec<Step>, Vec<Step>),
    /// Chooses by `x & 3`. The last part is the default.
    Switch(Vec<Vec<Step>>),
    Execute(Vec<Step>),
}

fn random_steps(rng: &mut Rng, depth: u32) -> Vec<Step> {
    let count = rng.bits() % 3;
    let step = |_| match if depth == 0 { 0 } else { rng.bits() % 6 } {
        0 => Step::Mix(rng.bits() as i32),
        1 => Step::For(random_steps(rng, depth - 1)),
        2 => Step::While(random_steps(rng, depth - 1), random_steps(rng, depth - 1)),
        3 => Step::If(random_steps(rng, depth - 1), random_steps(rng, depth - 1)),
        4 => Step::Switch((0..=rng.bits() % 3).map(|_| random_steps(rng, depth - 1)).collect()),
        _ => Step::Execute(random_steps(rng, depth - 1)),
    };
    (0..=count).map(step).collect()
}

fn evaluate(steps: &[Step], x: i32) -> i32 {
    steps.iter().fold(x, |x, step| match step {
        Step::Mix(n) => x.wrapping_mul(5).wrapping_add(*n),
        Step::For(body) => (0..x & 3).fold(x, |x, _| evaluate(body, x)),
        Step::While(before, after) => {
            (0..x & 1).fold(evaluate(before, x), |x, _| evaluate(before, evaluate(after, x)))
        }
        Step::If(odd, even) => evaluate(if x & 1 == 1 { odd } else { even }, x),
        Step::Switch(parts) => evaluate(&parts[(x as usize & 3).min(parts.len() - 1)], x),
        Step::Execute(body) => evaluate(body, x),
    })
}

#[derive(Default)]
struct Text {
    out: String,
    names: usize,
}

impl Text {
    fn line(&mut self, line: std::fmt::Arguments) {
        writeln!(self.out, "{line}").unwrap();
    }

    /// Writes the steps, and returns the name of their result.
    fn steps(&mut self, steps: &[Step], x: &str) -> String {
        steps.iter().fold(x.to_owned(), |x, step| self.step(step, &x))
    }

    /// Writes the steps, a yield of their result, and `close`.
    fn region(&mut self, steps: &[Step], x: &str, close: &str) {
        let result = self.steps(steps, x);
        self.line(format_args!("scf.yield {result} : i32 {close}"));
    }

    fn step(&mut self, step: &Step, x: &str) -> String {
        self.names += 1;
        let r = format!("%r{}", self.names);
        self.line(format_args!(
            "{r}_3 = arith.andi {x}, %c3 : i32  {r}_1 = arith.andi {x}, %c1 : i32"
        ));
        match step {
            Step::Mix(n) => self.line(format_args!(
                "{r}_n = arith.constant {n} : i32  {r}_m = arith.muli {x}, %c5 : i32
                 {r} = arith.addi {r}_m, {r}_n : i32"
            )),
            Step::For(body) => {
                let counter = format!("{r}_i = %c0 to {r}_3 step %c1");
                self.line(format_args!(
                    "{r} = scf.for {counter} iter_args({r}_x = {x}) -> i32 : i32 {{"
                ));
                self.region(body, &format!("{r}_x"), "}");
            }
            Step::While(before, after) => {
                let carried = format!("{r}_x = {x}, {r}_i = %c0");
                self.line(format_args!(
                    "{r}, {r}_end = scf.while ({carried}) : (i32, i32) -> (i32, index) {{"
                ));
                let passed = self.steps(before, &format!("{r}_x"));
                self.line(format_args!(
                    "{r}_more = arith.cmpi slt, {r}_i, {r}_1 : i32
                     {r}_j = arith.index_cast {r}_i : i32 to index
                     scf.condition({r}_more) {passed}, {r}_j : i32, index
                     }} do {{ ^bb0({r}_y: i32, {r}_k: index):"
                ));
                let next = self.steps(after, &format!("{r}_y"));
                self.line(format_args!(
                    "{r}_l = arith.index_cast {r}_k : index to i32
                     {r}_m = arith.addi {r}_l, %c1 : i32
                     scf.yield {next}, {r}_m : i32, i32 }}"
                ));
            }
            Step::If(odd, even) => {
                self.line(format_args!("{r}_c = arith.cmpi eq, {r}_1, %c1 : i32"));
                self.line(format_args!("{r} = scf.if {r}_c -> i32 {{"));
                self.region(odd, x, "} else {");
                self.region(even, x, "}");
            }
            Step::Switch(parts) => {
                self.line(format_args!("{r}_s = arith.index_cast {r}_3 : i32 to index"));
                self.line(format_args!("{r} = scf.index_switch {r}_s -> i32"));
                for (case, part) in parts.iter().enumerate() {
                    match case + 1 == parts.len() {
                        true => self.line(format_args!("default {{")),
                        false => self.line(format_args!("case {case} {{")),
                    }
                    self.region(part, x, "}");
                }
            }
            Step::Execute(body) => {
                self.line(format_args!("{r} = scf.execute_region -> i32 {{"));
                self.region(body, x, "}");
            }
        }
        r
    }
}

#[test]
fn any_nesting_is_valid_and_right() {
    for seed in 0..25 {
        let mut rng = Rng::new(seed);
        let (steps, mut text) = (random_steps(&mut rng, 3), Text::default());
        for n in [0, 1, 3, 5] {
            text.line(format_args!("%c{n} = arith.constant {n} : i32"));
        }
        text.line(format_args!("%x = memref.load %data[%id] : memref<16xi32>"));
        let result = text.steps(&steps, "%x");
        text.line(format_args!("memref.store {result}, %data[%id] : memref<16xi32>"));

        let mut data = rng.integers(16, -1000..1000);
        let expected = Vec::from_iter(data.iter().map(|&x| evaluate(&steps, x)));
        run(&compile(&kernel("%data: memref<16xi32>", &text.out)), [16, 1, 1], &mut [&mut data]);
        assert_eq!(data, expected, "seed {seed}");
    }
}
