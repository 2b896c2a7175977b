package cliconfig

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/hashicorp/hcl"
	"github.com/hashicorp/hcl/hcl/ast"
	"github.com/hashicorp/hcl/hcl/parser"
	svchost "github.com/hashicorp/terraform-svchost"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/planewright/planewright/generator/internal/address"
)

// The files are in the first HCL, which allows what the second does not, such as quoted
// keys. Its errors can quote the text, which may be a token, so only their places are passed on.

// add reads one file. A later file wins.
func (c *Config) add(data []byte) error {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return err
	}
	// With old Mac line ends, a first comment would hide all the rest.
	root, err := parse([]byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))))
	if err != nil {
		return err
	}
	return errors.Join(
		eachNamed(root, "credentials", c.addCredentials), eachNamed(root, "credentials_helper", c.addHelper),
		eachNamed(root, "host", c.addHost), c.addInstallation(root),
	)
}

func parse(data []byte) (*ast.ObjectList, error) {
	// The library lets a cut-off JSON file pass.
	if text := bytes.TrimSpace(data); bytes.HasPrefix(text, []byte("{")) && !json.Valid(text) {
		return nil, errors.New("it is not valid JSON")
	}
	file, err := hcl.ParseBytes(data)
	if at, ok := errors.AsType[*parser.PosError](err); ok {
		return nil, fmt.Errorf("line %d, column %d is not valid HCL; a value needs double quotes, and a backslash in it must be doubled", at.Pos.Line, at.Pos.Column)
	} else if err != nil {
		return nil, errors.New("it is neither valid HCL nor a JSON object")
	}
	root, ok := file.Node.(*ast.ObjectList)
	if !ok {
		return nil, errors.New("it holds no settings")
	}
	return root, nil
}

// eachNamed visits what is in the blocks of a type: as `type "name" {…}`, as `type { name {…} }`, or in JSON.
func eachNamed(root *ast.ObjectList, blockType string, visit func(name string, body ast.Node) error) (err error) {
	for _, block := range root.Filter(blockType).Items {
		items := []*ast.ObjectItem{block}
		if object, ok := block.Val.(*ast.ObjectType); ok && len(block.Keys) == 0 {
			items = object.List.Items
		}
		for _, item := range items {
			if len(item.Keys) == 0 {
				return fmt.Errorf("%s must be a block", blockType)
			}
			body := item.Val
			if len(item.Keys) > 1 {
				// The library folds a JSON object that holds only objects into the keys.
				body = &ast.ObjectType{List: &ast.ObjectList{Items: []*ast.ObjectItem{{Keys: item.Keys[1:], Val: item.Val}}}}
			}
			name := fmt.Sprint(item.Keys[0].Token.Value())
			if failure := visit(name, body); failure != nil {
				err = errors.Join(err, fmt.Errorf("%s %q: %w", blockType, name, failure))
			}
		}
	}
	return err
}

// decode fills a struct from a block. form says what the block should be like.
func decode(into any, body ast.Node, form string) error {
	if _, isBlock := body.(*ast.ObjectType); !isBlock || hcl.DecodeObject(into, body) != nil {
		return fmt.Errorf("must be a block with %s", form)
	}
	return nil
}

func (c *Config) addCredentials(name string, body ast.Node) error {
	var block struct{ Token string }
	host, err := svchost.ForComparison(name)
	if err == nil {
		err = decode(&block, body, `token = "…"`)
	}
	c.tokens[host] = block.Token
	return err
}

func (c *Config) addHelper(name string, body ast.Node) error {
	var block struct{ Args []string }
	err := decode(&block, body, `args = ["…"]`)
	c.helper = &helper{name, block.Args}
	return err
}

func (c *Config) addHost(name string, body ast.Node) error {
	var block struct{ Services map[string]any }
	host, err := svchost.ForComparison(name)
	if err == nil {
		err = decode(&block, body, `services = {"providers.v1" = "…"}`)
	}
	c.Services[host] = block.Services
	return err
}

func (c *Config) addInstallation(root *ast.ObjectList) error {
	const blockType = "provider_installation"
	if len(root.Filter(blockType).Items) == 0 {
		return nil
	}
	if c.methods != nil {
		return fmt.Errorf("another file has a %s block already", blockType)
	}
	c.methods = []Method{}
	return eachNamed(root, blockType, c.addMethod)
}

func (c *Config) addMethod(name string, body ast.Node) error {
	// An override has no version and no checksum, so nothing of it could be locked.
	if name == "dev_overrides" {
		return nil
	}
	var block struct {
		Path, URL        string
		Include, Exclude []string
	}
	if err := decode(&block, body, "strings in path and url, and lists of strings in include and exclude"); err != nil {
		return err
	}
	m := Method{Kind: Kind(name)}
	switch m.Kind {
	case Direct, OCIMirror:
	case FilesystemMirror:
		if m.Location = block.Path; m.Location == "" {
			return errors.New("needs a path")
		}
	case NetworkMirror:
		m.Location = block.URL
		if u, err := url.Parse(m.Location); err != nil || u.Scheme != "https" || u.Host == "" {
			return errors.New("needs a url that starts with https://")
		}
	default:
		return fmt.Errorf("is none of %s, %s and %s", Direct, FilesystemMirror, NetworkMirror)
	}
	var includeErr, excludeErr error
	m.include, includeErr = parsePatterns(block.Include)
	m.exclude, excludeErr = parsePatterns(block.Exclude)
	c.methods = append(c.methods, m)
	return errors.Join(includeErr, excludeErr)
}

func parsePatterns(texts []string) (patterns []address.Pattern, err error) {
	for _, text := range texts {
		pattern, err := address.ParsePattern(text)
		if err != nil {
			return nil, err
		}
		patterns = append(patterns, pattern)
	}
	return patterns, nil
}
