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
            - "${base-path}/{backport,internal/change,internal/publish,internal/ask/target}/**"
            - "!$test"
          deny:
            - pkg: net/http
              desc: decisions reach GitHub through interfaces
            - pkg: os/exec
              desc: decisions reach git through interfaces
            - pkg: os$
              desc: decisions read no files and no environment
        # Imports point one way. Each rule keeps the packages below a layer from importing it.
        below-app:
          files:
            - "${base-path}/{githubx,gitexec}/**"
            - "${base-path}/backport/**"
            - "${base-path}/internal/{git,forge,fault,template,markdown,retry,environ,settle,sshkey,typed}/**"
            - "${base-path}/internal/{ask,change,publish,report}/**"
            - "!$test"
          deny:
            - pkg: github.com/org/backport-action/internal/app
            - pkg: github.com/org/backport-action/githubx
            - pkg: github.com/org/backport-action/gitexec
            - pkg: github.com/org/backport-action/internal/local
            - pkg: github.com/org/backport-action/internal/ask/trigger
            - pkg: github.com/org/backport-action/internal/ask/inputs
        local:
          files:
            - "${base-path}/internal/local/**"
            - "!$test"
          deny:
            - pkg: github.com/org/backport-action/internal/app
            - pkg: github.com/org/backport-action/internal/report
            - pkg: github.com/org/backport-action/githubx
            - pkg: github.com/org/backport-action/gitexec
        below-report:
          files:
            - "${base-path}/{githubx,gitexec}/**"
            - "${base-path}/backport/**"
            - "${base-path}/internal/{git,forge,fault,template,markdown,retry,environ,settle,sshkey,typed}/**"
            - "${base-path}/internal/{ask,change,publish}/**"
            - "!$test"
          deny:
            - pkg: github.com/org/backport-action/internal/report
        below-the-pipeline:
          files:
            - "${base-path}/{githubx,gitexec}/**"
            - "${base-path}/internal/{git,forge,fault,template,markdown,retry,environ,settle,sshkey,typed}/**"
            - "${base-path}/internal/{change,publish}/**"
            - "${base-path}/internal/ask/{target,slash}/**"
            - "!$test"
          deny:
            - pkg: github.com/org/backport-action/backport
        below-publish:
          files:
            - "${base-path}/{githubx,gitexec}/**"
            - "${base-path}/internal/{git,forge,fault,template,markdown,retry,environ,settle,sshkey,typed}/**"
            - "${base-path}/internal/{change,ask,report}/**"
            - "!$test"
          deny:
            - pkg: github.com/org/backport-action/internal/publish
        below-ask:
          files:
            - "${base-path}/{githubx,gitexec}/**"
            - "${base-path}/internal/{git,forge,fault,template,markdown,retry,environ,settle,sshkey,typed}/**"
            - "${base-path}/internal/{change,publish}/**"
            - "!$test"
          deny:
            - pkg: github.com/org/backport-action/internal/ask
        below-change:
          files:
            - "${base-path}/{githubx,gitexec}/**"
            - "${base-path}/internal/{git,forge,fault,template,markdown,retry,environ,settle,sshkey,typed}/**"
            - "${base-path}/internal/ask/{target,slash}/**"
            - "!$test"
          deny:
            - pkg: github.com/org/backport-action/internal/change
        reading-only:
          files:
            - "${base-path}/internal/report/release/**"
            - "!$test"
          deny:
            - pkg: github.com/org/backport-action/internal/report/status
              desc: the release report writes nothing, and gets its records through a function
            - pkg: net/http
            - pkg: os$
        pure-comparison:
          files:
            - "${base-path}/internal/change/compare/**"
            - "!$test"
          allow:
            - $gostd
            - github.com/org/backport-action/internal/git
            - github.com/sergi/go-diff/diffmatchpatch
        below-resolve:
          files:
            - "${base-path}/internal/change/{prereq,presence,pick,source,seal}/**"
            - "!$test"
          deny:
            - pkg: github.com/org/backport-action/internal/change/resolve
        below-prereq:
          files:
            - "${base-path}/internal/change/{presence,pick,source,seal}/**"
            - "!$test"
          deny:
            - pkg: github.com/org/backport-action/internal/change/prereq
        below-presence:
          files:
            - "${base-path}/internal/change/{pick,source,seal}/**"
            - "!$test"
          deny:
            - pkg: github.com/org/backport-action/internal/change/presence
        below-pick:
          files:
            - "${base-path}/internal/change/{source,seal}/**"
            - "!$test"
          deny:
            - pkg: github.com/org/backport-action/internal/change/pick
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
      # Such a function is the body of a subtest, and a failure should name its own line.
      - source: inEachWay\(
        linters: [thelper]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/org/backport-action]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
