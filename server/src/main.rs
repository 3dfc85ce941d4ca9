//! The `carom-server` program.

#![forbid(unsafe_code)]

fn main() -> std::process::ExitCode {
    carom_server::ops::main()
}
