apiVersion: sandbox.m.planewright.io/v1alpha1
kind: Database
metadata:
  annotations:
    crossplane.io/external-create-pending: "2026-12-29T03:41:38Z"
    crossplane.io/external-create-succeeded: "2026-12-29T03:41:39Z"
    crossplane.io/external-name: database-000005
    planewright.io/create-attempt: hdgrkynycbzyy4i3fvrdkvkuuq
    planewright.io/record: record-database-published-23f1790d3d5b60e5fb1b
    planewright.io/uid: 8cc67d61-7d95-4e80-a222-5f40bd2c1e3f
  creationTimestamp: "2026-12-29T03:41:37Z"
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  labels:
    testbed.planewright.io/provider: c49cb9b-acdigvmt
  name: published
  namespace: team
  uid: 8cc67d61-7d95-4e80-a222-5f40bd2c1e3f
spec:
  forProvider:
    name: published
    passwordSecretRef:
      key: password
      name: input
  managementPolicies:
  - '*'
  providerConfigRef:
    kind: ProviderConfig
    name: team
  writeConnectionSecretToRef:
    name: database
status:
  atProvider:
    id: database-000005
    name: published
    url: sandbox://sandbox_database/database-000005
    user: []
  conditions:
  - lastTransitionTime: "2026-12-29T03:41:39Z"
    observedGeneration: 1
    reason: Available
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-29T03:41:39Z"
    observedGeneration: 1
    reason: ReconcileSuccess
    status: "True"
    type: Synced
  observedGeneration: 1
---
apiVersion: sandbox.m.planewright.io/v1alpha1
kind: Database
metadata:
  annotations:
    crossplane.io/external-create-pending: "2026-12-29T03:41:38Z"
    crossplane.io/external-create-succeeded: "2026-12-29T03:41:38Z"
    crossplane.io/external-name: database-000004
    planewright.io/create-attempt: 6f42jtnz4oqmoqciatw7dqz6mh
    planewright.io/record: record-database-unpublished-78645a1633038bcb9c2c
    planewright.io/uid: 701a6564-6bef-4f9c-8c41-7c1161690580
  creationTimestamp: "2026-12-29T03:41:37Z"
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  labels:
    testbed.planewright.io/provider: c49cb9b-acdigvmt
  name: unpublished
  namespace: team
  uid: 701a6564-6bef-4f9c-8c41-7c1161690580
spec:
  forProvider:
    name: unpublished
  managementPolicies:
  - '*'
  providerConfigRef:
    kind: ProviderConfig
    name: team
status:
  atProvider:
    id: database-000004
    name: unpublished
    url: sandbox://sandbox_database/database-000004
    user: []
  conditions:
  - lastTransitionTime: "2026-12-29T03:41:38Z"
    observedGeneration: 1
    reason: Available
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-29T03:41:38Z"
    observedGeneration: 1
    reason: ReconcileSuccess
    status: "True"
    type: Synced
  observedGeneration: 1
---
apiVersion: sandbox.m.planewright.io/v1alpha1
kind: Nonce
metadata:
  annotations:
    crossplane.io/external-create-pending: "2026-12-29T03:41:38Z"
    crossplane.io/external-create-succeeded: "2026-12-29T03:41:38Z"
    crossplane.io/external-name: none
    planewright.io/create-attempt: m6el7bbswu7nroquuvu4tmz6la
    planewright.io/record: record-nonce-published-1fded3e26e7ff7bedca3
    planewright.io/uid: 689caf59-2c96-4750-80bc-ad89691eb4ab
  creationTimestamp: "2026-12-29T03:41:37Z"
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  labels:
    testbed.planewright.io/provider: c49cb9b-acdigvmt
  name: published
  namespace: team
  uid: 689caf59-2c96-4750-80bc-ad89691eb4ab
spec:
  forProvider:
    name: published
  managementPolicies:
  - '*'
  providerConfigRef:
    kind: ProviderConfig
    name: team
  writeConnectionSecretToRef:
    name: nonce
status:
  atProvider:
    id: none
    name: published
  conditions:
  - lastTransitionTime: "2026-12-29T03:41:38Z"
    observedGeneration: 1
    reason: Available
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-29T03:41:39Z"
    observedGeneration: 1
    reason: ReconcileSuccess
    status: "True"
    type: Synced
  observedGeneration: 1
---
apiVersion: sandbox.m.planewright.io/v1alpha1
kind: Nonce
metadata:
  annotations:
    crossplane.io/external-create-pending: "2026-12-29T03:41:38Z"
    crossplane.io/external-create-succeeded: "2026-12-29T03:41:38Z"
    crossplane.io/external-name: none
    planewright.io/create-attempt: 6exbvovc4kg46eef3dt5dgtpda
    planewright.io/record: record-nonce-unpublished-7211b066aa26e9902e05
    planewright.io/uid: 2af31233-6cf9-4db1-882c-f5b99a2dba42
  creationTimestamp: "2026-12-29T03:41:37Z"
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  labels:
    testbed.planewright.io/provider: c49cb9b-acdigvmt
  name: unpublished
  namespace: team
  uid: 2af31233-6cf9-4db1-882c-f5b99a2dba42
spec:
  forProvider:
    name: unpublished
  managementPolicies:
  - '*'
  providerConfigRef:
    kind: ProviderConfig
    name: team
status:
  atProvider:
    id: none
    name: unpublished
  conditions:
  - lastTransitionTime: "2026-12-29T03:41:38Z"
    observedGeneration: 1
    reason: Available
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-29T03:41:38Z"
    observedGeneration: 1
    reason: ReconcileSuccess
    status: "True"
    type: Synced
  observedGeneration: 1
---
apiVersion: sandbox.planewright.io/v1alpha1
kind: Bucket
metadata:
  annotations:
    crossplane.io/external-create-pending: "2026-12-29T03:41:38Z"
    crossplane.io/external-create-succeeded: "2026-12-29T03:41:39Z"
    crossplane.io/external-name: wide
    planewright.io/create-attempt: b4fjtlajcwiindjrinuqhswsh2/eeb33d44128875ef7080776e2ab4d79b
    planewright.io/record: record-bucket-wide-848070195afdfa89c10c
    planewright.io/uid: ef872592-69f8-4fab-9359-8258735fc2ff
  creationTimestamp: "2026-12-29T03:41:37Z"
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  labels:
    testbed.planewright.io/provider: c49cb9b-acdigvmt
  name: wide
  uid: ef872592-69f8-4fab-9359-8258735fc2ff
spec:
  deletionPolicy: Delete
  forProvider:
    name: wide
  managementPolicies:
  - '*'
  providerConfigRef:
    name: team
status:
  atProvider:
    acl: ""
    description: ""
    id: wide
    name: wide
    networkId: ""
    readers: []
    rule: []
    size: 10
    tags: {}
    tier: standard
    url: sandbox://sandbox_bucket/wide
    versioned: true
    zone: a
  conditions:
  - lastTransitionTime: "2026-12-29T03:41:39Z"
    observedGeneration: 1
    reason: Available
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-29T03:41:39Z"
    observedGeneration: 1
    reason: ReconcileSuccess
    status: "True"
    type: Synced
  observedGeneration: 1
---
apiVersion: sandbox.planewright.io/v1beta1
kind: ProviderConfig
metadata:
  creationTimestamp: "2026-12-29T03:41:37Z"
  finalizers:
  - in-use.crossplane.io
  generation: 1
  labels:
    testbed.planewright.io/provider: c49cb9b-acdigvmt
  name: team
  uid: 3222a04d-595f-4dca-a10f-854c61346900
spec:
  credentials:
    secretRef:
      key: arguments
      name: credentials
      namespace: team
    source: Secret
status:
  users: 1
