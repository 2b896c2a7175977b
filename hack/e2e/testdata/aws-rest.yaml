# The kinds of stack-rest.yaml, which only the slow tests generate.
resources:
  aws_internet_gateway:
    group: ec2
    kind: InternetGateway
    fields:
      vpc_id:
        references: [{resource: aws_vpc}]
  aws_route_table:
    group: ec2
    kind: RouteTable
    fields:
      vpc_id:
        references: [{resource: aws_vpc}]
  aws_route:
    fields:
      route_table_id:
        references: [{resource: aws_route_table}]
      gateway_id:
        references: [{resource: aws_internet_gateway}]
  aws_route_table_association:
    group: ec2
    kind: RouteTableAssociation
    fields:
      route_table_id:
        references: [{resource: aws_route_table}]
      subnet_id:
        references: [{resource: aws_subnet}]
  aws_vpc_security_group_ingress_rule:
    group: ec2
    kind: IngressRule
    fields:
      security_group_id:
        references: [{resource: aws_security_group}]
  aws_security_group_rule:
    fields:
      security_group_id:
        references: [{resource: aws_security_group}]
  aws_iam_instance_profile:
    fields:
      role:
        references: [{resource: aws_iam_role}]
  aws_launch_template:
    group: ec2
    kind: LaunchTemplate
    fields:
      vpc_security_group_ids:
        references: [{resource: aws_security_group}]
  aws_instance:
    group: ec2
    fields:
      subnet_id:
        references: [{resource: aws_subnet}]
      vpc_security_group_ids:
        references: [{resource: aws_security_group}]
      iam_instance_profile:
        references: [{resource: aws_iam_instance_profile}]
  aws_kms_key:
    group: kms
  aws_kms_alias:
    fields:
      target_key_id:
        references: [{resource: aws_kms_key}]
  aws_s3_bucket_policy:
    fields:
      bucket:
        references: [{resource: aws_s3_bucket}]
  aws_s3_bucket_lifecycle_configuration:
    fields:
      bucket:
        references: [{resource: aws_s3_bucket}]
  aws_s3_bucket_server_side_encryption_configuration:
    fields:
      bucket:
        references: [{resource: aws_s3_bucket}]
      rule.apply_server_side_encryption_by_default.kms_master_key_id:
        references: [{resource: aws_kms_key, attribute: arn}]
  aws_sns_topic:
    group: sns
  aws_sns_topic_subscription:
    fields:
      topic_arn:
        references: [{resource: aws_sns_topic}]
      endpoint:
        references: [{resource: aws_lambda_function, attribute: arn}]
  aws_dynamodb_table:
    group: dynamodb
  aws_secretsmanager_secret:
    kind: ManagedSecret
  aws_secretsmanager_secret_version:
    fields:
      secret_id:
        references: [{resource: aws_secretsmanager_secret}]
  aws_ecr_repository:
    group: ecr
  aws_route53_zone:
    group: route53
  aws_route53_record:
    fields:
      zone_id:
        references: [{resource: aws_route53_zone}]
      records:
        references: [{resource: aws_lb, attribute: dns_name}]
  aws_lambda_function:
    fields:
      role:
        references: [{resource: aws_iam_role, attribute: arn}]
  aws_lb:
    group: elb
    kind: LoadBalancer
    fields:
      subnets:
        references: [{resource: aws_subnet}]
      security_groups:
        references: [{resource: aws_security_group}]
  aws_lb_target_group:
    group: elb
    kind: TargetGroup
    replaceOrder: create-first
    fields:
      vpc_id:
        references: [{resource: aws_vpc}]
  aws_lb_listener:
    group: elb
    kind: Listener
    fields:
      load_balancer_arn:
        references: [{resource: aws_lb}]
      default_action.target_group_arn:
        references: [{resource: aws_lb_target_group}]
