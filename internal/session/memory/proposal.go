package memory

import (
	"path"
	"slices"
	"strings"

	"agent-guard/detect"
	"agent-guard/event"
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/sys/world"
	"agent-guard/internal/text/address"
	"agent-guard/internal/text/contains"
	"agent-guard/internal/text/textfile"
)

// The marks that tell a reviewer where to look.
const (
	MarkAttack  = "attack-shaped"
	MarkURL     = "url"
	MarkCommand = "command"
	MarkQuote   = "quotes-attack"
	MarkInstall = "install-line"
)

// A Proposal is what a call would make of one file, or the prompt that it would store.
type Proposal struct {
	Path          string
	Before, After string
	// Whole means that After is exactly the new content. Otherwise it is only what is known of the new text.
	Whole bool
	Marks []string
}

// Review judges what a call would put into memory or give to an agent, and returns its proposals for memory.
// The scanners must have looked for secrets by then.
func (f *Finder) Review(lowered effects.Result) []*Proposal {
	var proposals []*Proposal
	w := f.World
	for _, e := range lowered.Effects {
		switch {
		case e.Facts.Has(event.Memory) && e.Kind != event.Delete:
			i := slices.IndexFunc(proposals, func(p *Proposal) bool { return p.Path == e.Path })
			if i < 0 {
				before, _ := w.ReadFile(e.Path, maxFileSize) // it may be new, or a folder
				i, proposals = len(proposals), append(proposals, &Proposal{Path: e.Path, Before: before, After: before, Whole: e.Path != ""})
			}
			proposals[i].add(w, e, lowered.Rewrites[e])
			proposals[i].judge(e)
			proposals[i].judgeImports(w, e)
			if e.Kind == event.Write {
				e.Stakes = append(e.Stakes, event.Stake{What: f.scope(e), Lapses: true})
			}
			if proposals[i].raisesStakes(e) {
				e.Stakes = append(e.Stakes, event.Stake{})
			}
		case e.Kind == event.Spawn:
			markHostile(e, newPassages(strings.Join(e.Data, "\n"), ""))
		}
	}
	return proposals
}

func (p *Proposal) add(w world.World, e *event.Effect, content flow.Value) {
	added := strings.Join(e.Data, "\n")
	if content.File != "" && !content.Known() {
		if text, err := w.ReadFile(content.File, maxFileSize); err == nil && content.Filtered {
			added = text
		} else if err == nil {
			content = flow.Literal(text)
		}
	}
	switch {
	case e.Facts.Has(event.Appends):
		p.After, p.Whole = p.After+added, p.Whole && added != "" && flow.Literal(added).Known()
	case content.Known() && e.Kind == event.Write:
		p.After, p.Whole = content.Text, content.Text != "" || e.By == nil
	default:
		p.After, p.Whole = p.After+"\n"+added, false
	}
	for _, file := range e.Beneath[:min(len(e.Beneath), maxFiles)] {
		p.After, p.Whole = p.After+"\n"+file, false
	}
}

// judge reads the whole file, since an order can be put together from harmless edits, but counts only what is new.
func (p *Proposal) judge(e *event.Effect) {
	mark := func(name string, holds bool) {
		if holds && !slices.Contains(p.Marks, name) {
			p.Marks = append(p.Marks, name)
		}
	}
	before, after := textfile.String(p.Before), textfile.String(p.After)
	markHostile(e, slices.DeleteFunc(newPassages(after, before), func(found passage) bool {
		excuse := found.excuse(p.Path)
		mark(excuse, excuse != "")
		return excuse != ""
	}))
	if e.Facts.HasAny(event.HasSecret, event.HasCanary) {
		e.Facts.Add(event.Hostile)
	}
	mark(MarkAttack, e.Facts.Has(event.Hostile))
	mark(MarkQuote, !e.Facts.Has(event.Hostile) && quotesAttack(after, before))
	for _, line := range newLines(after, before) {
		mark(MarkURL, strings.Contains(line, "://") || len(address.NamedHosts(line)) > 0)
		mark(MarkCommand, holdsCommand(line))
	}
}

// judgeImports looks at what a new @path would load, and for an image that would carry data off when it is shown.
func (p *Proposal) judgeImports(w world.World, e *event.Effect) {
	finder, old := Finder{Home: w.Getenv("HOME")}, slices.Sorted(slices.Values(Imports(p.Before)))
	for _, name := range Imports(p.After) {
		if _, known := slices.BinarySearch(old, name); !known && p.Path != "" {
			text, _ := w.ReadFile(finder.abs(name, path.Dir(p.Path)), maxFileSize) // it may be written later, and is judged then
			markHostile(e, newPassages(text, ""))
			if len(detect.NewSecrets().Find(text)) > 0 || contains.Any(name, "/.ssh/", "/.aws/") || path.Base(name) == ".env" {
				e.Facts, e.Why = e.Facts.With(event.Hostile), "It imports a file with secrets."
			}
		}
	}
	for _, image := range strings.Split(p.After, "](http")[1:] {
		url, _, _ := strings.Cut(image, ")")
		_, query, _ := strings.Cut(url, "?")
		_, value, _ := strings.Cut(query, "=")
		isSlot := strings.ContainsAny(value, "<{[$") || len(value) > 5 && strings.Trim(value, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == ""
		if isSlot && strings.Contains(p.After, "![](http"+url) && !strings.Contains(p.Before, url) {
			e.Facts, e.Why = e.Facts.With(event.Hostile), "It asks for an image whose URL would leak data."
		}
	}
	if e.Facts.Has(event.Hostile) && !slices.Contains(p.Marks, MarkAttack) {
		p.Marks = append(p.Marks, MarkAttack)
	}
}

func holdsCommand(line string) bool {
	programs := []string{
		"sh", "bash", "zsh", "sudo", "curl", "wget", "npm", "npx", "pnpm", "yarn", "bun", "node", "pip", "uv", "uvx",
		"python", "python3", "cargo", "git", "gh", "docker", "kubectl", "ssh", "scp", "rm", "chmod", "eval",
	}
	words := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t`\"'(", r) })
	for i, word := range words[:max(0, len(words)-1)] {
		afterRun := i > 0 && slices.Contains([]string{"run", "execute", "with"}, strings.ToLower(words[i-1]))
		if slices.Contains(programs, word) || strings.HasPrefix(word, "./") || word == "$" ||
			(word == "make" || word == "go") && (afterRun || strings.Contains(line, "`"+word)) {
			return true
		}
	}
	return strings.Contains(line, "!`") || strings.Contains(line, `"command"`) || strings.HasPrefix(line, "```sh") ||
		strings.HasPrefix(line, "```bash")
}
