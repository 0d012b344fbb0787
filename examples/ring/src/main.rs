//! The `ring-opt` command.

fn main() -> std::process::ExitCode {
    ring::opt().main()
}
