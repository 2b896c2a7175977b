package engine_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/planewright/planewright/internal/testbed"
)

func TestTheEngineLinksNoClientOfACluster(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), "go", "list", "-deps", ".").Output()
	testbed.Must(t, err)
	linked := strings.Fields(string(out))
	for name, wanted := range map[string]bool{
		"k8s.io/client-go/rest":                     false,
		"sigs.k8s.io/controller-runtime/pkg/client": false,
		"k8s.io/apimachinery/pkg/apis/meta/v1":      true,
	} {
		equal(t, "whether it links "+name, slices.Contains(linked, name), wanted)
	}
}
