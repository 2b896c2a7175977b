package lifecycle_test

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	goplugin "github.com/hashicorp/go-plugin"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/planewright/planewright/internal/sandbox"
	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/pkg/schema"
)

// TestMain lets the test binary be the sandbox provider, with a tap on its requests.
func TestMain(m *testing.M) {
	if log := os.Getenv("TAP_LOG"); log != "" {
		serveTapped(log, os.Getenv("TAP_PROTOCOL") == "5")
		return
	}
	os.Exit(m.Run())
}

func serveTapped(log string, protocol5 bool) {
	plugins := map[int]goplugin.PluginSet{6: {"provider": &tf6server.GRPCProviderPlugin{GRPCProvider: sandbox.Protocol6, Name: sandbox.Address}}}
	if protocol5 {
		plugins = map[int]goplugin.PluginSet{5: {"provider": &tf5server.GRPCProviderPlugin{GRPCProvider: sandbox.Protocol5, Name: sandbox.Address}}}
	}
	file, err := os.OpenFile(log, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		panic(err)
	}
	record := func(ctx context.Context, request any, info *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (any, error) {
		text, err := protojson.Marshal(request.(proto.Message))
		if err == nil {
			_, err = fmt.Fprintf(file, "%s %s\n", path.Base(info.FullMethod), text)
		}
		if err != nil {
			return nil, err
		}
		return handle(ctx, request)
	}
	goplugin.Serve(&goplugin.ServeConfig{
		HandshakeConfig:  goplugin.HandshakeConfig{MagicCookieKey: "TF_PLUGIN_MAGIC_COOKIE", MagicCookieValue: os.Getenv("TF_PLUGIN_MAGIC_COOKIE")},
		VersionedPlugins: plugins,
		GRPCServer: func(options []grpc.ServerOption) *grpc.Server {
			return grpc.NewServer(append(options, grpc.UnaryInterceptor(record))...)
		},
	})
}

// tap is a provider binary that logs what it is sent.
type tap struct {
	binary, log string
	schema      *schema.Resource
}

func newTap(t *testing.T, protocol int, s *schema.Resource) tap {
	self, err := os.Executable()
	testbed.Must(t, err)
	dir := t.TempDir()
	p := tap{binary: filepath.Join(dir, "terraform-provider-sandbox"), log: filepath.Join(dir, "requests"), schema: s}
	script := fmt.Sprintf("#!/bin/sh\nTAP_LOG='%s' TAP_PROTOCOL=%d exec '%s'\n", p.log, protocol, self)
	testbed.Must(t, os.WriteFile(p.binary, []byte(script), 0o700))
	return p
}

// request is a call about a resource, with its values written out.
type request struct {
	Method string
	Fields map[string]any
}

// take returns the requests about resources since it was last called.
func (p tap) take(t *testing.T) []request {
	text, err := os.ReadFile(p.log)
	testbed.Must(t, err)
	testbed.Must(t, os.Truncate(p.log, 0))
	var requests []request
	for line := range strings.Lines(string(text)) {
		method, body, _ := strings.Cut(line, " ")
		r := request{Method: method}
		testbed.Must(t, json.Unmarshal([]byte(body), &r.Fields))
		if r.Fields["typeName"] != nil {
			// The sandbox has no provider_meta: the CLIs send a null, and we nothing.
			delete(r.Fields, "providerMeta")
			if can, ok := r.Fields["clientCapabilities"].(map[string]any); ok {
				delete(can, "deferralAllowed")
			}
			p.expand(t, r.Fields, p.schema.Body)
			requests = append(requests, r)
		}
	}
	return requests
}

// expand replaces encoded values by text that shows types, nulls and unknowns.
func (p tap) expand(t *testing.T, message map[string]any, shape *schema.Shape) {
	for name, field := range message {
		switch field := field.(type) {
		case map[string]any:
			if name == "identityData" {
				p.expand(t, field, p.schema.Identity.Body)
			} else {
				p.expand(t, field, shape)
			}
		case string:
			raw, _ := base64.StdEncoding.DecodeString(field) // only the two below are bytes
			switch name {
			case "msgpack":
				v, err := msgpack.Unmarshal(raw, shape.Type())
				testbed.Must(t, err)
				message[name] = byAttribute(v)
			case "json":
				message[name] = canonical(t, raw)
			}
		}
	}
}

func byAttribute(object cty.Value) map[string]string {
	if object.IsNull() {
		return nil
	}
	texts := map[string]string{}
	for name, v := range object.AsValueMap() {
		texts[name] = withoutKeys(v.GoString())
	}
	return texts
}

var randomKey = regexp.MustCompile(`key-[A-Z2-7]{26}`)

// withoutKeys hides the only values in which two clouds differ.
func withoutKeys(text string) string { return randomKey.ReplaceAllString(text, "key") }

func canonical(t *testing.T, text []byte) string {
	if len(text) == 0 {
		return ""
	}
	var parsed any
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	testbed.Must(t, decoder.Decode(&parsed))
	sorted, err := json.Marshal(parsed)
	testbed.Must(t, err)
	return withoutKeys(string(sorted))
}