---
apiVersion: sandbox.m.planewright.io/v1alpha1
kind: Bucket
metadata:
  annotations:
    crossplane.io/external-name: adopted
    planewright.io/record: record-bucket-adopted-4bedb21754a6b9593946
    planewright.io/restored: fa829efa-a0da-4d49-8cf2-db236f740d7d
    planewright.io/uid: fa829efa-a0da-4d49-8cf2-db236f740d7d
  creationTimestamp: "2026-12-29T03:41:37Z"
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  labels:
    testbed.planewright.io/provider: c49cb9b-acdigvmt
  name: adopted
  namespace: team
  uid: fa829efa-a0da-4d49-8cf2-db236f740d7d
spec:
  forProvider:
    name: adopted
    size: 8
  managementPolicies:
  - Observe
  - Create
  - Update
  - Delete
  providerConfigRef:
    kind: ProviderConfig
    name: team
status:
  atProvider:
    acl: ""
    description: made outside
    id: adopted
    name: adopted
    networkId: ""
    readers: []
    rule: []
    size: 8
    tags: {}
    tier: standard
    url: sandbox://sandbox_bucket/adopted
    versioned: true
    zone: z
  conditions:
  - lastTransitionTime: "2026-12-29T03:41:39Z"
    observedGeneration: 1
    reason: ReconcileSuccess
    status: "True"
    type: Synced
  - lastTransitionTime: "2026-12-29T03:41:39Z"
    observedGeneration: 1
    reason: UpToDate
    status: "False"
    type: PendingChange
  - lastTransitionTime: "2026-12-29T03:41:39Z"
    observedGeneration: 1
    reason: Available
    status: "True"
    type: Ready
  observedGeneration: 1
---
apiVersion: sandbox.m.planewright.io/v1alpha1
kind: Bucket
metadata:
  annotations:
    crossplane.io/external-create-pending: "2026-12-29T03:41:45Z"
    planewright.io/create-attempt: fi56g5otwplob2yup72wtouue3/12459c6f28b89329abef4afa66b4d63e
    planewright.io/record: record-bucket-interrupted-e534c396dcb2ddc3b4ff
    planewright.io/uid: 9915fa99-a133-4abe-9cc4-ace167d77f4a
  creationTimestamp: "2026-12-29T03:41:45Z"
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  labels:
    testbed.planewright.io/provider: c49cb9b-acdigvmt
  name: interrupted
  namespace: team
  uid: 9915fa99-a133-4abe-9cc4-ace167d77f4a
spec:
  forProvider:
    name: interrupted
  managementPolicies:
  - '*'
  providerConfigRef:
    kind: ProviderConfig
    name: team
status:
  conditions:
  - lastTransitionTime: "2026-12-29T03:41:45Z"
    observedGeneration: 1
    reason: Creating
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-29T03:41:45Z"
    observedGeneration: 1
    reason: ReconcileSuccess
    status: "True"
    type: Synced
  observedGeneration: 1
---
apiVersion: sandbox.m.planewright.io/v1alpha1
kind: Bucket
metadata:
  annotations:
    crossplane.io/external-name: just-adopted
    planewright.io/record: record-bucket-just-adopted-1b2b01d170988a020d8d
    planewright.io/restored: b1d00b6c-c40b-427c-aa3a-deb8a4f61964
  creationTimestamp: "2026-12-29T03:41:37Z"
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  labels:
    testbed.planewright.io/provider: c49cb9b-acdigvmt
  name: just-adopted
  namespace: team
  uid: b1d00b6c-c40b-427c-aa3a-deb8a4f61964
spec:
  forProvider:
    description: made outside
    name: just-adopted
    size: 7
    zone: z
  managementPolicies:
  - '*'
  providerConfigRef:
    kind: ProviderConfig
    name: team
status:
  atProvider:
    acl: ""
    description: made outside
    id: just-adopted
    name: just-adopted
    networkId: ""
    readers: []
    rule: []
    size: 7
    tags: {}
    tier: ""
    url: sandbox://sandbox_bucket/just-adopted
    versioned: true
    zone: z
  conditions:
  - lastTransitionTime: "2026-12-29T03:41:38Z"
    observedGeneration: 1
    reason: ReconcileSuccess
    status: "True"
    type: Synced
  - lastTransitionTime: "2026-12-29T03:41:38Z"
    observedGeneration: 1
    reason: Available
    status: "True"
    type: Ready
  observedGeneration: 1
---
apiVersion: sandbox.m.planewright.io/v1alpha1
kind: Bucket
metadata:
  annotations:
    crossplane.io/external-create-pending: "2026-12-29T03:41:38Z"
    crossplane.io/external-create-succeeded: "2026-12-29T03:41:39Z"
    crossplane.io/external-name: logs
    planewright.io/create-attempt: 52sxwedtleqp7uq7qufxc5b6oo/28781be5f16554bde398cdcfab4db125
    planewright.io/record: record-bucket-logs-47302df1494bbfc7f70c
    planewright.io/uid: 0f5e599f-9a45-48bf-b9b7-11d7e0584beb
  creationTimestamp: "2026-12-29T03:41:37Z"
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  labels:
    testbed.planewright.io/provider: c49cb9b-acdigvmt
  name: logs
  namespace: team
  uid: 0f5e599f-9a45-48bf-b9b7-11d7e0584beb
spec:
  forProvider:
    name: logs
    readers:
    - ann
    - bob
    retention:
      keepDays: 7
    size: 5
    tags:
      team: red
  managementPolicies:
  - '*'
  providerConfigRef:
    kind: ProviderConfig
    name: team
status:
  atProvider:
    acl: ""
    description: ""
    id: logs
    name: logs
    networkId: ""
    readers:
    - ann
    - bob
    retention:
      keepDays: 7
      mode: ""
    rule: []
    size: 5
    tags:
      team: red
    tier: standard
    url: sandbox://sandbox_bucket/logs
    versioned: true
    zone: a
  conditions:
  - lastTransitionTime: "2026-12-29T03:41:39Z"
    observedGeneration: 1
    reason: Available
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-29T03:41:39Z"
    observedGeneration: 1
    reason: ReconcileSuccess
    status: "True"
    type: Synced
  observedGeneration: 1
---
apiVersion: sandbox.m.planewright.io/v1alpha1
kind: Bucket
metadata:
  annotations:
    crossplane.io/external-create-pending: "2026-12-29T03:41:38Z"
    crossplane.io/external-create-succeeded: "2026-12-29T03:41:39Z"
    crossplane.io/external-name: vanished
    planewright.io/create-attempt: 7aodlsntihs5xvygfk6fpsd3cv/7f6bb151541905c6409c180c1a300c97
    planewright.io/record: record-bucket-vanished-22c4121c7e4bf7b8a031
    planewright.io/uid: 1288d2d7-f00c-4744-8f52-bb346adb266f
  creationTimestamp: "2026-12-29T03:41:37Z"
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  labels:
    testbed.planewright.io/provider: c49cb9b-acdigvmt
  name: vanished
  namespace: team
  uid: 1288d2d7-f00c-4744-8f52-bb346adb266f
spec:
  forProvider:
    name: vanished
  managementPolicies:
  - '*'
  providerConfigRef:
    kind: ProviderConfig
    name: team
status:
  atProvider:
    acl: ""
    description: ""
    id: vanished
    name: vanished
    networkId: ""
    readers: []
    rule: []
    size: 10
    tags: {}
    tier: standard
    url: sandbox://sandbox_bucket/vanished
    versioned: true
    zone: a
  conditions:
  - lastTransitionTime: "2026-12-29T03:41:39Z"
    observedGeneration: 1
    reason: Available
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-29T03:41:39Z"
    observedGeneration: 1
    reason: ReconcileSuccess
    status: "True"
    type: Synced
  observedGeneration: 1
