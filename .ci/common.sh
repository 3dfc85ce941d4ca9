# shellcheck shell=bash disable=SC2034
# What checks share: a scratch folder and a server that go when the check ends, and assertions.

root=$PWD
scratch=$(mktemp -d)
server=
trap '[ -z "$server" ] || { kill "$server" && wait "$server"; }; rm -rf "$scratch"' EXIT

fail() { echo "$1" >&2 && exit 1; }

# expect PATTERN COMMAND...: the command succeeds, and a line of its output matches.
expect() {
    local output
    output=$("${@:2}")
    grep -E "$1" <<<"$output" || fail "$2 printed: $output"
}

# start_server [FLAG...]: starts one on free ports of loopback, and sets $address and $pin.
start_server() {
    "$root/target/release/carom-server" --listen 127.0.0.1:0 --http 127.0.0.1:0 --ready-file "$scratch/ready" "$@" \
        >"$scratch/server.log" 2>&1 &
    server=$!
    for _ in $(seq 300); do [ -e "$scratch/ready" ] || sleep 0.1; done
    [ -e "$scratch/ready" ] || fail "$(cat "$scratch/server.log")"
    address=$(grep -oP '"quic": ?"\K[^"]+' "$scratch/ready")
    pin=$(grep -oP '"cert_sha256": ?"\K[^"]+' "$scratch/ready")
}
