package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"
)

// usage is what a program and all its children took. peak is the resident
// memory, in bytes, of the largest of them.
type usage struct {
	wall, cpu time.Duration
	peak      int64
}

// then is the usage of two programs that run one after the other.
func (u usage) then(next usage) usage {
	return usage{u.wall + next.wall, u.cpu + next.cpu, max(u.peak, next.peak)}
}

func measure(dir string, command ...string) (usage, error) {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = dir
	start := time.Now()
	if out, err := cmd.CombinedOutput(); err != nil {
		return usage{}, fmt.Errorf("%.300s: %w\n%s", cmd, err, out)
	}
	u := usage{wall: time.Since(start), cpu: cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()}
	if resources, ok := cmd.ProcessState.SysUsage().(*syscall.Rusage); ok {
		u.peak = resources.Maxrss
	}
	if runtime.GOOS != "darwin" {
		u.peak *= 1024
	}
	return u, nil
}

func median(runs []usage) usage {
	slices.SortFunc(runs, func(a, b usage) int { return int(a.wall - b.wall) })
	return runs[len(runs)/2]
}

// output is the size of a generated repo.
type output struct{ goLines, crds int }

func count(repo string) (size output, err error) {
	err = filepath.WalkDir(repo, func(path string, _ fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case filepath.Ext(path) == ".go":
			data, err := os.ReadFile(path)
			size.goLines += bytes.Count(data, []byte("\n"))
			return err
		case filepath.Dir(path) == filepath.Join(repo, "package", "crds"):
			size.crds++
		}
		return nil
	})
	return size, err
}

// result is one row of the table.
type result struct {
	usage
	output
}

func printHeader() {
	fmt.Println("| Run | Wall | CPU | Peak memory | Lines of Go | CRDs |\n|---|--:|--:|--:|--:|--:|")
}

func (r result) print(name string) {
	size := "| |"
	if r.goLines > 0 {
		size = fmt.Sprintf("%d | %d |", r.goLines, r.crds)
	}
	fmt.Printf("| %s | %.2f s | %.2f s | %d MiB | %s\n", name, r.wall.Seconds(), r.cpu.Seconds(), r.peak>>20, size)
}

func (r result) printRatio(name string, to result) {
	size := "| |"
	if to.goLines > 0 {
		size = fmt.Sprintf("%.1f× | |", float64(r.goLines)/float64(to.goLines))
	}
	fmt.Printf("| %s | %.1f× | %.1f× | %.1f× | %s\n", name, r.wall.Seconds()/to.wall.Seconds(), r.cpu.Seconds()/to.cpu.Seconds(), float64(r.peak)/float64(to.peak), size)
}