---
apiVersion: sandbox.m.planewright.io/v1alpha1
kind: Network
metadata:
  annotations:
    crossplane.io/external-create-pending: "2026-12-29T03:41:45Z"
    planewright.io/create-attempt: enol4ihk3uevfg2he2mt2g24ao/4143b32c4d053ffc984978708ac10f41
    planewright.io/record: record-network-interrupted-7fbd3c4c66c467808462
    planewright.io/uid: 139bf5e8-3dca-47ec-be7d-05ded0b56908
  creationTimestamp: "2026-12-29T03:41:45Z"
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  labels:
    testbed.planewright.io/provider: c49cb9b-acdigvmt
  name: interrupted
  namespace: team
  uid: 139bf5e8-3dca-47ec-be7d-05ded0b56908
spec:
  forProvider:
    name: interrupted-net
  managementPolicies:
  - '*'
  providerConfigRef:
    kind: ProviderConfig
    name: team
status:
  conditions:
  - lastTransitionTime: "2026-12-29T03:41:45Z"
    observedGeneration: 1
    reason: Creating
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-29T03:41:45Z"
    observedGeneration: 1
    reason: ReconcileSuccess
    status: "True"
    type: Synced
  observedGeneration: 1
---
apiVersion: sandbox.m.planewright.io/v1alpha1
kind: Network
metadata:
  annotations:
    crossplane.io/external-create-pending: "2026-12-29T03:41:38Z"
    crossplane.io/external-create-succeeded: "2026-12-29T03:41:38Z"
    crossplane.io/external-name: network-000003
    planewright.io/create-attempt: wqig76xrtbxmewlobog5el37j4/4f17ce5b65ec542e229e2759464c8427
    planewright.io/record: record-network-lan-5dbfce24c8a4bc3528eb
    planewright.io/uid: 3400a07e-f7c4-45e0-9d93-bdf213caf4fd
  creationTimestamp: "2026-12-29T03:41:37Z"
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  labels:
    testbed.planewright.io/provider: c49cb9b-acdigvmt
    use: web
  name: lan
  namespace: team
  uid: 3400a07e-f7c4-45e0-9d93-bdf213caf4fd
spec:
  forProvider:
    cidr: 10.0.0.0/8
    name: lan
  managementPolicies:
  - '*'
  providerConfigRef:
    kind: ProviderConfig
    name: team
status:
  atProvider:
    cidr: 10.0.0.0/8
    id: network-000003
    logBucket: ""
    name: lan
    tags:
      planewright-owner: wqig76xrtbxmewlobog5el37j4
    url: sandbox://sandbox_network/network-000003
  conditions:
  - lastTransitionTime: "2026-12-29T03:41:38Z"
    observedGeneration: 1
    reason: Available
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-29T03:41:38Z"
    observedGeneration: 1
    reason: ReconcileSuccess
    status: "True"
    type: Synced
  observedGeneration: 1
---
apiVersion: sandbox.m.planewright.io/v1beta1
kind: ProviderConfig
metadata:
  creationTimestamp: "2026-12-29T03:41:37Z"
  finalizers:
  - in-use.crossplane.io
  generation: 1
  labels:
    testbed.planewright.io/provider: c49cb9b-acdigvmt
  name: team
  namespace: team
  uid: 7907b3f6-cbab-4f2f-b53c-135c7ab0a7c7
spec:
  credentials:
    secretRef:
      key: arguments
      name: credentials
      namespace: team
    source: Secret
status:
  users: 12
---
apiVersion: sandbox.m.planewright.io/v1alpha1
kind: Server
metadata:
  annotations:
    crossplane.io/external-create-pending: "2026-12-29T03:41:41Z"
    planewright.io/create-attempt: 5oazcdb4f4shw4vmpurozeeqxa
    planewright.io/record: record-server-made-944dd882ac77157be04e
    planewright.io/uid: 3cf2b031-1b1d-4f2a-b178-f12ee35568de
  creationTimestamp: "2026-12-29T03:41:41Z"
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  labels:
    testbed.planewright.io/provider: c49cb9b-acdigvmt
  name: made
  namespace: team
  uid: 3cf2b031-1b1d-4f2a-b178-f12ee35568de
spec:
  forProvider:
    name: made
  managementPolicies:
  - '*'
  providerConfigRef:
    kind: ProviderConfig
    name: team
status:
  conditions:
  - lastTransitionTime: "2026-12-29T03:41:42Z"
    message: the outcome of the create of 2026-12-29T03:41:41Z is unknown (the provider
      stopped while it ran), and this object cannot be looked for. If it exists, set
      the annotation crossplane.io/external-name to its name. If not, set the annotation
      planewright.io/retry-create to create it again
    observedGeneration: 1
    reason: ReconcileError
    status: "False"
    type: Synced
  - lastTransitionTime: "2026-12-29T03:41:41Z"
    observedGeneration: 1
    reason: Creating
    status: "False"
    type: Ready
  observedGeneration: 1
---
apiVersion: sandbox.m.planewright.io/v1alpha1
kind: Server
metadata:
  annotations:
    crossplane.io/external-create-pending: "2026-12-29T03:41:41Z"
    planewright.io/create-attempt: djmiqawoddknwy43k57b5uga2h
    planewright.io/record: record-server-not-made-1067277eebca5c9d8813
    planewright.io/uid: 8074579e-fa75-40d8-ab2d-e9670eb90ea2
  creationTimestamp: "2026-12-29T03:41:41Z"
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  labels:
    testbed.planewright.io/provider: c49cb9b-acdigvmt
  name: not-made
  namespace: team
  uid: 8074579e-fa75-40d8-ab2d-e9670eb90ea2
spec:
  forProvider:
    name: not-made
  managementPolicies:
  - '*'
  providerConfigRef:
    kind: ProviderConfig
    name: team
status:
  conditions:
  - lastTransitionTime: "2026-12-29T03:41:42Z"
    message: the outcome of the create of 2026-12-29T03:41:41Z is unknown (the provider
      stopped while it ran), and this object cannot be looked for. If it exists, set
      the annotation crossplane.io/external-name to its name. If not, set the annotation
      planewright.io/retry-create to create it again
    observedGeneration: 1
    reason: ReconcileError
    status: "False"
    type: Synced
  - lastTransitionTime: "2026-12-29T03:41:41Z"
    observedGeneration: 1
    reason: Creating
    status: "False"
    type: Ready
  observedGeneration: 1
---
apiVersion: sandbox.m.planewright.io/v1alpha1
kind: Server
metadata:
  annotations:
    crossplane.io/external-create-pending: "2026-12-29T03:41:39Z"
    crossplane.io/external-create-succeeded: "2026-12-29T03:41:39Z"
    crossplane.io/external-name: server-000009
    planewright.io/create-attempt: z4eh4aqyh2bkstyh3gcktdtubh
    planewright.io/record: record-server-web-8a5ca5cb04c4dce6b736
    planewright.io/selected: '{"networkIdSelector-14176c97":["lan"]}'
    planewright.io/uid: 9fc6496f-9321-4c29-afb8-06945e80f2cd
  creationTimestamp: "2026-12-29T03:41:37Z"
  finalizers:
  - finalizer.managedresource.crossplane.io
  generation: 1
  labels:
    testbed.planewright.io/provider: c49cb9b-acdigvmt
  name: web
  namespace: team
  uid: 9fc6496f-9321-4c29-afb8-06945e80f2cd
spec:
  forProvider:
    name: web
    networkIdSelector:
      matchLabels:
        use: web
  managementPolicies:
  - '*'
  providerConfigRef:
    kind: ProviderConfig
    name: team
