package guard

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/audit/explain"
	"agent-guard/internal/host/hosts"
	"agent-guard/internal/session/inbox"
	"agent-guard/internal/session/memory"
	"agent-guard/internal/state"
	"agent-guard/internal/sys/git"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/sys/world"
	"agent-guard/internal/text/jsontree"
	"agent-guard/internal/undo"
	"agent-guard/internal/undo/stakes"
	"agent-guard/rules"
)

// claimOf is the call as an approval must cover it, but for its stakes.
func (g *guard) claimOf(outcome event.Outcome, proposals []*memory.Proposal) inbox.Claim {
	session := explain.New(g.scanners.Mask, outcome.Effects).Plain(g.event.Session)
	return inbox.Claim{Key: g.callKey(outcome.Effects, proposals), Session: session, Rules: countingRules(outcome)}
}

func (g *guard) stakesOf(outcome event.Outcome, atStake *stakes.Stakes) inbox.Stakes {
	writer := explain.New(g.scanners.Mask, outcome.Effects)
	var causes []*event.Effect
	for _, m := range outcome.Matches {
		for _, one := range m.All() {
			if m.Counts() && !slices.Contains(causes, one.Effect) {
				causes = append(causes, one.Effect)
			}
		}
	}
	var reach []string
	for _, e := range outcome.Effects {
		if e.Kind != event.Opaque && e.Kind != event.Read || e.Target != nil {
			reach = append(append(reach, e.Path, e.Host, e.Resource), rules.TargetNames(e)...)
		}
	}
	found := inbox.Stakes{Reach: inbox.Digest(reach...), Files: g.filesOf(atStake.DestroyedBy(causes), writer)}
	for _, e := range causes {
		if e.Kind == event.Run {
			found.Sources = slices.Concat(found.Sources, g.commitsOf(e, writer), g.inputsOf(e, writer))
		}
	}
	return found
}

// maxSources bounds the branches and the files that are looked at for one command.
const maxSources = 20

// commitsOf says where each branch stands that git would push or reset.
func (g *guard) commitsOf(run *event.Effect, writer explain.Writer) (sources []string) {
	for _, revision := range run.Revisions[:min(len(run.Revisions), maxSources)] {
		commit, _ := git.Find(g.world, run.WorkTree).Commit(g.world, revision) // a name that git lacks stands nowhere
		if commit != "" {
			sources = append(sources, writer.Plain(revision)+" at commit "+commit[:min(len(commit), 12)])
		}
	}
	return sources
}

// inputsOf names the files and folders among a command's arguments, such as a manifest, each with a digest of its content.
func (g *guard) inputsOf(run *event.Effect, writer explain.Writer) (sources []string) {
	if run.Program == "git" || run.Facts.Has(event.Remote) { // what git names is a branch, or among the files at stake
		return nil
	}
	folder := places.Resolve(run.Folder, g.places.Home, g.event.Project)
	for _, arg := range run.Args {
		if strings.HasPrefix(arg, "-") {
			_, arg, _ = strings.Cut(arg, "=")
		}
		name := places.Resolve(arg, g.places.Home, folder)
		if places.Within(folder, name) || len(sources) == maxSources { // the agent's own work changes that all the time
			continue
		}
		files := []string{name}
		switch g.world.Lstat(world.Resolve(g.world, name)) {
		case world.Folder:
			for _, entry := range g.world.ReadDir(name) {
				files = append(files, filepath.Join(name, entry.Name))
			}
		case world.File:
		default:
			continue
		}
		sources = append(sources, writer.Plain(arg)+" in version "+g.digestOf(slices.Sorted(slices.Values(files)))[:12])
	}
	return sources
}

func (g *guard) filesOf(items []*undo.Item, writer explain.Writer) (files inbox.Files) {
	// A file is known by its content, or past these bounds by its size and date. Too many have one digest together.
	const named, read, readSize, apart = 10, 200, 1 << 20, 1000
	for i, item := range items {
		version := fmt.Sprint(item.Size, item.Modified, item.Blob, item.Target)
		if i < read && item.Kind == undo.Regular && item.Shelved == nil {
			if text, err := g.world.ReadFile(string(item.Path), readSize); err == nil {
				version = text
			}
		}
		files.Versions = append(files.Versions, inbox.Digest(string(item.Path), version)[:32])
		files.Count, files.Bytes = files.Count+1, files.Bytes+item.Size
		if item.Fault != nil {
			files.Unsaved++
		}
		if i < named {
			files.Names = append(files.Names, writer.Plain(strings.TrimPrefix(string(item.Path), g.event.Project+"/")))
		}
	}
	if len(files.Versions) > apart {
		files.Versions = []string{inbox.Digest(files.Versions...)}
	}
	return files
}

// Reweigh gives a queued command the stakes that it has now, since the agent has worked on since it tried.
// An item that cannot be judged again keeps those that it had.
func Reweigh(item inbox.Item) inbox.Item {
	input, _ := jsontree.Parse([]byte(item.Input))
	command := cmp.Or(input.Get("command").Text, input.Get("cmd").Text)
	where, err := places.Find(os.Getenv)
	if item.Kind != inbox.Call || command == "" || err != nil {
		return item
	}
	ev := hosts.Command(item.Host, command, os.Getenv)
	ev.Tool, ev.Session, ev.Project, ev.Cwd, ev.Unattended = item.Tool, item.Session, item.Project, item.Cwd, true
	g := &guard{world: world.Real{}, places: where, store: state.At(where.State).ReadOnly(), event: ev}
	if _, err := g.handle(); err == nil && g.claim.Key == item.Key {
		// Where it lands depends on the agent's environment, which this process lacks.
		g.claim.Stakes.Reach = cmp.Or(item.Stakes, &inbox.Stakes{}).Reach
		item.Stakes = &g.claim.Stakes
	}
	return item
}
