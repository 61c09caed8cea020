#map = affine_map<(d0, d1, d2) -> (d2, d0)>
#map1 = affine_map<(d0, d1, d2) -> (d2)>
#map2 = affine_map<(d0, d1, d2) -> (d0, d1)>
#map3 = affine_map<(d0, d1, d2) -> (d2, d1)>
#map4 = affine_map<(d0, d1) -> (d1)>
#map5 = affine_map<(d0, d1) -> (d0, d1)>
#map6 = affine_map<(d0) -> (d0)>
module {
  func.func @ops(%arg0: tensor<4x4xf32>, %arg1: tensor<4xf32>, %arg2: memref<4x4xf32>, %arg3: f32, %arg4: tensor<4x4xi8>, %arg5: tensor<1x4x4xf32>, %arg6: tensor<1x4x4xf32>, %arg7: tensor<2x2x2x2xf32>, %arg8: tensor<4x4xi1>) {
    %mapped = linalg.map { arith.addf } ins(%arg0, %arg0 : tensor<4x4xf32>, tensor<4x4xf32>) outs(%arg0 : tensor<4x4xf32>) {foo}
    %mapped_0 = linalg.map ins(%arg0 : tensor<4x4xf32>) outs(%arg0 : tensor<4x4xf32>) {foo} (%in: f32, %init: f32) {
      linalg.yield %arg3 : f32
    }
    %mapped_1 = linalg.map outs(%arg0 : tensor<4x4xf32>) (%init: f32) {
      linalg.yield %arg3 : f32
    }
    %mapped_2 = linalg.map { arith.addf {fastmath = #arith.fastmath<fast>} } ins(%arg0, %arg0 : tensor<4x4xf32>, tensor<4x4xf32>) outs(%arg0 : tensor<4x4xf32>)
    %reduced = linalg.reduce { arith.subf } ins(%arg0 : tensor<4x4xf32>) outs(%arg1 : tensor<4xf32>) dimensions = [1] {foo}
    %reduced_3 = linalg.reduce ins(%arg0 : tensor<4x4xf32>) outs(%arg1 : tensor<4xf32>) dimensions = [1] {foo} (%in: f32, %init: f32) {
      linalg.yield %arg3 : f32
    }
    %transposed = linalg.transpose ins(%arg0 : tensor<4x4xf32>) outs(%arg0 : tensor<4x4xf32>) permutation = [1, 0] {foo}
    %broadcasted = linalg.broadcast ins(%arg1 : tensor<4xf32>) outs(%arg0 : tensor<4x4xf32>) dimensions = [0]
    linalg.transpose ins(%arg2 : memref<4x4xf32>) outs(%arg2 : memref<4x4xf32>) permutation = [1, 0]
    %0 = linalg.matmul ins(%arg4, %arg4 : tensor<4x4xi8>, tensor<4x4xi8>) outs(%arg0 : tensor<4x4xf32>) -> tensor<4x4xf32>
    %1 = linalg.matmul indexing_maps = [#map, #map1, #map2] {cast = #linalg.type_fn<cast_unsigned>} ins(%arg4, %arg1 : tensor<4x4xi8>, tensor<4xf32>) outs(%arg0 : tensor<4x4xf32>) -> tensor<4x4xf32>
    %2 = linalg.contract indexing_maps = [#map, #map3, #map2] {cast = #linalg.type_fn<cast_signed>} ins(%arg8, %arg8 : tensor<4x4xi1>, tensor<4x4xi1>) outs(%arg8 : tensor<4x4xi1>) -> tensor<4x4xi1>
    %3 = linalg.elementwise kind=#linalg.elementwise_kind<add> {foo} ins(%arg0, %arg0 : tensor<4x4xf32>, tensor<4x4xf32>) outs(%arg0 : tensor<4x4xf32>) -> tensor<4x4xf32>
    %4 = linalg.elementwise kind=#linalg.elementwise_kind<exp> indexing_maps = [#map4, #map5] ins(%arg1 : tensor<4xf32>) outs(%arg0 : tensor<4x4xf32>) -> tensor<4x4xf32>
    %5 = linalg.conv_1d_nwc_wcf {dilations = dense<1> : vector<1xi64>, strides = dense<1> : tensor<1xi64>} ins(%arg5, %arg6 : tensor<1x4x4xf32>, tensor<1x4x4xf32>) outs(%arg5 : tensor<1x4x4xf32>) -> tensor<1x4x4xf32>
    %6 = linalg.fill ins(%arg3 : f32) outs(%arg0 : tensor<4x4xf32>) -> tensor<4x4xf32>
    %7 = linalg.softmax {foo} dimension(1) ins(%arg0 : tensor<4x4xf32>) outs(%arg0 : tensor<4x4xf32>) -> tensor<4x4xf32>
    %pack = linalg.pack %arg0 padding_value(%arg3 : f32) outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] inner_tiles = [2, 2] into %arg7 : tensor<4x4xf32> -> tensor<2x2x2x2xf32>
    %unpack = linalg.unpack %arg7 inner_dims_pos = [0, 1] inner_tiles = [2, 2] into %arg0 : tensor<2x2x2x2xf32> -> tensor<4x4xf32>
    %8:2 = linalg.generic {doc = "x", indexing_maps = [#map6, #map6], iterator_types = ["parallel"]} outs(%arg1, %arg1 : tensor<4xf32>, tensor<4xf32>) attrs = {foo} {
    ^bb0(%out: f32, %out_4: f32):
      %12 = linalg.index 0 : index
      linalg.yield %out, %out_4 : f32, f32
    } -> (tensor<4xf32>, tensor<4xf32>)
    %9 = linalg.reciprocal ins(%arg0 : tensor<4x4xf32>) outs(%arg0 : tensor<4x4xf32>) -> tensor<4x4xf32>
    %10 = linalg.copy {cast = #linalg.type_fn<cast_signed>} ins(%arg0 : tensor<4x4xf32>) outs(%arg4 : tensor<4x4xi8>) -> tensor<4x4xi8>
    %11 = linalg.batch_matmul ins(%arg5, %arg6 : tensor<1x4x4xf32>, tensor<1x4x4xf32>) outs(%arg5 : tensor<1x4x4xf32>) -> tensor<1x4x4xf32>
    %cst = arith.constant 1.000000e+00 : f64
    %c1_i32 = arith.constant 1 : i32
    linalg.fill_rng_2d ins(%cst, %cst, %c1_i32 : f64, f64, i32) outs(%arg2 : memref<4x4xf32>)
    return
  }
  func.func @named(%arg0: tensor<?xf32>, %arg1: tensor<?xi32>, %arg2: tensor<?xi1>, %arg3: tensor<f32>, %arg4: tensor<?x?xf32>, %arg5: tensor<?x?x?xf32>, %arg6: tensor<?x?x?x?xf32>, %arg7: tensor<?x?x?x?x?xf32>, %arg8: tensor<?x?xi32>, %arg9: i32, %arg10: tensor<?x?x?xi32>, %arg11: tensor<?x?x?x?xi32>, %arg12: tensor<?x?x?x?x?xi32>, %arg13: tensor<?x?x?x?x?x?xf32>) {
    %0 = linalg.exp ins(%arg0 : tensor<?xf32>) outs(%arg0 : tensor<?xf32>) -> tensor<?xf32>
    %1 = linalg.log ins(%arg0 : tensor<?xf32>) outs(%arg0 : tensor<?xf32>) -> tensor<?xf32>
    %2 = linalg.abs ins(%arg0 : tensor<?xf32>) outs(%arg0 : tensor<?xf32>) -> tensor<?xf32>
    %3 = linalg.ceil ins(%arg0 : tensor<?xf32>) outs(%arg0 : tensor<?xf32>) -> tensor<?xf32>
    %4 = linalg.floor ins(%arg0 : tensor<?xf32>) outs(%arg0 : tensor<?xf32>) -> tensor<?xf32>
    %5 = linalg.negf ins(%arg0 : tensor<?xf32>) outs(%arg0 : tensor<?xf32>) -> tensor<?xf32>
    %6 = linalg.reciprocal ins(%arg0 : tensor<?xf32>) outs(%arg0 : tensor<?xf32>) -> tensor<?xf32>
    %7 = linalg.round ins(%arg0 : tensor<?xf32>) outs(%arg0 : tensor<?xf32>) -> tensor<?xf32>
    %8 = linalg.sqrt ins(%arg0 : tensor<?xf32>) outs(%arg0 : tensor<?xf32>) -> tensor<?xf32>
    %9 = linalg.rsqrt ins(%arg0 : tensor<?xf32>) outs(%arg0 : tensor<?xf32>) -> tensor<?xf32>
    %10 = linalg.square ins(%arg0 : tensor<?xf32>) outs(%arg0 : tensor<?xf32>) -> tensor<?xf32>
    %11 = linalg.tanh ins(%arg0 : tensor<?xf32>) outs(%arg0 : tensor<?xf32>) -> tensor<?xf32>
    %12 = linalg.erf ins(%arg0 : tensor<?xf32>) outs(%arg0 : tensor<?xf32>) -> tensor<?xf32>
    %13 = linalg.add ins(%arg0, %arg0 : tensor<?xf32>, tensor<?xf32>) outs(%arg0 : tensor<?xf32>) -> tensor<?xf32>
    %14 = linalg.sub ins(%arg0, %arg0 : tensor<?xf32>, tensor<?xf32>) outs(%arg0 : tensor<?xf32>) -> tensor<?xf32>
    %15 = linalg.mul ins(%arg0, %arg0 : tensor<?xf32>, tensor<?xf32>) outs(%arg0 : tensor<?xf32>) -> tensor<?xf32>
    %16 = linalg.div ins(%arg0, %arg0 : tensor<?xf32>, tensor<?xf32>) outs(%arg0 : tensor<?xf32>) -> tensor<?xf32>
    %17 = linalg.div_unsigned ins(%arg1, %arg1 : tensor<?xi32>, tensor<?xi32>) outs(%arg1 : tensor<?xi32>) -> tensor<?xi32>
    %18 = linalg.max ins(%arg0, %arg0 : tensor<?xf32>, tensor<?xf32>) outs(%arg0 : tensor<?xf32>) -> tensor<?xf32>
    %19 = linalg.min ins(%arg0, %arg0 : tensor<?xf32>, tensor<?xf32>) outs(%arg0 : tensor<?xf32>) -> tensor<?xf32>
    %20 = linalg.powf ins(%arg0, %arg0 : tensor<?xf32>, tensor<?xf32>) outs(%arg0 : tensor<?xf32>) -> tensor<?xf32>
    %21 = linalg.select ins(%arg2, %arg0, %arg0 : tensor<?xi1>, tensor<?xf32>, tensor<?xf32>) outs(%arg0 : tensor<?xf32>) -> tensor<?xf32>
    %22 = linalg.dot ins(%arg0, %arg0 : tensor<?xf32>, tensor<?xf32>) outs(%arg3 : tensor<f32>) -> tensor<f32>
    %23 = linalg.matvec ins(%arg4, %arg0 : tensor<?x?xf32>, tensor<?xf32>) outs(%arg0 : tensor<?xf32>) -> tensor<?xf32>
    %24 = linalg.vecmat ins(%arg0, %arg4 : tensor<?xf32>, tensor<?x?xf32>) outs(%arg0 : tensor<?xf32>) -> tensor<?xf32>
    %25 = linalg.batch_matvec ins(%arg5, %arg4 : tensor<?x?x?xf32>, tensor<?x?xf32>) outs(%arg4 : tensor<?x?xf32>) -> tensor<?x?xf32>
    %26 = linalg.batch_vecmat ins(%arg4, %arg5 : tensor<?x?xf32>, tensor<?x?x?xf32>) outs(%arg4 : tensor<?x?xf32>) -> tensor<?x?xf32>
    %27 = linalg.mmt4d ins(%arg6, %arg6 : tensor<?x?x?x?xf32>, tensor<?x?x?x?xf32>) outs(%arg6 : tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32>
    %28 = linalg.batch_mmt4d ins(%arg7, %arg7 : tensor<?x?x?x?x?xf32>, tensor<?x?x?x?x?xf32>) outs(%arg7 : tensor<?x?x?x?x?xf32>) -> tensor<?x?x?x?x?xf32>
    %29 = linalg.quantized_matmul ins(%arg8, %arg8, %arg9, %arg9 : tensor<?x?xi32>, tensor<?x?xi32>, i32, i32) outs(%arg8 : tensor<?x?xi32>) -> tensor<?x?xi32>
    %30 = linalg.quantized_batch_matmul ins(%arg10, %arg10, %arg9, %arg9 : tensor<?x?x?xi32>, tensor<?x?x?xi32>, i32, i32) outs(%arg10 : tensor<?x?x?xi32>) -> tensor<?x?x?xi32>
    %31 = linalg.conv_1d ins(%arg0, %arg0 : tensor<?xf32>, tensor<?xf32>) outs(%arg0 : tensor<?xf32>) -> tensor<?xf32>
    %32 = linalg.conv_2d ins(%arg4, %arg4 : tensor<?x?xf32>, tensor<?x?xf32>) outs(%arg4 : tensor<?x?xf32>) -> tensor<?x?xf32>
    %33 = linalg.conv_3d ins(%arg5, %arg5 : tensor<?x?x?xf32>, tensor<?x?x?xf32>) outs(%arg5 : tensor<?x?x?xf32>) -> tensor<?x?x?xf32>
    %34 = linalg.matmul ins(%arg4, %arg4 : tensor<?x?xf32>, tensor<?x?xf32>) outs(%arg4 : tensor<?x?xf32>) -> tensor<?x?xf32>
    %35 = linalg.batch_matmul ins(%arg5, %arg5 : tensor<?x?x?xf32>, tensor<?x?x?xf32>) outs(%arg5 : tensor<?x?x?xf32>) -> tensor<?x?x?xf32>
    %36 = linalg.batch_reduce_matmul ins(%arg5, %arg5 : tensor<?x?x?xf32>, tensor<?x?x?xf32>) outs(%arg4 : tensor<?x?xf32>) -> tensor<?x?xf32>
    %37 = linalg.conv_1d_nwc_wcf {dilations = dense<5> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>} ins(%arg5, %arg5 : tensor<?x?x?xf32>, tensor<?x?x?xf32>) outs(%arg5 : tensor<?x?x?xf32>) -> tensor<?x?x?xf32>
    %38 = linalg.conv_1d_ncw_fcw {dilations = dense<5> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>} ins(%arg5, %arg5 : tensor<?x?x?xf32>, tensor<?x?x?xf32>) outs(%arg5 : tensor<?x?x?xf32>) -> tensor<?x?x?xf32>
    %39 = linalg.conv_2d_nhwc_hwcf {dilations = dense<[5, 6]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>} ins(%arg6, %arg6 : tensor<?x?x?x?xf32>, tensor<?x?x?x?xf32>) outs(%arg6 : tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32>
    %40 = linalg.conv_2d_nhwc_hwcf_q {dilations = dense<[5, 6]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>} ins(%arg11, %arg11, %arg9, %arg9 : tensor<?x?x?x?xi32>, tensor<?x?x?x?xi32>, i32, i32) outs(%arg11 : tensor<?x?x?x?xi32>) -> tensor<?x?x?x?xi32>
    %41 = linalg.conv_2d_nhwc_fhwc {dilations = dense<[5, 6]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>} ins(%arg6, %arg6 : tensor<?x?x?x?xf32>, tensor<?x?x?x?xf32>) outs(%arg6 : tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32>
    %42 = linalg.conv_2d_nhwc_fhwc_q {dilations = dense<[5, 6]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>} ins(%arg11, %arg11, %arg9, %arg9 : tensor<?x?x?x?xi32>, tensor<?x?x?x?xi32>, i32, i32) outs(%arg11 : tensor<?x?x?x?xi32>) -> tensor<?x?x?x?xi32>
    %43 = linalg.conv_2d_nchw_fchw {dilations = dense<[5, 6]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>} ins(%arg6, %arg6 : tensor<?x?x?x?xf32>, tensor<?x?x?x?xf32>) outs(%arg6 : tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32>
    %44 = linalg.conv_2d_nchw_fchw_q {dilations = dense<[5, 6]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>} ins(%arg11, %arg11, %arg9, %arg9 : tensor<?x?x?x?xi32>, tensor<?x?x?x?xi32>, i32, i32) outs(%arg11 : tensor<?x?x?x?xi32>) -> tensor<?x?x?x?xi32>
    %45 = linalg.conv_2d_ngchw_fgchw {dilations = dense<[5, 6]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>} ins(%arg7, %arg7 : tensor<?x?x?x?x?xf32>, tensor<?x?x?x?x?xf32>) outs(%arg7 : tensor<?x?x?x?x?xf32>) -> tensor<?x?x?x?x?xf32>
    %46 = linalg.conv_2d_ngchw_gfchw {dilations = dense<[5, 6]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>} ins(%arg7, %arg7 : tensor<?x?x?x?x?xf32>, tensor<?x?x?x?x?xf32>) outs(%arg7 : tensor<?x?x?x?x?xf32>) -> tensor<?x?x?x?x?xf32>
    %47 = linalg.conv_2d_ngchw_gfchw_q {dilations = dense<[5, 6]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>} ins(%arg12, %arg12, %arg9, %arg9 : tensor<?x?x?x?x?xi32>, tensor<?x?x?x?x?xi32>, i32, i32) outs(%arg12 : tensor<?x?x?x?x?xi32>) -> tensor<?x?x?x?x?xi32>
    %48 = linalg.conv_2d_nhwgc_gfhwc {dilations = dense<[5, 6]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>} ins(%arg7, %arg7 : tensor<?x?x?x?x?xf32>, tensor<?x?x?x?x?xf32>) outs(%arg7 : tensor<?x?x?x?x?xf32>) -> tensor<?x?x?x?x?xf32>
    %49 = linalg.conv_2d_nhwgc_gfhwc_q {dilations = dense<[5, 6]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>} ins(%arg12, %arg12, %arg9, %arg9 : tensor<?x?x?x?x?xi32>, tensor<?x?x?x?x?xi32>, i32, i32) outs(%arg12 : tensor<?x?x?x?x?xi32>) -> tensor<?x?x?x?x?xi32>
    %50 = linalg.conv_3d_ndhwc_dhwcf {dilations = dense<[5, 6, 7]> : tensor<3xi64>, strides = dense<[2, 3, 4]> : tensor<3xi64>} ins(%arg7, %arg7 : tensor<?x?x?x?x?xf32>, tensor<?x?x?x?x?xf32>) outs(%arg7 : tensor<?x?x?x?x?xf32>) -> tensor<?x?x?x?x?xf32>
    %51 = linalg.conv_3d_ndhwc_dhwcf_q {dilations = dense<[5, 6, 7]> : tensor<3xi64>, strides = dense<[2, 3, 4]> : tensor<3xi64>} ins(%arg12, %arg12, %arg9, %arg9 : tensor<?x?x?x?x?xi32>, tensor<?x?x?x?x?xi32>, i32, i32) outs(%arg12 : tensor<?x?x?x?x?xi32>) -> tensor<?x?x?x?x?xi32>
    %52 = linalg.conv_3d_ncdhw_fcdhw {dilations = dense<[5, 6, 7]> : tensor<3xi64>, strides = dense<[2, 3, 4]> : tensor<3xi64>} ins(%arg7, %arg7 : tensor<?x?x?x?x?xf32>, tensor<?x?x?x?x?xf32>) outs(%arg7 : tensor<?x?x?x?x?xf32>) -> tensor<?x?x?x?x?xf32>
    %53 = linalg.depthwise_conv_1d_nwc_wc {dilations = dense<5> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>} ins(%arg5, %arg4 : tensor<?x?x?xf32>, tensor<?x?xf32>) outs(%arg5 : tensor<?x?x?xf32>) -> tensor<?x?x?xf32>
    %54 = linalg.depthwise_conv_1d_ncw_cw {dilations = dense<5> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>} ins(%arg5, %arg4 : tensor<?x?x?xf32>, tensor<?x?xf32>) outs(%arg5 : tensor<?x?x?xf32>) -> tensor<?x?x?xf32>
    %55 = linalg.depthwise_conv_1d_nwc_wcm {dilations = dense<5> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>} ins(%arg5, %arg5 : tensor<?x?x?xf32>, tensor<?x?x?xf32>) outs(%arg6 : tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32>
    %56 = linalg.depthwise_conv_2d_nhwc_hwc {dilations = dense<[5, 6]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>} ins(%arg6, %arg5 : tensor<?x?x?x?xf32>, tensor<?x?x?xf32>) outs(%arg6 : tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32>
    %57 = linalg.depthwise_conv_2d_nhwc_hwc_q {dilations = dense<[5, 6]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>} ins(%arg11, %arg10, %arg9, %arg9 : tensor<?x?x?x?xi32>, tensor<?x?x?xi32>, i32, i32) outs(%arg11 : tensor<?x?x?x?xi32>) -> tensor<?x?x?x?xi32>
    %58 = linalg.depthwise_conv_2d_nchw_chw {dilations = dense<[5, 6]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>} ins(%arg6, %arg5 : tensor<?x?x?x?xf32>, tensor<?x?x?xf32>) outs(%arg6 : tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32>
    %59 = linalg.depthwise_conv_2d_nhwc_hwcm {dilations = dense<[5, 6]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>} ins(%arg6, %arg6 : tensor<?x?x?x?xf32>, tensor<?x?x?x?xf32>) outs(%arg7 : tensor<?x?x?x?x?xf32>) -> tensor<?x?x?x?x?xf32>
    %60 = linalg.depthwise_conv_2d_nhwc_hwcm_q {dilations = dense<[5, 6]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>} ins(%arg11, %arg11, %arg9, %arg9 : tensor<?x?x?x?xi32>, tensor<?x?x?x?xi32>, i32, i32) outs(%arg12 : tensor<?x?x?x?x?xi32>) -> tensor<?x?x?x?x?xi32>
    %61 = linalg.depthwise_conv_3d_ndhwc_dhwc {dilations = dense<[5, 6, 7]> : tensor<3xi64>, strides = dense<[2, 3, 4]> : tensor<3xi64>} ins(%arg7, %arg6 : tensor<?x?x?x?x?xf32>, tensor<?x?x?x?xf32>) outs(%arg7 : tensor<?x?x?x?x?xf32>) -> tensor<?x?x?x?x?xf32>
    %62 = linalg.depthwise_conv_3d_ncdhw_cdhw {dilations = dense<[5, 6, 7]> : tensor<3xi64>, strides = dense<[2, 3, 4]> : tensor<3xi64>} ins(%arg7, %arg6 : tensor<?x?x?x?x?xf32>, tensor<?x?x?x?xf32>) outs(%arg7 : tensor<?x?x?x?x?xf32>) -> tensor<?x?x?x?x?xf32>
    %63 = linalg.depthwise_conv_3d_ndhwc_dhwcm {dilations = dense<[5, 6, 7]> : tensor<3xi64>, strides = dense<[2, 3, 4]> : tensor<3xi64>} ins(%arg7, %arg7 : tensor<?x?x?x?x?xf32>, tensor<?x?x?x?x?xf32>) outs(%arg13 : tensor<?x?x?x?x?x?xf32>) -> tensor<?x?x?x?x?x?xf32>
    %64 = linalg.pooling_nwc_sum {dilations = dense<5> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>} ins(%arg5, %arg0 : tensor<?x?x?xf32>, tensor<?xf32>) outs(%arg5 : tensor<?x?x?xf32>) -> tensor<?x?x?xf32>
    %65 = linalg.pooling_nwc_max {dilations = dense<5> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>} ins(%arg5, %arg0 : tensor<?x?x?xf32>, tensor<?xf32>) outs(%arg5 : tensor<?x?x?xf32>) -> tensor<?x?x?xf32>
    %66 = linalg.pooling_nwc_min {dilations = dense<5> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>} ins(%arg5, %arg0 : tensor<?x?x?xf32>, tensor<?xf32>) outs(%arg5 : tensor<?x?x?xf32>) -> tensor<?x?x?xf32>
    %67 = linalg.pooling_nwc_max_unsigned {dilations = dense<5> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>} ins(%arg10, %arg1 : tensor<?x?x?xi32>, tensor<?xi32>) outs(%arg10 : tensor<?x?x?xi32>) -> tensor<?x?x?xi32>
    %68 = linalg.pooling_nwc_min_unsigned {dilations = dense<5> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>} ins(%arg10, %arg1 : tensor<?x?x?xi32>, tensor<?xi32>) outs(%arg10 : tensor<?x?x?xi32>) -> tensor<?x?x?xi32>
    %69 = linalg.pooling_ncw_sum {dilations = dense<5> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>} ins(%arg5, %arg0 : tensor<?x?x?xf32>, tensor<?xf32>) outs(%arg5 : tensor<?x?x?xf32>) -> tensor<?x?x?xf32>
    %70 = linalg.pooling_ncw_max {dilations = dense<5> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>} ins(%arg5, %arg0 : tensor<?x?x?xf32>, tensor<?xf32>) outs(%arg5 : tensor<?x?x?xf32>) -> tensor<?x?x?xf32>
    %71 = linalg.pooling_nhwc_sum {dilations = dense<[5, 6]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>} ins(%arg6, %arg4 : tensor<?x?x?x?xf32>, tensor<?x?xf32>) outs(%arg6 : tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32>
    %72 = linalg.pooling_nhwc_max {dilations = dense<[5, 6]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>} ins(%arg6, %arg4 : tensor<?x?x?x?xf32>, tensor<?x?xf32>) outs(%arg6 : tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32>
    %73 = linalg.pooling_nhwc_min {dilations = dense<[5, 6]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>} ins(%arg6, %arg4 : tensor<?x?x?x?xf32>, tensor<?x?xf32>) outs(%arg6 : tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32>
    %74 = linalg.pooling_nhwc_max_unsigned {dilations = dense<[5, 6]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>} ins(%arg11, %arg8 : tensor<?x?x?x?xi32>, tensor<?x?xi32>) outs(%arg11 : tensor<?x?x?x?xi32>) -> tensor<?x?x?x?xi32>
    %75 = linalg.pooling_nhwc_min_unsigned {dilations = dense<[5, 6]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>} ins(%arg11, %arg8 : tensor<?x?x?x?xi32>, tensor<?x?xi32>) outs(%arg11 : tensor<?x?x?x?xi32>) -> tensor<?x?x?x?xi32>
    %76 = linalg.pooling_nchw_sum {dilations = dense<[5, 6]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>} ins(%arg6, %arg4 : tensor<?x?x?x?xf32>, tensor<?x?xf32>) outs(%arg6 : tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32>
    %77 = linalg.pooling_nchw_max {dilations = dense<[5, 6]> : tensor<2xi64>, strides = dense<[2, 3]> : tensor<2xi64>} ins(%arg6, %arg4 : tensor<?x?x?x?xf32>, tensor<?x?xf32>) outs(%arg6 : tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32>
    %78 = linalg.pooling_ndhwc_sum {dilations = dense<[5, 6, 7]> : tensor<3xi64>, strides = dense<[2, 3, 4]> : tensor<3xi64>} ins(%arg7, %arg5 : tensor<?x?x?x?x?xf32>, tensor<?x?x?xf32>) outs(%arg7 : tensor<?x?x?x?x?xf32>) -> tensor<?x?x?x?x?xf32>
    %79 = linalg.pooling_ndhwc_max {dilations = dense<[5, 6, 7]> : tensor<3xi64>, strides = dense<[2, 3, 4]> : tensor<3xi64>} ins(%arg7, %arg5 : tensor<?x?x?x?x?xf32>, tensor<?x?x?xf32>) outs(%arg7 : tensor<?x?x?x?x?xf32>) -> tensor<?x?x?x?x?xf32>
    %80 = linalg.pooling_ndhwc_min {dilations = dense<[5, 6, 7]> : tensor<3xi64>, strides = dense<[2, 3, 4]> : tensor<3xi64>} ins(%arg7, %arg5 : tensor<?x?x?x?x?xf32>, tensor<?x?x?xf32>) outs(%arg7 : tensor<?x?x?x?x?xf32>) -> tensor<?x?x?x?x?xf32>
    return
  }
}
