version: "2"

run:
  build-tags: [slow, slurm]

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - misspell
    - nolintlint
    - revive
    - unconvert
  settings:
    # Data flows one way: datasets, protocols, harness, scorecards. Plugins stand apart from all of it.
    # A lax list allows what it does not deny, and what it allows by a longer name.
    depguard:
      rules:
        datasets:
          list-mode: lax
          files: ["**/datasets/**", "!$test"]
          deny:
            - &project {pkg: github.com/keybench/keybench/, desc: it is against the flow of data}
          allow:
            - &datasets github.com/keybench/keybench/datasets
            - &suggest github.com/keybench/keybench/internal/suggest
        protocols:
          list-mode: lax
          files: ["**/protocols/**", "!$test"]
          deny:
            - *project
            - {pkg: os, desc: a protocol touches no file or process}
            - {pkg: math/rand, desc: a protocol draws no random number}
          allow:
            - *datasets
            - *suggest
            - &protocols github.com/keybench/keybench/protocols
            - &params github.com/keybench/keybench/plugins/params
        # Figures come from stored scores alone, and are shown without starting a process.
        scorecards:
          list-mode: lax
          files: ["**/scorecards/**", "**/internal/document/**", "**/internal/plots/**", "**/internal/render/**", "**/internal/standings/**", "!$test"]
          deny: [*project]
          allow:
            - *datasets
            - *suggest
            - *protocols
            - *params
            - github.com/keybench/keybench/scorecards
            - github.com/keybench/keybench/internal/document
            - github.com/keybench/keybench/internal/ordered
            - github.com/keybench/keybench/internal/plots
            - github.com/keybench/keybench/internal/render
            - github.com/keybench/keybench/internal/standings
        plugins:
          list-mode: lax
          files: ["**/plugins/**", "**/examples/**", "!**/plugins/builtin.go", "!$test"]
          deny: [*project]
          allow: [*datasets, *suggest, github.com/keybench/keybench/plugins/]
        processes:
          files: ["**/internal/launch/**", "**/internal/client/**", "!$test"]
          deny:
            - {pkg: github.com/keybench/keybench/protocols, desc: what talks to a plugin knows no trial}
            - {pkg: github.com/keybench/keybench/scorecards, desc: what talks to a plugin knows no figure}
        internal:
          files: ["**/internal/**", "!**/cmd/**", "!$test"]
          deny:
            - {pkg: github.com/keybench/keybench/harness$, desc: the harness is built on these packages}
        core:
          files: ["**/harness/**", "**/internal/**", "!**/cmd/**", "!**/plugins/**", "!$test"]
          deny:
            - {pkg: github.com/keybench/keybench/plugins/methods, desc: a method is reached only as a process}
            - {pkg: github.com/keybench/keybench/plugins/sources, desc: a source is reached only as a process}
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
