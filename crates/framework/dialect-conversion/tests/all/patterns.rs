//! Which patterns are applied, and what they can do.

use gyre_dialect_conversion::*;
use gyre_ir_core::builtin::Module;
use gyre_ir_core::{Attr, BlockPoint, Op, Type, Value};
use insta::assert_snapshot;

use crate::toy::*;

const TWICE: &str = "%x = toy.make : i32  %y = old.twice %x : i32  toy.take %y : i32";

fn by_adding(rewriter: Toy, _: old::Twice, new: old::UnaryOperands) -> Outcome<Value> {
    Ok(new::Add::build(rewriter, new.input, new.input))
}

/// `2x = -(-x + -x)`
fn by_negating(rewriter: Toy, _: old::Twice, new: old::UnaryOperands) -> Outcome<Value> {
    let negated = old::Neg::build(rewriter, new.input);
    let sum = new::Add::build(rewriter, negated, negated);
    Ok(old::Neg::build(rewriter, sum))
}

fn both(benefit_of_adding: i16) -> Setup {
    Setup::new()
        .pattern(ConversionPattern::new(by_negating))
        .pattern(ConversionPattern::new(by_adding).with_benefit(Benefit(benefit_of_adding)))
}

#[test]
fn patterns_chain_and_the_first_among_equals_wins() {
    assert_snapshot!(both(0).with_neg().converted(TWICE), @r"
    %0 = toy.make : i32
    %1 = new.neg %0 : i32
    %2 = new.add %1, %1 : i32
    %3 = new.neg %2 : i32
    toy.take %3 : i32
    ");
}

#[test]
fn a_higher_benefit_wins() {
    assert_snapshot!(both(1).with_neg().converted(TWICE), @r"
    %0 = toy.make : i32
    %1 = new.add %0, %0 : i32
    toy.take %1 : i32
    ");
}

#[test]
fn a_pattern_that_leaves_an_illegal_op_gives_way_to_the_next() {
    assert_eq!(both(-1).converted(TWICE), both(1).converted(TWICE));
}

#[test]
fn folding_comes_first_if_its_result_can_be_legal() {
    let text = "%x = toy.make : i32  %y = old.same %x : i32  %z = old.zeroed %y : i32
                toy.take %y, %z : i32, i32";
    let any = |rewriter: Toy, _: old::Unary, new: old::UnaryOperands| {
        Ok(new::Neg::build(rewriter, new.input))
    };
    let setup = Setup { folds: true, ..Setup::new().pattern(ConversionPattern::new(any)) };
    assert_snapshot!(setup.converted(text), @r"
    %0 = toy.make : i32
    %1 = new.number 0 : i32
    toy.take %0, %1 : i32, i32
    ");
    assert_snapshot!(setup.rule::<new::Number>(Rule::ILLEGAL).converted(text), @r"
    %0 = toy.make : i32
    %1 = new.neg %0 : i32
    toy.take %0, %1 : i32, i32
    ");
}

#[test]
fn patterns_that_undo_each_other_end() {
    let back = |rewriter: Toy, _: old::Neg, new: old::UnaryOperands| {
        Ok(old::Twice::build(rewriter, new.input))
    };
    let mut setup = Setup::new();
    setup.patterns.add(by_negating).add(back);
    assert!(setup.refused(TWICE).contains("by_negating declined: it comes from this very pattern"));
}

#[test]
fn a_pattern_recurses_only_if_it_says_so_and_only_so_far() {
    fn count_down(rewriter: Toy, op: old::Twice, new: old::UnaryOperands) -> Outcome<Value> {
        let left = op.attr_named(rewriter, "left").and_then(|left| left.as_int(rewriter)).unwrap();
        let sum = new::Add::build(rewriter, new.input, new.input);
        if left.is_zero() {
            return Ok(sum);
        }
        let next = old::Twice::create(rewriter, sum);
        let left = Attr::integer(rewriter, Type::I64, left.signed() - 1);
        rewriter.set_attr_named(**next, "left", Some(left));
        Ok(next.result(rewriter))
    }
    let text = |left: i64| format!("%x = toy.make : i32  old.twice %x {{left = {left}}} : i32");
    let once = Setup::new().pattern(ConversionPattern::new(count_down));
    assert!(once.refused(&text(2)).contains("comes from this very pattern"));
    let often = Setup::new().pattern(ConversionPattern::new(count_down).with_bounded_recursion());
    assert_eq!(often.converted(&text(2)).matches("new.add").count(), 3);
    assert!(often.refused(&text(-1)).contains("a chain of patterns that is too long"));
}

#[test]
fn a_pattern_can_change_its_op_in_place_but_must_make_it_legal() {
    let setup = |name: &'static str| {
        let rule = Rule::legal_if(|ir, op| has_tag(ir, op, "done"));
        let mark = move |rewriter: Toy, op: Op| {
            tag(rewriter, op, name);
            Ok(())
        };
        Setup::new().rule::<old::Twice>(rule).pattern(ConversionPattern::raw(None, mark))
    };
    assert!(setup("done").converted(TWICE).contains("old.twice %0 {done}"));
    assert!(setup("other").refused(TWICE).contains("lacks 'done'"));
}

#[test]
fn ops_go_with_the_op_around_them_unless_they_are_moved_out() {
    let text = "%x = toy.make : i32  old.scope { old.neg %x : i32 }";
    let erase = |_: Toy, _: old::Scope, _: old::ScopeOperands| Ok([]);
    assert_snapshot!(Setup::new().pattern(ConversionPattern::new(erase)).converted(text), @r"
    %0 = toy.make : i32
    ");

    let erase_then_move = |rewriter: Toy, op: old::Scope, _: old::ScopeOperands| {
        rewriter.erase_on_commit(*op);
        let (from, to) = (op.body(rewriter), new::Scope::create(rewriter).body(rewriter));
        rewriter.move_blocks(from, BlockPoint::End(to));
        Ok(())
    };
    let setup = Setup::new().with_neg().pattern(ConversionPattern::new(erase_then_move));
    assert_snapshot!(setup.converted(text), @r"
    %0 = toy.make : i32
    new.scope {
      %1 = new.neg %0 : i32
    }
    ");
}

#[test]
fn results_can_be_replaced_one_by_one() {
    let forward = |rewriter: Toy, op: old::Twice, new: old::UnaryOperands| {
        let result = op.result(rewriter);
        rewriter.replace_value(result, &[new.input]);
        rewriter.erase_on_commit(**op);
        Ok(())
    };
    assert_snapshot!(Setup::new().pattern(ConversionPattern::new(forward)).converted(TWICE), @r"
    %0 = toy.make : i32
    toy.take %0 : i32
    ");
}

#[test]
fn a_cycle_of_values_is_an_error() {
    let text = "%x = old.same %y : i32  %y = old.same %x : i32";
    let forward = |_: Toy, _: old::Same, new: old::UnaryOperands| Ok(new.input);
    let setup = Setup { folds: true, ..Setup::new().pattern(ConversionPattern::new(forward)) };
    assert!(setup.refused(text).contains("it would replace a value by itself"));
}

#[test]
fn the_top_level_op_is_not_replaced() {
    let setup = Setup::new().rule::<Module>(Rule::ILLEGAL);
    let error = setup.pattern(ConversionPattern::raw(None, retype)).refused("");
    assert!(error.contains("it is the top-level op"), "{error}");
}

#[test]
fn what_is_remembered_lasts_unless_its_pattern_is_undone() {
    #[derive(Clone, PartialEq, Eq, Hash)]
    struct NegationOf(Value);
    impl MemoKey for NegationOf {
        type Value = Value;
    }
    fn spoil(rewriter: Toy, _: old::Neg, new: old::UnaryOperands) -> Outcome {
        rewriter.remember(NegationOf(new.input), new.input);
        decline!("changes its mind")
    }
    fn share(rewriter: Toy, _: old::Neg, new: old::UnaryOperands) -> Outcome<Value> {
        let known = rewriter.recall(&NegationOf(new.input));
        let negation = known.unwrap_or_else(|| new::Neg::build(rewriter, new.input));
        rewriter.remember(NegationOf(new.input), negation);
        Ok(negation)
    }
    let mut setup = Setup::new();
    setup.patterns.add(spoil).add(share);
    let text = "%x = toy.make : i32  %y = old.neg %x : i32  %z = old.neg %x : i32
                toy.take %y, %z : i32, i32";
    assert_snapshot!(setup.converted(text), @r"
    %0 = toy.make : i32
    %1 = new.neg %0 : i32
    toy.take %1, %1 : i32, i32
    ");
}
