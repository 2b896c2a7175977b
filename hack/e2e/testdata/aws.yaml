# The configuration of the one aws provider that the tests share. aws_iam_role has
# no rule, to show that it is recovered without one.
resources:
  aws_vpc:
    group: ec2
    lookup:
      dataSource: aws_vpcs
      arguments:
        tags: {planewright-owner: "{{ .owner }}"}
      result: ids
      ownerTag: tags
  aws_subnet:
    group: ec2
    fields:
      vpc_id:
        references: [{resource: aws_vpc}]
  aws_security_group:
    group: ec2
    kind: SecurityGroup
    fields:
      vpc_id:
        references: [{resource: aws_vpc}]
  aws_iam_role_policy_attachment:
    fields:
      role:
        references: [{resource: aws_iam_role}]
      policy_arn:
        references: [{resource: aws_iam_policy, attribute: arn}]
  aws_iam_access_key:
    fields:
      user:
        references: [{resource: aws_iam_user}]
  aws_s3_bucket_versioning:
    fields:
      bucket:
        references: [{resource: aws_s3_bucket}]
dataSources:
  aws_vpc:
    group: ec2
