//! Links the command at a fixed address, where the platform allows that.
//!
//! The op tables hold tens of thousands of pointers. In a position-independent executable the loader must
//! rewrite each one at every start, which takes longer than reading a small file.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let target = std::env::var("TARGET").unwrap_or_default();
    let is_static =
        std::env::var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|features| features.contains("crt-static"));
    if target.ends_with("-linux-gnu") && !is_static && std::env::var_os("CARGO_FEATURE_CLI").is_some() {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
