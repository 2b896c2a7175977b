---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: clusterproviderconfigs.tf.m.planewright.io
spec:
  group: tf.m.planewright.io
  names:
    categories:
    - crossplane
    - provider
    - tf
    kind: ClusterProviderConfig
    listKind: ClusterProviderConfigList
    plural: clusterproviderconfigs
    singular: clusterproviderconfig
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.users
      name: USERS
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: AGE
      type: date
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: ClusterProviderConfig configures the Workspaces of any namespace.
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
            description: ConfigSpec has what the Workspaces of one ProviderConfig
              share.
            properties:
              backendFile:
                description: BackendFile has further arguments of the backend block.
                type: string
              configuration:
                description: Configuration is HCL that is added to the module, such
                  as provider and backend blocks.
                type: string
              credentials:
                description: Credentials are files beside the module, for the length
                  of a run.
                items:
                  description: Credential is a file whose content is secret.
                  properties:
                    env:
                      description: EnvSelector selects an environment variable.
                      properties:
                        name:
                          description: Name is the name of an environment variable.
                          type: string
                      required:
                      - name
                      type: object
                    filename:
                      description: Filename is its name. Git reads .git-credentials,
                        and the CLI reads .terraformrc or .tofurc.
                      type: string
                    fs:
                      description: FsSelector selects a filesystem location.
                      properties:
                        path:
                          description: Path is a filesystem path.
                          type: string
                      required:
                      - path
                      type: object
                    secretRef:
                      description: KeyReference names an entry of a ConfigMap or a
                        Secret.
                      properties:
                        key:
                          type: string
                        name:
                          type: string
                        namespace:
                          description: Namespace is needed at cluster scope. An object
                            in a namespace reads only its own.
                          type: string
                      required:
                      - key
                      - name
                      type: object
                    source:
                      description: |-
                        A CredentialsSource is a source from which provider credentials may be
                        acquired.
                      enum:
                      - None
                      - Secret
                      - Environment
                      - Filesystem
                      type: string
                  required:
                  - filename
                  - source
                  type: object
                type: array
              pluginCache:
                default: true
                description: PluginCache shares downloaded Terraform providers with
                  other Workspaces.
                type: boolean
            type: object
          status:
            description: A ProviderConfigStatus defines the observed status of a ProviderConfig.
            properties:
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
              users:
                description: Users of this provider configuration.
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
