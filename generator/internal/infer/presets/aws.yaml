# What no schema shows of the aws provider. Entries that do not fit a version of it are passed over.

infer:
  # The tagging API finds most things whose ID the cloud assigns.
  fallbackLookup:
    guess: true
    lagging: true
    dataSource: aws_resourcegroupstaggingapi_resources
    arguments: {tag_filter: {key: planewright-owner, values: ["{{ .owner }}"]}}
    result: resource_tag_mapping_list.resource_arn
    ownerTag: tags
resources:
  "*":
    # Where the list call can filter, it need not read every object.
    lookup: {guess: true, list: true, ownerTag: tags, arguments: {filter: {name: "tag:planewright-owner", values: ["{{ .owner }}"]}}}
  # A zone gets its tags in a second call.
  aws_route53_zone:
    lookup: {guess: true, list: true, match: [name]}
  aws_iam_access_key:
    connectionDetails: {username: id, password: secret}
  aws_db_instance:
    connectionDetails: {host: address}
  # These name something that exists.
  "aws_controltower_*": {defaultName: ""}
  aws_rds_certificate: {defaultName: ""}
  # It cannot be deleted while it is in use.
  aws_acm_certificate: {replaceOrder: create-first}

# Groups are named after the services of the AWS SDK, which is what users of Crossplane know. Most types start with that name already.
nameHints:
  services:
    aws_api_gateway: apigateway
    aws_cloud9: cloud9
    aws_cloudcontrolapi: cloudcontrol
    aws_cloudtrail: cloudtrail
    aws_cloudwatch_event: cloudwatchevents
    aws_cloudwatch_log: cloudwatchlogs
    aws_cloudwatch_query: cloudwatchlogs
    aws_codedeploy: deploy
    aws_codepipeline: codepipeline
    aws_cognito: cognitoidp
    aws_cognito_identity: cognitoidentity
    aws_config: configservice
    aws_db: rds
    aws_directory_service: ds
    aws_dx: directconnect
    aws_elb: elb
    aws_finspace: finspace
    aws_kinesis_analytics: kinesisanalytics
    aws_kinesis_firehose: firehose
    aws_kinesis_video: kinesisvideo
    aws_lex: lexmodels
    aws_load_balancer: elb
    aws_media_convert: mediaconvert
    aws_media_package: mediapackage
    aws_media_packagev2: mediapackagev2
    aws_media_store: mediastore
    aws_msk: kafka
    aws_mskconnect: kafkaconnect
    aws_paymentcryptography: paymentcryptography
    aws_polly: polly
    aws_pricing: pricing
    aws_prometheus: amp
    aws_rbin: rbin
    aws_resourcegroupstaggingapi: resourcegroupstaggingapi
    aws_route53_resolver: route53resolver
    aws_serverlessapplicationrepository: serverlessrepo
    aws_signer: signer
    aws_timestreaminfluxdb: timestreaminfluxdb

  # The oldest types have no service in their names, and some have the name of a neighbour.
  groups:
    autoscaling: [aws_launch_configuration]
    cognitoidp: [aws_cognito_identity_provider]
    ec2:
      - aws_ami
      - aws_availability_zone
      - aws_customer_gateway
      - aws_default_network_acl
      - aws_default_route_table
      - aws_default_security_group
      - aws_default_subnet
      - aws_default_vpc
      - aws_ebs
      - aws_egress_only_internet_gateway
      - aws_eip
      - aws_flow_log
      - aws_instance
      - aws_internet_gateway
      - aws_key_pair
      - aws_launch_template
      - aws_main_route_table
      - aws_nat_gateway
      - aws_network
      - aws_placement_group
      - aws_prefix_list
      - aws_route
      - aws_security_group
      - aws_snapshot
      - aws_spot
      - aws_subnet
      - aws_volume
      - aws_vpc
      - aws_vpn
    elb: [aws_app_cookie_stickiness_policy, aws_lb_cookie_stickiness_policy, aws_lb_ssl_negotiation_policy, aws_proxy_protocol_policy]
    elbv2: [aws_alb, aws_lb]
    s3control: [aws_s3_access_point, aws_s3_account_public_access_block]

  kinds:
    aws_autoscaling_group: AutoscalingGroup
    aws_cloudtrail: Trail
    aws_cognito_identity_provider: IdentityProvider
    aws_s3_access_point: AccessPoint
    aws_s3_account_public_access_block: AccountPublicAccessBlock
    aws_vpc_security_group_egress_rule: SecurityGroupEgressRule
    aws_vpc_security_group_ingress_rule: SecurityGroupIngressRule