status:
  atProvider:
    backupUrl: ""
    description: ""
    id: server-000009
    interface: []
    name: web
    networkId: network-000003
    tags: {}
    url: sandbox://sandbox_server/server-000009
    volumeIds: []
  conditions:
  - lastTransitionTime: "2026-12-29T03:41:39Z"
    observedGeneration: 1
    reason: ReconcileSuccess
    status: "True"
    type: Synced
  - lastTransitionTime: "2026-12-29T03:41:39Z"
    observedGeneration: 1
    reason: Available
    status: "True"
    type: Ready
  observedGeneration: 1
---
apiVersion: sandbox.planewright.io/v1beta1
kind: ProviderConfigUsage
metadata:
  creationTimestamp: "2026-12-29T03:41:38Z"
  finalizers:
  - finalizer.providerconfigusage.crossplane.io
  generation: 1
  labels:
    crossplane.io/provider-config: team
  name: ef872592-69f8-4fab-9359-8258735fc2ff
  ownerReferences:
  - apiVersion: sandbox.planewright.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Bucket
    name: wide
    uid: ef872592-69f8-4fab-9359-8258735fc2ff
  uid: 2cdcaef3-49d5-4647-9e16-3e67cfde6305
providerConfigRef:
  name: team
resourceRef:
  apiVersion: sandbox.planewright.io/v1alpha1
  kind: Bucket
  name: wide
---
apiVersion: sandbox.m.planewright.io/v1beta1
kind: ProviderConfigUsage
metadata:
  creationTimestamp: "2026-12-29T03:41:38Z"
  finalizers:
  - finalizer.providerconfigusage.crossplane.io
  generation: 1
  labels:
    crossplane.io/provider-config: team
    crossplane.io/provider-config-kind: ProviderConfig
  name: 0f5e599f-9a45-48bf-b9b7-11d7e0584beb
  namespace: team
  ownerReferences:
  - apiVersion: sandbox.m.planewright.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Bucket
    name: logs
    uid: 0f5e599f-9a45-48bf-b9b7-11d7e0584beb
  uid: be2173d6-34b7-43bc-a449-fec82c2647b7
providerConfigRef:
  kind: ProviderConfig
  name: team
resourceRef:
  apiVersion: sandbox.m.planewright.io/v1alpha1
  kind: Bucket
  name: logs
---
apiVersion: sandbox.m.planewright.io/v1beta1
kind: ProviderConfigUsage
metadata:
  creationTimestamp: "2026-12-29T03:41:38Z"
  finalizers:
  - finalizer.providerconfigusage.crossplane.io
  generation: 1
  labels:
    crossplane.io/provider-config: team
    crossplane.io/provider-config-kind: ProviderConfig
  name: 1288d2d7-f00c-4744-8f52-bb346adb266f
  namespace: team
  ownerReferences:
  - apiVersion: sandbox.m.planewright.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Bucket
    name: vanished
    uid: 1288d2d7-f00c-4744-8f52-bb346adb266f
  uid: 597d67cc-826f-44db-85a0-8ead257de697
providerConfigRef:
  kind: ProviderConfig
  name: team
resourceRef:
  apiVersion: sandbox.m.planewright.io/v1alpha1
  kind: Bucket
  name: vanished
---
apiVersion: sandbox.m.planewright.io/v1beta1
kind: ProviderConfigUsage
metadata:
  creationTimestamp: "2026-12-29T03:41:45Z"
  finalizers:
  - finalizer.providerconfigusage.crossplane.io
  generation: 1
  labels:
    crossplane.io/provider-config: team
    crossplane.io/provider-config-kind: ProviderConfig
  name: 139bf5e8-3dca-47ec-be7d-05ded0b56908
  namespace: team
  ownerReferences:
  - apiVersion: sandbox.m.planewright.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Network
    name: interrupted
    uid: 139bf5e8-3dca-47ec-be7d-05ded0b56908
  uid: 543e0b65-d78e-42d1-b9ab-39b918402c44
providerConfigRef:
  kind: ProviderConfig
  name: team
resourceRef:
  apiVersion: sandbox.m.planewright.io/v1alpha1
  kind: Network
  name: interrupted
---
apiVersion: sandbox.m.planewright.io/v1beta1
kind: ProviderConfigUsage
metadata:
  creationTimestamp: "2026-12-29T03:41:38Z"
  finalizers:
  - finalizer.providerconfigusage.crossplane.io
  generation: 1
  labels:
    crossplane.io/provider-config: team
    crossplane.io/provider-config-kind: ProviderConfig
  name: 2af31233-6cf9-4db1-882c-f5b99a2dba42
  namespace: team
  ownerReferences:
  - apiVersion: sandbox.m.planewright.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Nonce
    name: unpublished
    uid: 2af31233-6cf9-4db1-882c-f5b99a2dba42
  uid: 852e699c-9aa2-4f90-8ece-f0ab1a5d2132
providerConfigRef:
  kind: ProviderConfig
  name: team
resourceRef:
  apiVersion: sandbox.m.planewright.io/v1alpha1
  kind: Nonce
  name: unpublished
---
apiVersion: sandbox.m.planewright.io/v1beta1
kind: ProviderConfigUsage
metadata:
  creationTimestamp: "2026-12-29T03:41:38Z"
  finalizers:
  - finalizer.providerconfigusage.crossplane.io
  generation: 1
  labels:
    crossplane.io/provider-config: team
    crossplane.io/provider-config-kind: ProviderConfig
  name: 3400a07e-f7c4-45e0-9d93-bdf213caf4fd
  namespace: team
  ownerReferences:
  - apiVersion: sandbox.m.planewright.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Network
    name: lan
    uid: 3400a07e-f7c4-45e0-9d93-bdf213caf4fd
  uid: 8af48b8b-4b48-4496-99b5-f0afc8039fc6
providerConfigRef:
  kind: ProviderConfig
  name: team
resourceRef:
  apiVersion: sandbox.m.planewright.io/v1alpha1
  kind: Network
  name: lan
---
apiVersion: sandbox.m.planewright.io/v1beta1
kind: ProviderConfigUsage
metadata:
  creationTimestamp: "2026-12-29T03:41:41Z"
  finalizers:
  - finalizer.providerconfigusage.crossplane.io
  generation: 1
  labels:
    crossplane.io/provider-config: team
    crossplane.io/provider-config-kind: ProviderConfig
  name: 3cf2b031-1b1d-4f2a-b178-f12ee35568de
  namespace: team
  ownerReferences:
  - apiVersion: sandbox.m.planewright.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Server
    name: made
    uid: 3cf2b031-1b1d-4f2a-b178-f12ee35568de
  uid: e096cca9-3831-4dd5-9071-1910303626c8
providerConfigRef:
  kind: ProviderConfig
  name: team
resourceRef:
  apiVersion: sandbox.m.planewright.io/v1alpha1
  kind: Server
  name: made
---
apiVersion: sandbox.m.planewright.io/v1beta1
kind: ProviderConfigUsage
metadata:
  creationTimestamp: "2026-12-29T03:41:38Z"
  finalizers:
  - finalizer.providerconfigusage.crossplane.io
  generation: 1
  labels:
    crossplane.io/provider-config: team
    crossplane.io/provider-config-kind: ProviderConfig
  name: 689caf59-2c96-4750-80bc-ad89691eb4ab
  namespace: team
  ownerReferences:
  - apiVersion: sandbox.m.planewright.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Nonce
    name: published
    uid: 689caf59-2c96-4750-80bc-ad89691eb4ab
  uid: f7c6034e-844f-4a49-81f3-5e521d43b781
providerConfigRef:
  kind: ProviderConfig
  name: team
resourceRef:
  apiVersion: sandbox.m.planewright.io/v1alpha1
  kind: Nonce
  name: published
