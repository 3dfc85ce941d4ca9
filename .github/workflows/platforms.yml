# Tests on real machines of each sort, and for a tag such as v0.2.0, drafts a release with their archives.
name: platforms

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Linux images, since an archive needs the glibc that it was built with.
        os: [ubuntu-22.04, ubuntu-22.04-arm, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - name: Keep the line ends that fixtures and generated files have
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup toolchain install 1.95.0 --profile minimal && rustup default 1.95.0
      - run: cargo test --locked --workspace --no-fail-fast
      - run: platforms/release
      - name: Build C and C++ programs against the archive, and run them
        run: |
          mkdir target/sdk-test
          cd target/sdk-test
          cmake -E tar xf ../dist/carom-*
          sdk=$(echo "$PWD"/carom-*)
          cp -r ../../ffi/tests/consumer .
          cp ../../clients/c/hello.c ../../ffi/tests/c/{wrapper.cpp,check.h} consumer
          for shared in OFF ON; do
            cmake -S consumer -B "$shared" -DCMAKE_PREFIX_PATH="$sdk" -DCAROM_SHARED="$shared"
            cmake --build "$shared" --config Release
            PATH=$sdk/lib:$PATH ctest --test-dir "$shared" --build-config Release --output-on-failure --no-tests=error
          done
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: target/dist/carom-*
          if-no-files-found: error

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: test
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum carom-* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes carom-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
