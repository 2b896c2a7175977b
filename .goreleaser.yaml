# `make release` runs this as a snapshot, which needs no tag and publishes nothing.
# The workflow of a provider repo relies on the names of the archives and of the checksums.
version: 2
project_name: planewright

snapshot:
  version_template: '{{ trimprefix .Env.RELEASE_VERSION "v" }}'

# Every archive has the runtime for both architectures of Linux, where planewright looks for it.
before:
  hooks:
    - env CGO_ENABLED=0 GOOS=linux GOARCH=amd64 go build -trimpath "-ldflags=-s -w" -o .work/release/runtimes/provider-linux-amd64 ./cmd/provider
    - env CGO_ENABLED=0 GOOS=linux GOARCH=arm64 go build -trimpath "-ldflags=-s -w" -o .work/release/runtimes/provider-linux-arm64 ./cmd/provider

builds:
  - id: planewright
    main: ./cmd/generator
    binary: planewright
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64]
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags:
      - -s -w -X github.com/planewright/planewright/generator/internal/emit/scaffold.release=v{{ .Version }}
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - ids: [planewright]
    name_template: "planewright_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    formats: [tar.gz]
    format_overrides:
      - {goos: windows, formats: [zip]}
    files:
      - LICENSE
      - README.md
      - {src: .work/release/runtimes/*, dst: runtimes, strip_parent: true, info: {mode: 0755}}

checksum:
  name_template: checksums.txt

changelog:
  disable: true