---
apiVersion: sandbox.m.planewright.io/v1beta1
kind: ProviderConfigUsage
metadata:
  creationTimestamp: "2026-12-29T03:41:38Z"
  finalizers:
  - finalizer.providerconfigusage.crossplane.io
  generation: 1
  labels:
    crossplane.io/provider-config: team
    crossplane.io/provider-config-kind: ProviderConfig
  name: 701a6564-6bef-4f9c-8c41-7c1161690580
  namespace: team
  ownerReferences:
  - apiVersion: sandbox.m.planewright.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Database
    name: unpublished
    uid: 701a6564-6bef-4f9c-8c41-7c1161690580
  uid: 79e87d17-1d5c-41a1-9709-4288f922010e
providerConfigRef:
  kind: ProviderConfig
  name: team
resourceRef:
  apiVersion: sandbox.m.planewright.io/v1alpha1
  kind: Database
  name: unpublished
---
apiVersion: sandbox.m.planewright.io/v1beta1
kind: ProviderConfigUsage
metadata:
  creationTimestamp: "2026-12-29T03:41:41Z"
  finalizers:
  - finalizer.providerconfigusage.crossplane.io
  generation: 1
  labels:
    crossplane.io/provider-config: team
    crossplane.io/provider-config-kind: ProviderConfig
  name: 8074579e-fa75-40d8-ab2d-e9670eb90ea2
  namespace: team
  ownerReferences:
  - apiVersion: sandbox.m.planewright.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Server
    name: not-made
    uid: 8074579e-fa75-40d8-ab2d-e9670eb90ea2
  uid: 9aa0c9e8-7261-4bd1-8fc4-b631d47e3b96
providerConfigRef:
  kind: ProviderConfig
  name: team
resourceRef:
  apiVersion: sandbox.m.planewright.io/v1alpha1
  kind: Server
  name: not-made
---
apiVersion: sandbox.m.planewright.io/v1beta1
kind: ProviderConfigUsage
metadata:
  creationTimestamp: "2026-12-29T03:41:38Z"
  finalizers:
  - finalizer.providerconfigusage.crossplane.io
  generation: 1
  labels:
    crossplane.io/provider-config: team
    crossplane.io/provider-config-kind: ProviderConfig
  name: 8cc67d61-7d95-4e80-a222-5f40bd2c1e3f
  namespace: team
  ownerReferences:
  - apiVersion: sandbox.m.planewright.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Database
    name: published
    uid: 8cc67d61-7d95-4e80-a222-5f40bd2c1e3f
  uid: f5942c3b-e866-4fed-9a00-6d060de2bdef
providerConfigRef:
  kind: ProviderConfig
  name: team
resourceRef:
  apiVersion: sandbox.m.planewright.io/v1alpha1
  kind: Database
  name: published
---
apiVersion: sandbox.m.planewright.io/v1beta1
kind: ProviderConfigUsage
metadata:
  creationTimestamp: "2026-12-29T03:41:45Z"
  finalizers:
  - finalizer.providerconfigusage.crossplane.io
  generation: 1
  labels:
    crossplane.io/provider-config: team
    crossplane.io/provider-config-kind: ProviderConfig
  name: 9915fa99-a133-4abe-9cc4-ace167d77f4a
  namespace: team
  ownerReferences:
  - apiVersion: sandbox.m.planewright.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Bucket
    name: interrupted
    uid: 9915fa99-a133-4abe-9cc4-ace167d77f4a
  uid: e0d6a612-c5eb-4601-8f84-a591e1c2cb44
providerConfigRef:
  kind: ProviderConfig
  name: team
resourceRef:
  apiVersion: sandbox.m.planewright.io/v1alpha1
  kind: Bucket
  name: interrupted
---
apiVersion: sandbox.m.planewright.io/v1beta1
kind: ProviderConfigUsage
metadata:
  creationTimestamp: "2026-12-29T03:41:39Z"
  finalizers:
  - finalizer.providerconfigusage.crossplane.io
  generation: 1
  labels:
    crossplane.io/provider-config: team
    crossplane.io/provider-config-kind: ProviderConfig
  name: 9fc6496f-9321-4c29-afb8-06945e80f2cd
  namespace: team
  ownerReferences:
  - apiVersion: sandbox.m.planewright.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Server
    name: web
    uid: 9fc6496f-9321-4c29-afb8-06945e80f2cd
  uid: 78398ec8-99ae-4b06-a54c-8e64d9c0e44a
providerConfigRef:
  kind: ProviderConfig
  name: team
resourceRef:
  apiVersion: sandbox.m.planewright.io/v1alpha1
  kind: Server
  name: web
---
apiVersion: sandbox.m.planewright.io/v1beta1
kind: ProviderConfigUsage
metadata:
  creationTimestamp: "2026-12-29T03:41:38Z"
  finalizers:
  - finalizer.providerconfigusage.crossplane.io
  generation: 1
  labels:
    crossplane.io/provider-config: team
    crossplane.io/provider-config-kind: ProviderConfig
  name: b1d00b6c-c40b-427c-aa3a-deb8a4f61964
  namespace: team
  ownerReferences:
  - apiVersion: sandbox.m.planewright.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Bucket
    name: just-adopted
    uid: b1d00b6c-c40b-427c-aa3a-deb8a4f61964
  uid: a99030ad-1daa-4f6d-a7f2-7a9b5ef5431e
providerConfigRef:
  kind: ProviderConfig
  name: team
resourceRef:
  apiVersion: sandbox.m.planewright.io/v1alpha1
  kind: Bucket
  name: just-adopted
---
apiVersion: sandbox.m.planewright.io/v1beta1
kind: ProviderConfigUsage
metadata:
  creationTimestamp: "2026-12-29T03:41:38Z"
  finalizers:
  - finalizer.providerconfigusage.crossplane.io
  generation: 1
  labels:
    crossplane.io/provider-config: team
    crossplane.io/provider-config-kind: ProviderConfig
  name: fa829efa-a0da-4d49-8cf2-db236f740d7d
  namespace: team
  ownerReferences:
  - apiVersion: sandbox.m.planewright.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Bucket
    name: adopted
    uid: fa829efa-a0da-4d49-8cf2-db236f740d7d
  uid: 7e211694-414d-4400-890e-948c9ec6609f
providerConfigRef:
  kind: ProviderConfig
  name: team
resourceRef:
  apiVersion: sandbox.m.planewright.io/v1alpha1
  kind: Bucket
  name: adopted
---
apiVersion: v1
data:
  arguments: eyJlbmRwb2ludCI6Imh0dHA6Ly9jbG91ZC5sb2NhbGhvc3QiLCJyZWdpb24iOiJub3J0aCIsInRva2VuIjoidGVhbTp0b2tlbiJ9
kind: Secret
metadata:
  creationTimestamp: "2026-12-29T03:41:37Z"
  name: credentials
  namespace: team
  uid: c4003cfa-3ca5-48aa-9e13-4d30a488ed15
type: Opaque
---
apiVersion: v1
data:
  attribute.master_key: a2V5LVg1SVlYU0o1N1lHQ1NMWFZJTFpWQTRHUzI3
  attribute.password: YS1naXZlbi1wYXNzd29yZA==
  url: c2FuZGJveDovL3NhbmRib3hfZGF0YWJhc2UvZGF0YWJhc2UtMDAwMDA1
kind: Secret
metadata:
  creationTimestamp: "2026-12-29T03:41:38Z"
  name: database
  namespace: team
  ownerReferences:
  - apiVersion: sandbox.m.planewright.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Database
    name: published
    uid: 8cc67d61-7d95-4e80-a222-5f40bd2c1e3f
  uid: 63f8f620-d3ea-4c2c-bdf2-72e71a6215e8
type: connection.crossplane.io/v1alpha1
---
apiVersion: v1
data:
  password: YS1naXZlbi1wYXNzd29yZA==
kind: Secret
metadata:
  creationTimestamp: "2026-12-29T03:41:37Z"
  name: input
  namespace: team
  uid: beb56705-2c25-4792-89df-b128f7b8f618
