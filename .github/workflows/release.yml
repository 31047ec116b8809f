name: Release

on:
  push:
    tags: ["v*"]
  # A rehearsal: everything but the release itself.
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  check:
    uses: ./.github/workflows/ci.yml

  linux:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    # A library needs at least the glibc that it was built on. This one has 2.28.
    container: almalinux:8
    steps:
      - run: dnf install -y gcc git tar
      - uses: actions/checkout@v5
      - uses: dtolnay/rust-toolchain@stable
      - run: cargo xtask libraries libraries
      - uses: actions/upload-artifact@v6
        with:
          name: libraries-${{ matrix.runner }}
          path: libraries

  windows:
    runs-on: windows-latest
    env:
      # Players need no Visual C++ runtime.
      RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v5
      - uses: dtolnay/rust-toolchain@stable
      - run: cargo xtask libraries libraries
      - uses: actions/upload-artifact@v6
        with:
          name: libraries-windows
          path: libraries

  macos:
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v5
      - uses: dtolnay/rust-toolchain@stable
        with:
          targets: aarch64-apple-darwin,x86_64-apple-darwin
      - run: cargo xtask libraries arm --target aarch64-apple-darwin
      - run: cargo xtask libraries intel --target x86_64-apple-darwin
      - name: Join and sign
        run: |
          mkdir libraries
          for library in arm/*.dylib; do
            name=$(basename "$library")
            lipo -create "arm/$name" "intel/$name" -output "libraries/$name"
            install_name_tool -id "@rpath/$name" "libraries/$name"
            codesign --force --sign - "libraries/$name"
          done
      - uses: actions/upload-artifact@v6
        with:
          name: libraries-macos
          path: libraries

  android:
    strategy:
      matrix:
        target: [aarch64-linux-android, x86_64-linux-android]
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: dtolnay/rust-toolchain@stable
        with:
          targets: ${{ matrix.target }}
      - name: Build for API level 21 and 16 KB pages
        env:
          TRIPLE: ${{ matrix.target }}
        run: |
          setting=CARGO_TARGET_$(tr 'a-z-' 'A-Z_' <<<"$TRIPLE")
          export "${setting}_LINKER=$ANDROID_NDK_LATEST_HOME/toolchains/llvm/prebuilt/linux-x86_64/bin/${TRIPLE}21-clang"
          export "${setting}_RUSTFLAGS=-C link-arg=-Wl,-z,max-page-size=16384"
          cargo xtask libraries libraries --target "$TRIPLE"
      - uses: actions/upload-artifact@v6
        with:
          name: libraries-${{ matrix.target }}
          path: libraries

  web:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: dtolnay/rust-toolchain@stable
      - name: Put micromamba on the path
        run: |
          "$CONDA/bin/conda" create -qy -p "$RUNNER_TEMP/mamba" --override-channels -c conda-forge micromamba
          echo "$RUNNER_TEMP/mamba/bin" >>"$GITHUB_PATH"
      - run: cargo xtask libraries libraries --system web
      - uses: actions/upload-artifact@v6
        with:
          name: libraries-web
          path: libraries

  package:
    needs: [linux, windows, macos, android, web]
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: dtolnay/rust-toolchain@stable
      - uses: actions/download-artifact@v7
        with:
          pattern: libraries-*
          merge-multiple: true
          path: libraries
      - run: cargo xtask package --libraries libraries
      - name: The tag names this version
        if: github.ref_type == 'tag'
        run: test -f "target/package/leash-${GITHUB_REF_NAME#v}.zip"
      - uses: actions/upload-artifact@v6
        with:
          name: zip
          path: target/package/*.zip

  smoke:
    needs: package
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, windows-latest, macos-latest]
        godot: ["4.4", newest]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - uses: dtolnay/rust-toolchain@stable
      - uses: actions/download-artifact@v7
        with:
          name: zip
      - env:
          GH_TOKEN: ${{ github.token }}
          GODOT_VERSION: ${{ matrix.godot }}
        run: |
          if [[ $GODOT_VERSION == newest ]]; then
            tag=$(gh release view --repo godotengine/godot --json tagName --jq .tagName)
            GODOT_VERSION=${tag%-stable}
          fi
          cargo xtask smoke leash-*.zip

  publish:
    if: github.ref_type == 'tag'
    needs: [check, smoke]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: zip
      - env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" leash-*.zip --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes
