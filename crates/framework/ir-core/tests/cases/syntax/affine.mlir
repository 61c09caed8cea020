#tiled = affine_map<(row, col) -> (row floordiv 4, col, row mod 4)>
#unused = affine_map<() -> ()>
"order"() {a = affine_map<(i, j)[n] -> (3 + n + j, j + i, 2 * i * n, i - 1 - j)>} : () -> ()
"folds"() {a = affine_map<(i) -> (-7 floordiv 2, -7 ceildiv 2, -7 mod 2, i * 0, i + i, 1 mod 0)>} : () -> ()
"multiples"() {a = affine_map<(i, j) -> ((i * 8 + j) floordiv 4, (i * 8 + j) mod 4, i mod 8 mod 2)>} : () -> ()
"remainders"() {a = affine_map<(i)[n] -> (i - (i floordiv 3) * 3, i - (i floordiv n) * n)>} : () -> ()
"signs"() {a = affine_map<(i, j) -> (-i, i - (j + 1), i - 2 * j, i + -9223372036854775808)>} : () -> ()
"sets"() {a = affine_set<(i)[n] : (i >= 1, i <= n, i mod 2 == 0)>, b = affine_set<() : ()>} : () -> ()
%0:2 = "layouts"() {a = [#tiled]} : () -> (memref<8x8xf32, #tiled, 1>, memref<8xf32, affine_map<(i) -> (i)>>)
