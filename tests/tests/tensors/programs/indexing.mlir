// Ops whose indices come from data or from tiles.

#each = affine_map<(i) -> (i)>

func.func private @reversed(%count: index) -> tensor<?x1xindex> {
  %table = tensor.generate %count {
  ^bb0(%i: index, %j: index):
    %row = affine.apply affine_map<(i)[n] -> (n - 1 - i)>(%i)[%count]
    tensor.yield %row : index
  } : tensor<?x1xindex>
  return %table : tensor<?x1xindex>
}

func.func @gather_rows(%a: tensor<?x5xf32>, %n: index) -> (tensor<?x5xf32>, tensor<?x1x5xf32>) {
  %table = call @reversed(%n) : (index) -> tensor<?x1xindex>
  %flat = tensor.gather %a[%table] gather_dims([0])
      : (tensor<?x5xf32>, tensor<?x1xindex>) -> tensor<?x5xf32>
  %kept = tensor.gather %a[%table] gather_dims([0])
      : (tensor<?x5xf32>, tensor<?x1xindex>) -> tensor<?x1x5xf32>
  return %flat, %kept : tensor<?x5xf32>, tensor<?x1x5xf32>
}

func.func @scatter_rows(%rows: tensor<?x5xi8>, %a: tensor<?x5xi8>, %n: index)
    -> (tensor<?x5xi8>, tensor<?x5xi8>) {
  %table = call @reversed(%n) : (index) -> tensor<?x1xindex>
  %new = tensor.scatter %rows into %a[%table] scatter_dims([0]) unique
      : (tensor<?x5xi8>, tensor<?x5xi8>, tensor<?x1xindex>) -> tensor<?x5xi8>
  %own = tensor.scatter %new into %new[%table] scatter_dims([0]) unique
      : (tensor<?x5xi8>, tensor<?x5xi8>, tensor<?x1xindex>) -> tensor<?x5xi8>
  return %new, %own : tensor<?x5xi8>, tensor<?x5xi8>
}

func.func @scatter_columns(%columns: tensor<2x2x3x1xf32>, %a: tensor<3x7xf32>) -> tensor<3x7xf32> {
  %table = arith.constant dense<[[[6], [0]], [[3], [2]]]> : tensor<2x2x1xi32>
  %new = tensor.scatter %columns into %a[%table] scatter_dims([1]) unique
      : (tensor<2x2x3x1xf32>, tensor<3x7xf32>, tensor<2x2x1xi32>) -> tensor<3x7xf32>
  return %new : tensor<3x7xf32>
}

// A sort by counting: the rank of each element, and then the element of each rank.
func.func @sort(%a: tensor<?xi32>, %n: index) -> tensor<?xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zeros = tensor.splat %c0[%n] : tensor<?xindex>
  %ranks = linalg.generic {iterator_types = ["parallel", "reduction"], indexing_maps = [
      affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (j)>, affine_map<(i, j) -> (i)>]}
      ins(%a, %a : tensor<?xi32>, tensor<?xi32>) outs(%zeros : tensor<?xindex>) {
  ^bb0(%own: i32, %other: i32, %rank: index):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %less = arith.cmpi slt, %other, %own : i32
    %equal = arith.cmpi eq, %other, %own : i32
    %earlier = arith.cmpi ult, %j, %i : index
    %before = arith.select %equal, %earlier, %less : i1
    %step = arith.select %before, %c1, %c0 : index
    %next = arith.addi %rank, %step : index
    linalg.yield %next : index
  } -> tensor<?xindex>
  %sorted = scf.forall (%i) in (%n) shared_outs(%out = %a) -> tensor<?xi32> {
    %rank = tensor.extract %ranks[%i] : tensor<?xindex>
    %one = tensor.extract_slice %a[%i] [1] [1] : tensor<?xi32> to tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %one into %out[%rank] [1] [1] : tensor<1xi32> into tensor<?xi32>
    }
  }
  return %sorted : tensor<?xi32>
}

