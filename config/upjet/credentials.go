package upjet

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Credentials returns the JSON object that a ProviderConfig's spec.credentials leads to, as in
// upjet's provider template. It is empty for the sources None and InjectedIdentity. A namespaced
// config can only read a Secret, and gets that of its own namespace.
func Credentials(ctx context.Context, reader client.Reader, config resource.ProviderConfig) (map[string]any, error) {
	var from struct {
		Source xpv2.CredentialsSource `json:"source"`
		xpv2.CommonCredentialSelectors
	}
	paved, err := fieldpath.PaveObject(config)
	if err == nil {
		err = paved.GetValueInto("spec.credentials", &from)
	}
	if err != nil {
		return nil, fmt.Errorf("reading spec.credentials: %w", err)
	}
	credentials := map[string]any{}
	if from.Source == xpv2.CredentialsSourceNone || from.Source == xpv2.CredentialsSourceInjectedIdentity {
		return credentials, nil
	}
	if from.Source != xpv2.CredentialsSourceSecret && config.GetNamespace() != "" {
		return nil, fmt.Errorf("a namespaced ProviderConfig cannot use the source %s, which would give it the provider's own credentials; use a Secret, or a ClusterProviderConfig", from.Source)
	}
	if from.SecretRef != nil && config.GetNamespace() != "" {
		from.SecretRef.Namespace = config.GetNamespace()
	}
	text, err := resource.CommonCredentialExtractor(ctx, from.Source, onlyGets{reader: reader}, from.CommonCredentialSelectors)
	if err != nil {
		return nil, fmt.Errorf("reading the credentials: %w", err)
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	// The decoder's own errors quote the input.
	if decoder.UseNumber(); decoder.Decode(&credentials) != nil {
		return nil, errors.New("the credentials are missing, or are not a JSON object")
	}
	return credentials, nil
}

// onlyGets is a client for Crossplane's extractor, which calls nothing else.
type onlyGets struct {
	client.Client
	reader client.Reader
}

func (c onlyGets) Get(ctx context.Context, key client.ObjectKey, object client.Object, options ...client.GetOption) error {
	return c.reader.Get(ctx, key, object, options...)
}
