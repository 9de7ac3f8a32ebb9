// Package lower turns the actions of a tool call, from any host, into effects.
package lower

import (
	"path"

	"agent-guard/event"
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/analysis/inline"
	"agent-guard/internal/analysis/programs"
	"agent-guard/internal/analysis/shell"
)

type lowering struct {
	rec  *effects.Recorder
	site effects.Site
}

// Actions lowers a call that is made in the folder cwd.
func Actions(setting effects.Setting, cwd string, actions []event.Action) effects.Result {
	l := lowering{rec: effects.New(setting), site: effects.Site{Dir: cwd}}
	for _, action := range actions {
		if l.rec.Step(1) {
			l.action(action)
		}
	}
	return l.rec.Finish()
}

func (l lowering) action(a event.Action) {
	text := flow.Literal(a.Text)
	if a.Dir != "" {
		l.site.Dir = l.site.Abs(l.file(a.Dir).Text)
	}
	if a.Background {
		l.rec.Detach()
	}
	switch a.Kind {
	case event.RunShell:
		if a.Unsandboxed {
			l.rec.Opaque(l.site, "leaving the sandbox", event.Unsandboxed)
		}
		l.site.Decisive = !a.Background
		l.command(text)
	case event.RunPowerShell:
		l.rec.Unfollowed(l.site)
		l.inline(inline.PowerShell, text)
	case event.RunJavaScript:
		if a.Target != "" {
			script := l.rec.Read(l.site, l.file(a.Target), effects.Reach{})
			script.From.Mark(event.Shown) // an error quotes it
			l.inline(inline.JavaScript, script)
		}
		l.inline(inline.JavaScript, text)
	case event.ReadFile:
		l.show(l.file(a.Target), effects.Reach{}, a.Lines...)
	case event.SearchFiles:
		l.search(a)
	case event.ListFiles:
		l.rec.Read(l.site, l.file(a.Target), effects.Reach{})
	case event.WriteFile, event.AppendFile, event.EditFile, event.DeleteFile, event.MoveFile:
		programs.ChangeFile(l.rec, l.site, programs.ExpandTildes(a, l.rec.Places.Home), flow.Literal)
	case event.FetchURL, event.OpenSocket:
		l.rec.Connect(l.site, effects.Request{Target: flow.Literal(a.Target)}).Reply.From.Mark(event.Shown)
	case event.SearchWeb:
		l.rec.Hand(l.site, "the search engine", text).Facts.Add(event.Untrusted, event.Shown)
	case event.SpawnAgent, event.MessageAgent, event.UseSkill, event.Schedule:
		l.prompt(a)
	case event.CallTool:
		l.tool(a)
	default:
		l.rec.Opaque(l.site, "an action that this release does not know", event.Unparsable)
	}
}

func (l lowering) prompt(a event.Action) {
	e := l.rec.Add(l.site, event.Effect{
		Kind:    event.Spawn,
		Note:    a.Target,
		Content: event.Content{Data: append(texts(a.Args), a.Text)},
	})
	switch a.Kind {
	case event.SpawnAgent:
		e.Receiver, e.Agent = a.Target, a.Target
		if a.Remote {
			e.Facts.Add(event.Outward, event.WayOut)
		}
	case event.MessageAgent: // the recipient may be another session
		e.Receiver, e.To = a.Target, []string{a.Target}
		e.Facts.Add(event.Outward, event.WayOut)
	case event.UseSkill:
		e.Skill, e.Note = a.Target, "skill "+a.Target
	default:
		e.Note = "a later turn"
		e.Facts.Add(event.Scheduled)
		if a.Durable {
			e.Facts.Add(event.Memory)
		}
	}
}

func texts(fields []event.Field) []string {
	all := make([]string, len(fields))
	for i, field := range fields {
		all[i] = field.Text
	}
	return all
}

func (l lowering) command(text flow.Value) {
	shell.New(l.rec).Interpret(programs.Script{Process: shell.Terminal(l.site), Text: text})
}

func (l lowering) inline(language inline.Language, text flow.Value) {
	programs.RunInline(l.rec, shell.New(l.rec), shell.Terminal(l.site), language, text)
}

// file reads a path as hosts do: a leading tilde is the home folder, and nothing else is expanded.
func (l lowering) file(name string) flow.Value {
	return flow.Literal(programs.ExpandTildes(event.Action{Target: name}, l.rec.Places.Home).Target)
}

func (l lowering) show(file flow.Value, reach effects.Reach, lines ...event.LineFilter) {
	from := l.rec.Read(l.site, file, reach).From
	from.Mark(event.Shown)
	if read := from.Only(); read != nil {
		read.Lines = lines
	}
}

func (l lowering) search(a event.Action) {
	place := l.file(a.Target)
	if a.Text != "" && a.Text[0] != '!' && !l.rec.IsFile(l.site, place.Text) {
		place = flow.Selection(place.Text, path.Base(a.Text))
	}
	l.show(place, effects.Reach{Search: true}, a.Lines...)
}
