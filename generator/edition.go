package generator

import (
	"bytes"
	"os"
	"path/filepath"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/generator/internal/infer"
	"github.com/planewright/planewright/pkg/schema"
)

// infer fills in what the author's rules leave open, as far as the edition goes.
func (in *input) infer(rules *config.Rules) (infer.Result, error) {
	in.docs.Describe(rules)
	if err := in.pins.MoveTo(in.config.Edition); err != nil {
		return infer.Result{}, err
	} else if in.config.Edition < 2 {
		in.docs.Refer(rules)
		return infer.Result{}, nil
	}
	return infer.Apply(infer.Input{Config: in.config, Schema: in.schema, Docs: in.docs, Rules: rules, Pins: in.pins})
}

// losesIdentities reports whether a schema has no resource identity, though the repo's has. OpenTofu leaves them out.
func losesIdentities(s *schema.Provider, repo string) bool {
	for _, r := range s.Resources {
		if r.Identity != nil {
			return false
		}
	}
	kept, _ := os.ReadFile(filepath.Join(repo, schemaFile)) // A new repo has none.
	return bytes.Contains(kept, []byte(`"resource_identity_schemas":{"`))
}
