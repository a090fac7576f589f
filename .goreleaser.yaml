version: 2
project_name: keybench

builds:
  - &build
    id: common
    main: ./cmd/keybench
    env: [CGO_ENABLED=0]
    targets: [linux_amd64, darwin_arm64, windows_amd64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.release={{ .Tag }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
  # Each target takes a minute to compile, so a snapshot, as in CI, has one for each system.
  - <<: *build
    id: other
    targets: [linux_arm64, darwin_amd64, windows_arm64]
    skip: "{{ .IsSnapshot }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [README.md, CHANGELOG.md, docs/*, examples/**/*]

checksum:
  name_template: checksums.txt

changelog:
  disable: true
