#!/bin/sh
# Installs the programs that the tests and the demo run, at pinned versions, into .tools.
#
#   hack/tools.sh [cluster|all|release]
#
# "cluster" is the API server and kubectl, which is all that the demo needs. Without
# micromamba they come from setup-envtest, and ENVTEST_INDEX can name a mirror of its index.
# "release" is what `make release` needs, and no test.
set -eu

cluster="kubernetes-server=1.34.3 kubernetes-client=1.34.3 etcd=3.4.16"
rest="golangci-lint=2.12.2 actionlint=1.7.12 opentofu=1.11.5 terraform=1.15.5 moto=5.1.22
terraform-provider-aws=6.46.0 terraform-provider-google=7.33.0 terraform-provider-kubernetes=3.1.0
terraform-provider-local=2.9.0 terraform-provider-random=3.9.0 terraform-provider-time=0.14.0 terraform-provider-tls=4.3.0"
# An earlier release, to upgrade from.
earlier="terraform-provider-tls=3.1.0"
release="goreleaser=2.11.2"
setup_envtest=sigs.k8s.io/controller-runtime/tools/setup-envtest@v0.25.2
envtest_kubernetes=1.34.1

case "${1:-all}" in
cluster) packages=$cluster ;;
all) packages="$cluster $rest" ;;
release) ;;
*)
	echo "usage: $0 [cluster|all|release]" >&2
	exit 2
	;;
esac

tools=$(cd "$(dirname "$0")/.." && pwd)/.tools

# provide PREFIX PACKAGE... fails if a package is missing and there is no micromamba.
provide() {
	prefix=$tools/$1
	shift
	for package; do
		if ! ls "$prefix/conda-meta/${package%=*}-${package#*=}-"*.json >/dev/null 2>&1; then
			command -v micromamba >/dev/null || return 1
			verb=create
			if [ -d "$prefix/conda-meta" ]; then verb=install; fi
			echo "Installing tools from conda-forge into .tools/${prefix##*/}"
			micromamba "$verb" --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" || exit
			return
		fi
	done
}

if [ "${1:-all}" = release ]; then
	provide release "$release" || command -v goreleaser >/dev/null || {
		echo "Neither micromamba nor goreleaser is on PATH." >&2
		exit 1
	}
	exit 0
fi

# shellcheck disable=SC2086 # one word per package
if provide conda $packages && { [ "${1:-all}" != all ] || provide earlier $earlier; }; then
	exit 0
fi

if [ "${1:-all}" = all ]; then
	echo "micromamba is not on PATH, so OpenTofu, Terraform, moto, the real Terraform providers" >&2
	echo "and golangci-lint cannot be installed. The suites that need them are left out." >&2
	if [ "${CI:-}" = true ]; then
		echo "With CI=true a suite left out is a failure." >&2
		exit 1
	fi
fi

if [ ! -x "$tools/envtest/bin/kube-apiserver" ]; then
	echo "Installing the API server with setup-envtest into .tools/envtest"
	GOBIN=$tools/envtest go install "$setup_envtest"
	assets=$("$tools/envtest/setup-envtest" use "$envtest_kubernetes" --bin-dir "$tools/envtest" --print path ${ENVTEST_INDEX:+"--index=$ENVTEST_INDEX"})
	ln -sfn "$assets" "$tools/envtest/bin"
fi
