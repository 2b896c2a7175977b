# Every key is described in Planewright's docs/configuration.md.
# Run `make generate` after a change.
name: acme
rootGroup: acme.planewright.io
