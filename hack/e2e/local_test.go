//go:build full

package e2e

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/planewright/planewright/internal/testbed"
	"github.com/planewright/planewright/internal/testbed/harness"
)

func TestALargeFileIsReadyAndOutlivesItsRecord(t *testing.T) {
	t.Parallel()
	s := harness.NewReal(t, "local", harness.Options{Own: true})
	s.Configure(nil)
	var content strings.Builder
	for content.Len() < 800_000 {
		content.WriteString(rand.Text())
	}
	name := filepath.Join(t.TempDir(), "large")
	file := s.Apply(fmt.Sprintf("{apiVersion: local.m.planewright.io/v1alpha1, kind: File, metadata: {name: large}, spec: {forProvider: {filename: %q, content: %q}}}", name, &content))
	settled := func() os.FileInfo {
		file.WaitPolls(2)
		file.WaitReady()
		file.WaitCondition("ValuesOmitted", "True", "status.atProvider.content.")
		requireEqual(t, "the name in the status", file.Field("status.atProvider.filename"), name)
		info, err := os.Stat(name)
		testbed.Must(t, err)
		return info
	}
	first := settled()
	requireEqual(t, "the size", first.Size(), int64(content.Len()))
	// The config's users are counted with a delay.
	s.Object("ProviderConfig", s.Namespace).WaitField("status.users", "1")
	file.WaitPolls(2)
	written := len(s.Provider.Writes())
	file.WaitPolls(2)
	requireEqual(t, "the writes of idle polls", fmt.Sprint(s.Provider.Writes()[written:]), "[]")

	s.Provider.Pod().Kill()
	testbed.Must(t, s.Client.Delete(t.Context(), file.RecordSecret()))
	s.Provider.Start(t)
	requireEqual(t, "when it was written, after the loss of its record", settled().ModTime(), first.ModTime())

	restored := s.Restore(s.LoseCluster(harness.Objects{file}).Objects)
	requireEqual(t, "when it was written, after a restore", settled().ModTime(), first.ModTime())

	restored.DeleteAndWait()
	_, err := os.Stat(name)
	requireEqual(t, "whether it is gone", os.IsNotExist(err), true)
}
