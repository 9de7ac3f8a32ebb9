package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agent-guard/internal/sys/places"
)

// StandInPrefix starts the name of a stand-in's folder, for whoever clears away those of a process that was killed.
const StandInPrefix = "agent-guard-git-"

// Stream runs git on a repository's objects, refs, index and work tree. In the place of the folder with its settings
// and hooks, git is given a stand-in that has only the settings known to be plain data. So no setting can run
// anything, whichever a later git adds. A Repo with only a Root stands for a folder outside any repository.
// Stream returns the git that answered.
func (r *Repo) Stream(ctx context.Context, c Command, read Reader) (program string, err error) {
	settings, err := r.inertSettings()
	if err != nil {
		return "", err
	}
	standIn, err := makeFolder()
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(standIn) }()
	if err := r.furnish(standIn, settings); err != nil {
		return "", err
	}
	env := []string{"HOME=" + standIn, "GIT_CONFIG_NOSYSTEM=1", "GIT_COMMON_DIR=" + standIn, "GIT_DIR=" + r.Dir}
	if r.Dir == "" {
		env = append(env, "GIT_DIR="+standIn)
	}
	if r.Root != "" {
		env = append(env, "GIT_WORK_TREE="+r.Root)
	}
	c.Env = append(env, c.Env...)
	return c.stream(ctx, read)
}

// makeFolder prefers the guard's own folder, since a sandboxed agent can write to the temporary one.
func makeFolder() (string, error) {
	if own, err := places.Find(os.Getenv); err == nil {
		if folder, err := os.MkdirTemp(own.State, StandInPrefix); err == nil {
			return folder, nil
		}
	}
	return os.MkdirTemp("", StandInPrefix)
}

func (r *Repo) furnish(standIn, settings string) error {
	err := os.WriteFile(standIn+"/config", []byte(settings), 0o600)
	if r.Dir == "" {
		return errors.Join(err, os.Mkdir(standIn+"/objects", 0o700), os.Mkdir(standIn+"/refs", 0o700),
			os.WriteFile(standIn+"/HEAD", []byte("ref: refs/heads/main\n"), 0o600))
	}
	for _, name := range []string{"objects", "refs", "packed-refs", "reftable", "logs", "info", "shallow"} {
		if _, absent := os.Lstat(filepath.Join(r.Common, name)); absent == nil {
			err = errors.Join(err, os.Symlink(filepath.Join(r.Common, name), filepath.Join(standIn, name)))
		}
	}
	return err
}

// inertSettings returns the text of the stand-in's settings.
func (r *Repo) inertSettings() (string, error) {
	sources := SourcesIn(os.Getenv)
	config, err := sources.Config(r)
	if err != nil {
		return "", err
	}
	config = slices.DeleteFunc(config, func(s Setting) bool {
		return !isInert(s.Key) && (!isFormat(s.Key) || s.File != r.Common+"/config")
	})
	config.Set("core.excludesFile", sources.ExcludesFile(config))
	config.Set("core.bare", fmt.Sprint(r.Root == ""))
	config.Set("core.quotePath", "false")
	config.Set("diff.autoRefreshIndex", "false") // or a diff would write the index
	var text strings.Builder
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace
	for _, s := range config {
		section, subsection, name := splitKey(s.Key)
		if subsection != "" {
			section += ` "` + quote(subsection) + `"`
		}
		fmt.Fprintf(&text, "[%s]\n%s = \"%s\"\n", section, name, quote(s.Value))
	}
	return text.String(), nil
}

// isInert lists the settings that say how files are compared and what names such as @{upstream} mean.
func isInert(key string) bool {
	section, _, name := splitKey(key)
	switch section + "." + name {
	case "core.filemode", "core.symlinks", "core.ignorecase", "core.precomposeunicode", "core.autocrlf", "core.eol",
		"core.trustctime", "core.checkstat", "core.excludesfile", "core.sparsecheckout", "core.sparsecheckoutcone", "index.sparse",
		"branch.remote", "branch.merge", "branch.pushremote", "remote.fetch", "remote.push", "remote.pushdefault", "push.default":
		return true
	}
	return false
}

// isFormat lists what tells git how the repository is stored, so that one which is too old for it refuses.
// The two that are left out would bring in more settings, and a remote.
func isFormat(key string) bool {
	name, isExtension := strings.CutPrefix(key, "extensions.")
	return key == "core.repositoryformatversion" ||
		isExtension && name != "worktreeconfig" && name != "partialclone" &&
			strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-") == ""
}
