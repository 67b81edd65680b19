name: Test and package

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
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      # The tests compare files byte for byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Build
        run: go run ./build bin
      - name: Test
        run: go test -count=1 -timeout 30m ./...
        if: runner.os != 'Linux'
      - uses: mamba-org/setup-micromamba@v2
        if: runner.os == 'Linux'
      - name: Lint and test
        run: go run ./build test
        if: runner.os == 'Linux'

  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest C library decides where the Linux window runs.
          - { os: ubuntu-22.04, system: linux }
          - { os: windows-latest, system: windows }
          - { os: macos-latest, system: macos }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    env:
      GOFLAGS: -trimpath
      STUDIO_SIDECAR_VERSION: ${{ github.ref_type == 'tag' && github.ref_name || '' }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v4
        with:
          node-version: 22

      - name: Prepare Windows
        if: matrix.system == 'windows'
        shell: pwsh
        env:
          CERTIFICATE: ${{ github.ref_type == 'tag' && secrets.WINDOWS_CERTIFICATE_BASE64 || '' }}
        run: |
          choco install nsis --no-progress
          "${env:ProgramFiles(x86)}\NSIS" >> $env:GITHUB_PATH
          if ($env:CERTIFICATE) {
            [IO.File]::WriteAllBytes("$env:RUNNER_TEMP\signing.pfx", [Convert]::FromBase64String($env:CERTIFICATE))
            "WINDOWS_CERTIFICATE=$env:RUNNER_TEMP\signing.pfx" >> $env:GITHUB_ENV
            (Get-Item "${env:ProgramFiles(x86)}\Windows Kits\10\bin\*\x64\signtool.exe")[-1].DirectoryName >> $env:GITHUB_PATH
          }

      - name: Prepare macOS
        if: matrix.system == 'macos' && github.ref_type == 'tag'
        env:
          CERTIFICATE: ${{ secrets.MACOS_CERTIFICATE_BASE64 }}
          PASSWORD: ${{ secrets.MACOS_CERTIFICATE_PASSWORD }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
          APPLE_APP_PASSWORD: ${{ secrets.APPLE_APP_PASSWORD }}
        run: |
          [ -n "$CERTIFICATE" ] || exit 0
          base64 --decode <<<"$CERTIFICATE" >"$RUNNER_TEMP/signing.p12"
          security create-keychain -p "$PASSWORD" signing.keychain
          security default-keychain -s signing.keychain
          security set-keychain-settings signing.keychain
          security unlock-keychain -p "$PASSWORD" signing.keychain
          security import "$RUNNER_TEMP/signing.p12" -k signing.keychain -P "$PASSWORD" -T /usr/bin/codesign
          security set-key-partition-list -S apple-tool:,apple: -s -k "$PASSWORD" signing.keychain >/dev/null
          echo "MACOS_SIGNING_IDENTITY=Developer ID Application" >>"$GITHUB_ENV"
          [ -n "$APPLE_ID" ] || exit 0
          xcrun notarytool store-credentials notary --apple-id "$APPLE_ID" --team-id "$APPLE_TEAM_ID" --password "$APPLE_APP_PASSWORD"
          echo "MACOS_NOTARY_PROFILE=notary" >>"$GITHUB_ENV"

      - name: Package
        run: go run ./build package ${{ matrix.system }}
        env:
          WINDOWS_CERTIFICATE_PASSWORD: ${{ matrix.system == 'windows' && github.ref_type == 'tag' && secrets.WINDOWS_CERTIFICATE_PASSWORD || '' }}
          WINDOWS_TIMESTAMP_URL: ${{ vars.WINDOWS_TIMESTAMP_URL }}

      - name: Install, call and uninstall on Windows
        if: matrix.system == 'windows'
        shell: pwsh
        run: |
          $folder = "$env:LOCALAPPDATA\Programs\Studio Sidecar"
          Start-Process (Get-Item build\dist\*-setup.exe) /S -Wait
          & "$folder\studio-sidecar.exe" call roblox_get_status
          if ($LASTEXITCODE) { throw "The installed program does not answer." }
          Start-Process "$folder\uninstall.exe" /S -Wait
          if (Test-Path "$folder\studio-sidecar.exe") { throw "The program is still installed." }

      - name: Install and call on macOS
        if: matrix.system == 'macos'
        run: |
          hdiutil attach build/dist/*.dmg -nobrowse -mountpoint "$RUNNER_TEMP/volume"
          cp -R "$RUNNER_TEMP/volume/Studio Sidecar.app" /Applications/
          codesign --verify --deep --strict "/Applications/Studio Sidecar.app"
          program="/Applications/Studio Sidecar.app/Contents/Helpers/Studio Sidecar Tray.app/Contents/MacOS/studio-sidecar"
          "$program" call roblox_get_status
          "$program" uninstall

      - uses: actions/upload-artifact@v4
        with:
          name: studio-sidecar-${{ matrix.system }}
          path: build/dist
          if-no-files-found: error
