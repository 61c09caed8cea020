//! Converted types, signatures and materializations.

use gyre_dialect_conversion::*;
use gyre_ir_core::{Op, OpKind, Type, Value};
use insta::assert_snapshot;
use smallvec::smallvec;

use crate::toy::*;

const ALL: &[OpKind] = &[Func::KIND, Return::KIND, Jump::KIND, Scope::KIND, Make::KIND, Take::KIND];

#[test]
fn a_type_becomes_one_several_or_none() {
    let text = "%x:4 = toy.make : index, i64, none, f32
                toy.take %x#3, %x#2, %x#1, %x#0 : f32, none, i64, index";
    assert_snapshot!(Setup::new().retyping(ALL).converted(text), @r"
    %0:4 = toy.make : i32, i32, i32, f32
    toy.take %0#3, %0#1, %0#2, %0#0 : f32, i32, i32, i32
    ");
}

#[test]
fn an_adaptor_has_a_list_per_operand_or_else_declines() {
    fn halves(rewriter: Toy, op: old::Neg, new: old::UnaryOperands<&[Value]>) -> Outcome {
        let halves = Vec::from_iter(new.input.iter().map(|&half| new::Neg::build(rewriter, half)));
        rewriter.replace_op_with_many(**op, [halves]);
        Ok(())
    }
    let text = "%x = toy.make : i64  %y = old.neg %x : i64  toy.take %y : i64";
    let setup = Setup::new().retyping(ALL).with_neg();
    assert!(setup.refused(text).contains("can't handle i64, which doesn't become one type"));
    assert_snapshot!(setup.pattern(ConversionPattern::one_to_many(halves)).converted(text), @r"
    %0:2 = toy.make : i32, i32
    %1 = new.neg %0#0 : i32
    %2 = new.neg %0#1 : i32
    toy.take %1, %2 : i32, i32
    ");
}

#[test]
fn an_op_is_not_retyped_beyond_its_declaration() {
    let setup = Setup::new().retyping(ALL).pattern(ConversionPattern::raw(None, retype));
    let error = setup.refused("%x = toy.make : i64  old.neg %x : i64");
    assert!(error.contains("can't take 2 values for 'input'"), "{error}");
}

#[test]
fn functions_regions_and_blocks_get_new_signatures() {
    let text = "toy.func @declared(none, index) -> (i64 {toy.b})
        toy.func @f(%x: none {toy.gone}, %y: i64 {toy.a}, %z: index) -> (i64, none) {
          toy.scope { ^bb0(%inner: i64): toy.take %inner, %z : i64, index }
          toy.jump ^next(%y, %z : i64, index), ^end(%x : none)
        ^next(%p: i64, %q: index):
          toy.jump ^next(%p, %q : i64, index), ^end(%x : none)
        ^end(%r: none):
          toy.return %y, %r : i64, none
        }";
    assert_snapshot!(Setup::new().retyping(ALL).converted(text), @r"
    toy.func @declared(i32) -> (i32 {toy.b}, i32 {toy.b})
    toy.func @f(%arg0: i32 {toy.a}, %arg1: i32 {toy.a}, %arg2: i32) -> (i32, i32) {
      toy.scope {
      ^bb0(%arg3: i32, %arg4: i32):
        toy.take %arg3, %arg4, %arg2 : i32, i32, i32
      }
      toy.jump ^bb1(%arg0, %arg1, %arg2 : i32, i32, i32), ^bb2
    ^bb1(%0: i32, %1: i32, %2: i32):  // 2 preds: ^bb0, ^bb1
      toy.jump ^bb1(%0, %1, %2 : i32, i32, i32), ^bb2
    ^bb2:  // 2 preds: ^bb0, ^bb1
      toy.return %arg0, %arg1 : i32, i32
    }
    ");
}

#[test]
fn an_argument_can_be_replaced_and_others_added() {
    let rework = |rewriter: Toy, op: Op| {
        let block = op.regions(rewriter)[0].entry(rewriter).unwrap();
        let outside = Make::create(rewriter, &[Type::F32]).result(rewriter);
        let conversions = [
            ArgConversion::Replaced(smallvec![outside]),
            ArgConversion::Types(smallvec![Type::I32]),
        ];
        rewriter.apply_signature(block, &conversions, &[Type::I1]);
        tag(rewriter, op, "done");
        Ok(())
    };
    let setup = Setup::new().rule::<Scope>(Rule::legal_if(|ir, op| has_tag(ir, op, "done")));
    let text = "toy.scope { ^bb0(%x: f32, %y: i32): toy.take %x, %y : f32, i32 }";
    assert_snapshot!(setup.pattern(ConversionPattern::raw(None, rework)).converted(text), @r"
    %0 = toy.make : f32
    toy.scope {
    ^bb0(%arg0: i32, %arg1: i1):
      toy.take %0, %arg0 : f32, i32
    } {done}
    ");
}

#[test]
fn one_materialization_serves_all_users_on_each_side() {
    let text = "%x = toy.make : index  %y = old.neg %x : index  %z = old.neg %y : index
                old.neg %x : index  toy.take %z, %z : index, index";
    assert_snapshot!(Setup::new().with_neg().with_bridges().converted(text), @r"
    %0 = toy.make : index
    %1 = toy.bridge %0 : index to i32 {Target}
    %2 = new.neg %1 : i32
    %3 = new.neg %2 : i32
    %4 = toy.bridge %3 : i32 to index {Source}
    %5 = new.neg %1 : i32
    toy.take %4, %4 : index, index
    ");
}

#[test]
fn arguments_are_materialized_only_if_they_are_needed() {
    let text = "toy.func @f(%x: index, %y: i64, %z: none, %unused: index) {
          toy.take %x, %y, %z : index, i64, none
          toy.return
        }";
    assert_snapshot!(Setup::new().retyping(&[Func::KIND]).with_bridges().converted(text), @r"
    toy.func @f(%arg0: i32, %arg1: i32, %arg2: i32, %arg3: i32) {
      %0 = toy.bridge %arg1, %arg2 : i32, i32 to i64 {Argument}
      %1 = toy.bridge %arg0 : i32 to index {Argument}
      %2 = toy.bridge to none {Argument}
      toy.take %1, %0, %2 : index, i64, none
      toy.return
    }
    ");
}

#[test]
fn a_use_that_is_converted_before_its_definition_needs_no_materialization() {
    let text = "toy.func @f() {
          toy.jump ^define
        ^use:
          toy.take %x, %y : index, i64
          toy.return
        ^define:
          %x, %y = toy.make : index, i64
          toy.jump ^use
        }";
    assert_snapshot!(Setup::new().retyping(ALL).converted(text), @r"
    toy.func @f() {
      toy.jump ^bb2
    ^bb1:  // pred: ^bb2
      toy.take %0#0, %0#1, %0#2 : i32, i32, i32
      toy.return
    ^bb2:  // pred: ^bb0
      %0:3 = toy.make : i32, i32, i32
      toy.jump ^bb1
    }
    ");
}

#[test]
fn replacements_from_several_blocks_are_joined_where_all_are_defined() {
    let join = |rewriter: Toy, op: Op| {
        let halves = op.operands(rewriter).to_vec();
        rewriter.replace_op_with_many(op, [halves]);
        Ok(())
    };
    let text = "toy.func @f(%arg: i32) {
          toy.jump ^first
        ^second:
          %y = toy.make : i32
          %p = \"any.join\"(%y, %x) : (i32, i32) -> i64
          %q = \"any.join\"(%x, %arg) : (i32, i32) -> i64
          toy.take %p, %q : i64, i64
          toy.return
        ^first:
          %x = toy.make : i32
          toy.jump ^second
        }";
    let setup = Setup::new().with_bridges().pattern(ConversionPattern::raw(None, join));
    assert_snapshot!(setup.converted(text), @r"
    toy.func @f(%arg0: i32) {
      toy.jump ^bb2
    ^bb1:  // pred: ^bb2
      %0 = toy.make : i32
      %1 = toy.bridge %0, %2 : i32, i32 to i64 {Source}
      toy.take %1, %3 : i64, i64
      toy.return
    ^bb2:  // pred: ^bb0
      %2 = toy.make : i32
      %3 = toy.bridge %2, %arg0 : i32, i32 to i64 {Source}
      toy.jump ^bb1
    }
    ");
}

#[test]
fn many_uses_and_many_blocks_convert() {
    let block = |index: usize| {
        format!(
            "^b{index}(%a{index}: i64): toy.take %x : index  toy.jump ^b{}(%a{index} : i64)\n",
            index + 1
        )
    };
    let text = format!(
        "toy.func @f(%x: index, %y: i64) {{ toy.jump ^b0(%y : i64) {}
         ^b10000(%z: i64): toy.return }}",
        String::from_iter((0..10_000).map(block)),
    );
    let converted = Setup::new().retyping(ALL).converted(&text);
    assert_eq!(converted.matches("toy.take %arg0 : i32").count(), 10_000);
}
