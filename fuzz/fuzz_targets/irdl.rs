//! A description of dialects, and after a `// -----` a text that uses them.

#![no_main]

use terrace::Source;
use terrace_fuzz::{CONTEXT, check_forms, read};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (description, user) = text.split_once("// -----").unwrap_or((text, ""));
    if let Ok(context) =
        terrace::dialects::irdl::load(CONTEXT.clone(), &[Source::from_text("irdl", description)])
    {
        read(&context, user.as_bytes()).iter().for_each(check_forms);
    }
});
