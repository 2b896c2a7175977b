# The small part of an ordinary stack. No two objects here and in stack-rest.yaml have the same name.
kind: VPC
metadata: {name: main}
spec:
  forProvider:
    cidrBlock: 10.0.0.0/16
    enableDnsHostnames: true
    tags: {test: $NS}
---
kind: VPC
metadata: {name: eu}
spec:
  forProvider:
    region: eu-west-1
    cidrBlock: 10.1.0.0/16
    tags: {test: $NS}
---
kind: Subnet
metadata: {name: eu-a}
spec:
  forProvider:
    region: eu-west-1
    vpcIdRef: {name: eu}
    cidrBlock: 10.1.1.0/24
---
kind: Subnet
metadata: {name: a}
spec:
  forProvider:
    vpcIdRef: {name: main}
    cidrBlock: 10.0.1.0/24
    availabilityZone: us-east-1a
    tags: {test: $NS}
---
kind: Subnet
metadata: {name: b}
spec:
  forProvider:
    vpcIdRef: {name: main}
    cidrBlock: 10.0.2.0/24
    availabilityZone: us-east-1b
---
kind: SecurityGroup
metadata: {name: web}
spec:
  forProvider:
    name: $NS
    description: web
    vpcIdRef: {name: main}
---
kind: Role
metadata: {name: app}
spec:
  forProvider:
    name: $NS
    assumeRolePolicy: '{ "Version": "2012-10-17", "Statement": [ { "Effect": "Allow", "Action": "sts:AssumeRole", "Principal": { "Service": [ "lambda.amazonaws.com", "ec2.amazonaws.com" ] } } ] }'
    tags: {test: $NS}
---
kind: Policy
metadata: {name: read}
spec:
  forProvider:
    name: $NS-read
    policy: '{ "Version": "2012-10-17", "Statement": [ { "Effect": "Allow", "Action": [ "s3:GetObject" ], "Resource": [ "*" ] } ] }'
---
kind: RolePolicyAttachment
metadata: {name: app-reads}
spec:
  forProvider:
    roleRef: {name: app}
    policyArnRef: {name: read}
---
kind: Bucket
metadata: {name: data}
spec:
  forProvider:
    bucket: $NS
    tags: {test: $NS}
---
kind: BucketVersioning
metadata: {name: versioning}
spec:
  forProvider:
    bucketRef: {name: data}
    versioningConfiguration: {status: Enabled}
---
kind: Parameter
metadata: {name: pw}
spec:
  forProvider:
    name: /$NS/pw
    type: SecureString
    valueSecretRef: {name: pw, key: pw}
---
kind: LogGroup
metadata: {name: logs}
spec:
  forProvider:
    name: /$NS
    retentionInDays: 7
