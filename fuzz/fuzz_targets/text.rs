//! Any text is refused, or else prints and reads back.

#![no_main]

use terrace_fuzz::{CONTEXT, check_forms, read};

libfuzzer_sys::fuzz_target!(|text: &[u8]| read(&CONTEXT, text).iter().for_each(check_forms));
