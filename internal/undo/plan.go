package undo

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"

	"agent-guard/internal/sys/git"
)

// Last names the newest save, or the newest session.
const Last = "last"

// A Request says what is to be put back.
type Request struct {
	// Reader is the session to which an agent is held. It is empty for a person.
	Reader string
	// Folder is where the command is given, with symlinks resolved. Relative paths start there, and "last" is its project's.
	Folder string
	// Session names a whole session. Otherwise each of Names is an id, "last" or a path.
	Session string
	Names   []string
}

// A Plan is what a restore would do.
type Plan struct {
	// Steps are in the order of their paths. Files that are as they were have none.
	Steps []*Step
	// LeftAlone lists the files that differ from a checkpoint, and that no call of the session can have changed.
	LeftAlone []*Step
	// Shelves are the saves of a session that are no earlier state of a file.
	Shelves []*Save
}

// planner works one out.
type planner struct {
	Store
	Request
	// saves has the oldest first.
	saves  []*Save
	chosen map[Path]*Step
	plan   Plan
	// sameFile has all that was saved of each file, under whatever names.
	sameFile map[Identity][]*File
	trees    trees
	calls    callIndex
}

// Plan looks at the disk, and changes nothing.
func (s Store) Plan(request Request) (Plan, error) {
	saves, unread := s.Saves(request.Reader)
	p := &planner{Store: s, Request: request, saves: saves, chosen: map[Path]*Step{}, sameFile: map[Identity][]*File{}, calls: callIndex{}}
	p.trees = trees{map[part][]git.Blob{}, map[part]*git.Status{}}
	for _, save := range saves {
		for _, file := range save.Files {
			if file.Copy != "" && file.Inode != 0 || file.MovedTo != "" {
				p.sameFile[file.Identity] = append(p.sameFile[file.Identity], file)
			}
		}
	}
	var err error
	if request.Session != "" {
		err = p.session()
	}
	for _, name := range request.Names {
		err = errors.Join(err, p.named(name))
	}
	if err != nil {
		return Plan{}, errors.Join(err, unread)
	}
	p.keepJournalsWithDatabases()
	for _, path := range slices.Sorted(maps.Keys(p.chosen)) {
		step := p.chosen[path]
		if step.compare(s); step.Action != None {
			p.plan.Steps = append(p.plan.Steps, step)
		}
	}
	return p.plan, nil
}

func (p *planner) named(name string) error {
	if name == Last {
		return p.last()
	}
	save, err := Find(p.saves, name)
	if save == nil && err == nil {
		return p.path(name)
	}
	if err == nil {
		p.choose(p.stepsOf(save, "/"))
	}
	return err
}

func (p *planner) choose(steps []*Step) {
	for _, step := range steps {
		if p.chosen[step.Path] == nil && step.Kind != Absent {
			p.chosen[step.Path] = step
		}
	}
}

// stepsOf returns one for each file of a save at or beneath a path, those that a checkpoint's commits stand for among them.
func (p *planner) stepsOf(save *Save, folder Path) []*Step {
	var steps []*Step
	listed := map[Path]Kind{}
	for _, file := range save.Files {
		if listed[file.Path] = file.Kind; file.Path.Within(folder) {
			steps = append(steps, p.stepFor(file, save))
		}
	}
	for _, repo := range save.Repos {
		if repo.Commit == "" || !repo.Root.Within(folder) && !folder.Within(repo.Root) {
			continue
		}
		for _, step := range p.trees.steps(save, repo, folder) {
			if listed[step.Path] == "" && (step.Path.Within(folder) || step.Fault != nil) {
				steps = append(steps, step)
			}
			wasThere := !step.compared && (listed[step.Path] == "" || listed[step.Path] == Regular)
			if parent := step.Path.Parent(); wasThere && listed[parent] == "" && parent.Within(folder) && repo.FolderMode != 0 {
				listed[parent] = Folder
				steps = append(steps, &Step{File: File{Path: parent, Kind: Folder, Mode: repo.FolderMode}, Save: save, implied: true})
			}
		}
	}
	return steps
}

