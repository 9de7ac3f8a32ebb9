// Package effects records what a call would do. It resolves paths and hosts, and establishes the facts that
// rules test. It knows no program and no syntax.
package effects

import (
	"slices"
	"strconv"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/sys/git"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/sys/unpack"
	"agent-guard/internal/sys/world"
)

// The caps on one call. Past any of them an over-limit effect is recorded, and the call asks.
const (
	MaxSteps      = 500_000  // commands, effects, words from expansions, and folder entries looked at
	MaxText       = 64 << 20 // bytes of text that expansions and streams produce
	MaxScriptSize = 4 << 20  // one command, or one file that is followed
	MaxFollowed   = 200      // different files whose content is judged
)

// HostSettings knows the settings files of the hosts.
type HostSettings interface {
	Owns(path string) bool
	// Unhooks reports whether a change of content switches the guard off. An absent file is empty.
	Unhooks(before, after string) bool
	// Loosenings spells each way in which such a change may let more happen. It reports false if it cannot tell.
	Loosenings(path, before, after string) (found []event.Stake, known bool)
	// NamesOffSwitch reports whether a command's text sets a key that switches hooks off.
	NamesOffSwitch(text string) bool
	// PluginFiles lists what a host needs to start the guard's binary, if that is part of a plugin.
	PluginFiles(binary string, exists func(path string) bool) []string
}

// Setting is where a call is made.
type Setting struct {
	World    world.World
	Places   places.Places
	Project  string
	Settings HostSettings
	// UnseenInput means that what the model types into a running command fires no hook.
	UnseenInput bool
	// Guarded lists further files that are the guard's own. It may be nil.
	Guarded func() []string
	// Restores lists the files that "agent-guard undo" would write, given a session's name or else its operands.
	Restores func(folder, session string, operands []string) []string
}

// A Site is the place in a call at which an effect arises.
type Site struct {
	Dir     string   // may hold a hole
	Machine *Machine // nil is this one
	By      *event.Effect
	File    string
	Line    int
	// GitDir is the git folder that a command names, for which Dir is the work tree.
	GitDir string
	// Conditional means that the command may not run.
	Conditional bool
	// Decisive means that the call fails, and goes no further, if the command does.
	Decisive bool
	// OtherHome means that the command may take its settings from elsewhere than the user's home.
	OtherHome bool
	// EnvFiles are the files of variables that have been loaded for the command, the latest first.
	EnvFiles []EnvFile
	// Descriptors is nil outside a shell.
	Descriptors Descriptors
}

// A Machine is another computer or a container.
type Machine struct {
	Host      string // empty for a container
	Container bool
	// Disposable means that it is new, so that only its Mounts hold anything of value.
	Disposable bool
	Mounts     []Mount
}

// A Mount shows a folder of this machine inside a container.
type Mount struct{ Outside, Inside string }

// A Result is all that a call was lowered to.
type Result struct {
	Effects []*event.Effect
	// Rewrites holds the whole new content of the files that a Write replaces, with holes where it is not known.
	Rewrites map[*event.Effect]flow.Value
	Commits  []Commit
	Changes  []Change
	Discards []Discard
	Unseen   Unseen
	// Folders are those in which the programs run that cannot be followed.
	Folders []string
	// Gone lists, for a read, the paths that the call has just deleted or replaced. Their old content is not read.
	Gone map[*event.Effect][]string
}

// Files returns the files on disk whose content a read yields.
func (r Result) Files(read *event.Effect) []string {
	files := read.Beneath
	if files == nil {
		files = []string{read.Path}
	}
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return withinAny(file, r.Gone[read]) })
}

// A Recorder collects the effects of one call.
type Recorder struct {
	Setting
	// Switched holds the contexts, workspaces and the like that the call has chosen so far.
	Switched map[string]Switch
	// Unsettled means that an earlier step may have changed variables, or a tool's files, in a way that cannot be followed.
	Unsettled bool
	sourced   map[string]Sourced
	consulted map[string]consulted
	trees     map[[2]string]tree
	result    Result
	steps     int
	text      int
	followed  map[string]string
	limits    map[string]bool

	kinds   map[string]world.Kind
	folders map[string][]world.Entry
	drafts  map[string]*draft
	outputs []*Output
	staged  map[string]*Commit
	repos   map[string]*git.Repo
	configs map[configKey]configAnswer
	// gitSet holds the settings that the call makes, by folder.
	gitSet  map[string]git.Config
	answers map[string]gitAnswer
	// gitsFiles are the files of settings that only a setting or a variable makes such.
	gitsFiles []string
	ground    *ground
	state     string // the state folder, with symlinks resolved
	guarded   []string
	// guardLinks are the symlinks on the way to those.
	guardLinks []string
	// worktrees and newRepos are the folders that the call makes into such.
	worktrees, newRepos []string
	ssh                 []sshBlock
	sshRead             bool
	// variables holds one effect for each variable of the environment that the call reads.
	variables   map[string]*flow.Node
	loaded      []string
	secretNames []string
	listings    []*event.Effect
	// removed lists what has just been deleted.
	removed          []string
	runsSinceRemoval int
	finally          []func(all []*event.Effect)
	unpacked         unpack.Budget
	serial           int
}

