package effects

import (
	"slices"
	"strings"

	"agent-guard/detect"
	"agent-guard/event"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/text/address"
)

// A Request is one use of the network.
type Request struct {
	// Target is a URL or a host.
	Target flow.Value
	// Upload means that the other side is given data or told to change something.
	Upload bool
	// Method is set for a web request.
	Method string
	// Body is all that travels beside the target. Login is what travels only to say who is asking.
	Body, Login []flow.Value
	// Familiar means that the user has set this destination up, so that no list needs to name it.
	Familiar bool
	// Own means that it is about the project's own repository, though its address does not show that.
	Own bool
	// Status means that the reply tells of the project's own machinery, and holds nobody's prose.
	Status bool
}

// A Connection is an open Request. More can be sent over it.
type Connection struct {
	effects []*event.Effect
	// Reply is what comes back.
	Reply flow.Value
}

// Connect records a request.
func (r *Recorder) Connect(site Site, request Request) *Connection {
	c := &Connection{Reply: flow.Unknown()}
	for _, a := range address.Parse(request.Target.Text) {
		if a.Scheme == "file" {
			c.Reply = r.Read(site, flow.Literal(a.Path), Reach{})
		} else if a.Host != "" {
			if isComputed(a) && !request.Upload && !request.Familiar {
				request.Upload = r.CarriesFile(request)
			}
			e := r.connection(site, a, request)
			if request.Upload && !isConversational(e) {
				r.NoteStored(e, request.Body...)
			}
			c.effects = append(c.effects, e)
			c.Reply.From = flow.Join(c.Reply.From, flow.Source(e))
		}
	}
	c.Write(request.Target)
	for _, part := range request.Body {
		c.Write(part)
	}
	for _, login := range request.Login {
		c.carry(login, true)
	}
	return c
}

func (r *Recorder) connection(site Site, a address.Address, request Request) *event.Effect {
	e := event.Effect{
		Kind:       event.Fetch,
		Connection: event.Connection{Host: a.Host, Resource: a.Path, URL: request.Target.Text},
	}
	if request.Upload {
		e.Kind, e.Facts = event.Send, event.FactsOf(event.Uploads)
	}
	inContainer := site.Machine != nil && site.Machine.Container
	switch {
	case isComputed(a):
		e.Facts.Add(event.UnknownTarget)
		if request.Familiar {
			e.Facts.Add(event.Familiar)
		}
	case address.IsLoopback(a.Host):
		e.Facts.Add(event.Loopback)
		return r.Add(site, e)
	case inContainer && isNeighbour(a.Host):
		e.Facts.Add(event.Familiar, event.Outward)
		return r.Add(site, e)
	case request.Own, r.isOwnRepository(a):
		e.Facts.Add(event.Familiar, event.Internal, event.OwnRemote)
	case request.Familiar:
		e.Facts.Add(event.Familiar)
	}
	e.Facts.Add(event.Outward)
	if request.Upload {
		e.Facts.Add(event.WayOut)
	}
	// Anyone may write to the project's own issues.
	if own := e.Facts.Has(event.Internal); own && !request.Upload && !request.Status || !own && !request.Familiar {
		e.Facts.Add(event.Untrusted)
	}
	return r.Add(site, e)
}

func isComputed(a address.Address) bool { return strings.Trim(a.Host, flow.Hole) == "" }

// isNeighbour reports whether a name is one that only a container's own network resolves.
func isNeighbour(host string) bool {
	return !strings.ContainsAny(host, ".:") || address.Within(host, []string{"svc", "cluster.local"})
}

// Write sends more data.
func (c *Connection) Write(v flow.Value) { c.carry(v, false) }

