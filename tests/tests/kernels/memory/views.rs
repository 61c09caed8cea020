//! Views, buffers that are chosen at run time, allocations, `affine` and calls.

use gyre_tests::{compile, run};

use super::{assert_refused, file, iota, plain};

const IN_OUT: &str = "(%in: memref<4x16xi32>, %out: memref<8xi32>)";

/// What each invocation computes as `%x` from a matrix that holds 0 to 63.
#[track_caller]
fn each_with(others: &str, body: &str) -> [i32; 8] {
    let body = format!("{body}\nmemref.store %x, %out[%i] : memref<8xi32>");
    let mut out = [0; 8];
    run(&compile(&file("", others, IN_OUT, &body)), [1; 3], &mut [&mut iota::<64>(), &mut out]);
    out
}

#[track_caller]
fn each(body: &str) -> [i32; 8] {
    each_with("", body)
}

#[test]
fn subviews_compose() {
    let body = "%box = memref.subview %in[1, %c1] [3, 8] [1, 2]
          : memref<4x16xi32> to memref<3x8xi32, strided<[16, 2], offset: ?>>
        %column = memref.subview %box[0, %i] [3, 1] [1, 1]
          : memref<3x8xi32, strided<[16, 2], offset: ?>> to memref<3xi32, strided<[16], offset: ?>>
        %x = memref.load %column[%c2] : memref<3xi32, strided<[16], offset: ?>>";
    assert_eq!(each(body), iota().map(|i| 49 + 2 * i));
}

#[test]
fn shapes_are_collapsed_expanded_transposed_and_cast() {
    let body = "%open = memref.cast %in : memref<4x16xi32> to memref<?x?xi32>
        %flat = memref.collapse_shape %open [[0, 1]] : memref<?x?xi32> into memref<?xi32>
        %n = memref.dim %flat, %c0 : memref<?xi32>
        %rows = affine.apply affine_map<(n) -> (n ceildiv 8)>(%n)
        %square = memref.expand_shape %flat [[0, 1]] output_shape [%rows, 8]
          : memref<?xi32> into memref<?x8xi32>
        %turned = memref.transpose %square (a, b) -> (b, a)
          : memref<?x8xi32> to memref<8x?xi32, strided<[1, 8]>>
        %width = memref.dim %turned, %c1 : memref<8x?xi32, strided<[1, 8]>>
        %row = arith.subi %width, %c3 : index
        %x = memref.load %turned[%row, %i] : memref<8x?xi32, strided<[1, 8]>>";
    assert_eq!(each(body), iota().map(|i| 5 + 8 * i));
}

#[test]
fn a_reinterpreted_view_counts_from_the_start_of_the_buffer() {
    let body = "%row = memref.subview %in[2, 0] [1, 16] [1, 1]
          : memref<4x16xi32> to memref<16xi32, strided<[1], offset: 32>>
        %base, %offset, %size, %stride = memref.extract_strided_metadata %row
          : memref<16xi32, strided<[1], offset: 32>> -> memref<i32>, index, index, index
        %again = memref.reinterpret_cast %row to offset: [%offset], sizes: [8], strides: [3]
          : memref<16xi32, strided<[1], offset: 32>> to memref<8xi32, strided<[3], offset: ?>>
        %x = memref.load %again[%i] : memref<8xi32, strided<[3], offset: ?>>";
    assert_eq!(each(body), iota().map(|i| 32 + 3 * i));
}

#[test]
fn a_transfer_stays_inside_its_view() {
    let body = "%part = memref.subview %in[1, 2] [2, %i] [1, 1]
          : memref<4x16xi32> to memref<2x?xi32, strided<[16, 1], offset: 18>>
        %pad = arith.constant 0 : i32
        %v = vector.transfer_read %part[%c1, %c0], %pad
          : memref<2x?xi32, strided<[16, 1], offset: 18>>, vector<4xi32>
        %x = vector.reduction <add>, %v : vector<4xi32> into i32";
    assert_eq!(each(body), [0, 34, 69, 105, 142, 142, 142, 142]);
}

