//! Random graphs do the same before and after.

use std::fmt::Write;

use gyre_ir_core::Unit;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::interpreter::trace;
use crate::{lift, read};

/// A block: where it may go, and which of the values in scope it uses.
#[derive(Clone, Debug)]
struct Node {
    targets: Vec<usize>,
    picks: Vec<usize>,
}

/// Most edges lead a little way forward, so that graphs have both joins and nested loops.
fn graph() -> impl Strategy<Value = Vec<Node>> {
    let step = prop_oneof![4 => 1..4isize, 1 => -6..8isize];
    let steps = prop_oneof![1 => Just(0), 3 => Just(1), 8 => Just(2), 2 => 3..6usize]
        .prop_flat_map(move |count| vec(step.clone(), count));
    vec((steps, vec(0..1000usize, 8)), 1..20).prop_map(|nodes| {
        let last = nodes.len();
        let node = |(index, (steps, picks)): (usize, (Vec<isize>, _))| {
            let target = |step| index.saturating_add_signed(step).clamp(1, last);
            Node { targets: steps.into_iter().map(target).collect(), picks }
        };
        let end = Node { targets: vec![], picks: vec![1; 8] };
        nodes.into_iter().enumerate().map(node).chain([end]).collect()
    })
}

/// Which nodes can be reached without passing one.
fn reachable(nodes: &[Node], without: Option<usize>) -> Vec<bool> {
    let (mut seen, mut stack) = (vec![false; nodes.len()], vec![0]);
    while let Some(node) = stack.pop() {
        if Some(node) != without && !std::mem::replace(&mut seen[node], true) {
            stack.extend(&nodes[node].targets);
        }
    }
    seen
}

fn text(nodes: &[Node]) -> String {
    let live = reachable(nodes, None);
    let avoiding = Vec::from_iter((0..nodes.len()).map(|node| reachable(nodes, Some(node))));
    let mut text = String::from("func.func @f(%a0: i32) -> i32 {\n");
    for (name, value) in [("big", 0x2545_f491), ("shift", 15), ("one", 1), ("seven", 7)] {
        writeln!(text, "%{name} = arith.constant {value} : i32").unwrap();
    }
    text += "%b0 = arith.addi %a0, %one : i32\n";
    for (i, Node { targets, picks }) in nodes.iter().enumerate() {
        let dominators = (0..nodes.len()).filter(|&d| d != i && live[i] && !avoiding[d][i]);
        let mut values = vec![format!("%a{i}"), format!("%b{i}")];
        values.extend(dominators.flat_map(|d| ["a", "b", "v"].map(|name| format!("%{name}{d}"))));
        let pick = |index: usize| &values[picks[index % 8] % values.len()];
        let edge =
            |index: usize| format!("^n{}(%v{i}, {} : i32, i32)", targets[index], pick(index));
        if i > 0 {
            writeln!(text, "^n{i}(%a{i}: i32, %b{i}: i32):").unwrap();
        }
        writeln!(
            text,
            "%s{i} = arith.addi %a{i}, {} : i32   %m{i} = arith.muli %s{i}, %big : i32
             %h{i} = arith.shrui %m{i}, %shift : i32   %v{i} = arith.xori %m{i}, %h{i} : i32
             \"test.observe\"(%v{i}, %b{i}) : (i32, i32) -> ()
             %f{i} = arith.andi %v{i}, %seven : i32   %l{i} = arith.andi %v{i}, %one : i32
             %c{i} = arith.cmpi eq, %l{i}, %one : i32",
            pick(7)
        )
        .unwrap();
        text += &match targets.len() {
            0 => format!("return {} : i32\n", pick(0)),
            1 => format!("cf.br {}\n", edge(0)),
            2 => format!("cf.cond_br %c{i}, {}, {}\n", edge(0), edge(1)),
            count => {
                let case = |at: usize| format!(", {}: {}", picks[at] % 8, edge(at % count));
                let cases = String::from_iter((1..count + 2).map(case));
                format!("cf.switch %f{i} : i32, [default: {}{cases}]\n", edge(0))
            }
        };
    }
    text + "}"
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn lifting_keeps_behaviour_and_copies_nothing(nodes in graph()) {
        let text = text(&nodes);
        let (before, after) = (read(&text), lift(&text).unwrap());
        let Unit { ir, root } = &after;
        prop_assert!(root.walk(ir).all(|op| op.edges(ir).is_empty()));
        let live = reachable(&nodes, None).into_iter().filter(|&is_live| is_live).count();
        prop_assert!(root.walk(ir).filter(|op| op.name(ir) == "test.observe").count() <= live);
        for input in 0..6 {
            prop_assert_eq!(trace(&after, input), trace(&before, input), "{}", text);
        }
    }
}
