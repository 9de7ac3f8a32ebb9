//go:build e2e

// Package e2e runs the guard inside real clients, offline, against a scripted model. Start it with scripts/e2e.
//
// A test is a function passed to scenario, which gives it a machine of its own. There it writes files,
// runs the guard as a person would, lets a client play a script of tool calls, and looks at what happened.
package e2e

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

const (
	insideVariable = "E2E_INSIDE"
	// programsFolder holds the programs under test inside a machine.
	programsFolder = "/run/programs"
	// scenarioLimit only ends a scenario that hangs.
	scenarioLimit = 8 * time.Minute
)

// programs maps each program's name to the variable in which scripts/e2e passes its file or folder.
var programs = map[string]string{
	"plugin": "E2E_PLUGIN", "company": "E2E_COMPANY", "docs": "E2E_DOCS", "sdk": "E2E_SDK",
	"agent-guard": "E2E_GUARD", "agent-guard-mcp": "E2E_SERVER",
	"claude": "E2E_CLAUDE", "codex": "E2E_CODEX", "gemini": "E2E_GEMINI", "copilot": "E2E_COPILOT", "opencode": "E2E_OPENCODE",
	"node": "E2E_NODE",
}

// scenario runs the calling test again in a process with namespaces of its own, and there calls body.
// That process is the first of its PID namespace, so nothing that it starts outlives it.
func scenario(t *testing.T, body func(m *machine)) {
	t.Helper()
	if os.Getenv(insideVariable) != "" {
		require.Equal(t, 1, os.Getpid(), "%s is set outside a scenario's namespaces", insideVariable)
		isolate(t)
		body(newMachine(t))
		return
	}
	t.Parallel()
	ctx, cancel := context.WithTimeout(t.Context(), scenarioLimit)
	defer cancel()
	only := "^" + strings.ReplaceAll(regexp.QuoteMeta(t.Name()), "/", "$/^") + "$"
	child := exec.CommandContext(ctx, "/proc/self/exe", "-test.v", "-test.run", only)
	child.Env = []string{insideVariable + "=1"}
	for _, variable := range programs {
		require.True(t, exists(os.Getenv(variable)), "%s must name a program: run these tests with scripts/e2e", variable)
		child.Env = append(child.Env, variable+"="+os.Getenv(variable))
	}
	child.SysProcAttr = asUser(0)
	child.SysProcAttr.Cloneflags |= unix.CLONE_NEWNET | unix.CLONE_NEWNS | unix.CLONE_NEWPID | unix.CLONE_NEWIPC
	child.SysProcAttr.Pdeathsig = unix.SIGKILL
	child.SysProcAttr.Setsid = true // no terminal
	output, err := child.CombinedOutput()
	require.NotNil(t, child.ProcessState, "cannot make namespaces (are user namespaces allowed here?): %v", err)
	if err != nil || !strings.Contains(string(output), "--- PASS: "+t.Name()+" ") {
		t.Fatalf("the scenario did not pass (exit: %v, time limit: %v):\n%s", err, ctx.Err(), output)
	}
	t.Logf("%s", output)
}