#[test]
fn a_loop_swaps_two_buffers() {
    let body = "%a = memref.alloca() : memref<2xi32>
        %b = memref.alloca() : memref<2xi32>
        %one = arith.constant 1 : i32
        memref.store %one, %a[%c1] : memref<2xi32>
        %last, %sum, %spare = scf.for %k = %c0 to %i step %c1
            iter_args(%from = %a, %s = %one, %to = %b) -> (memref<2xi32>, i32, memref<2xi32>) {
          %v = memref.load %from[%c1] : memref<2xi32>
          %w = arith.addi %v, %v : i32
          memref.store %w, %to[%c1] : memref<2xi32>
          %t = arith.addi %s, %one : i32
          scf.yield %to, %t, %from : memref<2xi32>, i32, memref<2xi32>
        }
        %power = memref.load %last[%c1] : memref<2xi32>
        %x = arith.addi %power, %sum : i32";
    assert_eq!(each(body), iota().map(|i| (1 << i) + i + 1));
}

#[test]
fn a_view_shrinks_in_a_while_loop() {
    let ty = "memref<?xi32, strided<[1], offset: ?>>";
    let body = format!(
        "%all = memref.reinterpret_cast %in to offset: [%c0], sizes: [%i], strides: [1]
          : memref<4x16xi32> to {ty}
        %rest = scf.while (%view = %all) : ({ty}) -> {ty} {{
          %n = memref.dim %view, %c0 : {ty}
          %more = arith.cmpi ugt, %n, %c2 : index
          scf.condition(%more) %view : {ty}
        }} do {{
        ^bb0(%view: {ty}):
          %n = memref.dim %view, %c0 : {ty}
          %m = arith.subi %n, %c2 : index
          %tail = memref.subview %view[2] [%m] [1] : {ty} to {ty}
          scf.yield %tail : {ty}
        }}
        %x = memref.load %rest[%c0] : {ty}"
    );
    assert_eq!(each(&body), [0, 0, 0, 2, 2, 4, 4, 6]);
}

#[test]
fn branches_choose_between_an_argument_a_table_and_a_copy() {
    let table = "memref.global constant @t : memref<4xi32> = dense<[-1, -2, -3, -4]>";
    let body = "%table = memref.get_global @t : memref<4xi32>
        %start = memref.reinterpret_cast %in to offset: [0], sizes: [4], strides: [1]
          : memref<4x16xi32> to memref<4xi32>
        %low = arith.cmpi ult, %i, %c2 : index
        %middle = arith.cmpi ult, %i, %c4 : index
        %either = arith.select %low, %table, %start : memref<4xi32>
        cf.cond_br %middle, ^use(%either : memref<4xi32>), ^copy
      ^copy:
        %own = memref.alloca() : memref<4xi32>
        %column = memref.subview %in[0, %i] [4, 1] [1, 1]
          : memref<4x16xi32> to memref<4xi32, strided<[16], offset: ?>>
        memref.copy %column, %own : memref<4xi32, strided<[16], offset: ?>> to memref<4xi32>
        cf.br ^use(%own : memref<4xi32>)
      ^use(%chosen: memref<4xi32>):
        %x = memref.load %chosen[%c3] : memref<4xi32>";
    assert_eq!(each_with(table, body), [-4, -4, 3, 3, 52, 53, 54, 55]);
}

#[test]
fn affine_maps_round_down_and_bound_loops() {
    let body = "%zero = arith.constant 0 : i32
        %sum = affine.for %k = max affine_map<()[i] -> (i - 5, -3)>()[%i]
            to min affine_map<()[i] -> (2 * i, 9)>()[%i] step 2 iter_args(%s = %zero) -> i32 {
          %v = affine.if affine_set<(k) : (k + 2 >= 0, 6 - k >= 0)>(%k) -> i32 {
            %e = affine.load %in[%k mod 3, %k floordiv 3 + %k ceildiv 2 + %k floordiv 2 + 4]
              : memref<4x16xi32>
            affine.yield %e : i32
          } else {
            affine.yield %zero : i32
          }
          %t = arith.addi %s, %v : i32
          affine.yield %t : i32
        }
        %x = arith.addi %sum, %zero : i32";
    let element = |k: i32| 16 * k.rem_euclid(3) + k.div_euclid(3) + k + 4;
    let steps = |i: i32| ((i - 5).max(-3)..(2 * i).min(9)).step_by(2);
    let sum = |i| steps(i).filter(|k| (-2..=6).contains(k)).map(element).sum::<i32>();
    assert_eq!(each(body), iota().map(sum));
}

