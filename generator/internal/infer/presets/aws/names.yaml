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
