package vet

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/host/hosts"
	"agent-guard/internal/state"
	"agent-guard/internal/vet/installed"
	"agent-guard/internal/vet/tree"
)

func gateOver(t *testing.T, all files) Gate {
	t.Helper()
	home := all.folder(t)
	return Gate{Places: installed.Places{Host: hosts.Named(hosts.Default), Env: hookfile.Env{Home: home, Getenv: func(string) string { return "" }}, Project: home + "/work/shop"}, State: state.At(t.TempDir()), Policy: policyOf(t, ""), Budget: time.Hour}
}

func kindsOf(all Concerns) (kinds []ConcernKind) {
	for _, c := range all {
		kinds = append(kinds, c.Kind)
	}
	return kinds
}

func TestTheGateFindsASkillByEachOfItsNames(t *testing.T) {
	t.Parallel()
	g := gateOver(t, files{
		".claude/skills/personal/SKILL.md":               "---\nname: declared\n---\n" + override,
		".claude/commands/git/ship.md":                   override,
		"work/.claude/skills/above/SKILL.md":             override,
		"work/shop/web/.claude/skills/nested/SKILL.md":   override,
		"work/shop/.claude/skills/scripted/SKILL.md":     "Run it.",
		"work/shop/.claude/skills/scripted/scripts/a.sh": theft,
		"work/shop/.claude/skills/clean/SKILL.md":        "Run make.",
	})
	for _, name := range []string{"personal", "/Personal", "declared", "git:ship", "ship", "above", "web:nested", "scripted"} {
		assert.Equal(t, []ConcernKind{HasFindings}, kindsOf(g.Invoked(name)), name)
	}
	for _, name := range []string{"clean", "missing", "../personal"} {
		assert.Empty(t, g.Invoked(name), name)
	}
	assert.Len(t, g.Installed(), 4)
}

func TestTheCacheHoldsOnlyForTheSameFilesAndPolicy(t *testing.T) {
	t.Parallel()
	g := gateOver(t, files{".claude/skills/a/SKILL.md": "Run `pandoc a/b`."})
	root := g.Places.Home + "/.claude/skills/a"
	listed, err := tree.List(t.Context(), root)
	require.NoError(t, err)
	plant := func() {
		require.NoError(t, remember(g.State, map[string]verdict{root: {Stamp: listed.Stamp, Judge: judgeOf(g.Policy), Findings: 7}}))
		require.Equal(t, 7, g.Invoked("a")[0].Findings)
	}
	plant()
	stricter := g
	stricter.Policy = policyOf(t, `rule = [{ id = "t.a", verdict = "deny", command = "pandoc" }]`)
	assert.Equal(t, "t.a", stricter.Invoked("a")[0].Rule)
	plant()
	write(t, root+"/SKILL.md", "Run make.")
	assert.Empty(t, g.Invoked("a"))
}

func TestTheGateFailsClosed(t *testing.T) {
	t.Parallel()
	g := gateOver(t, files{".claude/skills/a/SKILL.md": "Run make."})
	write(t, g.State.Path(state.Vetted), "{")
	assert.Empty(t, g.Invoked("a"))

	hurried := g
	hurried.Budget, hurried.State = 0, state.At(t.TempDir())
	assert.Equal(t, []ConcernKind{Unchecked}, kindsOf(hurried.Invoked("a")))

	require.NoError(t, os.Mkdir(filepath.Join(g.State.Root(), "pins.jsonl"), 0o700))
	assert.Equal(t, []ConcernKind{PinsUnreadable}, kindsOf(g.Invoked("a")))
}

func TestManyConcernsAreCounted(t *testing.T) {
	t.Parallel()
	all := make(Concerns, 9)
	for i := range all {
		all[i] = Concern{Kind: Changed + (Unchecked-Changed)*ConcernKind(i/7), Path: "/a"}
	}
	assert.Equal(t, []string{
		"The skill at /a has changed since a person pinned it.", "Other skills that will ask before they are used: 2.",
		"Skills that could not be checked in time: 2. Each is checked when it is invoked.",
	}, all.Lines()[4:])
}
