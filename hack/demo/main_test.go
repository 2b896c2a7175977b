package main

import (
	"regexp"
	"testing"

	"github.com/planewright/planewright/internal/testbed"
)

func TestTheDemoShowsItsExampleReady(t *testing.T) {
	var out testbed.Output
	err := demo{out: &out, dir: t.TempDir()}.run(t.Context())
	t.Log(&out)
	testbed.Must(t, err)
	for _, want := range []string{
		`(?m)^logs +True +True +logs `,
		`(?m)^sandbox_bucket logs: size 5, readers \[ann\], description "Made by the demo"$`,
	} {
		if !regexp.MustCompile(want).MatchString(out.String()) {
			t.Errorf("the output does not match %s", want)
		}
	}
}
