package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"agent-guard/scripts/benchmark/limits/probe"
	"agent-guard/scripts/benchmark/peak"
)

const turns = 3

type cost struct {
	milliseconds, megabytes float64
	printed                 string
	code                    int
}

// measure builds a scene, and returns the turn of its last run that took the median time.
func (b *bench) measure(build func(*probe.Scene) []probe.Run) (cost, error) {
	root, err := os.MkdirTemp(b.scratch, "")
	if err != nil {
		return cost{}, err
	}
	defer func() { _ = os.RemoveAll(root) }() // the script removes what is left
	s := &probe.Scene{Home: filepath.Join(root, "home"), Project: filepath.Join(root, "project")}
	s.Err = errors.Join(os.Mkdir(s.Home, 0o700), os.Mkdir(s.Project, 0o700))
	runs := build(s)
	var costs []cost
	for _, run := range append(runs, slices.Repeat(runs[len(runs)-1:], turns-1)...) {
		c, err := b.run(s, run)
		if err = errors.Join(s.Err, err); err != nil {
			return cost{}, err
		}
		costs = append(costs, c)
	}
	costs = costs[len(costs)-turns:]
	slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(a.milliseconds, b.milliseconds) })
	return costs[turns/2], nil
}

func (b *bench) run(s *probe.Scene, run probe.Run) (cost, error) {
	report := filepath.Join(b.scratch, "time")
	argv := append(peak.Command(report, b.guard), run.Args...)
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdin = s.Project, s.Env(), strings.NewReader(run.Stdin)
	printed, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		return cost{}, fmt.Errorf("measuring memory needs /usr/bin/time: %w", err)
	}
	used := cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	megabytes, err := peak.Megabytes(report)
	return cost{used.Seconds() * 1e3, megabytes, string(printed), cmd.ProcessState.ExitCode()}, err
}
