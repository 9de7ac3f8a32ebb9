package guard

import (
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/host"
	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/host/hosts"
)

func (g *guard) host() host.Host { return hosts.Named(g.event.Host) }

func (g *guard) hostEnv() hookfile.Env {
	return hookfile.Env{Home: g.places.Home, Getenv: g.world.Getenv}
}

func (g *guard) settings() hosts.Settings {
	return hosts.Settings{Env: g.hostEnv(), Project: g.event.Project, Read: func(path string) string {
		text, _ := g.world.ReadFile(path, effects.MaxScriptSize) // the host finds no settings in one that cannot be read
		return text
	}}
}
