package harness

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	pkgv1beta1 "github.com/crossplane/crossplane/apis/v2/pkg/v1beta1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"
)

// ApplyRuntime applies a repo's install/runtime.yaml for a Crossplane in the given namespace.
// It returns the ServiceAccount and the flags that the DeploymentRuntimeConfig gives to a pod.
func (c *Cluster) ApplyRuntime(repo, namespace string) (serviceAccount string, flags []string, _ error) {
	text, err := os.ReadFile(filepath.Join(repo, "install", "runtime.yaml"))
	if err != nil {
		return "", nil, err
	}
	var config pkgv1beta1.DeploymentRuntimeConfig
	for document := range strings.SplitSeq(strings.ReplaceAll(string(text), "crossplane-system", namespace), "\n---\n") {
		var u unstructured.Unstructured
		switch err = yaml.UnmarshalStrict([]byte(document), &u.Object); {
		case err != nil:
		case u.GroupVersionKind() == pkgv1beta1.DeploymentRuntimeConfigGroupVersionKind:
			err = yaml.UnmarshalStrict([]byte(document), &config)
		default:
			err = c.Client.Create(context.Background(), &u, client.FieldValidation("Strict"))
		}
		if err != nil {
			return "", nil, fmt.Errorf("install/runtime.yaml: %w", err)
		}
	}
	if config.Spec.DeploymentTemplate == nil {
		return "", nil, errors.New("install/runtime.yaml has no Deployment template")
	}
	pod := config.Spec.DeploymentTemplate.Spec.Template.Spec
	for _, container := range pod.Containers {
		if container.Name == "package-runtime" {
			flags = container.Args
		}
	}
	// Kubernetes starts no pod whose account does not exist.
	return pod.ServiceAccountName, flags, c.Client.Get(context.Background(), client.ObjectKey{Namespace: namespace, Name: pod.ServiceAccountName}, &corev1.ServiceAccount{})
}
