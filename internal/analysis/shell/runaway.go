package shell

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"agent-guard/event"
	"agent-guard/internal/analysis/flow"
)

// A tally counts what decides whether a loop piles up processes.
type tally struct {
	// jobs are those that the current shell has started, and waits the times that it waited for or ended one.
	jobs, waits int
	// detached are the jobs that no shell can wait for any more.
	detached int
	// counts are the looks at what is running, by which a loop holds itself back.
	counts int
	// pause is the time spent asleep or waiting for an event, in seconds.
	pause float64
}

// A loop is one that the current shell is in.
type loop struct {
	// depth is the number of functions and scripts that were running at its start.
	depth  int
	mayEnd bool
}

// schedulePause is the pause in each pass, in seconds, from which a loop is a schedule: its jobs have time to end,
// and a person has time to stop it.
const schedulePause = 0.2

// inLoop runs a loop, and notes if it would start jobs without end. endless is asked once the body has run.
func (s *Shell) inLoop(run func(), endless func() bool) {
	before, l := s.tally, &loop{depth: len(s.active)}
	s.loops = append(s.loops, l)
	s.tally.pause = 0
	site := s.site
	run()
	s.loops = s.loops[:len(s.loops)-1]
	now := s.tally
	s.tally.pause += before.pause
	pilesUp := now.detached > before.detached || now.jobs > before.jobs && now.waits == before.waits
	if pilesUp && !l.mayEnd && now.counts == before.counts && now.pause < schedulePause && endless() {
		s.rec.Opaque(site, "a loop that starts background jobs without end", event.Runaway)
	}
}

func isEndlessFor(clause *syntax.ForClause) bool {
	loop, ok := clause.Loop.(*syntax.CStyleLoop)
	return ok && arithmeticStatus(loop.Cond) == succeeds
}

func (s *Shell) isEndlessWhile(clause *syntax.WhileClause) bool {
	if number, reads := s.linesSource(clause.Cond); reads && neverDries(s.streams.get(number).in) {
		return !clause.Until
	}
	return s.fixedStatus(clause.Cond...) == statusOf(!clause.Until)
}

// neverDries reports whether input has no end and is always ready.
func neverDries(input flow.Value) bool {
	source := input.From.Only()
	return source != nil && source.Program == "yes"
}

// ownJobs runs a subshell, which can neither wait for its parent's jobs nor end its loops.
func (s *Shell) ownJobs(run func()) {
	before, loops := s.tally, s.loops
	s.loops = nil
	run()
	if s.tally.jobs > before.jobs && s.tally.waits == before.waits {
		s.tally.detached++
	}
	s.tally.jobs, s.tally.waits, s.loops = before.jobs, before.waits, loops
}

// background runs a job. Its pauses hold nothing up.
func (s *Shell) background(run func()) {
	pause := s.tally.pause
	s.subshell(run)
	s.tally.pause = pause
	s.tally.jobs++
}

// leaveLoops notes which loops a break, continue, return or exit would end.
func (s *Shell) leaveLoops(name string, args []flow.Value) {
	levels, err := strconv.Atoi(first(args).Text)
	switch {
	case name != "break" && name != "continue", err != nil && len(args) > 0:
		levels = len(s.loops)
	case err != nil:
		levels = 1
	}
	if name == "continue" {
		levels--
	}
	for i, l := range s.loops {
		if len(s.loops)-i <= levels && (name != "return" || l.depth == len(s.active)) {
			l.mayEnd = true
		}
	}
}

// tallyProgram counts a program that pauses, looks after jobs, or leaves one running.
func (s *Shell) tallyProgram(argv []flow.Value) {
	args := argv[1:]
	has := func(words ...string) bool {
		return slices.ContainsFunc(args, func(arg flow.Value) bool { return slices.Contains(words, arg.Text) })
	}
	hasLetter := func(letter string) bool {
		return slices.ContainsFunc(args, func(arg flow.Value) bool {
			return strings.HasPrefix(arg.Text, "-") && !strings.HasPrefix(arg.Text, "--") && strings.Contains(arg.Text, letter)
		})
	}
	detaches := false
	switch path.Base(argv[0].Text) {
	case "sleep", "gsleep":
		for _, arg := range operands(args) {
			s.tally.pause += seconds(arg.Text)
		}
	case "inotifywait", "fswatch", "watchman-wait", "entr":
		s.tally.pause += schedulePause
	case "nc", "ncat", "netcat":
		if hasLetter("l") {
			s.tally.pause += schedulePause
		}
	case "kill", "pkill", "killall", "fg":
		if !has("-0") {
			s.tally.waits++
		}
	case "jobs", "pgrep", "pidof":
		s.tally.counts++
	case "disown", "daemonize", "daemon":
		detaches = true
	case "setsid":
		args = args[:len(args)-len(operands(args))]
		detaches = (hasLetter("f") || has("--fork")) && !hasLetter("w") && !has("--wait")
	case "systemd-run":
		detaches = !has("--wait", "--scope", "--pty", "--pipe", "-t", "-P")
	case "screen":
		detaches = hasLetter("d") && hasLetter("m")
	case "tmux":
		detaches = has("new", "new-session", "new-window", "neww")
	case "docker", "podman":
		detaches = has("run") && has("-d", "--detach", "-dit", "-itd")
	}
	if detaches {
		s.rec.Detach()
		s.tally.detached++
	}
}

// seconds reads an operand of sleep. One that is not known is taken to be a real pause.
func seconds(text string) float64 {
	number := strings.TrimRight(text, "smhd")
	n, err := strconv.ParseFloat(number, 64)
	if err != nil || n > 0 && strings.ContainsAny(text[len(number):], "mhd") {
		return schedulePause
	}
	return n
}
