# shellcheck shell=bash
# Source this for a Rust that builds WebAssembly: the installed one if it can, and otherwise conda-forge's.

if [ ! -d "$(rustc --print target-libdir --target wasm32-unknown-unknown)" ]; then
    wasm_tools=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)/target/wasm-tools
    if ! command -v micromamba >/dev/null; then
        rustup target add wasm32-unknown-unknown
    else
        [ -d "$wasm_tools/lib/rustlib/wasm32-unknown-unknown" ] ||
            micromamba create --quiet --yes --prefix "$wasm_tools" --channel conda-forge \
                rust=1.96.0 rust-std-wasm32-unknown-unknown=1.96.0
        PATH=$wasm_tools/bin:$PATH
    fi
fi
