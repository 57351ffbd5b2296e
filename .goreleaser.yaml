version: 2
project_name: percept

before:
  hooks:
    - .ci/licences LICENSES.txt

builds:
  - id: static
    main: ./cmd/percept
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: &ldflags ["-s -w -X {{ .ModulePath }}/internal/cli.release=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
  # It loads the cluster's MPI library, so it is linked dynamically.
  - id: mpi
    main: ./cmd/percept
    env: [CGO_ENABLED=0]
    goos: [linux]
    goarch: [amd64, arm64]
    tags: [mpi]
    flags: [-trimpath]
    ldflags: *ldflags
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - id: static
    ids: [static]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: &files [README.md, CHANGELOG.md, LICENSE, LICENSES.txt, docs, examples/README.md, examples/*.csv, examples/*.json]
  - id: mpi
    ids: [mpi]
    name_template: "percept-mpi_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    files: *files

changelog:
  disable: true
