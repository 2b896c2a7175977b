package record

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/planewright/planewright/internal/testbed"
)

func stored(t *testing.T, plain string) []byte {
	t.Helper()
	data, err := Compress([]byte(plain))
	testbed.Must(t, err)
	return data
}

func TestEachFormatOpensWhole(t *testing.T) {
	for _, file := range []string{"format1.json", "format1-title.json", "format2-rescued.json", "format2.json"} {
		t.Run(file, func(t *testing.T) { opensWhole(t, file) })
	}
}

func opensWhole(t *testing.T, file string) {
	t.Helper()
	fixture, err := os.ReadFile("testdata/" + file)
	testbed.Must(t, err)
	record, err := Decode(stored(t, string(fixture)))
	testbed.Must(t, err)
	again, err := Marshal(*record)
	testbed.Must(t, err)
	var want bytes.Buffer
	testbed.Must(t, json.Compact(&want, fixture))
	if string(again) != want.String() {
		t.Errorf("got  %s\nwant %s", again, &want)
	}
}

func TestWhatIsNoRecordOfThisRelease(t *testing.T) {
	whole := stored(t, `{"format": 1, "externalName": "a-secret"}`)
	for name, c := range map[string]struct {
		data []byte
		want error
	}{
		"empty":          {nil, ErrCorrupt},
		"cut short":      {whole[:len(whole)-3], ErrCorrupt},
		"no format":      {stored(t, `{}`), ErrCorrupt},
		"a wrong type":   {stored(t, `{"format": 1, "created": "a-secret"}`), ErrCorrupt},
		"a later format": {stored(t, `{"format": 3, "uid": ["a-secret"]}`), ErrNewerFormat},
	} {
		if _, err := Decode(c.data); !errors.Is(err, c.want) || strings.Contains(err.Error(), "a-secret") {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}

// The first release reads a record of format 1, and would forget a retired object.
func TestOnlyARecordWithARetiredObjectHasFormat2(t *testing.T) {
	r := Record{ExternalName: "old"}
	for _, step := range []struct {
		do   func()
		want string
	}{{func() {}, `{"format":1,`}, {r.Retire, `{"format":2,`}, {func() { r.DropRetired(false) }, `{"format":1,`}} {
		step.do()
		if plain, err := Marshal(r); err != nil || !strings.HasPrefix(string(plain), step.want) {
			t.Errorf("got %s and %v, want %s", plain, err, step.want)
		}
	}
}

func TestLeaksKeepTheFirstTimeAndTheLatest(t *testing.T) {
	var leaks Leaks
	for second := range int64(50) {
		leaks = leaks.with(time.Unix(second, 0))
	}
	if times := leaks.Times; leaks.Count != 50 || len(times) != 2 || times[0].Unix() != 0 || times[1].Unix() != 49 {
		t.Errorf("got %+v", leaks)
	}
}
