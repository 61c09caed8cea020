// Folds that look for a best key. The arguments have many ties.

#rows = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
#column = affine_map<(i, j) -> (j)>
#along_rows = {indexing_maps = [#rows, #row, #row], iterator_types = ["parallel", "reduction"]}

// As JAX writes `argmax`: a NaN wins, and then the least position.
func.func private @by_position(%x: tensor<6x100xf32>) -> tensor<6xi32> {
  %least = arith.constant dense<0xFF800000> : tensor<6xf32>
  %zeros = arith.constant dense<0> : tensor<6xi32>
  %found:2 = linalg.generic #along_rows ins(%x : tensor<6x100xf32>)
      outs(%least, %zeros : tensor<6xf32>, tensor<6xi32>) {
  ^bb0(%key: f32, %best: f32, %at: i32):
    %j = linalg.index 1 : index
    %here = arith.index_cast %j : index to i32
    %is_more = arith.cmpf ogt, %best, %key : f32
    %is_nan = arith.cmpf une, %best, %best : f32
    %keeps = arith.ori %is_more, %is_nan : i1
    %is_tie = arith.cmpf oeq, %best, %key : f32
    %is_earlier = arith.cmpi slt, %at, %here : i32
    %wins_tie = arith.andi %is_tie, %is_earlier : i1
    %stays = arith.ori %keeps, %wins_tie : i1
    %next = arith.select %keeps, %best, %key : f32
    %next_at = arith.select %stays, %at, %here : i32
    linalg.yield %next, %next_at : f32, i32
  } -> (tensor<6xf32>, tensor<6xi32>)
  return %found#1 : tensor<6xi32>
}

// As torch-mlir writes it: the key and the position are updated apart.
func.func private @by_maximum(%x: tensor<6x100xf32>, %start: tensor<6xf32>) -> tensor<6xi64> {
  %none = arith.constant dense<-1> : tensor<6xi64>
  %found:2 = linalg.generic #along_rows ins(%x : tensor<6x100xf32>)
      outs(%start, %none : tensor<6xf32>, tensor<6xi64>) {
  ^bb0(%key: f32, %best: f32, %at: i64):
    %j = linalg.index 1 : index
    %here = arith.index_cast %j : index to i64
    %next = arith.maximumf %key, %best : f32
    %is_more = arith.cmpf ogt, %key, %best : f32
    %next_at = arith.select %is_more, %here, %at : i64
    linalg.yield %next, %next_at : f32, i64
  } -> (tensor<6xf32>, tensor<6xi64>)
  return %found#1 : tensor<6xi64>
}

func.func @first_largest(%x: tensor<6x100xf32>) -> tensor<6xi32> {
  %at = call @by_position(%x) : (tensor<6x100xf32>) -> tensor<6xi32>
  return %at : tensor<6xi32>
}

// Some rows start with a key that is as good as their best, or better.
func.func @from_a_start(%x: tensor<6x100xf32>) -> tensor<6xi64> {
  %start = arith.constant dense<[0xFF800000, 0.0, 8.0, 9.0, 10.0, 0x7FC00000]> : tensor<6xf32>
  %at = call @by_maximum(%x, %start) : (tensor<6x100xf32>, tensor<6xf32>) -> tensor<6xi64>
  return %at : tensor<6xi64>
}

// Half of the rows have NaNs, and one has only the least number.
func.func @with_nans(%x: tensor<6x100xf32>) -> (tensor<6xi32>, tensor<6xi64>) {
  %nan = arith.constant 0x7FC00000 : f32
  %marks = arith.constant dense<[3.0, 20.0, -9.0, 20.0, 9.0, 20.0]> : tensor<6xf32>
  %shifts = arith.constant dense<[0.0, 0.0, 0.0, 0.0, 0.0, 0xFF800000]> : tensor<6xf32>
  %keys = linalg.generic
      {indexing_maps = [#row, #row, #rows], iterator_types = ["parallel", "parallel"]}
      ins(%marks, %shifts : tensor<6xf32>, tensor<6xf32>) outs(%x : tensor<6x100xf32>) {
  ^bb0(%mark: f32, %shift: f32, %number: f32):
    %is_marked = arith.cmpf oeq, %number, %mark : f32
    %shifted = arith.addf %number, %shift : f32
    %key = arith.select %is_marked, %nan, %shifted : f32
    linalg.yield %key : f32
  } -> tensor<6x100xf32>
  %least = arith.constant dense<0xFF800000> : tensor<6xf32>
  %first = call @by_position(%keys) : (tensor<6x100xf32>) -> tensor<6xi32>
  %second = call @by_maximum(%keys, %least) : (tensor<6x100xf32>, tensor<6xf32>) -> tensor<6xi64>
  return %first, %second : tensor<6xi32>, tensor<6xi64>
}

// What is kept needn't be the position, and the columns may be empty.
func.func @last_least(%x: tensor<?x7xi32>, %labels: tensor<?x7xi8>)
    -> (tensor<7xi32>, tensor<7xi8>) {
  %start = arith.constant dense<-3> : tensor<7xi32>
  %none = arith.constant dense<100> : tensor<7xi8>
  %found:2 = linalg.generic
      {indexing_maps = [#rows, #rows, #column, #column], iterator_types = ["reduction", "parallel"]}
      ins(%x, %labels : tensor<?x7xi32>, tensor<?x7xi8>)
      outs(%start, %none : tensor<7xi32>, tensor<7xi8>) {
  ^bb0(%key: i32, %label: i8, %best: i32, %kept: i8):
    %takes = arith.cmpi sle, %key, %best : i32
    %next = arith.select %takes, %key, %best : i32
    %next_kept = arith.select %takes, %label, %kept : i8
    linalg.yield %next, %next_kept : i32, i8
  } -> (tensor<7xi32>, tensor<7xi8>)
  return %found#0, %found#1 : tensor<7xi32>, tensor<7xi8>
}

// A search through two dimensions.
func.func @whole_matrix(%x: tensor<130x131xi32>) -> (tensor<i32>, tensor<i32>) {
  %least = arith.constant dense<-100> : tensor<i32>
  %found:2 = linalg.generic {
      indexing_maps = [#rows, affine_map<(i, j) -> ()>, affine_map<(i, j) -> ()>],
      iterator_types = ["reduction", "reduction"]}
      ins(%x : tensor<130x131xi32>) outs(%least, %least : tensor<i32>, tensor<i32>) {
  ^bb0(%key: i32, %best: i32, %at: i32):
    %j = linalg.index 1 : index
    %column = arith.index_cast %j : index to i32
    %wins = arith.cmpi sge, %key, %best : i32
    %next = arith.select %wins, %key, %best : i32
    %next_at = arith.select %wins, %column, %at : i32
    linalg.yield %next, %next_at : i32, i32
  } -> (tensor<i32>, tensor<i32>)
  return %found#0, %found#1 : tensor<i32>, tensor<i32>
}
