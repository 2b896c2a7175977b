package importer

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/planewright/planewright/pkg/internal/codec"
	"github.com/planewright/planewright/pkg/internal/command/tfstate"
	"github.com/planewright/planewright/pkg/internal/record"
	"github.com/planewright/planewright/pkg/kinds"
	"github.com/planewright/planewright/pkg/schema"
)

func TestNames(t *testing.T) {
	for want, address := range map[string]tfstate.Address{
		"web-server":      {Resource: tfstate.Step{Name: "Web_Server"}},
		"this-0":          {Resource: tfstate.Step{Name: "this", Key: "0"}},
		"net-eu-a-zurich": {Modules: []tfstate.Step{{Name: "net", Key: `"eu/a"`}}, Resource: tfstate.Step{Name: "this", Key: `"Zürich"`}},
		"":                {Resource: tfstate.Step{Name: "名前"}},
	} {
		if got := nameOfAddress(address); got != want {
			t.Errorf("%s is named %q, want %q", address, got, want)
		}
	}
	for _, name := range []string{"", "a", strings.Repeat("a-", 100)} {
		if got := withDigest(name, "x"); len(validation.IsDNS1123Label(got)) > 0 || got == withDigest(name, "y") {
			t.Errorf("%q with a digest is %q", name, got)
		}
	}
}

func text(name string) *schema.Field {
	return &schema.Field{Name: name, Optional: true, Shape: &schema.Shape{Kind: schema.String}}
}

func collection(name string, kind schema.Kind, of *schema.Shape) *schema.Field {
	return &schema.Field{Name: name, Optional: true, Shape: &schema.Shape{Kind: kind, Elem: of}}
}

func parse(t *testing.T, text string) map[string]any {
	t.Helper()
	var object map[string]any
	if err := json.Unmarshal([]byte(text), &object); err != nil {
		t.Fatal(err)
	}
	return object
}

func TestWithhold(t *testing.T) {
	block := schema.NewObject(text("a"), text("key"), collection("vars", schema.Map, text("").Shape))
	fields := kinds.Verbatim(schema.NewObject(text("plain"), collection("tags", schema.Map, text("").Shape), collection("list", schema.List, block),
		collection("one", schema.List, block), collection("set", schema.Set, block), collection("users", schema.Set, block)))
	fields.Named("one").Single, fields.Named("users").Fields.Named("key").Secret, fields.Named("list").Fields.Named("key").Secret = true, true, true
	const whole = `{"plain": "s", "tags": {"k": "s", "a]": "s"}, "list": [{"a": "x"}, {"a": "s", "key": {"name": "n"}}], "one": {"vars": {"k": "s"}}, "set": [{"a": "s"}], "users": [{"a": "x"}]}`
	for path, want := range map[string]string{
		"plain": "plain", "tags k": "tags[k]", "tags a]": "tags", "list 1 a": "list[1].a", "one 0 vars k": "one.vars[k]", "set": "set", "set 0 a": "set", "list 9 a": "list",
		"list 1 key": "", "tags absent": "", "unknown": "",
	} {
		object := parse(t, whole)
		got := withhold(fields, object, strings.Fields(path))
		if isChanged := !cmp.Equal(object, parse(t, whole)); got != want || isChanged != (want != "") {
			t.Errorf("%s: withheld %q, want %q; left %v", path, got, want, object)
		} else if _, err := codec.ParsePatterns(fields, got); err != nil {
			t.Errorf("%s cannot be left alone: %v", got, err)
		}
	}
}

func TestSecretsAreFoundWhereverTheyAre(t *testing.T) {
	block := schema.NewObject(text("url"), text("key"))
	fields := kinds.Verbatim(schema.NewObject(text("plain"), collection("tags", schema.Map, text("").Shape), collection("list", schema.List, block),
		collection("one", schema.List, block), collection("users", schema.Set, block), collection("admins", schema.Set, block)))
	fields.Named("one").Single = true
	for _, name := range []string{"one", "users", "admins"} {
		fields.Named(name).Fields.Named("key").Secret = true
	}
	index := indexSecrets([]*object{{marked: []string{"hunter-2-pw", "hunter-2-other", "production", "short"}}})
	object := parse(t, `{"plain": "production short hunter-2-p", "tags": {"a": "x", "b": "hunter-2-other"}, "list": [{"url": "x"}, {"url": "app:hunter-2-pw@db"}],
		"one": {"url": "hunter-2-pw"}, "users": [{"url": "hunter-2-pw"}], "admins": [{"url": "x", "key": {"name": "hunter-2-pw"}}]}`)
	if got := fmt.Sprint(showing(fields, object, nil, index.within)); got != "[[list 1 url] [one 0 url] [tags b] [users]]" {
		t.Errorf("found %s", got)
	}
}

