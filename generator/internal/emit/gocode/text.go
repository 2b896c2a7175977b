package gocode

import (
	"cmp"
	"strconv"
	"strings"
)

// The types are most of a repo's Go, and formatting them would take half of a run.
// So they are appended as gofmt lays them out, with the functions in this file.

// importLine is an import. Its alias is empty if the package goes by its own name.
type importLine struct{ alias, path string }

// appendHead appends the package clause and the imports, which must be sorted by path.
func appendHead(dst []byte, name string, imports []importLine) []byte {
	dst = append(append(append(dst, "package "...), name...), '\n')
	switch len(imports) {
	case 0:
		return dst
	case 1:
		return imports[0].appendTo(append(dst, "\nimport "...))
	}
	dst = append(dst, "\nimport (\n"...)
	for _, i := range imports {
		dst = i.appendTo(append(dst, '\t'))
	}
	return append(dst, ")\n"...)
}

func (i importLine) appendTo(dst []byte) []byte {
	if i.alias != "" {
		dst = append(append(dst, i.alias...), ' ')
	}
	return append(strconv.AppendQuote(dst, i.path), '\n')
}

// comment is a description, and a line for each marker after it.
type comment struct {
	doc     string
	markers []string
}

func (c comment) isEmpty() bool { return c.doc == "" && len(c.markers) == 0 }

func (c comment) appendTo(dst []byte, indent string) []byte {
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

// structField is a field of a struct, with its JSON tag. An embedded one has no name.
// The model makes all names of ASCII letters, digits and underscores, so nothing needs escaping.
type structField struct {
	comment
	name, goType, json string
}

// appendStruct appends an empty line and a declaration.
func appendStruct(dst []byte, c comment, name string, fields []structField) []byte {
	dst = append(append(c.appendTo(append(dst, '\n'), ""), "type "...), name...)
	if len(fields) == 0 {
		return append(dst, " struct{}\n"...)
	}
	dst = append(dst, " struct {\n"...)
	// A comment ends the fields that are aligned with each other.
	for len(fields) > 0 {
		n := 1
		for n < len(fields) && fields[n].isEmpty() {
			n++
		}
		dst, fields = appendAligned(fields[0].appendTo(dst, "\t"), fields[:n]), fields[n:]
	}
	return append(dst, "}\n"...)
}

// appendAligned puts an embedded type in the column of the names, and its tag in that of the types.
func appendAligned(dst []byte, fields []structField) []byte {
	nameWidth := 0
	for i := range fields {
		nameWidth = max(nameWidth, len(cmp.Or(fields[i].name, fields[i].goType)))
	}
	typeWidth := 0
	for i := range fields {
		f := &fields[i]
		dst = appendCell(append(dst, '\t'), cmp.Or(f.name, f.goType), nameWidth)
		if f.name == "" {
			typeWidth = 0
		} else {
			if typeWidth == 0 {
				typeWidth = widestType(fields[i:])
			}
			dst = appendCell(dst, f.goType, typeWidth)
		}
		dst = append(append(append(dst, "`json:\""...), f.json...), "\"`\n"...)
	}
	return dst
}

// widestType looks no further than the next embedded field, which ends the column.
func widestType(fields []structField) (width int) {
	for i := 0; i < len(fields) && fields[i].name != ""; i++ {
		width = max(width, len(fields[i].goType))
	}
	return width
}

func appendCell(dst []byte, text string, width int) []byte {
	dst = append(dst, text...)
	for range width - len(text) + 1 {
		dst = append(dst, ' ')
	}
	return dst
}
