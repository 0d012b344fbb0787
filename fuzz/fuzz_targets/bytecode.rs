//! Anything after the magic number is refused, or else prints and reads back.

#![no_main]

use terrace::Source;
use terrace_fuzz::{CONTEXT, check_forms, read};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    if file.starts_with(Source::BYTECODE_MAGIC) {
        read(&CONTEXT, file).iter().for_each(check_forms);
    }
});
