#!/bin/sh
# Installs the programs that the tests and the demo run, at pinned versions, into .tools.
#
#   hack/tools.sh [cluster|all]
#
# "cluster" is the API server and kubectl, which is all that the demo needs. Without
# micromamba they come from setup-envtest, and ENVTEST_INDEX can name a mirror of its index.
set -eu

cluster="kubernetes-server=1.34.3 kubernetes-client=1.34.3 etcd=3.4.16"
rest="golangci-lint=2.12.2 opentofu=1.11.5 terraform=1.15.5 moto=5.1.22
terraform-provider-aws=6.46.0 terraform-provider-google=7.33.0 terraform-provider-local=2.9.0
terraform-provider-random=3.9.0 terraform-provider-time=0.14.0 terraform-provider-tls=4.3.0"
setup_envtest=sigs.k8s.io/controller-runtime/tools/setup-envtest@v0.25.2
envtest_kubernetes=1.34.1

case "${1:-all}" in
cluster) packages=$cluster ;;
all) packages="$cluster $rest" ;;
*)
	echo "usage: $0 [cluster|all]" >&2
	exit 2
	;;
esac

tools=$(cd "$(dirname "$0")/.." && pwd)/.tools
conda=$tools/conda

installed() {
	for package in $packages; do
		ls "$conda/conda-meta/${package%=*}-${package#*=}-"*.json >/dev/null 2>&1 || return 1
	done
}

if installed; then
	exit 0
fi

if command -v micromamba >/dev/null; then
	verb=create
	if [ -d "$conda/conda-meta" ]; then verb=install; fi
	echo "Installing tools from conda-forge into .tools/conda"
	# shellcheck disable=SC2086 # one word per package
	exec micromamba "$verb" --yes --quiet --prefix "$conda" --override-channels --channel conda-forge $packages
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
