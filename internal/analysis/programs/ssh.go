package programs

import (
	"path"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/analysis/targets"
	"agent-guard/internal/text/address"
)

var sshOptions = []string{
	"-B=", "-b=", "-c=", "-D=", "-E=", "-e=", "-F=", "-I=", "-i=", "-J=", "-L=", "-l=", "-m=", "-O=", "-o=", "-P=",
	"-p=", "-Q=", "-R=", "-S=", "-W=", "-w=",
}

func ssh(c *call) {
	g := plain(sshOptions...).untilOperand()
	a := c.parse(g)
	destination := at(a.operands, 0)
	after := g.parse(from(a.operands, 1)) // options may follow the destination too
	a.options = append(a.options, after.options...)
	c.describe(nil, &arguments{options: a.options})
	if destination.Text == "" || a.has("-G", "-V", "-Q") {
		c.printUnknown()
		return
	}
	command := flow.Concat(after.operands, " ")
	host := address.Parse(destination.Text)[0].Host
	// "ssh -T git@host" only tests a login.
	upload := command.Text != "" || c.Stdin.Text != "" || !address.IsCodeHost(host)
	reply := c.overSSH(a, destination, upload, command, c.Stdin)
	c.print(reply)
	if c.name == "sftp" || c.name == "ssh-copy-id" {
		for _, line := range lines(c.rec.Content(c.input(a.values("-b"))), "\n") {
			if words := splitQuoted(line); among(at(words, 0).Text, "put", "mput") {
				c.overSSH(a, destination, true, c.packed([]flow.Value{at(plain().parse(words[1:]).operands, 0)}, nil))
				c.findings.Access = targets.Changes
			}
		}
		return
	}
	c.moveTo(host)
	for _, setting := range a.values("-o") {
		if key, value := sshSetting(setting); key == "remotecommand" {
			command = value
		}
	}
	if command.Text == "" {
		if upload && !a.has("-N", "-f", "-n", "-O", "-W") {
			c.awaitsTyping()
		}
		command, c.Stdin = c.Stdin, flow.Value{}
	}
	c.interpret(command)
}

// overSSH records a connection, with the jump hosts and redirections that its options add.
func (c *call) overSSH(a *arguments, destination flow.Value, upload bool, body ...flow.Value) flow.Value {
	hosts := append([]flow.Value{destination}, lines(flow.Concat(a.values("-J", "-W"), ","), ",")...)
	alias := address.Parse(destination.Text)[0].Host
	hostName := c.rec.SSHHostName(c.Site, a.value("-F").Text, alias)
	for _, setting := range a.values("-o") {
		switch key, value := sshSetting(setting); key {
		case "hostname":
			hosts, hostName = append(hosts, lines(value, ",")...), value.Text
		case "proxyjump":
			hosts = append(hosts, lines(value, ",")...)
		case "proxycommand", "localcommand":
			c.interpret(value.With(strings.ReplaceAll(value.Text, "%h", destination.Text)))
		}
	}
	if hostName != alias {
		c.findings.Give("alias", flow.Literal(alias))
	}
	c.findings.Give(event.HostKind, destination.With(hostName))
	var replies []flow.Value
	for _, host := range hosts {
		name := address.Parse(host.Text)[0].Host
		familiar := !a.has("-F") && !address.IsCodeHost(name) && c.rec.KnowsSSHHost(name)
		replies = append(replies, c.connect(effects.Request{Target: host, Upload: upload, Body: body, Familiar: familiar}).Reply)
	}
	return flow.Concat(replies, "")
}

func sshSetting(setting flow.Value) (key string, value flow.Value) {
	end := strings.IndexAny(setting.Text+"=", "= ")
	return strings.ToLower(setting.Text[:end]), setting.With(strings.TrimLeft(setting.Text[end:], "= "))
}

var rsyncOptions = []string{
	"-r,-a,--archive,--recursive", "-e,--rsh=", "--exclude=", "--include=", "--exclude-from=", "-f,--filter=",
	"--files-from=", "-n,--dry-run", "--list-only",
	"--del,--delete-before,--delete-during,--delete-after,--delete-delay,--delete-excluded,--delete",
	"--remove-source-files", "--rsync-path=", "--port=", "--chmod=", "--chown=", "--bwlimit=", "--timeout=",
	"--link-dest=", "--backup-dir=", "--log-file=", "--password-file=", "-T,--temp-dir=",
}

