package effects

import (
	"slices"
	"strings"

	"agent-guard/detect"
	"agent-guard/event"
	"agent-guard/internal/analysis/flow"
)

// WholeEnvironment is the Variable of an effect that reads them all.
const WholeEnvironment = "*"

// Variable returns a variable that the call has not set itself. A secret's value stays a hole, so that it
// cannot reach a reason or the log. So does that of an absent one, which the user's rc file may set.
func (r *Recorder) Variable(site Site, name string) flow.Value {
	switch name {
	case "HOME":
		return flow.Literal(r.Places.Home)
	case "CLAUDE_PROJECT_DIR":
		return flow.Literal(r.Project)
	}
	value := ""
	if site.Machine == nil {
		value = r.World.Getenv(name)
	}
	from := r.variables[name]
	if from == nil {
		e := r.Add(site, event.Effect{Kind: event.Read, Object: event.Object{Variable: name}})
		if IsSecretVariable(name, value) {
			e.Facts.Add(event.HasSecret)
		}
		from = flow.Source(e)
		r.variables[name] = from
	}
	if value == "" || from.Only().Facts.Has(event.HasSecret) {
		return flow.Unknown(from)
	}
	return flow.Value{Text: value, From: from}
}

// IsSecretVariable reports whether a variable holds a secret, by its name or by its value.
func IsSecretVariable(name, value string) bool {
	return detect.SecretName(name) || len(value) >= 16 && len(detect.NewSecrets().Find(value)) > 0
}

// Environment returns the listing of all variables, as env prints it.
func (r *Recorder) Environment(site Site) flow.Value {
	e := r.Add(site, event.Effect{Kind: event.Read, Object: event.Object{Variable: WholeEnvironment}})
	r.listings = append(r.listings, e)
	return flow.Value{Text: flow.Hole, From: flow.Source(e), Environment: true}
}

// finishListings notes which listings of the environment give a secret away. One that is sent always may.
func (r *Recorder) finishListings() {
	for _, e := range r.listings {
		if e.Facts.Has(event.Sent) || e.Facts.Has(event.Shown) && !e.Facts.Has(event.Remote) && len(r.SecretVariables(Site{})) > 0 {
			e.Facts.Add(event.HasSecret)
		}
	}
}

// SecretVariables names the secrets in the environment, with those that the call has loaded into it.
func (r *Recorder) SecretVariables(site Site) []string {
	if site.Machine != nil {
		return nil
	}
	if r.secretNames == nil {
		r.secretNames = r.secretsInEnvironment()
	}
	return slices.Concat(r.secretNames, r.loaded)
}

func (r *Recorder) secretsInEnvironment() []string {
	names := []string{}
	for _, pair := range r.World.Environ() {
		// The host gives its messaging token to hooks, whatever the user has.
		name, value, _ := strings.Cut(pair, "=")
		if value != "" && !strings.HasPrefix(name, "CLAUDE_CODE_MESSAGING_") && IsSecretVariable(name, value) {
			names = append(names, name)
		}
	}
	return names
}

// LoadSecret notes that a file which the call sources puts a secret into a variable. The value that it returns is a hole.
func (r *Recorder) LoadSecret(site Site, name, value string) flow.Value {
	r.loaded = append(r.loaded, name)
	return flow.Unknown(flow.Source(r.Add(site, event.Effect{
		Kind:    event.Read,
		Facts:   event.FactsOf(event.HasSecret),
		Object:  event.Object{Variable: name},
		Content: event.Content{Data: []string{value}},
	})))
}
