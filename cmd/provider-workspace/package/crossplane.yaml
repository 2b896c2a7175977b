apiVersion: meta.pkg.crossplane.io/v1
kind: Provider
metadata:
  name: provider-workspace
  annotations:
    meta.crossplane.io/description: Manages a whole Terraform module as one resource, with OpenTofu or Terraform.
    meta.crossplane.io/license: Apache-2.0
spec:
  capabilities:
    - safe-start
