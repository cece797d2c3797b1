# Run this through `make dist`. GNUmakefile sets the version and the build's flags.
version: 2
project_name: runshim
dist: dist/work

snapshot:
  version_template: "{{ .Env.RELEASE }}"

builds:
  - targets: [darwin_amd64, darwin_arm64, linux_amd64, linux_arm64, windows_amd64, windows_arm64]
    ldflags: ["{{ .Env.LINK_FLAGS }}"]
    # 1980-01-01, the earliest date that a zip file can hold.
    mod_timestamp: "315532800"

archives:
  - name_template: "runshim_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    # Nothing of the builder's machine goes in.
    builds_info: { mode: 0755, owner: root, group: root }
    files:
      - src: LICENSE
        info: { mode: 0644, owner: root, group: root, mtime: "1980-01-01T00:00:00Z" }

checksum:
  name_template: SHA256SUMS

release:
  disable: true