// stepFor looks elsewhere for the content of a file that was only noted: it may have been copied later, or be where it was moved.
func (p *planner) stepFor(file *File, save *Save) *Step {
	step, versions := &Step{File: *file, Save: save}, p.sameFile[file.Identity]
	if p.Holds(file) {
		return step
	}
	if i := slices.IndexFunc(versions, p.Holds); i >= 0 {
		step.Copy = versions[i].Copy
		return step
	}
	for _, same := range versions {
		if there, _ := machine.Stat(string(same.MovedTo)); StampOf(there).Identity == file.Identity {
			step.movedTo = same.MovedTo
		}
	}
	return step
}

func (p *planner) here() []*Save {
	if p.Reader != "" {
		return p.saves
	}
	return Here(p.saves, p.Folder)
}

// newestFirst passes over what a restore that was cut short has saved, so that giving the command again carries on.
// With each save it says whether it has been restored before.
func newestFirst(saves []*Save) iter.Seq2[*Save, bool] {
	return func(yield func(*Save, bool) bool) {
		restored := map[string]bool{}
		for _, save := range slices.Backward(saves) {
			switch {
			case save.Occasion == Restored:
				for _, id := range save.From {
					restored[id] = true
				}
			case save.Occasion == BeforeRestore && len(restored) == 0:
			case !yield(save, restored[save.ID]):
				return
			}
		}
	}
}

// last passes over the saves of calls that changed nothing, such as those that a person refused.
func (p *planner) last() error {
	saves := p.here()
	if len(saves) == 0 {
		return p.nothingSaved("in this project")
	}
	for save, restored := range newestFirst(saves) {
		steps := p.stepsOf(save, "/")
		if save.Occasion == Checkpoint {
			steps, _ = p.changedBy(save.Session, steps)
		}
		if restored || p.mayHaveRun(save, steps) && slices.ContainsFunc(steps, p.canRestore) {
			p.choose(steps)
			break
		}
	}
	return nil
}

// mayHaveRun is false of a save whose call a person seems to have refused, unless its files show what the call would have done.
func (p *planner) mayHaveRun(save *Save, steps []*Step) bool {
	call := p.calls.after(p.Store, save)
	if save.Occasion == Checkpoint || !call.seemsRefused() {
		return true
	}
	if save.Occasion == Shelf || !slices.ContainsFunc(steps, func(step *Step) bool { return step.Lost }) {
		return call.Over == 0
	}
	return slices.ContainsFunc(steps, func(step *Step) bool {
		return step.Lost && p.canRestore(step) && (step.Action == Recreate || p.trees.isCommitted(step.Path))
	})
}

func (p *planner) canRestore(step *Step) bool {
	step.compare(p.Store)
	return step.Fault == nil && (step.Action != None && step.Action != SetAside ||
		slices.ContainsFunc(p.journalsOf(step), func(journal *Step) bool { return journal.Action != None }))
}

// path takes the newest version that differs. Beneath a folder, the same session's older saves add the files that are missing.
func (p *planner) path(name string) error {
	path, known := Resolve(p.Folder, name), false
	var chosen *Save
	var lacking []*Step
	for save, restored := range newestFirst(p.saves) {
		if chosen != nil && save.Session != chosen.Session {
			continue
		}
		steps := slices.DeleteFunc(p.stepsOf(save, path), func(step *Step) bool { return step.Kind == Absent || !step.Path.Within(path) })
		known = known || len(steps) > 0
		differing := slices.DeleteFunc(slices.Clone(steps), func(step *Step) bool { return !p.canRestore(step) })
		switch {
		case chosen != nil:
			p.choose(slices.DeleteFunc(differing, func(step *Step) bool { return step.Action != Recreate }))
		case len(differing) > 0, restored && len(steps) > 0:
			chosen = save
			p.choose(steps)
		case len(lacking) == 0:
			lacking = slices.DeleteFunc(steps, func(step *Step) bool { return step.Fault == nil })
		}
		if step := p.chosen[path]; step != nil && step.Kind != Folder {
			break
		}
	}
	if !known {
		return p.nothingSaved("with the id or the path " + name)
	}
	if chosen == nil {
		p.choose(lacking)
	}
	return nil
}

func (p *planner) nothingSaved(where string) error {
	if p.Reader != "" {
		return fmt.Errorf("nothing is saved %s among this session's saves; an agent can undo only its own session", where)
	}
	return fmt.Errorf("nothing is saved %s; see what is with: agent-guard undo", where)
}
