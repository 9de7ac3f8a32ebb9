package doctor

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"agent-guard/internal/hookfile"
)

func (h *hostExam) checkVersion() {
	title, least := h.client.Title, h.checkup.FailsClosed
	switch h.host.Version = h.version(); {
	case h.host.Version == "" && least != "":
		h.add(Finding{
			Level: Note, Rule: "client.unknown", Message: "its version cannot be told; before " + least + " it lets a call run if the guard cannot start",
			Fix: "check it with: " + h.client.Name + " --version",
		})
	case h.host.Version == "":
	case older(h.host.Version, least):
		h.add(Finding{
			Level: Warning, Rule: "client.fails-open", Message: title + " " + h.host.Version + " lets a call run if the guard is missing, is killed or times out",
			Fix: "update it to " + least + " or later",
		})
	case least == "" && older(h.host.Version, h.checkup.Tested):
		h.add(Finding{
			Level: Note, Rule: "client.untested", Message: title + " " + h.host.Version + " is older than the version that was tested, and may treat hooks differently",
			Fix: "update it to " + h.checkup.Tested + " or later",
		})
	}
}

// version starts the client only if a verdict depends on it: some unpack or update themselves whenever they start.
func (h *hostExam) version() string {
	program := h.program()
	for folder, up := filepath.Dir(program), 0; program != "" && up < 3; folder, up = filepath.Dir(folder), up+1 {
		if manifest := hookfile.Load(hookfile.Read(filepath.Join(folder, "package.json"))); manifest.Get("name").Text == h.checkup.Package {
			return versionIn(manifest.Get("version").Text)
		}
	}
	if program == "" || h.checkup.FailsClosed == "" {
		return ""
	}
	said, _ := h.run([]string{program, "--version"}, "", nil) // one that does not answer has no known version
	return versionIn(said.stdout)
}

// program is the client on PATH, with links resolved.
func (h *hostExam) program() string {
	for _, folder := range filepath.SplitList(h.Getenv("PATH")) {
		path, _ := filepath.EvalSymlinks(filepath.Join(folder, h.client.Name)) // Stat fails on what this leaves
		if info, err := os.Stat(path); err == nil && filepath.IsAbs(folder) && info.Mode().IsRegular() && info.Mode()&0o111 != 0 {
			return path
		}
	}
	return ""
}

// versionIn finds the first three numbers that dots join.
func versionIn(text string) string {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '.' && (r < '0' || r > '9') }) {
		if word = strings.Trim(word, "."); len(numbers(word)) == 3 {
			return word
		}
	}
	return ""
}

func numbers(version string) []int {
	var all []int
	for part := range strings.SplitSeq(version, ".") {
		number, err := strconv.Atoi(part)
		if err != nil {
			return nil
		}
		all = append(all, number)
	}
	return all
}

func older(version, than string) bool { return slices.Compare(numbers(version), numbers(than)) < 0 }
