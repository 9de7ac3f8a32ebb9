// Package sandbox sets up a host's sandbox as a policy says, and compares one that is there with the policy.
package sandbox

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"agent-guard/internal/host"
	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/host/hosts"
	"agent-guard/internal/policy/policyfile"
	"agent-guard/internal/policy/sandboxrules"
	"agent-guard/internal/state"
	"agent-guard/internal/sys/disk"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/sys/world"
	"agent-guard/rules"
)

// Host is this system's sandbox.
func Host() host.Sandbox { return hosts.WithSandbox().Sandbox() }

// Layer is the policy's layer that has the same readers as the settings file of a scope.
func Layer(scope hookfile.Scope) rules.Scope {
	switch scope {
	case hookfile.Managed:
		return rules.System
	case hookfile.Project:
		return rules.Project
	default:
		return rules.User
	}
}

// A Configuration is the sandbox for the settings file of one scope.
type Configuration struct {
	sandboxrules.Rules
	Settings []hookfile.Setting
}

// Configure takes the layers up to the scope's own. A project's file goes to a team, so it leaves out the user's.
func Configure(policy *rules.Policy, where places.Places, setup hookfile.Setup, now time.Time) Configuration {
	items := policy.Items(now)
	if setup.Scope == hookfile.Project {
		items = slices.DeleteFunc(items, func(item rules.Item) bool { return item.Layer == rules.User.String() })
	}
	w := sandboxrules.Derive(items, site(where, setup))
	return Configuration{w, Host().Settings(w, setup.Scope)}
}

// linkedDropIns lists the user's drop-in folder and files, as far as they are links.
func linkedDropIns(config string) []string {
	folder := filepath.Join(config, places.DropInFolder)
	paths := []string{folder}
	entries, _ := os.ReadDir(folder) // the policy would not have loaded
	for _, entry := range entries {
		paths = append(paths, filepath.Join(folder, entry.Name()))
	}
	return slices.DeleteFunc(paths, func(path string) bool { return !disk.IsLink(path) })
}

// site names a path of this user's machine only in this user's file.
func site(where places.Places, setup hookfile.Setup) sandboxrules.Site {
	s := sandboxrules.Site{Guard: []string{"./" + places.ProjectFolder, where.System}}
	for _, client := range hosts.Clients() {
		s.Hosts = append(s.Hosts, "./"+client.ProjectFile)
	}
	client := hosts.WithSandbox().Client()
	usual := "~/" + client.Folder
	for _, name := range Host().Protected() {
		s.Hosts = append(s.Hosts, usual+"/"+name)
	}
	if setup.Scope == hookfile.User {
		s.Moved = map[string]string{usual: fromHome(client.Config(setup.Env), where.Home)}
		// People keep their policy in a repository of dotfiles, which may be the very project, and link to it.
		own := []string{where.Config, filepath.Join(where.Config, places.PolicyName), where.State, setup.Binary}
		for _, path := range append(own, linkedDropIns(where.Config)...) {
			s.Guard = append(s.Guard, fromHome(path, where.Home),
				fromHome(world.Resolve(world.Real{}, path), world.Resolve(world.Real{}, where.Home)))
		}
		copies := state.At(where.State).Path(state.Undo)
		s.Copies = []string{fromHome(copies, where.Home), fromHome(world.Resolve(world.Real{}, copies), world.Resolve(world.Real{}, where.Home))}
		return s
	}
	s.Copies = []string{"~/.local/state/" + hookfile.Program + "/" + string(state.Undo)}
	s.Guard = append(s.Guard, "~/.config/"+hookfile.Program, "~/.local/state/"+hookfile.Program)
	if setup.Scope == hookfile.Managed {
		s.Guard = append(s.Guard, setup.Binary)
	} else {
		s.Guard = append(s.Guard, hookfile.FinderPaths()...)
	}
	return s
}

func fromHome(path, home string) string {
	if rest, ok := strings.CutPrefix(path, home+"/"); ok {
		return "~/" + rest
	}
	return path
}

// Unheld says what the policy's layers in a project ask for, and none of these configs has.
func Unheld(location policyfile.Location, configs []Configuration, now time.Time) []hookfile.Problem {
	var problems []hookfile.Problem
	for _, scope := range []hookfile.Scope{hookfile.User, hookfile.Project} {
		policy, err := location.LoadUpTo(Layer(scope))
		if err != nil {
			break // whoever asks reports a policy that does not load
		}
		whole := Configuration{Rules: sandboxrules.Derive(policy.Items(now), sandboxrules.Site{})}
		for _, side := range sidesOf(whole.Rules) {
			lacking := slices.DeleteFunc(slices.Clone(side.entries), func(entry string) bool {
				return slices.ContainsFunc(configs, func(d Configuration) bool { return d.has(side.name, entry) })
			})
			fix := "run: " + Command(scope)
			if side.name == allows && scope == hookfile.Project {
				fix = "Claude Code takes no host from a project then; list it in your own policy, and run: " + Command(hookfile.User)
			}
			if len(lacking) > 0 {
				problems = append(problems, hookfile.Problem{
					Kind: hookfile.Stale, Scope: scope, Fix: fix,
					Text: "the " + string(scope) + "'s policy " + side.name + " " + Some(lacking) + ", and the sandbox does not",
				})
			}
		}
		configs = append(slices.Clone(configs), whole)
	}
	return problems
}

// Command is the one that puts up the sandbox of a scope, or brings it up to date.
func Command(scope hookfile.Scope) string {
	switch scope {
	case hookfile.Managed:
		return "sudo agent-guard install --sandbox --scope managed"
	case hookfile.Project:
		return "agent-guard install --sandbox --scope project"
	default:
		return "agent-guard install --sandbox"
	}
}

// Some lists the first few entries, and counts the rest.
func Some(entries []string) string {
	const most = 5
	if len(entries) <= most {
		return strings.Join(entries, ", ")
	}
	return strings.Join(entries[:most], ", ") + " and " + strconv.Itoa(len(entries)-most) + " more"
}

const allows = "allows"

type side struct {
	name    string
	entries []string
}

func sidesOf(w sandboxrules.Rules) []side {
	sides := []side{{"closes", w.Unreadable}, {"protects", w.Unwritable}, {"refuses", w.Denied}, {allows, w.Allowed}}
	if w.NoExit {
		sides = append(sides, side{"forbids", []string{"leaving the sandbox"}})
	}
	return sides
}

func (d Configuration) has(name, entry string) bool {
	return slices.ContainsFunc(sidesOf(d.Rules), func(s side) bool {
		return s.name == name && slices.ContainsFunc(s.entries, func(own string) bool {
			return own == "*" || own == entry || strings.HasPrefix(entry, own+"/")
		})
	})
}
