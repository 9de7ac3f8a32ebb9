package hookfile

import (
	"context"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Version returns that of the client on PATH, or nothing. It starts the client only with mayStart, and only if its
// files do not tell: some unpack or update themselves whenever they start.
func (c Client) Version(env Env, mayStart bool) string {
	program := c.program(env)
	if program == "" {
		return ""
	}
	for folder, up := filepath.Dir(program), 0; up < 3; folder, up = filepath.Dir(folder), up+1 {
		if manifest := Load(Read(filepath.Join(folder, "package.json"))); manifest.Get("name").Text == c.Checkup().Package {
			return VersionIn(manifest.Get("version").Text)
		}
	}
	if !mayStart {
		return ""
	}
	ctx, cancel := context.WithTimeout(context.Background(), TimeoutSeconds*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, "--version")
	cmd.Env, cmd.WaitDelay = []string{"HOME=" + env.Home, "PATH=" + env.Getenv("PATH")}, time.Second
	said, _ := cmd.Output() // one that does not answer has no known version
	return VersionIn(string(said))
}

// program is the client on PATH, with links resolved.
func (c Client) program(env Env) string {
	if env.Getenv == nil {
		return ""
	}
	for _, folder := range filepath.SplitList(env.Getenv("PATH")) {
		if path, err := filepath.EvalSymlinks(filepath.Join(folder, c.Name)); err == nil && filepath.IsAbs(folder) && isProgram(path) {
			return path
		}
	}
	return ""
}

// VersionIn finds the first three numbers that dots join.
func VersionIn(text string) string {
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

// Older reports whether a version is known to come before another.
func Older(version, than string) bool {
	return version != "" && slices.Compare(numbers(version), numbers(than)) < 0
}
