package guard

import (
	"crypto/sha256"
	"encoding/base32"
	"os"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/host/hosts"
	"agent-guard/internal/policy/policyfile"
	"agent-guard/internal/scan/inspect"
	"agent-guard/internal/state"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/sys/world"
	"agent-guard/internal/text/jsontree"
	"agent-guard/rules"
)

// An Example is one entry of a rule's match or pass list, after it has been judged.
type Example struct {
	Rule   string `json:"rule"`
	Origin string `json:"origin"`
	// Expect is "match" or "pass".
	Expect string `json:"expect"`
	Text   string `json:"example"`
	OK     bool   `json:"ok"`
}

// RunExamples judges the examples of every rule that applies in a folder. None is executed.
// Those of the built-in rules are judged in an imagined project, and the others in the real one.
func RunExamples(cwd string) ([]Example, error) {
	where, err := places.Find(os.Getenv)
	if err != nil {
		return nil, err
	}
	location := policyfile.Locate(world.Real{}, where, hosts.Project(os.Getenv), cwd)
	local := &guard{world: world.Real{}, places: where, event: event.Event{Cwd: location.Project, Project: location.Project}}
	sources := location.Sources()
	sources.State, sources.Trusted = state.Folder{}, func(string) bool { return true } // the files are tested as they are written
	if local.policy, err = rules.Load(sources); err != nil {
		return nil, err
	}
	imagined, err := imaginedGuard(world.Example())
	if err != nil {
		return nil, err
	}
	var examples []Example
	for _, item := range local.policy.Items(local.world.Now()) {
		g := local
		if item.Layer == rules.Builtin.String() {
			g = imagined
		}
		for i, text := range slices.Concat(item.Match, item.Pass) {
			example := Example{Rule: item.Name, Origin: item.Origin, Expect: "pass", Text: text}
			if i < len(item.Match) {
				example.Expect = "match"
			}
			matches := slices.ContainsFunc(g.try(text).Matches, func(m event.Match) bool { return m.Rule == item.Name })
			example.OK = matches == (example.Expect == "match")
			examples = append(examples, example)
		}
	}
	return examples, nil
}

// imaginedGuard has the built-in policy and no state.
func imaginedGuard(w *world.Imagined) (*guard, error) {
	where, err := places.Find(w.Getenv)
	if err != nil {
		return nil, err
	}
	g := &guard{world: w, places: where, event: event.Event{Cwd: world.ExampleProject, Project: world.ExampleProject}}
	g.policy, err = rules.Load(rules.Sources{})
	return g, err
}

// try judges a shell command, or a tool's name followed by its arguments in JSON, outside any session.
func (g *guard) try(example string) event.Outcome {
	example = strings.ReplaceAll(example, "{{token}}", exampleToken())
	g.event.Tool, g.event.Actions = "Bash", []event.Action{{Kind: event.RunShell, Text: example}}
	if tool, arguments, ok := strings.Cut(example, " "); ok && strings.HasPrefix(arguments, `{"`) {
		var call jsontree.Writer
		call.String("hook_event_name", "PreToolUse")
		call.String("tool_name", tool)
		call.Raw("tool_input", []byte(arguments))
		if payload, err := hosts.Named(hosts.Default).Parse(call.Bytes(), g.world.Getenv); err == nil {
			g.event.Tool, g.event.Actions = tool, payload.Event.Actions
		}
	}
	g.scanners = inspect.Open(g.world, state.Folder{}, g.policy.Detectors())
	lowered := g.lower()
	all := g.scanners.Call(lowered)
	g.memory.Review(lowered)
	g.weigh(lowered)
	for _, e := range all {
		if e.Facts.Has(event.Memory) {
			e.Facts.Add(event.Unreviewed)
		}
	}
	g.policy.MarkUnlisted(all, func(*event.Effect) bool { return false })
	g.policy.MarkEnvironments(all, func(string) bool { return false })
	return g.policy.Decide(g.call(all))
}

// exampleToken has the shape of a GitHub token. It is made here so that no file holds one.
func exampleToken() string {
	sum := sha256.Sum256([]byte("agent-guard"))
	letters := base32.StdEncoding.EncodeToString(sum[:])
	return "ghp_" + letters[:18] + strings.ToLower(letters[18:36])
}
