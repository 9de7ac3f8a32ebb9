package inspect

import (
	"slices"
	"strings"

	"agent-guard/detect"
	"agent-guard/event"
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/text/address"
	"agent-guard/internal/text/textfile"
)

// maxFileScanned bounds a file that is read whole, as when a call replaces it.
const maxFileScanned = 16 << 20

// Call adds findings and their facts to a call's effects. It returns the effects, with any that it had to add.
func (s *Scanners) Call(lowered effects.Result) []*event.Effect {
	all, files := lowered.Effects, &reading{Scanners: s}
	keep := func(fault *event.Effect) {
		if fault != nil {
			all = append(all, fault)
		}
	}
	for _, e := range lowered.Effects {
		switch {
		case e.Kind == event.Fetch || e.Kind == event.Send:
			s.request(e)
		case e.Kind == event.Write:
			s.write(e, lowered.Rewrites[e])
		case e.Kind == event.Spawn, e.Facts.Has(event.Commits):
			message := strings.Join(e.Data, "\n")
			note(e, slices.Concat(s.findCanaries(message), s.secrets.Find(message), s.findSeen(message)))
		case e.Facts.Has(event.Sent), s.planted && (e.Facts.Has(event.Transmitted) || e.Facts.Has(event.Copied) && s.IsDecoy(e.Path)):
			keep(unscanned(e.By, files.source(e, lowered)))
		}
	}
	for _, commit := range lowered.Commits {
		if !commit.IfSent || commit.By.Facts.Has(event.Sent) {
			keep(unscanned(commit.By, files.commit(commit)))
		}
	}
	return all
}

// maxFindings is more than a reason or the log would show.
const maxFindings = 20

func note(e *event.Effect, findings []event.Finding) {
	for _, f := range findings {
		fact := event.HasSecret
		if f.Kind == event.Canary {
			fact = event.HasCanary
		}
		if len(e.Findings) < maxFindings || !e.Facts.Has(fact) {
			e.Findings = append(e.Findings, f)
		}
		e.Facts.Add(fact)
	}
}

func (s *Scanners) request(e *event.Effect) {
	// A canary may be split over several arguments.
	note(e, s.findCanaries(strings.Join(slices.Concat(e.Data, e.Login), "\n")))
	if !e.Facts.Has(event.Outward) {
		return
	}
	for i, text := range slices.Concat(e.Data, e.Login) {
		login := i >= len(e.Data)
		note(e, slices.DeleteFunc(slices.Concat(s.secrets.Find(text), s.findSeen(text)), func(f event.Finding) bool {
			return belongsAt(f, e, login, text == e.URL)
		}))
	}
}

// belongsAt reports whether a secret is on its way to its own provider, to log in there.
func belongsAt(f event.Finding, e *event.Effect, login, inURL bool) bool {
	switch {
	case len(f.Hosts) == 0:
		return login // whose it is cannot be told, so the allow-lists decide
	case slices.ContainsFunc(f.Hosts, address.IsLoopback):
		return true
	case e.Host == "":
		return login && slices.ContainsFunc(detect.ProviderHosts(strings.ToUpper(e.Receiver)+"_TOKEN"),
			func(host string) bool { return address.Within(host, f.Hosts) })
	}
	// What is posted to a code host is published there, even if it is that host's own token.
	return address.Within(e.Host, f.Hosts) && (login || inURL || !address.IsCodeHost(e.Host))
}

// source looks at what flows to a connection: a file's content, or text that a command disguises on the way.
func (r *reading) source(e *event.Effect, lowered effects.Result) (err error) {
	texts := slices.Concat(e.Data, []string{strings.Join(e.Args, " ")})
	switch {
	case e.Kind != event.Read || e.Path == "" || e.Facts.Has(event.Remote):
	case e.Facts.Has(event.Sent):
		err = r.sent(e, lowered.Files(e))
	default:
		texts = append(texts, r.content(e.Path))
		for _, name := range e.Beneath {
			if r.IsDecoy(name) {
				texts = append(texts, r.content(name))
			}
		}
	}
	for _, text := range texts {
		note(e, r.findCanaries(text))
		if e.Facts.Has(event.Sent) && e.Variable == "" {
			note(e, slices.Concat(r.secrets.Find(text), r.findSeen(text)))
			e.Facts.Add(event.Outward)
		}
	}
	return err
}

func (s *Scanners) content(file string) string {
	text, _ := s.world.ReadFile(file, maxFileScanned) // a folder has none
	return textfile.String(text)
}
