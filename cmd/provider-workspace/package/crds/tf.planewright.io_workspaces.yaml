---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: workspaces.tf.planewright.io
spec:
  group: tf.planewright.io
  names:
    categories:
    - crossplane
    - managed
    - tf
    kind: Workspace
    listKind: WorkspaceList
    plural: workspaces
    singular: workspace
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=='Synced')].status
      name: SYNCED
      type: string
    - jsonPath: .status.conditions[?(@.type=='Ready')].status
      name: READY
      type: string
    - jsonPath: .status.conditions[?(@.type=='PendingChange')].reason
      name: PENDING
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: AGE
      type: date
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: Workspace is a Terraform module and its state.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: WorkspaceSpec is the spec of a Workspace.
            properties:
              deletionPolicy:
                default: Delete
                description: |-
                  DeletionPolicy specifies what will happen to the underlying external
                  when this managed resource is deleted - either "Delete" or "Orphan" the
                  external resource.
                  This field is planned to be deprecated in favor of the ManagementPolicies
                  field in a future release. Currently, both could be set independently and
                  non-default values would be honored if the feature flag is enabled.
                  See the design doc for more information: https://github.com/crossplane/crossplane/blob/499895a25d1a1a0ba1604944ef98ac7a1a71f197/design/design-doc-observe-only-resources.md?plain=1#L223
                enum:
                - Orphan
                - Delete
                type: string
              forProvider:
                description: Parameters say which module to apply, and how.
                properties:
                  applyArgs:
                    description: ApplyArgs go to the apply, and the planning options
                      among them to its plan.
                    items:
                      type: string
                    type: array
                  destroyArgs:
                    description: DestroyArgs take the place of planArgs and applyArgs
                      when the Workspace is deleted.
                    items:
                      type: string
                    type: array
                  enableTerraformCLILogging:
                    description: EnableTerraformCLILogging logs what plans and applies
                      print, with secrets masked.
                    type: boolean
                  enableTofuCLILogging:
                    description: EnableTofuCLILogging is another name for enableTerraformCLILogging.
                    type: boolean
                  entrypoint:
                    description: Entrypoint is the folder in the module where the
                      CLI runs.
                    type: string
                  env:
                    description: Env adds to the environment of the CLI and of git.
                    items:
                      description: EnvVar is an environment variable. A value wins
                        over a ConfigMap, and that over a Secret.
                      properties:
                        configMapKeyRef:
                          description: KeyReference names an entry of a ConfigMap
                            or a Secret.
                          properties:
                            key:
                              type: string
                            name:
                              type: string
                            namespace:
                              description: Namespace is needed at cluster scope. An
                                object in a namespace reads only its own.
                              type: string
                          required:
                          - key
                          - name
                          type: object
                        name:
                          type: string
                        secretKeyRef:
                          description: KeyReference names an entry of a ConfigMap
                            or a Secret.
                          properties:
                            key:
                              type: string
                            name:
                              type: string
                            namespace:
                              description: Namespace is needed at cluster scope. An
                                object in a namespace reads only its own.
                              type: string
                          required:
                          - key
                          - name
                          type: object
                        value:
                          type: string
                      required:
                      - name
                      type: object
                    type: array
                  initArgs:
                    description: InitArgs go to init.
                    items:
                      type: string
                    type: array
                  inlineFormat:
                    description: InlineFormat is the syntax of an inline module. The
                      default is HCL.
                    enum:
                    - HCL
                    - JSON
                    type: string
                  module:
                    description: Module is the address of a module, or with the source
                      Inline its text.
                    type: string
                  planArgs:
                    description: PlanArgs go to the plan, which is the one that is
                      applied.
                    items:
                      type: string
                    type: array
                  remotePullPolicy:
                    default: Always
                    description: RemotePullPolicy is Always to check the remote at
                      each poll, or IfNotPresent.
                    enum:
                    - Always
                    - IfNotPresent
                    type: string
                  source:
                    description: Source is Remote or Inline. Flux is refused.
                    enum:
                    - Remote
                    - Inline
                    - Flux
                    type: string
                  varFiles:
                    description: VarFiles are files of variables. They win over vars.
                    items:
                      description: VarFile is a file of variables in a ConfigMap or
                        a Secret.
                      properties:
                        configMapKeyRef:
                          description: KeyReference names an entry of a ConfigMap
                            or a Secret.
                          properties:
                            key:
                              type: string
                            name:
                              type: string
                            namespace:
                              description: Namespace is needed at cluster scope. An
                                object in a namespace reads only its own.
                              type: string
                          required:
                          - key
                          - name
                          type: object
                        format:
                          default: HCL
                          description: Format is the syntax of a file.
                          enum:
                          - HCL
                          - JSON
                          type: string
                        secretKeyRef:
                          description: KeyReference names an entry of a ConfigMap
                            or a Secret.
                          properties:
                            key:
                              type: string
                            name:
                              type: string
                            namespace:
                              description: Namespace is needed at cluster scope. An
                                object in a namespace reads only its own.
                              type: string
                          required:
                          - key
                          - name
                          type: object
                        source:
                          enum:
                          - ConfigMapKey
                          - SecretKey
                          type: string
                      required:
                      - source
                      type: object
                    type: array
                  varmap:
                    description: VarMap has variables of any type. It wins over vars
                      and varFiles.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  vars:
                    description: Vars are variables, each written as for the option
                      -var.
                    items:
                      description: Var is one variable.
                      properties:
                        key:
                          type: string
                        value:
                          type: string
                      required:
                      - key
                      - value
                      type: object
                    type: array
                required:
                - module
                - source
                type: object
              managementPolicies:
                default:
                - '*'
                description: |-
                  THIS IS A BETA FIELD. It is on by default but can be opted out
                  through a Crossplane feature flag.
                  ManagementPolicies specify the array of actions Crossplane is allowed to
                  take on the managed and external resources.
                  This field is planned to replace the DeletionPolicy field in a future
                  release. Currently, both could be set independently and non-default
                  values would be honored if the feature flag is enabled. If both are
                  custom, the DeletionPolicy field will be ignored.
                  See the design doc for more information: https://github.com/crossplane/crossplane/blob/499895a25d1a1a0ba1604944ef98ac7a1a71f197/design/design-doc-observe-only-resources.md?plain=1#L223
                  and this one: https://github.com/crossplane/crossplane/blob/444267e84783136daa93568b364a5f01228cacbe/design/one-pager-ignore-changes.md
                items:
                  description: |-
                    A ManagementAction represents an action that the Crossplane controllers
                    can take on an external resource.
                  enum:
                  - Observe
                  - Create
                  - Update
                  - Delete
                  - LateInitialize
                  - '*'
                  type: string
                type: array
              providerConfigRef:
                default:
                  name: default
                description: |-
                  ProviderConfigReference specifies how the provider that will be used to
                  create, observe, update, and delete this managed resource should be
                  configured.
                properties:
                  name:
                    description: Name of the referenced object.
                    type: string
                  policy:
                    description: Policies for referencing.
                    properties:
                      resolution:
                        default: Required
                        description: |-
                          Resolution specifies whether resolution of this reference is required.
                          The default is 'Required', which means the reconcile will fail if the
                          reference cannot be resolved. 'Optional' means this reference will be
                          a no-op if it cannot be resolved.
                        enum:
                        - Required
                        - Optional
                        type: string
                      resolve:
                        description: |-
                          Resolve specifies when this reference should be resolved. The default
                          is 'IfNotPresent', which will attempt to resolve the reference only when
                          the corresponding field is not present. Use 'Always' to resolve the
                          reference on every reconcile.
                        enum:
                        - Always
                        - IfNotPresent
                        type: string
                    type: object
                required:
                - name
                type: object
              writeConnectionSecretToRef:
                description: |-
                  WriteConnectionSecretToReference specifies the namespace and name of a
                  Secret to which any connection details for this managed resource should
                  be written. Connection details frequently include the endpoint, username,
                  and password required to connect to the managed resource.
                properties:
                  name:
                    description: Name of the secret.
                    type: string
                  namespace:
                    description: Namespace of the secret.
                    type: string
                required:
                - name
                - namespace
                type: object
            required:
            - forProvider
            type: object
          status:
            description: WorkspaceStatus is the status of a Workspace.
            properties:
              atProvider:
                description: Observation is what is known of the module and its state.
                properties:
                  checksum:
                    description: Checksum is a digest of the module's files.
                    type: string
                  outputs:
                    additionalProperties:
                      x-kubernetes-preserve-unknown-fields: true
                    description: Outputs are those that are not sensitive.
                    type: object
                  plan:
                    description: Plan counts the changes of the latest plan that have
                      not been applied.
                    properties:
                      add:
                        type: integer
                      change:
                        type: integer
                      destroy:
                        type: integer
                    required:
                    - add
                    - change
                    - destroy
                    type: object
                  remoteSource:
                    description: RemoteSource is the address in use, without its credentials.
                    type: string
                  revision:
                    description: Revision is the git commit in use, or for another
                      remote source the checksum.
                    type: string
                  stateSecret:
                    description: StateSecret holds the state of a module that has
                      no backend of its own, as namespace/name.
                    type: string
                type: object
              conditions:
                description: Conditions of the resource.
                items:
                  description: A Condition that may apply to a resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        LastTransitionTime is the last time this condition transitioned from one
                        status to another.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        A Message containing details about this condition's last transition from
                        one status to another, if any.
                      type: string
                    observedGeneration:
                      description: |-
                        ObservedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      type: integer
                    reason:
                      description: A Reason for this condition's last transition from
                        one status to another.
                      type: string
                    status:
                      description: Status of this condition; is it currently True,
                        False, or Unknown?
                      type: string
                    type:
                      description: |-
                        Type of this condition. At most one of each condition type may apply to
                        a resource at any point in time.
                      type: string
                  required:
                  - lastTransitionTime
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              lastHandledReconcileAt:
                description: |-
                  LastHandledReconcileAt holds the value of the most recent
                  reconcile-requested-at annotation token that the controller has
                  processed. Users can compare this to the annotation to determine
                  whether a reconcile request has been handled.
                type: string
              observedGeneration:
                description: |-
                  ObservedGeneration is the latest metadata.generation
                  which resulted in either a ready state, or stalled due to error
                  it can not recover from without human intervention.
                format: int64
                type: integer
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
