version: "2"

run:
  build-tags: [full]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - forbidigo
    - gocritic
    - godox
    - intrange
    - misspell
    - nilerr
    - nilnesserr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    forbidigo:
      forbid:
        - pattern: ^(panic|os\.Exit|log\.(Fatal|Panic).*)$
          msg: a library returns errors
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      rules:
        runtime:
          files: ["${config-path}/pkg/**", "!$test"]
          deny:
            - {pkg: github.com/planewright/planewright/generator, desc: a provider links nothing of the generator}
            - {pkg: github.com/dave/jennifer, desc: a provider links nothing of the generator}
            - {pkg: sigs.k8s.io/controller-tools, desc: a provider links nothing of the generator}
            - {pkg: github.com/crossplane/upjet, desc: a provider links nothing of upjet}
        product:
          files: ["!${config-path}/hack/**", "!${config-path}/internal/{sandbox,schematest,testbed}/**", "!${config-path}/generator/internal/modeltest/**", "!$test"]
          deny:
            - {pkg: github.com/planewright/planewright/internal/schematest, desc: schematest is for tests only}
            - {pkg: github.com/planewright/planewright/internal/sandbox, desc: the sandbox is for tests only}
            - {pkg: github.com/planewright/planewright/internal/testbed, desc: the test bed is for tests only}
            - {pkg: github.com/planewright/planewright/hack, desc: hack is for tests only}
        config:
          files: ["${config-path}/config/*.go", "!$test"]
          deny:
            - {pkg: github.com/planewright/planewright/generator, desc: the generator imports config}
            - {pkg: github.com/planewright/planewright/pkg/provider, desc: the runtime imports config}
            - {pkg: github.com/planewright/planewright/pkg/kinds, desc: the runtime imports config}
            - {pkg: github.com/dave/jennifer, desc: both sides import config so it stays light}
            - {pkg: github.com/crossplane, desc: both sides import config so it stays light}
            - {pkg: sigs.k8s.io/controller-, desc: both sides import config so it stays light}
        generator:
          files: ["${config-path}/generator/**", "!$test"]
          deny:
            - {pkg: github.com/planewright/planewright/pkg/provider, desc: the generator does not link the controllers}
        schema:
          files: ["${config-path}/pkg/schema/**", "!$test"]
          list-mode: lax
          allow: [github.com/planewright/planewright/pkg/schema]
          deny:
            - {pkg: github.com/planewright/planewright, desc: schema is the bottom layer}
        plugin:
          files: ["${config-path}/pkg/plugin/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/planewright/planewright/pkg/schema
            - github.com/planewright/planewright/pkg/plugin
            - github.com/planewright/planewright/pkg/internal/values
            - github.com/planewright/planewright/pkg/internal/tether
          deny:
            - {pkg: github.com/planewright/planewright, desc: plugin rests on schema alone}
        engine:
          files: ["${config-path}/pkg/plugin/**", "${config-path}/pkg/internal/{lifecycle,pool,merge}/**", "!$test"]
          deny:
            - {pkg: k8s.io/, desc: the engine knows no Kubernetes}
            - {pkg: sigs.k8s.io/, desc: the engine knows no Kubernetes}
            - {pkg: github.com/crossplane, desc: the engine knows no Kubernetes}
        below-provider:
          files: ["${config-path}/pkg/internal/**", "${config-path}/pkg/kinds/**", "!$test"]
          deny:
            - {pkg: github.com/planewright/planewright/pkg/provider, desc: provider is the top layer}
        below-controller:
          files: ["${config-path}/pkg/internal/{state,codec,merge,lifecycle,pool}/**", "!$test"]
          deny:
            - {pkg: github.com/planewright/planewright/pkg/internal/controller, desc: the controller imports these}
  exclusions:
    presets: [std-error-handling]
    rules:
      - linters: [forbidigo]
        path: (^cmd/|^hack/|^internal/(sandbox|testbed)/|^pkg/internal/host/flags\.go$|_test\.go$)
      # These tests are about typing errors.
      - linters: [misspell]
        path: _test\.go$
        text: nmae|netwrok|descripton
      # A comment there would become the description of every field of these types.
      - linters: [revive]
        path: ^pkg/apitypes/values\.go$
        text: comment on exported type
      # These methods only satisfy Crossplane's interfaces.
      - linters: [revive]
        path: ^pkg/workspace/internal/apis/
        text: exported method
      # Crossplane's cluster scope and SDKv2 need what is called legacy, and Crossplane grants only the older events.
      - linters: [staticcheck]
        text: "SA1019: .*(Legacy|GetEventRecorderFor)"

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/planewright/planewright]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
