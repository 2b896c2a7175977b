package finder

import (
	"slices"
	"testing"
)

func TestTheUsualFormsOfAnIDAreTried(t *testing.T) {
	for want, parts := range map[string][]string{
		"name": {"parent", "name"}, "parent/name": {"parent", "name"}, "name,parent": {"parent", "name"}, "a:b:c": {"a", "b", "c"},
		"west/name": {"name"}, "topic role member": {"topic", "role", "member"}, "set/table role": {"set", "table", "role"},
		"west/service role member": {"service", "role", "member"}, "west/lake/task role": {"lake", "task", "role"},
	} {
		if !slices.ContainsFunc(importForms, func(form importForm) bool { return form.id("west", parts) == want }) {
			t.Errorf("no form gives %q", want)
		}
	}
}

func TestWhichSpellingsDiffer(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"a", "b"}: true, {"web", "my-web"}: true, {"a", ""}: false, {"Example.org", "example.org."}: false, {"fn", "arn:function:fn"}: false, {"projects/p/net", "net"}: false,
	} {
		if got := differs(pair[0], pair[1]); got != want {
			t.Errorf("%q: got %v", pair, got)
		}
	}
}
