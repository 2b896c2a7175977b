package testbed

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
)

// AWSCall is a request to the emulator.
type AWSCall struct {
	// Action is such as CreateRole. For a REST API such as S3's, it is the method, the path and the query: PUT /logs?policy=.
	Action string
	Body   string
}

// IsWrite reports whether the call may change something.
func (c AWSCall) IsWrite() bool {
	return !slices.ContainsFunc([]string{"Get", "List", "Describe", "GET ", "HEAD "}, func(read string) bool { return strings.HasPrefix(c.Action, read) })
}

// Proxy starts a proxy in front of the emulator, which stops with the test.
func (m *Moto) Proxy(t testing.TB) *Proxy[AWSCall] {
	t.Helper()
	target, err := url.Parse(m.URL)
	Must(t, err)
	p := StartProxy(target, &http.Transport{DisableKeepAlives: true}, func(r *http.Request) AWSCall {
		body, _ := io.ReadAll(r.Body) // a short body fails on its way to the emulator
		r.Body = io.NopCloser(bytes.NewReader(body))
		if _, action, ok := strings.Cut(r.Header.Get("X-Amz-Target"), "."); ok {
			return AWSCall{Action: action, Body: string(body)}
		}
		form, _ := url.ParseQuery(string(body))
		return AWSCall{Action: cmp.Or(form.Get("Action"), r.Method+" "+r.URL.RequestURI()), Body: string(body)}
	})
	t.Cleanup(p.Close)
	return p
}

// InRegion is the same emulator, with Query and JSON acting in another region than us-east-1.
func (m *Moto) InRegion(region string) *Moto {
	there := *m
	there.region = region
	return &there
}

// InAccount is the same emulator, with Query and JSON acting in another account. The
// aws provider gets there by assuming any role of that account.
func (m *Moto) InAccount(id string) *Moto {
	there := *m
	there.account = id
	return &there
}

// Query calls an action of iam, ec2 or elasticloadbalancing as an outsider would. Parameters are name=value.
func (m *Moto) Query(t testing.TB, service, action string, parameters ...string) Element {
	t.Helper()
	form := url.Values{"Action": {action}, "Version": {map[string]string{"iam": "2010-05-08", "ec2": "2016-11-15", "elasticloadbalancing": "2015-12-01"}[service]}}
	for _, parameter := range parameters {
		name, value, _ := strings.Cut(parameter, "=")
		form.Add(name, value)
	}
	var root Element
	Must(t, xml.Unmarshal(m.send(t, service, http.MethodPost, "", form.Encode(), http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}), &root))
	return root
}

// JSON calls an action of a JSON API, such as AmazonSSM.GetParameter of ssm.
func (m *Moto) JSON(t testing.TB, service, target, body string) []byte {
	t.Helper()
	return m.send(t, service, http.MethodPost, "", body, http.Header{"Content-Type": {"application/x-amz-json-1.1"}, "X-Amz-Target": {target}})
}

// S3 calls that API, as in PUT and /logs?versioning.
func (m *Moto) S3(t testing.TB, method, path, body string) string {
	t.Helper()
	return string(m.send(t, "s3", method, path, body, http.Header{"Content-Type": {"application/xml"}}))
}

func (m *Moto) send(t testing.TB, service, method, path, body string, header http.Header) []byte {
	t.Helper()
	request, err := http.NewRequest(method, m.URL+path, strings.NewReader(body))
	Must(t, err)
	request.Header = header
	// The emulator takes the service and region from here, and checks no signature.
	header.Set("Authorization", "AWS4-HMAC-SHA256 Credential=test/20260101/"+m.region+"/"+service+"/aws4_request, SignedHeaders=host, Signature=0")
	header.Set("X-Moto-Account-Id", m.account)
	response, err := http.DefaultClient.Do(request)
	Must(t, err)
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	Must(t, err)
	if response.StatusCode != http.StatusOK {
		log := m.log.String()
		t.Fatalf("%s %s: %s\n%s\nThe emulator's log ends:\n%s", service, body, response.Status, reply, log[max(0, len(log)-2000):])
	}
	return reply
}

// Element is an element of an XML reply.
type Element struct {
	XMLName  xml.Name
	Text     string    `xml:",chardata"`
	Children []Element `xml:",any"`
}

// All finds the elements at a path of names. Each step may go down any number
// of levels, and stops at the first that has the name.
func (e Element) All(path ...string) []Element {
	if len(path) == 0 {
		return []Element{e}
	}
	var found []Element
	for _, child := range e.Children {
		if child.XMLName.Local == path[0] {
			found = append(found, child.All(path[1:]...)...)
		} else {
			found = append(found, child.All(path...)...)
		}
	}
	return found
}

// Texts is the text of All, sorted.
func (e Element) Texts(path ...string) []string {
	var texts []string
	for _, found := range e.All(path...) {
		texts = append(texts, found.Text)
	}
	slices.Sort(texts)
	return texts
}
