exampleHints:
  values:
    "*account_id": "123456789012"
    "*availability_zone": us-east-1a
    availability_zones: [us-east-1a, us-east-1b]
    availability_zone_id: use1-az1
    region: us-east-1
    "*_region": us-west-2
    region_name: us-west-2
    "*arn": &arn arn:aws:service:us-east-1:123456789012:example
    "*_arns": *arn
    "*role_arn": &role arn:aws:iam::123456789012:role/example-iam-role
    principal_arn: *role
    instance_type: t3.micro
    instance_class: db.t3.medium
    image_id: &image resolve:ssm:/aws/service/ami-amazon-linux-latest/al2023-ami-kernel-default-x86_64
    address_family: ipv4
    locale_id: en_US
    release_label: emr-7.1.0
    schedule_expression: rate(1 day)
    policy: &policy {Version: "2012-10-17", Statement: [{Effect: Allow, Action: "s3:GetObject", Resource: "*"}]}
    policy_document: *policy
    resource_policy: *policy
  arguments:
    aws_subnet: {availability_zone: $auto}
    aws_internet_gateway: {vpc_id: $auto}
    aws_route: {destination_cidr_block: 0.0.0.0/0, gateway_id: $auto}
    aws_route_table_association: {subnet_id: $auto}
    aws_nat_gateway: {subnet_id: $auto, connectivity_type: private}
    aws_security_group: {vpc_id: $auto}
    aws_security_group_rule: {type: ingress, from_port: 8080, to_port: 8080, cidr_blocks: [10.0.0.0/16]}
    aws_vpc_security_group_*gress_rule: {from_port: 443, to_port: 443, cidr_ipv4: 10.0.0.0/16}
    aws_launch_template: {image_id: $auto, instance_type: $auto}
    aws_instance: {ami: *image, instance_type: $auto, subnet_id: $auto}
    aws_ebs_volume: {size: 10}
    # An application load balancer would need a second subnet.
    aws_*lb: {load_balancer_type: network, internal: true, subnets: $auto}
    aws_*lb_target_group: {port: 443, protocol: TCP, vpc_id: $auto}
    aws_*lb_listener: {port: 443, protocol: TCP, default_action: {type: forward, target_group_arn: $auto}}
    aws_alb_listener: {port: 8443}
    aws_iam_role:
      assume_role_policy:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: [ec2.amazonaws.com, lambda.amazonaws.com]}}]
    aws_iam_instance_profile: {role: $auto}
    aws_kms_alias: {name: alias/example}
    aws_s3_bucket_versioning: {versioning_configuration: {status: Enabled}}
    aws_s3_bucket_lifecycle_configuration: {rule: {id: logs, status: Enabled, filter: {prefix: logs/}, expiration: {days: 30}}}
    aws_s3_bucket_server_side_encryption_configuration: {rule: {apply_server_side_encryption_by_default: {sse_algorithm: AES256}}}
    aws_s3_bucket_policy:
      policy:
        Version: "2012-10-17"
        Statement:
          - {Effect: Deny, Principal: "*", Action: "s3:GetObject", Resource: "arn:aws:s3:::example-s3-bucket/*",
            Condition: {Bool: {"aws:SecureTransport": "false"}}}
    aws_sns_topic_subscription: {protocol: sqs, endpoint: "arn:aws:sqs:us-east-1:123456789012:example-sqs-queue"}
    aws_dynamodb_table: {billing_mode: PAY_PER_REQUEST, hash_key: id, attribute: {name: id, type: S}}
    aws_ssm_parameter: {type: SecureString, value: $auto}
    aws_secretsmanager_secret_version: {secret_string: $auto}
    aws_route53_zone: {name: example.test}
    aws_route53_record: {name: www.example.test, type: A, ttl: 300, records: [192.0.2.10]}
    aws_acm_certificate: {domain_name: www.example.test, validation_method: DNS}
    aws_lambda_function: {package_type: Image, image_uri: "123456789012.dkr.ecr.us-east-1.amazonaws.com/example-ecr-repository:latest"}
    aws_lambda_permission: {action: "lambda:InvokeFunction", principal: sns.amazonaws.com}
    aws_db_instance: {engine: postgres, allocated_storage: 20, username: example, password: $auto, skip_final_snapshot: true}
    aws_rds_cluster: {engine: aurora-postgresql, master_username: example, master_password: $auto, skip_final_snapshot: true}
    aws_rds_cluster_instance: {engine: aurora-postgresql}
    aws_db_parameter_group: {family: postgres17}
    aws_kinesis_stream: {shard_count: 1}
    aws_cloudwatch_event_rule: {schedule_expression: $auto}
    aws_cloudwatch_metric_alarm: {namespace: AWS/EC2, metric_name: CPUUtilization, statistic: Average, period: 300, threshold: 80,
      evaluation_periods: 1, comparison_operator: GreaterThanThreshold}
    aws_ecs_task_definition: {container_definitions: [{name: example, image: nginx, memory: 128}]}
    aws_apigatewayv2_api: {protocol_type: HTTP}
    aws_api_gateway_method: {authorization: NONE}
    aws_wafv2_*: {scope: REGIONAL}
    aws_codeartifact_domain: {domain: example}
    aws_athena_database: {name: example}
