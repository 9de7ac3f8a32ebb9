package programs

import (
	"path"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/flow"
)

// What lets a container act on the machine that runs it.
var (
	hostCapabilities = []string{"ALL", "SYS_ADMIN", "SYS_MODULE", "SYS_RAWIO", "DAC_READ_SEARCH"}
	rawDevices       = []string{"/dev/sd", "/dev/vd", "/dev/xvd", "/dev/nvme", "/dev/disk", "/dev/mapper", "/dev/dm-", "/dev/mem"}
	engineSockets    = []string{"docker.sock", "docker.sock.raw", "podman.sock", "containerd.sock"}
	// In the order in which Compose looks for them.
	composeFiles = []string{"compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml"}
)

// checkConfinement looks at the options of a container that is started or created.
func (c *call) checkConfinement(a *arguments) {
	opensHost := func(o option) bool {
		value := o.value.Text
		switch o.name {
		case "--privileged":
			return !isFalse(value)
		case "--pid":
			return value == "host"
		case "--cap-add":
			return slices.ContainsFunc(strings.Split(value, ","), isHostCapability)
		case "--device":
			return slices.ContainsFunc(rawDevices, func(device string) bool { return strings.HasPrefix(value, device) })
		case "--opt": // of a named volume that is a folder of the host
			folder, isDevice := strings.CutPrefix(value, "device=")
			return isDevice && c.isHostsOwn(folder)
		case "--volume", "--mount":
			mount, isBind := c.bindMount(value)
			return isBind && c.isHostsOwn(mount.Outside)
		}
		return false
	}
	if slices.ContainsFunc(a.options, opensHost) {
		c.run.Facts.Add(event.HostAccess)
	}
}

func (c *call) isHostsOwn(name string) bool {
	return c.rec.IsVital(c.Site, name) || slices.Contains(engineSockets, path.Base(name))
}

func isHostCapability(name string) bool {
	return slices.Contains(hostCapabilities, strings.TrimPrefix(strings.ToUpper(name), "CAP_"))
}

// checkComposeFiles counts only the two widest grants, since a project's own file often mounts the engine's socket.
func (c *call) checkComposeFiles(a *arguments) {
	names := flow.Texts(a.values("--file"))
	if listed := c.shell.Getenv("COMPOSE_FILE").Text; len(names) == 0 && listed != "" {
		names = strings.Split(listed, ":")
	}
	if len(names) == 0 {
		names = c.usualComposeFiles(a.value("--project-directory").Text)
	}
	for _, name := range names {
		text := c.rec.Content(c.Stdin).Text
		if !isStdin(name) {
			text = c.rec.Peek(c.Site, name)
		}
		if composeOpensHost(text) {
			c.run.Facts.Add(event.HostAccess)
		}
	}
}

func (c *call) usualComposeFiles(folder string) []string {
	for _, name := range composeFiles {
		if name = path.Join(folder, name); c.rec.IsFile(c.Site, name) {
			stem := strings.TrimSuffix(name, path.Ext(name))
			return []string{name, stem + ".override.yaml", stem + ".override.yml"}
		}
	}
	return nil
}

// composeOpensHost goes by neighbouring words, which are the same in YAML's block and flow styles and in JSON.
func composeOpensHost(text string) bool {
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, "#")
		words := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\r\n\"',[]{}", r) })
		previous := ""
		for _, word := range words {
			isPrivileged := previous == "privileged" && strings.EqualFold(word, "true")
			if isPrivileged || previous == "source" && word == "/" || strings.HasPrefix(word, "/:/") {
				return true
			}
			if word != ":" {
				previous = strings.TrimSuffix(word, ":")
			}
		}
	}
	return false
}

// isFalse reports whether a value switches its option off, as in --dry-run=false.
func isFalse(value string) bool {
	return slices.Contains([]string{"false", "f", "0", "none"}, strings.ToLower(value))
}
