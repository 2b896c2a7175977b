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
        # The layers of the runtime, from the bottom. Each lists all of ours that it may import.
        bottom:
          files: ["${config-path}/pkg/{schema,apitypes}/**", "${config-path}/pkg/internal/{values,mask,tether,background,ownership}/**", "!$test"]
          deny:
            - {pkg: github.com/planewright/planewright, desc: the bottom layer imports nothing of ours}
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
        terraform:
          files: ["${config-path}/pkg/internal/{lifecycle,pool,merge}/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/planewright/planewright/pkg/schema
            - github.com/planewright/planewright/pkg/plugin
            - github.com/planewright/planewright/pkg/internal/values
          deny:
            - {pkg: github.com/planewright/planewright, desc: these know only Terraform}
        table:
          files: ["${config-path}/pkg/kinds/**", "${config-path}/internal/search/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/planewright/planewright/config$
            - github.com/planewright/planewright/pkg/schema
            - github.com/planewright/planewright/pkg/kinds
            - github.com/planewright/planewright/internal/inherited
          deny:
            - {pkg: github.com/planewright/planewright, desc: the generator imports these too}
        translation:
          files: ["${config-path}/pkg/internal/{codec,manifest,hook,finder}/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/planewright/planewright/config$
            - github.com/planewright/planewright/internal/search
            - github.com/planewright/planewright/pkg/schema
            - github.com/planewright/planewright/pkg/plugin
            - github.com/planewright/planewright/pkg/kinds
            - github.com/planewright/planewright/pkg/internal/values
            - github.com/planewright/planewright/pkg/internal/mask
            - github.com/planewright/planewright/pkg/internal/lifecycle
            - github.com/planewright/planewright/pkg/internal/merge
            - github.com/planewright/planewright/pkg/internal/codec
            - github.com/planewright/planewright/pkg/internal/hook
            - github.com/planewright/planewright/pkg/internal/ownership
          deny:
            - {pkg: github.com/planewright/planewright, desc: these know nothing of records or decisions}
        facts:
          files: ["${config-path}/pkg/internal/{record,recovery,status,annotation}/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/planewright/planewright/pkg/plugin
            - github.com/planewright/planewright/pkg/kinds
            - github.com/planewright/planewright/pkg/internal/mask
            - github.com/planewright/planewright/pkg/internal/lifecycle
            - github.com/planewright/planewright/pkg/internal/merge
            - github.com/planewright/planewright/pkg/internal/codec
            - github.com/planewright/planewright/pkg/internal/manifest
            - github.com/planewright/planewright/pkg/internal/record
            - github.com/planewright/planewright/pkg/internal/status
            - github.com/planewright/planewright/pkg/internal/ownership
          deny:
            - {pkg: github.com/planewright/planewright, desc: the engine imports these}
        engine:
          files: ["${config-path}/pkg/internal/engine/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/planewright/planewright/config$
            - github.com/planewright/planewright/pkg/schema
            - github.com/planewright/planewright/pkg/plugin
            - github.com/planewright/planewright/pkg/kinds
            - github.com/planewright/planewright/pkg/internal/values
            - github.com/planewright/planewright/pkg/internal/mask
            - github.com/planewright/planewright/pkg/internal/lifecycle
            - github.com/planewright/planewright/pkg/internal/merge
            - github.com/planewright/planewright/pkg/internal/codec
            - github.com/planewright/planewright/pkg/internal/manifest
            - github.com/planewright/planewright/pkg/internal/hook
            - github.com/planewright/planewright/pkg/internal/finder
            - github.com/planewright/planewright/pkg/internal/record
            - github.com/planewright/planewright/pkg/internal/recovery
            - github.com/planewright/planewright/pkg/internal/status
            - github.com/planewright/planewright/pkg/internal/annotation
            - github.com/planewright/planewright/pkg/internal/ownership
          deny:
            - {pkg: github.com/planewright/planewright, desc: the engine needs no cluster}
        cluster:
          files: ["${config-path}/pkg/internal/{kube,store,reference,providerconfig,conversion}/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/planewright/planewright/config$
            - github.com/planewright/planewright/pkg/schema
            - github.com/planewright/planewright/pkg/kinds
            - github.com/planewright/planewright/pkg/apitypes
            - github.com/planewright/planewright/pkg/internal/values
            - github.com/planewright/planewright/pkg/internal/mask
            - github.com/planewright/planewright/pkg/internal/lifecycle
            - github.com/planewright/planewright/pkg/internal/merge
            - github.com/planewright/planewright/pkg/internal/codec
            - github.com/planewright/planewright/pkg/internal/manifest
            - github.com/planewright/planewright/pkg/internal/hook
            - github.com/planewright/planewright/pkg/internal/record
            - github.com/planewright/planewright/pkg/internal/kube
            - github.com/planewright/planewright/pkg/internal/ownership
            - github.com/planewright/planewright/pkg/internal/annotation
          deny:
            - {pkg: github.com/planewright/planewright, desc: these only read and write the cluster}
        loop:
          files: ["${config-path}/pkg/internal/{host,reconciler}/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/planewright/planewright/pkg/internal/background
            - github.com/planewright/planewright/pkg/internal/status
            - github.com/planewright/planewright/pkg/internal/kube
            - github.com/planewright/planewright/pkg/internal/mask
            - github.com/planewright/planewright/pkg/internal/store
            - github.com/planewright/planewright/pkg/internal/providerconfig
            - github.com/planewright/planewright/pkg/internal/host
            - github.com/planewright/planewright/pkg/internal/annotation
            - github.com/planewright/planewright/pkg/internal/manifest
          deny:
            - {pkg: github.com/planewright/planewright, desc: the loop serves generated kinds and the Workspace alike}
        controller:
          files: ["${config-path}/pkg/internal/controller/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/planewright/planewright/pkg/internal/background
            - github.com/planewright/planewright/config$
            - github.com/planewright/planewright/pkg/plugin
            - github.com/planewright/planewright/pkg/kinds
            - github.com/planewright/planewright/pkg/internal/lifecycle
            - github.com/planewright/planewright/pkg/internal/pool
            - github.com/planewright/planewright/pkg/internal/codec
            - github.com/planewright/planewright/pkg/internal/manifest
            - github.com/planewright/planewright/pkg/internal/hook
            - github.com/planewright/planewright/pkg/internal/record
            - github.com/planewright/planewright/pkg/internal/recovery
            - github.com/planewright/planewright/pkg/internal/status
            - github.com/planewright/planewright/pkg/internal/annotation
            - github.com/planewright/planewright/pkg/internal/engine
            - github.com/planewright/planewright/pkg/internal/kube
            - github.com/planewright/planewright/pkg/internal/store
            - github.com/planewright/planewright/pkg/internal/reference
            - github.com/planewright/planewright/pkg/internal/providerconfig
            - github.com/planewright/planewright/pkg/internal/host
            - github.com/planewright/planewright/pkg/internal/reconciler
            - github.com/planewright/planewright/pkg/internal/ownership
            - github.com/planewright/planewright/pkg/internal/mask
          deny:
            - {pkg: github.com/planewright/planewright, desc: the controller leaves finding and merging to the engine}
        # The subcommands are a second user of the engine, beside the controller.
        command:
          files: ["${config-path}/pkg/internal/command/**", "!$test"]
          deny:
            - {pkg: github.com/planewright/planewright/pkg/internal/controller, desc: the subcommands write nothing}
            - {pkg: github.com/planewright/planewright/pkg/internal/background, desc: the subcommands run no operation}
        provider:
          files: ["${config-path}/pkg/provider/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/planewright/planewright/config$
            - github.com/planewright/planewright/pkg/plugin
            - github.com/planewright/planewright/pkg/kinds
            - github.com/planewright/planewright/pkg/internal/pool
            - github.com/planewright/planewright/pkg/internal/providerconfig
            - github.com/planewright/planewright/pkg/internal/conversion
            - github.com/planewright/planewright/pkg/internal/host
            - github.com/planewright/planewright/pkg/internal/controller
            - github.com/planewright/planewright/pkg/internal/command
          deny:
            - {pkg: github.com/planewright/planewright, desc: main only puts the parts together}
        prebuilt:
          files: ["${config-path}/pkg/prebuilt/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/planewright/planewright/internal/repotable
            - github.com/planewright/planewright/pkg/apitypes
            - github.com/planewright/planewright/pkg/kinds
            - github.com/planewright/planewright/pkg/provider
            - github.com/planewright/planewright/pkg/prebuilt
            - github.com/planewright/planewright/pkg/internal/codec
            - github.com/planewright/planewright/pkg/internal/host
          deny:
            - {pkg: github.com/planewright/planewright, desc: it only stands in for generated code}
        workspace-parts:
          files: ["${config-path}/pkg/workspace/internal/{apis,backend,cli,source,workdir}/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/planewright/planewright/pkg/apitypes
            - github.com/planewright/planewright/pkg/internal/tether
            - github.com/planewright/planewright/pkg/workspace/internal/apis
            - github.com/planewright/planewright/pkg/workspace/internal/cli
          deny:
            - {pkg: github.com/planewright/planewright, desc: these know nothing of the controller}
        workspace:
          files: ["${config-path}/pkg/workspace/*.go", "${config-path}/pkg/workspace/internal/controller/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/planewright/planewright/pkg/workspace/internal
            - github.com/planewright/planewright/pkg/internal/mask
            - github.com/planewright/planewright/pkg/internal/record
            - github.com/planewright/planewright/pkg/internal/status
            - github.com/planewright/planewright/pkg/internal/annotation
            - github.com/planewright/planewright/pkg/internal/manifest
            - github.com/planewright/planewright/pkg/internal/kube
            - github.com/planewright/planewright/pkg/internal/store
            - github.com/planewright/planewright/pkg/internal/providerconfig
            - github.com/planewright/planewright/pkg/internal/host
            - github.com/planewright/planewright/pkg/internal/reconciler
          deny:
            - {pkg: github.com/planewright/planewright, desc: the Workspace shares the loop and not the engine}
        unplaced:
          files:
            - "${config-path}/pkg/**"
            - "!$test"
            - "!${config-path}/pkg/{schema,apitypes}/**"
            - "!${config-path}/pkg/internal/{values,mask,tether,background,ownership}/**"
            - "!${config-path}/pkg/plugin/**"
            - "!${config-path}/pkg/internal/{lifecycle,pool,merge}/**"
            - "!${config-path}/pkg/kinds/**"
            - "!${config-path}/pkg/internal/{codec,manifest,hook,finder}/**"
            - "!${config-path}/pkg/internal/{record,recovery,status,annotation}/**"
            - "!${config-path}/pkg/internal/engine/**"
            - "!${config-path}/pkg/internal/{kube,store,reference,providerconfig,conversion}/**"
            - "!${config-path}/pkg/internal/{host,reconciler}/**"
            - "!${config-path}/pkg/internal/controller/**"
            - "!${config-path}/pkg/internal/command/**"
            - "!${config-path}/pkg/provider/**"
            - "!${config-path}/pkg/prebuilt/**"
            - "!${config-path}/pkg/workspace/internal/{apis,backend,cli,source,workdir}/**"
            - "!${config-path}/pkg/workspace/*.go"
            - "!${config-path}/pkg/workspace/internal/controller/**"
          deny:
            - {pkg: github.com/planewright/planewright, desc: give the new package a layer in .golangci.yml}
        no-kubernetes:
          files: ["${config-path}/pkg/plugin/**", "${config-path}/pkg/internal/{lifecycle,pool,merge}/**", "!$test"]
          deny:
            - {pkg: k8s.io/, desc: these know no Kubernetes}
            - {pkg: sigs.k8s.io/, desc: these know no Kubernetes}
            - {pkg: github.com/crossplane, desc: these know no Kubernetes}
        no-cluster:
          files: ["${config-path}/pkg/internal/{codec,manifest,hook,finder,record,recovery,status,annotation,engine}/**", "!$test"]
          deny:
            - {pkg: k8s.io/client-go, desc: the engine links no client}
            - {pkg: sigs.k8s.io/controller-runtime, desc: the engine links no client}
            - {pkg: github.com/crossplane/crossplane-runtime, desc: it links a client}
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
        path: ^pkg/(workspace/internal/apis|prebuilt/internal/untyped)/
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
