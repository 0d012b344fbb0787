//! The shaders in `examples/`, on a real driver.
//!
//! This needs Vulkan's headers and loader, and a driver for the CPU: on Debian, `libvulkan-dev` and
//! `mesa-vulkan-drivers`. Run it with `cargo test -p terrace-spirv-binary -- --ignored`.

use std::fs;
use std::process::Command;

use crate::{export, import, optimized};

fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

pub fn examples_give_the_right_numbers() {
    let folder = tempfile::tempdir().unwrap();
    let (host, shader) = (folder.path().join("host"), folder.path().join("shader.spv"));
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/inputs/vulkan_host.c");
    output_of(
        Command::new("cc")
            .args(["-std=c11", "-Wall", "-Wextra", "-Werror", source, "-lvulkan", "-o"])
            .arg(&host),
    );

    let check = |text: &str, reference: fn(u32) -> u32| {
        let inputs = (0..200).chain([7919 * 7919, 65_521, 1_000_003]);
        let expected: String = inputs.clone().map(|n| format!("{}\n", reference(n))).collect();
        let written = export(text);
        for binary in [export(&import(&written)), optimized(&written), written] {
            fs::write(&shader, binary).unwrap();
            assert_eq!(
                output_of(Command::new(&host).arg(&shader).args(inputs.clone().map(|n| n.to_string()))),
                expected
            );
        }
    };
    check(include_str!("../../../examples/spirv/square.mlir"), |n| n.wrapping_mul(n).wrapping_add(7));
    check(include_str!("../../../examples/spirv/least_factor.mlir"), |n| {
        (2..=n).find(|d| n % d == 0).unwrap_or(0)
    });
}
