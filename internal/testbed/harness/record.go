package harness

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/internal/testbed"
)

// RecordKey is the entry of a record's Secret that holds it, as compressed JSON.
const RecordKey = "record.json.gz"

// Records lists the Secrets of all the provider's records.
func (s *Scope) Records() []corev1.Secret {
	s.T.Helper()
	var list corev1.SecretList
	testbed.Must(s.T, s.Client.List(context.Background(), &list,
		client.InNamespace(s.Provider.Namespace), client.MatchingLabels{"planewright.io/record": "true"}))
	return list.Items
}

// RecordSecret is the Secret of the object's record, or nil if there is none.
func (o *Object) RecordSecret() *corev1.Secret {
	o.scope.T.Helper()
	for _, secret := range o.scope.Records() {
		if secret.Annotations["planewright.io/resource"] == o.GVK.GroupKind().String()+"/"+o.ObjectKey.String() {
			return &secret
		}
	}
	return nil
}

// Record is the object's record as a JSON object, or nil if there is none.
func (o *Object) Record() map[string]any {
	o.scope.T.Helper()
	secret := o.RecordSecret()
	if secret == nil {
		return nil
	}
	plain, err := gzip.NewReader(bytes.NewReader(secret.Data[RecordKey]))
	mustFor(o, err)
	var record map[string]any
	decoder := json.NewDecoder(plain)
	decoder.UseNumber()
	mustFor(o, decoder.Decode(&record))
	return record
}

// PutRecord replaces the content of the object's record.
func (o *Object) PutRecord(record map[string]any) {
	o.scope.T.Helper()
	secret := o.RecordSecret()
	if secret == nil {
		o.scope.T.Fatalf("%s has no record", o)
		return
	}
	var stored bytes.Buffer
	w := gzip.NewWriter(&stored)
	mustFor(o, errors.Join(json.NewEncoder(w).Encode(record), w.Close()))
	secret.Data[RecordKey] = stored.Bytes()
	mustFor(o, o.scope.Client.Update(context.Background(), secret))
}
