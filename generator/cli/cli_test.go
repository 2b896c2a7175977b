package cli

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/planewright/planewright/internal/testbed"
)

func sample(name string) string {
	return filepath.Join(testbed.Root(), "testdata", "schemas", name+".json")
}

func read(t *testing.T, elem ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(elem...))
	testbed.Must(t, err)
	return string(text)
}

func fileWith(t *testing.T, text string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "my file")
	testbed.Must(t, os.WriteFile(file, []byte(text), 0o700))
	return file
}

// expect runs the command, and wants its exit code and parts of its output. Only
// a run that went wrong may use standard error.
func expect(t *testing.T, args []string, code int, parts ...string) {
	t.Helper()
	var stdout, stderr strings.Builder
	got := run(t.Context(), Options{}, args, &stdout, &stderr)
	output := stdout.String() + stderr.String()
	if got != code || (code == succeeded && stderr.Len() > 0) {
		t.Errorf("%q: exit code %d, want %d, after:\n%s", args, got, code, output)
	}
	for _, part := range parts {
		if !strings.Contains(output, part) {
			t.Errorf("%q: no %q in:\n%s", args, part, output)
		}
	}
}

func TestUsage(t *testing.T) {
	out := t.TempDir()
	expect(t, []string{"--help"}, succeeded, "--schema=FILE", "--plugin=BINARY")
	expect(t, []string{"--version"}, succeeded, "planewright ")
	expect(t, nil, wrongUsage, "--out")
	expect(t, []string{"--out", out}, wrongUsage, "use --schema or --plugin")
	expect(t, []string{"--out", out, "--schema", "a", "--plugin", "b"}, wrongUsage, "can't be used together")
	expect(t, []string{"--out", out, "--shema", "a"}, wrongUsage, `did you mean "--schema"`)
}

func TestBadInputNamesItsCauseAndWritesNothing(t *testing.T) {
	good := sample("ids")
	for cause, args := range map[string][]string{
		"no such file":             {"--schema", "absent.json"},
		"is a directory":           {"--schema", t.TempDir()},
		"file is empty":            {"--schema", fileWith(t, "")},
		"is truncated":             {"--schema", fileWith(t, read(t, good)[:200])},
		"a Terraform plan":         {"--schema", fileWith(t, `{"format_version":"1.2","planned_values":{}}`)},
		"a Terraform state":        {"--schema", fileWith(t, `{"version":4,"terraform_version":"1.9.0"}`)},
		`format_version "2.0"`:     {"--schema", fileWith(t, `{"format_version":"2.0"}`)},
		"choose one with --provid": {"--schema", fileWith(t, `{"format_version":"1.0","provider_schemas":{"a/b/c":{},"a/b/d":{}}}`)},
		"deeper than the limit":    {"--schema", fileWith(t, strings.Repeat("[", 1<<20))},
		`no provider "aws"`:        {"--schema", good, "--provider", "aws"},
		"matches no":               {"--schema", good, "--include", "^aws_"},
		"missing closing )":        {"--schema", good, "--include", "(key"},
		"no resource":              {"--schema", good, "--exclude", "."},
		"rootGroup":                {"--schema", good, "--root-group", "Not A Group"},
		"module":                   {"--schema", good, "--module", "not a path"},
		"absent.yaml":              {"--schema", good, "--config", "absent.yaml"},
		"not a Terraform provider": {"--plugin", fileWith(t, "#!/bin/sh\necho hello\n")},
		"ids.json":                 {"--plugin", good},
	} {
		out := filepath.Join(t.TempDir(), "repo")
		expect(t, append(args, "--out", out), failed, cause)
		if _, err := os.Stat(out); err == nil {
			t.Errorf("%q made the output folder", args)
		}
	}
}

func TestOneRunReportsFaultsOfEveryStage(t *testing.T) {
	out := filepath.Join(t.TempDir(), "repo")
	expect(t, []string{"--out", out, "--schema", testbed.SandboxSchema(), "--docs", "absent-docs", "--config", fileWith(t, `resources:
  sandbox_flag: {knd: Switch, plural: Not Plural}
  sandbox_image: {kind: Disk}
  sandbox_volume: {kind: Disk}
  sandbox_server:
    fields:
      colour: {omit: true}
      description: {references: [{resource: sandbox_nothing}]}
      name: {references: [{resource: sandbox_network, name: network_id}]}
      network_id: {references: [{resource: sandbox_network}]}
`)}, failed, `no key "knd"`, "absent-docs", `not "Not Plural"`, `no field "colour"`, `no resource "sandbox_nothing"`, "the kind Disk is taken", "networkIdSelector is taken")
	if _, err := os.Stat(out); err == nil {
		t.Error("the run made the output folder")
	}
	expect(t, []string{"--out", out, "--schema", "absent.json", "--config", "absent.yaml"}, failed, "absent.json", "absent.yaml")
}

