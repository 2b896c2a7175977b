package origin

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/armor"
	"github.com/ProtonMail/go-crypto/openpgp/packet"

	"github.com/planewright/planewright/internal/testbed"
)

// Publisher has a signing key.
type Publisher struct {
	// Key is the public key that the registry lists, in ASCII armour.
	Key, Fingerprint string

	entity *openpgp.Entity
	config *packet.Config
}

// NewPublisher makes a key. It signs a day ago, when even an expired one was valid.
func NewPublisher(t testing.TB, expired bool) *Publisher {
	t.Helper()
	then := time.Now().Add(-24 * time.Hour)
	config := &packet.Config{Algorithm: packet.PubKeyAlgoEdDSA, Time: func() time.Time { return then }}
	if expired {
		config.KeyLifetimeSecs = 3600
	}
	entity, err := openpgp.NewEntity("Publisher", "", "publisher@example.org", config)
	testbed.Must(t, err)
	var key strings.Builder
	armoured, err := armor.Encode(&key, openpgp.PublicKeyType, nil)
	testbed.Must(t, err)
	testbed.Must(t, errors.Join(entity.Serialize(armoured), armoured.Close()))
	return &Publisher{Key: key.String(), Fingerprint: fmt.Sprintf("%X", entity.PrimaryKey.Fingerprint), entity: entity, config: config}
}

func (p *Publisher) sign(w io.Writer, text []byte) error {
	return openpgp.DetachSign(w, p.entity, bytes.NewReader(text), p.config)
}
