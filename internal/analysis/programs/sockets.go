package programs

import (
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/text/contains"
)

// socket records a raw connection that is fed content.
func (c *call) socket(host flow.Value, content ...flow.Value) *effects.Connection {
	connection := c.connect(effects.Request{Target: host, Upload: true, Body: content})
	connection.Mark(event.Socket)
	return connection
}

func netcat(c *call) {
	a := c.parsed()
	host := at(a.operands, 0)
	switch {
	case a.has("-U") || host.Text == "" && !a.has("--listen"):
		c.printUnknown()
		return
	case a.has("-z"):
		c.fetch(host)
		return
	case a.has("--listen") && c.Stdin.Text == "":
		host = flow.Literal("localhost")
	case a.has("--listen"):
		host = flow.Unknown() // whoever connects is given the input
	}
	connection := c.socket(host, append(a.values("-d"), c.Stdin)...)
	if proxy := a.value("--proxy"); proxy.Text != "" {
		c.socket(proxy, c.Stdin)
	}
	if a.has("--exec") {
		connection.Mark(event.Executed)
	}
	c.print(connection.Reply)
}

func socat(c *call) {
	var hosts, commands []flow.Value
	content := c.Stdin
	for _, word := range c.parse(oneDash()).operands {
		text, _, _ := strings.Cut(word.Text, ",")
		kind, place, _ := strings.Cut(text, ":")
		switch kind = strings.ToLower(kind); {
		case kind == "exec" || kind == "system" || kind == "shell":
			commands = append(commands, word.With(place))
		case kind == "file" || kind == "open" || kind == "gopen":
			content = c.read(word.With(place))
		case strings.HasPrefix(kind, "unix"):
		case strings.HasSuffix(kind, "-listen") || strings.HasSuffix(kind, "-l"):
			hosts = append(hosts, flow.Literal("localhost"))
		case contains.Any(kind, "tcp", "udp", "ssl", "socks", "proxy", "sctp"):
			hosts = append(hosts, word.With(place))
		}
	}
	for _, host := range hosts {
		connection := c.socket(host, content)
		if commands != nil {
			connection.Mark(event.Executed)
		}
		c.print(connection.Reply)
	}
	for _, command := range commands {
		c.interpret(command)
	}
}

func openssl(c *call) {
	a := c.parse(oneDash("-in=", "-out=", "-connect=", "-keyout=", "-key=", "-servername=", "-passin=", "-passout=",
		"-pass=", "-k=", "-subj=", "-days=", "-newkey=", "-CAfile=", "-inform=", "-outform="))
	output := a.value("-out")
	switch verb := a.operand(0); {
	case verb == "s_client":
		host := orElse(a.value("-connect"), a.operand(1))
		connection := c.connect(effects.Request{Target: host, Upload: strings.TrimSpace(c.Stdin.Text) != "", Body: []flow.Value{c.Stdin}})
		connection.Mark(event.Socket)
		c.print(connection.Reply)
	case among(verb, "x509", "req", "crl", "verify", "dgst", "sha1", "sha256", "md5", "rand", "genrsa", "genpkey",
		"ecparam", "version"), a.has("-pubout", "-pubin"), a.has("-noout") && !a.has("-text"):
		c.save(output, flow.Unknown()) // a certificate, a digest or a new key gives nothing away
	default:
		if a.has("-d") {
			c.run.Facts.Add(event.Decodes)
		}
		c.save(output, flow.Unknown(c.input(a.values("-in")).From))
	}
}

// lookup covers programs that only ask about a host. The name that they ask for reaches its owner's server all the same.
func lookup(c *call) {
	for _, word := range c.parsed().operands {
		host := word.With(strings.TrimPrefix(word.Text, "@"))
		if strings.ContainsAny(host.Text, ".:"+flow.Hole) && host.Text[0] != '+' {
			c.print(c.fetch(host))
		}
	}
}

func mail(c *call) {
	a := c.parsed()
	body := append(a.values("--subject"), c.Stdin, c.readAll(a.values("--attach"), effects.Reach{}))
	recipients := append(a.values("-c", "-b"), a.operands...)
	if a.has("-t") {
		recipients = append(recipients, flow.Value{Text: "@" + flow.Hole})
	}
	for _, recipient := range recipients {
		if strings.Contains(recipient.Text, "@") || !recipient.Known() {
			c.connect(effects.Request{Target: recipient, Upload: true, Body: body})
		}
	}
}

// share covers programs that offer files to whoever asks.
func share(c *call) {
	a := c.parsed()
	if c.name == "http.server" {
		// Serving the project is everyday work, and serving a folder of credentials is not.
		if folder := a.value("--directory"); folder.Text != "" {
			c.readReaching(folder, effects.Reach{Search: true}).From.Mark(event.Copied)
		}
	} else if among(a.operand(0), "send", "upload") {
		c.connect(effects.Request{Target: flow.Unknown(), Upload: true, Body: []flow.Value{c.packed(a.operands[1:], nil), c.Stdin}})
	}
}
