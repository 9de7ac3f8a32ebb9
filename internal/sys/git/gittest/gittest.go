// Package gittest gives tests the real gits of this machine as referees.
package gittest

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"agent-guard/internal/sys/git"
)

// AtLeast returns a git of release 2.minor or later, and skips the test without one. .ci/run installs a recent one.
func AtLeast(t *testing.T, minor int) string {
	t.Helper()
	for program := range git.Programs {
		var hasMajor, hasMinor int
		if _, err := fmt.Sscanf(git.Version(program), "%d.%d", &hasMajor, &hasMinor); err == nil && (hasMajor > 2 || hasMinor >= minor) {
			return program
		}
	}
	t.Skipf("no git 2.%d or later is installed", minor)
	return ""
}

// Run starts a git in dir with no environment but env, and returns what it printed.
func Run(t *testing.T, program, dir string, env []string, args ...string) string {
	t.Helper()
	cmd := exec.Command(program, append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...)
	var stderr strings.Builder
	cmd.Dir, cmd.Env, cmd.Stderr = dir, append([]string{"PATH=/usr/bin:/bin"}, env...), &stderr
	output, err := cmd.Output()
	require.NoError(t, err, "git %v: %s", args, &stderr)
	return strings.TrimSpace(string(output))
}
