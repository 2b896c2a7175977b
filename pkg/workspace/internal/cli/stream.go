package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
)

// Progress says that the CLI has begun or finished an action on a resource.
type Progress struct {
	Address string
	Creates bool
	// ID is known once a create has finished, unless it is sensitive.
	ID string
}

// message is a line of the CLI's machine-readable output.
type message struct {
	Text       string `json:"@message"`
	Type       string
	Diagnostic struct {
		tfjson.Diagnostic
		Address string
	}
	Hook struct {
		Resource struct{ Addr string }
		Action   string
		ID       string `json:"id_value"`
	}
}

// stream reads that output as it is written.
type stream struct {
	log      func(string)
	progress func(Progress)

	unread []byte
	errors []string
}

func (s *stream) Write(p []byte) (int, error) {
	s.unread = append(s.unread, p...)
	for {
		line, rest, whole := bytes.Cut(s.unread, []byte("\n"))
		if !whole {
			return len(p), nil
		}
		s.unread = rest
		var m message
		if json.Unmarshal(line, &m) == nil {
			s.read(m)
		}
	}
}

func (s *stream) read(m message) {
	if s.log != nil {
		s.log(m.Text)
	}
	switch d := m.Diagnostic; {
	case m.Type == "apply_start" || m.Type == "apply_complete":
		s.progress(Progress{Address: m.Hook.Resource.Addr, Creates: m.Hook.Action == "create", ID: m.Hook.ID})
	case d.Severity == tfjson.DiagnosticSeverityError:
		parts := []string{d.Address, d.Summary, d.Detail}
		if d.Range != nil {
			parts = slices.Insert(parts, 0, fmt.Sprintf("%s:%d", d.Range.Filename, d.Range.Start.Line))
		}
		s.errors = append(s.errors, strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ": "))
	}
}

// follow runs a command that has machine-readable output.
func (s Session) follow(ctx context.Context, progress func(Progress), command string, args ...string) error {
	out := &stream{log: s.Log, progress: progress}
	err := s.run(ctx, out, append([]string{command, "-json", "-no-color", "-input=false"}, args...)...)
	if err == nil && len(out.errors) > 0 {
		// Terraform 1.15 reports a var file that it cannot parse, and then succeeds with the defaults.
		err = &Error{command: command, names: s.Names}
	}
	if failure, failed := errors.AsType[*Error](err); failed {
		failure.diagnosed = len(out.errors) > 0
		// The CLI works on resources in parallel, so their errors come in any order.
		failure.messages = append(slices.Sorted(slices.Values(out.errors)), failure.messages...)
	}
	return err
}
