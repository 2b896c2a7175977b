package harness

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/planewright/planewright/internal/testbed"
)

// Grant gives a user the rights that Crossplane grants to a provider that has
// these CRDs and the safe-start capability. It cannot delete its own kinds.
func (c *Cluster) Grant(name string, crds []*extv1.CustomResourceDefinition) error {
	role := &rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: name}, Rules: []rbacv1.PolicyRule{
		{APIGroups: []string{"", "coordination.k8s.io"}, Resources: []string{"secrets", "configmaps", "events", "leases"}, Verbs: []string{"*"}},
		{APIGroups: []string{extv1.GroupName}, Resources: []string{"customresourcedefinitions"}, Verbs: []string{"get", "list", "watch"}},
	}}
	for _, crd := range crds {
		group, plural := []string{crd.Spec.Group}, crd.Spec.Names.Plural
		role.Rules = append(role.Rules,
			rbacv1.PolicyRule{APIGroups: group, Resources: []string{plural, plural + "/status"}, Verbs: []string{"get", "list", "watch", "create", "update", "patch"}},
			rbacv1.PolicyRule{APIGroups: group, Resources: []string{plural + "/finalizers"}, Verbs: []string{"update"}},
		)
	}
	return c.bindRole(role)
}

// bindRole creates a role, and gives it to the user of its name.
func (c *Cluster) bindRole(role *rbacv1.ClusterRole) error {
	name := role.Name
	binding := &rbacv1.ClusterRoleBinding{
		ObjectMeta: role.ObjectMeta,
		RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: name},
		Subjects:   []rbacv1.Subject{{APIGroup: rbacv1.GroupName, Kind: rbacv1.UserKind, Name: name}},
	}
	return errors.Join(c.Client.Create(context.Background(), role), c.Client.Create(context.Background(), binding))
}

// account is who a provider's pods are to the API server.
type account struct {
	user   string
	client client.Client
	// unbound has the stretches of the proxy's log in which it had no role.
	unbound []stretch
}

type stretch struct{ from, to int }

func (a *account) isUnbound() bool {
	return len(a.unbound) > 0 && a.unbound[len(a.unbound)-1].to == math.MaxInt
}

// Unbind takes away all that Crossplane granted, as Crossplane does in an upgrade before the pod gets SIGTERM.
func (p *Provider) Unbind(t testing.TB) {
	t.Helper()
	p.requireOwn(t)
	testbed.Must(t, p.unbind())
}

func (p *Provider) unbind() error {
	// A request that is held has arrived already, and is refused when it goes on.
	log := p.API.Log()
	from := slices.IndexFunc(append(log, testbed.Exchange[Request]{}), func(e testbed.Exchange[Request]) bool { return e.Status == 0 })
	p.account.unbound = append(p.account.unbound, stretch{from, math.MaxInt})
	return errors.Join(p.Cluster.Client.Delete(context.Background(), &rbacv1.ClusterRoleBinding{ObjectMeta: metav1.ObjectMeta{Name: p.account.user}}),
		p.Cluster.Client.Delete(context.Background(), &rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: p.account.user}}), p.awaitRights(false))
}

// Bind grants the rights again, as Crossplane does when the Deployment of the next revision appears.
// A pod that still runs gets them too, as under a fixed ServiceAccount.
func (p *Provider) Bind(t testing.TB) {
	t.Helper()
	testbed.Must(t, p.bind())
	p.account.unbound[len(p.account.unbound)-1].to = len(p.API.Log())
}

func (p *Provider) bind() error {
	if err := p.Cluster.Grant(p.account.user, p.CRDs); err != nil {
		return err
	}
	return p.awaitRights(true)
}

// awaitRights waits for the authorizer, which learns of a change a moment after it is stored.
func (p *Provider) awaitRights(granted bool) (err error) {
	if eventually(func() bool {
		err = p.account.client.List(context.Background(), &corev1.ConfigMapList{}, client.Limit(1))
		return (granted && err == nil) || (!granted && kerrors.IsForbidden(err))
	}) {
		return nil
	}
	return errors.Join(fmt.Errorf("the rights of %s did not change", p.account.user), err)
}

// requireWithinRights fails the test if a request was forbidden while the provider had its role.
func (p *Provider) requireWithinRights(t testing.TB) {
	for i, e := range p.API.Log() {
		if e.Status == http.StatusForbidden && !slices.ContainsFunc(p.account.unbound, func(s stretch) bool { return s.from <= i && i < s.to }) {
			t.Errorf("the provider asked for more than Crossplane grants it: %s", e.Call)
			return
		}
	}
}
