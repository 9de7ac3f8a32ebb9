version: "2"
run:
  tests: true
  build-tags: [e2e, manual]
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - exhaustive
    - forbidigo
    - gocritic
    - intrange
    - lll
    - misspell
    - nilerr
    - revive
    - testifylint
    - unconvert
    - unparam
    - usetesting
    - wastedassign
  settings:
    depguard:
      # A group imports only itself and the groups below it. docs/architecture.md lists them.
      rules:
        suite:
          files: ["${base-path}/internal/suite/**", "!$test"]
          list-mode: lax
          deny: &project [{pkg: agent-guard, desc: it is in a higher group}]
          allow: [
            agent-guard$, agent-guard/internal/suite, agent-guard/internal/setup, agent-guard/internal/mcp,
            agent-guard/internal/guard, agent-guard/internal/vet, agent-guard/internal/host,
            agent-guard/internal/policy, agent-guard/internal/session, agent-guard/internal/undo,
            agent-guard/internal/audit, agent-guard/internal/scan, agent-guard/internal/analysis, agent-guard/rules,
            agent-guard/detect, agent-guard/canary, agent-guard/event, agent-guard/internal/state,
            agent-guard/internal/sys, agent-guard/internal/text
          ]
        setup:
          files: ["${base-path}/internal/setup/**", "!$test"]
          list-mode: lax
          deny: *project
          allow: [
            agent-guard$, agent-guard/internal/setup, agent-guard/internal/mcp, agent-guard/internal/guard,
            agent-guard/internal/vet, agent-guard/internal/host, agent-guard/internal/policy,
            agent-guard/internal/session, agent-guard/internal/undo, agent-guard/internal/audit,
            agent-guard/internal/scan, agent-guard/internal/analysis, agent-guard/rules, agent-guard/detect,
            agent-guard/canary, agent-guard/event, agent-guard/internal/state, agent-guard/internal/sys,
            agent-guard/internal/text
          ]
        mcp:
          files: ["${base-path}/internal/mcp/**", "!$test"]
          list-mode: lax
          deny: *project
          allow: [
            agent-guard$, agent-guard/internal/mcp, agent-guard/internal/guard, agent-guard/internal/vet,
            agent-guard/internal/host, agent-guard/internal/policy, agent-guard/internal/session,
            agent-guard/internal/undo, agent-guard/internal/audit, agent-guard/internal/scan,
            agent-guard/internal/analysis, agent-guard/rules, agent-guard/detect, agent-guard/canary,
            agent-guard/event, agent-guard/internal/state, agent-guard/internal/sys, agent-guard/internal/text
          ]
        guard:
          files: ["${base-path}/internal/guard/**", "!$test"]
          list-mode: lax
          deny: *project
          allow: [
            agent-guard/internal/guard, agent-guard/internal/vet, agent-guard/internal/host,
            agent-guard/internal/policy, agent-guard/internal/session, agent-guard/internal/undo,
            agent-guard/internal/audit, agent-guard/internal/scan, agent-guard/internal/analysis, agent-guard/rules,
            agent-guard/detect, agent-guard/canary, agent-guard/event, agent-guard/internal/state,
            agent-guard/internal/sys, agent-guard/internal/text
          ]
        vet:
          files: ["${base-path}/internal/vet/**", "!$test"]
          list-mode: lax
          deny: *project
          allow: [
            agent-guard/internal/vet, agent-guard/internal/host, agent-guard/internal/policy,
            agent-guard/internal/session, agent-guard/internal/undo, agent-guard/internal/audit,
            agent-guard/internal/scan, agent-guard/internal/analysis, agent-guard/rules, agent-guard/detect,
            agent-guard/canary, agent-guard/event, agent-guard/internal/state, agent-guard/internal/sys,
            agent-guard/internal/text
          ]
        host:
          files: ["${base-path}/tools/**", "${base-path}/internal/host/**", "!$test"]
          list-mode: lax
          deny: *project
          allow: [
            agent-guard/tools, agent-guard/internal/host, agent-guard/internal/policy, agent-guard/internal/session,
            agent-guard/internal/undo, agent-guard/internal/audit, agent-guard/internal/scan,
            agent-guard/internal/analysis, agent-guard/rules, agent-guard/detect, agent-guard/canary,
            agent-guard/event, agent-guard/internal/state, agent-guard/internal/sys, agent-guard/internal/text
          ]
        policy:
          files: ["${base-path}/internal/policy/**", "!$test"]
          list-mode: lax
          deny: *project
          allow: [
            agent-guard/internal/policy, agent-guard/internal/session, agent-guard/internal/undo,
            agent-guard/internal/audit, agent-guard/internal/scan, agent-guard/internal/analysis, agent-guard/rules,
            agent-guard/detect, agent-guard/canary, agent-guard/event, agent-guard/internal/state,
            agent-guard/internal/sys, agent-guard/internal/text
          ]
        session:
          files: ["${base-path}/internal/session/**", "!$test"]
          list-mode: lax
          deny: *project
          allow: [
            agent-guard/internal/session, agent-guard/internal/undo, agent-guard/internal/audit,
            agent-guard/internal/scan, agent-guard/internal/analysis, agent-guard/rules, agent-guard/detect,
            agent-guard/canary, agent-guard/event, agent-guard/internal/state, agent-guard/internal/sys,
            agent-guard/internal/text
          ]
        undo:
          files: ["${base-path}/internal/undo/**", "!$test"]
          list-mode: lax
          deny: *project
          allow: [
            agent-guard/internal/undo, agent-guard/internal/audit, agent-guard/internal/scan,
            agent-guard/internal/analysis, agent-guard/rules, agent-guard/detect, agent-guard/canary,
            agent-guard/event, agent-guard/internal/state, agent-guard/internal/sys, agent-guard/internal/text
          ]
        audit:
          files: ["${base-path}/internal/audit/**", "!$test"]
          list-mode: lax
          deny: *project
          allow: [
            agent-guard/internal/audit, agent-guard/internal/scan, agent-guard/internal/analysis, agent-guard/rules,
            agent-guard/detect, agent-guard/canary, agent-guard/event, agent-guard/internal/state,
            agent-guard/internal/sys, agent-guard/internal/text
          ]
        scan:
          files: ["${base-path}/internal/scan/**", "!$test"]
          list-mode: lax
          deny: *project
          allow: [
            agent-guard/internal/scan, agent-guard/internal/analysis, agent-guard/rules, agent-guard/detect,
            agent-guard/canary, agent-guard/event, agent-guard/internal/state, agent-guard/internal/sys,
            agent-guard/internal/text
          ]
        analysis:
          files: ["${base-path}/internal/analysis/**", "!$test"]
          list-mode: lax
          deny: *project
          allow: [
            agent-guard/internal/analysis, agent-guard/rules, agent-guard/detect, agent-guard/canary,
            agent-guard/event, agent-guard/internal/state, agent-guard/internal/sys, agent-guard/internal/text
          ]
        vocabulary:
          files: ["${base-path}/rules/**", "${base-path}/detect/**", "${base-path}/canary/**", "${base-path}/event/**", "!$test"]
          list-mode: lax
          deny: *project
          allow: [
            agent-guard/rules, agent-guard/detect, agent-guard/canary, agent-guard/event,
            agent-guard/internal/state, agent-guard/internal/sys, agent-guard/internal/text
          ]
        state:
          files: ["${base-path}/internal/state/**", "!$test"]
          list-mode: lax
          deny: *project
          allow: [
            agent-guard/internal/state, agent-guard/internal/sys, agent-guard/internal/text
          ]
        sys:
          files: ["${base-path}/internal/sys/**", "!$test"]
          list-mode: lax
          deny: *project
          allow: [
            agent-guard/internal/sys, agent-guard/internal/text
          ]
        text:
          files: ["${base-path}/internal/text/**", "!$test"]
          list-mode: lax
          deny: *project
          allow: [
            agent-guard/internal/text
          ]
        root:
          files: ["${base-path}/*.go", "!$test"]
          list-mode: lax
          deny: *project
          allow: [agent-guard/event, agent-guard/internal/guard]
        event:
          files: ["${base-path}/event/**"]
          deny: [{pkg: agent-guard/, desc: "it is public, and must show no other package's types"}]
        adapters:
          files: ["!${base-path}/tools/**", "!${base-path}/internal/host/hosts/**", "!$test"]
          deny: [{pkg: agent-guard/tools, desc: only the list of hosts names one}]
    forbidigo:
      analyze-types: true
      forbid:
        - {pattern: '^disk\.OpenLocked$', msg: only package state locks a stored file}
    lll:
      line-length: 140
    errcheck:
      # A failed write to the terminal has nowhere to be reported.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    exhaustive:
      default-signifies-exhaustive: true
  exclusions:
    rules:
      - {linters: [forbidigo], path: 'internal/(state|sys/disk)/|_test\.go$'}
      # A test case keeps to one line, and a message stays whole so that it can be searched for.
      - {linters: [lll], path: '_test\.go$'}
      - {linters: [lll], source: '["`].{80,}["`]|^<'}
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
