package download

import (
	"errors"
	"net/url"
	"strings"
)

var errNoWebURL = errors.New("is no http or https URL")

// resolve returns the URL that a document at base refers to.
func resolve(base *url.URL, reference string) (string, error) {
	u, err := base.Parse(reference)
	if reference == "" || err != nil || (u.Scheme != "https" && u.Scheme != "http") {
		return "", errNoWebURL
	}
	return u.String(), nil
}

// shown leaves out the user and the query, since either can be a credential.
func shown(target string) string {
	u, err := url.Parse(target)
	if err != nil {
		return "a malformed URL"
	}
	return (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}).String()
}

// withoutURL returns the cause of a failed request, which unlike err quotes no URL.
func withoutURL(err *url.Error) error {
	if strings.Contains(err.Err.Error(), "Location header") {
		return errors.New("it redirects to a malformed URL")
	}
	return err.Err
}
