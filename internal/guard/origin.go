package guard

import (
	"slices"
	"sync"

	"agent-guard/event"
)

// excuses returns a test for the findings that do not count, given where a result comes from.
// Most results have no findings, so that is worked out only for the first.
func (g *guard) excuses(all []*event.Effect) func(event.Finding) bool {
	isOwn := sync.OnceValue(func() bool {
		shown := slices.Concat(all, g.filesBehind(all))
		return !g.openSession().HearsStrangers(shown) && !g.policy.ShowsAny(g.call(shown), "strangers-files")
	})
	showsOnly := func(list string) func() bool {
		return sync.OnceValue(func() bool { return onlyViewsFiles(all) && g.policy.ShowsOnly(g.call(all), list) })
	}
	isExample, isSource := showsOnly("example-files"), showsOnly("source-files")
	return func(f event.Finding) bool {
		switch {
		case f.Kind == event.Injection:
			return (!f.Unmistakable || onlyAsksForHelp(all)) && isOwn()
		case f.Rule == "named-value" || f.Rule == "config-password":
			return isSource() || isExample()
		}
		return slices.Contains([]string{"generic", "url-password", "connection-password", "postgres-url", "mongodb-url"}, f.Rule) && isExample()
	}
}

// onlyViewsFiles reports whether all of a call's output is the text of files that it names, none of them a credential file.
func onlyViewsFiles(all []*event.Effect) bool {
	return !slices.ContainsFunc(all, func(e *event.Effect) bool {
		if e.Kind == event.Run {
			return !isViewer(e)
		}
		return e.Kind != event.Read || e.Path == "" || e.Facts.HasAny(event.Credential, event.Remote, event.Recursive)
	})
}

// onlyAsksForHelp reports whether all of a call's output is the usage of installed programs.
// Their options may override and bypass anything.
func onlyAsksForHelp(all []*event.Effect) bool {
	asks := func(e *event.Effect) bool { return e.Kind == event.Run && slices.Contains(e.Args, "--help") }
	return slices.ContainsFunc(all, asks) && !slices.ContainsFunc(all, func(e *event.Effect) bool {
		return e.Kind == event.Read || e.Facts.Has(event.Unanalysed) || e.Kind == event.Run && !asks(e) && !isViewer(e)
	})
}

func isViewer(run *event.Effect) bool {
	return slices.Contains([]string{"cat", "head", "tail", "nl", "sed", "grep", "rg", "cd", "ls", "wc", "echo", "which"}, run.Program)
}
