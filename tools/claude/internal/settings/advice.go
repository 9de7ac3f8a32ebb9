package settings

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"agent-guard/internal/jsontree"
	"agent-guard/internal/printable"
)

// checkBinary refuses a path that would not start the guard tomorrow, since a failed start blocks every call.
func checkBinary(binary string) error {
	switch {
	case !filepath.IsAbs(binary):
		return fmt.Errorf("the binary's path, %s, is not absolute", binary)
	case builtByGoRun(binary):
		return fmt.Errorf("%s is a temporary build of `go run`, and every tool call would be blocked once it is gone; "+
			"run `CGO_ENABLED=0 go install ./cmd/agent-guard`, then `agent-guard install`", binary)
	case filepath.Base(binary) != program:
		return fmt.Errorf("the guard knows its own entries and verbs by the name %s; rename %s to that and run it again", program, binary)
	case strings.Contains(binary, "${") || strings.ToValidUTF8(binary, "") != binary:
		return fmt.Errorf("a hook entry cannot name %s, as it has ${ or bytes that are not UTF-8; move the binary and run it again", binary)
	}
	return nil
}

// builtByGoRun knows the two places that go run starts a program from: go-build123/b001/exe, and the cache's HASH-d.
func builtByGoRun(binary string) bool {
	folder := filepath.Dir(binary)
	if hash, ok := strings.CutSuffix(filepath.Base(folder), "-d"); ok && len(hash) == 64 && strings.Trim(hash, "0123456789abcdef") == "" {
		return true
	}
	return filepath.Base(folder) == "exe" && strings.HasPrefix(filepath.Base(filepath.Dir(filepath.Dir(folder))), "go-build")
}

// installWarnings says why the guard might not run although its entries are in root.
func installWarnings(target Target, root jsontree.Value, binary string, require bool) []string {
	warnings := offWarnings(target.Path, root)
	for _, fault := range fatalFaults(root) {
		warnings = append(warnings, fault+"; until that is mended Claude Code may ignore the whole file, and the guard with it")
	}
	switch target.Scope {
	case Project:
		local := filepath.Join(filepath.Dir(target.Path), "settings.local.json")
		if text, _, err := read(local); err == nil {
			warnings = append(warnings, offWarnings(local, load(text))...)
		}
		if !findable(finderFolders, target.Home) {
			warnings = append(warnings, notFoundWarning(binary, require))
		}
	case Managed:
		if reason := unfitForAll(binary); reason != "" {
			warnings = append(warnings, reason+"; copy the binary to /usr/local/bin as root and install from there")
		}
	case User:
	}
	return warnings
}

func offWarnings(path string, root jsontree.Value) []string {
	var warnings []string
	for _, name := range killSwitches(root) {
		warnings = append(warnings, name+" is set in "+path+", and keeps the guard from running until you remove it")
	}
	return warnings
}

func findable(folders, home string) bool {
	for folder := range strings.FieldsSeq(folders) {
		if rest, ok := strings.CutPrefix(folder, "~"); ok {
			folder = home + rest
		}
		if info, err := os.Stat(filepath.Join(folder, program)); err == nil && info.Mode()&0o111 != 0 {
			return true
		}
	}
	return false
}

func notFoundWarning(binary string, require bool) string {
	remedy := installLine
	if checkBinary(binary) == nil {
		remedy = "run: mkdir -p ~/.local/bin && ln -s " + printable.ShellWord(binary) + " ~/.local/bin/"
	}
	return "a project's entries look for agent-guard in " + finderList() + ", and it is in none of them, so for you " +
		withoutBinary(require) + "; " + remedy
}

// unfitForAll says why a binary should not guard every user of a machine, or returns "".
func unfitForAll(binary string) string {
	for path := binary; path != filepath.Dir(path); path = filepath.Dir(path) {
		info, err := os.Stat(path)
		if err != nil {
			return err.Error()
		}
		stat, known := info.Sys().(*syscall.Stat_t)
		switch {
		case info.Mode()&0o001 == 0:
			return path + " is closed to other users, whose tool calls would all be blocked"
		case known && stat.Uid != 0 || info.Mode()&0o002 != 0:
			return path + " can be changed without root, and with it the guard of every user"
		}
	}
	return ""
}
