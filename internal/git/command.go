// Package git reads a repository's layout and settings from its files, and starts git itself only in a way
// that lets no setting of the repository run anything.
package git

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"agent-guard/internal/disk"
)

// Timeout bounds Output, well inside the hook's own deadline.
const Timeout = 3 * time.Second

// ErrTooMuch means that git printed more, or took longer, than Output allows.
var ErrTooMuch = errors.New("git's answer was too large or too slow")

// Command prepares git by absolute path, in a scrubbed environment. Callers that make it print a diff must
// add --no-ext-diff and --no-textconv; those that make it look at the work tree must use Output.
func Command(dir string, args ...string) (*exec.Cmd, error) {
	program, err := executable()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(program, append([]string{
		"--no-pager", "-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null", "-c", "log.showSignature=false",
		"-c", "core.quotePath=false", "-c", "diff.noprefix=false", "-c", "diff.mnemonicPrefix=false", "-c", "color.ui=false",
	}, args...)...)
	cmd.Dir = dir
	cmd.Env = []string{
		"PATH=/usr/bin:/bin", "LC_ALL=C", "GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0",
		"GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", "GIT_NO_REPLACE_OBJECTS=1",
		// These find the user's own ignore rules, and a project cannot set them.
		"HOME=" + os.Getenv("HOME"), "XDG_CONFIG_HOME=" + os.Getenv("XDG_CONFIG_HOME"),
	}
	return cmd, nil
}

// executable never searches PATH, which a project can set.
func executable() (string, error) {
	for _, folder := range []string{
		"/opt/homebrew/bin", "/usr/local/bin", "/usr/bin", "/bin", "/run/current-system/sw/bin",
		"/nix/var/nix/profiles/default/bin", os.Getenv("HOME") + "/.nix-profile/bin", "/home/linuxbrew/.linuxbrew/bin",
	} {
		if info, err := os.Stat(folder + "/git"); err == nil && info.Mode().IsRegular() {
			return folder + "/git", nil
		}
	}
	return "", errors.New("git is not installed in a standard folder such as /usr/bin")
}

// Output runs git and returns at most limit bytes. Comparing the work tree would run the repository's
// clean filters, so each of them is switched off first.
func Output(dir string, limit int64, args ...string) (string, error) {
	names, env, err := settingNames(dir)
	if err != nil {
		return "", err
	}
	count := 0
	for _, name := range names {
		if strings.HasPrefix(name, "filter.") {
			n := strconv.Itoa(count)
			env = append(env, "GIT_CONFIG_KEY_"+n+"="+name, "GIT_CONFIG_VALUE_"+n+"=")
			count++
		}
	}
	return output(dir, limit, append(env, "GIT_CONFIG_COUNT="+strconv.Itoa(count)), args...)
}

// settingNames saves a start of git where the repository's own files plainly name no filter. Those may be a stranger's,
// so where they might, only git's own reading of them will do. env holds git to the files that were read.
func settingNames(dir string) (names, env []string, err error) {
	repo := Find(Disk{}, dir)
	if repo == nil || mayNameFilters(repo.Common+"/config") || mayNameFilters(repo.Dir+"/config.worktree") {
		listed, err := output(dir, 1<<20, nil, "config", "--list", "--name-only", "--null")
		return strings.Split(listed, "\x00"), nil, err
	}
	home := os.Getenv("HOME")
	config := ReadConfig(Disk{}, home, nil)
	for _, file := range []string{"/etc/gitconfig", "/usr/local/etc/gitconfig", "/opt/homebrew/etc/gitconfig", os.Getenv("XDG_CONFIG_HOME") + "/git/config"} {
		config.read(Disk{}, home, file)
	}
	for _, setting := range config {
		names = append(names, setting.Key)
	}
	return names, []string{"GIT_DIR=" + repo.Dir, "GIT_COMMON_DIR=" + repo.Common, "GIT_WORK_TREE=" + repo.Root}, nil
}

func mayNameFilters(file string) bool {
	text, err := Disk{}.ReadFile(file, maxFileSize)
	text = strings.ToLower(text)
	return err != nil && !disk.IsAbsent(err) || strings.Contains(text, "filter") || strings.Contains(text, "include")
}

func output(dir string, limit int64, env []string, args ...string) (string, error) {
	cmd, err := Command(dir, args...)
	if err != nil {
		return "", err
	}
	cmd.Env = append(cmd.Env, env...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	pipe, err := cmd.StdoutPipe()
	if err != nil {
		return "", err
	}
	if err := cmd.Start(); err != nil {
		return "", err
	}
	stop := func() { _ = cmd.Process.Kill() } // it may have ended already
	timer := time.AfterFunc(Timeout, stop)
	var text strings.Builder
	size, readErr := io.Copy(&text, io.LimitReader(pipe, limit+1))
	if size > limit {
		stop()
	}
	err = errors.Join(readErr, cmd.Wait())
	if inTime := timer.Stop(); !inTime || size > limit {
		return text.String(), ErrTooMuch
	}
	if err != nil {
		cause, _, _ := strings.Cut(stderr.String(), "\n")
		return "", fmt.Errorf("git failed: %w: %s", err, cause)
	}
	return text.String(), nil
}
