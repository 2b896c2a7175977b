package docs

import (
	"regexp"
	"slices"
	"strings"

	"github.com/planewright/planewright/pkg/schema"
)

// Import is what a page's Import section says of the ID.
type Import struct {
	// Template gives the ID, in the form of a lookup's importID. Failing that, By lists the arguments that it consists of.
	Template string   `json:"template,omitempty"`
	By       []string `json:"by,omitempty"`
	// Assigned is set if the ID has a part that is no argument.
	Assigned bool `json:"assigned,omitempty"`
}

var (
	importSection = regexp.MustCompile(`(?is)\n##+ *import(ing)?\s*\n(.*?)(\n## |$)`)
	placeholder   = regexp.MustCompile(`\{\{ *%?([a-z_0-9]+) *\}\}|<([a-z_0-9]+)>|\{([a-z_0-9]+)\}`)
	// importSentence captures what an ID is said to be made of.
	importSentence = regexp.MustCompile(`(?i)\bimport(?:ed)?\b[^\n]*? (?:using|by|with) (?:the )?(\x60[^\n]*)`)
	separators     = regexp.MustCompile(`[/:,|]`)
)

func readImport(body *schema.Shape, terraformType, page string) Import {
	section := importSection.FindStringSubmatch(page)
	if section == nil {
		return Import{}
	}
	command := regexp.MustCompile(`import +` + regexp.QuoteMeta(terraformType) + `\.\S+ +["']?([^\r\n]*?)["']? *\r?(?:\n|$)`)
	var examples []string
	for _, found := range command.FindAllStringSubmatch(section[2], -1) {
		examples = append(examples, found[1])
	}
	// The forms of a page begin with the one that says most.
	for _, example := range examples {
		if template := templateOf(body, example); template != "" {
			return Import{Template: template}
		}
	}
	sentence := importSentence.FindStringSubmatch(section[2])
	if sentence == nil || len(examples) == 0 {
		return Import{}
	}
	return importByNames(body, quotedNames(sentence[1]), examples[0])
}

// templateOf returns nothing unless each placeholder is an argument that every manifest has.
func templateOf(body *schema.Shape, example string) string {
	fits := placeholder.MatchString(example) && !strings.ContainsAny(placeholder.ReplaceAllString(example, ""), "{}")
	template := placeholder.ReplaceAllStringFunc(example, func(found string) string {
		name := strings.Trim(found, "{}<>% ")
		f := body.Field(name)
		fits = fits && f != nil && f.Required
		return "{{ .parameters." + name + " }}"
	})
	if !fits {
		return ""
	}
	return template
}

func importByNames(body *schema.Shape, names []string, example string) Import {
	names = slices.DeleteFunc(names, func(name string) bool { return body.Field(name) == nil })
	if slices.ContainsFunc(names, func(name string) bool { return name == "id" || !body.Field(name).Settable() }) {
		return Import{Assigned: true}
	}
	parts := make([]string, len(names))
	for i, name := range names {
		parts[i] = "{{ .parameters." + name + " }}"
	}
	// A value may have a separator in it, and then the example does not show the form.
	found := separators.FindAllString(example, -1)
	if len(names) == 1 || (len(found) == len(names)-1 && len(slices.Compact(found)) == 1) {
		return Import{Template: strings.Join(parts, separators.FindString(example))}
	}
	return Import{By: slices.Clip(names)}
}
