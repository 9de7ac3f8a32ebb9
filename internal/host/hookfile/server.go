package hookfile

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"agent-guard/internal/text/jsontree"
)

const (
	serversKey = "mcpServers"
	serverName = serversKey + "." + Program
	// A project's file that holds no server is still one that the client accepts.
	serversSeed = "{\n  \"" + serversKey + "\": {}\n}\n"
)

// serverEntry starts the guard's MCP server. As with hooks, a project's entry finds each teammate's own binary.
func serverEntry(s Setup) []byte {
	command, args := s.Binary, []string{"mcp"}
	if s.Scope == Project {
		command, args = finderShell, []string{"-c", `for guard_dir in ` + finderFolders + `; do [ -x "$guard_dir/agent-guard" ] && ` +
			`exec "$guard_dir/agent-guard" mcp; done; echo "agent-guard is not installed" >&2; exit 2`, Program}
	}
	var entry jsontree.Writer
	entry.String("type", "stdio")
	entry.String("command", command)
	entry.Strings("args", args)
	return entry.Bytes()
}

// isServerEntry reports whether an entry is what install writes, and no more. The client adds an empty env.
func isServerEntry(entry jsontree.Value, s Setup) bool {
	want := Load(string(serverEntry(s)))
	return entry.Get("command").Text == want.Get("command").Text &&
		slices.Equal(entry.Get("args").Texts(), want.Get("args").Texts()) &&
		!slices.ContainsFunc(entry.Children, func(member jsontree.Value) bool {
			return member.Text != want.Get(member.Key).Text || member.Key != "args" && len(member.Children) > 0
		})
}

// startsOurServer also knows an entry that is stale, or that a person wrote.
func startsOurServer(entry jsontree.Value) bool {
	command, args := filepath.Base(entry.Get("command").Text), entry.Get("args").Texts()
	return command == Program+"-mcp" || command == Program && slices.Contains(args, "mcp") ||
		len(args) == 3 && args[2] == Program && strings.Contains(args[1], `/agent-guard" mcp`)
}

// LocateServers finds the file that lists a scope's MCP servers.
func (c Client) LocateServers(s Setup) (Target, error) {
	if c.ServersFile == nil {
		return Target{}, fmt.Errorf("the introspection server is for Claude Code: it is not known that %s tells a server which call it serves", c.Title)
	}
	if s.Scope == Managed {
		return Target{}, errors.New("a managed list of MCP servers shuts out every other server, so install does not make one; use --scope user or project")
	}
	if _, err := c.Locate(s); err != nil {
		return Target{}, err
	}
	return Target{s.Scope, c.ServersFile(s)}, nil
}

// HasServer reports whether the server of the guard's name in a scope's file is the guard's own, by any name of the binary.
func (c Client) HasServer(s Setup) bool {
	entry := c.registeredServer(s)
	if command := entry.Get("command").Text; filepath.IsAbs(command) && sameFile(command, s.Binary) {
		s.Binary = command
	}
	return isServerEntry(entry, s)
}

// ServerCommand is the program that a scope's file starts under the guard's name.
func (c Client) ServerCommand(s Setup) string { return c.registeredServer(s).Get("command").Text }

func (c Client) registeredServer(s Setup) jsontree.Value {
	target, err := c.LocateServers(s)
	if err != nil {
		return jsontree.Value{}
	}
	return c.Load(Read(target.Path)).Get(serversKey).Get(Program)
}

// InstallServer plans to register the guard's MCP server, or to repair its entry.
func (c Client) InstallServer(s Setup) (*Plan, error) {
	if err := checkBinary(s.Binary); err != nil && s.Scope == User {
		return nil, err
	}
	entry := serverEntry(s)
	return c.planServers(s, func(d *document) []Change {
		if d.root.Get(serversKey).Kind == jsontree.Missing {
			d.add(d.root, serversKey, []byte("{}"))
		}
		switch servers := d.root.Get(serversKey); {
		case servers.Kind != jsontree.Object:
			d.err = fmt.Errorf("%s is %s, not an object", serversKey, servers.Kind)
		case servers.Get(Program).Kind == jsontree.Missing:
			d.add(servers, Program, entry)
			return []Change{{Action: actionAdd, Event: serverName, Entry: string(entry)}}
		case !startsOurServer(servers.Get(Program)):
			d.err = fmt.Errorf("%s is another program's server", serverName)
		case !isServerEntry(servers.Get(Program), s):
			d.replace(servers.Get(Program), entry)
			return []Change{{Action: actionRepair, Event: serverName, Entry: string(entry)}}
		}
		return nil
	})
}

// UninstallServer plans to remove the guard's MCP server.
func (c Client) UninstallServer(s Setup) (*Plan, error) {
	return c.planServers(s, func(d *document) []Change {
		servers := d.root.Get(serversKey)
		i := slices.IndexFunc(servers.Children, func(entry jsontree.Value) bool { return entry.Key == Program && startsOurServer(entry) })
		if i < 0 {
			return nil
		}
		d.remove(servers, i)
		if s.Scope == User {
			d.prune(d.root, serversKey)
		}
		return []Change{{Action: actionRemove, Event: serverName}}
	})
}

// MentionsServer reports whether a scope's file may have the guard's server, even if it does not parse.
func (c Client) MentionsServer(s Setup) bool {
	target, err := c.LocateServers(s)
	text, _, _ := read(target.Path) // one that cannot be read has none
	return err == nil && strings.Contains(text, `"`+Program+`"`)
}

func (c Client) planServers(s Setup, edit func(*document) []Change) (*Plan, error) {
	target, err := c.LocateServers(s)
	if err != nil {
		return nil, err
	}
	c.Seed = serversSeed
	if s.Scope == User {
		c.Seed = "{}\n"
	}
	return c.plan(target, edit)
}
