# shellcheck shell=bash disable=SC2016,SC2034,SC2154,SC2164
# The parts of checks/90-release-1. $old and $new are the folders of release 1's programs and of today's.
# Results may differ between simulation versions, so no part compares one release's results with the other's.

# Both releases' `carom` run release 1's scripts on each server, and today's gives every answer that the old one does.
check_scripts() {
    for programs in "$new" "$old"; do
        start_server --drain-seconds 0
        python3 .ci/release-1/scripts.py "$old_source" "$old/carom" "$new/carom" "${connect[@]}"
        stop_server
    done
}

# Each release's predicting players on the other's server.
check_bots() {
    programs=$new start_server --drain-seconds 0
    expect_bots "$old/carom" --clients 4 --seconds 2
    stop_server
    programs=$old start_server --drain-seconds 0
    expect_bots "$new/carom" --clients 4 --seconds 2
    stop_server
}

# Release 1's fixtures are all here unedited, and today's programs open what its programs write.
check_files() {
    local fixture token map snapshot
    git ls-files -z | xargs -0 git hash-object >"$scratch/hashes"
    for fixture in levels/tests/levels/stored-v1.carom core/tests/stored-v1.snapshot proto/vectors.json \
        server/tests/fixtures/format-1.caromrec ffi/tests/frozen/api-1/{carom.h,program.c}; do
        grep -q "$(git rev-parse "$commit:$fixture")" "$scratch/hashes" || fail "$fixture was edited or removed"
    done

    cp "$old_source/deploy/carom.toml" "$scratch"
    "$old/carom-server" token key "$scratch/keys.json"
    "$new/carom-server" --config "$scratch/carom.toml" --check --log warn
    token=$("$old/carom-server" token mint --keys "$scratch/keys.json" --room '*' --role backend)

    for map in "$old_source"/levels/maps/*.tmx; do
        "$old/carom" level bake "$map" --output "$scratch/baked.carom"
        "$new/carom" level check "$scratch/baked.carom" >/dev/null
    done
    programs=$new start_server --drain-seconds 0 --level "$scratch/baked.carom" --token-keys "$scratch/keys.json"
    expect '"tick"' "$new/carom" run "${connect[@]}" --token "$token" - <<<'{"op":"step"}'
    stop_server

    local level='{"op":"tiles","rows":["....","####"]}'
    snapshot=$("$old/carom" run - <<<"$level"'
        {"op":"add","id":"hero","shape":{"box":[4,4]},"at":[21,7]}
        {"op":"step"}
        {"op":"snapshot"}' | tail -n 1)
    expect '"at":\[21.0,7.0\]' "$new/carom" run - <<<"$level"'
        {"op":"load",'"${snapshot#\{}"'
        {"op":"get","id":"hero"}'

    programs=$old start_server --drain-seconds 0 --record "$scratch/recordings"
    expect_bots "$old/carom" --clients 2 --seconds 1
    stop_server
    expect '"cut_short":false' "$new/carom" replay --json "$scratch"/recordings/*.caromrec
}

# Release 1's tests of the server's flags, settings, routes and signals, with its Rust client, on today's server.
check_operations() {
    local tests
    tests=$(old_cargo test --workspace --test program --no-run --message-format json |
        grep -oP '"executable":"\K[^"]+/program-[^"]+')
    # The tests run whatever is at the old server's path. The next build puts the old one back.
    cp --remove-destination "$new/carom-server" "$old/carom-server"
    # Those left out compare the manual with the list of metrics, which may grow, or test the old library alone.
    "$tests" --quiet --skip the_manual_lists_the_metrics --skip the_first_format_still_replays
    old_cargo build --workspace --bins --examples
}

# Release 1's C and C++ programs, compiled with its headers, on today's library: offline, and with each server.
check_c() {
    local file name player
    local flags=(-DCAROM_NET -I "$old_source/ffi/include" -L "$new" -lcarom "-Wl,-rpath,$new" -lm)
    # This test asks for a version that no library has yet, and took the next one for that.
    sed -i 's/CAROM_API_VERSION + 1))/CAROM_API_VERSION + 1000))/' "$old_source/ffi/tests/c/refusals.c"
    for file in frozen/api-1/program.c c/{bodies,queries,levels,refusals,host,layout,scene,live}.c; do
        cc -std=c99 "$old_source/ffi/tests/$file" "${flags[@]}" -o "$scratch/$(basename "$file" .c)"
    done
    c++ -std=c++17 "$old_source/ffi/tests/c/wrapper.cpp" "${flags[@]}" -o "$scratch/wrapper"
    for name in program bodies queries levels refusals host layout wrapper; do
        (cd "$old_source" && "$scratch/$name")
    done

    for programs in "$new" "$old"; do
        start_server --drain-seconds 0
        for name in bodies queries scene; do "$scratch/$name" "$address" "$pin" >/dev/null; done
        # It writes a line when it is ready to see the server go.
        exec 3< <("$scratch/live" "$address" "$pin")
        player=$!
        read -r <&3
        stop_server
        wait "$player"
    done
}

# Release 1's examples run on today's crates, and all that its API pages show is still there.
check_rust() {
    local name page externs=()
    for name in core levels proto client server; do externs+=(--extern "carom_$name=$new/libcarom_$name.rlib"); done
    cp "$old_source/docs/guide.md" "$scratch/examples.md"
    (cd "$old_source" && sed -nE 's|^ *//[/!] ?||p' core/src/{lib,pair}.rs levels/src/{lib,rules/mod}.rs \
        clients/rust/src/lib.rs server/src/lib.rs | sed -n '/^```/,/^```/p') >>"$scratch/examples.md"
    page=$(cd "$old_source/levels" &&
        rustdoc --test --edition 2024 "$scratch/examples.md" -L "$new/deps" "${externs[@]}") || fail "$page"
    expect 'ok\. 12 passed' echo "$page"

    old_cargo doc --workspace --all-features --no-deps
    cargo doc --quiet --locked --workspace --all-features --no-deps
    python3 .ci/release-1/api.py "$root/target/release-1/doc" "$root/target/doc"
}

# Release 1's browser tests: on its package with today's server, and then on today's package with its server.
check_typescript() {
    install_browser chromium
    local web=$scratch/clients/web
    mkdir -p "$scratch/clients"
    cp -r "$old_source/clients/web" "$web"
    (
        cd "$web"
        npm ci --silent --no-audit --no-fund
        CAROM_BINARIES=$new npx playwright test client.spec --project browser --reporter dot

        rm -r inspector test/{unit,bench,browser/inspector.spec.ts}
        mv src released
        cp -r "$root/clients/web/src" src
        sed 's|"carom-client"|"../src/index.js"|' test/package/game.mts >test/game.ts
        compare_types >test/types.ts
        npx tsc
        CAROM_BINARIES=$old npx playwright test client.spec --project browser --reporter dot
    )
}

# A module that compiles if each released type is still exported, and has at most gained fields or variants.
compare_types() {
    local name
    echo 'import type * as old from "../released/index.js";'
    echo 'import type * as today from "../src/index.js";'
    echo 'type Grown<A, B> = [A] extends [B] ? true : [B] extends [A] ? true : false;'
    # Classes with private fields never match, so the tests alone stand for those two.
    grep -oP '\b[A-Z]\w+(?=,$|, type|, [A-Z]| \})' released/index.ts | grep -vxE 'Client|CaromError' | while read -r name; do
        echo "export const keeps$name: Grown<old.$name, today.$name> = true;"
    done
}
