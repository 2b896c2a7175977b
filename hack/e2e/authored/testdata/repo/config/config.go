// Package config has a hook of every sort.
package config

import (
	"context"
	"errors"
	"strings"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/hack/linked/sandbox"
)

// Provider returns the hooks.
func Provider() (*config.Provider, error) {
	return &config.Provider{
		Setup: func(_ context.Context, arguments config.Values) error {
			arguments["region"] = "north"
			return nil
		},
		Hooks: map[string]config.Hooks{
			"sandbox_*": {Arguments: func(r config.Request) error {
				if r.Arguments.String("name") == "panic" {
					panic("the hook quotes " + r.Provider.String("token"))
				}
				return nil
			}},
			"sandbox_server": {
				ExternalName: func(state config.Values) (string, error) {
					if state.String("name") == "nameless" {
						panic("no name")
					}
					return "servers/" + state.String("id"), nil
				},
				ImportID: func(_ context.Context, r config.Request) (string, error) {
					if id, ok := strings.CutPrefix(r.ExternalName, "servers/"); ok {
						return id, nil
					}
					return "", errors.New("a server's name starts with servers/")
				},
				Arguments: func(r config.Request) error {
					r.Arguments["tags"] = map[string]string{"region": r.Provider.String("region")}
					return nil
				},
				ConnectionDetails: func(state config.Values) (map[string][]byte, error) {
					return map[string][]byte{"login": []byte("admin@" + state.String("name"))}, nil
				},
				SuppressDiff: map[string]func(observed, desired any) bool{
					"description": func(observed, desired any) bool { return strings.EqualFold(observed.(string), desired.(string)) },
				},
			},
			"sandbox_volume": {Lookup: listVolumes},
			"sandbox_image": {ImportID: func(ctx context.Context, r config.Request) (string, error) {
				// Any call to the cloud will do, for a hook that can fail.
				_, err := listVolumes(ctx, r)
				return r.ExternalName, err
			}},
		},
	}, nil
}

func listVolumes(ctx context.Context, r config.Request) (ids []string, _ error) {
	client := sandbox.Client{Endpoint: r.Provider.String("endpoint"), Token: r.Provider.String("token")}
	reply, err := client.Do(ctx, sandbox.List, "sandbox_volume", "", nil)
	for _, object := range reply.Objects {
		ids = append(ids, object.ID)
	}
	return ids, err
}
