package infer

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/gobuffalo/flect"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/generator/internal/docs"
	"github.com/planewright/planewright/internal/search"
	"github.com/planewright/planewright/pkg/schema"
)

const (
	ownerFilter = `{"planewright-owner":"{{ .owner }}"}`
	// maxImportParts is more than the usual ways to join an ID are likely to get right.
	maxImportParts = 4
)

var (
	versionSuffix = regexp.MustCompile(`_v\d+((alpha|beta)\d*)?$`)
	// identifier matches the arguments that name something, and that a provider reads back much as they were given.
	identifier = regexp.MustCompile(`(^|_)(id|arn|name|identifier)$|^(role|member|principal|user|username|group|email|key|path|parent|endpoint|protocol|domain)$|cidr(_block)?$`)
	places     = []string{"project", "region", "location", "zone", "namespace"}
)

// hasCertainWay reports whether a kind needs no guess, for any manifest that does not ask for a random name.
func hasCertainWay(rule *config.Rule) bool {
	b, body := rule.Behaviour, rule.Schema.Body
	if (b.StateOnly != nil && *b.StateOnly) || rule.PlansID || (b.ExternalName != nil && b.ExternalName.Argument != "") {
		return true
	}
	parts := search.RequiredIdentity(rule.Schema)
	return len(parts) > 0 && !slices.ContainsFunc(parts, func(part *schema.Field) bool {
		f := body.Field(part.Name)
		return f == nil || !f.Required || f.Sensitive || f.Shape.Kind != part.Shape.Kind
	})
}

// guesses returns the ways in which the object of an interrupted create may be found, the best first.
func (t thing) guesses(documented docs.Import, fallback *config.Lookup) (all []*config.Lookup) {
	if hasCertainWay(t.rule) || t.rule.Behaviour.Lookup != nil {
		return nil
	}
	match, imports := t.identifiers(), t.imports(documented)
	add := func(l *config.Lookup) {
		if l != nil {
			if l.Guess, l.Match = true, match; l.OwnerTag == "" {
				l.ImportID, l.ImportBy = imports.ImportID, imports.ImportBy
			}
			all = append(all, l)
		}
	}
	// An ID that the documentation gives is nearly certain, and puts nothing on the object.
	if imports.ImportID == "" {
		add(t.byTag())
	}
	add(t.byOwnName())
	if t.hasTellingArguments(match) {
		add(t.byList())
	}
	if imports.ImportID != "" || len(imports.ImportBy) > 0 {
		add(&config.Lookup{})
	}
	return append(all, fallback)
}

// identifiers returns the arguments that tell the object from its siblings.
func (t thing) identifiers() (names []string) {
	own := t.ownName()
	for _, f := range t.rule.Schema.Body.Fields {
		if t.isText(f) && !slices.Contains(places, f.Name) && (f.Name == own || t.refers(f.Name) || identifier.MatchString(f.Name)) {
			names = append(names, f.Name)
		}
	}
	return names
}

// hasTellingArguments is false for something like an access key, of which one parent has many that look alike.
func (t thing) hasTellingArguments(identifiers []string) bool {
	return t.ownName() != "" || len(identifiers) > 1 || (len(identifiers) == 1 && slices.ContainsFunc(t.rule.Schema.Body.Fields, func(f *schema.Field) bool {
		return f.Required && t.isText(f) && f.Name != identifiers[0] && !slices.Contains(places, f.Name)
	}))
}

// takesKnownKeys matches the description of a map that refuses a key of ours.
var takesKnownKeys = regexp.MustCompile(`(?i)resource manager tag|tagKeys/`)

// tags returns the argument that can hold an ownership tag, or nothing.
func (t thing) tags() string {
	// Beside one of the first two, the others are for something else.
	for _, name := range []string{"user_labels", "freeform_tags", "tags", "labels"} {
		if f := t.field(name); isTextMap(f) && f.Optional && !t.isSecret(f) && !takesKnownKeys.MatchString(f.Description) {
			return name
		}
	}
	return ""
}

func isTextMap(f *schema.Field) bool {
	return f != nil && f.Shape.Kind == schema.Map && f.Shape.Elem.Kind == schema.String
}

// byTag prefers a data source that filters to the list call, of whose results each has to be read.
func (t thing) byTag() *config.Lookup {
	tags := t.tags()
	if tags == "" {
		return nil
	}
	filtered := func(name string, results ...string) *config.Lookup {
		source := t.provider.DataSources[name]
		if source == nil || !isTextMap(source.Body.Field(tags)) || !source.Body.Field(tags).Settable() {
			return nil
		}
		arguments, complete := t.argumentsFor(source.Body)
		i := slices.IndexFunc(results, func(result string) bool { return source.Body.Field(result) != nil })
		if !complete || i < 0 {
			return nil
		}
		arguments[tags] = json.RawMessage(ownerFilter)
		return &config.Lookup{DataSource: name, Arguments: arguments, Result: results[i], OwnerTag: tags}
	}
	list, one := t.byList(), filtered(t.rule.Type, "id")
	if list != nil {
		list.OwnerTag = tags
	}
	// Most data sources of one object only report its tags, though the schema lets them be set.
	if one != nil {
		if body := t.provider.DataSources[one.DataSource].Body; body.Field("filter") == nil && body.Field(tags).Computed {
			one = nil
		}
	}
	return cmp.Or(filtered(flect.Pluralize(t.rule.Type), "ids", "arns"), filtered(t.rule.Type+"_ids", "ids"), list, one)
}

