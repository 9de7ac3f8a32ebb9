package undo

import (
	"fmt"
	"slices"
	"strings"

	"agent-guard/internal/sys/disk"
	"agent-guard/internal/sys/world"
)

// session chooses each file's first version in a session's saves.
func (p *planner) session() error {
	saves, err := p.savesOfSession()
	if err != nil {
		return err
	}
	session := saves[0].Session
	// named holds the paths that a call changed by name, and absent those that were not there before the session.
	named, absent, seen := map[Path]bool{}, map[Path]bool{}, map[Path]bool{}
	var first []*Step
	lacking, commits := map[Path]*Step{}, map[Repo]bool{}
	for _, save := range saves {
		if save.Occasion == Shelf && p.mayHaveRun(save, nil) {
			p.plan.Shelves = append(p.plan.Shelves, save)
		}
		if save.Occasion != BeforeCall && save.Occasion != Checkpoint {
			continue
		}
		listed := *save // a commit that has been gone through has no first version any more
		listed.Repos = slices.DeleteFunc(slices.Clone(save.Repos), func(repo Repo) bool { return commits[repo] })
		for _, repo := range save.Repos {
			commits[repo] = true
		}
		steps := p.stepsOf(&listed, "/")
		if !p.mayHaveRun(save, steps) {
			continue
		}
		for _, step := range steps {
			step.Save = save
			named[step.Path] = named[step.Path] || save.Occasion == BeforeCall
			switch earlier := lacking[step.Path]; {
			case earlier != nil && step.isHeld(p.Store) && step.Kind == Regular && isMissing(step.Path):
				step.Later = true // that is better than none
				*earlier, lacking[step.Path] = *step, nil
			case seen[step.Path]:
			case step.Kind == Absent:
				seen[step.Path], absent[step.Path] = true, true
			case wasAbsent(step.Path, absent):
				seen[step.Path] = true
			default:
				seen[step.Path], first = true, append(first, step)
				if !step.isHeld(p.Store) {
					lacking[step.Path] = step
				}
			}
		}
	}
	p.choose(slices.DeleteFunc(slices.Clone(first), func(step *Step) bool { return !named[step.Path] }))
	var changed []*Step
	changed, p.plan.LeftAlone = p.changedBy(session, slices.DeleteFunc(first, func(step *Step) bool { return named[step.Path] }))
	p.choose(changed)
	return nil
}

func isMissing(path Path) bool { return disk.IsGone(string(path)) }

func wasAbsent(path Path, absent map[Path]bool) bool {
	for ; path != ""; path = path.Parent() {
		if absent[path] {
			return true
		}
	}
	return false
}

func (p *planner) savesOfSession() ([]*Save, error) {
	isAgents := func(save *Save) bool {
		return save.Session != personsJournal && save.Occasion != BeforeRestore && save.Occasion != Restored
	}
	session := ""
	if p.Session == Last {
		for _, save := range p.here() {
			if isAgents(save) {
				session = save.Session
			}
		}
		if session == "" {
			return nil, p.nothingSaved("in this project")
		}
	}
	for _, save := range p.saves {
		switch {
		case p.Session == Last, session == p.Session, !isAgents(save), !strings.HasPrefix(save.Session, p.Session):
		case session == "", save.Session == p.Session:
			session = save.Session
		case session != save.Session && !slices.ContainsFunc(p.saves, func(s *Save) bool { return s.Session == p.Session }):
			return nil, fmt.Errorf("more than one session starts with %s; give more of its id", p.Session)
		}
	}
	if session == "" {
		return nil, p.nothingSaved("for the session " + p.Session)
	}
	return slices.DeleteFunc(slices.Clone(p.saves), func(save *Save) bool { return save.Session != session }), nil
}

// changedBy sorts the files of checkpoints that differ: those that a call of the session may have changed, and the others.
func (p *planner) changedBy(session string, steps []*Step) (changed, others []*Step) {
	calls := p.Calls(session)
	during := func(names []Path, time int64) bool {
		return len(calls) == 0 || slices.ContainsFunc(calls, func(call *Call) bool { return call.mayHaveChanged(names, time) })
	}
	// The person may have changed a file again since, so its versions in between count too.
	versions := map[Path][]int64{}
	// A call that names one hard link changes the others too.
	linksTo := map[uint64][]Path{}
	for _, save := range p.saves {
		for _, file := range save.Files {
			if save.Session == session {
				versions[file.Path] = append(versions[file.Path], file.Changed)
				linksTo[file.Inode] = append(linksTo[file.Inode], file.Path)
			}
		}
	}
	for _, step := range steps {
		if step.compare(p.Store); step.Action == None && !step.Database || step.Kind == Absent {
			continue
		}
		now, _ := machine.Stat(string(step.Path))
		wasMoved := now.Changed < step.Save.Time.UnixNano() // it differs though it is older, so its folder has been replaced
		names := append([]Path{step.Path}, linksTo[now.Inode]...)
		touched := slices.ContainsFunc(append(versions[step.Path], now.Changed), func(time int64) bool {
			return time != step.Changed && during(names, time)
		})
		isGone := step.Action == Recreate || now.Kind == world.Folder // a folder in its place is no edit of it
		if isGone || step.Kind == Folder || wasMoved || touched {
			changed = append(changed, step)
		} else if step.Fault == nil && step.Action != None {
			others = append(others, step)
		}
	}
	return changed, others
}
