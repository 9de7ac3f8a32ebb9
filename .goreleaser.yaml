# scripts/release runs this.
version: 2
project_name: agent-guard

before:
  hooks:
    - go run -tags manual ./cmd/agent-guard manual build

builds:
  - &static
    id: agent-guard
    binary: agent-guard
    main: ./cmd/agent-guard
    env: [CGO_ENABLED=0]
    goos: [linux, darwin]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
  - <<: *static
    id: agent-guard-mcp
    binary: agent-guard-mcp
    main: ./cmd/agent-guard-mcp

archives:
  - formats: [tar.gz]
    wrap_in_directory: true
    files:
      - LICENSE
      - README.md
      - denylist.toml
      - CHANGELOG.md
      - docs
      - { src: build/completions/*, dst: completions, strip_parent: true }
      - { src: build/man/*, dst: man, strip_parent: true }

nfpms:
  - formats: [deb]
    maintainer: agent-guard maintainers
    description: |-
      Guard for coding agents
      Judges each call of a coding agent by what it would do, and answers allow, ask or deny.
    license: MIT
    section: devel
    recommends: [git]
    suggests: [bubblewrap, socat]
    bindir: /usr/bin
    contents:
      - { src: build/completions/agent-guard.bash, dst: /usr/share/bash-completion/completions/agent-guard }
      - { src: build/completions/_agent-guard, dst: /usr/share/zsh/vendor-completions/_agent-guard }
      - { src: build/completions/agent-guard.fish, dst: /usr/share/fish/vendor_completions.d/agent-guard.fish }
      - { src: build/man/*, dst: /usr/share/man/man1/ }
      - { src: LICENSE, dst: /usr/share/doc/agent-guard/copyright }
      - { src: README.md, dst: /usr/share/doc/agent-guard/README.md }
      - { src: CHANGELOG.md, dst: /usr/share/doc/agent-guard/CHANGELOG.md }
      - { src: docs, dst: /usr/share/doc/agent-guard/docs, type: tree }

checksum:
  name_template: checksums.txt

snapshot:
  version_template: "{{ .Version }}+git.{{ .ShortCommit }}"

changelog:
  disable: true

release:
  disable: true