func (t thing) byList() *config.Lookup {
	if list := t.provider.Lists[t.rule.Type]; list != nil {
		if arguments, complete := t.argumentsFor(list); complete {
			return &config.Lookup{List: true, Arguments: arguments}
		}
	}
	return nil
}

func (t thing) byOwnName() *config.Lookup {
	source, name := t.provider.DataSources[t.rule.Type], t.ownName()
	if source == nil || name == "" || source.Body.Field("id") == nil || source.Body.Field(name) == nil || !source.Body.Field(name).Settable() {
		return nil
	}
	arguments, complete := t.argumentsFor(source.Body)
	if !complete {
		return nil
	}
	arguments[name] = parameter(name)
	return &config.Lookup{DataSource: t.rule.Type, Arguments: arguments}
}

// argumentsFor fills what a data source or a list call requires from the resource's arguments of the same names.
func (t thing) argumentsFor(query *schema.Shape) (_ map[string]json.RawMessage, complete bool) {
	arguments := map[string]json.RawMessage{}
	for _, f := range query.Fields {
		own := t.field(f.Name)
		fits := t.isText(own) && f.Shape.Kind == schema.String
		switch {
		case f.Required && !fits:
			return nil, false
		case f.Required || (fits && f.Optional && own.Required && (t.refers(f.Name) || slices.Contains(places, f.Name))):
			arguments[f.Name] = parameter(f.Name)
		}
	}
	return arguments, true
}

func parameter(name string) json.RawMessage {
	text, _ := json.Marshal("{{ .parameters." + name + " }}") //nolint:errchkjson // It is a string.
	return text
}

// imports returns the ID that may follow from the arguments: the parents, and then the object's own name.
func (t thing) imports(documented docs.Import) config.Lookup {
	if documented.Template != "" || len(documented.By) > 0 {
		return config.Lookup{ImportID: documented.Template, ImportBy: documented.By}
	} else if id := t.metadataID(); id != "" {
		return config.Lookup{ImportID: id}
	} else if documented.Assigned || t.hasAssignedID() {
		return config.Lookup{}
	}
	own := t.ownName()
	parts := slices.DeleteFunc(t.identifiers(), func(name string) bool { return name != own && !t.field(name).Required })
	if own != "" && !isGrant(parts) {
		// Something that it only uses, such as a role, is no part of its name.
		parts = slices.DeleteFunc(parts, func(name string) bool { return name != own && !t.isParent(name) })
	} else if own == "" && t.tags() != "" {
		// What has tags is a thing of its own, and not a setting or an attachment.
		return config.Lookup{}
	}
	for _, place := range places {
		if f := t.field(place); t.isText(f) && f.Required && t.position(place) >= 0 && len(parts) > 0 && !slices.Contains(parts, place) {
			parts = append(parts, place)
		}
	}
	slices.SortStableFunc(parts, func(a, b string) int { return cmp.Compare(t.rank(a, own), t.rank(b, own)) })
	if len(parts) > maxImportParts {
		return config.Lookup{}
	}
	return config.Lookup{ImportBy: parts}
}

// metadataID is the ID of an object that is named as in Kubernetes, or nothing.
func (t thing) metadataID() string {
	switch block := t.field("metadata"); {
	case block == nil || block.Shape.Kind != schema.List || block.Shape.Elem.Field("name") == nil:
		return ""
	case block.Shape.Elem.Field("namespace") == nil:
		return `{{ with index .parameters.metadata 0 }}{{ .name }}{{ end }}`
	default:
		return `{{ with index .parameters.metadata 0 }}{{ or .namespace "default" }}/{{ .name }}{{ end }}`
	}
}

func isGrant(parts []string) bool {
	return slices.Contains(parts, "role") && (slices.Contains(parts, "member") || len(parts) > 1 && slices.Contains(parts, "name"))
}

// hasAssignedID reports whether the schema shows an ID that the cloud makes up.
func (t thing) hasAssignedID() bool {
	isOutput := func(name string) bool { return t.field(name) != nil && !t.field(name).Settable() }
	return slices.ContainsFunc(t.nouns(), func(noun string) bool { return isOutput(noun + "_id") }) ||
		slices.ContainsFunc(search.RequiredIdentity(t.rule.Schema), func(part *schema.Field) bool { return part.Name == "id" || isOutput(part.Name) })
}

var identifierSuffix = regexp.MustCompile(`_(id|arn|name|identifier)$`)

// isParent goes by the type's name, and takes any name or ID but an ARN for a parent's.
func (t thing) isParent(argument string) bool {
	return t.position(argument) >= 0 || argument == "parent" || (!strings.HasSuffix(argument, "arn") && !strings.Contains(argument, "role") && t.refers(argument))
}

// position is where the type's name mentions what an argument names, or -1.
func (t thing) position(argument string) int {
	return strings.Index(t.rule.Type+"_", "_"+identifierSuffix.ReplaceAllString(argument, "")+"_")
}

// rank puts the parts of an ID in the order of the type's name, after those that it does not mention.
func (t thing) rank(argument, own string) int {
	switch last := len(t.rule.Type); {
	case argument == own:
		return last
	case argument == "role" && t.position(argument) < 0:
		return last + 1
	case argument == "member":
		return last + 2
	default:
		return t.position(argument)
	}
}
