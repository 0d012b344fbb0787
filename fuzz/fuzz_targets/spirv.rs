//! Any binary is refused, or else gives valid IR, whose own binary reads too.

#![no_main]

use terrace::spirv_binary::{deserialize, serialize};
use terrace_fuzz::{CONTEXT, check_forms};

libfuzzer_sys::fuzz_target!(|binary: &[u8]| {
    let Ok(ir) = deserialize(&CONTEXT, binary) else { return };
    ir.root().verify(&ir).expect("what is imported is valid");
    check_forms(&ir);
    if let Ok(written) = serialize(&ir) {
        deserialize(&CONTEXT, &written).expect("what is exported can be imported");
    }
});
