package doctor

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/sys/process"
)

const managedFix = "; or install the guard where no flag reaches it: sudo agent-guard install --scope managed"

// checkLaunches looks for the flags that skip hooks, which no settings file shows.
func (h *hostExam) checkLaunches() {
	if h.checkup.Skips == nil || !h.host.Guarded {
		return
	}
	for _, name := range []string{
		".bashrc", ".bash_aliases", ".bash_profile", ".profile", ".zshrc", ".zshenv", ".zprofile", ".config/fish/config.fish",
	} {
		path := filepath.Join(h.Home, name)
		for i, line := range strings.Split(hookfile.Read(path), "\n") {
			if strings.Contains(line, h.client.Name) {
				h.checkStartupLine(path, i+1, line, false)
			}
		}
	}
	h.checkProcesses()
}

// checkStartupLine tells an alias or function that takes the client's name from one that is used on purpose.
func (h *hostExam) checkStartupLine(path string, number int, line string, replaces bool) {
	for _, words := range hookfile.Commands(line) {
		if words[0] == "alias" {
			for _, definition := range words[1:] {
				if name, value, found := strings.Cut(definition, "="); found {
					h.checkStartupLine(path, number, value, name == h.client.Name)
				}
			}
			continue
		}
		flag := h.unguarding(words)
		if flag == "" {
			continue
		}
		f := Finding{
			Level: Note, Rule: "launch.shortcut", Path: path, Line: number, Fix: "take the flag out" + managedFix,
			Message: fmt.Sprintf("%s:%d starts %s with %s, which skips the guard", path, number, h.client.Name, flag),
		}
		if replaces || words[0] == "command" {
			f.Level, f.Rule = Problem, "launch.alias"
		}
		h.add(f)
	}
}

// checkProcesses reads the arguments of those that work in this project. Only Linux shows them.
func (h *hostExam) checkProcesses() {
	project, _ := filepath.EvalSymlinks(h.Policy.Project)
	links, _ := filepath.Glob("/proc/[0-9]*/cwd") // the pattern is valid
	for _, link := range links {
		if cwd, err := os.Readlink(link); err != nil || project == "" || !strings.HasPrefix(cwd+"/", project+"/") {
			continue
		}
		pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(link))) // the pattern has only processes
		if flag := h.unguarding(process.Args(pid)); flag != "" {
			h.add(Finding{
				Level: Problem, Rule: "launch.running", Fix: "end that session, and start it without the flag" + managedFix,
				Message: fmt.Sprintf("process %d is %s running in this project with %s, which skips the guard",
					pid, h.client.Title, flag),
			})
		}
	}
}

// unguarding returns the flag by which a command starts the client without any scope that guards it.
// The client is the first word, or the second after an interpreter or the like.
func (h *hostExam) unguarding(words []string) string {
	at := slices.IndexFunc(words[:min(len(words), 2)], func(word string) bool {
		return filepath.Base(word) == h.client.Name || strings.Contains(word, h.checkup.Package)
	})
	if at < 0 {
		return ""
	}
	flag, skipped := h.checkup.Skips(words[at+1:])
	if slices.ContainsFunc(h.host.Scopes, func(scope hookfile.Scope) bool { return !slices.Contains(skipped, scope) }) {
		return ""
	}
	return flag
}
