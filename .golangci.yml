version: "2"

run:
  tests: true

linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - exhaustive
    - forbidigo
    - gocheckcompilerdirectives
    - gocritic
    - intrange
    - makezero
    - mirror
    - modernize
    - nilerr
    - nilnesserr
    - noctx
    - nolintlint
    - predeclared
    - reassign
    - revive
    - thelper
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign

  settings:
    depguard:
      rules:
        # The product is all that the binary is built from: not tests, fakes or the project's own tools.
        product:
          files:
            - $all
            - "!$test"
            - "!${base-path}/internal/{demo,testing,tools}/**"
          deny:
            - pkg: github.com/org/backport-action/internal/testing
              desc: the fakes must not be linked into the binary
        one-door-to-git:
          files:
            - $all
            - "!$test"
            - "!${base-path}/internal/{demo,testing,tools}/**"
            - "!${base-path}/gitexec/**"
          deny:
            - pkg: os/exec
              desc: only gitexec starts programs
        decisions:
          files:
            - "${base-path}/backport/**"
            - "!$test"
          deny:
            - pkg: net/http
              desc: backport reaches GitHub through its interfaces
            - pkg: os/exec
              desc: backport reaches git through its interfaces
            - pkg: os$
              desc: backport reads no files and no environment
    exhaustive:
      default-signifies-exhaustive: true
    forbidigo:
      forbid:
        - pattern: ^(fmt\.Print(|f|ln)|print|println)$
          msg: write through the log, which escapes what a runner would take for a command
    govet:
      enable: [nilness, unusedwrite]
    nolintlint:
      require-explanation: true
      require-specific: true

  exclusions:
    presets: [std-error-handling]
    rules:
      - path: ^internal/(demo|tools/bench|tools/imagecheck)/
        linters: [forbidigo]
      - path: _test\.go$|^internal/(demo|tools/bench|testing/fakegithub)/
        linters: [noctx]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/org/backport-action]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
