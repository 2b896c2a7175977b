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
  # It cannot be deleted while it is in use.
  aws_acm_certificate: {replaceOrder: create-first}