// Each element sums those before it, in a loop whose length differs among them.
func.func @prefix_sums(%a: tensor<?xf32>, %n: index) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %twice = arith.addf %a, %a : tensor<?xf32>
  %sums = linalg.generic {iterator_types = ["parallel"], indexing_maps = [#each]}
      outs(%a : tensor<?xf32>) {
  ^bb0(%own: f32):
    %i = linalg.index 0 : index
    %sum = scf.for %j = %c0 to %i step %c1 iter_args(%total = %own) -> f32 {
      %x = tensor.extract %twice[%j] : tensor<?xf32>
      %next = arith.addf %total, %x : f32
      scf.yield %next : f32
    }
    linalg.yield %sum : f32
  } -> tensor<?xf32>
  return %sums : tensor<?xf32>
}

func.func @dynamic_tiles(%a: tensor<?x?xf32>, %n: index) -> (tensor<?x?x?x4xf32>, tensor<?x?xf32>) {
  %padding = arith.constant 3.0 : f32
  %tile = affine.apply affine_map<()[n] -> (n floordiv 4 + 1)>()[%n]
  %rows = arith.ceildivui %n, %tile : index
  %columns = affine.apply affine_map<()[n] -> (n ceildiv 4)>()[%n]
  %empty = tensor.empty(%columns, %rows, %tile) : tensor<?x?x?x4xf32>
  %packed = linalg.pack %a padding_value(%padding : f32) outer_dims_perm = [1, 0]
      inner_dims_pos = [0, 1] inner_tiles = [%tile, 4] into %empty
      : tensor<?x?xf32> -> tensor<?x?x?x4xf32>
  %negated = arith.negf %packed : tensor<?x?x?x4xf32>
  %plain = linalg.unpack %negated outer_dims_perm = [1, 0] inner_dims_pos = [0, 1]
      inner_tiles = [%tile, 4] into %a : tensor<?x?x?x4xf32> -> tensor<?x?xf32>
  return %packed, %plain : tensor<?x?x?x4xf32>, tensor<?x?xf32>
}

func.func @diagonal(%a: tensor<?x?xf32>, %b: tensor<?xf32>) -> tensor<?x?xf32> {
  %c = linalg.generic {iterator_types = ["parallel"],
      indexing_maps = [#each, affine_map<(i) -> (i, i)>]}
      ins(%b : tensor<?xf32>) outs(%a : tensor<?x?xf32>) {
  ^bb0(%x: f32, %old: f32):
    %sum = arith.addf %x, %old : f32
    linalg.yield %sum : f32
  } -> tensor<?x?xf32>
  return %c : tensor<?x?xf32>
}

// The maps of the outputs compute, and still give each element at most one writer.
func.func @spread(%a: tensor<9x4xf32>, %b: tensor<20x5xf32>, %c: tensor<36xf32>)
    -> (tensor<20x5xf32>, tensor<36xf32>) {
  %strided, %flat = linalg.generic {iterator_types = ["parallel", "parallel"], indexing_maps = [
      affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (2 * i + 1, j + 1)>,
      affine_map<(i, j) -> (4 * i + j)>]}
      ins(%a : tensor<9x4xf32>) outs(%b, %c : tensor<20x5xf32>, tensor<36xf32>) {
  ^bb0(%x: f32, %first: f32, %second: f32):
    %sum = arith.addf %x, %first : f32
    linalg.yield %sum, %x : f32, f32
  } -> (tensor<20x5xf32>, tensor<36xf32>)
  return %strided, %flat : tensor<20x5xf32>, tensor<36xf32>
}

// Few results may have a long sum, so it is split whatever its length turns out to be.
func.func @unknown_length(%a: tensor<13x?xf32>, %b: tensor<?x19xf32>, %c: tensor<13x19xf32>)
    -> tensor<13x19xf32> {
  %sum = linalg.matmul ins(%a, %b : tensor<13x?xf32>, tensor<?x19xf32>)
      outs(%c : tensor<13x19xf32>) -> tensor<13x19xf32>
  return %sum : tensor<13x19xf32>
}
