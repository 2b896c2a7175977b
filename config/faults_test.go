package config

import (
	"fmt"
	"strings"
	"testing"
)

func TestEachFaultIsNamedOnce(t *testing.T) {
	in := func(name string) func(string) string {
		return func(rule string) string { return "resources: {" + name + ": {" + rule + "}}" }
	}
	db, network, subnet := in("acme_db_instance"), in("acme_net_network"), in("acme_net_subnet")
	refer := func(references string) string {
		return subnet("fields: {network_id: {references: [" + references + "]}}")
	}
	lookup := func(rest string) string { return network("lookup: {dataSource: acme_net_networks, " + rest + "}") }
	template := func(text string) string { return db("externalName: {template: '" + text + "'}") }
	s := acme(t)
	for _, c := range [][2]string{
		{"name: Acme", "must be lower-case"},
		{"rootGroup: acme", "domain name"},
		{"module: https://example.org/x", "malformed import path"},
		{"maxConcurrentCalls: -1", "negative"},
		{"exclude: [.]", "leaves no resource"},
		{"exclude: [nothing]", "matches no resource"},
		{"providerFields: {regoin: {omit: true}}", `the nearest is "region"`},
		{"providerFields: {region: {references: [{resource: random_pet}]}}", "cannot have references"},
		{"resources: {'acme_nte_*': }", `the nearest is "acme_net_network"`},
		{"dataSources: {acme_imge: }", `no data source "acme_imge"; the nearest is "acme_image"`},
		{"dataSources: {acme_image: {lookup: {adopt: true}}}", "does not apply to a data source"},
		{"resources: {'acme_db*': {group: a}, '*nstance': {group: b}}", "disagrees on acme_db_instance with p.yaml:1: resources.*nstance.group"},

		{db("group: a.b"), "such as ec2"},
		{db("kind: database"), "a capital letter"},
		{db("plural: Dbs"), "lower-case"},
		{db("version: v1.0"), "Kubernetes version"},
		{db("onCreateError: Hold"), `the nearest is "hold"`},
		{"{edition: 2, referenceHints: {aliases: {acme_net_netwrok: [vpc]}}}", `the nearest is "acme_net_network"`},
		{"{edition: 2, nameHints: {kinds: {acme_net_subnet: subnet}}}", "must be a capital letter"},
		{"{edition: 2, exampleHints: {arguments: {acme_db_instance: {sise: 1}}}}", `the nearest is "size"`},
		{db("lookup: {importBy: [name]}"), "needs guess: true"},
		{db("lookup: {guess: true}"), "needs dataSource, list, importID or importBy"},
		{db("defaultName: size"), "is not a string"},
		{db("replaceOrder: createFirst"), `the nearest is "create-first"`},
		{db("timeouts: {create: 2 days}"), "must be a duration"},
		{db("timeouts: {crate: 1h}"), `the nearest is "create"`},
		{subnet("timeouts: {create: 1h}"), "has no timeouts"},

		{db("fields: {licenseKey: {omit: true}}"), `the nearest is "license_key"`},
		{db("fields: {'user[0].name': {}}"), "no indexes"},
		{db("fields: {'user**': {}}"), "must stand alone"},
		{db("fields: {user..name: {}}"), "empty name"},
		{db("fields: {password: {sensitive: false}}"), "no rule can undo"},
		{db("fields: {endpoint: {required: true}}"), "not an argument"},
		{db("fields: {name: {omit: true}}"), "acme_db_instance.name is required"},
		{db("fields: {user.name: {statusOnly: true}}"), "acme_db_instance.user.name is required"},
		{db("fields: {size: {required: true}, 'si*': {omit: true}}"), "also omitted"},

		{refer("{}"), "needs either resource or dataSource"},
		{refer("{resource: acme_network}"), `the nearest is "acme_net_network"`},
		{refer("{dataSource: acme_image}"), "add it under dataSources"},
		{"exclude: [pet]\n" + refer("{resource: random_pet}"), "random_pet gets no kind"},
		{refer("{resource: random_pet}, {resource: acme_net_network}"), "a name of its own"},
		{refer("{resource: random_pet, name: petName}"), "snake case"},
		{refer("{resource: acme_net_network, attribute: anr}"), `the nearest is "arn"`},
		{refer("{resource: acme_net_network, attribute: tags}"), "not a string or a number"},
		{refer("{resource: acme_db_instance, attribute: password}"), "secret or omitted"},
		{subnet("fields: {tags: {omit: true}, network_id: {references: [{resource: acme_net_subnet, attribute: tags.a}]}}"), "secret or omitted"},
		{subnet("fields: {public: {references: [{resource: random_pet}]}}"), "not a string or a number"},
		{db("fields: {password: {references: [{resource: random_pet}]}}"), "comes from a Secret"},
		{db("fields: {user: {sensitive: true}, user.name: {references: [{resource: random_pet}]}}"), "comes from a Secret"},

		{db("externalName: {argument: nmae}"), `the nearest is "name"`},
		{db("externalName: {argument: size}"), "not a string"},
		{db("externalName: {argument: password}"), "is secret"},
		{template("{{ .external_name"), "not a valid template"},
		{template("{{ .externalName }}"), `the nearest is ".external_name"`},
		{template("{{ .owner }}"), `no template value ".owner"`},
		{template("{{ if .parameters.nme }}a{{ end }}"), `the nearest is "name"`},
		{template("{{ range .parameters.user }}{{ .name }}{{ $.parameters.password }}{{ end }}"), "is secret"},
		{template("{{ .parameters.user.name }}"), "with index"},
		{template("{{ .setup.configuration.token | printf \"%s\" }}"), "is secret"},
		{"providerFields: {login: {sensitive: true}}\n" + template("{{ .setup.configuration.login }}"), "is secret"},

		{db("connectionDetails: {a b: endpoint}"), "cannot be a key of a Secret"},
		{db("connectionDetails: {a: endpont}"), `the nearest is "endpoint"`},
		{db("connectionDetails: {a: user.name}"), "as in user.0.name"},
		{db("connectionDetails: {a: 'user[0].name'}"), "between dots"},
		{db("connectionDetails: {a: size.x}"), "nothing inside"},
		{db("connectionDetails: {a: password_wo}"), "write-only"},
		{network("connectionDetails: {a: dns.1.zone}"), "has no item 1"},
		{db("renameConnectionKeys: {password: a}"), `the nearest is "attribute.password"`},
		{db("renameConnectionKeys: {attribute.password: a}, connectionDetails: {a: endpoint}"), `already publishes endpoint under "a"`},

		{subnet("leaveAlone: [rule.port]"), "a set is one value"},
		{subnet("leaveAlone: [tags.a]"), "goes in brackets"},
		{subnet("leaveAlone: ['tags[a']"), "a ] is missing"},
		{subnet("leaveAlone: ['tags[*a]']"), "can only end a key"},
		{subnet("leaveAlone: ['public[0]']"), "needs a map"},
		{subnet("leaveAlone: [id]"), "not an argument"},

		{lookup(""), "needs match or ownerTag"},
		{lookup("list: true, adopt: true"), "choose one"},
		{network("lookup: {match: [cidr]}"), "needs dataSource, list or hook"},
		{network("lookup: {list: true, adopt: true}"), "no list call"},
		{network("lookup: {dataSource: acme_networks, adopt: true}"), `the nearest is "acme_net_networks"`},
		{network("lookup: {dataSource: acme_image, adopt: true}"), `needs the argument "name"`},
		{subnet("lookup: {list: true, adopt: true, result: ids}"), "result: needs dataSource"},
		{lookup("match: [cdir]"), `the nearest is "cidr"`},
		{lookup("ownerTag: cidr"), "not a map of strings"},
		{lookup("adopt: true, ownerTagKey: a"), "needs ownerTag"},
		{lookup("adopt: true, result: tags"), "is not an ID"},
		{lookup("adopt: true, notFound: '('"), "missing closing )"},
		{lookup("adopt: true, notFound: 'a|'"), "matches every error"},
		{lookup("adopt: true, arguments: {tag: {}}"), `the nearest is "tags"`},
		{lookup("adopt: true, arguments: {tags: a}"), "must be a map of string"},
		{lookup("adopt: true, arguments: {tags: {a: '{{ .owner }}'}}"), `no template value ".owner"`},
		{lookup("adopt: true, arguments: {filter: [{name: a}]}"), `needs the argument "values"`},
		{lookup("adopt: true, arguments: {filter: [{name: a, value: [b]}]}"), `the nearest is "values"`},
	} {
		_, err := Resolve(parsed(t, c[0]), s)
		if got := fmt.Sprint(err); !strings.Contains(got, c[1]) || !strings.HasPrefix(got, "p.yaml:") || strings.Contains(got, "\n") {
			t.Errorf("%s\n got: %v\nwant: %s", c[0], err, c[1])
		}
	}
}
