version: "2"

run:
  allow-parallel-runners: true

output:
  show-stats: false

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gci, gofmt]
  settings:
    gci:
      sections: [standard, default, "prefix(studio-sidecar,studiosim)"]

linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gochecknoinits
    - gocritic
    - intrange
    - modernize
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
    - wastedassign

  exclusions:
    presets: [std-error-handling]

  settings:
    depguard:
      rules:
        backend:
          files: ["${base-path}/backend/**"]
          deny: &faces
            - { pkg: studio-sidecar/app, desc: imports go from app to backend to platform }
            - { pkg: github.com/wailsapp, desc: only app knows the window }
            - { pkg: fyne.io/systray, desc: only app knows the tray }
            - { pkg: github.com/spf13/cobra, desc: only app knows the command line }
        platform:
          files: &platform ["${base-path}/platform/**"]
          deny: *faces
        platform-below-backend:
          files: *platform
          deny:
            - { pkg: studio-sidecar/backend, desc: imports go from app to backend to platform }
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: context-keys-type
        - name: error-naming
        - name: error-return
        - name: exported
          arguments: [disable-stuttering-check]
        - name: indent-error-flow
        - name: package-comments
        - name: range
        - name: receiver-naming
        - name: superfluous-else
        - name: time-equal
        - name: unreachable-code
    staticcheck:
      # ST1005 would forbid errors written as sentences for the user; revive checks comments.
      checks: [all, -ST1000, -ST1005, -ST1020, -ST1021, -ST1022, -QF1001, -QF1008]
