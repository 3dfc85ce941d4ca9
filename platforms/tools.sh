# shellcheck shell=bash disable=SC2034,SC2154
# Compilers and emulators for other targets, on Debian for x86-64. Source .ci/common.sh first.

arm=aarch64-unknown-linux-gnu
windows=x86_64-pc-windows-gnu
cortex=thumbv7em-none-eabihf
tools=$root/target/platform-tools

export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export WINEPREFIX=$tools/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='

# Puts a Rust on the path that can build its own standard library, which serves targets that have no package.
use_rust_with_sources() {
    export RUSTC_BOOTSTRAP=1
    [ ! -d "$(rustc --print sysroot)/lib/rustlib/src/rust/library" ] || return 0
    command -v micromamba >/dev/null || skip "it needs 'rustup component add rust-src', or micromamba"
    if [ ! -e "$tools/rust/complete" ]; then
        rm -rf "$tools/rust"
        # Its dependencies are a C toolchain, and the system has one.
        micromamba create --quiet --yes --no-deps --prefix "$tools/rust" --channel conda-forge \
            {rust,rust-src,rust-std-x86_64-unknown-linux-gnu}=1.95.0
        touch "$tools/rust/complete"
    fi
    PATH=$tools/rust/bin:$PATH
}

install_emulators() {
    install_packages gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user qemu-system-arm \
        gcc-mingw-w64-x86-64-posix wine wine64
    local system=$WINEPREFIX/drive_c/windows/system32
    [ ! -e "$system/bcryptprimitives.dll" ] || return 0
    mkdir -p "$WINEPREFIX"
    timeout 300 wineboot --init >"$scratch/wine.log" 2>&1 || fail "$(cat "$scratch/wine.log")"
    [ -e "$system/bcryptprimitives.dll" ] ||
        x86_64-w64-mingw32-gcc -shared "$root/platforms/wine-random.c" -ladvapi32 -o "$system/bcryptprimitives.dll"
}

# emulator_for TARGET PROGRAM: prints the command that runs it.
emulator_for() {
    case $1 in
        "$arm") printf 'qemu-aarch64 -L /usr/aarch64-linux-gnu %q' "$2" ;;
        "$windows") printf 'wine %q' "$2.exe" ;;
        "$cortex") printf 'qemu-system-arm -machine mps2-an500 -display none -serial none -monitor none %s -kernel %q' \
            '-semihosting-config enable=on,target=native' "$2" ;;
    esac
}

# run_on TARGET PROGRAM [ARGUMENT...]
run_on() { timeout 300 bash -c "exec $(emulator_for "$1" "$2") \"\$@\"" - "${@:3}"; }
