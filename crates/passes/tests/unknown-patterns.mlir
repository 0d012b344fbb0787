// RUN: --canonicalize=disable-patterns=merge_ofsets,merge_factors --verify-diagnostics

// expected-warning @below {{there is no pattern 'merge_ofsets'; did you mean 'merge_offsets'?}}
module {}
