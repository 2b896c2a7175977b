package cli

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planewright/planewright/internal/crdtest"
	"github.com/planewright/planewright/internal/testbed"
)

func documentedSchema(t *testing.T) string {
	t.Helper()
	const text = `{"type": "string", "optional": true}`
	list := func(block string) string { return `{"nesting_mode": "list", "block": ` + block + `}` }
	return schemaOf(t, map[string]string{
		"acme_network": `{"attributes": {"id": {"type": "string", "computed": true}, "name": ` + text + `}}`,
		"acme_server": `{"attributes": {
			"name": {"type": "string", "required": true}, "network_id": ` + text + `, "peer_ids": {"type": ["set", "string"], "optional": true},
			"password": {"type": "string", "optional": true, "sensitive": true}, "policy": ` + text + `, "size": {"type": "number", "required": true},
			"tags": {"type": ["map", "string"], "optional": true}, "zone": {"type": "string", "optional": true, "description": "The schema's own."}},
		"block_types": {
			"disk": ` + list(`{"attributes": {"name": `+text+`, "size": {"type": "number", "required": true}}, "block_types": {"limit": `+list(`{"attributes": {"max": `+text+`}}`)+`}}`) + `,
			"port": ` + list(`{"attributes": {"name": `+text+`}, "block_types": {"limit": `+list(`{"attributes": {"max": `+text+`, "burst": `+text+`}}`)+`}}`) + `}}`,
	})
}

var serverPage = backquoted(`---
description: ignored
---
# acme_server

~> A note.

A server, with
two lines.

## Example Usage

´´´terraform
resource "acme_server" "web" {
  name       = "web: #1"
  size       = var.size
  network_id = acme_network.main.id
  peer_ids   = [acme_server.db.name]
  password   = "hunter2"
  policy     = jsonencode({ allow = true })
  tags       = { "yes" = "no", owner = local.owner }
  unknown    = 1
  disk {
    name = "a"
    size = "10"
  }
  disk { name = "b" }
}
´´´

## Argument Reference

* ´name´ - (Required) The server's name.
* ´zone´ - Not used.
* ´disk´ - (Optional) A disk.
    * ´size´ - The disk's size.

Each widget has these:

* ´size´ - Of something else.

**port**

* ´name´ - The port's name.

### limit

* ´max´ - Of either block.

### Nested Schema for ´port.limit´

Optional:

- ´burst´ (String) The port's burst. (see [below for nested schema](#x))

## Import

* ´size´ - Not a description.
`)

const serverExample = `    disk:
      - name: a
        size: 10
      - name: b
        size: 1
    name: "web: #1"
    networkIdRef:
      name: example
    passwordSecretRef:
      name: example
      key: value
    peerIdsRefs:
      - name: example
    policy: "{\"allow\":true}"
    size: 1
    tags:
      "yes": "no"
`

func descriptions(t *testing.T, file string, paths ...string) map[string]string {
	t.Helper()
	crd, err := crdtest.Read(file)
	testbed.Must(t, err)
	found := map[string]string{}
	for _, path := range paths {
		at := crd.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"].Properties["forProvider"]
		for name := range strings.SplitSeq(path, ".") {
			if at.Items != nil {
				at = *at.Items.Schema
			}
			at = at.Properties[name]
		}
		if at.Description != "" {
			found[path] = at.Description
		}
	}
	return found
}

func TestDocsAreTakenByExactPath(t *testing.T) {
	docs, out := t.TempDir(), t.TempDir()
	put(t, "\ufeff"+strings.ReplaceAll(serverPage, "\n", "\r\n"), docs, "resources", "server.html.markdown")
	put(t, "# x\n```hcl\nresource \"acme_network\" \"x\" {\n  ...\n```\n", docs, "resources", "network.md")
	put(t, "# Gone", docs, "resources", "gone.md")
	expect(t, []string{"--out", out, "--schema", documentedSchema(t), "--docs", docs}, succeeded,
		"network.md: its example cannot be read", "gone.md: is about no type that the schema has", "2 warnings")
	expect(t, []string{"--out", out, "--check"}, succeeded)
	testbed.Must(t, crdtest.AdmitExamples(out))

	crd := filepath.Join(out, "package/crds/acme.m.planewright.io_servers.yaml")
	got := descriptions(t, crd, "name", "zone", "size", "disk.name", "disk.size", "port.name", "disk.limit.max", "port.limit.max", "port.limit.burst")
	want := map[string]string{
		"name": "The server's name.", "zone": "The schema's own.", "disk.size": "The disk's size.\nA block needs this argument.", "port.name": "The port's name.", "port.limit.burst": "The port's burst.",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("descriptions, -want +got:\n%s", diff)
	}
	_, example, _ := strings.Cut(read(t, out, "examples/namespaced/acme/v1alpha1/server.yaml"), "  forProvider:\n")
	if diff := cmp.Diff(serverExample, example); diff != "" {
		t.Errorf("the example, -want +got:\n%s", diff)
	}
	if !strings.Contains(read(t, out, "docs/reference/acme/server.md"), "A server, with two lines.") {
		t.Error("the reference page lacks the description")
	}

	// A reference outlives its example, and only the author can take it away.
	put(t, "# acme_server\n## Schema\n- `name` (String) New.\n", docs, "resources", "server.html.markdown")
	put(t, read(t, out, "config/provider.yaml")+"resources: {acme_server: {fields: {peer_ids: {references: []}}}}\n", out, "config/provider.yaml")
	expect(t, []string{"--out", out, "--docs", docs}, succeeded)
	if text := read(t, crd); !strings.Contains(text, "networkIdRef:") || strings.Contains(text, "peerIdsRefs:") {
		t.Error("want a reference for the network, and none for the peers")
	}
	expect(t, []string{"--out", out, "--docs", t.TempDir()}, failed, "has no page about this provider's types")
	expect(t, []string{"--out", out, "--docs", fileWith(t, "resources: [")}, failed, "is no provider-metadata.yaml")
}

// upjet's module has some real pages, and the metadata that it makes of them.
func TestRealDocsInBothForms(t *testing.T) {
	dir, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/crossplane/upjet/v2").Output()
	testbed.Must(t, err)
	samples := filepath.Join(strings.TrimSpace(string(dir)), "pkg", "registry", "testdata", "gcp")
	for _, source := range []string{samples, filepath.Join(samples, "pm.yaml")} {
		out := t.TempDir()
		expect(t, []string{"--out", out, "--schema", testbed.Schema(t, "google"), "--docs", source, "--include", "_(container_cluster|storage_bucket|access_level|service_account)$"}, succeeded)
		testbed.Must(t, crdtest.AdmitExamples(out))
		var kept struct {
			Resources map[string]struct{ Fields map[string]string }
		}
		testbed.Must(t, json.Unmarshal([]byte(read(t, out, "config", "docs.json")), &kept))
		fields := kept.Resources["google_storage_bucket"].Fields
		if !strings.HasPrefix(fields["name"], "The name of the bucket") || !strings.Contains(fields["lifecycle_rule.action.storage_class"], "The target") {
			t.Errorf("%s: the bucket's fields are %q", source, fields)
		}
		if example := read(t, out, "examples/cluster/storage/v1alpha1/bucket.yaml"); !strings.Contains(example, "mainPageSuffix: index.html") {
			t.Errorf("%s: the bucket's example is:\n%s", source, example)
		}
	}
}
