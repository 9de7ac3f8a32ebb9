// Command biglog writes a week's log of a million entries into a scratch home, and times the verbs that read it.
package main

import (
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"

	"agent-guard/event"
	"agent-guard/internal/audit"
	"agent-guard/internal/state"
)

const (
	entries = 1_000_000
	week    = 7 * 24 * time.Hour
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: biglog AGENT-GUARD SCRATCH-HOME")
	}
	if err := write(filepath.Join(os.Args[2], ".local/state/agent-guard")); err != nil {
		log.Fatal(err)
	}
	for _, line := range []string{
		"log --verdict deny", "log --session 0000002a", "log --since 1h", "log --event pre_tool --agent main", "log --format json",
		"log last", "log --tree", "log verify", "log export --format otlp", "report",
	} {
		cmd := exec.Command(os.Args[1], strings.Fields(line)...)
		cmd.Env = []string{"HOME=" + os.Args[2]}
		start := time.Now()
		if err := cmd.Run(); err != nil {
			log.Fatalf("%s: %v", line, err)
		}
		peak := float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1e3
		if runtime.GOOS == "darwin" { // which counts bytes
			peak /= 1e3
		}
		fmt.Printf("%-36s %5.1f s %5.1f s of CPU %5.0f MB\n", line, time.Since(start).Seconds(),
			(cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(), peak)
	}
}

// write logs calls with their results, 1,000 entries a session. One call in five is a subagent's, and one in a hundred is stopped.
func write(stateDir string) error {
	random, start := rand.New(rand.NewPCG(1, 2)), time.Now().Add(-week)
	var entry audit.Entry
	for n := range entries {
		if n%2 == 0 {
			entry = call(n, random)
		} else {
			entry.Event.Kind, entry.Event.Name, entry.Verdict = event.PostTool, "PostToolUse", event.Allow
			entry.Rules, entry.Context = nil, audit.Context{ResultBytes: random.IntN(20_000)}
		}
		entry.Time, entry.Keep = start.Add(week/entries*time.Duration(n)), audit.Limits{MaxFiles: 100}
		if err := audit.Append(state.At(stateDir), entry); err != nil {
			return err
		}
	}
	return nil
}

func call(n int, random *rand.Rand) audit.Entry {
	command := fmt.Sprintf("go test ./internal/package%d/... -run TestCase%d", random.IntN(100), n)
	entry := audit.Entry{Summary: command, Verdict: event.Allow, Event: event.Event{
		Kind: event.PreTool, Host: "claude", Name: "PreToolUse", Session: fmt.Sprintf("%08x-3a19-459f-b099-a732423d3e4e", n/1000),
		Project: "/home/dev/shop", Tool: "Bash", CallID: fmt.Sprintf("toolu_%024d", n), Input: command,
	}}
	if random.IntN(5) == 0 {
		entry.Event.AgentID, entry.Event.AgentType = fmt.Sprintf("a%016x", n/250), "general-purpose"
	}
	if random.IntN(100) == 0 {
		entry.Verdict, entry.Rules = event.Ask+event.Verdict(random.IntN(2)), []string{"egress.fetch"}
		entry.Remedies = []string{fmt.Sprintf("egress.fetch host docs%d.example", random.IntN(2000))}
	}
	return entry
}
