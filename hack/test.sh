#!/bin/sh
# Runs go test with the given arguments, then lists the tests that were left out
# for want of a tool, which go test does not show.
set -u

PLANEWRIGHT_LEFT_OUT=$(mktemp)
export PLANEWRIGHT_LEFT_OUT
trap 'rm -f "$PLANEWRIGHT_LEFT_OUT"' EXIT

# A cached result would hide what was left out, and does not notice a change in
# the code that a test generates, builds and runs.
# make lint runs the whole of go vet, so go test need not run its part.
go test -count=1 -vet=off "$@"
status=$?

if [ -s "$PLANEWRIGHT_LEFT_OUT" ]; then
	echo
	echo "Left out:"
	sort -u "$PLANEWRIGHT_LEFT_OUT" | sed 's/^/  /'
fi
exit $status
