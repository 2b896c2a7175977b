.PHONY: help tools test test-race compile-race test-full test-faults demo generate lint release bench-generate bench-package bench-runtime

# Packages are built without cgo. With the same setting everywhere, each dependency is compiled once.
export CGO_ENABLED := 0

help: ## List the targets.
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' Makefile | expand -t 16

tools: ## Install the pinned tools into .tools.
	@hack/tools.sh all

test: tools ## Run the unit and end-to-end tests.
	hack/test.sh -timeout 25m ./...
	PLANEWRIGHT_RUNTIME=prebuilt hack/test.sh -timeout 15m ./hack/e2e/features

# The race detector needs cgo. The packages left out start no goroutine, and their tests take minutes under it.
RACE_PACKAGES = $$(go list ./pkg/... | grep -vE '/(backend|codec|kinds|lifecycle|schema)$$')

test-race: tools ## Run the runtime's unit tests with the race detector.
	CGO_ENABLED=1 hack/test.sh -race -timeout 15m $(ARGS) $(RACE_PACKAGES)

# Compiles what test-race needs, and links nothing.
compile-race:
	CGO_ENABLED=1 go list -race -test -deps -export $(RACE_PACKAGES) >/dev/null

test-full: tools ## Run those, and the slow tests too.
	hack/test.sh -timeout 3h -tags full ./...
	PLANEWRIGHT_RUNTIME=prebuilt hack/test.sh -timeout 1h -tags full ./hack/e2e/features ./hack/e2e/versions
	PLANEWRIGHT_RUNTIME=compiled hack/test.sh -timeout 1h ./hack/e2e

test-faults: tools ## Interrupt at least 1,000 operations and print the table of outcomes.
	hack/test.sh -timeout 3h -tags full -v ./hack/faults

demo: ## Generate, build and run a provider, and show a resource become Ready.
	@hack/tools.sh cluster
	go run ./hack/demo $(ARGS)

generate: ## Regenerate everything that is checked in.
	go generate ./...

# The linter's cache holds absolute paths, so one that another checkout filled defeats the exclusions by path.
lint: export GOLANGCI_LINT_CACHE := $(CURDIR)/.work/lint
lint: tools ## Run go vet and golangci-lint.
	go vet -tags full ./...
	PATH="$(CURDIR)/.tools/conda/bin:$$PATH" golangci-lint run

# Only a version that Go can require is taken, since a released binary writes it into each new go.mod.
release: export RELEASE_VERSION = $(VERSION)
release: ## Build the archives and checksums of VERSION into dist.
	@printf '%s\n' "$$RELEASE_VERSION" | grep -Eqx 'v[01](\.(0|[1-9][0-9]*)){2}(-[0-9A-Za-z-]+(\.[0-9A-Za-z-]+)*)?' || \
		{ echo "Give a version such as VERSION=v0.1.0." >&2; exit 2; }
	@hack/tools.sh release
	PATH="$(CURDIR)/.tools/release/bin:$$PATH" goreleaser release --snapshot --clean --parallelism 1 --timeout 2h $(ARGS)

bench-generate: tools ## Measure the generator beside upjet's.
	go run ./hack/bench/generate $(ARGS)

bench-package: tools ## Measure the way from a mirror to a package, prebuilt and compiled.
	go test -tags full -timeout 2h -run '^$$' -bench . -benchtime 1x ./hack/e2e/author $(ARGS)

bench-runtime: tools ## Measure a running provider beside upjet's.
	go run ./hack/bench/runtime $(ARGS)
