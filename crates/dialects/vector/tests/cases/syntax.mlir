#map = affine_map<(d0, d1) -> (d0, d1)>
#map1 = affine_map<(d0, d1) -> (d1)>
#map2 = affine_map<(d0, d1) -> (d0)>
#map3 = affine_map<(d0, d1) -> (0, d0)>
module {
  func.func @lanes(%arg0: index, %arg1: f32, %arg2: vector<4xf32>, %arg3: vector<2x4xf32>) {
    %0 = vector.extract %arg3[1, %arg0] : f32 from vector<2x4xf32>
    %1 = vector.insert %arg2, %arg3 [1] : vector<4xf32> into vector<2x4xf32>
    %2 = vector.broadcast %arg1 : f32 to vector<2x[4]xf32>
    %3 = vector.from_elements %arg1, %arg1 : vector<2xf32>
    %4:4 = vector.to_elements %arg2 : vector<4xf32>
    %5 = vector.step : vector<4xindex>
    %vscale = vector.vscale
    %6 = vector.extract_strided_slice %arg3 {offsets = [1], sizes = [1], strides = [1]} : vector<2x4xf32> to vector<1x4xf32>
    %7 = vector.insert_strided_slice %3, %arg3 {offsets = [1, 2], strides = [1]} : vector<2xf32> into vector<2x4xf32>
    %8 = vector.shuffle %arg2, %3 [5, -1, 0] : vector<4xf32>, vector<2xf32>
    %9 = vector.interleave %arg2, %arg2 : vector<4xf32> -> vector<8xf32>
    %res1, %res2 = vector.deinterleave %arg2 : vector<4xf32> -> vector<2xf32>
    %10 = vector.transpose %arg3, [1, 0] : vector<2x4xf32> to vector<4x2xf32>
    %11 = vector.shape_cast %arg3 : vector<2x4xf32> to vector<8xf32>
    %12 = vector.bitcast %arg2 : vector<4xf32> to vector<8xi16>
    %13 = vector.fma %arg2, %arg2, %arg2 : vector<4xf32>
    %14 = vector.reduction <add>, %arg2, %arg1 fastmath<reassoc> : vector<4xf32> into f32
    %15 = vector.multi_reduction <maximumf>, %arg3, %arg2 [0] : vector<2x4xf32> to vector<4xf32>
    %16 = vector.contract {indexing_maps = [#map, #map1, #map2], iterator_types = ["parallel", "reduction"], kind = #vector.kind<add>} %arg3, %arg2, %3 : vector<2x4xf32>, vector<4xf32> into vector<2xf32>
    %17 = vector.outerproduct %3, %arg2, %arg3 {kind = #vector.kind<add>} : vector<2xf32>, vector<4xf32>
    %18 = vector.outerproduct %arg2, %arg1 : vector<4xf32>, f32
    %19 = vector.constant_mask [2] : vector<4xi1>
    %20 = vector.create_mask %arg0 : vector<4xi1>
    vector.print %arg2 : vector<4xf32> punctuation <comma>
    vector.print str "done"
    return
  }
  func.func @memory(%arg0: index, %arg1: f32, %arg2: vector<4xf32>, %arg3: vector<4xi32>, %arg4: vector<2x4xf32>, %arg5: vector<4xi1>, %arg6: memref<8x16xf32>, %arg7: memref<?xf32>, %arg8: tensor<4xf32>) {
    %0 = vector.load %arg7[%arg0] : memref<?xf32>, vector<4xf32>
    vector.store %arg4, %arg6[%arg0, %arg0] {alignment = 16 : i64} : memref<8x16xf32>, vector<2x4xf32>
    %1 = vector.maskedload %arg7[%arg0], %arg5, %arg2 : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
    %2 = vector.expandload %arg7[%arg0], %arg5, %arg2 : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
    vector.maskedstore %arg7[%arg0], %arg5, %arg2 : memref<?xf32>, vector<4xi1>, vector<4xf32>
    vector.compressstore %arg7[%arg0], %arg5, %arg2 : memref<?xf32>, vector<4xi1>, vector<4xf32>
    %3 = vector.gather %arg8[%arg0] [%arg3], %arg5, %arg2 : tensor<4xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
    vector.scatter %arg7[%arg0] [%arg3], %arg5, %arg2 : memref<?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32>
    %4 = vector.transfer_read %arg6[%arg0, %arg0], %arg1 {in_bounds = [true]} : memref<8x16xf32>, vector<4xf32>
    %5 = vector.transfer_read %arg6[%arg0, %arg0], %arg1, %arg5 {permutation_map = #map3} : memref<8x16xf32>, vector<2x4xf32>
    %6 = vector.transfer_write %arg2, %arg8[%arg0], %arg5 : vector<4xf32>, tensor<4xf32>
    return
  }
  func.func @masks_and_scans(%arg0: index, %arg1: vector<2x3xi32>, %arg2: vector<2xi32>, %arg3: vector<2x3xi1>, %arg4: memref<2xi32>, %arg5: vector<2xi1>) {
    %dest, %accumulated_value = vector.scan <add>, %arg1, %arg2 {inclusive = true, reduction_dim = 1 : i64} : vector<2x3xi32>, vector<2xi32>
    %0 = vector.mask %arg3 { vector.multi_reduction <add>, %arg1, %arg2 [1] : vector<2x3xi32> to vector<2xi32> } : vector<2x3xi1> -> vector<2xi32>
    %1 = vector.mask %arg3, %arg1 { vector.yield %arg1 : vector<2x3xi32> } : vector<2x3xi1> -> vector<2x3xi32>
    vector.mask %arg5 { vector.transfer_write %arg2, %arg4[%arg0] : vector<2xi32>, memref<2xi32> } : vector<2xi1>
    %2 = vector.type_cast %arg4 : memref<2xi32> to memref<vector<2xi32>>
    return
  }
}
