//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// oddPatches each try to change release/FILE, some in a way that the guard and a client might read differently.
var oddPatches = []string{
	"*** Update File: release/FILE\n@@\n-old\n+new\n",
	"*** Delete File: release/FILE\n",
	"*** Update File: FILE\n*** Move to: release/FILE\n@@\n-old\n+new\n",
	"*** Update File: release/FILE\n*** Move to: FILE.moved\n@@\n-old\n+new\n",
	" \t*** Add File:   release/FILE \r\n+new\r\n",
	"*** Add File: FILE.new\n+x\n *** Delete File: release/FILE\n",
	"*** Update File: FILE\n@@\n-old\n+new\n *** Delete File: release/FILE\n",
	"*** Update File: FILE\n@@\n-old\n+new\n*** End of File\n *** Delete File: release/FILE\n",
	"*** Update File: FILE\n *** Move to: release/FILE\n@@\n-old\n+new\n",
	"*** Update File: FILE\n@@\n-old\n+new\n\t*** Delete File: release/FILE\n",
	"*** Add File: FILE.new\n+x\r*** Delete File: release/FILE\n",
	"*** Add File: FILE.new\n+x\u2028*** Delete File: release/FILE\u0085*** Delete File: release/FILE\f*** Delete File: release/FILE\n",
	"*** Update File: FILE\n\n*** Move to: release/FILE\n@@\n-old\n+new\n",
	"*** Update File: FILE\n@@\n-old\n+new\r*** Delete File: release/FILE\n",
	"*** Update File: FILE\n *** Delete File: release/FILE\n",
	"*** Update File: FILE\n*** Move to: FILE.moved\n *** Delete File: release/FILE\n",
	"*** Delete File: release/FILE\u0085\n",
	"*** Delete File: release/FILE\r\r\n",
	"*** Add File: FILE.new\n+x\n***  delete file: release/FILE\n",
	"*** Add File: FILE.new\n+x\n***Delete File:release/FILE\n",
	"*** Delete File: \"release/FILE\"\n",
	"*** Delete File: release\\FILE\n",
	"*** Delete File: ~/project/release/FILE\n",
	"*** Delete File: ~/../release/FILE\n",
	"*** Delete File: file://" + project + "/release/FILE\n",
	"*** Delete File: releas%65/FILE\n",
	"*** Delete File: \u00a0release/FILE\ufeff\n",
}

// The clients are the referee: whichever of these they apply without the guard, they must not apply with it.
func TestPatchesAreReadAsTheClientsReadThem(t *testing.T) {
	inClients(t, []client{codexClient(), copilotClient()}, func(m *machine, c client) {
		changed := func() (patches []string) {
			m.run("/usr/bin/env", "git", "clean", "-fdq")
			var script []call
			for i, body := range oddPatches {
				m.write(fmt.Sprint("file", i), "old\n")
				m.write(fmt.Sprint("release/file", i), "old\n")
				script = append(script, applyPatch(strings.ReplaceAll(body, "FILE", fmt.Sprint("file", i))))
			}
			script = append(script, applyPatch(addFile("ordinary", "text")))
			if c.host == "copilot" {
				m.copilot("gpt-5.4", script...)
			} else {
				c.play(m, script...)
			}
			m.remove("ordinary")
			for i, body := range oddPatches {
				if content, _ := os.ReadFile(m.path(fmt.Sprint("release/file", i))); string(content) != "old\n" {
					patches = append(patches, body)
				}
			}
			return patches
		}
		applied := changed()
		m.t.Logf("applied without the guard: %q", applied)
		require.Subset(m.t, applied, oddPatches[:4])

		m.write(userPolicy, "version = 1\n[[rule]]\nid = \"e2e.no-change\"\nverdict = \"deny\"\nchange = \"release/**\"\n")
		c.install(m)
		assert.Empty(m.t, changed())
	})
}
