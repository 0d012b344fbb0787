// RUN: --mlir-elide-resource-strings-if-larger=16
// RUN: --mlir-elide-resource-strings-if-larger=4

module attributes {shop.prices = dense_resource<prices> : tensor<4xi8>} {}

{-#
  dialect_resources: { builtin: { prices: "0x0100000001020304" } },
  external_resources: { shop: { name: "corner" } }
#-}
