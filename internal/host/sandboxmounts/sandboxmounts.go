// Package sandboxmounts keeps git from seeing what a Linux sandbox mounts over a protected path that is not there: a
// device, at which git add -A fails, or while another command runs an empty file, which it would commit.
//
// A line in .git/info/exclude would also hide a real CLAUDE.md from the user, and only in one repository. So the
// patterns are made for each command from its own mounts, and reach git through the environment.
package sandboxmounts

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"agent-guard/internal/sys/disk"
	"agent-guard/internal/sys/git"
	"agent-guard/internal/text/printable"
)

// Verb is the hidden verb that prints Exports.
const Verb = "git-excludes"

// Exports returns shell commands after which git ignores the placeholders among mounts, the text of /proc/self/mountinfo.
// The files that they name are made in folder.
func Exports(mounts, folder string, getenv func(string) string) (string, error) {
	patterns := map[git.Repo]string{}
	for _, path := range mountPoints(mounts) {
		if !isPlaceholder(path) {
			continue
		}
		if repo := git.Find(git.Disk{}, filepath.Dir(path)); repo != nil && !strings.ContainsAny(path, "\r\n") {
			patterns[*repo] += "/" + escape(strings.TrimLeft(strings.TrimPrefix(path, repo.Root), "/")) + "\n"
		}
	}
	var script strings.Builder
	count, _ := strconv.Atoi(getenv("GIT_CONFIG_COUNT")) // unset is none
	for _, repo := range slices.SortedFunc(maps.Keys(patterns), func(a, b git.Repo) int { return strings.Compare(a.Root, b.Root) }) {
		own, err := ownExcludes(&repo, getenv)
		if err != nil {
			return "", err
		}
		excludes, err := keep(folder, own+"\n"+patterns[repo])
		if err != nil {
			return "", err
		}
		config, err := keep(folder, "[core]\n\texcludesFile = \""+strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(excludes)+"\"\n")
		if err != nil {
			return "", err
		}
		// The condition leaves alone the repositories that a test suite makes.
		fmt.Fprintf(&script, "export GIT_CONFIG_KEY_%d=%s GIT_CONFIG_VALUE_%[1]d=%[3]s GIT_CONFIG_COUNT=%d\n",
			count, printable.ShellWord("includeIf.gitdir:"+escape(repo.Dir)+".path"), printable.ShellWord(config), count+1)
		count++
	}
	return script.String(), nil
}

func mountPoints(mounts string) []string {
	unescape := strings.NewReplacer(`\040`, " ", `\011`, "\t", `\012`, "\n", `\134`, `\`)
	var points []string
	for line := range strings.Lines(mounts) {
		if fields := strings.Split(line, " "); len(fields) > 4 {
			points = append(points, unescape.Replace(fields[4]))
		}
	}
	return points
}

func isPlaceholder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && (info.Mode()&fs.ModeCharDevice != 0 || info.Mode().IsRegular() && info.Size() == 0 && info.Mode()&0o222 == 0)
}

func escape(path string) string {
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, " ", `\ `).Replace(path)
}

// ownExcludes returns the user's global patterns, since git takes only one such file and theirs may keep secrets out.
func ownExcludes(repo *git.Repo, getenv func(string) string) (string, error) {
	sources := git.SourcesIn(getenv)
	config, err := sources.Config(repo)
	if err != nil {
		return "", fmt.Errorf("git cannot say what core.excludesFile is: %w", err)
	}
	file := sources.Path(repo.Root, sources.ExcludesFile(append(config, git.GivenIn(getenv)...)))
	if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() {
		data, err := os.ReadFile(file)
		return string(data), err
	}
	return "", nil
}

// keep names a file by its content, so that commands which run at once can share it.
func keep(folder, content string) (string, error) {
	sum := sha256.Sum256([]byte(content))
	file := filepath.Join(folder, "agent-guard-git", hex.EncodeToString(sum[:12]))
	if old, _ := disk.ReadFile(file, int64(len(content))); string(old) == content {
		return file, nil
	}
	return file, disk.Replace(file, []byte(content), 0o600)
}
