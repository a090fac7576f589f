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
    depguard:
      rules:
        datasets:
          files: ["**/datasets/**", "!$test"]
          deny:
            - &protocols {pkg: github.com/keybench/keybench/protocols, desc: it comes later in the data's path}
            - &harness {pkg: github.com/keybench/keybench/harness, desc: it comes later in the data's path}
            - &scorecards {pkg: github.com/keybench/keybench/scorecards, desc: it comes later in the data's path}
        protocols:
          files: ["**/protocols/**", "!$test"]
          deny:
            - *harness
            - *scorecards
            - {pkg: os, desc: a protocol touches no file or process}
            - {pkg: math/rand, desc: a protocol draws no random number}
        scorecards:
          files: ["**/scorecards/**", "!$test"]
          deny:
            - {pkg: github.com/keybench/keybench/harness, desc: figures come from stored scores alone}
        core:
          files: ["**/datasets/**", "**/protocols/**", "**/harness/**", "**/scorecards/**", "!$test"]
          deny:
            - {pkg: github.com/keybench/keybench/plugins/methods, desc: a method is reached only as a process}
            - {pkg: github.com/keybench/keybench/plugins/sources, desc: a source is reached only as a process}
        plugins:
          files: ["**/plugins/**", "**/examples/**", "!$test"]
          deny: [*protocols, *harness, *scorecards]
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
