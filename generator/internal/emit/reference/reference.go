// Package reference writes a kind's page of the provider's documentation.
package reference

import (
	"fmt"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/planewright/planewright/generator/internal/model"
)

// Write appends the page of a kind to dst, as Markdown with no header.
func Write(dst []byte, api *model.API) []byte {
	first := api.Objects[0]
	dst = text(append(dst, "# "...), first.Kind)
	dst = text(append(dst, "\n\n"...), first.Root.Doc)
	if api.Definition.Schema.Deprecated {
		dst = append(dst, "\n\n**Deprecated** by the Terraform provider."...)
	}
	dst = append(dst, "\n\n| Scope | apiVersion |\n|---|---|\n"...)
	for _, o := range api.Objects {
		scope := "Cluster"
		if o.Namespaced {
			scope = "Namespaced"
		}
		dst = fmt.Appendf(dst, "| %s | %s |\n", scope, code(o.Package.APIGroup+"/"+o.Package.Version))
	}
	if !api.Definition.DataSource {
		dst = section(dst, "External name", externalName(api))
	}
	dst = section(dst, "If a create is interrupted", recovery(api.Recovery()))
	dst = fields(section(dst, "Arguments", argumentsIntro(api)), api.Arguments)
	if len(api.Outputs) > 0 {
		dst = fields(section(dst, "Outputs", outputsIntro), api.Outputs)
	}
	if len(api.Collapsed) > 0 {
		dst = section(dst, "Free-form objects", collapsed(api.Collapsed))
	}
	return dst
}

func section(dst []byte, title, body string) []byte {
	return fmt.Appendf(dst, "\n## %s\n\n%s\n", title, body)
}

func externalName(api *model.API) string {
	naming, sentences := api.Definition.Behaviour.ExternalName, "The ID that the Terraform provider reports."
	if api.Definition.Behaviour.NamedByMetadata {
		return "The annotation `crossplane.io/external-name`, or else `metadata.name`. An object that has the name already is adopted."
	}
	if f := api.Definition.Fields.Named(ptr.Deref(api.Definition.Behaviour.DefaultName, "")); f != nil {
		sentences += " When a manifest leaves " + code(f.JSON) + " out, a new object takes it from `metadata.name`."
	}
	if naming == nil {
		return sentences
	}
	if f := api.Definition.Fields.Named(naming.Argument); f != nil {
		sentences = "The argument " + code(f.JSON) + ". When a manifest leaves it out, the annotation `crossplane.io/external-name` fills it, or else `metadata.name`."
	} else if naming.Template != "" {
		sentences = "The annotation `crossplane.io/external-name`."
	}
	if naming.Template != "" {
		sentences += " The ID to import by is " + code(naming.Template) + "."
	}
	return sentences
}

const (
	recorded = "If state was recorded, the provider goes on from it. Otherwise "
	waysOut  = "set the external name if the object exists, or the annotation `planewright.io/retry-create` if it does not."
)

func recovery(r model.Recovery) string {
	switch r.Outcome {
	case model.NeverCreates:
		return "A data source creates nothing, so there is nothing to recover."
	case model.FoundAgain:
		sentences := "**Found again automatically.** " + recorded + "it looks for the object by " + string(text(nil, r.By)) + ", adopts it if it is there, and creates it again if not."
		if r.Guess {
			sentences = "**Looked for by a guess.** " + recorded + "it looks for the object by " + string(text(nil, r.By)) + ", and adopts it if it is there. " +
				"If it finds nothing, it creates again only once that has been seen to work. Until then, " + waysOut
		}
		if len(r.Given) > 0 {
			sentences += " That needs " + codes(r.Given, ", ") + " in the manifest. Where that is not so, the resource needs a person: " + waysOut
		}
		return sentences
	case model.CreatedAgain:
		return "**Created again.** " + recorded + "it creates again, which is safe because the resource lives only in state."
	default:
		return "**Needs a person.** " + recorded + "it cannot tell whether the object was made, so it creates nothing and says so in a condition. To go on, " + waysOut
	}
}

func argumentsIntro(api *model.API) string {
	const inside = " `kubectl explain` shows the fields inside an object."
	switch {
	case len(api.Arguments) == 0:
		return "None. Write `forProvider: {}`."
	case api.Definition.DataSource:
		return "These go in `spec.forProvider`." + inside
	default:
		return "These go in `spec.forProvider`, or in `spec.initProvider` to be used at creation only." + inside
	}
}

const outputsIntro = "These are in `status.atProvider`, beside the arguments that are not secret."

func collapsed(paths []string) string {
	const checked = "The fields inside have their usual names, and the provider checks them against the full schema."
	if paths[0] == model.WholeView {
		return "To keep the CRD within its size, the API server checks no argument. " + checked
	}
	return "To keep the CRD within its size, the API server does not look inside these objects. " + checked + "\n\n- " + codes(paths, "\n- ")
}

func codes(names []string, separator string) string {
	spans := make([]string, len(names))
	for i, name := range names {
		spans[i] = code(name)
	}
	return strings.Join(spans, separator)
}
