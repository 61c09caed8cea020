//! Folds, patterns, dead code, listeners and limits.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use gyre_ir_core::{Attr, Builder, Change, Ir, Op, Type, Value};
use gyre_rewrite_driver::*;
use insta::assert_snapshot;

use crate::toy::*;

const NEG: &str = "%x = read : i32  %y = neg %x : i32  show %y : i32  end";

fn double_negation(b: &mut Builder, op: Neg) -> Option<Value> {
    Some(op.input(b).defined_by::<Neg>(b)?.input(b))
}

/// A pattern that replaces a negation by a number.
fn becomes(number: i64) -> Pattern {
    Pattern::new(move |b: &mut Builder, _: Neg| {
        let value = Attr::integer(b, Type::I32, number);
        Some(Number::build(b, value))
    })
}

#[test]
fn folds_give_constants_values_or_one_of_each() {
    let body = "%x = read : i32  %one = number 1 : i32  %minus = number -1 : i32
        %zero = add %one, %minus : i32  %same = add %zero, %x : i32  %a, %b = pair %same : i32
        %sum = add %one, %x : i32  %difference = sub %one, %x : i32
        show %a, %b, %sum, %difference : i32, i32, i32, i32  end";
    assert_snapshot!(folded(body), @r"
    %0 = number 0 : i32
    %1 = number 1 : i32
    %2 = read : i32
    %3 = add %2, %1 : i32
    %4 = sub %1, %2 : i32
    show %2, %0, %3, %4 : i32, i32, i32, i32
    end
    ");
    let config = GreedyConfig { order: Order::BottomUp, ..GreedyConfig::default() };
    assert_eq!(rewritten(body, &PatternSet::new(), config), folded(body));
}

#[test]
fn the_highest_benefit_wins_then_the_earliest_then_the_most_specific() {
    let winner = |patterns: [Pattern; 2]| {
        let text = rewritten(NEG, &set(patterns), GreedyConfig::default());
        text.split("number ").nth(1).unwrap()[..1].to_owned()
    };
    let general = || {
        Pattern::for_view(|b: &mut Builder, op: Op| {
            (op.is::<Neg>(b) && becomes(3).apply(b, op)).then_some(())
        })
    };
    assert_eq!(winner([becomes(1), becomes(2)]), "1");
    assert_eq!(winner([becomes(1), becomes(2).with_benefit(Benefit(1))]), "2");
    assert_eq!(winner([general(), becomes(2)]), "2");
    assert_eq!(winner([becomes(2), general().with_benefit(Benefit(1))]), "3");
}

#[test]
fn a_pattern_that_declines_is_undone_and_not_heard_of() {
    let fickle = Pattern::new(|b: &mut Builder, op: Neg| -> Option<()> {
        let input = op.input(b);
        let sum = Add::build(b, input, input);
        b.replace_op(*op, &[sum]);
        None
    });
    let (mut unit, patterns) = (function(NEG), set([fickle]));
    let driver =
        GreedyDriver { patterns: &patterns, folder: None, config: GreedyConfig::default() };
    let mut listener = |_: &Ir, change| panic!("heard of {change:?}");
    let statistics = driver.run_with(&mut unit.ir, unit.root, &mut listener);
    assert_eq!(statistics, Ok(Statistics { iterations: 1, rewrites: 0 }));
    assert_eq!(show(&unit), show(&function(NEG)));
}

#[test]
fn a_listener_hears_what_is_created_modified_and_erased() {
    let (mut unit, patterns) = (function(NEG), set([becomes(7)]));
    let [_, _, _, neg, user, _] = Vec::from_iter(unit.root.walk(&unit.ir))[..] else { panic!() };
    let driver =
        GreedyDriver { patterns: &patterns, folder: None, config: GreedyConfig::default() };
    let mut heard = Vec::new();
    driver.run_with(&mut unit.ir, unit.root, &mut |_: &Ir, change| heard.push(change)).unwrap();
    let number = user.operands(&unit.ir)[0].defining_op(&unit.ir).unwrap();
    heard.retain(|change| !matches!(change, Change::UseDropped(_)));
    use Change::{Created, Erased, Modified, Moved};
    assert_eq!(heard, [Created(number), Modified(user), Erased(neg), Moved(number)]);
}

#[test]
fn a_region_dies_when_its_write_is_moved_out() {
    let hoist = Pattern::new(|b: &mut Builder, op: Show| {
        let scope = op.parent(b).filter(|parent| parent.is::<Scope>(b))?;
        b.move_op(*op, gyre_ir_core::InsertPoint::Before(scope));
        Some(())
    });
    let body = "%x = read : i32  scope { scope { show %x : i32  end } end }  end";
    let left = rewritten(body, &set([hoist]), GreedyConfig::default());
    assert_eq!(left, "%0 = read : i32\nshow %0 : i32\nend");
}

#[test]
fn dead_chains_and_regions_go_in_one_sweep_but_effects_stay() {
    let mut unit = function(
        "%x = read : i32  %y = neg %x : i32  scope { %z = neg %y : i32  end }
         scope { show %x : i32  end }  end",
    );
    let statistics = drive(&mut unit, &PatternSet::new(), GreedyConfig::default()).unwrap();
    assert_eq!(statistics.iterations, 2);
    assert_snapshot!(show(&unit), @r"
    %0 = read : i32
    scope {
      show %0 : i32
      end
    }
    end
    ");
}

#[test]
fn patterns_that_undo_each_other_reach_the_limit() {
    let swap = Pattern::new(|b: &mut Builder, op: Sub| {
        let (lhs, rhs) = (op.lhs(b), op.rhs(b));
        Some(Sub::build(b, rhs, lhs))
    });
    let patterns = set([swap]);
    let mut unit = function("%x = read : i32  %y = sub %x, %x : i32  show %y : i32  end");
    let before = show(&unit);
    let config = GreedyConfig { max_iterations: 3, max_rewrites: Some(5), ..Default::default() };
    let limit = drive(&mut unit, &patterns, config).unwrap_err();
    assert_eq!(limit.to_string(), "still changes after 3 iterations and 15 rewrites");
    assert_eq!(show(&unit), before);

    drive(&mut unit, &patterns, GreedyConfig { max_rewrites: None, ..config }).unwrap_err();
    drive(&mut unit, &patterns, GreedyConfig { max_rewrites: Some(0), ..config }).unwrap_err();
}

#[test]
fn folds_count_as_rewrites_in_either_order() {
    for order in [Order::TopDown, Order::BottomUp] {
        let mut unit = function(
            "%a = number 1 : i32  %b = add %a, %a : i32  %c = add %b, %b : i32  show %c : i32  end",
        );
        let config =
            GreedyConfig { order, max_iterations: 1, max_rewrites: Some(1), ..Default::default() };
        assert_eq!(drive(&mut unit, &PatternSet::new(), config).unwrap_err().0.rewrites, 1);
    }
}

#[test]
fn an_op_is_never_replaced_by_its_own_result() {
    let mut unit = read(
        "%x = toy.neg %y : i32  %y = toy.neg %x : i32  toy.show %x : i32
                         %zero = toy.number 0 : i32  %z = toy.add %z, %zero : i32",
    );
    drive(&mut unit, &set([Pattern::new(double_negation)]), GreedyConfig::default()).unwrap();
    unit.root.verify(&unit.ir).unwrap();
}

#[test]
fn nothing_outside_the_root_changes() {
    let mut unit = function(
        "%x = read : i32  %y = neg %x : i32  scope { %z = neg %y : i32  show %z : i32  end }  end",
    );
    let scope = unit.root.walk(&unit.ir).find(|op| op.is::<Scope>(&unit.ir)).unwrap();
    let patterns = set([Pattern::new(double_negation)]);
    let driver =
        GreedyDriver { patterns: &patterns, folder: None, config: GreedyConfig::default() };
    driver.run(&mut unit.ir, scope).unwrap();
    assert_snapshot!(show(&unit), @r"
    %0 = read : i32
    %1 = neg %0 : i32
    scope {
      show %0 : i32
      end
    }
    end
    ");
}

/// Looking at an op can cost as much as all that it holds.
#[test]
fn an_op_is_not_looked_at_again_for_each_op_that_changes_inside_it() {
    let looks = Arc::new(AtomicUsize::new(0));
    let count = Arc::clone(&looks);
    let look = Pattern::new(move |_: &mut Builder, _: Func| {
        count.fetch_add(1, Relaxed);
        None::<()>
    });
    // Each scope can be marked only once the dead op inside it has gone.
    let mark = Pattern::new(|b: &mut Builder, op: Scope| {
        let is_due = op.first_nested(b)?.is::<Read>(b) && op.discardable(b).is_none();
        is_due.then(|| b.set_attr_named(*op, "marked", Some(Attr::UNIT)))
    });
    let scopes = "scope { %dead = neg %x : i32  read : i32  end }".repeat(1_000);
    let text =
        rewritten(&format!("%x = read : i32 {scopes} end"), &set([look, mark]), Default::default());
    assert_eq!(text.matches("marked").count(), 1_000);
    assert!(looks.load(Relaxed) < 5, "{looks:?}");
}

#[test]
fn an_op_with_regions_is_not_looked_at_again_for_each_result_that_loses_its_use() {
    let looks = Arc::new(AtomicUsize::new(0));
    let count = Arc::clone(&looks);
    let look = Pattern::for_view(move |b: &mut Builder, op: Op| {
        count.fetch_add(usize::from(op.results(b).len() > 1), Relaxed);
        None::<()>
    });
    let users = String::from_iter((0..100).map(|index| format!("neg %x#{index} : i32\n")));
    let types = ["i32"; 100].join(", ");
    let body = format!("%x:100 = \"any.region\"() ({{}}) : () -> ({types}) {users} end");
    assert!(!rewritten(&body, &set([look]), GreedyConfig::default()).contains("neg"));
    assert!(looks.load(Relaxed) < 5, "{looks:?}");
}

#[test]
fn a_long_chain_folds_in_one_sweep() {
    let links = (0..20_000).map(|index| format!("%x{} = add %x{index}, %one : i32\n", index + 1));
    let chain = String::from_iter(links);
    let mut unit = function(&format!(
        "%x0 = number 0 : i32  %one = number 1 : i32 {chain} show %x20000 : i32 end"
    ));
    let config = GreedyConfig { order: Order::BottomUp, max_iterations: 2, ..Default::default() };
    drive(&mut unit, &PatternSet::new(), config).unwrap();
    assert_eq!(show(&unit), "%0 = number 20000 : i32\nshow %0 : i32\nend");
}
