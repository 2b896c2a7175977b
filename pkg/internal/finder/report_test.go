package finder_test

import (
	"slices"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/config/upjet"
	"github.com/planewright/planewright/generator"
	"github.com/planewright/planewright/hack/generated"
	"github.com/planewright/planewright/hack/peer/sandboxconfig"
	"github.com/planewright/planewright/internal/sandbox"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/internal/finder"
	"github.com/planewright/planewright/pkg/internal/lifecycle"
	"github.com/planewright/planewright/pkg/internal/values"
)

// The values of generator.Kind.Rung.
const foundAgain, createdAgain, needsPerson = 2, 3, 4

func TestTheGeneratorReportsWhatTheFinderDoes(t *testing.T) {
	converted := func(rules *config.Provider) *config.Provider {
		c, err := upjet.Convert(upjet.Options{Cluster: sandboxconfig.Provider(generated.Module, false), SDK: sandbox.SDKv2}, rules)
		testbed.Must(t, err)
		return c
	}
	hooks := map[string]config.Hooks{"sandbox_server": plansID("p/")}
	templated, err := config.Parse("provider.yaml", []byte("resources: {sandbox_server: "+fromArguments+", sandbox_ticket: "+aroundName+"}"))
	testbed.Must(t, err)
	for name, c := range map[string]struct {
		config *config.Provider
		server int
	}{
		"sandbox":          {sandboxRules(t), needsPerson},
		"no-rules":         {&config.Provider{}, needsPerson},
		"templates":        {templated, foundAgain},
		"hook":             {&config.Provider{Hooks: hooks}, foundAgain},
		"converted":        {converted(nil), needsPerson},
		"converted-hooked": {converted(&config.Provider{Hooks: hooks}), foundAgain},
	} {
		t.Run(name, func(t *testing.T) {
			repo := generated.New(t, "finder-"+name, testbed.SandboxSchema(), c.config)
			for _, k := range slices.DeleteFunc(repo.Kinds, func(k generator.Kind) bool { return k.DataSource }) {
				f := withHooks(finderOf(t, repo.Definition(t, k)), c.config.HooksOf(k.TerraformType))
				f.Name = "a"
				if got := outcome(t, f, k.LookupNeeds); got != k.Rung || (k.TerraformType == "sandbox_server" && got != c.server) {
					t.Errorf("%s: the report says %d, and the finder %d", k.TerraformType, k.Rung, got)
				}
				if len(k.LookupNeeds) > 0 && outcome(t, f, nil) != needsPerson {
					t.Errorf("%s: the finder does not need %v", k.TerraformType, k.LookupNeeds)
				}
			}
		})
	}
}

// outcome is what follows an interrupted create, for a manifest with the required arguments and the given ones.
func outcome(t *testing.T, f finder.Finder, given []string) int {
	t.Helper()
	arguments := values.Entries(lifecycle.Complete(f.Kind.Schema.Body, cty.NilVal))
	for name := range arguments {
		if field := f.Kind.Fields.Named(name); field.Schema.Required || slices.Contains(given, field.JSON) {
			arguments[name] = cty.StringVal("a")
		}
	}
	s, err := f.Search(t.Context(), cty.ObjectVal(arguments), "me")
	testbed.Must(t, err)
	switch {
	case s != nil:
		return foundAgain
	case f.StateOnly():
		return createdAgain
	default:
		return needsPerson
	}
}
