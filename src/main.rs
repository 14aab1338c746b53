//! The `crawlspace` program.

fn main() -> std::process::ExitCode {
    crawlspace::unstable::main()
}
