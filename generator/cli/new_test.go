package cli

import (
	"strings"
	"testing"
)

func TestNewTakesOneSource(t *testing.T) {
	t.Setenv("TF_CLI_CONFIG_FILE", fileWith(t, "provider_installation {}"))
	out := t.TempDir()
	expect(t, []string{"new", "--out", out}, wrongUsage, "give one of")
	expect(t, []string{"new", "acme/db", "--schema", "a", "--out", out}, wrongUsage, "give one of")
	expect(t, []string{"new", "acme/db", "--provider", "db", "--out", out}, wrongUsage, "--provider cannot")
	expect(t, []string{"new", "db", "--out", out}, wrongUsage, "such as hashicorp/tls")
	expect(t, []string{"lock", "newest", "--repo", out}, wrongUsage, "such as 4.3.0")
	expect(t, []string{"fetch", "--platform", "linux"}, wrongUsage, "such as linux/amd64")
	expect(t, []string{"lock", "1.0.0", "--repo", out}, failed, "is no provider repo")
	expect(t, []string{"new", "acme/db", "--config", "absent.yaml", "--out", out}, failed, "absent.yaml")
	expect(t, []string{"new", "acme/db", "--out", out}, failed, "leaves no place to get registry.opentofu.org/acme/db from")
}

func TestNewStartsAtTheLatestEditionUnlessToldOtherwise(t *testing.T) {
	for _, c := range []struct {
		flags []string
		want  string
	}{
		{nil, "edition: 2\n"},
		{[]string{"--config", fileWith(t, "name: mine\n")}, "edition: 2\n"},
		{[]string{"--config", fileWith(t, "edition: 1\n")}, "edition: 1\n"},
		{[]string{"--edition", "1"}, "edition: 1\n"},
	} {
		out := t.TempDir()
		expect(t, append([]string{"new", "--schema", sample("secrets"), "--out", out}, c.flags...), succeeded)
		if got := read(t, out, "config/provider.yaml"); !strings.Contains(got, c.want) {
			t.Errorf("%q gives:\n%s", c.flags, got)
		}
		expect(t, []string{"suffices", "--repo", out}, failed, "needs Go: go.mod replaces Planewright")
	}
}

func TestADownloadsLineMakesWayForText(t *testing.T) {
	var screen strings.Builder
	line := &downloadLine{terminal: &screen}
	line.progress(1<<20, 3<<20)
	line.progress(1<<20+1, 3<<20)
	_, _ = line.Write([]byte("Trying again\n"))
	line.progress(2<<20, -1)
	line.clear()
	if got := strings.ReplaceAll(screen.String(), clearLine, "|"); got != "|1 of 3 MiB|Trying again\n|2 MiB|" {
		t.Errorf("the terminal got %q", got)
	}
}
