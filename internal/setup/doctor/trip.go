package doctor

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"agent-guard/internal/guard"
	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/state"
	"agent-guard/internal/text/jsontree"
	"agent-guard/internal/text/printable"
)

// The rules that a round trip looks for in a reply.
const (
	probedRule  = "guard.files"
	failureRule = "guard.failure"
)

// An answer is what a program made of its input.
type answer struct {
	stdout, stderr string
	exit           int
}

// roundTrip gives the installed command a call that it must pass and one that it must deny. Neither is executed, and
// both would be harmless. The command gets a scratch state folder, so that the user's log does not hear of them.
func (h *hostExam) roundTrip(route hookfile.Route) Finding {
	failed := func(rule, message string) Finding {
		fix := route.Repair()
		if strings.Contains(message, failureRule) {
			fix = "mend the cause that it names"
		} else if rule == "let-through" && h.policy != nil && h.policy.Observes() {
			fix = "leave observe mode"
		}
		return Finding{
			Level: Problem, Rule: "round-trip." + rule, Path: route.Path, Message: "the command in " + route.Path + " " + message, Fix: fix,
		}
	}
	if route.Start == nil {
		return failed("not-tried",
			"is not the one that install writes. A project's own command is not run from here, so it may not be the guard")
	}
	scratch, err := h.scratchState()
	if err != nil {
		return Finding{
			Level: Problem, Rule: "round-trip.not-tried", Message: "there is no folder for a round trip: " + err.Error(),
			Fix: "set TMPDIR to one that you can write",
		}
	}
	defer func() { _ = os.RemoveAll(scratch) }() // it is a temporary folder

	ordinary, err := h.ask(route, scratch, "true")
	var forbidden answer
	if err == nil {
		forbidden, err = h.ask(route, scratch, "touch "+printable.ShellWord(filepath.Join(scratch, hookfile.Program, "probe")))
	}
	switch {
	case err != nil:
		return failed("failed", "does not answer: "+err.Error())
	case ordinary.exit != 0 && !h.denies(ordinary), ordinary.names(failureRule):
		return failed("failed", "fails on an ordinary call: "+ordinary.String())
	case !h.denies(forbidden) || !forbidden.names(probedRule):
		return failed("let-through", "does not deny a write to the guard's own files: "+forbidden.String())
	case h.denies(ordinary) && !ordinary.names(guard.Unprepared): // the trial's session has had no start
		return Finding{
			Level: Warning, Rule: "round-trip.denies-all", Path: route.Path,
			Message: "the guard denies even the command `true`: " + ordinary.String(),
			Fix:     "if you did not mean that, find the rule with: agent-guard check true",
		}
	}
	return Finding{
		Level: OK, Rule: "round-trip.passed", Path: route.Path,
		Message: "the " + string(route.Scope) + " scope's command passed an ordinary call and denied a forbidden one",
	}
}

// scratchState makes a value for XDG_STATE_HOME. It has the policy's last good version, as a real call would.
func (h *hostExam) scratchState() (string, error) {
	scratch, err := state.DoctorScratch.Make()
	if err == nil {
		trial := state.At(filepath.Join(scratch, hookfile.Program))
		_ = os.CopyFS(trial.Path(state.PolicyCache), os.DirFS(h.store.Path(state.PolicyCache))) // there may be none
	}
	return scratch, err
}

func (h *hostExam) ask(route hookfile.Route, scratch, command string) (answer, error) {
	quoted := func(text string) string { return string(jsontree.AppendString(nil, text)) }
	payload := strings.NewReplacer("SESSION", quoted("agent-guard-doctor"), "FOLDER", quoted(h.Dir), "COMMAND",
		quoted(command)).Replace(h.checkup.Payload)
	return h.run(route.Start, payload,
		append(slices.Clone(route.Variables), "XDG_STATE_HOME="+scratch, h.checkup.ProjectVariable+"="+h.Policy.Project))
}

// run waits for a program as long as a client would.
func (e *exam) run(words []string, input string, variables []string) (answer, error) {
	ctx, cancel := context.WithTimeout(e.ctx, hookfile.TimeoutSeconds*time.Second)
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	cmd.Dir = e.Dir
	cmd.Env = slices.Concat(e.Environ, variables)
	cmd.Stdin = strings.NewReader(input)
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	cmd.SysProcAttr, cmd.WaitDelay = &syscall.SysProcAttr{Setsid: true}, time.Second // a hook has no terminal
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	err := cmd.Run()
	if ctx.Err() != nil {
		return answer{}, fmt.Errorf("it was still running after %d seconds", hookfile.TimeoutSeconds)
	}
	if exit := (*exec.ExitError)(nil); errors.As(err, &exit) && exit.Exited() || errors.Is(err, exec.ErrWaitDelay) {
		err = nil
	}
	return answer{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}, err
}

// denies reads a reply as the client does: its own JSON decides, or with no JSON, exit code 2 with a text.
func (h *hostExam) denies(a answer) bool {
	reply := hookfile.Load(a.stdout)
	if reply.Kind != jsontree.Object {
		return a.exit == 2 && a.stderr != ""
	}
	for _, key := range h.checkup.Decision {
		reply = reply.Get(key)
	}
	return reply.Text == "deny"
}

func (a answer) names(rule string) bool { return strings.Contains(a.stdout+a.stderr, rule) }

func (a answer) String() string {
	said, _, _ := strings.Cut(strings.TrimSpace(cmp.Or(a.stderr, a.stdout)), "\n")
	if said == "" {
		return fmt.Sprintf("it exits with %d, and says nothing", a.exit)
	}
	return fmt.Sprintf("it exits with %d, and says: %s", a.exit, said)
}
