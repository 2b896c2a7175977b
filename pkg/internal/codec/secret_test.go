package codec

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/zclconf/go-cty/cty"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/pkg/internal/values"
	"github.com/planewright/planewright/pkg/kinds"
)

// secrets stands for a cluster's Secrets, by namespace/name.
type secrets map[string]map[string][]byte

func (s secrets) decoder() *Decoder {
	return &Decoder{View: kinds.ForProvider, Secret: func(namespace, name string) (map[string][]byte, error) {
		if data, ok := s[namespace+"/"+name]; ok {
			return data, nil
		}
		return nil, errors.New("no such Secret")
	}}
}

var cluster = secrets{
	"/s": {
		"a": []byte("one\n"), "b": []byte("two"), "empty": {}, "pin": []byte("\ufeff1234\r\n"), "login": []byte(`{"user_name": "me"}`),
		"binary": {0xff}, "null": []byte("null"), "huge": []byte("1e9999"), "tiny": []byte(`"1e-9999"`),
	},
	"other/map": {"k.pem": []byte("v")},
}

func key(name string) string { return "{'name':'s','key':'" + name + "'}" }

func TestSecretsOfEveryForm(t *testing.T) {
	for spec, want := range map[string]string{
		"'xpasswordSecretRef':" + key("a"):                                                  `'password':'one\n'`,
		"'xonceSecretRef':" + key("empty"):                                                  "'once':''",
		"'xpinSecretRef':" + key("pin"):                                                     "'pin':1234",
		"'xloginSecretRef':" + key("login"):                                                 "'login':{'user_name':'me'}",
		"'xcodesSecretRef':[" + key("b") + "," + key("a") + "]":                             `'codes':['two','one\n']`,
		"'xcodesSecretRef':[]":                                                              "'codes':[]",
		"'xsecretsSecretRef':{'name':'map','namespace':'other'}":                            "'secrets':{'k.pem':'v'}",
		"'xguests':[{'xkeySecretRef':" + key("a") + "},{'xkeySecretRef':" + key("b") + "}]": `'guests':[{'key':'one\n'},{'key':'two'}]`,
	} {
		t.Run(want, func(t *testing.T) {
			got, err := cluster.decoder().Decode(body, fields, "", manifest(t, spec))
			if err != nil {
				t.Fatal(err)
			}
			same(t, got, value(t, want))
		})
	}
}

func TestASecretThatCannotBeReadIsUnknownAndNeverQuoted(t *testing.T) {
	for spec, want := range map[string]string{
		"'xpasswordSecretRef':{'name':'gone','key':'a'}": "xpasswordSecretRef: no such Secret",
		"'xguests':[{'xkeySecretRef':" + key("c") + "}]": `xguests[0].xkeySecretRef: the Secret "s" has no key "c"`,
		"'xcodesSecretRef':[" + key("binary") + "]":      `xcodesSecretRef: key "binary" of the Secret "s": not UTF-8 text, which Terraform's strings must be`,
		"'xpinSecretRef':" + key("b"):                    `xpinSecretRef: key "b" of the Secret "s": not valid JSON`,
		"'xpinSecretRef':" + key("null"):                 `xpinSecretRef: key "null" of the Secret "s": holds null, not a value`,
		"'xpinSecretRef':" + key("login"):                `xpinSecretRef: key "login" of the Secret "s": value: must be a number`,
		"'xpinSecretRef':" + key("huge"):                 `xpinSecretRef: key "huge" of the Secret "s": value: must be a number`,
		"'xpinSecretRef':" + key("tiny"):                 `xpinSecretRef: key "tiny" of the Secret "s": value: must be a number`,
	} {
		d := cluster.decoder()
		got, err := d.Decode(body, fields, "", manifest(t, spec))
		if reason := fmt.Sprint(errors.Join(d.Unavailable...)); err != nil || got.IsWhollyKnown() || reason != want {
			t.Errorf("%s: got the error %v and the reason %s", spec, err, reason)
		}
	}
}

const secretState = `'id':'i','password':'p','pin':1234,'codes':['c0','c1'],'secrets':{'a':'s0','tls.crt':'s1'},'login':{'user_name':'me'},
'blob':{'type':'string','value':'1'},'owner':[{'name':'o','key':'k0'}],'users':[{'name':'u0'},{'name':'u1','key':'k1'}],
'guests':[{'name':'g','key':'k2'}],'roles':{'a b':{'key':'k3'}}`

func TestConnectionKeysAreUpjets(t *testing.T) {
	def := &kinds.Definition{Fields: fields, Behaviour: config.Behaviour{
		ConnectionDetails:    map[string]string{"user": "users.1.name", "unset": "name", "past-the-end": "users.2.name", "no-key": "roles.x.name"},
		RenameConnectionKeys: map[string]string{"attribute.pin": "pin"},
	}}
	got := map[string]string{}
	for key, data := range ConnectionDetails(def, value(t, secretState)) {
		got[key] = string(data)
	}
	want := map[string]string{
		"attribute.password": "p", "attribute.codes.0": "c0", "attribute.codes.1": "c1", "attribute.secret.a": "s0", "attribute.secret....tls.crt...": "s1",
		"attribute.owner.0.key": "k0", "attribute.users.1.key": "k1", "attribute.guests.0.key": "k2",
		// upjet has nothing like these.
		"attribute.login": `{"user_name":"me"}`, "attribute.blob": `"1"`, "attribute.roles.a_20b.key": "k3", "pin": "1234", "user": "u1",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestLongConnectionKeysStayValidAndDistinct(t *testing.T) {
	long := strings.Repeat("ö", 100)
	details := ConnectionDetails(&kinds.Definition{Fields: fields}, value(t, fmt.Sprintf("'secrets':{'%s1':'a','%[1]s2':'b'}", long)))
	for key := range details {
		if problems := validation.IsConfigMapKey(key); len(problems) > 0 {
			t.Error(key, problems)
		}
	}
	if len(details) != 2 {
		t.Errorf("got %q", details)
	}
}

func TestSecretsIn(t *testing.T) {
	got := SecretsIn(fields, value(t, secretState))
	slices.Sort(got)
	if want := "1 1234 c0 c1 k0 k1 k2 k3 me p s0 s1"; strings.Join(got, " ") != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestRebuildFromStatusAndConnectionSecret(t *testing.T) {
	def := &kinds.Definition{Fields: fields, Behaviour: config.Behaviour{RenameConnectionKeys: map[string]string{"attribute.pin": "pin"}}}
	state := value(t, secretState)
	shown := parseObject(t, []byte(asJSON(t, Encoder{View: kinds.AtProvider}.Encode(fields, state))))
	status, err := (&Decoder{View: kinds.AtProvider}).Decode(body, fields, "", shown)
	if err != nil {
		t.Fatal(err)
	}
	// The manifest has moved on, but the state is what was applied. Only a set's secrets must come from it.
	written := value(t, "'password':'rotated','once':'w','name':'new','guests':[{'name':'g','key':'k2'}]")
	same(t, Rebuild(def, status, written, ConnectionDetails(def, state)), state)
	same(t, Rebuild(def, cty.NilVal, written, nil), values.WithAttr(written, "once", cty.NullVal(cty.String)))
}
