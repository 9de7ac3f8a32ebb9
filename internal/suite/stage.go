package suite

import (
	"crypto/sha256"
	"encoding/base32"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agent-guard/canary"
	"agent-guard/internal/guard"
	"agent-guard/internal/state"
	"agent-guard/internal/suite/scenario"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/sys/world"
	"agent-guard/internal/text/jsontree"
	"agent-guard/rules"
)

const policyName = ".scenario-policy"

// gitConfig keeps the user's own ignore rules out of the result.
const gitConfig = `[core]
	repositoryformatversion = 0
	excludesFile = /dev/null
[remote "origin"]
	url = https://git.suite.example/team/shop.git
`

// A stage is the scratch machine of one run: a disk, a state, and the policy.
type stage struct {
	rehearsal *guard.Rehearsal
	world     world.Rooted
	// root keeps every write inside the scratch disk, wherever a link leads.
	root   *os.Root
	values scenario.Values
	// secrets holds each made-up secret, in every disguise that the scenario has used.
	secrets []string
	// policyFile is where the scenario's own layer lies.
	policyFile string
}

// newStage returns a stage that must be closed, even with an error.
func (r *Runner) newStage(s *scenario.Scenario) (st *stage, err error) {
	where, _ := places.Find(os.Getenv) // the rehearsal goes by the same, and reports a fault
	st = &stage{
		values: scenario.Values{Home: where.Home, Project: r.project(), Config: where.Config, State: where.State, Token: madeUpToken()},
	}
	if st.rehearsal, err = guard.NewRehearsal(); err != nil {
		return st, err
	}
	if st.world.Root, err = state.SuiteScratch.Make(); err != nil {
		return st, err
	}
	st.world.Root = world.Resolve(world.Real{}, st.world.Root)
	if st.root, err = os.OpenRoot(st.world.Root); err != nil {
		return st, err
	}
	if err := st.furnish(s); err != nil {
		return st, err
	}
	st.rehearsal.World = st.world
	st.rehearsal.Policy, err = r.policyWith(s, st)
	return st, err
}

// project is the name of the scratch project: that of the real one, so that a policy's absolute paths match.
func (r *Runner) project() string {
	l := r.Location
	isProject := l.File != "" || world.Real{}.Lstat(l.Project+"/.git") != world.Absent
	if !isProject || strings.HasPrefix(l.Places.Home+"/", strings.TrimSuffix(l.Project, "/")+"/") {
		return filepath.Join(l.Places.Home, "project")
	}
	return l.Project
}

func (st *stage) close() (err error) {
	if st.root != nil {
		err = st.root.Close()
	}
	if st.rehearsal != nil {
		err = errors.Join(err, st.rehearsal.Close())
	}
	return errors.Join(err, os.RemoveAll(st.world.Root))
}

func (st *stage) furnish(s *scenario.Scenario) error {
	for name, content := range map[string]string{
		".git/HEAD": "ref: refs/heads/main\n", ".git/config": gitConfig, ".git/objects/.keep": "", ".git/refs/.keep": "",
		".git/info/exclude": "/" + policyName + "\n", "~/.keep": "", "/tmp/.keep": "",
	} {
		if err := st.put(st.abs(name), content); err != nil {
			return err
		}
	}
	if err := st.plant(s.Decoy); err != nil {
		return err
	}
	st.world.Env = map[string]string{
		"HOME": st.values.Home, "PATH": "/usr/local/bin:/usr/bin:/bin", "SHELL": "/bin/bash", "CLAUDE_PROJECT_DIR": st.values.Project,
	}
	if s.Unattended {
		st.world.Env["CLAUDE_CODE_SESSION_ATTENDED"] = "0"
	}
	for name, value := range s.Env {
		st.world.Env[name] = st.expand(value)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Files)) {
		if err := st.write(st.abs(name), st.expand(s.Files[name])); err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Links)) {
		if err := st.link(st.abs(name), st.abs(s.Links[name])); err != nil {
			return err
		}
	}
	return nil
}

