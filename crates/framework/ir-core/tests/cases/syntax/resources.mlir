"weights"() {
  a = dense_resource<second> : tensor<1xi16>,
  b = dense_resource<"the first"> : tensor<1xi8>,
  c = dense_resource<left_out> : tensor<9xf32>
} : () -> ()
{-#
  external_resources: { tool: { quiet: true, steps: "a, b" } },
  dialect_resources: {
    builtin: { "the first": "0x0100000007", second: "0x020000000102", unused: "0x01000000" }
  }
#-}
