package mask

import (
	"errors"
	"io"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/planewright/planewright/internal/schematest"
)

func TestText(t *testing.T) {
	const pem = "-----BEGIN KEY-----\nMIIEvQIBADANBg\n-----END KEY-----\n"
	for name, c := range map[string]struct {
		secrets    Secrets
		text, want string
	}{
		"every time":            {Secrets{"hunter2"}, "hunter2 is not xhunter2x", "# is not x#x"},
		"saved with a new line": {Secrets{"hunter2\r\n"}, `bad password "hunter2"`, `bad password "#"`},
		"in JSON":               {Secrets{`a"b<c`}, `{"p":"a\"b\u003cc"}`, `{"p":"#"}`},
		"quoted by Go":          {Secrets{"a\"b\x01c"}, `"a\"b\x01c"`, `"#"`},
		"in a query":            {Secrets{"a b&c/d"}, "?p=a+b%26c%2Fd&q", "?p=#&q"},
		"in a path":             {Secrets{"a b&c/d"}, "/a%20b&c%2Fd/", "/#/"},
		"as a URL's password":   {Secrets{"p@ss;w0rd$"}, "db://me:p%40ss;w0rd$@host", "db://me:#@host"},
		"in base64":             {Secrets{"hunter2"}, "Basic aHVudGVyMg==", "Basic #=="},
		"line by line":          {Secrets{pem}, "line 2: MIIEvQIBADANBg is bad", "line 2: # is bad"},
		"overlapping":           {Secrets{"abcdef", "defghi"}, "<abcdefghi>", "<#>"},
		"one inside another":    {Secrets{"cdef", "abcdefgh"}, "<abcdefgh>", "<#>"},
		"short, as a word only": {Secrets{"a", "42"}, "a bad pin 42, not 421 or äa", "# bad pin #, not 421 or äa"},
		"blank":                 {Secrets{"", " \n"}, "as it was", "as it was"},
	} {
		if got, want := c.secrets.Text(c.text), strings.ReplaceAll(c.want, "#", Placeholder); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestNoPartOfASecretIsLeft(t *testing.T) {
	schematest.Check(t, func(t *rapid.T) {
		secrets := Secrets(rapid.SliceOfN(rapid.StringMatching(`[XY]{4,6}`), 1, 3).Draw(t, "secrets"))
		parts := rapid.SliceOf(rapid.SampledFrom(append([]string{" ", "word"}, secrets...))).Draw(t, "parts")
		text := strings.Join(parts, "")
		got := strings.ReplaceAll(secrets.Text(text), Placeholder, "")
		if want := strings.NewReplacer("X", "", "Y", "").Replace(text); got != want {
			t.Fatalf("%q leaves %q, want %q", text, got, want)
		}
	})
}

func TestErrorKeepsNoWayToTheOriginal(t *testing.T) {
	secrets := Secrets{"unexpected"}
	if err := secrets.Error(io.ErrUnexpectedEOF); err.Error() != Placeholder+" EOF" || errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("got %#v", err)
	}
	if err := secrets.Error(nil); err != nil {
		t.Errorf("got %v for no error", err)
	}
}

func TestWithin(t *testing.T) {
	secrets := Secrets{"admin", "a/b c", "pw", "1", "", "p@ssw0rd!\n", "-----BEGIN KEY-----\nMIIEvQIBADANBg"}
	for value, want := range map[string]bool{
		"db://me:p@ssw0rd!@host":     true,
		"db://me:p%40ssw0rd%21@host": true,
		"administrator":              false,
		"admin":                      true,
		"a%2Fb%20c":                  true,
		"db://me:pw@host":            true,
		"pwd":                        false,
		"1":                          true,
		"us-east-1":                  false,
		"":                           false,
		"-----BEGIN KEY-----\nother": false,
	} {
		if got := secrets.Within(value); got != want {
			t.Errorf("%q: got %v", value, got)
		}
	}
}

func TestAShortSecretTakesNoNameAway(t *testing.T) {
	secrets := Secrets{"aws", "p@ssw0rd!"}
	for name, want := range map[string]bool{"arn:aws:iam": false, "aws": true, "me:p@ssw0rd!": true} {
		if got := secrets.Betrays(name); got != want {
			t.Errorf("%q: got %v", name, got)
		}
	}
}
