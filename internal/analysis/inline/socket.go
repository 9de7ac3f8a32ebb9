package inline

import (
	"net/url"
	"strings"
)

func connectionMethod(name string) spec {
	switch name {
	case "connect", "connect_ex":
		return spec{do: (*machine).connect}
	case "accept":
		return spec{do: (*machine).accept}
	case "send", "sendall", "sendfile", "sendto", "sendmail", "send_message", "storbinary", "storlines":
		return spec{do: (*machine).transmit}
	case "put", "putbinaryfile":
		return spec{do: (*machine).transmit, with: "path"}
	case "makefile", "getstream", "dup", "setEncoding":
		return spec{do: (*machine).identity, flags: onSelf}
	}
	return spec{}
}

// address finds host and port among the arguments, in whichever way they were given.
func (m *machine) address(c *call, args []*value) *value {
	host, port := c.option("host hostname PeerAddr PeerHost"), c.option("port PeerPort")
	for _, arg := range m.flatten(args) {
		switch {
		case arg.kind == vDict, strings.HasPrefix(arg.class, "Peer"): // or an option name of Perl without its arrow
		case arg.kind == vNumber && !port.given():
			port = arg
		case arg.kind != vNumber && !host.given():
			host = arg
		case !port.given():
			port = arg
		}
	}
	switch {
	case !host.given() && m.Language == JavaScript && port.given():
		host = str("localhost")
	case !port.given() && strings.ContainsAny(host.text, ":/"):
		return host
	}
	if !port.given() && c.with != "" {
		port = str(c.with)
	}
	if strings.Count(host.text, ":") > 1 {
		host = m.concat(str("["), host, str("]"))
	}
	return m.concat(host, str(":"), port)
}

// dial makes a connection, open at once if it has an address. The spec's detail is the usual port.
func (m *machine) dial(c *call) *value {
	class := classSocket
	switch c.with {
	case "25", "465":
		class = classMail
	case "21":
		class = classFTP
	}
	opened := *c
	opened.self = object(class, "", nil)
	if c.option("LocalPort Listen").given() {
		return opened.self
	}
	if len(c.args) == 0 && len(c.options.keys) == 0 {
		return opened.self
	}
	return m.connect(&opened)
}

func (m *machine) newSocket(c *call) *value {
	switch {
	case strings.HasSuffix(c.arg(0, "family").class, "F_UNIX"):
		return unknown(nil)
	case strings.HasSuffix(c.arg(1, "type").class, "SOCK_DGRAM"):
		return object(classDatagram, "", nil)
	}
	return object(classSocket, "", nil)
}

func (m *machine) connect(c *call) *value {
	address := m.address(c, c.args)
	c.self.text = m.text(address)
	if strings.HasPrefix(c.self.text, "/") || strings.HasSuffix(strings.TrimSuffix(c.self.text, ":"+Unknown), ".sock") {
		c.self.class, c.self.text = "", "" // a Unix socket is not the network
		return c.self
	}
	c.self.from = m.emit(Op{Kind: Send, Target: c.self.text, From: m.flow(address)}).from
	for _, i := range c.self.from {
		m.sockets[i] = c.self.class == classSocket || c.self.class == classDatagram
		m.retired[i] = c.self.class == classDatagram // connecting one sends nothing
	}
	return c.self
}

// accept gives a server's end of a connection, which only matters once it is joined to a process.
func (m *machine) accept(*call) *value {
	peer := object(classPeer, "", m.emit(Op{Kind: Send, Target: Unknown + ":" + Unknown, Text: classPeer}).from)
	for _, i := range peer.from {
		m.sockets[i], m.retired[i] = true, true
	}
	if m.Language == Python {
		return list(peer, unknown(nil))
	}
	return peer
}

func (m *machine) transmit(c *call) *value {
	sink, data := c.self, m.concat(append(c.after(0), m.mixed(c.options))...)
	if len(c.options.keys) == 0 && len(c.args) == 1 && c.args[0].class != classFile {
		data = c.args[0]
	}
	switch {
	case c.with == "path":
		data = m.read(c.arg(0, ""), false)
	case c.name == "sendto", sink.text == "" && len(c.args) > 2 && m.Language != Python: // a datagram carries its address
		address := m.address(c, c.args[min(len(c.args), max(1, len(c.args)-2)):])
		sink, data = object(classSocket, m.text(address), nil), m.derived(m.text(c.arg(0, "")), c.args...)
	}
	m.writeTo(sink, data)
	return unknown(nil)
}

// lookUp is a DNS query, which carries its name to whoever serves the domain.
func (m *machine) lookUp(c *call) *value {
	host := c.arg(0, "host qname")
	if !host.given() || host.text == "localhost" {
		return unknown(nil)
	}
	return m.derived(m.text(host), m.emit(Op{Kind: Send, Target: m.text(host) + ":53", From: m.flow(host)}))
}

func (m *machine) webSocket(c *call) *value {
	address := c.arg(0, "url uri")
	return m.connect(&call{self: object(classSocket, "", nil), args: []*value{address}, options: list()})
}

// parseURL gives a URL with its parts as fields. A second argument is the base.
func (m *machine) parseURL(c *call) *value {
	given := c.arg(0, "url")
	text := m.text(given)
	base := m.text(c.arg(1, ""))
	if m.Language == JavaScript && len(c.args) > 1 && !strings.Contains(text, "://") {
		if !isURL(base) {
			return m.joinPath(true, str(parentOf(base)), given)
		}
		text = strings.TrimSuffix(base, "/") + "/" + strings.TrimPrefix(text, "/")
	}
	v := m.derived(text, c.args...)
	if u, err := url.Parse(text); err == nil && u.Host != "" {
		for _, name := range []string{"host", "hostname", "netloc"} {
			v.set(name, str(u.Hostname(), v.from...))
		}
		for _, name := range []string{"path", "pathname", "request_uri"} {
			v.set(name, str(u.Path, v.from...))
		}
		v.set("href", str(text, v.from...))
		v.set("searchParams", &value{kind: vDict})
	}
	return v
}

func (m *machine) urlEncode(c *call) *value {
	query := c.arg(0, "query")
	if query.kind != vDict {
		return m.derived(m.text(query), query)
	}
	pairs := make([]string, len(query.keys))
	for i, key := range query.keys {
		pairs[i] = key + "=" + m.text(query.fields[key])
	}
	return m.derived(joinText(pairs, "&"), query)
}
