package migrate

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/iancoleman/strcase"

	"github.com/planewright/planewright/config"
	"github.com/planewright/planewright/internal/inherited"
)

// extractor is one that the old repo defines. upjet has it as the text of a call.
type extractor struct {
	call
	// dir is the folder of its package, and key its name in a configuration.
	dir, key string
}

var callText = regexp.MustCompile(`^([\w./-]+)\.([A-Z]\w*\(.*\))$`)

// extractorsIn returns the repo's own extractors that some packages name, sorted by key.
func (r *oldRepo) extractorsIn(dirs []string) []extractor {
	mentions := map[string]int{}
	for _, dir := range dirs {
		for _, f := range r.packages[dir] {
			each(f.File, func(name *ast.Ident) { mentions[name.Name]++ })
		}
	}
	found := map[string]extractor{}
	for _, dir := range slices.Sorted(slices.Values(dirs)) {
		for _, text := range textsIn(r.packages[dir], func(name string) bool { return mentions[name] > 1 }) {
			if e, ok := r.parseExtractor(text); ok && found[e.key].key == "" {
				found[e.key] = e
			}
		}
	}
	return slices.SortedFunc(maps.Values(found), func(a, b extractor) int { return strings.Compare(a.key, b.key) })
}

func (r *oldRepo) parseExtractor(text string) (_ extractor, ok bool) {
	match := callText.FindStringSubmatch(text)
	if match == nil {
		return extractor{}, false
	}
	dir, isOwn := r.folderOf(match[1])
	parsed, _ := parser.ParseExpr(match[2]) // What is no call is no extractor.
	called, isCall := parsed.(*ast.CallExpr)
	if !isOwn || !isCall {
		return extractor{}, false
	}
	name, isPlain := called.Fun.(*ast.Ident)
	if !isPlain {
		return extractor{}, false
	}
	c := literalCall(match[1], name.Name, called.Args)
	if c == nil {
		return extractor{}, false
	}
	return extractor{*c, dir, inherited.ShortCall(text)}, true
}

// textsIn returns the constant strings of a package, but for those of declarations that are not used.
func textsIn(files []*goFile, isUsed func(name string) bool) (texts []string) {
	declared := map[string]ast.Expr{}
	for _, f := range files {
		each(f.File, func(spec *ast.ValueSpec) {
			for i := range min(len(spec.Names), len(spec.Values)) {
				declared[spec.Names[i].Name] = spec.Values[i]
			}
		})
	}
	for _, f := range files {
		ast.Inspect(f.File, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.ValueSpec:
				return slices.ContainsFunc(node.Names, func(name *ast.Ident) bool { return isUsed(name.Name) })
			case *ast.BasicLit, *ast.BinaryExpr:
				if text, ok := fold(node, declared, maxDepth); ok {
					texts = append(texts, text)
				}
			}
			return true
		})
	}
	return texts
}

// maxDepth ends a search through declarations that refer to each other.
const maxDepth = 10

func fold(e ast.Node, declared map[string]ast.Expr, depth int) (text string, ok bool) {
	switch e := e.(type) {
	case *ast.BasicLit:
		text, err := strconv.Unquote(e.Value)
		return text, err == nil && e.Kind == token.STRING
	case *ast.BinaryExpr:
		left, isLeft := fold(e.X, declared, depth)
		right, isRight := fold(e.Y, declared, depth)
		return left + right, isLeft && isRight && e.Op == token.ADD
	case *ast.Ident:
		if depth > 0 {
			return fold(declared[e.Name], declared, depth-1)
		}
	}
	return "", false
}

// sortExtractors maps those that only read a field to its attribute, and returns the others.
func (m *Migration) sortExtractors(all []extractor) (functions []extractor) {
	m.Attributes = map[string]config.Extractor{}
	for _, e := range all {
		files := m.old.packages[e.dir]
		if declared, _ := function(files, named(e.name)); declared == nil {
			continue
		}
		if attribute := attributeReadBy(files, e.name, maxDepth); attribute != "" {
			m.Attributes[e.key] = config.Extractor{Attribute: attribute}
			continue
		}
		functions = append(functions, e)
		if use := typedUse(files, e.name, map[string]bool{}); use != "" {
			m.typed = append(m.typed, typedExtractor{e, use})
		} else {
			m.Functions = append(m.Functions, e.key)
		}
	}
	return functions
}

// typedExtractor needs upjet's Go types, which it uses through a function or method of some name.
type typedExtractor struct {
	extractor
	use string
}

// typedUse returns such a name from a function, or from those of its package that it calls.
func typedUse(files []*goFile, name string, seen map[string]bool) (use string) {
	declared, _ := function(files, named(name))
	if declared == nil || seen[name] {
		return ""
	}
	seen[name] = true
	each(declared, func(id *ast.Ident) {
		if slices.Contains([]string{"GetObservation", "GetParameters", "ExtractParamPath"}, id.Name) {
			use = cmp.Or(use, id.Name)
		}
		use = cmp.Or(use, typedUse(files, id.Name, seen))
	})
	return use
}

// plainReader matches the tokens of a function that returns a top-level field of the status as it is. A name
// with a digit is left out, since it does not tell its Terraform name.
var plainReader = regexp.MustCompile(`^func \( \w+ [\w. ]+ \) string \{ ` +
	`(\w+) , \w+ := \w+ \. PaveObject \( \w+ \) ` + givesUp +
	`(\w+) , \w+ := (\w+) \. GetString \( "status\.atProvider\.([a-zA-Z]+)" \) (?:` + givesUp + `)?` +
	`return (\w+) \} $`)

const givesUp = `if \w+ != nil \{ return "" \} `

// attributeReadBy returns the attribute that an extractor reads, if it does nothing else.
func attributeReadBy(files []*goFile, name string, depth int) string {
	declared, f := function(files, named(name))
	if declared == nil || depth == 0 || len(declared.Body.List) != 1 || declared.Type.Params.NumFields() > 0 {
		return ""
	}
	only, ok := declared.Body.List[0].(*ast.ReturnStmt)
	if !ok || len(only.Results) != 1 {
		return ""
	}
	switch result := only.Results[0].(type) {
	case *ast.CallExpr:
		if other, ok := result.Fun.(*ast.Ident); ok {
			return attributeReadBy(files, other.Name, depth-1)
		}
	case *ast.FuncLit:
		match := plainReader.FindStringSubmatch(tokensOf(f.text[result.Pos()-f.FileStart : result.End()-f.FileStart]))
		if match != nil && match[1] == match[3] && match[2] == match[5] {
			return strcase.ToSnake(match[4])
		}
	}
	return ""
}

// tokensOf returns Go without its comments and semicolons, with a space after each token.
func tokensOf(text []byte) string {
	var s scanner.Scanner
	var all strings.Builder
	s.Init(token.NewFileSet().AddFile("", -1, len(text)), text, nil, 0)
	for _, kind, literal := s.Scan(); kind != token.EOF; _, kind, literal = s.Scan() {
		if kind != token.SEMICOLON {
			all.WriteString(cmp.Or(literal, kind.String()) + " ")
		}
	}
	return all.String()
}
