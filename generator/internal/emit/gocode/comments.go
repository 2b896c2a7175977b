package gocode

import (
	"bytes"
	"strings"

	"github.com/dave/jennifer/jen"
)

// placeholder is the line that stands for a comment while a file is formatted.
const placeholder = "// comment"

// comments keeps a file's comments out of the formatter, which would spend half its
// time on them and change nothing. They must be given in the order of the file.
type comments struct{ held []comment }

type comment struct {
	doc     string
	markers []string
}

func (c *comments) comment(g *jen.Group, doc string, markers ...string) {
	if doc != "" || len(markers) > 0 {
		c.held = append(c.held, comment{doc, markers})
		g.Comment(placeholder)
	}
}

func (c *comments) render(dst []byte, f *jen.File) ([]byte, error) {
	code, err := render(nil, f)
	for _, held := range c.held {
		var before []byte
		before, code, _ = bytes.Cut(code, []byte(placeholder+"\n"))
		lineStart := bytes.LastIndexByte(before, '\n') + 1
		dst = held.appendTo(append(dst, before[:lineStart]...), before[lineStart:])
	}
	return append(dst, code...), err
}

func (c comment) appendTo(dst, indent []byte) []byte {
	add := func(line string) {
		if dst = append(append(dst, indent...), "//"...); line != "" {
			dst = append(append(dst, ' '), line...)
		}
		dst = append(dst, '\n')
	}
	for line := range strings.Lines(c.doc) {
		add(strings.TrimSuffix(line, "\n"))
	}
	for _, marker := range c.markers {
		add(marker)
	}
	return dst
}
