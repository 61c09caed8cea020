!pixel = vector<4xi8>
#answer = 42 : i32
"numbers"() {a = #answer, b = 0xFF : i8, c = 255 : ui8, d = -1.5e3, e = 0x7FC00000 : f32} : () -> ()
"wide"() {a = 18446744073709551616 : i128, b = 0.1 : f80, c = 1.5 : f4E2M1FN} : () -> ()
"strings"() {a = "tab\t", b = "\FF", c = "typed" : !pixel, d = "plain" : none, "e f"} : () -> ()
"nested"() {a = [1, 1 : i8, 2.0, unit, {z, y = @a::@"b c"}], b = () -> (() -> ())} : () -> ()
"arrays"() {a = array<i1: true>, b = array<i24: -1>, c = array<f32: 1.0>, d = array<i8>} : () -> ()
"dense"() {
  lists = dense<[[1, 2], [3, 4]]> : tensor<2x2xi7>,
  splat = dense<[7, 7, 7, 7]> : !pixel,
  empty = dense<> : tensor<2x0xf32>,
  complex = dense<[(1.0, 2.0), (3.0, 4.0)]> : tensor<2xcomplex<f16>>,
  buffer = dense<[1, 2]> : memref<2xindex>
} : () -> ()
"hexadecimal"() {
  bits = dense<"0x0501"> : tensor<9xi1>,
  ones = dense<"0xFF"> : tensor<99xi1>,
  padded = dense<"0xF1FF"> : tensor<2xi4>
} : () -> ()
"text"() {a = dense<["x", "y"]> : tensor<2x!other.text>, b = dense<"0x00"> : tensor<3x!other.text>} : () -> ()
"sparse"() {
  none = sparse<> : tensor<4xf32>,
  flat = sparse<[3, 1], [0.5, 2.0]> : tensor<4xf32>,
  one = sparse<[[1, 1]], [9]> : vector<2x2xi32>,
  repeated = sparse<[[0, 0], [0, 0]], 1> : tensor<1x1xi8>,
  scalar = sparse<[[]], [5]> : tensor<i8>,
  text = sparse<[[2]], ["x"]> : tensor<4x!other.text>
} : () -> ()
"distinct"() {a = distinct[9]<>, b = distinct[4]<1 : i8>, c = distinct[9]<>, d = distinct[5]<1 : i8>} : () -> ()
"opaque"() {a = #other.mode<fast -> (1)> : i8, b = #other<"raw">} : () -> ()
%0:3 = "types"() : () -> (memref<?x4xf32, strided<[?, 1], offset: 2>, 3>, memref<*xi1, 0>, tensor<*xbf16>)
%1 = "long"() : () -> tuple<i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, vector<[2]xi1>>