func TestSavedAnyWayASchemaGivesTheSameRepo(t *testing.T) {
	out, original := t.TempDir(), read(t, sample("descriptions"))
	expect(t, []string{"--out", out, "--schema", sample("descriptions")}, succeeded)

	var compact bytes.Buffer
	testbed.Must(t, json.Compact(&compact, []byte(original)))
	windows := strings.ReplaceAll(original, "\n", "\r\n")
	powerShell, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	testbed.Must(t, err)
	for _, text := range []string{compact.String(), windows, "\ufeff" + original, powerShell} {
		expect(t, []string{"--out", out, "--check", "--schema", fileWith(t, text)}, succeeded, "is up to date")
	}

	defer func(stdin *os.File) { os.Stdin = stdin }(os.Stdin)
	os.Stdin, err = os.Open(fileWith(t, powerShell))
	testbed.Must(t, err)
	defer os.Stdin.Close()
	expect(t, []string{"--out", out, "--check", "--schema", "-"}, succeeded, "is up to date")
}

func TestAPluginGivesTheAPIThatItsSchemaFileDoes(t *testing.T) {
	out := t.TempDir()
	expect(t, []string{"--out", out, "--schema", testbed.Schema(t, "tls")}, succeeded, "4 kinds in")
	// Only a file knows the provider's address.
	expect(t, []string{"--out", out, "--plugin", testbed.Plugin(t, "tls"), "--check"}, failed, "stale: config/schema.json\n", "out of date in 1 file.")
}

func TestFlagsAreKeptInTheRepo(t *testing.T) {
	out := t.TempDir()
	expect(t, []string{
		"--out", out, "--schema", sample("ids"), "--include", "_[a-z]{6,7}$", "--exclude", "absent", "--exclude", "chosen",
		"--module", "example.org/keys", "--root-group", "keys.example.org", "--runtime", "v1.2.3",
	}, succeeded, "1 kind in 1 group")
	expect(t, []string{"--out", out, "--check"}, succeeded, "is up to date")
	expect(t, []string{"--out", out, "--check", "--exclude", "numeric"}, failed,
		"missing: package/crds/key.keys.m.example.org_chosens.yaml\n", "stale, no longer generated: package/crds/key.keys.example.org_numerics.yaml\n")
	if got := read(t, out, "go.mod"); !strings.HasPrefix(got, "module example.org/keys\n") || !strings.HasSuffix(got, "planewright v1.2.3\n") {
		t.Errorf("go.mod is:\n%s", got)
	}
}

func TestSummary(t *testing.T) {
	generate := func(schema string, more ...string) []string {
		return append(more, "--out", t.TempDir(), "--schema", schema)
	}
	expect(t, generate(sample("plural-clash")), succeeded,
		"Clashes resolved:\n  acme_box_registries: the plural is registriesresources",
		"2 kinds in 1 group, in both scopes; 1 clash resolved, 0 subtrees collapsed, 0 warnings.\n")
	expect(t, generate(sample("too-deep")), succeeded, "Subtrees collapsed", "\n  acme_waf_rule: statement.", "which its reference page lists")
	expect(t, generate(filepath.Join(testbed.Root(), "testdata", "sandbox.json"), "--config", filepath.Join(testbed.Root(), "internal", "sandbox", "provider.yaml")), succeeded,
		"After an interrupted create, found again automatically by the data source sandbox_networks (1):\n  sandbox_network\n",
		"found again automatically by the provider's list call (1):\n  sandbox_volume\n",
		"found again automatically by its external name (2):\n  sandbox_image, sandbox_queue\n",
		"found again automatically by its resource identity", "needs a person",
		"After an interrupted create, created again (1):\n  sandbox_nonce\n",
		"Data sources, which create nothing (1):\n  sandbox_network\n")
}

func TestALongSummaryIsCountedAndTheReportHasItAll(t *testing.T) {
	out := t.TempDir()
	var stdout, stderr bytes.Buffer
	arguments := []string{"--out", out, "--schema", testbed.Schema(t, "aws"), "--edition", "2", "--include", "^aws_(iam_.*|lambda_.*|s3.*|vpc|subnet|kms_.*|sagemaker_.*)$"}
	if code := run(t, append(arguments, "--report", filepath.Join(out, "report.json")), &stdout, &stderr); code != 0 || strings.Count(stdout.String(), "\n") > 24 {
		t.Errorf("it exited with %d after:\n%s%s", code, &stdout, &stderr)
	}
	type reference struct{ Field, Target, Attribute, Why string }
	var report struct {
		Kinds []struct {
			Type, Group, Kind, Recovery string
			References                  []reference
		}
	}
	testbed.Must(t, json.Unmarshal([]byte(read(t, out, "report.json")), &report))
	var lines []string
	for _, k := range report.Kinds {
		lines = append(lines, strings.Join([]string{k.Type, k.Group, k.Kind, k.Recovery}, " "))
		for _, ref := range k.References {
			lines = append(lines, fmt.Sprint(k.Type, ".", ref.Field, " ", ref.Target, ".", ref.Attribute, " ", ref.Why != ""))
		}
	}
	for _, want := range []string{
		"aws_subnet ec2.aws.planewright.io Subnet lookup", "aws_kms_grant kms.aws.planewright.io Grant person",
		"aws_subnet.vpc_id aws_vpc.id true", "aws_lambda_function.vpc_config.subnet_ids aws_subnet.id true", "aws_lambda_function.role aws_iam_role.arn true",
	} {
		if !slices.Contains(lines, want) {
			t.Errorf("the report lacks %q", want)
		}
	}
	if !strings.Contains(read(t, out, "config/provider.yaml"), "edition: 2\n") {
		t.Error("the repo has not kept its edition")
	}
}
