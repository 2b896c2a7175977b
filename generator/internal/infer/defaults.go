package infer

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/generator/internal/model"
	"github.com/planewright/planewright/pkg/schema"
)

// thing is one resource type, with its references filled in.
type thing struct {
	rule     *config.Rule
	provider *schema.Provider
	// referred has the arguments that name another object.
	referred map[string]bool
}

func (t thing) field(name string) *schema.Field { return t.rule.Schema.Body.Field(name) }

func (t thing) isSecret(f *schema.Field) bool {
	rule := t.rule.Fields.Child(f.Name).Rule()
	return f.Sensitive || f.WriteOnly || (rule.Sensitive != nil && *rule.Sensitive)
}

// isText reports whether a field is a string that a manifest gives in the open.
func (t thing) isText(f *schema.Field) bool {
	if f == nil || !f.Settable() || f.Shape.Kind != schema.String || f.Name == "id" {
		return false
	}
	rule := t.rule.Fields.Child(f.Name).Rule()
	return !t.isSecret(f) && rule.Omit == nil && rule.StatusOnly == nil
}

func (t thing) refers(name string) bool {
	return t.referred[name] || len(t.rule.Fields.Child(name).Rule().References) > 0
}

func (t thing) isStateOnly() bool {
	return t.rule.Behaviour.StateOnly != nil && *t.rule.Behaviour.StateOnly
}

// nouns returns the ends of the type's name, the longest first: security_group and group.
func (t thing) nouns() (nouns []string) {
	words := strings.Split(versionSuffix.ReplaceAllString(t.rule.Type, ""), "_")
	for i := 1; i < len(words); i++ {
		nouns = append(nouns, strings.Join(words[i:], "_"))
	}
	return nouns
}

var linksObjects = regexp.MustCompile(`_(in|for|to|admin)_[a-z]+$`)

// ownName returns the argument that names the object itself, or nothing.
func (t thing) ownName() string {
	candidates := []string{"name"}
	for _, noun := range t.nouns() {
		// A user in a group is not called by the group's name.
		if !linksObjects.MatchString(t.rule.Type) {
			candidates = append(candidates, noun+"_name", noun+"_identifier", noun+"_id", noun)
		}
	}
	for _, f := range t.rule.Schema.Body.Fields {
		if strings.HasSuffix(f.Name, "_name") && t.field(f.Name+"_prefix") != nil {
			candidates = append(candidates, f.Name)
		}
	}
	for _, name := range append(candidates, "identifier") {
		f := t.field(name)
		// A bare noun is more often the content, as the policy of a bucket's policy is.
		isContent := slices.Contains(t.nouns(), name) && t.field(name+"_prefix") == nil && !t.isIdentityPart(name)
		if t.isText(f) && (f.Required || f.Computed) && !t.refers(name) && !isContent && (f.Required || !strings.HasSuffix(name, "_id")) {
			return name
		}
	}
	return ""
}

func (t thing) isIdentityPart(name string) bool {
	return t.rule.Schema.Identity != nil && t.rule.Schema.Identity.Body.Field(name) != nil
}

func (t thing) defaults() config.Resource {
	d := config.Resource{Fields: map[string]config.Field{}}
	// The plugin SDK lets a configuration set these two, and ignores or overwrites them.
	for _, name := range []string{"id", "tags_all"} {
		if f := t.field(name); f != nil && f.Optional && f.Computed && (name != "id" || f.Description == "") {
			d.Fields[name] = config.Field{StatusOnly: new(true)}
		}
	}
	if name := t.ownName(); name != "" && t.mayDefault(name) {
		d.DefaultName = &name
	}
	d.ConnectionDetails = t.connectionDetails()
	return d
}

// actsOnAnother matches the types that are a part of another object's settings, or that take one over.
var actsOnAnother = regexp.MustCompile(`_(state|setting|peering|association|attachment|iam_(policy|member|binding))$|_(default|active|shared|registered)_`)

// mayDefault reports whether a name is the user's to choose, and not that of something which exists already.
func (t thing) mayDefault(name string) bool {
	switch nouns := t.nouns(); {
	case t.rule.Behaviour.ExternalName != nil, t.isStateOnly(), slices.Contains(places, strings.TrimSuffix(name, "_name")):
		return false
	case actsOnAnother.MatchString(t.rule.Type):
		return name == "name" && !strings.Contains(t.rule.Type, "_iam_") && t.field(nouns[len(nouns)-1]+"_name") == nil
	default:
		return true
	}
}

var (
	// addresses say where a client connects. companions are of use only beside a secret.
	addresses  = []string{"endpoint", "reader_endpoint", "address", "host", "hostname", "fqdn", "port", "url", "uri", "connection_name"}
	companions = []string{
		"username", "user", "user_name", "master_username", "admin_username", "administrator_login", "login", "email", "db_name", "database_name",
		"client_id", "access_id", "access_key", "access_key_id", "key_id", "public_key", "public_key_pem", "public_key_openssh", "cert_pem", "certificate_pem",
	}
)

func (t thing) connectionDetails() map[string]string {
	names, fields := addresses, t.rule.Schema.Body.Fields
	if slices.ContainsFunc(fields, t.isSecret) {
		names = slices.Concat(names, companions)
	}
	// What the cloud makes up, such as an access key, is often used together with its ID.
	if !t.isStateOnly() && slices.ContainsFunc(fields, func(f *schema.Field) bool { return t.isSecret(f) && f.Computed }) {
		names = append(slices.Clip(names), "id")
	}
	details := map[string]string{}
	for _, name := range names {
		if f := t.field(name); f != nil && f.Shape.Kind.IsPrimitive() && !t.isSecret(f) {
			details[name] = name
		}
	}
	return details
}

// secretSettings returns the provider's own arguments that should come from a Secret.
func secretSettings(object *schema.Shape, prefix string) map[string]config.Field {
	secret := map[string]config.Field{}
	for _, f := range object.Fields {
		switch looksSecret := model.LooksSecret(f.Name) || f.Name == "client_key" || f.Name == "key"; {
		case f.Sensitive:
		case f.Shape.Kind == schema.String && looksSecret && !strings.Contains(prefix, "endpoints"):
			secret[prefix+f.Name] = config.Field{Sensitive: new(true)}
		default:
			maps.Copy(secret, secretSettings(f.Shape.Innermost(), prefix+f.Name+"."))
		}
	}
	return secret
}