type: Opaque
---
apiVersion: v1
data:
  attribute.value: a2V5LVlDUURCQVFXTExEUExBNVJPV0hXRjVJU0lS
kind: Secret
metadata:
  creationTimestamp: "2026-12-29T03:41:38Z"
  name: nonce
  namespace: team
  ownerReferences:
  - apiVersion: sandbox.m.planewright.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Nonce
    name: published
    uid: 689caf59-2c96-4750-80bc-ad89691eb4ab
  uid: 14d22918-eb0f-46e6-a773-787fbca6dd06
type: connection.crossplane.io/v1alpha1
---
apiVersion: v1
data:
  record.json.gz: H4sIAAAAAAAA/3SSX4viPBTGv8rLuY5Y+0drYC58dUeUrbK7s7KtyBCb0504aSpJqk6l331JZxkHYS8C5+QJz3n4nVyhqHTJLNABgVpwoFCw2B9jwXrM46wX8nDci/PC7/G9HwyLUejxEQcCeLGoFZMrViJQYLw6WnSCscwi0CucmKy7guUSKAABjibX4mhFpYBCyTj+V9XWCI5AoBt+s1H3vgrtudKvz907IKCRcdQG6HbnGovq3bdra4nvlRENAo0JWPbbAL22BKxADdTlVJxpZ21FiS4IUFVLSaDWLrBhiu+rC+33/1bP+zp/Rdu/ZTqhNqJSyIFaXSOBplIudQMtgaMWpw4F4NtSJuWyTA95k0wHMvUfX74+fblkT6ldz9NwPfWa1SzxE395WPmJlzYTsVZGpMFSpr++y8Wh8pPZ5PxxpmeRzTcm+4eWl5uXbLoYrg6f7mcTs1CbczZ/9LIf99r/4+Lbw0O3BcfRvrm93a2gbQkYRPVT8Q5gMBiFcRThyI+CMI7zQR6wobcfRkEURtyLnVt5rLS94ZFY2InsGG23HwM+f4t2R25CR7Pd7do/AQAA///F/HqopwIAAA==
kind: Secret
metadata:
  annotations:
    planewright.io/resource: Bucket.sandbox.m.planewright.io/team/adopted
  creationTimestamp: "2026-12-29T03:41:39Z"
  labels:
    planewright.io/record: "true"
  name: record-bucket-adopted-4bedb21754a6b9593946
  namespace: c49cb9b-acdigvmt
  uid: 31ba7701-55d3-4680-94c1-d0fad506560c
type: planewright.io/record
---
apiVersion: v1
data:
  record.json.gz: H4sIAAAAAAAA/4zOTW7rIBRH8b38x/aTgQsYZm8PHXV2wZfIUvwhAo2qKHuvEnUB3cA5vwfKUTduiGpAXxdEhKBs4RBGVsaMxEnGkDONnEU5v3hfiDGAW5PtbIgoq3UXe7T7eT2S/u6n1/d29C4GA/KV1w0RSpMN2RU9pzkYHThJIS7sXKLFGcGAdW+yN8QHbo1rkxdGT9qNSo86fEwmkopk/yk7kSJH/hMDkvziz3p8yf4/3d6Nv/y4Xvome7u9ljtvgvg21NrP1/05oO+LVEQY5Wm2Vry2huY5q2zYTclZY8ku04zn8ycAAP//01jvD0oBAAA=
kind: Secret
metadata:
  annotations:
    planewright.io/resource: Bucket.sandbox.m.planewright.io/team/interrupted
  creationTimestamp: "2026-12-29T03:41:45Z"
  labels:
    planewright.io/record: "true"
  name: record-bucket-interrupted-e534c396dcb2ddc3b4ff
  namespace: c49cb9b-acdigvmt
  uid: ae03bca2-bd19-4d4f-a1de-39fe4d179490
type: planewright.io/record
---
apiVersion: v1
data:
  record.json.gz: H4sIAAAAAAAA/3RRYU/bMBD9L/fZHYkTN4klPrAyENVatI2hJQghO75AimMX26GlqP99ckETm7QPlk7vzu/uvfcKnXWDCMBTAmOvgEPSMWRV1U0qkbNJXspuIitZTNJUFZiwMpcogQBuAzoj9FIMCBy0vfdAwAcREPgrPAs9HgrRauAABBT61vXr0FvzBhy2vf8zf7EYDBvrHu8OE0DAoVDoPPAbEMYAAWkl3EY8oHkjvHmFR8T1nRIvHnhBYLAqMsI+zo0agd/cEvD9DoEzAkHc+3heQDEAB4cK9gRCjw54VGGUcAoiMqAdgwduRq0JjC7K8cIoabf86Oi9upNj+4jh6F3AMzrfW4MKeHAjEthZE68Rccna9c8HlwBf5noxzId61e4Ws1TX9Ozh69WXbXNVh8vzOr+cJbvl6YIu6Hy1pIuk3p30l8b3dTbX9a/v+mJl6eL0ZPPnzTZ9c37tm//02uH6oZldTJerD/jpib8w15vm/Cxpfvzb+1x1346PD2FFp8NL9OxjWPs9AY9ofhp1sC5Li7xkDAvKsrws27TNxDSRU5axnKmkBAIiBBzWATgw6rcbVEHj07oYn4qnsdu2TE6tBQKtFn2MhpZFmUpkXTplLJcKs6psVdsJmSuZUhZHHYoQzQaa0OkkpRNaXSUZz1OelZ+qsiqqKSuLBva/AwAA///isBef8AIAAA==
kind: Secret
metadata:
  annotations:
    planewright.io/resource: Bucket.sandbox.m.planewright.io/team/logs
  creationTimestamp: "2026-12-29T03:41:38Z"
  labels:
    planewright.io/record: "true"
  name: record-bucket-logs-47302df1494bbfc7f70c
  namespace: c49cb9b-acdigvmt
  uid: a844cbec-ab42-4421-afbe-bbd65964d7ed
type: planewright.io/record
---
apiVersion: v1
data:
  record.json.gz: H4sIAAAAAAAA/3RR72vbMBT8X95nZZXk34J+6NK1NCwp27oye4wiS8+NUlsOkpykKfnfh90xSsc+GO69dz4ddy/Q9K6TAQQjMBgNAhjPc811NmsoVbM4i+NZ3iR8VtdRnEpd8zRtgAAeAjor25XsEATspDV+jRoI+CADgniBnWyHCUjVggAgoNErZ7bB9PZ1Mb345l/7j5rFsO/d08PEBAIOpUbnQfz8NQ4B7avaNA4tviJvjgiCUQJBPnoQLycCwaADMdqzWrpRO5gO+yF4EHZoWwKDG316aXXdH8TZ2R/0UA/qCcPZG1c7dN70FjWI4AYkcOztaFzCicDWmd0UAeDzol12i67cqONyztqSX60/3306VHdluL0u49s5Pa4ul3zJF5sVX9LyeGFurTdltGjLH1/bm03Pl5cX+7/ffG+q63tf/eemuvt1Nb9JV5s3+8sLf2Pv99X1Fa2+vb99LJov5+dTE2OS4Xns630LpxMBj2i/Wz1FGLEszpMEM55EcZ4rpiKZ0jpNoiRONM2BgAwBu20AAZnsdettMGufHHbPj81T2my9jtQOCKhWmm4kNWlds4QlMStootKYForlVDEZUaqKbKQ6lGEMHDjl6YzxGS/uaCRiJqL8Q1HkKWdZWsHpdwAAAP//yLhFEtQCAAA=
kind: Secret
metadata:
  annotations:
    planewright.io/resource: Bucket.sandbox.m.planewright.io/team/vanished
  creationTimestamp: "2026-12-29T03:41:38Z"
  labels:
    planewright.io/record: "true"
  name: record-bucket-vanished-22c4121c7e4bf7b8a031
  namespace: c49cb9b-acdigvmt
  uid: 209f91c3-3e95-4e07-be99-7178017d2ab6
