package main

import (
	"context"
	"fmt"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"
)

// workload is half buckets, whose name is their ID, and half servers, whose ID the cloud assigns.
type workload struct {
	size, configs int
	// shards is how many values the label shard has. With none there is no label.
	shards int
	// secrets makes all of them buckets, each with an input Secret and a connection Secret of its own.
	secrets bool
}

// logins are the ProviderConfigs of a workload, with their Secrets.
func (r *run) logins(w workload) (all []string) {
	config := "{apiVersion: sandbox.m.example.org/v1beta1, kind: ProviderConfig, metadata: {name: c%d}, spec: {endpoint: %q, token: {namespace: default, name: c%[1]d}}}"
	if r.isPlain() {
		config = "{apiVersion: sandbox.m.planewright.io/v1beta1, kind: ProviderConfig, metadata: {name: c%d}, spec: {credentials: {source: Secret, secretRef: {name: c%[1]d}}}}"
	}
	for i := range w.configs {
		all = append(all,
			fmt.Sprintf("{apiVersion: v1, kind: Secret, metadata: {name: c%d}, stringData: {token: account%[1]d, endpoint: %q}}", i, r.cloud.URL),
			fmt.Sprintf(config, i, r.cloud.URL))
	}
	return all
}

func (s subject) apiVersion() string {
	if s.isPlain() {
		return "sandbox.m.planewright.io/v1alpha1"
	}
	return "cloud.sandbox.m.example.org/v1beta1"
}

// resources are those of a workload from one number up to another.
func (s subject) resources(w workload, from, to int) (all []string) {
	for i := from; i < to; i++ {
		kind, arguments, labels, spec := "Bucket", "size: 5, readers: [ann, bob], retention: {keepDays: 7}", "", ""
		switch {
		case w.secrets:
			all = append(all, fmt.Sprintf("{apiVersion: v1, kind: Secret, metadata: {name: in%d}, stringData: {text: about bucket %[1]d}}", i))
			arguments += fmt.Sprintf(", descriptionSecretRef: {name: in%d, key: text}", i)
			spec = fmt.Sprintf("writeConnectionSecretToRef: {name: out%d}, ", i)
		case i%2 == 1:
			kind, arguments = "Server", fmt.Sprintf("name: r%d, description: a server", i)
		case s.isPlain():
			arguments += fmt.Sprint(", name: r", i)
		}
		if w.shards > 0 {
			labels = fmt.Sprintf(", labels: {shard: s%d}", i/2%w.shards)
		}
		all = append(all, fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: r%d%s}, spec: {%sproviderConfigRef: {kind: ProviderConfig, name: c%d}, forProvider: {%s, tags: {team: web}}}}",
			s.apiVersion(), kind, i, labels, spec, i/2%w.configs, arguments))
	}
	return all
}

// create applies manifests in the namespace default.
func (r *run) create(ctx context.Context, manifests ...string) error {
	c, err := client.New(r.cluster.Config, client.Options{})
	if err != nil {
		return fmt.Errorf("connecting to the API server: %w", err)
	}
	creates, ctx := errgroup.WithContext(ctx)
	creates.SetLimit(8)
	for _, manifest := range manifests {
		creates.Go(func() error {
			var o unstructured.Unstructured
			err := yaml.Unmarshal([]byte(manifest), &o)
			if err == nil {
				o.SetNamespace("default")
				err = c.Create(ctx, &o)
			}
			if err != nil {
				return fmt.Errorf("applying %s: %w", manifest, err)
			}
			return nil
		})
	}
	return creates.Wait()
}
