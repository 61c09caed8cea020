//! Whatever a pattern did, nothing shows of it once it has failed.

use std::fmt::Write;
use std::sync::{Arc, Mutex};

use gyre_dialect_conversion::*;
use gyre_ir_core::print::PrintOptions;
use gyre_ir_core::{Ir, Op, OpKind, Value};
use pretty_assertions::assert_eq;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::mutations::{Contents, Favourite, KINDS, Mutation, mutate};
use crate::toy::*;

const TEXT: &str = "toy.func @f(%a: index {toy.a}, %b: i64, %c: i32) -> index {
      %d, %e = toy.make {first} : index, none
      %f = old.neg %d : index
      toy.take %a, %f, %f, %b : index, index, index, i64
      toy.jump ^left(%f, %b : index, i64), ^right(%c : i32)
    ^left(%g: index, %h: i64):
      %i = old.twice %g : index
      old.scope {
      ^bb0(%j: index, %k: i64):
        %l = old.neg %j : index
        toy.take %l, %i, %k, %e, %a : index, index, i64, none, index
      }
      toy.jump ^left(%i, %h : index, i64), ^right(%c : i32)
    ^right(%m: i32):
      %n = old.neg %a : index
      toy.take %m, %c, %b : i32, i32, i64
      toy.return %n : index
    }";

const RETYPED: &[OpKind] = &[Func::KIND, Return::KIND, Jump::KIND, Take::KIND];

/// All that can be seen of a function. Ops and uses are named by position, not by handle.
fn fingerprint(ir: &Ir, function: Op) -> String {
    let Contents { ops, blocks, values, .. } = Contents::of(ir, function);
    let position = |op: Op| ops.iter().position(|&other| other == op);
    let mut text = function.print(ir, PrintOptions { generic: true, ..PrintOptions::default() });
    for value in values {
        let uses = value.uses(ir).map(|operand| (position(operand.user(ir)), operand.position(ir)));
        _ = writeln!(text, "{:?} {:?}", value.loc(ir), Vec::from_iter(uses));
    }
    for block in blocks {
        let backwards = Vec::from_iter(block.ops_backwards(ir).map(position));
        _ = writeln!(text, "{} {backwards:?}", block.incoming_edges(ir));
        for (index, arg) in block.args(ir).iter().enumerate() {
            assert_eq!(arg.definition(ir), gyre_ir_core::Definition::Arg(block, index));
        }
        assert!(block.ops(ir).is_sorted_by(|a, b| a.is_before(ir, *b)));
    }
    _ = writeln!(text, "{:?}", Vec::from_iter(ops.iter().map(|op| op.loc(ir))));
    _ = writeln!(text, "{} ops", ir.live_ops());
    text
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Failing {
    ByDeclining,
    ByLeavingAnIllegalOp,
}

fn failing_pattern(mutations: &[Mutation], how: Failing) -> ConversionPattern<Narrow> {
    let mutations = mutations.to_vec();
    ConversionPattern::raw(Some(&[old::Twice::KIND]), move |rewriter: Toy, op: Op| {
        let function = op.enclosing::<Func>(rewriter).unwrap();
        if how == Failing::ByLeavingAnIllegalOp {
            // In no block, they are beyond the mutations' reach. The first converts, and has to be
            // undone as well when the second doesn't.
            let input = op.operands(rewriter)[0];
            rewriter.with_point(gyre_ir_core::InsertPoint::Detached, |builder| {
                old::Neg::build(builder, input);
                old::Zeroed::build(builder, input);
            });
        }
        mutations.iter().for_each(|&mutation| _ = mutate(rewriter, *function, op, mutation));
        require!(how == Failing::ByLeavingAnIllegalOp, "changes its mind");
        Ok(())
    })
}

/// Converts everything, but tries `first` before the pattern for `old.twice`. Returns what that
/// pattern saw, and the result.
fn convert_after(first: Option<ConversionPattern<Narrow>>) -> (String, String) {
    let seen = Arc::new(Mutex::new(String::new()));
    let log = Arc::clone(&seen);
    let twice = move |rewriter: Toy, op: old::Twice, new: old::UnaryOperands| -> Outcome<Value> {
        let function = op.enclosing::<Func>(rewriter).unwrap();
        assert_eq!(rewriter.recall(&Favourite), None);
        *log.lock().unwrap() = fingerprint(rewriter, *function);
        Ok(new::Add::build(rewriter, new.input, new.input))
    };
    let setup = first.into_iter().fold(all_but_twice(), Setup::pattern);
    let mut unit = read(TEXT);
    let setup = setup.pattern(ConversionPattern::new(twice));
    setup.run(&mut unit, |conversion, ir, root| conversion.full(ir, root)).unwrap();
    unit.root.verify(&unit.ir).unwrap();
    let seen = seen.lock().unwrap().clone();
    (seen, fingerprint(&unit.ir, unit.root))
}

fn all_but_twice() -> Setup {
    let scope = |rewriter: Toy, op: old::Scope, _: old::ScopeOperands| {
        let (from, to) = (op.body(rewriter), new::Scope::create(rewriter).body(rewriter));
        rewriter.move_blocks(from, gyre_ir_core::BlockPoint::End(to));
        rewriter.convert_region(to).map(|()| [])
    };
    Setup::new().with_bridges().with_neg().retyping(RETYPED).pattern(ConversionPattern::new(scope))
}

fn mutations() -> impl Strategy<Value = Vec<Mutation>> {
    prop::collection::vec((0..KINDS, [0..60usize, 0..60usize, 0..60usize]), 1..12)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_failed_pattern_leaves_no_trace(mutations in mutations()) {
        let undisturbed = convert_after(None);
        for count in 0..=mutations.len() {
            for how in [Failing::ByDeclining, Failing::ByLeavingAnIllegalOp] {
                let disturbed = convert_after(Some(failing_pattern(&mutations[..count], how)));
                assert_eq!(disturbed, undisturbed);
            }
        }
    }

    #[test]
    fn a_failed_conversion_leaves_no_trace(mutations in mutations()) {
        for how in [Failing::ByDeclining, Failing::ByLeavingAnIllegalOp] {
            let setup = all_but_twice().pattern(failing_pattern(&mutations, how));
            let mut unit = read(TEXT);
            let before = fingerprint(&unit.ir, unit.root);
            setup.run(&mut unit, |conversion, ir, root| conversion.full(ir, root)).unwrap_err();
            assert_eq!(fingerprint(&unit.ir, unit.root), before);
            setup.run(&mut unit, |conversion, ir, root| conversion.analyze(ir, root));
            assert_eq!(fingerprint(&unit.ir, unit.root), before);
        }
    }
}

#[test]
fn a_conversion_that_fails_while_it_commits_leaves_no_trace() {
    let forward = |_: Toy, _: old::Twice, new: old::UnaryOperands| Ok(new.input);
    let setup = all_but_twice().pattern(ConversionPattern::new(forward));
    let (mut unit, setup) = (read(TEXT), Setup { converter: Narrow::default(), ..setup });
    let before = fingerprint(&unit.ir, unit.root);
    let result = setup.run(&mut unit, |conversion, ir, root| conversion.full(ir, root));
    assert!(matches!(result, Err(ConversionError::Unresolved(_))));
    assert_eq!(fingerprint(&unit.ir, unit.root), before);
}
