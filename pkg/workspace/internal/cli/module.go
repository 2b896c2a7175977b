package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclparse"
)

// Declarations is what a root module says that changes how it is run.
type Declarations struct {
	// Backend is set by a backend, cloud or state_store block.
	Backend bool `json:"backend,omitempty"`
	// ApplyNeedsVariables is set by one that is not kept in the plan, and by encryption of the plan.
	ApplyNeedsVariables bool `json:"applyNeedsVariables,omitempty"`
	// Constants is set by a variable that Terraform evaluates before it plans.
	Constants bool `json:"constants,omitempty"`
	// Variables are the names of all.
	Variables []string `json:"variables,omitempty"`
}

var (
	fileSchema      = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "terraform"}, {Type: "variable", LabelNames: []string{"name"}}}}
	variableSchema  = &hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: "ephemeral"}, {Name: "const"}}}
	terraformSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
		{Type: "backend", LabelNames: []string{"type"}}, {Type: "cloud"}, {Type: "state_store", LabelNames: []string{"type"}}, {Type: "encryption"},
	}}
	moduleFile = regexp.MustCompile(`^([^.].*)\.(tf|tofu)(\.json)?$`)
)

// Inspect reads the files of a folder that the CLI would. A module that does not
// parse is an error: a backend that was overlooked would start a second state.
func (p Program) Inspect(dir string) (d Declarations, _ error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return d, err
	}
	parser := hclparse.NewParser()
	for _, entry := range entries {
		if entry.IsDir() || !p.Reads(dir, entry.Name()) {
			continue
		}
		text, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return d, err
		}
		parse := parser.ParseHCL
		if strings.HasSuffix(entry.Name(), ".json") {
			parse = parser.ParseJSON
		}
		file, problems := parse(text, entry.Name())
		if !problems.HasErrors() {
			problems = d.add(file.Body)
		}
		if problems.HasErrors() {
			return d, problems
		}
	}
	return d, nil
}

// Reads reports whether a file is part of the module in a folder. OpenTofu takes x.tofu in place of x.tf, and Terraform never does.
func (p Program) Reads(dir, name string) bool {
	parts := moduleFile.FindStringSubmatch(name)
	switch {
	case parts == nil:
		return false
	case parts[2] == "tofu":
		return p.IsOpenTofu()
	}
	_, err := os.Stat(filepath.Join(dir, parts[1]+".tofu"+parts[3]))
	return err != nil || !p.IsOpenTofu()
}

func (d *Declarations) add(body hcl.Body) hcl.Diagnostics {
	content, _, problems := body.PartialContent(fileSchema)
	for _, block := range content.Blocks {
		schema := terraformSchema
		if block.Type == "variable" {
			schema, d.Variables = variableSchema, append(d.Variables, block.Labels[0])
		}
		inner, _, more := block.Body.PartialContent(schema)
		problems = append(problems, more...)
		encryption := len(inner.Blocks.OfType("encryption"))
		d.Backend = d.Backend || len(inner.Blocks) > encryption
		d.ApplyNeedsVariables = d.ApplyNeedsVariables || encryption > 0 || inner.Attributes["ephemeral"] != nil
		d.Constants = d.Constants || inner.Attributes["const"] != nil
	}
	return problems
}
