//! Regions of several blocks, with branches from anywhere to anywhere.

use super::arithmetic::{apply, condition, select};
use super::builder::{Builder, Offer, emit};
use super::control::{burn, declare_like, operands_like};
use super::machine::{Action, Machine};
use super::plan::Step;
use super::ranges::number_below;
use super::types::Element::Int;
use super::types::{Value, declared, list, typed};

struct Block {
    actions: Vec<Action>,
    exit: Exit,
}

enum Exit {
    Leave(Vec<Value>),
    /// The selector counts through the edges, and is 0 if there is none.
    Branch(Option<Value>, Vec<Edge>),
}

struct Edge {
    to: usize,
    operands: Vec<Value>,
}

/// A block for each part, and what they do. Those without successors end in `terminator`, whose
/// operands become `results`.
///
/// A block's first argument is fuel. Without any, it takes its first edge, which leads forward.
pub fn graph(
    b: &mut Builder,
    results: &[Value],
    parts: &[Vec<Step>],
    terminator: &str,
) -> impl Fn(&mut Machine) + use<> {
    let successors = Vec::from_iter((0..parts.len()).map(|n| random_edges(b, n, parts.len())));
    let arguments = Vec::from_iter(parts.iter().map(|_| {
        let (fuel, count) = (b.declare(Int(32).scalar()), b.rng.below(results.len() + 1));
        [vec![fuel], declare_like(b, &results[..count])].concat()
    }));
    let (mut blocks, mut scopes) = (Vec::new(), Vec::<Vec<Offer>>::new());
    for (index, steps) in parts.iter().enumerate() {
        let (actions, exit) = b.nested(|b| {
            let fuel = if index == 0 {
                number_below(b, 7)
            } else {
                emit!(b, "^b{index}({}):", declared(&arguments[index]));
                b.scope = scopes[immediate_dominator(&successors, index)].clone();
                arguments[index].iter().for_each(|&argument| b.offer(argument));
                arguments[index][0]
            };
            b.steps(steps);
            scopes.push(b.scope.clone());
            if successors[index].is_empty() {
                let operands = operands_like(b, results);
                emit!(b, "{terminator} {}", typed(&operands));
                return Exit::Leave(operands);
            }
            branch(b, index, fuel, &successors[index], &arguments)
        });
        blocks.push(Block { actions, exit });
    }
    let results = results.to_vec();
    move |machine| {
        let mut block = &blocks[0];
        loop {
            machine.run(&block.actions);
            match &block.exit {
                Exit::Leave(operands) => return machine.pass(operands, &results),
                Exit::Branch(selector, edges) => {
                    let taken = selector.map_or(0, |s| s.ty.element.unsigned(machine.scalar(s)));
                    let edge = &edges[taken as usize];
                    machine.pass(&edge.operands, &arguments[edge.to]);
                    block = &blocks[edge.to];
                }
            }
        }
    }
}

fn random_edges(b: &mut Builder, from: usize, count: usize) -> Vec<usize> {
    if from + 1 == count || (from > 0 && b.rng.one_in(8)) {
        return Vec::new();
    }
    let forward = from + 1 + if b.rng.one_in(2) { b.rng.below(count - from - 1) } else { 0 };
    let others = (0..b.rng.pick(&[0, 1, 1, 1, 2, 3])).map(|_| 1 + b.rng.below(count - 1));
    std::iter::once(forward).chain(others).collect()
}

/// The last earlier block that all paths to `block` pass, or the entry if there is no path.
fn immediate_dominator(successors: &[Vec<usize>], block: usize) -> usize {
    let is_reached_without = |avoided: usize| {
        let (mut seen, mut pending) = (vec![avoided], vec![0]);
        while let Some(next) = pending.pop() {
            if !seen.contains(&next) {
                seen.push(next);
                pending.extend(&successors[next]);
            }
        }
        seen.contains(&block)
    };
    let is_reached = is_reached_without(successors.len());
    (1..block).rev().find(|&other| is_reached && !is_reached_without(other)).unwrap_or(0)
}

fn branch(
    b: &mut Builder,
    from: usize,
    fuel: Value,
    successors: &[usize],
    arguments: &[Vec<Value>],
) -> Exit {
    let (rest, has_fuel) = burn(b, fuel);
    let may_loop = successors.iter().any(|&to| to <= from);
    b.has_open_loop |= may_loop;
    let edges = Vec::from_iter(successors.iter().map(|&to| Edge {
        to,
        operands: [vec![rest], operands_like(b, &arguments[to][1..])].concat(),
    }));
    let targets = edges.iter().map(|edge| format!("^b{}({})", edge.to, typed(&edge.operands)));
    let selector = match &Vec::from_iter(targets)[..] {
        [only] => {
            emit!(b, "cf.br {only}");
            None
        }
        [otherwise, then] => {
            let wish = condition(b);
            let taken = if may_loop { apply(b, "andi", wish, has_fuel) } else { wish };
            emit!(b, "cf.cond_br {taken}, {then}, {otherwise}");
            Some(taken)
        }
        targets => {
            let (wish, zero) = (number_below(b, targets.len()), b.splat(fuel.ty, 0));
            let taken = if may_loop { select(b, has_fuel, wish, zero) } else { wish };
            let default = b.rng.below(targets.len());
            let cases = targets.iter().enumerate().filter(|&(case, _)| case != default);
            let cases = list(cases.map(|(case, target)| format!("{case}: {target}")));
            emit!(b, "cf.switch {taken} : i32, [default: {}, {cases}]", targets[default]);
            Some(taken)
        }
    };
    Exit::Branch(selector, edges)
}