type: planewright.io/record
---
apiVersion: v1
data:
  record.json.gz: H4sIAAAAAAAA/3SR0W+bMBDG/5d7dlawIRhLfejStWq0pNrWVYNpqgw+FlNjOtuUNlX+9wkaTd2kPSB9991x/vzzCzS962QAERMYtAIB2PCMpjldLPOGL5JGVoucpfmC05RnLG1q2jRAAJ8COivNVnYIAkatEAj4IAOCeIFHaYZZyNqAACCg0NdOPwTd21djPu34n/1ri8Uw9u7+bp4AAg6lQudBfP8xFQHt65a5HAy+Kq/3CCKOCAT504N4ORAIGh2IKZZV0imYnA77IXgQdjCGwOCmfF5aVfVP4uTkqO6qob7HcHJM9IjO696iAhHcgAT2vZ0CSzgQeHD6cb424PPabLp1V7T1frOKTUEvdh9vPjyVN0W4viyS61W0355v6Iau2y3dRMX+TF9brwu2NsW3z+aq7enm/Gz8861GXV7e+vI/vbq73ZWrq+W2feOfn/krezuWlxdR+eXf3vu8+XR6OtOfKIbn6Y3e0j8cCHhE+9WqGR2Ls4SnKWY0ZQnndVwzuYyqZcrSJFURBwIyBOweAgiokqYNRrb1qLVVrdN2+LXzo99RIFAbqbsJElaMqSSJKedZik0W8SjLlkhllagsr6ZRhzJMsIFGdLmI6YLmNxETSSwYf5fnnLEkSuISDr8DAAD//wrSPc7BAgAA
kind: Secret
metadata:
  annotations:
    planewright.io/resource: Bucket.sandbox.planewright.io//wide
  creationTimestamp: "2026-12-29T03:41:38Z"
  labels:
    planewright.io/record: "true"
  name: record-bucket-wide-848070195afdfa89c10c
  namespace: c49cb9b-acdigvmt
  uid: 381315dd-b6f4-4d52-ac0d-aed154b16306
type: planewright.io/record
---
apiVersion: v1
data:
  record.json.gz: H4sIAAAAAAAA/2SQQW+cPBCG/8uc7W/BYGB9+9RDlCrqZdtok6pCgz2btQBDbUNCo/3v1aYFVVqfxu+8lp7H73AafI8RVMpgsgYUVFoXpSlSXpq95DlVCUchBJenPGmM0CllJ2BAb5G8w+4L9gQKDEZsMBBPrkcCgxAxEqh3mLGbPgY0vXX1iCG8Dt7UrwMoN3Udu13UM/lgB7cVRlvHoaUt0J0lF+tA2lNcQ0NBezvGfx6eCQ35sF4/BG9RW1rqEa1faz2GSL5uaQF1XfKjvH86Hj7L8unu0+Hh+Hj/8Pz4f353ECUwcH9+YJyazoYzGWCwqoAC5C92Jse3iMFoNz5PepjJL7UeDG2Yk+9AQUBnmuFN7XZ/p3ol390qTIE8qO8/LhcGgch9c+YaQJaWeSUllUJmeVXpVGdYJE0hM5lLk1TAAGOkfoyg4GxefLu4RTe/liW32Wn2pp3bafoJDLQnjHRVEokoeCq42H9NMpWnKqv+21ciT8tknz7D5XcAAAD//xMhgdZVAgAA
kind: Secret
metadata:
  annotations:
    planewright.io/resource: Database.sandbox.m.planewright.io/team/published
  creationTimestamp: "2026-12-29T03:41:38Z"
  labels:
    planewright.io/record: "true"
  name: record-database-published-23f1790d3d5b60e5fb1b
  namespace: c49cb9b-acdigvmt
  uid: 42250850-66ae-426b-b1be-103fd7751f35
type: planewright.io/record
---
apiVersion: v1
data:
  record.json.gz: H4sIAAAAAAAA/2SQ24rbMBCG32Wu7cayJcXRXWGhmB7oKVC2FDOWJkSNLTmSnGx2ybsXb+tQiK5G34zEN/8L7HwYMIFiGUzWgIJ1wVAKyXPZ0S7nu43Oa81ZvtaMSSY3hagLyICeEgWH/SccCBQYTNhhpLyYD4cMYsJEoF7ghP30WqAZrGtHjPHsg2nPHpSb+j67b7QnCtF6dxsYbZv8gW5A95ZcaiPpQGmBhqIOdkz/PdwTGgpxub4ueK96oEs7og3L2IAxUWgPdAE1N/PqQYrtQ/PYfP3x7aPYiuYtf/+h+fKu+QwZuL8JTG6cut7GPRnIYFlm+XK0N6dA2p8oXFrtDd3UptCDgojOdP5JrVb/qnaxXd1rT5ECqJ+/rtcMIpHbOjMDqNia10LQuhQVr2vNdIWy6KSoBBemqCEDTImGMYECuePl7+SeuT8O/qgtpvPaHJ/lsIcMdCBMNIdWFqXMWZmXm+9FpThTVf1mw2daV49w/RMAAP//3awwOkgCAAA=
kind: Secret
metadata:
  annotations:
    planewright.io/resource: Database.sandbox.m.planewright.io/team/unpublished
  creationTimestamp: "2026-12-29T03:41:38Z"
  labels:
    planewright.io/record: "true"
  name: record-database-unpublished-78645a1633038bcb9c2c
  namespace: c49cb9b-acdigvmt
  uid: 73458c9c-7086-481d-8fc0-32fc52b675b9
type: planewright.io/record
---
apiVersion: v1
data:
  record.json.gz: H4sIAAAAAAAA/yzOO24CMRCA4btMvY7s8Xj96HKHVOn8GANK1ovMLA3i7hEoF/j/7wF9n1sWSGaB49IggbGxdMdB2VazIs9VFfZNade46eLWqAMskEV4uwok4LH/0uX8Yw++9xOeGTfBE1LeYYHLEB4C6QE3yVP4dUCNqzKoMH5pm8gkch8mRMQ1xvUbFij8L7rO/c7js9zeDSBDtlis1LSzvdcYKPrgdcjV6E7mxZqnY+Mht9dy5I0hvQ1zHlfhpgYLPBc4RuMJCazxFJxjj85SCNVUm1ddVmcduaYDPJ9/AQAA//9Eaz39IwEAAA==
kind: Secret
metadata:
  annotations:
    planewright.io/resource: Network.sandbox.m.planewright.io/team/interrupted
  creationTimestamp: "2026-12-29T03:41:45Z"
  labels:
    planewright.io/record: "true"
  name: record-network-interrupted-7fbd3c4c66c467808462
  namespace: c49cb9b-acdigvmt
  uid: 9f62e30a-4b3a-46a6-8a16-3148492930f9
type: planewright.io/record
---
apiVersion: v1
data:
  record.json.gz: H4sIAAAAAAAA/3yQv5LVIByF3+XUsJcEyB9mtvAFrNTCZgfCLzEuIVdCNnF28u5O4q3UEZrTcL7v8I5+TpPNMAXDOnoYSCWEFTXxvu4UV5oEb30rufN9WcjO9qr3YKA9U4o2fLQTwSBS3ub0ysV5JBiWbDPBvOPNhvUK3egTDArxdN1bA4aL+NfbMA8vbu1eKcMADPE3I9gIhmyH5ay7BxtpS+PwLfN5i3R2bz/Goa72lN0+0RZmNw+agqy/KxwMawowWGz0bt7N7fZILw/+7Q+Pg+GexrdrBlz8srgPz8+XM8U85p+nxL/8j4NhIYqfo7+kZFGrRmuqSy1V03RFJ20lXKWlVtqL8xtszjTd8/8XMHSJbKYTWYqy4kXJy/aTkEYVRjZPrayklFo0X3H8CgAA//+1gq7N2AEAAA==
