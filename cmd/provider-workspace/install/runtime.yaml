# Apply this before you install provider-workspace, and name the DeploymentRuntimeConfig in the
# Provider's spec.runtimeConfigRef. It lets running operations finish during an upgrade.
# If Crossplane is not in crossplane-system, change that throughout.

# Every revision runs under this account, in place of one of its own.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: provider-workspace
  namespace: crossplane-system
---
# Crossplane takes a pod's rights away before it stops the pod. These let the pod still store its
# results and give up its lease. The Role and its binding belong in the --record-namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: provider-workspace
  namespace: crossplane-system
rules:
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, list, create, update, patch, delete]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, list, create, update, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: provider-workspace
  namespace: crossplane-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: provider-workspace
subjects:
  - kind: ServiceAccount
    name: provider-workspace
    namespace: crossplane-system
---
apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata:
  name: provider-workspace
spec:
  deploymentTemplate:
    spec:
      selector: {}
      template:
        spec:
          serviceAccountName: provider-workspace
          # A pod with no running operation stops at once. Keep the flag under the grace period.
          terminationGracePeriodSeconds: 1800
          containers:
            - name: package-runtime
              args: [--shutdown-timeout=29m]
