//! Targets, and the three ways to run a conversion.

use gyre_dialect_conversion::*;
use gyre_ir_core::builtin::Module;
use gyre_ir_core::{BlockPoint, InsertPoint, Ir, Op, Value};
use insta::assert_snapshot;

use crate::toy::*;

const NEG: &str = "%x = toy.make : i32  %y = old.neg %x : i32";

fn names(ir: &Ir, ops: Vec<Op>) -> Vec<&str> {
    ops.into_iter().map(|op| op.name(ir)).collect()
}

#[test]
fn the_most_specific_rule_decides() {
    let unit =
        read("%x = toy.make : i32  old.neg %x : i32  old.same %x : i32  \"a.b\"() : () -> ()");
    let verdicts = |target: &ConversionTarget| {
        Vec::from_iter(unit.root.walk(&unit.ir).skip(1).map(|op| target.legality(&unit.ir, op)))
    };
    use Legality::{Illegal, Legal, Unknown};
    let target = ConversionTarget::new().op::<old::Neg>(Rule::LEGAL);
    assert_eq!(verdicts(&target), [Unknown, Legal, Unknown, Unknown]);
    let target = target.dialect(&old::DIALECT, Rule::ILLEGAL);
    assert_eq!(verdicts(&target), [Unknown, Legal, Illegal(None), Unknown]);
    let target = target.unknown_ops(Rule::LEGAL);
    assert_eq!(verdicts(&target), [Legal, Legal, Illegal(None), Legal]);
    let target = target.op::<old::Unary>(Rule::legal_if(|_, _| Err("is old".into())));
    let is_old = Illegal(Some("is old".into()));
    assert_eq!(verdicts(&target), [Legal, is_old.clone(), is_old, Legal]);
}

#[test]
fn a_legal_op_is_not_converted() {
    let tagged = Rule::legal_if(|ir, op| has_tag(ir, op, "keep"));
    let text = "%x = toy.make : i32  old.neg %x {keep} : i32  old.neg %x : i32";
    assert_snapshot!(Setup::new().with_neg().rule::<old::Neg>(tagged).converted(text), @r"
    %0 = toy.make : i32
    %1 = old.neg %0 {keep} : i32
    %2 = new.neg %0 : i32
    ");
}

#[test]
fn a_recursively_legal_op_covers_what_it_holds_while_it_is_legal() {
    let rule = Rule::legal_if(|ir, op| has_tag(ir, op, "keep")).recursively();
    let mut setup = Setup::new().with_neg().rule::<new::Scope>(rule).pattern(
        ConversionPattern::new(|rewriter: Toy, op: new::Scope, _| {
            let (body, at) = (op.body(rewriter).entry(rewriter).unwrap(), rewriter.at);
            rewriter.inline_converted_block(body, &[], at).map(|()| [])
        }),
    );
    setup.folds = true;
    let text = "%x = toy.make : i32
        new.scope { toy.scope { old.neg %x : i32  old.same %x : i32 } } {keep}
        new.scope { old.neg %x : i32 }";
    assert_snapshot!(setup.converted(text), @r"
    %0 = toy.make : i32
    new.scope {
      toy.scope {
        %2 = old.neg %0 : i32
        %3 = old.same %0 : i32
      }
    } {keep}
    %1 = new.neg %0 : i32
    ");
}

#[test]
fn ops_that_a_pattern_puts_into_a_recursively_legal_op_stay() {
    fn scope(rewriter: Toy, op: old::Scope, _: old::ScopeOperands) -> Outcome<[Value; 0]> {
        let (from, to) = (op.body(rewriter), new::Scope::create(rewriter).body(rewriter));
        rewriter.move_blocks(from, BlockPoint::End(to));
        let block = to.entry(rewriter).unwrap();
        let value = block.last(rewriter).unwrap().result(rewriter);
        rewriter.with_point(InsertPoint::End(block), |builder| old::Neg::build(builder, value));
        Ok([])
    }
    let setup = Setup::new().with_neg().rule::<new::Scope>(Rule::LEGAL.recursively());
    let text = "%x = toy.make : i32  old.scope { old.twice %x : i32 }";
    assert_snapshot!(setup.pattern(ConversionPattern::new(scope)).converted(text), @r"
    %0 = toy.make : i32
    new.scope {
      %1 = old.twice %0 : i32
      %2 = old.neg %1 : i32
    }
    ");
}

#[test]
fn only_a_full_conversion_insists_on_unknown_ops() {
    let text = format!("{NEG}  old.twice %y : i32");
    let target = ConversionTarget::new().op::<Module>(Rule::LEGAL).op::<new::Neg>(Rule::LEGAL);
    let setup = Setup { target, ..Setup::new().with_neg() };
    assert!(setup.refused(&text).contains("can't convert 'toy.make': no pattern converts it"));

    let mut unit = read(&text);
    let remaining = setup.run(&mut unit, |conversion, ir, root| conversion.partial(ir, root));
    assert_eq!(names(&unit.ir, remaining.unwrap()), ["toy.make", "old.twice"]);
    assert_snapshot!(show(&unit), @r"
    %0 = toy.make : i32
    %1 = new.neg %0 : i32
    %2 = old.twice %1 : i32
    ");
}

#[test]
fn a_partial_conversion_insists_on_illegal_ops() {
    let mut unit = read(NEG);
    let result = Setup::new().run(&mut unit, |conversion, ir, root| conversion.partial(ir, root));
    assert!(matches!(result, Err(ConversionError::Illegal(_))));
}

#[test]
fn an_analysis_lists_what_could_be_legal_and_changes_nothing() {
    let mut unit = read(&format!("{NEG}  %z = old.twice %y : i32  old.neg %z : i32"));
    let before = show(&unit);
    let setup = Setup::new().with_neg();
    let ops = setup.run(&mut unit, |conversion, ir, root| conversion.analyze(ir, root));
    assert_eq!(names(&unit.ir, ops), ["builtin.module", "toy.make", "old.neg", "old.neg"]);
    assert_eq!(show(&unit), before);
}
