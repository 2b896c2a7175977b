# The configuration of the Crossplane provider that is made from the sandbox.
name: sandbox
resources:
  sandbox_bucket:
    timeouts:
      create: 45s
    leaveAlone:
      - tags[system/*]
    fields:
      network_id:
        references:
          - resource: sandbox_network
  # Its own group, which refers to the root group and is referred to by it.
  sandbox_network:
    group: net
    fields:
      log_bucket:
        references:
          - resource: sandbox_bucket
    lookup:
      dataSource: sandbox_networks
      arguments:
        tags:
          planewright-owner: "{{ .owner }}"
      result: ids
      ownerTag: tags
  sandbox_gateway:
    lookup:
      dataSource: sandbox_gateway
      arguments:
        name: "{{ .parameters.name }}"
      notFound: no sandbox_gateway matches
      match: [name]
      adopt: true
  sandbox_volume:
    lookup:
      list: true
      arguments:
        name: "{{ .parameters.name }}"
      match: [name]
  sandbox_server:
    fields:
      network_id:
        references:
          - resource: sandbox_network
          - dataSource: sandbox_network
            name: found_network
      backup_url:
        references:
          - resource: sandbox_bucket
            attribute: url
          - resource: sandbox_topic
            attribute: url
            name: backup_topic
      volume_ids:
        references:
          - resource: sandbox_volume
      interface.network_id:
        references:
          - resource: sandbox_network
  sandbox_image:
    externalName:
      argument: name
  sandbox_queue:
    externalName:
      argument: name
      template: "{{ .setup.configuration.region }}/{{ .external_name }}"
  sandbox_database:
    fields:
      client_secret:
        sensitive: true
    connectionDetails:
      url: url
    renameConnectionKeys:
      attribute.pin: pin
  sandbox_nonce:
    stateOnly: true
dataSources:
  sandbox_network:
    kind: FoundNetwork
