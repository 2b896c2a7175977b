package controller

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/pkg/internal/host"
	"github.com/planewright/planewright/pkg/internal/status"
)

// What the CLI's kubernetes backend puts on its Secrets and Leases.
const (
	suffixLabel = "tfstateSecretSuffix"
	stateKey    = "tfstate"
)

// clusterBackend is the backend of a module that has none: Secrets beside the records.
type clusterBackend struct {
	client          client.Client
	host, namespace string
	// kubeconfig gives the CLI our own way to the cluster.
	kubeconfig []byte
}

const contextName = "planewright"

func newClusterBackend(h *host.Host) (b clusterBackend, err error) {
	c := h.Manager.GetConfig()
	b = clusterBackend{client: h.Manager.GetClient(), host: c.Host, namespace: h.RecordNamespace}
	user := &clientcmdapi.AuthInfo{
		TokenFile: c.BearerTokenFile, Exec: c.ExecProvider,
		ClientCertificate: c.CertFile, ClientCertificateData: c.CertData, ClientKey: c.KeyFile, ClientKeyData: c.KeyData,
	}
	// A pod's token is rotated, so only its file will do.
	if user.TokenFile == "" {
		user.Token = c.BearerToken
	}
	b.kubeconfig, err = clientcmd.Write(clientcmdapi.Config{
		Clusters: map[string]*clientcmdapi.Cluster{contextName: {
			Server: c.Host, TLSServerName: c.ServerName, InsecureSkipTLSVerify: c.Insecure, CertificateAuthority: c.CAFile, CertificateAuthorityData: c.CAData,
		}},
		AuthInfos: map[string]*clientcmdapi.AuthInfo{contextName: user},
		Contexts:  map[string]*clientcmdapi.Context{contextName: {Cluster: contextName, AuthInfo: contextName}}, CurrentContext: contextName,
	})
	if err != nil {
		return b, fmt.Errorf("writing a kubeconfig for the CLI: %w", err)
	}
	return b, nil
}

// configuration also names what the kubeconfig says, or the KUBE_ variables of a module's own provider would win.
func (b clusterBackend) configuration(kubeconfig, suffix string) string {
	type object = map[string]any
	text, _ := json.Marshal(object{"terraform": object{"backend": object{"kubernetes": object{ //nolint:errchkjson // These always marshal.
		"secret_suffix": suffix, "namespace": b.namespace, "config_path": kubeconfig, "config_context": contextName, "host": b.host,
	}}}})
	return string(text)
}

// stateSuffix must never change: it is how a Workspace finds its state.
func stateSuffix(key client.ObjectKey) string {
	return fmt.Sprintf("pw%.12x", sha256.Sum256([]byte(key.String())))
}

func checkClusterBackend(workspace string, initArgs []string) error {
	if slices.ContainsFunc(initArgs, func(arg string) bool { return strings.Contains(arg, "-backend-config") }) {
		return status.NeedsPerson("backendFile or -backend-config is set, but neither the module nor the ProviderConfig's configuration has a backend block")
	}
	if len(validation.IsDNS1123Subdomain(workspace))+len(validation.IsValidLabelValue(workspace)) > 0 {
		return status.NeedsPerson("the workspace's name becomes part of a Secret's, so set the annotation %s to at most 63 lower-case letters, digits, dots and dashes", meta.AnnotationKeyExternalName)
	}
	return nil
}

// unlock removes the Lease of a lock. The CLI cannot, if the lock is that of a workspace which it was making.
func (b clusterBackend) unlock(ctx context.Context, suffix, id string) error {
	var leases coordinationv1.LeaseList
	if err := b.client.List(ctx, &leases, client.InNamespace(b.namespace), client.MatchingLabels{suffixLabel: suffix}); err != nil {
		return err
	}
	for _, lease := range leases.Items {
		if ptr.Deref(lease.Spec.HolderIdentity, "") == id {
			return b.client.Delete(ctx, &lease, client.Preconditions{ResourceVersion: &lease.ResourceVersion})
		}
	}
	return nil
}

// removeEmpty removes the states of a Workspace that hold no resource, and their Leases.
func (b clusterBackend) removeEmpty(ctx context.Context, suffix string) error {
	var secrets corev1.SecretList
	if err := b.client.List(ctx, &secrets, client.InNamespace(b.namespace), client.MatchingLabels{suffixLabel: suffix}); err != nil {
		return fmt.Errorf("listing the states: %w", err)
	}
	for _, secret := range secrets.Items {
		if !holdsNoResource(secret.Data[stateKey]) {
			continue
		}
		err := client.IgnoreNotFound(b.client.Delete(ctx, &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Namespace: b.namespace, Name: "lock-" + secret.Name}}))
		if err == nil {
			err = client.IgnoreNotFound(b.client.Delete(ctx, &secret, client.Preconditions{ResourceVersion: &secret.ResourceVersion}))
		}
		if err != nil {
			return fmt.Errorf("removing the empty state %s: %w", secret.Name, err)
		}
	}
	return nil
}

// holdsNoResource is false for what it cannot read, such as a state that is encrypted or in several parts.
func holdsNoResource(stored []byte) bool {
	reader, err := gzip.NewReader(bytes.NewReader(stored))
	if err != nil {
		return false
	}
	text, err := io.ReadAll(reader)
	var file struct{ Resources *[]json.RawMessage }
	return err == nil && json.Unmarshal(text, &file) == nil && file.Resources != nil && len(*file.Resources) == 0
}
