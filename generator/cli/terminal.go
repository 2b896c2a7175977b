package cli

import (
	"fmt"
	"io"
	"os"

	"golang.org/x/term"
)

const clearLine = "\r\x1b[K"

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// downloadLine shows a download's progress on a terminal, and makes way for any other text.
type downloadLine struct {
	terminal io.Writer
	shown    string
}

func (l *downloadLine) progress(done, total int64) {
	text := fmt.Sprintf("%d MiB", done>>20)
	if total >= 0 {
		text = fmt.Sprintf("%d of %d MiB", done>>20, total>>20)
	}
	if text != l.shown {
		l.shown = text
		fmt.Fprint(l.terminal, clearLine, text)
	}
}

func (l *downloadLine) clear() {
	if l.shown != "" {
		l.shown = ""
		fmt.Fprint(l.terminal, clearLine)
	}
}

func (l *downloadLine) Write(text []byte) (int, error) {
	l.clear()
	return l.terminal.Write(text)
}
