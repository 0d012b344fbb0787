//! Any FROSTT file is refused, or else gives entries inside its sizes.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| terrace_fuzz::read_entries("input.tns", bytes));