// New returns a recorder for one call.
func New(setting Setting) *Recorder {
	return &Recorder{
		Setting: setting, result: Result{Rewrites: map[*event.Effect]flow.Value{}, Gone: map[*event.Effect][]string{}},
		followed: map[string]string{}, limits: map[string]bool{}, kinds: map[string]world.Kind{}, folders: map[string][]world.Entry{},
		drafts: map[string]*draft{}, staged: map[string]*Commit{}, repos: map[string]*git.Repo{},
		configs: map[configKey]configAnswer{}, gitSet: map[string]git.Config{}, answers: map[string]gitAnswer{},
		variables: map[string]*flow.Node{},
		Switched:  map[string]Switch{}, sourced: map[string]Sourced{}, consulted: map[string]consulted{}, trees: map[[2]string]tree{},
	}
}

// stepsPerEffect stands for the time that the rules take over an effect, so that the cap is met before the deadline.
const stepsPerEffect = 4

// Add records an effect that arises at site.
func (r *Recorder) Add(site Site, e event.Effect) *event.Effect {
	e.By, e.File, e.Line = site.By, site.File, site.Line
	r.Step(stepsPerEffect)
	if e.Kind == event.Run && site.Machine == nil && site.Dir != r.Project {
		e.Folder = flow.Display(strings.TrimPrefix(site.Dir, r.Project+"/"))
	}
	if e.Kind == event.Run {
		r.runsSinceRemoval++
		if r.runsSinceRemoval > 1 {
			r.removed = nil
		}
	}
	if e.Kind == event.Opaque {
		r.Unfollowed(site)
	}
	if e.Kind == event.Spawn {
		e.Facts.Add(event.InPrompt)
	}
	if m := site.Machine; m != nil && e.Path == "" {
		e.Facts.Add(event.Remote)
		if m.Disposable && len(m.Mounts) == 0 {
			e.Facts.Add(event.Temporary)
		}
	}
	r.result.Effects = append(r.result.Effects, &e)
	return &e
}

// Mark returns a place in the list of effects, for Adopt.
func (r *Recorder) Mark() int { return len(r.result.Effects) }

// Since returns the effects that have been added after a mark.
func (r *Recorder) Since(mark int) []*event.Effect { return r.result.Effects[mark:] }

// Adopt credits the effects between two marks, which are a command's redirections, to the command that follows them.
func (r *Recorder) Adopt(from, to int) {
	if from == to || to == r.Mark() || r.result.Effects[to].Kind != event.Run {
		return
	}
	run := r.result.Effects[to]
	for _, e := range r.result.Effects[from:to] {
		if e.By == run.By && e.Kind != event.Run {
			e.By = run
		}
	}
}

// Opaque records something that could not be worked out.
func (r *Recorder) Opaque(site Site, why string, facts ...event.Fact) *event.Effect {
	return r.Add(site, event.Effect{Kind: event.Opaque, Note: why, Facts: event.FactsOf(facts...)})
}

// Undetermined records that the guard could not find out something that a rule needs. A person is asked.
func (r *Recorder) Undetermined(site Site, what string) { r.Opaque(site, what, event.Undetermined) }

// Exceeded records, once, that the analysis stopped at a cap.
func (r *Recorder) Exceeded(limit int, unit string) {
	if !r.limits[unit] {
		r.limits[unit] = true
		r.Opaque(Site{}, "more than "+strconv.Itoa(limit)+" "+unit, event.OverLimit)
	}
}

// Step charges n steps to the call, and reports whether the analysis may go on.
func (r *Recorder) Step(n int) bool {
	r.steps += n
	if r.steps > MaxSteps {
		r.Exceeded(MaxSteps, "commands, words and files")
	}
	return r.steps <= MaxSteps && r.text <= MaxText
}

// Produce charges size bytes of text to the call, and reports whether the analysis may go on.
func (r *Recorder) Produce(size int) bool {
	r.text += size
	if r.text > MaxText {
		r.Exceeded(MaxText, "bytes of expanded text")
	}
	return r.text <= MaxText
}

// Serial returns a number that is new in this call, for the names of temporary files.
func (r *Recorder) Serial() string {
	r.serial++
	return strconv.Itoa(r.serial)
}

// Finally has a command look at all the call's effects, once those of the later commands are there too.
func (r *Recorder) Finally(look func(all []*event.Effect)) { r.finally = append(r.finally, look) }

// Finish completes the writes that are still open and returns the result.
func (r *Recorder) Finish() Result {
	for _, output := range r.outputs {
		output.finish()
	}
	r.finishListings()
	for _, look := range r.finally {
		look(r.result.Effects)
	}
	for _, e := range r.result.Effects {
		e.Path, e.Host, e.Resource, e.URL = flow.Display(e.Path), flow.Display(e.Host), flow.Display(e.Resource), flow.Display(e.URL)
		e.Program, e.Receiver, e.Note = flow.Display(e.Program), flow.Display(e.Receiver), flow.Display(e.Note)
		for _, texts := range [][]string{e.Args, e.Options, e.Aliases, e.SentTo} {
			for i := range texts {
				texts[i] = flow.Display(texts[i])
			}
		}
		for i := range e.Operands {
			e.Operands[i].Text = flow.Display(e.Operands[i].Text)
		}
	}
	return r.result
}