func TestSmallest(t *testing.T) {
	computed := func(name string) *schema.Field {
		f := text(name)
		f.Computed = true
		return f
	}
	fields := kinds.Verbatim(schema.NewObject(computed("name"), computed("sum"), computed("prefix"), computed("range"), computed("tier"), text("tag"), text("usual"), text("stuck"),
		collection("rule", schema.Set, schema.NewObject(text("port"), text("protocol"), computed("days"), computed("date")))))
	whole := parse(t, `{"name": "n", "sum": "t", "prefix": "p", "range": "r", "tier": "t", "tag": "t", "usual": "default", "stuck": "s",
		"rule": [{"port": "1", "protocol": "tcp", "days": "30", "date": ""}, {"port": "2", "protocol": "udp"}]}`)
	// A provider whose sum follows its tag, that wants a name or a prefix, and that always plans a change of one argument.
	s := search{fields: fields, whole: whole, try: func(given map[string]any) (result trial) {
		rules := strings.NewReplacer(`,"protocol":"tcp"`, "", `"days":"30",`, "", `"date":"",`, "").Replace(codec.Text(given["rule"]))
		for name, differs := range map[string]bool{"tag": given["tag"] == nil, "sum": given["tag"] == nil, "stuck": true, "rule": rules != `[{"port":"1"},{"port":"2","protocol":"udp"}]`} {
			if differs {
				result.changed = append(result.changed, fields.Named(name))
			}
		}
		if (given["name"] == nil) == (given["prefix"] == nil) {
			result.faults++
		}
		return result
	}}
	s.created = func(given map[string]any, top *kinds.Field) string { return codec.Text(given[top.JSON]) }
	s.isFixed = func(_ map[string]any, top *kinds.Field) bool { return top.JSON == "range" || top.JSON == "prefix" }
	if got, want := codec.Text(s.smallest()), `{"name":"n","range":"r","rule":[{"days":"30","port":"1"},{"port":"2","protocol":"udp"}],"stuck":"s","tag":"t"}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestOnlyWholeResourcesAreReleased(t *testing.T) {
	instance := func(name, key string) *object {
		in := &tfstate.Instance{Address: tfstate.Address{Type: "t", Resource: tfstate.Step{Name: name, Key: key}}}
		return &object{source: in.String(), instance: in}
	}
	all := []*object{instance("a", "0"), instance("a", "1"), instance("b", "0"), instance("b", "1"), instance("c", ""), instance("a", ""), {source: "listed"}}
	all[3].passedOver, all[4].passedOver, all[5].passedOver, all[5].instance.IsData = "deposed", "another's", "data", true
	blocks, kept := released(all, map[*object]string{all[3]: "was not imported", all[4]: "was not imported", all[5]: "was not imported"})
	if !slices.Equal(blocks, []string{"t.a"}) || !slices.Equal(kept, []Remark{{"t.b", "It gets no removed block, since t.b[1] was not imported."}}) {
		t.Errorf("released %q, kept %q", blocks, kept)
	}
}

func TestAFileOfSecretsLosesNone(t *testing.T) {
	secret := func(name, key, value string) string {
		return fmt.Sprintf("{apiVersion: v1, kind: Secret, metadata: {name: %s}, data: {%s: %s}}\n---\n", name, key, base64.StdEncoding.EncodeToString([]byte(value)))
	}
	state := func(name, id, value string) string {
		return secret(name, record.ImportedKey, fmt.Sprintf(`{"format": 1, "externalName": %q, "state": {"value": %q}}`, id, value))
	}
	path, link := filepath.Join(t.TempDir(), "secrets.yaml"), filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(path, link); err != nil {
		t.Fatal(err)
	}
	for earlier, isReplaced := range map[string]bool{
		"": true, secret("input", "pw", "same"): true, state("remote", "id", "as it was"): true,
		secret("other", "pw", "same"): false, secret("input", "pw", "another"): false, state("remote", "another", "now"): false, state("local", "none", "another"): false, `{"version": 4}`: false,
	} {
		if err := errors.Join(os.WriteFile(path, []byte(earlier), 0o644), os.Chmod(path, 0o644)); err != nil {
			t.Fatal(err)
		}
		err := writeSecrets(link, []byte(secret("input", "pw", "same")+state("remote", "id", "now")+state("local", "none", "now")), map[string]bool{"remote": true})
		now, _ := os.ReadFile(path)
		if info, _ := os.Stat(path); (err == nil) != isReplaced || (string(now) != earlier) != isReplaced || (info.Mode().Perm() == 0o600) != isReplaced {
			t.Errorf("over %q: %v, %v, %q", earlier, err, info.Mode(), now)
		}
	}
}
