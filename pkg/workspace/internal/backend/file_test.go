package backend

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/planewright/planewright/internal/testbed"
)

var (
	owner   = client.ObjectKey{Namespace: "team", Name: "db"}
	errDown = errors.New("the API server is down")
)

func newStore() Store { return Store{Client: fake.NewClientBuilder().Build(), Namespace: "records"} }

// noise takes that many Secrets.
func noise(seed byte, secrets int) []byte {
	content := make([]byte, (secrets-1)*partSize+100)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(content) // It does not fail.
	return content
}

// failingFrom fails each write from the nth on. With taken, the nth takes effect all the same.
func failingFrom(s Store, n *int, taken bool) Store {
	write := func(send func() error) error {
		switch *n--; {
		case *n > 0:
			return send()
		case *n == 0 && taken:
			return errors.Join(send(), errDown)
		default:
			return errDown
		}
	}
	s.Client = interceptor.NewClient(s.Client.(client.WithWatch), interceptor.Funcs{
		Create: func(ctx context.Context, c client.WithWatch, o client.Object, _ ...client.CreateOption) error {
			return write(func() error { return c.Create(ctx, o) })
		},
		Update: func(ctx context.Context, c client.WithWatch, o client.Object, _ ...client.UpdateOption) error {
			return write(func() error { return c.Update(ctx, o) })
		},
		Delete: func(ctx context.Context, c client.WithWatch, o client.Object, _ ...client.DeleteOption) error {
			return write(func() error { return c.Delete(ctx, o) })
		},
	})
	return s
}

func read(t *testing.T, s State) []byte {
	t.Helper()
	content, err := s.Read(t.Context())
	testbed.Must(t, err)
	return content
}

func secretsIn(t *testing.T, s Store) []corev1.Secret {
	var list corev1.SecretList
	testbed.Must(t, s.Client.List(t.Context(), &list))
	return list.Items
}

func TestAWriteThatIsCutShortLeavesAWholeFileAndCanBeRepeated(t *testing.T) {
	// The write makes two parts, changes the head, and removes a part.
	const headWrite, writes = 3, 4
	old, next, last := noise(1, 2), noise(2, 3), noise(3, 1)
	for at := 1; at <= writes; at++ {
		for _, taken := range []bool{false, true} {
			t.Run(fmt.Sprint(at, taken), func(t *testing.T) {
				s, left := newStore(), at
				testbed.Must(t, s.State(owner, "w").Write(t.Context(), old))
				writer := failingFrom(s, &left, taken).State(owner, "w")
				read(t, writer)
				if err := writer.Write(t.Context(), next); (err == nil) != (at > headWrite) {
					t.Fatalf("got %v", err)
				}
				want := old
				if at > headWrite || (at == headWrite && taken) {
					want = next
				}
				if !bytes.Equal(read(t, s.State(owner, "w")), want) {
					t.Error("it holds the wrong version")
				}
				left = 100
				for _, content := range [][]byte{next, last} {
					if testbed.Must(t, writer.Write(t.Context(), content)); !bytes.Equal(read(t, s.State(owner, "w")), content) {
						t.Error("a later write is not read back")
					}
				}
				if n := len(secretsIn(t, s)); n != 1 {
					t.Errorf("%d Secrets are left", n)
				}
			})
		}
	}
}

func TestAWriteNeverReplacesAnothers(t *testing.T) {
	s := newStore()
	ours, theirs := s.State(owner, "w"), s.State(owner, "w")
	read(t, ours)
	testbed.Must(t, theirs.Write(t.Context(), []byte("theirs")))
	if err := ours.Write(t.Context(), []byte("ours")); !errors.Is(err, errChanged) || string(read(t, theirs)) != "theirs" {
		t.Errorf("got %v", err)
	}
}

func TestEachLayoutOfAStateOpensWholeOrNotAtAll(t *testing.T) {
	const head = "tfstate-w-pw0a6bfbf593abbb074110faf2"
	for layout, c := range map[string]struct {
		names       []string
		annotations map[string]string
	}{
		"one Secret":        {names: []string{head}},
		"Terraform's parts": {names: []string{head, head + "-part-1", head + "-part-2"}},
		"our parts":         {[]string{head, "z", "a"}, map[string]string{"planewright.io/parts": "z a"}},
	} {
		s, content := newStore(), noise(1, len(c.names))
		packed := pack(content)
		var secret *corev1.Secret
		for i, name := range c.names {
			secret = &corev1.Secret{
				ObjectMeta: metav1.ObjectMeta{Namespace: "records", Name: name, Annotations: c.annotations},
				Data:       map[string][]byte{"tfstate": packed[i<<20 : min(len(packed), (i+1)<<20)]},
			}
			testbed.Must(t, s.Client.Create(t.Context(), secret))
		}
		if !bytes.Equal(read(t, s.State(owner, "w")), content) {
			t.Errorf("%s: it is not read back", layout)
		}
		testbed.Must(t, s.Client.Delete(t.Context(), secret))
		if _, err := s.State(owner, "w").Read(t.Context()); errors.Is(err, ErrDamaged) != (len(c.names) > 1) {
			t.Errorf("%s, without its last Secret: got %v", layout, err)
		}
	}
}
