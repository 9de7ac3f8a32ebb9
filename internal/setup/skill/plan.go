package skill

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/policy/policyfile"
	"agent-guard/internal/state"
	"agent-guard/internal/sys/disk"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/sys/world"
	"agent-guard/rules"
)

const (
	// Name is the skill's, and that of its folder.
	Name        = "agent-security"
	maxFileSize = 1 << 20
)

// Path is where a client loads the skill from. It is empty in a scope that is not known to have skills.
// Each client gets a copy in its own folder, so that removing the guard from one leaves the others as they are.
func Path(client hookfile.Client, setup hookfile.Setup) (string, error) {
	target, err := client.Locate(setup)
	folder := filepath.Join(client.Config(setup.Env), "skills")
	switch {
	case err != nil, setup.Scope == hookfile.Managed && client.ManagedSkills == "":
		return "", err
	case setup.Scope == hookfile.Managed:
		folder = filepath.Join(filepath.Dir(target.Path), client.ManagedSkills)
	case setup.Scope == hookfile.Project:
		folder = filepath.Join(client.ProjectRoot(setup), cmp.Or(client.ProjectSkills, client.Folder+"/skills"))
	}
	return filepath.Join(folder, Name, "SKILL.md"), nil
}

// Policy has the layers that all readers of a scope's copy share: one's own rules stay out of a file that is
// committed, and a project's out of one that every project loads.
func Policy(client hookfile.Client, setup hookfile.Setup) (*rules.Policy, error) {
	where, err := places.Find(setup.Getenv)
	if err != nil {
		return nil, err
	}
	sources := policyfile.Locate(world.Real{}, where, client.ProjectRoot(setup), setup.Dir).Sources()
	sources.State = state.Folder{}
	sources.Files = slices.DeleteFunc(sources.Files, func(file rules.File) bool {
		return !slices.Contains(map[hookfile.Scope][]rules.Scope{
			hookfile.User: {rules.System, rules.User}, hookfile.Project: {rules.Project}, hookfile.Managed: {rules.System},
		}[setup.Scope], file.Scope)
	})
	return rules.Load(sources)
}

// A State is what stands in the skill's place.
type State uint8

// The states.
const (
	Missing State = iota
	Current
	Stale  // ours, from another policy or release
	Edited // changed by somebody, or never ours
)

// Examine compares the file at a path with the text that it should have.
func Examine(path, text string) State {
	data, err := disk.ReadFile(path, maxFileSize)
	switch found := unixLines(string(data)); {
	case disk.IsAbsent(err) && !disk.IsLink(path):
		return Missing
	case err != nil || seal(found) != found:
		return Edited
	case found == text:
		return Current
	}
	return Stale
}

// An Action is what a plan does with the file.
type Action string

// The actions.
const (
	None   Action = "none"
	Add    Action = "add"
	Update Action = "update"
	Remove Action = "remove"
	Keep   Action = "keep" // it is not as we wrote it
)

// A Plan is a change of one copy that has been worked out but not made.
type Plan struct {
	Path   string `json:"path"`
	Action Action `json:"action"`
	// Warnings are what a person should know about the result.
	Warnings []string `json:"-"`

	text  string
	scope hookfile.Scope
	state State
}

// Install plans to put the skill in place. The plan is nil in a scope without skills.
func Install(client hookfile.Client, setup hookfile.Setup, now time.Time) (*Plan, error) {
	path, err := Path(client, setup)
	if path == "" {
		return nil, err
	}
	p := &Plan{Path: path, scope: setup.Scope}
	policy, fault := Policy(client, setup)
	if fault != nil {
		p.Warnings = append(p.Warnings,
			"the skill lacks the rules of a policy that does not load; run this again once it is mended: "+fault.Error())
		if policy, err = rules.Load(rules.Sources{}); err != nil {
			return nil, err
		}
	}
	p.text = Render(policy, now)
	p.state = Examine(path, p.text)
	p.Action = map[State]Action{Missing: Add, Current: None, Stale: Update, Edited: Keep}[p.state]
	switch {
	case p.Action == Keep:
		p.Warnings = []string{
			path + " is not as agent-guard wrote it, so it was left alone; to get the current skill, move it away and run this again",
		}
	case p.Action == Update && fault != nil:
		p.Action = None // the rules of the last good version are better than none
	}
	return p, nil
}

// Uninstall plans to take out a copy that nobody has edited. The plan is nil if there is no copy.
func Uninstall(client hookfile.Client, setup hookfile.Setup) (*Plan, error) {
	path, err := Path(client, setup)
	if path == "" {
		return nil, err
	}
	p := &Plan{Path: path, Action: Remove, scope: setup.Scope, state: Examine(path, "")}
	switch p.state {
	case Missing:
		return nil, nil
	case Edited:
		p.Action = Keep
		p.Warnings = []string{path + " is not as agent-guard wrote it, so it was left alone; remove it yourself if you no longer want it"}
	default:
	}
	return p, nil
}

// Changes reports whether there is a plan, and anything for it to do.
func (p *Plan) Changes() bool { return p != nil && p.Action != None && p.Action != Keep }

// Apply makes the change.
func (p *Plan) Apply() (err error) {
	if !p.Changes() {
		return nil
	}
	if Examine(p.Path, p.text) != p.state { // a person may have taken minutes to confirm
		return fmt.Errorf("%s changed in the meantime and was left alone; run this again", p.Path)
	}
	if p.Action == Remove {
		err = p.remove()
	} else {
		err = p.write()
	}
	if errors.Is(err, fs.ErrPermission) && p.scope == hookfile.Managed {
		return fmt.Errorf("cannot change %s: %w; the managed skill needs root, so run this with sudo", p.Path, err)
	} else if err != nil {
		return fmt.Errorf("cannot change %s: %w", p.Path, err)
	}
	return nil
}

func (p *Plan) write() error {
	if p.scope == hookfile.Managed {
		defer syscall.Umask(syscall.Umask(0o022)) // every user's client must be able to enter the folders
	}
	return disk.Replace(p.Path, []byte(p.text), 0o644)
}

// remove also takes the skill's folder and that of skills, if nothing else is in them.
func (p *Plan) remove() error {
	if err := os.Remove(p.Path); err != nil {
		return err
	}
	if folder := filepath.Dir(p.Path); syscall.Rmdir(folder) == nil {
		_ = syscall.Rmdir(filepath.Dir(folder)) // it fails if there are other skills
	}
	return nil
}
