//! The ops of gyre's dialects declare their interfaces, and a user's ops gain from theirs.

use gyre_compiler::{Compiler, Context, Program, Source};
use gyre_ir_core::builtin::Unregistered;
use gyre_ir_core::interfaces::{Iterations, LoopLike, LoopRange, RegionBranch, ViewKind};
use gyre_ir_core::parse::ParseOptions;
use gyre_ir_core::types::constraints::{MEMREF, is_memref};
use gyre_ir_core::{Dialect, Type, Unit, ops};

ops! {
    /// The diagonal of a matrix.
    Diagonal = "grid.diagonal"(matrix: MEMREF) -> (result: MEMREF)
        .pure().view_of("matrix", ViewKind::Layout);

    /// Runs its body for each index below a count, in any order.
    Each = "grid.each"(count = Type::INDEX) regions(body).implements(&EACH);

    /// Ends the body.
    End = "grid.end"().terminator();
}

static GRID: Dialect = Dialect::new("grid", &[OPS]);

static EACH: LoopLike = LoopLike {
    iterations: Iterations::Parallel,
    induction_variables: |ir, op| op.regions(ir)[0].entry(ir).unwrap().args(ir),
    ranges: |b, op| {
        let [lower, step] = [0, 1].map(|number| gyre_arith::Constant::index(b, number));
        Some(vec![LoopRange { lower, upper: op.operands(b)[0], step }])
    },
};

fn kernel(body: &str) -> Source {
    let text = format!(
        "!diagonal = memref<4xindex, strided<[5]>>
         gpu.module @kernels {{
           gpu.func @main(%m: memref<4x4xindex>, %n: index, %x: i32) kernel
               attributes {{known_block_size = array<i32: 8, 1, 1>}} {{
             %zero = arith.constant 0 : index
             %one = arith.constant 1 : index
             {body}
             gpu.return
           }}
         }}"
    );
    Source::new("grid.mlir", text)
}

#[test]
fn a_view_and_a_parallel_loop_need_no_lowering() {
    let own = kernel(
        r#"%d = "grid.diagonal"(%m) : (memref<4x4xindex>) -> !diagonal
           "grid.each"(%n) ({
           ^bb0(%i: index):
             memref.store %i, %d[%i] : !diagonal
             "grid.end"() : () -> ()
           }) : (index) -> ()"#,
    );
    let built_in = kernel(
        "%d = memref.reinterpret_cast %m to offset: [0], sizes: [4], strides: [5]
           : memref<4x4xindex> to !diagonal
         scf.forall (%i) in (%n) {
           memref.store %i, %d[%i] : !diagonal
         }",
    );
    let compiler = Compiler::builder().dialects(|all| _ = all.add(&GRID)).build().unwrap();
    let [own, built_in] = [own, built_in].map(|source| compiler.compile_one(&source).unwrap());
    assert_eq!(own.words, built_in.words);
}

#[test]
fn all_threads_reach_a_region_if_its_control_operands_are_uniform() {
    let reduce = "%sum = gpu.all_reduce add %x {} : (i32) -> i32";
    let switch = |selector: &str| {
        format!("scf.index_switch {selector} case 3 {{ {reduce} scf.yield }} default {{}}")
    };
    let repeat = |limit: &str| {
        format!(
            "%again = arith.cmpi ult, {limit}, %one : index
             scf.while : () -> () {{ scf.condition(%again) }} do {{ {reduce} scf.yield }}"
        )
    };
    let compile = |body| Compiler::new().compile(&kernel(&format!("%id = gpu.thread_id x {body}")));
    for uniform in [switch("%n"), repeat("%n")] {
        compile(uniform).unwrap();
    }
    for divergent in [switch("%id"), repeat("%id")] {
        assert!(compile(divergent).unwrap_err().to_string().contains("only some threads"));
    }
}

