package mask

import (
	"strings"
	"testing"
)

func TestTextBut(t *testing.T) {
	for name, c := range map[string]struct {
		secrets    Secrets
		public     []string
		text, want string
	}{
		"a public value":            {Secrets{"eu-west-1"}, []string{"eu-west-1"}, "arn:eu-west-1:x", "arn:eu-west-1:x"},
		"only inside a public one":  {Secrets{"production"}, []string{"production-db"}, "production-db refuses production", "production-db refuses #"},
		"a public part of a secret": {Secrets{"admin-4711"}, []string{"admin", "4711", ""}, "admin: bad admin-4711", "admin: bad #"},
		"reaching out of it":        {Secrets{"db-secret"}, []string{"my-db"}, "my-db-secret", "my-#"},
		"quoted":                    {Secrets{"admin"}, []string{`{"user":"admin"}`}, `"{\"user\":\"admin\"}" admin`, `"{\"user\":\"admin\"}" #`},
		"booleans":                  {Secrets{"true", "False\n", "truest"}, nil, "true False truest", "true False #"},
	} {
		if got, want := c.secrets.TextBut(c.text, c.public), strings.ReplaceAll(c.want, "#", Placeholder); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestABooleanTakesNoValueAway(t *testing.T) {
	if secrets := (Secrets{"true"}); secrets.Within("true") || secrets.Betrays("true") {
		t.Error("true counts as a secret")
	}
}