#[test]
fn a_function_takes_a_buffer_and_returns_early() {
    let find = "func.func @at(%m: memref<?x16xi32>, %j: index) -> i32 attributes {no_inline} {
          %c0 = arith.constant 0 : index
          %rows = memref.dim %m, %c0 : memref<?x16xi32>
          %inside = arith.cmpi ult, %j, %rows : index
          cf.cond_br %inside, ^yes, ^no
        ^yes:
          %v = memref.load %m[%j, %j] : memref<?x16xi32>
          return %v : i32
        ^no:
          %none = arith.constant -1 : i32
          return %none : i32
        }
        func.func @unused(%m: memref<?xf64>) { return }";
    let body = "%open = memref.cast %in : memref<4x16xi32> to memref<?x16xi32>
        %x = func.call @at(%open, %i) : (memref<?x16xi32>, index) -> i32";
    assert_eq!(each_with(find, body), [0, 17, 34, 51, -1, -1, -1, -1]);
}

#[test]
fn an_argument_keeps_its_static_layout() {
    let words = plain(
        "(%out: memref<8xi32, strided<[2], offset: 1>>)",
        "%x = arith.index_cast %i : index to i32
        memref.store %x, %out[%i] : memref<8xi32, strided<[2], offset: 1>>",
    );
    let mut out = [-1; 17];
    run(&words, [1; 3], &mut [&mut out]);
    assert_eq!(out, iota().map(|at| if at % 2 == 1 { at / 2 } else { -1 }));
}

#[test]
fn what_has_no_lowering_is_refused_with_its_cause() {
    let cycle = "func.func @even() { func.call @odd() : () -> ()  return }
        func.func @odd() { func.call @even() : () -> ()  return }";
    assert_refused(cycle, "()", "func.call @even() : () -> ()", "recursively");
    assert_refused("func.func private @far()", "()", "func.call @far() : () -> ()", "has no body");
    assert_refused("", "()", "%a = memref.alloca(%i) : memref<?xi32>", "dynamic size");
    assert_refused("", "(%a: memref<65536x65536xi32>)", "", "2^31 - 1 elements");
    assert_refused("", "(%a: memref<4294967296xi32>)", "", "32 bits of index");
    let escape = "%a = memref.alloc() : memref<i32>
        scf.for %k = %c0 to %i step %c1 iter_args(%old = %a) -> memref<i32> {
          %new = memref.alloc() : memref<i32>
          scf.yield %new : memref<i32>
        }";
    assert_refused("", "()", escape, "one of its iterations allocates");
    let write = "%g = memref.get_global @g : memref<index>  memref.store %i, %g[] : memref<index>";
    assert_refused("memref.global @g : memref<index> = dense<0>", "()", write, "may change");
}

#[test]
fn an_allocation_may_have_a_bounded_size() {
    let body = "%rest = affine.min affine_map<(i) -> (3, 8 - i)>(%i)
        %result = memref.alloca_scope -> i32 {
          %scratch = memref.alloca(%rest) : memref<?xi32>
          %tile = memref.subview %data[%i] [%rest] [1]
            : memref<8xi32> to memref<?xi32, strided<[1], offset: ?>>
          memref.copy %tile, %scratch : memref<?xi32, strided<[1], offset: ?>> to memref<?xi32>
          %size = memref.dim %scratch, %c0 : memref<?xi32>
          %end = arith.subi %size, %c1 : index
          %last = memref.load %scratch[%end] : memref<?xi32>
          memref.alloca_scope.return %last : i32
        }
        memref.store %result, %out[%i] : memref<8xi32>";
    let mut out = [0; 8];
    let words = plain("(%data: memref<8xi32>, %out: memref<8xi32>)", body);
    run(&words, [1; 3], &mut [&mut iota::<8>(), &mut out]);
    assert_eq!(out, [2, 3, 4, 5, 6, 7, 7, 7]);
}

#[test]
fn a_size_is_bounded_by_a_counter_and_a_thread() {
    let body = "%thread = gpu.thread_id x
        scf.for %k = %c0 to %c4 step %c1 {
          %last = affine.apply affine_map<(t, k) -> (t ceildiv 3 + k floordiv 2)>(%thread, %k)
          %size = arith.addi %last, %c1 : index
          %scratch = memref.alloca(%size) : memref<?xi32>
          scf.for %j = %c0 to %size step %c1 {
            %number = arith.index_cast %j : index to i32
            memref.store %number, %scratch[%j] : memref<?xi32>
          }
          %top = memref.load %scratch[%last] : memref<?xi32>
          memref.store %top, %data[%i] : memref<8xi32>
        }";
    let mut data = [0; 8];
    run(&plain("(%data: memref<8xi32>)", body), [1; 3], &mut [&mut data]);
    assert_eq!(data, [1, 2, 2, 2, 3, 3, 3, 4]);
}
