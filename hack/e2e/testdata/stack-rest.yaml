# What stack.yaml leaves out.
kind: InternetGateway
metadata: {name: gateway}
spec:
  forProvider:
    vpcIdRef: {name: main}
---
kind: RouteTable
metadata: {name: public}
spec:
  forProvider:
    vpcIdRef: {name: main}
    tags: {test: $NS}
---
kind: Route
metadata: {name: default}
spec:
  forProvider:
    routeTableIdRef: {name: public}
    destinationCidrBlock: 0.0.0.0/0
    gatewayIdRef: {name: gateway}
---
kind: RouteTableAssociation
metadata: {name: public-a}
spec:
  forProvider:
    routeTableIdRef: {name: public}
    subnetIdRef: {name: a}
---
kind: IngressRule
metadata: {name: https}
spec:
  forProvider:
    securityGroupIdRef: {name: web}
    ipProtocol: tcp
    fromPort: 443
    toPort: 443
    cidrIpv4: 10.0.0.0/8
---
kind: GroupRule
metadata: {name: egress}
spec:
  forProvider:
    securityGroupIdRef: {name: web}
    type: egress
    protocol: '-1'
    fromPort: 0
    toPort: 0
    cidrBlocks: [0.0.0.0/0]
---
kind: InstanceProfile
metadata: {name: profile}
spec:
  forProvider:
    name: $NS
    roleRef: {name: app}
---
kind: LaunchTemplate
metadata: {name: template}
spec:
  forProvider:
    name: $NS
    imageId: $AMI
    instanceType: t3.micro
    vpcSecurityGroupIdsRefs: [{name: web}]
    blockDeviceMappings: [{deviceName: /dev/sda1, ebs: {volumeSize: 20}}]
---
kind: Instance
metadata: {name: server}
spec:
  forProvider:
    ami: $AMI
    instanceType: t3.micro
    subnetIdRef: {name: a}
    vpcSecurityGroupIdsRefs: [{name: web}]
    iamInstanceProfileRef: {name: profile}
    tags: {test: $NS}
---
kind: Key
metadata: {name: key}
spec:
  forProvider:
    description: $NS
    enableKeyRotation: true
    deletionWindowInDays: 7
---
kind: Alias
metadata: {name: alias}
spec:
  forProvider:
    name: alias/$NS
    targetKeyIdRef: {name: key}
---
kind: BucketPolicy
metadata: {name: access}
spec:
  forProvider:
    bucketRef: {name: data}
    policy: '{ "Version": "2012-10-17", "Statement": [ { "Effect": "Allow", "Principal": { "AWS": [ "arn:aws:iam::123456789012:root" ] }, "Action": [ "s3:*" ], "Resource": [ "arn:aws:s3:::$NS", "arn:aws:s3:::$NS/*" ] } ] }'
---
kind: BucketLifecycleConfiguration
metadata: {name: expiry}
spec:
  forProvider:
    bucketRef: {name: data}
    rule: [{id: old, status: Enabled, filter: [{prefix: logs/}], expiration: [{days: 30}]}]
---
kind: BucketServerSideEncryptionConfiguration
metadata: {name: encryption}
spec:
  forProvider:
    bucketRef: {name: data}
    rule: [{applyServerSideEncryptionByDefault: {sseAlgorithm: 'aws:kms', kmsMasterKeyIdRef: {name: key}}}]
---
kind: Topic
metadata: {name: events}
spec:
  forProvider:
    name: $NS
---
kind: TopicSubscription
metadata: {name: subscription}
spec:
  forProvider:
    topicArnRef: {name: events}
    protocol: lambda
    endpointRef: {name: handler}
---
kind: Table
metadata: {name: items}
spec:
  forProvider:
    name: $NS
    billingMode: PAY_PER_REQUEST
    hashKey: pk
    attribute: [{name: pk, type: S}, {name: g, type: S}]
    globalSecondaryIndex: [{name: g, hashKey: g, projectionType: ALL}]
---
kind: Parameter
metadata: {name: env}
spec:
  forProvider:
    name: /$NS/env
    type: String
    valueSecretRef: {name: pw, key: env}
    tags: {env: prod}
---
kind: ManagedSecret
metadata: {name: db}
spec:
  forProvider:
    name: $NS
    recoveryWindowInDays: 0
---
kind: SecretVersion
metadata: {name: db-version}
spec:
  forProvider:
    secretIdRef: {name: db}
    secretStringSecretRef: {name: pw, key: pw}
---
kind: Repository
metadata: {name: images}
spec:
  forProvider:
    name: $NS
    imageScanningConfiguration: {scanOnPush: true}
---
kind: Zone
metadata: {name: zone}
spec:
  forProvider:
    name: $NS.example.test
---
kind: Record
metadata: {name: www}
spec:
  forProvider:
    zoneIdRef: {name: zone}
    name: www.$NS.example.test
    type: CNAME
    ttl: 60
    recordsRefs: [{name: balancer}]
---
kind: Function
metadata: {name: handler}
spec:
  forProvider:
    functionName: $NS
    roleRef: {name: app}
    runtime: python3.12
    handler: index.handler
    filename: $ZIP
    environment: {variables: {A: '1'}}
---
kind: LoadBalancer
metadata: {name: balancer}
spec:
  forProvider:
    name: $NS
    internal: true
    subnetsRefs: [{name: a}, {name: b}]
    securityGroupsRefs: [{name: web}]
---
kind: TargetGroup
metadata: {name: targets}
spec:
  forProvider:
    name: $NS
    port: 80
    protocol: HTTP
    vpcIdRef: {name: main}
---
kind: Listener
metadata: {name: http}
spec:
  forProvider:
    loadBalancerArnRef: {name: balancer}
    port: 80
    protocol: HTTP
    defaultAction: [{type: forward, targetGroupArnRef: {name: targets}}]
