package harness

import (
	"context"
	"encoding/json"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"

	admissionv1 "k8s.io/api/admission/v1"
	registrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/internal/testbed"
)

// Vanish makes an object that was applied paused go with its finalizer on. An admission webhook holds a
// DELETE that has seen no finalizer, while the pause ends and until meanwhile returns, for at most 30 seconds.
func (o *Object) Vanish(meanwhile func()) {
	o.scope.T.Helper()
	var active atomic.Bool
	reached, released := make(chan struct{}), make(chan struct{})
	reach, release := sync.OnceFunc(func() { close(reached) }), sync.OnceFunc(func() { close(released) })
	defer o.scope.admitDeletes(func(request *admissionv1.AdmissionRequest) {
		if active.Store(true); request.Name == o.Name && !*request.DryRun {
			reach()
			<-released
		}
	})()
	defer release()
	o.WaitFor("the API server to call the webhook", func() bool {
		mustFor(o, o.scope.Client.Delete(context.Background(), stubOf(o), client.DryRunAll))
		return active.Load()
	})

	deleted := make(chan error, 1)
	go func() { deleted <- o.scope.Client.Delete(context.Background(), stubOf(o)) }()
	o.scope.Await("the DELETE", reached)
	o.Annotate("crossplane.io/paused", "")
	o.WaitFor("the finalizer", func() bool { return len(o.Get().GetFinalizers()) > 0 })
	meanwhile()
	release()
	mustFor(o, <-deleted)
	if o.Exists() {
		o.scope.T.Fatalf("the API server has kept %s for its finalizer", o)
	}
}

// admitDeletes lets each DELETE in the namespace pass once see has returned.
func (s *Scope) admitDeletes(see func(*admissionv1.AdmissionRequest)) (stop func()) {
	s.T.Helper()
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var review admissionv1.AdmissionReview
		if err := json.NewDecoder(r.Body).Decode(&review); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		see(review.Request)
		review.Request, review.Response = nil, &admissionv1.AdmissionResponse{UID: review.Request.UID, Allowed: true}
		_ = json.NewEncoder(w).Encode(review) // The API server may have stopped waiting.
	}))
	s.T.Cleanup(server.Close)
	config := &registrationv1.ValidatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{GenerateName: s.Namespace + "-"},
		Webhooks: []registrationv1.ValidatingWebhook{{
			Name: "deletes.testbed.planewright.io",
			ClientConfig: registrationv1.WebhookClientConfig{
				URL: &server.URL, CABundle: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}),
			},
			Rules: []registrationv1.RuleWithOperations{{
				Operations: []registrationv1.OperationType{registrationv1.Delete},
				Rule:       registrationv1.Rule{APIGroups: []string{"*"}, APIVersions: []string{"*"}, Resources: []string{"*"}, Scope: new(registrationv1.NamespacedScope)},
			}},
			NamespaceSelector:       &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: s.Namespace}},
			FailurePolicy:           new(registrationv1.Ignore),
			SideEffects:             new(registrationv1.SideEffectClassNone),
			TimeoutSeconds:          new(int32(30)),
			AdmissionReviewVersions: []string{"v1"},
		}},
	}
	testbed.Must(s.T, s.Client.Create(context.Background(), config))
	return func() { testbed.Must(s.T, s.Client.Delete(context.Background(), config)) }
}