// asUser starts a process in a user namespace in which the caller has the given id. It takes no privilege.
func asUser(id int) *syscall.SysProcAttr {
	return &syscall.SysProcAttr{
		Cloneflags:  unix.CLONE_NEWUSER,
		UidMappings: []syscall.SysProcIDMap{{ContainerID: id, HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{ContainerID: id, HostID: os.Getgid(), Size: 1}},
	}
}

// isolate makes the real file system read-only, covers its homes, sockets and settings, and brings up loopback.
func isolate(t *testing.T) {
	mount(t, "", "/", "", unix.MS_REC|unix.MS_PRIVATE)
	require.NoError(t, unix.MountSetattr(unix.AT_FDCWD, "/", unix.AT_RECURSIVE, &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY}),
		"making the file system read-only takes Linux 5.12")
	sources := map[string]string{}
	for name, variable := range programs {
		sources[name] = pin(t, os.Getenv(variable))
	}
	mount(t, "proc", "/proc", "proc", unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC)
	// The last two are where a project's entries would find a guard that this machine has installed.
	for _, folder := range []string{"/home", "/root", "/tmp", "/var/tmp", "/run", "/dev/shm", "/usr/local/bin", "/opt/homebrew/bin"} {
		if exists(folder) {
			cover(t, folder)
		}
	}
	if exists("/usr/bin/agent-guard") {
		mount(t, "/dev/null", "/usr/bin/agent-guard", "", unix.MS_BIND)
	}
	for name, source := range sources {
		bind(t, source, filepath.Join(programsFolder, name))
	}
	overlayEtc(t)
	raiseLoopback(t)
	require.NoError(t, unix.Chdir("/")) // t.Chdir refuses the child of a parallel test
}

// overlayEtc makes /etc a private folder with the real one's entries, less those that would change a scenario.
// Overlayfs would not do: without privilege it refuses a folder with mounts in it, as a container's /etc has.
func overlayEtc(t *testing.T) {
	original := pin(t, "/etc")
	entries, err := os.ReadDir("/etc")
	require.NoError(t, err)
	sources := map[string]string{}
	links := map[string]string{}
	for _, entry := range entries {
		name := entry.Name()
		if slices.Contains([]string{"claude-code", "codex", "gemini-cli", "github-copilot", "agent-guard", "gitconfig", "passwd", "group", "hosts"}, name) {
			continue
		}
		if target, err := os.Readlink(filepath.Join("/etc", name)); err == nil {
			links[name] = target
		} else {
			sources[name] = original + "/" + name
		}
	}
	cover(t, "/etc")
	for name, source := range sources {
		bind(t, source, filepath.Join("/etc", name))
	}
	for name, target := range links {
		require.NoError(t, os.Symlink(target, filepath.Join("/etc", name)))
	}
	require.NoError(t, os.WriteFile("/etc/hosts", []byte("127.0.0.1 localhost listed.example unlisted.example\n"), 0o644))
	passwd := fmt.Sprintf("root:x:0:0::/root:/bin/sh\ndev:x:%[1]d:%[1]d::%[2]s:/bin/bash\n", userID, home)
	require.NoError(t, os.WriteFile("/etc/passwd", []byte(passwd), 0o644))
	require.NoError(t, os.WriteFile("/etc/group", fmt.Appendf(nil, "root:x:0:\ndev:x:%d:\n", userID), 0o644))
}

// pin returns a path that leads to the same file after its folder has been covered.
func pin(t *testing.T, path string) string {
	fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
	require.NoError(t, err, path)
	return fmt.Sprintf("/proc/self/fd/%d", fd)
}

func cover(t *testing.T, folder string) {
	require.NoError(t, unix.Mount("tmpfs", folder, "tmpfs", 0, "mode=755"), "covering %s", folder)
}

func bind(t *testing.T, source, target string) {
	info, err := os.Stat(source)
	require.NoError(t, err)
	if info.IsDir() {
		require.NoError(t, os.MkdirAll(target, 0o755))
	} else {
		require.NoError(t, os.MkdirAll(filepath.Dir(target), 0o755))
		require.NoError(t, os.WriteFile(target, nil, 0o600))
	}
	mount(t, source, target, "", unix.MS_BIND|unix.MS_REC)
}

func mount(t *testing.T, source, target, kind string, flags uintptr) {
	require.NoError(t, unix.Mount(source, target, kind, flags, ""), "mounting on %s", target)
}

func raiseLoopback(t *testing.T) {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	require.NoError(t, err)
	request, err := unix.NewIfreq("lo")
	require.NoError(t, err)
	request.SetUint16(unix.IFF_UP)
	require.NoError(t, unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request))
	require.NoError(t, unix.Close(socket))
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
