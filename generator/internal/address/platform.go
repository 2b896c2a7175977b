package address

import (
	"fmt"
	"regexp"
	"runtime"
	"strings"
)

// Platform is such as linux_amd64.
type Platform string

// The platforms that a package can be built for, and the one of this program.
const (
	LinuxAMD64 Platform = "linux_amd64"
	LinuxARM64 Platform = "linux_arm64"
	Here                = Platform(runtime.GOOS + "_" + runtime.GOARCH)
)

var platformForm = regexp.MustCompile(`^[a-z0-9]+[_/][a-z0-9]+$`)

// ParsePlatform reads Terraform's linux_amd64, or an image's linux/amd64.
func ParsePlatform(text string) (Platform, error) {
	if !platformForm.MatchString(text) {
		return "", fmt.Errorf("the platform %q must be such as linux/amd64", text)
	}
	return Platform(strings.Replace(text, "/", "_", 1)), nil
}

// UnmarshalText is ParsePlatform.
func (p *Platform) UnmarshalText(text []byte) (err error) {
	*p, err = ParsePlatform(string(text))
	return err
}

// Path returns the platform as linux/amd64.
func (p Platform) Path() string { return strings.Replace(string(p), "_", "/", 1) }
