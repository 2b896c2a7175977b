package child

import (
	"slices"
	"strings"
	"testing"
)

func TestTheProvidersLogsAreOff(t *testing.T) {
	t.Setenv("TF_LOG_PROVIDER_OTHER_NAME", "OFF")
	t.Setenv("TF_LOG_PROVIDER_GOOGLE_BETA", "trace")
	t.Setenv("TF_LOG_SDK_PROTO_DATA_DIR", "off")
	always := []string{"TF_LOG_PROVIDER_OTHER_NAME=OFF", "TF_LOG=off", "TF_LOG_SDK=off", "TF_LOG_SDK_PROTO=off", "TF_LOG_PROVIDER=off"}
	for file, want := range map[string][]string{
		"terraform-provider-google-beta_v7.1.0_x5": {"TF_LOG_PROVIDER_GOOGLE=off", "TF_LOG_PROVIDER_GOOGLE_BETA=off"},
		"terraform-provider-aws.arm64":             {"TF_LOG_PROVIDER_AWS=off", "TF_LOG_PROVIDER_AWS_ARM64=off"},
		"terraform-provider-auth0":                 {"TF_LOG_PROVIDER_AUTH0=off"},
	} {
		got := slices.DeleteFunc(environment("/bin/"+file, ""), func(entry string) bool { return !strings.HasPrefix(entry, "TF_LOG") })
		if !slices.Equal(got, slices.Concat(always, want)) {
			t.Errorf("%s: got %q", file, got)
		}
	}
}