fn read(text: &str) -> Unit {
    let cx = Context::new(gyre_compiler::registry());
    Program::read(&cx, &Source::new("ops.mlir", text), Default::default()).unwrap().into_unit()
}

#[test]
fn each_loop_has_its_ranges() {
    let Unit { mut ir, root } = read(
        "func.func @f(%n: index) {
           scf.for %i = %n to %n step %n {}
           scf.for unsigned %i = %n to %n step %n {}
           scf.parallel (%i, %j) = (%n, %n) to (%n, %n) step (%n, %n) {}
           scf.forall (%i, %j, %k) in (2, %n, 4) {}
           affine.for %i = 0 to min affine_map<()[n] -> (n, 8)>()[%n] step 2 {}
           return
         }",
    );
    let mut dims = Vec::new();
    for op in Vec::from_iter(root.walk(&ir)) {
        if let Some(&LoopLike { induction_variables, ranges, .. }) = op.interface(&ir) {
            let ranges = ranges(&mut ir.builder_before(op), op);
            dims.push((induction_variables(&ir, op).len(), ranges.map(|ranges| ranges.len())));
        }
    }
    assert_eq!(dims, [(1, Some(1)), (1, None), (2, Some(2)), (3, Some(3)), (1, Some(1))]);
    root.verify(&ir).unwrap();
    assert!(Program::from(Unit { ir, root }).to_string().contains("affine.min"));
}

/// The samples of the dialects' syntax hold each of their ops.
const SAMPLES: [&str; 5] = [
    include_str!("../../dialects/affine/tests/cases/syntax.mlir"),
    include_str!("../../dialects/gpu/tests/cases/syntax.mlir"),
    include_str!("../../dialects/memref/tests/cases/syntax.mlir"),
    include_str!("../../dialects/scf/tests/cases/syntax.mlir"),
    include_str!("../../dialects/vector/tests/cases/syntax.mlir"),
];

#[test]
fn the_ops_of_each_dialect_say_what_they_do_with_memrefs_and_regions() {
    let mut lines = std::collections::BTreeSet::new();
    for sample in SAMPLES {
        let cx = Context::new(gyre_compiler::registry());
        let options = ParseOptions { allow_unregistered: true, ..ParseOptions::default() };
        let program = Program::read(&cx, &Source::new("syntax.mlir", sample), options);
        let Unit { ir, root } = &program.unwrap().into_unit();
        for op in root.walk(ir).filter(|op| !op.is::<Unregistered>(ir)) {
            let is_branch = op.interface::<RegionBranch>(ir).is_some();
            assert_eq!(op.region_flows(ir).is_some(), is_branch, "{}", op.name(ir));
            for operand in op.operand_uses(ir).filter(|it| is_memref(ir, it.value(ir).ty(ir))) {
                let effects = Vec::from_iter(operand.effects(ir).iter_names().map(|flag| flag.0));
                let view = op.view(ir).filter(|view| view.source == operand.value(ir));
                let view = view.map_or(String::new(), |view| format!(", {:?} view", view.kind));
                lines.insert(format!("{}: {effects:?}{view}", op.name(ir)));
            }
        }
    }
    insta::assert_snapshot!(Vec::from_iter(lines).join("\n"));
}

#[test]
fn a_write_to_a_tensor_is_dead_if_it_is_unused() {
    let Unit { ir, root } = &read(
        "func.func @f(%v: vector<4xf32>, %t: tensor<8xf32>, %m: memref<8xf32>, %i: index) {
           %unused = vector.transfer_write %v, %t[%i] : vector<4xf32>, tensor<8xf32>
           vector.transfer_write %v, %m[%i] : vector<4xf32>, memref<8xf32>
           return
         }",
    );
    let writes = root.walk(ir).filter(|op| op.is::<gyre_vector::TransferWrite>(ir));
    assert_eq!(Vec::from_iter(writes.map(|op| op.is_dead(ir))), [true, false]);
}
