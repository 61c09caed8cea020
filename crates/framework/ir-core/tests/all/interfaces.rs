//! What the interfaces of a toy dialect answer.

use gyre_ir_core::interfaces::{OperandEffects, RegionBranch, View, ViewKind};
use gyre_ir_core::types::constraints::ANY;
use gyre_ir_core::{
    Context, Dialect, Effects, Op, OpView, Program, Registry, Source, Type, Unit, Value, ops,
};

ops! {
    /// Values of any types.
    Make = "toy.make"() -> (outputs: [ANY]);

    /// Sums buffers or tensors into others, and may do anything with a log.
    Sum = "toy.sum"(log?: ANY, ins: [ANY], outs: [ANY]) -> (outputs: [ANY])
        .reads_from("ins").destination("outs").updates("outs");

    /// A row of a buffer.
    Row = "toy.row"(index: ANY, matrix: ANY) -> (result: ANY)
        .pure().view_of("matrix", ViewKind::Layout);

    /// A loop, whose body also gets a counter.
    Repeat = "toy.repeat"(count: ANY, inits: [ANY]) -> (outputs: [ANY]) regions(body)
        .implements(&RegionBranch::REPEAT).forwards("inits");

    /// Ends the body.
    Next = "toy.next"(values: [ANY]).terminator().forwards("values");

    /// Ends the body, and doesn't say what becomes of its operands.
    Stop = "toy.stop"(values: [ANY]).terminator();
}

static TOY: Dialect = Dialect::new("toy", &[OPS]);

/// Reads some ops that may use a memref `%m`, a tensor `%t` and an index `%i`, and finds a `V`.
fn read<V: OpView>(text: &str) -> (Unit, Op) {
    let text = format!(
        r#"!m = memref<f32>  !t = tensor<f32>
        %m, %t, %i = "toy.make"() : () -> (!m, !t, index)  {text}"#
    );
    let cx = Context::new(Registry::new().with(|registry| _ = registry.add(&TOY)));
    let program = Program::read(&cx, &Source::new("toy.mlir", text), Default::default());
    let unit = program.unwrap().into_unit();
    let op = unit.root.walk(&unit.ir).find(|op| op.is::<V>(&unit.ir)).unwrap();
    (unit, op)
}

fn sum(operands: &str, sizes: &str, signature: &str) -> (Unit, Op) {
    let results = if signature.ends_with("()") { "" } else { "%r =" };
    let properties = format!("<{{operandSegmentSizes = array<i32: {sizes}>}}>");
    read::<Sum>(&format!(r#"{results} "toy.sum"({operands}) {properties} : {signature}"#))
}

#[test]
fn each_operand_has_the_effects_of_its_group() {
    use OperandEffects as May;
    let (Unit { ir, .. }, op) = sum("%m, %m, %m, %m", "1, 2, 1", "(!m, !m, !m, !m) -> ()");
    let effects = Vec::from_iter(op.operand_uses(&ir).map(|operand| operand.effects(&ir)));
    assert_eq!(effects, [May::all(), May::READ, May::READ, May::READ | May::WRITE]);
    assert_eq!(op.effects(&ir), Effects::Writes);
}

#[test]
fn an_op_on_tensors_has_tied_results_and_no_effects() {
    let (Unit { ir, .. }, op) = sum("%t, %t", "0, 1, 1", "(!t, !t) -> !t");
    let tied = Vec::from_iter(op.tied_results(&ir));
    assert_eq!(tied, [(op.operands(&ir)[1], op.result(&ir))]);
    assert!(op.verify_tied_results(&ir).is_ok());
    assert!(op.is_dead(&ir));
}

#[test]
fn a_memref_has_no_tied_result() {
    let (Unit { ir, .. }, op) = sum("%t, %m", "0, 1, 1", "(!t, !m) -> !m");
    assert_eq!(op.tied_results(&ir).count(), 0);
    assert!(op.verify_tied_results(&ir).is_err());
    assert!(!op.is_dead(&ir));
}

#[test]
fn a_view_captures_its_source_and_reads_nothing() {
    let (Unit { ir, .. }, op) = read::<Row>(r#"%row = "toy.row"(%i, %m) : (index, !m) -> !m"#);
    let source = op.operand_uses(&ir).last().unwrap();
    let view = View { source: source.value(&ir), result: op.result(&ir), kind: ViewKind::Layout };
    assert_eq!(op.view(&ir), Some(view));
    assert_eq!(source.effects(&ir), OperandEffects::CAPTURE);
}

fn repeat(terminator: &str) -> (Unit, Op) {
    read::<Repeat>(&format!(
        r#"%end = "toy.repeat"(%i, %m) ({{
        ^bb0(%counter: index, %carried: !m):
          %next = "toy.make"() : () -> !m
          "{terminator}"(%next) : (!m) -> ()
        }}) : (index, !m) -> !m"#
    ))
}

#[test]
fn a_loop_passes_values_to_its_last_arguments_and_its_results() {
    let (Unit { ir, .. }, op) = repeat("toy.next");
    let body = op.regions(&ir)[0].entry(&ir).unwrap();
    let [init, next] = [op, body.last(&ir).unwrap()].map(|op| op.forwarded_operands(&ir)[0]);
    let [carried, end] = [body.args(&ir)[1], op.result(&ir)];
    let flows = op.region_flows(&ir).unwrap();
    let pairs: Vec<(Value, Value)> = flows.iter().map(|flow| (flow.from, flow.to)).collect();
    assert_eq!(pairs, [(init, carried), (init, end), (next, carried), (next, end)]);
    assert!(op.control_operands(&ir).map(|value| value.ty(&ir)).eq([Type::INDEX]));
    assert!(RegionBranch::REPEAT.may_continue(&ir, op));
    assert!(!RegionBranch::ONE_OF.may_continue(&ir, op));
}

#[test]
fn there_are_no_flows_if_a_terminator_declares_none() {
    let (Unit { ir, .. }, op) = repeat("toy.stop");
    assert_eq!(op.region_flows(&ir), None);
}
