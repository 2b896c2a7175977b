package controller

import (
	"encoding/json"
	"regexp"
	"strings"

	"github.com/planewright/planewright/pkg/workspace/internal/source"
)

// minSecret spares messages the masking of values such as "1" and "no".
const minSecret = 4

var (
	// assignment matches a name and its value in JSON, HCL, YAML and INI files, or a quoted text by itself.
	assignment  = regexp.MustCompile(`(?:"?([\w.-]+)"?[ \t]*[=:][ \t]*)?("(?:[^"\\\n]|\\.)*")[ \t]*([=:]?)|([\w.-]+)[ \t]*[=:][ \t]*'?([^\s"'{\[<][^\r\n']*)`)
	looksSecret = regexp.MustCompile(`(?i)secret(_key)?$|password|token|access_key|credential|conn_str`)
)

// valuesIn returns the values in a file of any of the usual formats, since an error
// may quote one by itself. With a filter, it returns those whose names match.
func valuesIn(file string, names *regexp.Regexp) []string {
	values := source.Secrets(file)
	for _, found := range assignment.FindAllStringSubmatch(file, -1) {
		name, value, isName := found[1]+found[4], strings.TrimSpace(found[5]), found[3] != ""
		if found[2] != "" && json.Unmarshal([]byte(found[2]), &value) != nil {
			value = strings.Trim(found[2], `"`)
		}
		if !isName && len(value) >= minSecret && value != "true" && value != "false" && (names == nil || names.MatchString(name)) {
			values = append(values, value)
		}
	}
	return values
}
