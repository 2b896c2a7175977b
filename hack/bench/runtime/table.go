package main

import (
	"fmt"
	"io"
	"strings"
)

// writeHead starts a Markdown table whose first column is text, and whose others are figures.
func writeHead(w io.Writer, titles ...string) {
	fmt.Fprintln(w)
	writeRow(w, titles...)
	fmt.Fprintf(w, "|---|%s\n", strings.Repeat("--:|", len(titles)-1))
}

func writeRow(w io.Writer, cells ...string) {
	fmt.Fprintln(w, strings.ReplaceAll("| "+strings.Join(cells, " | ")+" |", "|  ", "| "))
}

// grouped writes 10000 as 10,000.
func grouped(n int) string {
	if n < 1000 {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("%s,%03d", grouped(n/1000), n%1000)
}

func mebibytes(n float64) string { return grouped(int(n+0.5)) + " MiB" }
