package effects

import (
	"path"
	"slices"
	"strings"

	"agent-guard/detect"
	"agent-guard/event"
	"agent-guard/internal/analysis/flow"
)

// CarriesFile reports whether a request to a host that cannot be worked out takes a file's content along.
// It is then an upload, whatever its method. The file that only says where to go, or who is asking, does not count.
func (r *Recorder) CarriesFile(request Request) bool {
	inTarget := r.filesBehind(request.Target)
	onlyAddress := len(inTarget) == 1 && strings.Count(request.Target.Text, flow.Hole) == 1 && !joinsText(request.Target)
	if len(inTarget) > 0 && !onlyAddress {
		return true
	}
	isOther := func(read *event.Effect) bool { return !slices.Contains(inTarget, read) }
	isNoLogin := func(read *event.Effect) bool { return isOther(read) && !mayHoldLogin(read.Path) }
	return slices.ContainsFunc(r.filesBehind(request.Body...), isOther) ||
		slices.ContainsFunc(r.filesBehind(request.Login...), isNoLogin)
}

// filesBehind returns the reads of the files from whose content values are made.
func (r *Recorder) filesBehind(values ...flow.Value) []*event.Effect {
	return slices.DeleteFunc(r.origins(values), func(e *event.Effect) bool {
		return e.Kind != event.Read || e.Path == "" || e.Facts.Has(event.Executed)
	})
}

func (r *Recorder) origins(values []flow.Value) []*event.Effect {
	all := flow.Origins(values).Effects()
	r.Step(len(all))
	return all
}

// joinsText reports whether a command on the way put an unknown part beside another, which a filter has then hidden.
func joinsText(v flow.Value) bool {
	return slices.ContainsFunc(v.From.Effects(), func(e *event.Effect) bool {
		return e.Kind == event.Run && strings.Count(flow.Display(strings.Join(e.Args, "")), "…") > 1
	})
}

func mayHoldLogin(file string) bool {
	name := strings.ToLower(path.Base(file))
	return detect.SecretName(strings.TrimSuffix(name, path.Ext(name))) ||
		slices.ContainsFunc([]string{"env", "token", "key", "auth", "cookie", "login", "session", "jwt"},
			func(part string) bool { return strings.Contains(name, part) })
}
