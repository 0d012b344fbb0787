// RUN: --split-input-file --verify-diagnostics

// expected-error @+1 {{'q' is undeclared}}
#bad = #sparse_tensor.encoding<{map = (i) -> (q : dense)}>

// -----

// expected-error @+1 {{'i' is redefined: it is already the 1st symbol}}
#bad = #sparse_tensor.encoding<{map = [i](i) -> (i : dense)}>

// -----

// expected-error @+1 {{'i' is the 1st dimension, but only a level variable or a symbol}}
#bad = #sparse_tensor.encoding<{map = (i, j = i) -> (i : dense, j : dense)}>

// -----

// expected-error @+1 {{'a' is the 1st level variable, but only a dimension or a symbol}}
#bad = #sparse_tensor.encoding<{map = {a} (i) -> (a = a : dense)}>

// -----

// expected-error @+1 {{'b' is unbound: the 2nd level}}
#bad = #sparse_tensor.encoding<{map = {a, b} (i, j) -> (a = i : dense, j : dense)}>

// -----

// expected-error @+1 {{'c' is out of order: it is the 3rd level variable, but the 1st level}}
#bad = #sparse_tensor.encoding<{map = {a, b, c} (i, j, k) -> (c = i : dense, b = j : dense, a = k : dense)}>

// -----

// expected-error @+1 {{it is the 12th level variable}}
#bad = #sparse_tensor.encoding<{map = {a, b, c, d, e, f, g, h, k, l, m, n} (i) -> (n = i : dense)}>

// -----

// expected-error @+1 {{'b' is left over: the map declares 2 level variables, but binds 1}}
#bad = #sparse_tensor.encoding<{map = {a, b} (i) -> (a = i : dense)}>

// -----

// expected-error @+1 {{'b' starts the 2nd level, but the number of level variables is 1}}
#bad = #sparse_tensor.encoding<{map = {a} (i, j) -> (a = i : dense, b = j : dense)}>

// -----

// expected-error @+1 {{binds 'a', but no level variables are declared}}
#bad = #sparse_tensor.encoding<{map = (i) -> (a = i : dense)}>

// -----

// expected-error @+1 {{'i', the 1st dimension, has an expression that is not the inverse}}
#bad = #sparse_tensor.encoding<{map = {a, b} (i = b, j = a) -> (a = i : dense, b = j : dense)}>

// -----

// expected-error @+1 {{'j', the 2nd dimension, needs an expression}}
#bad = #sparse_tensor.encoding<{map = [s] {a, b} (i = a, j) -> (a = i : dense, b = j : dense)}>

// -----

// expected-error @+1 {{no known inverse}}
#bad = #sparse_tensor.encoding<{map = (i) -> (i floordiv 2 : dense, i mod 3 : dense)}>

// -----

// expected-error @+1 {{a dense level has no properties}}
#bad = #sparse_tensor.encoding<{map = (i) -> (i : dense(nonunique))}>

// -----

// expected-error @+1 {{only a singleton level can be 'soa'}}
#bad = #sparse_tensor.encoding<{map = (i) -> (i : compressed(soa))}>

// -----

// expected-error @+1 {{a singleton level must follow}}
#bad = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : singleton)}>

// -----

// expected-error @+1 {{batch levels must come before}}
#bad = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : batch)}>

// -----

// expected-error @+1 {{0 < n <= m}}
#bad = #sparse_tensor.encoding<{map = (i) -> (i : structured[3, 2])}>

// -----

// expected-error @+1 {{blocks have 4 elements}}
#bad = #sparse_tensor.encoding<{map = (i) -> (i floordiv 2 : dense, i mod 2 : structured[2, 4])}>

// -----

// expected-error @+1 {{the stride of a slice must be positive}}
#bad = #sparse_tensor.encoding<{map = (i : #sparse_tensor<slice(0, 1, 0)>) -> (i : dense)}>

// -----

// expected-error @+1 {{'crdWidth' must be a width}}
#bad = #sparse_tensor.encoding<{map = (i) -> (i : dense), crdWidth = 7}>

// -----

// expected-error @+1 {{no key 'colour'}}
#bad = #sparse_tensor.encoding<{map = (i) -> (i : dense), colour = 7}>

// -----

// expected-error @+1 {{this one has rank 2}}
!bad = tensor<2x2xf32, #sparse_tensor.encoding<{map = (i) -> (i : dense)}>>

// -----

// expected-error @+1 {{must have the element type f32}}
!bad = tensor<2xf32, #sparse_tensor.encoding<{map = (i) -> (i : dense), explicitVal = 1}>>

// -----

// expected-error @+1 {{must be zero}}
!bad = tensor<2xi64, #sparse_tensor.encoding<{map = (i) -> (i : dense), implicitVal = 1}>>
