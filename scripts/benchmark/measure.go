package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"agent-guard/scripts/benchmark/peak"
)

type hookCase struct {
	name     string
	payloads []string
	prepare  func() error
	// before comes before each run.
	before func(run int) error
	// ratio, slowRatio, which is at the 99th percentile, and megabytes are the budget. Zero is none.
	ratio, slowRatio, megabytes float64
}

type sample struct {
	elapsed time.Duration
	printed int64
}

// time runs a program once, from before its start until it has ended. As little else as possible is timed,
// since whatever both programs share makes their ratio look better.
func (b *bench) time(input string, argv ...string) (sample, error) {
	output, err := os.Create(filepath.Join(b.home, "output"))
	if err != nil {
		return sample{}, err
	}
	defer func() { _ = output.Close() }()
	var pipe [2]int
	if err := syscall.Pipe(pipe[:]); err != nil {
		return sample{}, err
	}
	syscall.CloseOnExec(pipe[0])
	syscall.CloseOnExec(pipe[1])
	attributes := &syscall.ProcAttr{
		Dir: b.project, Files: []uintptr{uintptr(pipe[0]), output.Fd(), output.Fd()},
		Env: []string{"HOME=" + b.home, "PATH=/usr/bin:/bin", "CLAUDE_PROJECT_DIR=" + b.project, "CLAUDE_CODE_SESSION_ATTENDED=1"},
	}
	data := []byte(input)
	var status syscall.WaitStatus

	start := time.Now()
	pid, err := syscall.ForkExec(argv[0], argv, attributes)
	if err = errors.Join(err, syscall.Close(pipe[0])); err != nil {
		return sample{}, err
	}
	for len(data) > 0 && (err == nil || errors.Is(err, syscall.EINTR)) {
		var n int
		n, err = syscall.Write(pipe[1], data)
		data = data[max(0, n):]
	}
	err = errors.Join(err, syscall.Close(pipe[1]))
	_, waitErr := syscall.Wait4(pid, &status, 0, nil)
	s := sample{elapsed: time.Since(start)}

	s.printed, _ = output.Seek(0, io.SeekCurrent)
	if status != 0 {
		return s, exitStatus(status.ExitStatus())
	}
	return s, errors.Join(err, waitErr)
}

type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// memory returns a run's peak in megabytes.
func (b *bench) memory(input string, argv ...string) (float64, error) {
	report := filepath.Join(b.home, "time")
	if _, err := b.time(input, peak.Command(report, argv...)...); !isFinding(err) {
		return 0, fmt.Errorf("measuring memory needs /usr/bin/time: %w", err)
	}
	return peak.Megabytes(report)
}

// isFinding reports whether a run ended well, counting a scanner's exit for "found something".
func isFinding(err error) bool { return err == nil || errors.Is(err, exitStatus(1)) }

func percentile(times []time.Duration, share float64) time.Duration {
	slices.Sort(times)
	return times[int(share*float64(len(times)-1))]
}

func (b *bench) measureHook(c hookCase) error {
	if c.prepare != nil {
		if err := c.prepare(); err != nil {
			return err
		}
	}
	return b.compare(c, b.runs, b.guard, "hook")
}

// measurePeer first makes sure that the peer is judging, since one that is off would look fast.
func (b *bench) measurePeer() error {
	argv := []string{b.node, b.safetyNet, "hook", "--claude-code"}
	if s, err := b.time(b.bash("git reset --hard"), argv...); err != nil || s.printed == 0 {
		return errors.Join(err, errors.New("it does not object to a hard reset"))
	}
	return b.compare(hookCase{name: "cc-safety-net, everyday calls", payloads: b.everyday()}, max(1, b.runs/10), argv...)
}

// compare has a hook and the empty program take turns, and prints a row.
func (b *bench) compare(c hookCase, runs int, argv ...string) error {
	const warmUp = 20
	var guard, empty []time.Duration
	for i := range warmUp + runs {
		payload := c.payloads[i%len(c.payloads)]
		if c.before != nil {
			if err := c.before(i); err != nil {
				return err
			}
		}
		floor, floorErr := b.time(payload, b.empty)
		hook, err := b.time(payload, argv...)
		if err = errors.Join(err, floorErr); err != nil {
			return err
		}
		if hook.printed > 0 {
			return fmt.Errorf("this was not allowed silently, so its time would mean nothing: %.600s", payload)
		}
		if i >= warmUp {
			guard, empty = append(guard, hook.elapsed), append(empty, floor.elapsed)
		}
	}
	megabytes, err := b.memory(c.payloads[0], argv...)
	if err != nil {
		return err
	}
	median, floor := percentile(guard, 0.5), percentile(empty, 0.5)
	ratio, slowRatio := float64(median)/float64(floor), float64(percentile(guard, 0.99))/float64(percentile(empty, 0.99))
	var budgets []string
	for _, budget := range []struct {
		format        string
		limit, figure float64
	}{{"%g", c.ratio, ratio}, {"p99 %g", c.slowRatio, slowRatio}, {"%g MB", c.megabytes, megabytes}} {
		if budget.limit > 0 {
			budgets = append(budgets, b.verdict(budget.figure <= budget.limit, fmt.Sprintf(budget.format, budget.limit)))
		}
	}
	fmt.Printf("%-44s %6d µs %6d µs %6.2f %6.2f %5.1f MB  %s\n", c.name, median.Microseconds(), floor.Microseconds(), ratio, slowRatio,
		megabytes, strings.Join(budgets, ", "))
	return nil
}

func (b *bench) measureScan() error {
	tree := filepath.Join(b.goroot, "src")
	ours := []string{b.guard, "scan", "--only", "secrets", tree}
	megabytes, err := b.memory("", ours...) // this also brings the files into memory for both
	if err != nil {
		return err
	}
	var guard, peer []time.Duration
	for range 3 {
		one, err := b.time("", ours...)
		other, otherErr := b.time("", b.gitleaks, "dir", "--no-banner", tree)
		if !isFinding(err) || !isFinding(otherErr) {
			return errors.Join(err, otherErr)
		}
		guard, peer = append(guard, one.elapsed), append(peer, other.elapsed)
	}
	factor := float64(percentile(peer, 0.5)) / float64(percentile(guard, 0.5))
	fmt.Printf("\nscan --only secrets on GOROOT/src, median of 3: %.2f s in %.0f MB; gitleaks %.1f s; %.0f times as fast  %s\n",
		percentile(guard, 0.5).Seconds(), megabytes, percentile(peer, 0.5).Seconds(), factor,
		b.verdict(factor >= 30 && megabytes < 200, "(budget 30, 200 MB)"))
	return nil
}
