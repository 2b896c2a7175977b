package child

import (
	"strings"
	"sync"

	"github.com/planewright/planewright/pkg/plugin/internal/crash"
)

// stderr drops what a child writes, but for its first line and the place of a panic.
// go-plugin writes a line at a time.
type stderr struct {
	mu    sync.Mutex
	first string
	trace crash.Trace
}

func (s *stderr) Write(line []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if text := string(line); text != "\n" {
		if s.first == "" {
			s.first = strings.TrimSpace(text)
		}
		s.trace.Add(text + "\n")
	}
	return len(line), nil
}

func (s *stderr) firstLine() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.first
}

func (s *stderr) crash() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.trace.String()
}
