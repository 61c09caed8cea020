#map = affine_map<(d0)[s0] -> (d0, s0 - 4)>
#map1 = affine_map<(d0) -> (d0 + 4, 100)>
#map2 = affine_map<(d0)[s0] -> (d0 floordiv s0)>
#map3 = affine_map<(d0) -> (d0, 0)>
#map4 = affine_map<()[s0] -> (s0, 9)>
#map5 = affine_map<(d0) -> (d0)>
#set = affine_set<(d0) : (d0 - 2 >= 0)>
#set1 = affine_set<(d0)[s0] : (-d0 + s0 >= 0, d0 mod 2 == 0)>
module {
  func.func @f(%arg0: index, %arg1: memref<?x4xf32>, %arg2: f32, %arg3: memref<f32>) -> f32 {
    %0 = affine.for %arg4 = 0 to %arg0 step 2 iter_args(%arg5 = %arg2) -> (f32) {
      affine.for %arg6 = max #map(%arg4)[%arg0] to min #map1(%arg4) {
        %5 = affine.load %arg1[%arg4 + symbol(%arg0) * 2, (%arg6 - %arg4) mod 4] {note} : memref<?x4xf32>
        affine.store %5, %arg3[] : memref<f32>
        %6 = affine.vector_load %arg1[%arg6, 0] : memref<?x4xf32>, vector<4xf32>
        affine.vector_store %6, %arg1[-%arg4, %arg6 ceildiv 3] : memref<?x4xf32>, vector<4xf32>
        affine.if #set(%arg6) {
        }
      } {note}
      %1 = affine.apply #map2(%arg4)[%arg0]
      %2 = affine.max #map3(%1)
      %3 = affine.min #map4()[%2]
      %4 = affine.if #set1(%1)[%arg0] -> f32 {
        affine.yield %arg5 : f32
      } else {
        affine.yield %arg2 : f32
      }
      affine.yield %4 : f32
    }
    affine.for %arg4 = -4 to #map5(%arg0) {
    }
    return %0 : f32
  }
  func.func @parallel(%arg0: index, %arg1: index, %arg2: i32) {
    %0:2 = affine.parallel (%arg3, %arg4) = (0, max(%arg0, 2)) to (min(%arg0 + 3, symbol(%arg1)), %arg1) step (2, 1) reduce ("addi", "assign") -> (i32, i32) {
      affine.yield %arg2, %arg2 : i32, i32
    }
    affine.parallel () = () to () {
    }
    %1 = affine.linearize_index disjoint [%arg0, %arg1] by (4, %arg0) : index
    %2 = affine.linearize_index [%arg0, %arg1] by (4) : index
    %3:2 = affine.delinearize_index %1 into (%arg0) : index, index
    return
  }
}
