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
  # These cannot be deleted while they are in use.
  aws_acm_certificate: {replaceOrder: create-first}
