//! Links the command so that it starts quickly, where the platform allows that.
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
        // With the unwinder built in, the loader has one library fewer to find, map and start.
        if let Some(archive) =
            unwinder_archive().filter(|_| std::env::var("HOST").is_ok_and(|host| host == target))
        {
            println!("cargo::rustc-link-arg-bins=-Wl,--whole-archive,{archive},--no-whole-archive");
        }
    }
}

/// The C compiler's static unwinder, if it has one.
fn unwinder_archive() -> Option<String> {
    let answer = std::process::Command::new("cc").arg("-print-file-name=libgcc_eh.a").output().ok()?;
    let path = String::from_utf8(answer.stdout).ok()?.trim().to_owned();
    (std::path::Path::new(&path).is_absolute() && !path.contains(',')).then_some(path)
}
