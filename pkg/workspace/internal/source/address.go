// Package source fetches remote modules, each with the credentials of its own run.
//
// go-getter reads the addresses, and downloads over HTTP. Its git, S3 and GCS clients
// take credentials from the whole process, so git is run here, and the CLI fetches the others.
package source

import (
	"cmp"
	"errors"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/go-getter/v2"
)

const shortestToken = 20

type transport int

const (
	overGit transport = iota
	overHTTP
	throughCLI
)

// Address is a module's address, taken apart.
type Address struct {
	// Package is what is fetched, and Subdir the module's folder in it, which may be a glob.
	Package, Subdir string
	transport       transport
}

var (
	inBucket = regexp.MustCompile(`^((s3|gcs)(::|://)|\w[\w.-]*\.(amazonaws|googleapis)\.com/)`)
	// userInfo matches the credentials in a URL, and parameter one of its query.
	userInfo  = regexp.MustCompile(`(\w+)://([^/?]+)@`)
	parameter = regexp.MustCompile(`[?&]([^=&]+)=([^&]+)`)

	publicParameters = []string{"ref", "depth", "archive", "checksum", "region", "version"}

	errNotRemote = errors.New("it must be the address of a git repository, an archive over HTTP, or an S3 or GCS bucket, and not of a file")
)

// Parse refuses an address in the pod's own file system.
func Parse(text string) (a Address, _ error) {
	a.Package, a.Subdir = getter.SourceDirSubdir(strings.TrimSpace(text))
	// The detectors of short addresses would take a query for a folder.
	place, _, _ := strings.Cut(a.Package, "?")
	asGit, asHTTP := &getter.Request{Src: place}, &getter.Request{Src: a.Package}
	if inBucket.MatchString(a.Package) {
		a.transport = throughCLI
		return a, nil
	}
	switch isGit, err := getter.Detect(asGit, newGit(Fetcher{})); {
	case err != nil:
		return a, err
	case isGit:
		// A short address may have had a folder in it.
		repository, folder := getter.SourceDirSubdir(asGit.Src + a.Package[len(place):])
		a.Package, a.Subdir = "git::"+repository, path.Join(folder, a.Subdir)
		_, err := parseRepository(repository)
		return a, err
	}
	if isHTTP, err := getter.Detect(asHTTP, &getter.HttpGetter{}); err != nil || !isHTTP {
		return a, cmp.Or(err, errNotRemote)
	}
	a.transport = overHTTP
	return a, nil
}

// Secrets returns what in an address may be a credential.
func Secrets(address string) (secrets []string) {
	for _, found := range userInfo.FindAllStringSubmatch(address, -1) {
		name, password, _ := strings.Cut(found[2], ":")
		// A token often stands in the place of the name.
		if secrets = append(secrets, password); found[1] != "ssh" && (password == "" || len(name) >= shortestToken) {
			secrets = append(secrets, name)
		}
	}
	for _, found := range parameter.FindAllStringSubmatch(address, -1) {
		if !slices.Contains(publicParameters, found[1]) {
			secrets = append(secrets, found[2])
		}
	}
	for _, secret := range secrets {
		if plain, err := url.PathUnescape(secret); err == nil && plain != secret {
			secrets = append(secrets, plain)
		}
	}
	return secrets
}
