//! The `ring-run` command.

fn main() -> std::process::ExitCode {
    let run = terrace::execution::Run::new(ring::context(), terrace::pass_registry());
    run.main_with(&Vec::from_iter(std::env::args_os().skip(1)))
}
