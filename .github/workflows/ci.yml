name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        godot: ["4.4.1", "4.6.3"]
    env:
      VERSION: ${{ matrix.godot }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install Godot and a virtual screen
        run: |
          sudo apt-get update
          sudo apt-get install -y xvfb libgl1 libgl1-mesa-dri libsm6 libxcursor1 libxfixes3 libxi6 \
            libxinerama1 libxkbcommon0 libxrandr2 libxrender1 libxxf86vm1
          cd "$RUNNER_TEMP"
          release="https://github.com/godotengine/godot/releases/download/$VERSION-stable/Godot_v$VERSION-stable"
          curl -fsSL "${release}_linux.x86_64.zip" -o editor.zip
          curl -fsSL "${release}_export_templates.tpz" -o templates.zip
          unzip -p editor.zip >godot
          unzip -p templates.zip templates/linux_release.x86_64 >godot-template-release
          chmod +x godot godot-template-release
          echo "GODOT=$PWD/godot" >>"$GITHUB_ENV"
      - run: rustup update stable
      - run: .ci/run

  build:
    runs-on: ${{ matrix.os }}
    strategy:
      matrix:
        include:
          - { platform: linux-x86_64, os: ubuntu-24.04, targets: x86_64-unknown-linux-gnu }
          - { platform: linux-arm64, os: ubuntu-24.04, targets: aarch64-unknown-linux-gnu }
          - { platform: android-arm64, os: ubuntu-24.04, targets: aarch64-linux-android }
          - { platform: windows-x86_64, os: windows-latest, targets: x86_64-pc-windows-msvc }
          - { platform: macos, os: macos-latest, targets: x86_64-apple-darwin aarch64-apple-darwin }
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: rustup target add ${{ matrix.targets }}
      - run: cargo xtask build --platform ${{ matrix.platform }}
      - uses: actions/upload-artifact@v4
        with:
          name: library-${{ matrix.platform }}
          path: addons/hitcone/bin

  package:
    needs: [test, build]
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: library-*
          merge-multiple: true
          path: addons/hitcone/bin
      - run: rustup update stable
      - run: cargo xtask package --prebuilt
      - uses: actions/upload-artifact@v4
        with:
          name: hitcone
          path: dist
