name: sandbox
family: true
handWrittenProviderConfigs: true
maxConcurrentCalls: 2
include: [_server$, _network$, _volume$, _image$]
resources:
  sandbox_image:
    externalName: {argument: name}
  sandbox_network:
    group: net
  sandbox_server:
    fields:
      network_id:
        references: [{resource: sandbox_network}]
  sandbox_volume:
    lookup: {hook: true, match: [name]}
