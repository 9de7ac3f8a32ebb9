package hookfile

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"unicode"

	"agent-guard/internal/sys/places"
	"agent-guard/internal/text/printable"
)

// checkBinary refuses a path that would not start the guard tomorrow, since a failed start blocks every call.
func checkBinary(binary string) error {
	switch {
	case !filepath.IsAbs(binary):
		return fmt.Errorf("the binary's path, %s, is not absolute", binary)
	case builtByGoRun(binary):
		return fmt.Errorf("%s is a temporary build of `go run`, and every tool call would be blocked once it is gone; "+
			"run `CGO_ENABLED=0 go install ./cmd/agent-guard`, then `agent-guard install`", binary)
	case filepath.Base(binary) != Program:
		return fmt.Errorf("the guard knows its own entries and verbs by the name %s; rename %s to that and run it again", Program, binary)
	case strings.Contains(binary, "${") || namesHostVariable(binary) || strings.ToValidUTF8(binary, "") != binary:
		return fmt.Errorf("a hook entry cannot name %s, as it has a variable or bytes that are not UTF-8; move the binary and run it again", binary)
	}
	return nil
}

// namesHostVariable finds a $NAME, which some clients expand even inside quotes.
func namesHostVariable(binary string) bool {
	for _, rest := range strings.Split(binary, "$")[1:] {
		if strings.IndexFunc(rest, func(r rune) bool { return r == '_' || unicode.IsLetter(r) }) == 0 {
			return true
		}
	}
	return false
}

// builtByGoRun knows the two places that go run starts a program from: go-build123/b001/exe, and the cache's HASH-d.
func builtByGoRun(binary string) bool {
	folder := filepath.Dir(binary)
	hash, ok := strings.CutSuffix(filepath.Base(folder), "-d")
	if ok && len(hash) == 64 && strings.Trim(hash, "0123456789abcdef") == "" {
		return true
	}
	return filepath.Base(folder) == "exe" && strings.HasPrefix(filepath.Base(filepath.Dir(filepath.Dir(folder))), "go-build")
}

// findable reports whether a project's entries would find a binary for the user with this home.
func findable(home string) bool {
	for folder := range strings.FieldsSeq(finderFolders) {
		if isProgram(filepath.Join(places.Expand(folder, home), Program)) {
			return true
		}
	}
	return false
}

func isProgram(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0
}

// binaryProblems says why the entries of a target would not start the guard, or not the right one.
func binaryProblems(w Wiring, s Setup) []Problem {
	switch {
	case !w.BinaryPresent && w.Binary == "":
		fix := installLine
		if checkBinary(s.Binary) == nil {
			fix = "run: mkdir -p ~/.local/bin && ln -s " + printable.ShellWord(s.Binary) + " ~/.local/bin/"
		}
		return []Problem{{Kind: NoBinary, Fix: fix, Text: "a project's entries look for agent-guard in " + finderList() +
			", and it is in none of them, so for you " + withoutBinary(w.Required)}}
	case !w.BinaryPresent:
		return []Problem{
			{Kind: NoBinary, Text: w.Path + " starts " + w.Binary + ", which is not there, so " + withoutBinary(true), Fix: w.reinstall()},
		}
	case w.Scope == Managed && w.Binary != "":
		if reason := unfitForAll(w.Binary); reason != "" {
			return []Problem{{Kind: Weak, Text: reason, Fix: "copy the binary to /usr/local/bin as root and install from there"}}
		}
	}
	if IsVersioned(w.Binary, s.Home) {
		return []Problem{versionedProblem(w, s)}
	}
	return nil
}

// unfitForAll says why a binary should not guard every user of a machine, or returns "".
func unfitForAll(binary string) string {
	file, err := filepath.EvalSymlinks(binary)
	if err != nil {
		return err.Error()
	}
	return cmp.Or(unfitPath(binary), unfitPath(file))
}

func unfitPath(binary string) string {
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