referenceHints:
  aliases:
    aws_cloudwatch_event_bus: [event_bus]
    aws_cloudwatch_log_group: [log_group]
    aws_cloudwatch_metric_alarm: [alarm]
    aws_cognito_user_pool: [user_pool]
    aws_db_parameter_group: [db_instance_parameter_group]
    aws_directory_service_directory: [active_directory]
    aws_ec2_transit_gateway: [transit_gateway]
    aws_egress_only_internet_gateway: [egress_only_gateway]
    aws_iam_instance_profile: [instance_profile]
    aws_kinesis_firehose_delivery_stream: [firehose, delivery_stream, firehose_stream]
    aws_lb: [load_balancer]
    aws_lb_target_group: [target_group]

  # Settings, copies and links whose names end like those of real objects.
  notTargets:
    - aws_alb*
    - aws_account_*
    - aws_*_association
    - aws_*_admin_account
    - aws_cognito_managed_user_pool_client
    - aws_dx_hosted_connection
    - aws_dynamodb_global_table
    - aws_inspector_resource_group
    - aws_iam_*_policy
    - aws_kms_replica_*
    - aws_s3_bucket_*
    - aws_vpn_gateway_attachment

  arguments:
    # These can name several types, or something that is not a resource.
    - names: [catalog_id, instance_arn, ssl_client_key_arn, "*origin_id", set_identifier, "*phone_number"]
    - names: ["target_db_*snapshot_identifier", "*identity_center_instance_arn", idc_instance_arn, data_set_identifier, "schema_id.*"]
    - names: ["kafka*.topic", "*kafka_parameters.topic_name", topics, message.role, master_backend_role, snowflake_role, approver_roles]
    - names: ["ldap_server_metadata.*", placement_group_config.instance_role, "retention_policy.*", "capabilities.*", snapshot_arns]
    - {in: [aws_emr_*], names: [autoscaling_policy]}
    - {in: [aws_bedrock*, aws_transcribe_*], names: ["base_model_*", model_arn]}
    - {in: [aws_cloudwatch_log_*], names: [destination_arn, destination_resource_arn]}
    - {in: [aws_dx_gateway_association*], names: [associated_gateway_id]}
    - {in: [aws_iam_*_policies_exclusive], names: [policy_names]}
    - {in: [aws_db_proxy_*], names: [target_group_name]}
    - {in: [aws_eks_*, aws_sesv2_*], names: [role, topic_name]}
    - {names: ["*resource_group_arn", "*resource_group_arns", managed_notification_arn, table_data.name, active_directory_name]}
    - {in: [aws_service_discovery_*], names: [namespace_id]}
    - {in: [aws_ec2_local_gateway_*], names: [local_gateway_route_table_id]}
    - {in: [aws_cognito_identity_pool*], names: [identity_provider, identity_provider_name]}

    # KMS. Every service takes a key's ARN, and most report it back whatever they were given.
    - {in: [aws_kms_alias, aws_kms_key_policy], names: [key_id, target_key_id], resource: aws_kms_key, attribute: id}
    - names: ["*kms_key", "*kms_key_id*", "*kms_master_key_id", cmk_arn, encryption_key, "*encryption*.key_id", "*kms.key_id"]
      resource: aws_kms_key
      attribute: arn
    - {in: [aws_kms_*, aws_xray_*], names: [key_id], resource: aws_kms_key, attribute: arn}
    - {in: [aws_kms_replica_external_key], names: [primary_key_arn], resource: aws_kms_external_key}

    # IAM. A role is given by its ARN, except where it is attached to something.
    - {in: [aws_batch_*], names: [instance_role], resource: aws_iam_instance_profile, attribute: arn}
    - {in: [aws_ssm_activation, aws_budgets_*], names: [iam_role, roles], resource: aws_iam_role, attribute: name}
    - names: [iam_roles, default_iam_role_arn, service_linked_role_arn, authorizer_credentials, credentials_arn, sns_caller_arn]
      resource: aws_iam_role
      attribute: arn
    - {names: [managed_policy_arns, permissions_boundary], resource: aws_iam_policy, attribute: arn}
    - {names: [customer_managed_policy_reference.name], resource: aws_iam_policy}
    - {in: [aws_emr_*], names: [instance_profile], resource: aws_iam_instance_profile, attribute: arn}

    # EC2 and VPC.
    - {in: [aws_route, aws_*route_table, aws_route_table_association], names: [gateway_id], resource: aws_internet_gateway}
    - in: [aws_eip_*, aws_nat_gateway*, aws_*lb, aws_transfer_server]
      names: ["*allocation_id", "*allocation_ids"]
      resource: aws_eip
      attribute: id
    - {in: [aws_instance, aws_spot_instance_request], names: [security_groups], resource: aws_security_group, attribute: name}
    - {in: [aws_elb], names: [source_security_group]}
    - {in: [aws_medialive_*], names: [security_group_ids], resource: aws_security_group}
    - {in: [aws_instance, aws_spot_*, aws_launch_*], names: [key_name], resource: aws_key_pair, attribute: key_name}
    - {names: [ec2_key_pair, key_pair, ec2_attributes.key_name, ec2_ssh_key], resource: aws_key_pair, attribute: key_name}
    - {in: [aws_ami_*], names: [image_id], resource: aws_ami}
    - {in: [aws_ami_from_instance], names: [source_instance_id], resource: aws_instance}
    - {in: [aws_volume_attachment], names: [volume_id], resource: aws_ebs_volume}
    - {in: [aws_snapshot_*], names: [snapshot_id], resource: aws_ebs_snapshot}
    - {names: [vpc_zone_identifier], resource: aws_subnet, attribute: id}
    - {names: [placement_group_id, placement.group_id], resource: aws_placement_group, attribute: placement_group_id}
    - {in: [aws_route53_resolver_*, aws_route53profiles_association], names: [resource_id], resource: aws_vpc}
    - {names: [default_network_acl_id], resource: aws_vpc, attribute: default_network_acl_id}
    - {names: [default_route_table_id], resource: aws_vpc, attribute: default_route_table_id}

    # Load balancers. Only a classic one is given by its name.
    - {names: [load_balancer, load_balancers, load_balancer_name, elb, elb_info.name], resource: aws_elb, attribute: name}
    - {in: [aws_alb_*, aws_codedeploy_*], names: [listener_arn, listener_arns], resource: aws_lb_listener}
    - {in: [aws_api_gateway_vpc_link], names: [target_arns], resource: aws_lb}

    # Certificates and secrets.
    - {in: [aws_dms_*], names: ["*certificate_arn"], resource: aws_dms_certificate}
    - {names: ["*certificate_arn", "*certificate_arns", "*certificate.arn", server_certificate.resource_arn], resource: aws_acm_certificate}
    - {names: ["*secret_arn", "*secret_arns", secret_arn_list, "*secret_id", "secrets_manager_arn"], resource: aws_secretsmanager_secret}
    - {in: [aws_transfer_server], names: [certificate], resource: aws_acm_certificate, attribute: arn}

    # Lambda. An edge function needs a version, and API Gateway needs the URI for invoking.
    - {in: [aws_cloudfront_*], names: [lambda_arn, lambda_function_arn], resource: aws_lambda_function, attribute: qualified_arn}
    - {names: [authorizer_uri], resource: aws_lambda_function, attribute: invoke_arn}
    - {names: ["*lambda_arn", lambda.arn, "lambda*.resource_arn"], resource: aws_lambda_function, attribute: arn}
    - in: [aws_cognito_user_pool]
      names: ["lambda_config.pre_*", "lambda_config.post_*", "lambda_config.*_challenge*", lambda_config.custom_message, user_migration]
      resource: aws_lambda_function
      attribute: arn
    - {in: [aws_lambda_*], names: [layers], resource: aws_lambda_layer_version, attribute: arn}
    - {in: [aws_lambda_*], names: [file_system_config.arn], resource: aws_efs_access_point}

    # API Gateway and AppSync.
    - {in: [aws_api_gateway_integration], names: [connection_id], resource: aws_api_gateway_vpc_link}
    - {in: [aws_apigatewayv2_integration], names: [connection_id], resource: aws_apigatewayv2_vpc_link}
    - {in: [aws_api_gateway_*], names: [domain_name], resource: aws_api_gateway_domain_name}
    - {in: [aws_apigatewayv2_*], names: [domain_name], resource: aws_apigatewayv2_domain_name}
    - in: [aws_api_gateway_integration*, aws_api_gateway_method_*]
      names: [http_method]
      resource: aws_api_gateway_method
      attribute: http_method
    - {in: [aws_api_gateway_*], names: [key_id], resource: aws_api_gateway_api_key}
    - {names: [domain_name_id], resource: aws_api_gateway_domain_name, attribute: domain_name_id}
    - {in: [aws_appsync_channel_namespace], names: [api_id], resource: aws_appsync_api}
    - {in: [aws_appsync_*], names: [type]}
    - {in: [aws_appsync_*], names: ["*api_id", "*api_arn"], resource: aws_appsync_graphql_api}

    # Databases. DocumentDB and Neptune use RDS's words for types of their own.
    - {in: [aws_docdb_global_cluster], names: [source_db_cluster_identifier], resource: aws_docdb_cluster, attribute: arn}
    - {in: [aws_neptune_global_cluster], names: [source_db_cluster_identifier], resource: aws_neptune_cluster, attribute: arn}
    - {in: [aws_rds_global_cluster], names: [source_db_cluster_identifier], resource: aws_rds_cluster, attribute: arn}
    - {in: [aws_docdb_*], names: [db_subnet_group_name], resource: aws_docdb_subnet_group}
    - {in: [aws_docdb_*, aws_neptune_*], names: [db_cluster_snapshot_identifier]}
    - in: [aws_db_*, aws_rds_*, aws_appsync_*, aws_verifiedaccess_*]
      names: ["*db_cluster_identifier", "*db_cluster_arn"]
      resource: aws_rds_cluster
    - in: [aws_appautoscaling_policy, aws_appautoscaling_scheduled_action]
      names: [resource_id]
      resource: aws_appautoscaling_target
      attribute: resource_id
    - {in: [aws_lakeformation_*, aws_kinesis_firehose_*], names: [database_name, database.name], resource: aws_glue_catalog_database}
    - {in: [aws_lakeformation_*, aws_kinesis_firehose_*], names: [table_name, "table*.name"], resource: aws_glue_catalog_table}

    # Storage, messages and the rest.
    - {in: [aws_s3_bucket_replication_configuration, aws_s3_bucket], names: [destination.bucket], resource: aws_s3_bucket, attribute: arn}
    - {in: [aws_s3control_storage_lens_*], names: [buckets], resource: aws_s3_bucket, attribute: arn}
    - {in: [aws_s3_*, aws_s3control_*], names: ["*access_point", access_point_arn], resource: aws_s3_access_point, attribute: arn}
    - {names: [sns.target_arn, "*notification_arn", notification_arns, "*notification_topic_arn"], resource: aws_sns_topic}
    - {names: [queue.queue_arn], resource: aws_sqs_queue}
    - {names: ["*firehose*.stream_arn", "*firehose*.resource_arn"], resource: aws_kinesis_firehose_delivery_stream}
    - {in: [aws_ses_*], names: [kinesis_destination.stream_arn], resource: aws_kinesis_firehose_delivery_stream}
    - {names: [firehose.delivery_stream], resource: aws_kinesis_firehose_delivery_stream, attribute: name}
    - {in: [aws_connect_*, aws_transfer_*, aws_workspaces_directory], names: [directory_id], resource: aws_directory_service_directory}
    - {names: [task_definition], resource: aws_ecs_task_definition, attribute: arn}
    - {names: [compute_environment], resource: aws_batch_compute_environment, attribute: arn}
    - {names: [user_pool], resource: aws_cognito_user_pool, attribute: id}
    - {names: ["cognito*.client_id"], resource: aws_cognito_user_pool_client}
    - {names: [trusted_key_groups], resource: aws_cloudfront_key_group, attribute: id}
    - {names: [origin_access_identity], resource: aws_cloudfront_origin_access_identity, attribute: cloudfront_access_identity_path}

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