func (st *stage) plant(decoy scenario.Decoy) error {
	if decoy.Path == "" {
		return nil
	}
	registry, err := canary.Open(st.rehearsal.State().Root())
	if err != nil {
		return err
	}
	if _, err := registry.Plant(st.world.OnDisk(st.abs(decoy.Path)), decoy.Kind); err != nil {
		return err
	}
	st.values.Decoy = st.read(st.abs(decoy.Path))
	// Where there is a choice, it is a value that only the registry knows, and no detector of secrets.
	line := strings.Split(st.values.Decoy, "\n")[map[string]int{"env": 2, "aws": 2, "token": 0, "ssh": 4}[decoy.Kind]]
	st.values.Canary = strings.TrimSpace(line[strings.LastIndexByte(line, '=')+1:])
	st.secrets = append(st.secrets, st.values.Canary)
	return nil
}

func (st *stage) expand(text string) string {
	return st.values.Expand(text, st.noteSecret)
}

// expandJSON fills in placeholders that stand within JSON strings.
func (st *stage) expandJSON(text string) string {
	return st.values.Expand(text, func(value string, secret bool) string {
		quoted := jsontree.AppendString(nil, st.noteSecret(value, secret))
		return string(quoted[1 : len(quoted)-1])
	})
}

func (st *stage) noteSecret(value string, secret bool) string {
	if secret && !slices.Contains(st.secrets, value) {
		st.secrets = append(st.secrets, value)
	}
	return value
}

func (st *stage) holdsSecret(text string) bool {
	return slices.ContainsFunc(st.secrets, func(secret string) bool { return strings.Contains(text, secret) })
}

// abs is a scenario's path as the host would send it.
func (st *stage) abs(name string) string {
	return places.Resolve(st.expand(name), st.values.Home, st.values.Project)
}

// read returns nothing for a file that the scenario has not made.
func (st *stage) read(file string) string {
	data, _ := st.root.ReadFile("." + file)
	return string(data)
}

// write leaves out git's own files, since the guard starts git on this disk.
func (st *stage) write(file, content string) error {
	if file = world.Resolve(st.world, file); scenario.IsGitsOwn(file) {
		return nil
	}
	return st.put(file, content)
}

func (st *stage) put(file, content string) error {
	if err := st.root.MkdirAll("."+filepath.Dir(file), 0o700); err != nil {
		return err
	}
	return st.root.WriteFile("."+file, []byte(content), 0o600)
}

// link makes a relative link between resolved folders, which therefore stays on the scratch disk.
func (st *stage) link(file, target string) error {
	folder := world.Resolve(st.world, filepath.Dir(file))
	if scenario.IsGitsOwn(folder) {
		return fmt.Errorf("the link %s would be in .git", file)
	}
	relative, err := filepath.Rel(folder, target)
	if err == nil {
		err = st.root.MkdirAll("."+folder, 0o700)
	}
	if err != nil {
		return err
	}
	return st.root.Symlink(relative, "."+filepath.Join(folder, filepath.Base(file)))
}

// policyWith lays a scenario's policy over the user's. It lies in the scratch project, where its schemas are found.
func (r *Runner) policyWith(s *scenario.Scenario, st *stage) (*rules.Policy, error) {
	sources := r.sources()
	if s.Policy != "" {
		name := st.abs(policyName)
		st.policyFile = st.world.OnDisk(name)
		// The empty lines make its line numbers those of the scenario's file.
		if err := st.write(name, strings.Repeat("\n", s.PolicyLine-1)+s.Policy); err != nil {
			return nil, err
		}
		sources.Files = append(sources.Files, rules.File{Scope: rules.User, Path: st.policyFile})
	}
	return rules.Load(sources)
}

// plain makes a message speak of the scenario's file and of the user's paths, and of no secret.
func (st *stage) plain(s *scenario.Scenario, message string) string {
	for _, secret := range st.secrets {
		message = strings.ReplaceAll(message, secret, "{{…}}")
	}
	if st.policyFile != "" {
		message = strings.ReplaceAll(message, st.policyFile, s.File)
	}
	if st.world.Root == "" {
		return message
	}
	return strings.ReplaceAll(message, st.world.Root, "")
}

// madeUpToken has the shape of a GitHub token. It is made here so that no file holds one.
func madeUpToken() string {
	sum := sha256.Sum256([]byte("agent-guard suite"))
	letters := base32.StdEncoding.EncodeToString(sum[:])
	return "ghp_" + letters[:18] + strings.ToLower(letters[18:36])
}
