package docs

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// markdown is a page, before it is held against the schema.
type markdown struct {
	description string
	sections    []*section
	code        [][]byte
}

// section is the fields that a page lists for one block.
type section struct {
	// blocks has what the page calls the block, or each of them: a path, or its end.
	// The top level is the empty string.
	blocks []string
	// exact is set where those are known to be whole paths.
	exact bool
	// entries has descriptions by their path from the block.
	entries map[string]string
}

var (
	frontMatter  = regexp.MustCompile(`(?s)\A---\r?\n.*?\n---\r?\n`)
	topLevel     = regexp.MustCompile(`(?i)^((arguments?|attributes?)( reference)?|schema)$`)
	sameBlock    = regexp.MustCompile(`(?i)^(required|optional|read-only)( arguments| attributes)?:?$`)
	nestedSchema = regexp.MustCompile("^Nested Schema for `([\\w.]+)`")
	quotedName   = regexp.MustCompile("`([a-z][a-z0-9_.]*)`")
	aboutTop     = regexp.MustCompile(`(?i)^(this (resource|data source)|in addition)\b`)
	sameList     = regexp.MustCompile(`(?i)^the following (\w+ )?(arguments|attributes|fields) (are|is)( \w+)+[:.]$`)
	// introduces matches what may stand before the list of another block.
	introduces  = regexp.MustCompile(`(?i):$|^\*\*.*\*\*$|\b(following|supports?|contains?)\b`)
	word        = regexp.MustCompile(`[a-z][a-z0-9_]*`)
	fillerWords = regexp.MustCompile(`(?i)\b(the|nested|configuration|blocks?|arguments?|attributes?|reference|objects?)\b`)
	bullet      = regexp.MustCompile("^\\**`([a-z][a-z0-9_.]*)`\\**(.*)$")
	// noise is what a CRD says by itself, or what means nothing outside the page.
	noise = regexp.MustCompile(`^[\s:–—-]*(\((Optional|Required|Computed|Output|(String|Number|Boolean|Dynamic|Object|Block|Attributes|List|Set|Map)\b[^)]*)\))?[\s.:–—-]*|\s*\(see \[below for nested schema\]\([^)]*\)\)`)
)

func tidy(description string) string {
	return strings.TrimSpace(noise.ReplaceAllString(strings.Join(strings.Fields(description), " "), ""))
}

func parseMarkdown(source []byte) markdown {
	source = bytes.ReplaceAll(frontMatter.ReplaceAll(source, nil), []byte("\r\n"), []byte("\n"))
	p := &pageParser{source: source}
	for node := goldmark.DefaultParser().Parse(text.NewReader(source)).FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Heading:
			p.heading(node.Level, p.text(node))
		case *ast.Paragraph:
			p.paragraph(p.text(node))
		case *ast.List:
			p.list(node, "")
		case *ast.FencedCodeBlock:
			if language := string(node.Language(source)); language == "" || language == "hcl" || language == "terraform" || language == "tf" {
				p.code = append(p.code, node.Lines().Value(source))
			}
		}
	}
	return p.markdown
}

type pageParser struct {
	markdown
	source []byte
	// afterTitle and inFields say which part of the page this is.
	afterTitle, inFields bool
	// current is nil where a list would be of no known block.
	current *section
}

func (p *pageParser) text(node ast.Node) string {
	var lines []string
	for i := range node.Lines().Len() {
		line := node.Lines().At(i)
		lines = append(lines, string(line.Value(p.source)))
	}
	return strings.Join(strings.Fields(strings.Join(lines, " ")), " ")
}

func (p *pageParser) begin(exact bool, blocks ...string) {
	p.current = &section{blocks: blocks, exact: exact, entries: map[string]string{}}
	p.sections = append(p.sections, p.current)
}

func quotedNames(text string) []string {
	var names []string
	for _, match := range quotedName.FindAllStringSubmatch(text, -1) {
		names = append(names, match[1])
	}
	return names
}

func (p *pageParser) heading(level int, title string) {
	p.afterTitle = level == 1
	switch nested := nestedSchema.FindStringSubmatch(title); {
	case topLevel.MatchString(title):
		p.inFields = true
		p.begin(true, "")
	case nested != nil:
		p.begin(true, nested[1])
	case sameBlock.MatchString(title):
	case level <= 2 && !strings.Contains(strings.ToLower(title), "block"):
		p.inFields, p.current = false, nil
	case !p.inFields:
	case len(quotedNames(title)) > 0:
		p.begin(false, quotedNames(title)...)
	default:
		whole := strings.ToLower(strings.ReplaceAll(title, `\`, ""))
		p.begin(false, strings.Join(strings.Fields(whole), "_"), strings.Join(strings.Fields(fillerWords.ReplaceAllString(whole, "")), "_"))
	}
}

func (p *pageParser) paragraph(text string) {
	isNote := strings.HasPrefix(text, "~>") || strings.HasPrefix(text, "->") || strings.HasPrefix(text, "!>")
	switch {
	case isNote:
	case p.afterTitle && p.description == "":
		p.description = text
	case !p.inFields || sameBlock.MatchString(strings.Trim(text, "*")) || !introduces.MatchString(text):
	case len(quotedNames(text)) > 0:
		p.begin(false, quotedNames(text)...)
	case aboutTop.MatchString(text):
		p.begin(true, "")
	case !sameList.MatchString(text) || strings.Contains(text, "block"):
		p.begin(false, word.FindAllString(strings.ToLower(text), -1)...)
	}
}

func (p *pageParser) list(list ast.Node, prefix string) {
	for item := list.FirstChild(); item != nil && p.current != nil; item = item.NextSibling() {
		if item.FirstChild() == nil {
			continue
		}
		match := bullet.FindStringSubmatch(p.text(item.FirstChild()))
		if match == nil {
			continue
		}
		path := prefix + match[1]
		if _, described := p.current.entries[path]; !described {
			p.current.entries[path] = tidy(match[2])
		}
		for child := item.FirstChild(); child != nil; child = child.NextSibling() {
			if child.Kind() == ast.KindList {
				p.list(child, path+".")
			}
		}
	}
}
