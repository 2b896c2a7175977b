# Whatever refers to something comes before it, so that nothing depends on the order.
kind: VPCData
metadata: {name: by-tag}
spec:
  forProvider:
    tags: {test: $NS}
---
kind: Subnet
metadata: {name: a}
spec:
  forProvider:
    cidrBlock: 10.0.1.0/24
    vpcIdRef: {name: main}
---
kind: Subnet
metadata: {name: b}
spec:
  forProvider:
    cidrBlock: 10.0.2.0/24
    vpcIdSelector:
      matchLabels: {network: main}
---
kind: SecurityGroup
metadata: {name: web}
spec:
  forProvider:
    name: $NS
    vpcIdRef: {name: main}
    ingress:
      - {fromPort: 443, toPort: 443, protocol: tcp, cidrBlocks: [10.0.0.0/16]}
---
kind: VPC
metadata:
  name: main
  labels: {network: main}
spec:
  forProvider:
    cidrBlock: 10.0.0.0/16
    tags: {test: $NS}
---
kind: RolePolicyAttachment
metadata: {name: app-reads}
spec:
  forProvider:
    roleRef: {name: app}
    policyArnRef: {name: read}
---
kind: Role
metadata: {name: app}
spec:
  forProvider:
    name: $NS-app
    assumeRolePolicy: |
      {
        "Version": "2012-10-17",
        "Statement": [{"Effect": "Allow", "Principal": {"Service": "ec2.amazonaws.com"}, "Action": "sts:AssumeRole"}]
      }
---
kind: Policy
metadata: {name: read}
spec:
  forProvider:
    name: $NS-read
    policy: |
      {
        "Version": "2012-10-17",
        "Statement": [{"Effect": "Allow", "Action": "s3:GetObject", "Resource": "*"}]
      }
---
kind: AccessKey
metadata: {name: robot}
spec:
  forProvider:
    userRef: {name: robot}
  writeConnectionSecretToRef: {name: robot-key}
---
kind: User
metadata: {name: robot}
spec:
  forProvider:
    name: $NS-robot
---
kind: Parameter
metadata: {name: database}
spec:
  forProvider:
    name: /$NS/database
    type: SecureString
    valueSecretRef: {name: database, key: password}
---
kind: Secret
metadata: {name: database}
stringData: {password: correct-horse-battery}
---
# The role has a description, a path, a session limit and a tag, which this leaves out.
kind: Role
metadata:
  name: outside
  annotations: {crossplane.io/external-name: $NS-outside}
spec:
  forProvider:
    assumeRolePolicy: |
      {
        "Version": "2012-10-17",
        "Statement": [{"Effect": "Allow", "Principal": {"Service": "ec2.amazonaws.com"}, "Action": "sts:AssumeRole"}]
      }
