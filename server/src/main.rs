//! The `carom-server` program.

fn main() -> std::process::ExitCode {
    carom_server::ops::main()
}