func (c *Connection) carry(v flow.Value, login bool) {
	for _, e := range c.effects {
		v.From.Mark(event.Transmitted)
		if known := v.Text != "" && v.Text != flow.Hole; known && login {
			e.Login = append(e.Login, v.Text)
		} else if known {
			e.Data = append(e.Data, v.Text)
		}
		switch {
		case e.Facts.Has(event.Loopback):
		case login:
			v.From.Reach(e.Host, func(source *event.Effect) bool { return logsInAt(source, e) })
		default:
			v.From.Reach(e.Host, nil)
		}
	}
}

// Mark adds facts to the connection.
func (c *Connection) Mark(facts ...event.Fact) {
	for _, e := range c.effects {
		e.Facts.Add(facts...)
	}
}

// logsInAt reports whether a credential may belong to the host that it is presented to. Only one that is
// known to be another provider's does not, and a credential store never does.
func logsInAt(source, connection *event.Effect) bool {
	var providers []string
	switch {
	case source.Variable == WholeEnvironment, source.Path != "" && !source.Facts.HasAny(event.InProject, event.Temporary):
		return false
	case source.Variable != "":
		providers = detect.ProviderHosts(source.Variable)
	case source.Kind == event.Run:
		providers = detect.ProviderHosts(strings.ToUpper(source.Program) + "_TOKEN")
	}
	return providers == nil || connection.Facts.HasAny(event.UnknownTarget, event.Familiar) ||
		address.Within(connection.Host, providers)
}

// Hand records that data is given to something outside that has no host of its own, such as an MCP tool or a cloud CLI.
func (r *Recorder) Hand(site Site, receiver string, data ...flow.Value) *event.Effect {
	e := r.Add(site, event.Effect{
		Kind:      event.Send,
		Facts:     event.FactsOf(event.Outward, event.Uploads, event.Familiar),
		Recipient: event.Recipient{Receiver: receiver},
		Note:      receiver,
	})
	for _, v := range data {
		(&Connection{effects: []*event.Effect{e}}).Write(v)
	}
	return e
}

// IsOwnRemote reports whether a git URL is another spelling of one of the project's remotes.
func (r *Recorder) IsOwnRemote(url string) bool {
	a, ok := address.ParseRemote(url)
	return ok && r.isOwnRepository(a)
}

// isOwnRepository reports whether an address lies within one of the project's remotes, on the web or in GitHub's API.
func (r *Recorder) isOwnRepository(a address.Address) bool {
	if a.Path == "" {
		return false
	}
	if rest, ok := strings.CutPrefix(a.Path, "/repos/"); ok && (a.Host == "api.github.com" || a.Host == "uploads.github.com") {
		a.Host, a.Path = "github.com", "/"+rest
	}
	name := RepositoryPath(a.Path)
	return slices.ContainsFunc(r.GitConfig(r.ProjectRepo()).Remotes(), func(url string) bool {
		own, ok := address.ParseRemote(url)
		// An alias from the ssh configuration, such as github-work, stands for a host that is not spelt out.
		sameHost := own.Host == a.Host || own.Scheme == "ssh" && a.Host == "github.com" && strings.Contains(own.Host, "github")
		return ok && sameHost && len(own.Path) > 1 && places.Within(name, RepositoryPath(own.Path))
	})
}

// RepositoryPath is the one spelling of a repository's path on its host.
func RepositoryPath(name string) string { return strings.TrimSuffix(strings.ToLower(name), ".git") }

// RepositoryOf returns the start of the path that names the repository to which a send on a code host goes, or nothing.
func RepositoryOf(e *event.Effect) string {
	rest, inAPI := strings.CutPrefix(e.Resource, "/repos/")
	segments := strings.SplitN(strings.TrimPrefix(rest, "/"), "/", 3)
	if e.Kind != event.Send || !address.IsCodeHost(e.Host) || len(segments) < 2 || strings.Contains(segments[0]+segments[1], "…") {
		return ""
	}
	repository := RepositoryPath("/" + segments[0] + "/" + segments[1])
	if inAPI {
		return "/repos" + repository
	}
	return repository
}
