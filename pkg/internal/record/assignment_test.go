package record_test

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/planewright/planewright/internal/testbed"
)

const (
	runtimePath = "github.com/planewright/planewright/pkg"
	recordPath  = runtimePath + "/internal/record"
)

func TestOnlyThisPackageAssignsToARecord(t *testing.T) {
	// A package can reach a record through another, without importing this one.
	format := `{{range .Deps}}{{if eq . "` + recordPath + `"}}{{$.ImportPath}}{{end}}{{end}}`
	out, err := exec.CommandContext(t.Context(), "go", "list", "-f", format, runtimePath+"/...").Output()
	testbed.Must(t, err)
	users := strings.Fields(string(out))
	if !slices.Contains(users, runtimePath+"/internal/engine") {
		t.Fatalf("the engine is not among %v", users)
	}
	for _, found := range assignments(t, users...) {
		t.Errorf("%s is assigned: add a transition", found)
	}
}

func TestEachFormOfAssignmentIsFound(t *testing.T) {
	var fields []string
	for _, found := range assignments(t, "./testdata/meddler") {
		_, field, _ := strings.Cut(found, ": ")
		fields = append(fields, field)
	}
	equal(t, "the fields", fields, []string{"Record.Partial", "Record.State", "Intent.Beat", "Takeover.HeldGeneration", "Leaks.Times", "Workspace.Unread", "Run.Host"})
}

// assignments lists where the non-test code of packages writes into a field of a record, or takes its address.
func assignments(t *testing.T, patterns ...string) (found []string) {
	t.Helper()
	// With cgo, as under the race detector, every dependency would be compiled once more.
	env := append(os.Environ(), "CGO_ENABLED=0")
	loaded, err := packages.Load(&packages.Config{Context: t.Context(), Env: env, Mode: packages.NeedSyntax | packages.NeedTypes | packages.NeedTypesInfo}, patterns...)
	testbed.Must(t, err)
	for _, p := range loaded {
		if len(p.Errors) > 0 {
			t.Fatal(p.Errors)
		}
		for _, file := range p.Syntax {
			for node := range ast.Preorder(file) {
				for _, target := range targets(node) {
					if field := guardedField(p.TypesInfo, target); field != "" {
						found = append(found, fmt.Sprintf("%s: %s", p.Fset.Position(target.Pos()), field))
					}
				}
			}
		}
	}
	return found
}

func targets(node ast.Node) []ast.Expr {
	switch node := node.(type) {
	case *ast.AssignStmt:
		return node.Lhs
	case *ast.IncDecStmt:
		return []ast.Expr{node.X}
	case *ast.RangeStmt:
		return []ast.Expr{node.Key, node.Value}
	case *ast.UnaryExpr:
		if node.Op == token.AND {
			return []ast.Expr{node.X}
		}
	}
	return nil
}

// guardedField returns the field of a record that an expression is, or is a part of.
func guardedField(info *types.Info, e ast.Expr) string {
	switch e := ast.Unparen(e).(type) {
	case *ast.StarExpr:
		return guardedField(info, e.X)
	case *ast.IndexExpr:
		return guardedField(info, e.X)
	case *ast.SelectorExpr:
		// By the field and not by what it is selected from, which may embed its type.
		if field := info.Uses[e.Sel]; field != nil && field.Pkg() != nil && field.Pkg().Path() == recordPath {
			for _, name := range []string{"Record", "Intent", "Takeover", "Leaks", "Workspace", "Run"} {
				if owner := field.Pkg().Scope().Lookup(name); owner != nil {
					if own, _, _ := types.LookupFieldOrMethod(owner.Type(), true, field.Pkg(), field.Name()); own == field {
						return name + "." + field.Name()
					}
				}
			}
		}
		return guardedField(info, e.X)
	}
	return ""
}
