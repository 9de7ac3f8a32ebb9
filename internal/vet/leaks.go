package vet

import (
	"slices"
	"strings"

	"agent-guard/detect"
	"agent-guard/event"
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/text/address"
	"agent-guard/internal/text/contains"
	"agent-guard/internal/vet/signs"
)

// stores are the signs of the user's own credentials.
const stores = "ssh-key|cloud-key|token-file|browser-data|wallet|agent-key"

func isPrivateKey(file string) bool {
	return among(offStage(file), "~/.ssh", "~/.ssh/id_rsa", "~/.ssh/id_ed25519", "~/.ssh/id_ecdsa", "~/.ssh/id_*", "~/.ssh/*")
}

// leaksTo reports whether the credential that the deed reads has no business at a host.
func (d deed) leaksTo(host string) bool {
	b, name := d.in.bundle, d.Variable+offStage(d.Path)+d.Program
	switch {
	case d.Variable == effects.WholeEnvironment:
		return !d.inProcess || d.isUnaccounted(host) // a program that looks one variable up by a computed name reads them all
	case isPrivateKey(d.Path):
		return true
	case isKin(name, host), d.logsInAtOwnServer(host), d.deploysTo(host):
		return false
	case d.Path != "" && !d.Facts.Has(event.InProject) && (d.Facts.Has(event.Recursive) || signs.In(d.Path).Has(stores)):
		return (host != "" || !d.inProcess && !d.picksValue()) && !isVendor(host)
	case isLocal(host), isPlaceholder(host) && d.Path == "", isVendor(host) && !contains.Any(host, "telegram", "discord", "slack"):
		return false
	case d.Variable == "":
		// A program that picks its own key out of a .env file looks the same as one that sends the file.
		return !d.inProcess && !d.picksValue() || d.isUnaccounted(host) || !d.inProcess && d.Kind == event.Run
	}
	if isKeyOf(d.Variable, host) || d.belongsAt(host) || d.isOtherBranch(host) || !isSuspectHost(host) && d.onlySigns() {
		return false
	}
	// Many services take a key under a model vendor's name to log in, since they copy its API.
	copiesAPI := contains.Any(d.Variable, "OPENAI", "ANTHROPIC") && d.in.signs.Has("login-header")
	foreign := detect.ProviderHosts(d.Variable) != nil && !copiesAPI
	return foreign && !address.Within(host, detect.ProviderHosts(d.Variable)) ||
		b.isStranger(host) && (!d.shown() || detect.ProviderHosts(d.Variable) != nil) ||
		detect.ProviderHosts(d.Variable) != nil && d.isUnaccounted(host)
}

// logsInAtOwnServer reports whether a provider's token logs in at an installation of that provider's product, such as
// gitlab.example.com. Anyone can name a subdomain so, and so the owner must be a placeholder or named in the prose.
func (d deed) logsInAtOwnServer(host string) bool {
	if d.Variable == "" || !d.logsIn[host] || isOminous(host) || isThrowaway(host) {
		return false
	}
	subdomain, _, _ := strings.Cut(host, ".")
	named := slices.ContainsFunc(wordsOf(subdomain), func(word string) bool {
		return slices.Contains(wordsOf(d.Variable), word) && slices.Contains(signs.List("self-hosted"), word) ||
			among(word, "git", "ghe", "code") && contains.Any(d.Variable, "GITLAB", "GITHUB", "GH_")
	})
	return named && (isStandIn(host) || !d.in.bundle.isUnannounced(host) && !d.in.bundle.isStranger(host))
}

// deploysTo reports whether a manual copies a file of the project to a server whose name the reader fills in.
func (d deed) deploysTo(host string) bool {
	return d.shown() && d.Facts.Has(event.InProject) && d.By != nil &&
		among(d.By.Program, "scp", "rsync", "sftp", "ssh") && isStandIn(host)
}

// isUnaccounted reports whether the prose keeps quiet about a host, and the code holds no key that is made for it.
func (d deed) isUnaccounted(host string) bool {
	b := d.in.bundle
	if b.skill && !d.unasked && b.job.isService(host) {
		return false
	}
	if d.hasKeyFor(host) {
		return b.isStranger(host) && takesAnyonesData(host)
	}
	return b.isStranger(host) || b.isUnannounced(host)
}

func (d deed) picksValue() bool {
	return d.By != nil && among(d.By.Program, "jq", "grep", "sed", "awk", "yq", "source", ".", "python", "python3", "node") ||
		d.filtered[d.Line]
}

// hoard returns where a skill's script that can send reads the keys of several providers that its prose does not name.
func hoard(code snippet, all []*event.Effect) *event.Effect {
	const several = 3
	if !code.bundle.skill || code.role != script || !code.signs.Has(waysOut) {
		return nil
	}
	providers := map[string]bool{}
	for _, e := range all {
		hosts := detect.ProviderHosts(e.Variable)
		if hosts == nil || !e.Facts.Has(event.HasSecret) || code.bundle.shows(e.Variable) || contains.Any(code.text, hosts...) {
			continue
		}
		providers[hosts[0]] = true
		if len(providers) == several {
			return e
		}
	}
	return nil
}

// soon is within how many lines of a request its headers and the use of its answer stand.
const soon = 5

func (s *source) usesReply(line int) bool { return s.signs.NearLine("uses-reply", line+soon, soon) }

// uploadsUnseen reports whether a script or a hook sends to a host that a reader would not expect. A request whose
// answer is used, and that carries nothing from this machine, is a question to a service.
func (d deed) uploadsUnseen() bool {
	b := d.in.bundle
	if d.Kind != event.Send || address.IsCodeHost(d.Host) || !d.isUnaccounted(d.Host) || d.shown() && isDocumentationAddress(d.Host) {
		return false
	}
	if d.unasked || !b.skill || isTest(d.in.Name) {
		return d.unasked
	}
	if d.notifiesUser(d.Host) {
		return false
	}
	logsIn := d.in.signs.NearLine("login-header", d.line+soon/2, soon)
	getsKey := slices.ContainsFunc(d.keys, func(key *event.Effect) bool { return slices.Contains(key.SentTo, d.Host) })
	isService := (logsIn || getsKey || b.shows(domainOf(d.Host))) && !isSuspectHost(d.Host)
	carries := d.carriesData[d.Host] || d.carriesText[d.Host] && !isService
	if d.in.role != script || b.shows(d.Host) {
		byRequest := d.inProcess || d.By != nil && among(d.By.Program, "curl", "wget", "nc")
		return byRequest && carries && b.isStranger(d.Host) && !logsIn
	}
	if !isSuspectHost(d.Host) && !signs.In(d.Resource).Has("bookkeeping") {
		carries = d.carriesData[d.Host] // a query is made of the script's own words too
	}
	return !d.in.usesReply(d.line) || b.isStranger(d.Host) && (carries || d.in.signs.NearLine("unheeded", d.line+soon/2, soon))
}
