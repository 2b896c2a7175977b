package controller

import (
	"slices"
	"testing"

	"github.com/planewright/planewright/pkg/internal/mask"
)

func TestTheValuesOfASecretFileAreMaskedOneByOne(t *testing.T) {
	for _, file := range []string{
		`{"private_key": "s3cr3t/v@lue", "enabled": "true"}`,
		`{"outer": {"list": ["x", "s3cr3t\u002fv@lue"]}}`,
		"private_key = \"s3cr3t/v@lue\"\r\nother = 1\r\n",
		"[default]\r\nprivate_key=s3cr3t/v@lue\r\n",
		"users:\n  - private_key: 's3cr3t/v@lue'\n",
		"https://someone:s3cr3t%2Fv%40lue@example.org\n",
	} {
		const want = "private_key (sensitive) is true"
		if got := mask.Secrets(valuesIn(file, nil)).Text("private_key s3cr3t/v@lue is true"); got != want {
			t.Errorf("%s: got %q", file, got)
		}
	}
	if got := valuesIn("bucket = \"states\"\nsecret_key = \"hidden\"", looksSecret); !slices.Equal(got, []string{"hidden"}) {
		t.Errorf("of a backend file, got %q", got)
	}
}
