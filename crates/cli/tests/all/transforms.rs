//! What the passes that know no dialect must leave alone in the real ones.

use gyre_ir_core::Traits;

use crate::opt::opt;

const MERGE_BLOCKS: &str = "--canonicalize=region-simplify=aggressive";

/// A function whose two branches run `op` on different values.
fn diamond(op: &str) -> String {
    let [first, second] = ["%a", "%b"].map(|input| op.replace("%in", input));
    format!(
        "func.func private @callee(i32) -> i32
         func.func @f(%c: i1, %a: i32, %b: i32) -> i32 {{
           cf.cond_br %c, ^first, ^second
         ^first:
           %x = {first}
           return %x : i32
         ^second:
           %y = {second}
           return %y : i32
         }}"
    )
}

#[test]
fn blocks_with_convergent_ops_stay_apart() {
    let returns = |op| opt(&[MERGE_BLOCKS], diamond(op)).text().matches("return").count();
    assert_eq!(returns("arith.muli %in, %in : i32"), 1);
    for op in [
        "gpu.subgroup_reduce add %in : (i32) -> i32",
        "gpu.subgroup_broadcast %in, first_active_lane : i32",
        "spirv.GroupNonUniformIAdd <Subgroup> <Reduce> %in : i32 -> i32",
        "func.call @callee(%in) : (i32) -> i32",
    ] {
        assert_eq!(returns(op), 2, "{op}");
    }
}

#[test]
fn every_collective_op_is_convergent() {
    let words = [
        "Group",
        "Subgroup",
        "ControlBarrier",
        "ImplicitLod",
        "gpu.barrier",
        "all_reduce",
        "subgroup_reduce",
    ];
    let registry = gyre_compiler::registry();
    let dialects = registry.dialects().into_iter().filter(|dialect| dialect.name != "linalg");
    let kinds = dialects.flat_map(|dialect| dialect.kinds());
    let collective = Vec::from_iter(kinds.filter(|it| words.iter().any(|w| it.name().contains(w))));
    assert!(collective.len() > 50);
    for kind in collective {
        assert!(kind.has(Traits::CONVERGENT), "{}", kind.name());
    }
}

#[test]
fn a_convergent_op_is_reused_only_within_its_block() {
    let product = "gpu.subgroup_mma_compute %a, %b, %c : !a, !b -> !c";
    let text = format!(
        r#"!a = !gpu.mma_matrix<16x16xf16, "AOp">
        !b = !gpu.mma_matrix<16x16xf16, "BOp">
        !c = !gpu.mma_matrix<16x16xf16, "COp">
        func.func @f(%p: i1, %a: !a, %b: !b, %c: !c) -> (!c, !c, !c) {{
          %x = {product}
          %y = {product}
          %z = scf.if %p -> !c {{ %w = {product} scf.yield %w : !c }} else {{ scf.yield %c : !c }}
          return %x, %y, %z : !c, !c, !c
        }}"#
    );
    assert_eq!(opt(&["--cse"], text).text().matches("mma_compute").count(), 2);
}

#[test]
fn an_operand_that_must_be_fixed_does_not_become_a_block_argument() {
    let text = "func.func @f(%c: i1, %m: memref<8xi1>, %a: index, %b: index) {
      scf.execute_region {
        cf.cond_br %c, ^first, ^second
      ^first:
        affine.store %c, %m[symbol(%a)] : memref<8xi1>
        scf.yield
      ^second:
        affine.store %c, %m[symbol(%b)] : memref<8xi1>
        scf.yield
      }
      return
    }";
    assert_eq!(opt(&[MERGE_BLOCKS], text).text().matches("affine.store").count(), 2);
}

#[test]
fn an_affine_symbol_does_not_move_into_a_branch() {
    let branches = |store: &str| {
        let text = format!(
            "func.func @f(%c: i1, %m: memref<8xindex>, %i: index) {{
              %r = scf.if %c -> index {{
                %x = memref.load %m[%i] : memref<8xindex>
                scf.yield %x : index
              }} else {{
                scf.yield %i : index
              }}
              scf.if %c {{ {store} : memref<8xindex> }}
              return
            }}"
        );
        opt(&["--canonicalize"], text).text().matches("scf.if").count()
    };
    assert_eq!(branches("affine.store %i, %m[symbol(%r)]"), 2);
    assert_eq!(branches("memref.store %i, %m[%r]"), 1);
}

#[test]
fn a_step_that_folds_to_zero_leaves_a_valid_loop() {
    let text = "func.func @f(%n: index, %m: memref<index>) {
      %zero = arith.subi %n, %n : index
      scf.parallel (%i) = (%n) to (%n) step (%zero) { memref.store %i, %m[] : memref<index> }
      return
    }";
    assert!(opt(&["--canonicalize"], text).text().contains("ub.poison : index"));
}

#[test]
fn attributes_are_printed_where_mlir_reads_them() {
    insta::assert_snapshot!(opt(&[], include_str!("../cases/annotated.mlir")).text());
}
