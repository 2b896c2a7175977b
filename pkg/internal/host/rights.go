package host

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	authorizationv1 "k8s.io/api/authorization/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
)

const (
	roleRetry = time.Second
	// revisionVariable is set in every pod that Crossplane runs.
	revisionVariable = "REVISION_NAME"
)

var errUnbound = errors.New("it may watch neither CRDs nor its ProviderConfigs")

// awaitRole waits until the pod's role is bound, which Crossplane may do after the pod has started.
// That must precede the manager, which does not stop while one of its caches cannot be filled.
func (h *Host) awaitRole(ctx context.Context) (safeStart bool, _ error) {
	var logged string
	err := wait.PollUntilContextCancel(ctx, roleRetry, true, func(ctx context.Context) (bound bool, err error) {
		if safeStart, err = h.askForRole(ctx); err != nil && err.Error() != logged {
			logged = err.Error()
			h.Options.Logger.Info("Waiting for the provider's role to be bound", "error", err)
		}
		return err == nil, nil
	})
	return safeStart, err
}

// askForRole asks about CRDs last, so that a role that is bound meanwhile does not seem to lack them.
func (h *Host) askForRole(ctx context.Context) (safeStart bool, err error) {
	var bound bool
	for _, of := range h.ConfigKinds.Present() {
		configs, _ := meta.UnsafeGuessKindToResource(of.Config)
		if bound, err = h.mayWatch(ctx, configs.GroupResource()); err != nil {
			return false, err
		} else if bound {
			break
		}
	}
	safeStart, err = h.mayWatch(ctx, apiextensionsv1.Resource("customresourcedefinitions"))
	if err == nil && !bound && !safeStart {
		err = errUnbound
	}
	return safeStart, err
}

func (h *Host) mayWatch(ctx context.Context, what schema.GroupResource) (bool, error) {
	review := &authorizationv1.SelfSubjectAccessReview{Spec: authorizationv1.SelfSubjectAccessReviewSpec{
		ResourceAttributes: &authorizationv1.ResourceAttributes{Group: what.Group, Resource: what.Resource, Verb: "watch"},
	}}
	if err := h.Manager.GetClient().Create(ctx, review); err != nil {
		return false, fmt.Errorf("asking the API server for the right to watch %s: %w", what, err)
	}
	return review.Status.Allowed, nil
}

// warnOfUnsafeUpgrades warns if Crossplane runs the pod, and could take away its right to store results.
func (h *Host) warnOfUnsafeUpgrades(ctx context.Context) {
	if os.Getenv(revisionVariable) == "" {
		return
	}
	review := &authorizationv1.SelfSubjectRulesReview{Spec: authorizationv1.SelfSubjectRulesReviewSpec{Namespace: h.RecordNamespace}}
	if err := h.Manager.GetClient().Create(ctx, review); err != nil {
		h.Options.Logger.Info("Cannot tell whether an upgrade is safe", "error", err)
	} else if !outlastUpgrade(review.Status.ResourceRules) {
		h.Options.Logger.Info("An upgrade can lose the results of running operations, since Crossplane takes this pod's rights away first. "+
			"Apply the provider's install/runtime.yaml, and name its DeploymentRuntimeConfig in the Provider's spec.runtimeConfigRef", "recordNamespace", h.RecordNamespace)
	}
}

// outlastUpgrade reports whether rules other than Crossplane's let a pod write its records and its lease.
func outlastUpgrade(rules []authorizationv1.ResourceRule) bool {
	has := func(list []string, item string) bool {
		return slices.Contains(list, item) || slices.Contains(list, "*")
	}
	for group, resource := range map[string]string{"": "secrets", coordinationv1.GroupName: "leases"} {
		for _, verb := range []string{"get", "create", "update"} {
			if !slices.ContainsFunc(rules, func(r authorizationv1.ResourceRule) bool {
				return !isCrossplanes(r) && len(r.ResourceNames) == 0 && has(r.APIGroups, group) && has(r.Resources, resource) && has(r.Verbs, verb)
			}) {
				return false
			}
		}
	}
	return true
}

// isCrossplanes knows the rule by its content, since a review does not say which role a rule is from.
func isCrossplanes(r authorizationv1.ResourceRule) bool {
	return slices.Equal(r.Verbs, []string{"*"}) && slices.Equal(r.Resources, []string{"secrets", "configmaps", "events", "leases"})
}
