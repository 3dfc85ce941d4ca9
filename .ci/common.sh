# shellcheck shell=bash disable=SC2034
# What checks share: a scratch folder and a server that go when the check ends, and assertions.

root=$PWD
scratch=$(mktemp -d)
programs=$root/target/release
server=
trap '[ -z "$server" ] || stop_server; rm -rf "$scratch"' EXIT

fail() { echo "$1" >&2 && exit 1; }

# expect PATTERN COMMAND...: the command succeeds, and a line of its output matches.
expect() {
    local output
    output=$("${@:2}") || fail "$2 failed, and printed: $output"
    grep -E "$1" <<<"$output" || fail "$2 printed: $output"
}

# start_server [FLAG...]: starts the one in $programs on free ports of loopback. It sets $address, $pin, and in
# $connect the flags with which `carom` reaches it.
start_server() {
    rm -f "$scratch/ready"
    "$programs/carom-server" --listen 127.0.0.1:0 --http 127.0.0.1:0 --ready-file "$scratch/ready" "$@" \
        >"$scratch/server.log" 2>&1 &
    server=$!
    for _ in $(seq 300); do [ -e "$scratch/ready" ] || sleep 0.1; done
    [ -e "$scratch/ready" ] || fail "$(cat "$scratch/server.log")"
    address=$(grep -oP '"quic": ?"\K[^"]+' "$scratch/ready")
    pin=$(grep -oP '"cert_sha256": ?"\K[^"]+' "$scratch/ready")
    connect=(--connect "$address" --cert-sha256 "$pin")
}

stop_server() {
    kill "$server"
    wait "$server"
    server=
}

# expect_bots CAROM [FLAG...]: its bots play on the server, their moves are applied, and their events balance.
expect_bots() {
    "$1" bots "${connect[@]}" --json "${@:2}" | python3 -c '
import json, sys
bots = json.load(sys.stdin)
print(bots)
sys.exit(not (bots["moves_applied"] >= 0.999 * bots["moves_sent"] > 0 and bots["unbalanced"] == 0))'
}

# skip REASON: ends a check that cannot run here.
skip() {
    echo "skipped, since $1"
    exit 77
}

# Ends a check that needs the cases and maps which are kept outside the repository, if they are not here.
skip_without_shared() { [ -d ../shared ] || skip "../shared is absent"; }

# apt_get ARGUMENT...: with fresh lists. Checks take turns, since apt fails if another holds its lock.
apt_get() {
    (flock 9 && apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get -y -qq "$@" >/dev/null) 9<"$root/.ci/common.sh"
}

# install_packages NAME...: Debian's, unless they are all here.
install_packages() {
    [ "$(dpkg-query --show --showformat '${db:Status-Status}\n' "$@" 2>&1 | sort -u)" != installed ] || return 0
    apt_get install --no-install-recommends "$@"
}

# install_browser NAME: from Debian's package of that name.
install_browser() { command -v "$1" >/dev/null || apt_get install "$1"; }
