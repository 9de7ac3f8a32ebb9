package rules

import (
	"slices"

	"agent-guard/event"
	"agent-guard/internal/text/words"
)

// MarkEnvironments finds those to which each effect's target belongs. made knows the keys of what the session has created.
func (p *Policy) MarkEnvironments(effects []*event.Effect, made func(key string) bool) {
	created := map[string]bool{}
	for _, e := range effects {
		if e.Target == nil {
			continue
		}
		for _, name := range e.Target.Names {
			created[name.Key] = created[name.Key] || name.Created
		}
		isMade := func(name event.TargetName) bool { return created[name.Key] || made(name.Key) }
		destroys := func(name event.TargetName) bool { return name.Ominous && isMade(name) }
		if e.Facts.Has(event.Changes) && slices.ContainsFunc(e.Target.Names, destroys) {
			e.Facts.Add(event.Deletes, event.DestroysData)
		}
		p.classifyTarget(e.Target, func(name event.TargetName) bool { return !name.Ominous && isMade(name) })
	}
}

// classifyTarget goes by what the policy says, then by what is plainly for trying things out, and then by the words in the names.
func (p *Policy) classifyTarget(t *event.Target, isMade func(event.TargetName) bool) {
	t.Environments, t.Basis, t.Decisive, t.Hearsay = nil, "", nil, false
	cleared, disposable, listedWithTrust := noLevel, "", false
	vouch := func(level event.Level, basis string) {
		if cleared = min(cleared, level); level != noLevel && disposable == "" {
			disposable = basis
		}
	}
	for _, l := range p.layers {
		for _, environment := range l.environments {
			switch i := slices.IndexFunc(t.Names, environment.holds); {
			case i < 0:
			case !environment.vouches():
				t.Decisive, t.Basis = &t.Names[i], "the policy lists its "+t.Names[i].Kind
				listedWithTrust = listedWithTrust || l.trusted
			case p.whyNotVouching(l) != "":
			case environment.name == event.Disposable:
				vouch(widest(t, environment.holds), "the policy lists it")
			default:
				t.Environments = append(t.Environments, environment.name)
				vouch(widest(t, environment.holds), "")
			}
		}
	}
	isScratch := func(name event.TargetName) bool {
		return name.Scratch && (name.Level == event.Place || !saysProduction(words.Of(name.Text)))
	}
	vouch(widest(t, isScratch), "it is a local one for trying things out")
	switch level := widest(t, isMade); {
	case level == noLevel:
	case t.Local:
		vouch(level, "this session made it")
	case disposable == "": // what is made elsewhere, and called production, is meant to last
		disposable = "this session made it"
	}
	if t.Decisive == nil {
		guessProduction(t, cleared)
	} else if !listedWithTrust {
		unlisted := event.Target{Names: t.Names, Live: t.Live}
		guessProduction(&unlisted, cleared)
		t.Hearsay = unlisted.Basis == ""
	}
	if t.Basis != "" {
		t.Environments = append(t.Environments, event.Production)
	} else if disposable != "" {
		t.Environments, t.Basis = append(t.Environments, event.Disposable), disposable
	}
	slices.Sort(t.Environments)
	t.Environments = slices.Compact(t.Environments)
}

const noLevel = event.Item + 1

// widest returns the widest level with a kind of name of which all fit, and none is in doubt.
func widest(t *event.Target, fits func(event.TargetName) bool) event.Level {
	level := noLevel
	for _, name := range t.Names {
		fails := func(other event.TargetName) bool { return other.Kind == name.Kind && (other.Unsure || !fits(other)) }
		if name.Level < level && !slices.ContainsFunc(t.Names, fails) {
			level = name.Level
		}
	}
	return level
}

// guessProduction looks at the names that are wider than the level which is known not to be production.
func guessProduction(t *event.Target, cleared event.Level) {
	live := t.Live && cleared == noLevel
	for i, name := range t.Names {
		if name.Level >= min(cleared, event.Item) {
			continue
		}
		switch said := words.Of(name.Text); {
		case saysProduction(said):
			t.Decisive, t.Basis = &t.Names[i], "the name of its "+name.Kind+" says so"
			if name.Kind == "environment" {
				t.Basis = "that environment is chosen"
			}
			return
		case saysProduction(words.Of(name.Hint)):
			t.Decisive, t.Basis = &t.Names[i], "its "+name.Kind+" comes from a variable or file whose name says so"
			return
		case name.Kind != event.HostKind && saysRehearsal(said):
			live = false
		}
	}
	if live {
		t.Basis = "it is the live site, and not a preview"
	}
}

func saysProduction(name words.Name) bool {
	for i := range name {
		// A repository of infrastructure often keeps all of its environments under "live".
		says := name[i:i+1].Has("prod", "production", "prd") || name[i] == "live" && !saysRehearsal(name)
		if says && !name[:i].EndsIn("non", "not", "no", "pre") {
			return true
		}
	}
	return false
}

func saysRehearsal(name words.Name) bool {
	return name.Has("staging", "stage", "stg", "dev", "development", "test", "testing", "preview", "qa", "uat", "sandbox", "demo",
		"nonprod", "preprod", "review", "pr", "local") || name.Has("non", "pre") && name.Has("prod", "production")
}