kind: Secret
metadata:
  annotations:
    planewright.io/resource: Network.sandbox.m.planewright.io/team/lan
  creationTimestamp: "2026-12-29T03:41:38Z"
  labels:
    planewright.io/record: "true"
  name: record-network-lan-5dbfce24c8a4bc3528eb
  namespace: c49cb9b-acdigvmt
  uid: c938f0ab-e849-4e6f-80ff-fb1151fa51be
type: planewright.io/record
---
apiVersion: v1
data:
  record.json.gz: H4sIAAAAAAAA/zTOy07rMBgE4HeZtX2UxJfY3vVQISpVQAuogp2d/BUViVsSu1yqvDuiwG6k+TSaE7b7ofcJrmTIuxYO2tjGb5XlVWM1l7UquClCw31rrLYlBekDGOg90RB9d+17gkPcRwLDmHwiuBOOvsvncN78beOPPeTQ7cZnasH+HF7ogz9erOb/Z6vNcjm/Xc7U+mZztblUi7vFGtPEMBLFh9jSAAdR1tIoRXWlhDSmKRvhdRG0EkqqtjBg8ClRf0hw6DV1dQjjW67jsH/N+Zhl6j9158HQDOQTfZ+sikrzsuKVvS+Ek6UT5p9VWhglhHrC9BUAAP//vX/q0ywBAAA=
kind: Secret
metadata:
  annotations:
    planewright.io/resource: Nonce.sandbox.m.planewright.io/team/published
  creationTimestamp: "2026-12-29T03:41:38Z"
  labels:
    planewright.io/record: "true"
  name: record-nonce-published-1fded3e26e7ff7bedca3
  namespace: c49cb9b-acdigvmt
  uid: 8f233a65-cc6e-4fe5-822a-3d2407371ca5
type: planewright.io/record
---
apiVersion: v1
data:
  record.json.gz: H4sIAAAAAAAA/zTPT2vyQBgE8O8y592X7N9s9iav0IPQItUWe3uSfWJFXSVuxCJ+90La3gbmx8Dc0Z+GIxVEJTDuEiI09UZpY6Tv+kba1CoZgu5k79qmIZ1ashoCfCs8ZDo805ERkU+ZIXApVBjxjisdxilMm79t/rFjPo/tYXf55ATxJ7HnLzlf+vl6/vo0e9ksl4vV7P/m3a78m1ss8HgIXJjzOiceEGFUbYNzXGtnbAid6gz5qvXOOOtSFSBApfDxXBDh+dZeT9fO7rfWM/cmFZe25ZwIAt3AVHi6XmkvlZa6WVUmWhVN+NdYG2qv6+YDj+8AAAD//+LO8p4uAQAA
kind: Secret
metadata:
  annotations:
    planewright.io/resource: Nonce.sandbox.m.planewright.io/team/unpublished
  creationTimestamp: "2026-12-29T03:41:38Z"
  labels:
    planewright.io/record: "true"
  name: record-nonce-unpublished-7211b066aa26e9902e05
  namespace: c49cb9b-acdigvmt
  uid: 82d87d55-1bf3-421a-856f-d3fae0785526
type: planewright.io/record
---
apiVersion: v1
data:
  record.json.gz: H4sIAAAAAAAA/3TNwW6EIBCA4Vcxc5YNA4wiz9FTbyhjNKlCcdxtdrPv3th771/+/wVzrlsUCNjCuSYIYKfZjNqiwhGTcrOJasTeqxkNsyXqfGJoIYrwVgQCUI7PKY1udsfycPetnDU/mb9/IrSw7sK7QHjBIbEKXwejTafQKDN8aBscBoe3K9wb64dPaIH39A80twFx0LYn+oO15goBZOGm1HxfE9fmkFwKp+axrF/crNLUuEML5574shZ754m4N2Sd9xNONnZ67MiSo6Q9vN+/AQAA//9Ko4EMFgEAAA==
kind: Secret
metadata:
  annotations:
    planewright.io/resource: Server.sandbox.m.planewright.io/team/made
  creationTimestamp: "2026-12-29T03:41:41Z"
  labels:
    planewright.io/record: "true"
  name: record-server-made-944dd882ac77157be04e
  namespace: c49cb9b-acdigvmt
  uid: 4ba3a609-0d64-42a1-9325-75f57813e31b
type: planewright.io/record
---
apiVersion: v1
data:
  record.json.gz: H4sIAAAAAAAA/3TNS07DMBAA0KtEs44r/8a/c7Bi59RTYkqc4E6IUNW7o7Lv/knvDpe1L5khqRH2WiBBkN6ijyQu2aOwsgSRJ10EReclTVFS1jBCZqZlY0hQPpf6nY+1lGs7fq25op9w/8h6hhFqY2oM6Q43zp3pOWipnVBa6PgmTbIqWXWy0sUgXcR3GIFaeQH1KRqNyli0/7D3tUMCnmnY+vpTC/Xhxuu2URmOuX7RUHnoucEIeyv0tEZ5GxDJazQ2hLM6m+zk5NCgxSIDPB5/AQAA//+S+YLCFgEAAA==
kind: Secret
metadata:
  annotations:
    planewright.io/resource: Server.sandbox.m.planewright.io/team/not-made
  creationTimestamp: "2026-12-29T03:41:41Z"
  labels:
    planewright.io/record: "true"
  name: record-server-not-made-1067277eebca5c9d8813
  namespace: c49cb9b-acdigvmt
  uid: 6e9de0ab-4b32-448c-b97b-6ded1fa4793c
type: planewright.io/record
---
apiVersion: v1
data:
  record.json.gz: H4sIAAAAAAAA/1zPzY7bIBwE8HeZM24wYAJIe+gL9NT20KqK+Ph7YyXBKeDsbqO8e5V4T+E0IA0/zRXjXE6+wfUMy5TgYMeoldVjZ6XoOxWF7fwYTMe1VQMZPoqYwEDvjUr2x2/+RHCoVC5UOn4/Fgy1+UZwV1z8cXmE4ONhOe+WcoQDGBLVWKZzm+a8Pjz053+m3KiMPhLc7z8MedXeKIAhU3uby2H3KH5e1qYEQ/OvFe56Y1jJ6nMK87vbbD7TbrU2z+RlPi4n2k2p3s0bw7lMl8cahPyzhq8vL7gxVKL8IycqcJD9VplhoK0YpDIm9lF6zYMe5KCGxA0YfGt0Ojc4/FO0V/7vx16EQ20fe/kaDy21JezBEAv5RvdBggvd9aIT9juXTvVO2i/caCOt2epfuP0PAAD//wSwhFS7AQAA
kind: Secret
metadata:
  annotations:
    planewright.io/resource: Server.sandbox.m.planewright.io/team/web
  creationTimestamp: "2026-12-29T03:41:39Z"
  labels:
    planewright.io/record: "true"
  name: record-server-web-8a5ca5cb04c4dce6b736
  namespace: c49cb9b-acdigvmt
  uid: 081f51ec-d8e3-4ca8-8d3e-8c46c32e5683
type: planewright.io/record
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata:
  annotations:
    planewright.io/resource: Bucket.sandbox.m.planewright.io/team/interrupted
  creationTimestamp: "2026-12-29T03:41:45Z"
  name: claim-12459c6f28b89329abef4afa66b4d63e
  namespace: c49cb9b-acdigvmt
  uid: 566118ee-fc81-496e-8d45-21409c78c682
spec:
  acquireTime: "2026-12-29T03:41:45.129034Z"
  holderIdentity: record-bucket-interrupted-e534c396dcb2ddc3b4ff
