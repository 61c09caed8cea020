//! Random structured programs are valid, and do the same, after they are read and written again.

use std::fmt::Write;

use proptest::collection::vec;
use proptest::prelude::*;

use super::interpreter::trace;
use super::{PREAMBLE, assemble, read, seeded, tool, validate, write};

#[derive(Clone, Debug)]
enum Statement {
    Step,
    Break,
    Continue,
    Return,
    /// A branch out of the loop that has no selection around it.
    BreakIf,
    ContinueIf,
    If(Vec<Statement>, Vec<Statement>),
    Loop(Vec<Statement>, Shape),
    /// A case that doesn't break falls through.
    Switch(Vec<Vec<Statement>>),
}

#[derive(Clone, Copy, Debug)]
struct Shape {
    tests_first: bool,
    tests_last: bool,
    /// Whether its continue construct has a selection.
    has_choice: bool,
}

fn statements() -> impl Strategy<Value = Vec<Statement>> {
    use Statement::*;
    let jump = proptest::sample::select(vec![Break, Continue, Return, BreakIf, ContinueIf]);
    let statement = prop_oneof![Just(Step), jump].prop_recursive(4, 24, 3, |inner| {
        let body = || vec(inner.clone(), 0..4);
        let repeat = |(body, [tests_first, tests_last, has_choice]): (_, [bool; 3])| {
            Loop(body, Shape { tests_first, tests_last, has_choice })
        };
        prop_oneof![
            2 => (body(), body()).prop_map(|(a, b)| If(a, b)),
            2 => (body(), any::<[bool; 3]>()).prop_map(repeat),
            1 => vec(body(), 1..4).prop_map(Switch),
        ]
    });
    vec(statement, 1..4)
}

/// The labels that a statement can jump to.
#[derive(Clone, Copy, Default)]
struct Targets {
    exit: Option<usize>,
    next_round: Option<usize>,
}

#[derive(Default)]
struct Assembly {
    text: String,
    last_id: usize,
}

impl Assembly {
    fn ids<const N: usize>(&mut self) -> [usize; N] {
        self.last_id += N;
        std::array::from_fn(|index| self.last_id - index)
    }

    /// Scrambles the state, observes it, and gives a number below four and a boolean from it.
    fn step(&mut self) -> [usize; 2] {
        let [old, product, new, count, number, test] = self.ids();
        writeln!(
            self.text,
            "%{old} = OpLoad %int %state   %{product} = OpIMul %int %{old} %factor
             %{new} = OpIAdd %int %{product} %thirty   OpStore %state %{new}
             %{count} = OpBitCount %int %{new}
             %{number} = OpShiftRightLogical %int %{new} %thirty
             %{test} = OpULessThan %bool %{number} %two"
        )
        .unwrap();
        [number, test]
    }

    /// Fills the current block and those after it. Unless they jump, they end with a branch.
    fn block(&mut self, statements: &[Statement], targets: Targets, then: usize) {
        for statement in statements {
            let ([number, test], [merge, a, b]) = (self.step(), self.ids());
            let jump = match statement {
                Statement::Break | Statement::BreakIf => targets.exit,
                _ => targets.next_round,
            };
            match (statement, jump) {
                (Statement::Return, _) => return self.line(format!("OpReturnValue %{number}")),
                (Statement::Break | Statement::Continue, Some(to)) => {
                    return self.line(format!("OpBranch %{to}"));
                }
                (Statement::BreakIf | Statement::ContinueIf, Some(to)) => {
                    self.line(format!("OpBranchConditional %{test} %{to} %{merge}"));
                }
                (Statement::If(on_true, on_false), _) => {
                    self.line(format!("OpSelectionMerge %{merge} None"));
                    self.line(format!("OpBranchConditional %{test} %{a} %{b} %{a} = OpLabel"));
                    self.block(on_true, targets, merge);
                    self.line(format!("%{b} = OpLabel"));
                    self.block(on_false, targets, merge);
                }
                (Statement::Loop(body, shape), _) => self.repeat(body, *shape, merge),
                (Statement::Switch(cases), _) => {
                    let mut labels = Vec::from_iter(cases.iter().map(|_| self.ids::<1>()[0]));
                    self.line(format!(
                        "OpSelectionMerge %{merge} None OpSwitch %{number} %{merge}"
                    ));
                    (0..)
                        .zip(&labels)
                        .for_each(|(key, label)| self.line(format!("{key} %{label}")));
                    labels.push(merge);
                    for (case, &[label, next]) in cases.iter().zip(labels.array_windows()) {
                        self.line(format!("%{label} = OpLabel"));
                        self.block(case, Targets { exit: Some(merge), ..targets }, next);
                    }
                }
                _ => continue,
            }
            self.line(format!("%{merge} = OpLabel"));
        }
        self.line(format!("OpBranch %{then}"));
    }

    fn repeat(&mut self, statements: &[Statement], shape: Shape, merge: usize) {
        let [header, body, next_round, latch] = self.ids();
        let branch = |is_tested, test, to| match is_tested {
            true => format!("OpBranchConditional %{test} %{to} %{merge}"),
            false => format!("OpBranch %{to}"),
        };
        self.line(format!("OpBranch %{header} %{header} = OpLabel"));
        let [_, test] = self.step();
        self.line(format!("OpLoopMerge %{merge} %{next_round} None"));
        self.line(format!("{} %{body} = OpLabel", branch(shape.tests_first, test, body)));
        let targets = Targets { exit: Some(merge), next_round: Some(next_round) };
        self.block(statements, targets, next_round);

        self.line(format!("%{next_round} = OpLabel"));
        if shape.has_choice {
            self.block(&[Statement::If(vec![Statement::Step], vec![])], Targets::default(), latch);
            self.line(format!("%{latch} = OpLabel"));
        }
        let [_, test] = self.step();
        self.line(branch(shape.tests_last, test, header));
    }

    fn line(&mut self, line: String) {
        writeln!(self.text, "{line}").unwrap();
    }
}

fn assembly(statements: &[Statement]) -> String {
    let mut assembly = Assembly::default();
    let [end] = assembly.ids();
    assembly.block(statements, Targets::default(), end);
    format!(
        "{PREAMBLE} OpDecorate %f LinkageAttributes \"f\" Export
         %int = OpTypeInt 32 0   %bool = OpTypeBool   %fn = OpTypeFunction %int %int
         %pointer = OpTypePointer Function %int   %factor = OpConstant %int 1664525
         %two = OpConstant %int 2   %thirty = OpConstant %int 30
         %f = OpFunction %int None %fn   %input = OpFunctionParameter %int   %entry = OpLabel
         %state = OpVariable %pointer Function   OpStore %state %input
         {} %{end} = OpLabel   %result = OpLoad %int %state   OpReturnValue %result OpFunctionEnd",
        assembly.text
    )
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn behaviour_and_validity_survive(statements in statements(), with_phis: bool) {
        let mut binary = assemble(&assembly(&statements));
        if with_phis {
            binary = tool("spirv-opt", &["--ssa-rewrite", "-o", "-"], &binary);
        }
        let again = write(&read(&binary).unwrap());
        validate(&again);
        for input in (0..8u32).map(|seed| seed.wrapping_mul(0x9E37_79B9)) {
            prop_assert_eq!(trace(&again, input), trace(&binary, input));
        }
    }
}
