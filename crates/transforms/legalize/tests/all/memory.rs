//! Affine ops, calls and buffers.

use gyre_dialect_testing::Tester;
use gyre_ir_core::{Attr, Program, Type, Unit};
use gyre_legalize::{TargetMemory, flatten_buffers, inline_functions, lower_affine};

fn legalize(text: &str) -> String {
    let tester = Tester::new(&[
        gyre_arith::register,
        gyre_func::register,
        gyre_scf::register,
        gyre_memref::register,
        gyre_affine::register,
        gyre_gpu::register,
    ]);
    let Unit { mut ir, root } = tester.read(text).expect("the input is valid").into_unit();
    let module = root.walk(&ir).find_map(|op| op.get(&ir)).expect("there is a gpu.module");
    let memory = TargetMemory {
        local_space: Attr::integer(&ir, Type::I64, 6),
        is_shared: &|_, _| false,
        is_private: &|_, _| false,
        has_length: &|_, _| true,
        extent_attrs: &|_, _| None,
    };
    lower_affine(&mut ir, root);
    inline_functions(&mut ir, module).expect("there is no recursion");
    flatten_buffers(&mut ir, module, &memory).expect("the buffers can be followed");
    root.verify(&ir).expect("the output is valid");
    Program::from(Unit { ir, root }).to_string()
}

#[test]
fn a_view_that_is_passed_to_a_function_becomes_arithmetic() {
    insta::assert_snapshot!(legalize(
        "gpu.module @kernels {
           func.func @clear(%row: memref<?xf32, strided<[1], offset: ?>>, %n: index) {
             %zero = arith.constant 0.0 : f32
             affine.for %j = 0 to %n {
               affine.store %zero, %row[%j mod 4] : memref<?xf32, strided<[1], offset: ?>>
             }
             return
           }
           gpu.func @main(%m: memref<?x?xf32>, %i: index, %n: index) kernel {
             %row = memref.subview %m[%i, 0] [1, %n] [1, 1]
               : memref<?x?xf32> to memref<?xf32, strided<[1], offset: ?>>
             func.call @clear(%row, %n) : (memref<?xf32, strided<[1], offset: ?>>, index) -> ()
             gpu.return
           }
         }"
    ));
}

#[test]
fn an_access_to_a_chosen_buffer_becomes_a_branch() {
    insta::assert_snapshot!(legalize(
        "gpu.module @kernels {
           memref.global constant @table : memref<2x2xi32> = dense<[[1, 2], [3, 4]]>
           gpu.func @main(%given: memref<2x2xi32>, %flag: i1, %i: index) kernel {
             %chosen = scf.if %flag -> memref<2x2xi32> {
               %table = memref.get_global @table : memref<2x2xi32>
               scf.yield %table : memref<2x2xi32>
             } else {
               scf.yield %given : memref<2x2xi32>
             }
             %x = memref.load %chosen[%i, %i] : memref<2x2xi32>
             gpu.return
           }
         }"
    ));
}