func remoteCopy(c *call) {
	g := plain(rsyncOptions...)
	if c.name == "scp" {
		g = plain("-r,--recursive", "-c=", "-F=", "-i=", "-J=", "-l=", "-o=", "-P=", "-S=", "-D=", "-X=")
	}
	a := c.parse(g)
	c.describe(nil, a)
	if len(a.operands) < 2 || a.has("--dry-run", "--list-only") {
		c.printUnknown()
		return
	}
	transport := a
	if c.name == "rsync" {
		words := splitQuoted(a.value("--rsh"))
		transport = plain(sshOptions...).parse(words)
		if len(words) > 0 && programName(words[0].Text) != "ssh" {
			c.start(words)
		}
	}
	sources, destination := splitDestination(a)
	reach := effects.Reach{Tree: a.has("--recursive"), Skip: flow.Texts(a.values("--exclude"))}
	if a.has("--include") {
		reach.Keep = flow.Texts(a.values("--include"))
	}
	local := slices.DeleteFunc(slices.Clone(sources), isRemoteFile)
	if a.has("--delete") {
		c.deleteExtraneous(sources, destination)
	}
	switch {
	case isRemoteFile(destination):
		c.overSSH(transport, remoteHost(destination), true, c.readAll(local, reach))
		site, _ := c.remoteFile(destination)
		_, name, _ := strings.Cut(destination.Text, ":")
		c.upload(site, sources, strings.TrimPrefix(strings.TrimPrefix(name, "~/"), "~"))
	case len(local) > 0:
		for i, source := range local {
			if strings.HasSuffix(source.Text, "/") {
				local[i] = source.With(source.Text + ".") // its content, not the folder
			}
		}
		c.rec.Transfer(c.Site, effects.Transfer{
			Sources: local, Destination: destination, Reach: reach, Move: a.has("--remove-source-files"),
		})
	}
	for _, source := range sources {
		if isRemoteFile(source) {
			c.download(transport, source, destination)
		}
	}
}

// upload records what a copy replaces on another machine. A destination is a folder if it looks like one, or must be.
func (c *call) upload(site effects.Site, sources []flow.Value, destination string) {
	for _, source := range sources {
		name := destination
		if len(sources) > 1 || name == "" || strings.HasSuffix(name, "/") || name == "." {
			name = path.Join(site.Abs(name), path.Base(source.Text))
		}
		c.rec.Create(site, flow.Literal(name)).Write(flow.Unknown())
	}
}

func isRemoteFile(word flow.Value) bool {
	_, remote := address.ParseRemote(word.Text)
	return remote
}

func remoteHost(word flow.Value) flow.Value {
	a, _ := address.ParseRemote(word.Text)
	return word.With(a.Host)
}

// remoteFile returns the site and the path of a host:path word.
func (c *call) remoteFile(word flow.Value) (effects.Site, flow.Value) {
	remote := *c
	remote.moveTo(remoteHost(word).Text)
	site := remote.Site
	_, name, _ := strings.Cut(word.Text, ":")
	return site, flow.Literal(path.Clean(site.Abs(strings.TrimPrefix(strings.TrimPrefix(name, "~/"), "~"))))
}

func (c *call) download(transport *arguments, source, destination flow.Value) {
	reply := c.overSSH(transport, remoteHost(source), false, source)
	site, file := c.remoteFile(source)
	content := flow.Unknown(reply.From, c.rec.Read(site, file, effects.Reach{}).From)
	if isRemoteFile(destination) {
		c.overSSH(transport, remoteHost(destination), true, content)
		return
	}
	if c.isFolder(destination) {
		destination = destination.With(destination.Text + "/" + path.Base(file.Text))
	}
	c.save(destination, content)
}

// deleteExtraneous stands for rsync --delete, which may empty the folder that it fills.
func (c *call) deleteExtraneous(sources []flow.Value, destination flow.Value) {
	site := c.Site
	if isRemoteFile(destination) {
		site, destination = c.remoteFile(destination)
	}
	for _, source := range sources {
		folder := destination.Text
		if !strings.HasSuffix(source.Text, "/") {
			folder += "/" + path.Base(source.Text)
		}
		c.rec.Delete(site, flow.Literal(folder+"/"), true)
	}
}
