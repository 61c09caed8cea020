//! Which blocks and values come before which.

use gyre_ir_core::analysis::DominatorTree;

use crate::random::Random;
use crate::toy::{Func, read, refusal};

/// The blocks that can be reached from the first without passing `avoided`.
fn reachable(edges: &[Vec<usize>], avoided: Option<usize>) -> Vec<bool> {
    let (mut seen, mut pending) = (vec![false; edges.len()], vec![0]);
    while let Some(block) = pending.pop() {
        if Some(block) != avoided && !std::mem::replace(&mut seen[block], true) {
            pending.extend(&edges[block]);
        }
    }
    seen
}

#[test]
fn a_block_dominates_those_that_need_it_to_be_reached() {
    for seed in 0..300 {
        let mut random = Random(seed);
        let count = 2 + random.below(10);
        let edges = Vec::from_iter((0..count).map(|_| random.list(3, |r| 1 + r.below(count - 1))));
        let blocks = edges.iter().enumerate().map(|(block, targets)| {
            let targets = Vec::from_iter(targets.iter().map(|target| format!("^b{target}")));
            let end = if targets.is_empty() { "toy.return" } else { "toy.switch" };
            format!("^b{block}: {end} {} {{}}\n", targets.join(", "))
        });
        let unit = read(&format!("toy.func @f() {{ {} }}", String::from_iter(blocks))).into_unit();
        let ir = &unit.ir;
        let body = unit.root.walk(ir).find_map(|op| op.get::<Func>(ir)).unwrap().body(ir);
        let (tree, blocks) = (DominatorTree::new(ir, body), Vec::from_iter(body.blocks(ir)));

        let live = Vec::from_iter((0..count).filter(|&block| reachable(&edges, None)[block]));
        for &a in &live {
            let without = reachable(&edges, Some(a));
            for &b in &live {
                assert_eq!(tree.dominates(blocks[a], blocks[b]), !without[b], "{a} {b} {edges:?}");
            }
        }
    }
}

#[test]
fn a_use_needs_a_definition_on_every_path() {
    let diamond = |left: &str, join: &str| {
        format!(
            "toy.func @f(%c: i1) {{
               %top = toy.constant 1 : i8
               toy.fork %c, ^left, ^join
             ^join:
               toy.scope {{ toy.add {join}, {join} : i8 }}
               toy.return
             ^left:
               %side = toy.add {left}, {left} : i8
               %late = toy.add %top, %top : i8
               toy.jump ^join
             }}"
        )
    };
    read(&diamond("%top", "%top"));
    assert!(refusal(&diamond("%top", "%side")).starts_with("test.mlir:5:28: error"));
    assert!(refusal(&diamond("%late", "%top")).starts_with("test.mlir:8:24: error"));
    assert!(refusal(&diamond("%side", "%top")).starts_with("test.mlir:8:24: error"));
}

#[test]
fn order_is_free_in_a_graph_region_and_in_dead_code() {
    let cycle = "%a = toy.add %b, %b : i8  %b = toy.add %a, %a : i8";
    read(cycle);
    read(&format!("toy.func @f() {{ toy.return ^dead: {cycle} toy.return }}"));
    refusal(&format!("toy.func @f() {{ {cycle} toy.return }}"));
}
