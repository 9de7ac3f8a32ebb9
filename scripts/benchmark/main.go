// Command bench measures whole runs of the guard against an empty program, cc-safety-net and gitleaks. scripts/bench starts it.
package main

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

type bench struct {
	guard, empty, gitleaks string
	node, safetyNet        string
	home, project, goroot  string
	runs                   int
	missed                 bool
}

func main() {
	var b bench
	flag.StringVar(&b.guard, "guard", "", "the agent-guard binary")
	flag.StringVar(&b.empty, "empty", "", "the empty program")
	flag.StringVar(&b.gitleaks, "gitleaks", "", "gitleaks; without it, scan is not measured")
	flag.StringVar(&b.safetyNet, "safety-net", "", "cc-safety-net's script; without it, no peer is measured")
	flag.StringVar(&b.node, "node", "", "Node.js, which runs that")
	flag.StringVar(&b.home, "home", "", "an empty folder for a throw-away home")
	flag.StringVar(&b.goroot, "goroot", "", "GOROOT, whose sources are the text that is scanned")
	flag.IntVar(&b.runs, "runs", 2000, "runs of each program for each case")
	flag.Parse()
	if err := b.run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(2)
	}
	if b.missed {
		os.Exit(1)
	}
}

func (b *bench) run() error {
	source, err := os.ReadFile(filepath.Join(b.goroot, "src", "net", "http", "server.go"))
	if err == nil {
		err = b.makeProject(source)
	}
	if err != nil {
		return err
	}
	fmt.Printf("%s, %s/%s, %d cores, %d interleaved runs\n\n", runtime.Version(), runtime.GOOS, runtime.GOARCH,
		runtime.NumCPU(), b.runs)
	fmt.Printf("%-44s %9s %9s %6s %6s %8s  %s\n", "hook, audit log on", "median", "empty", "ratio", "p99", "memory", "budget")
	if _, err := b.time(b.sessionStart(), b.guard, "hook"); err != nil {
		return err
	}
	typical := []string{b.bash("git status --short && go test ./... 2>&1 | tail -20")}
	for _, c := range []hookCase{
		{name: "a typical Bash call", payloads: typical, ratio: 1.8, megabytes: 15},
		{name: "everyday Bash calls", payloads: b.everyday(), ratio: 2.2, slowRatio: 3},
		{name: "a 100 KB tool result", payloads: []string{b.readResult(string(source[:100_000]))}, ratio: 4},
		{name: "everyday calls, with every control on", payloads: b.everyday(), ratio: 2.2, slowRatio: 3, prepare: b.everyControl},
		{name: "the same, after 10,000 events in the session", payloads: b.everyday(), ratio: 2.2, slowRatio: 3, prepare: b.longSession},
	} {
		if err := b.measureHook(c); err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
	}
	if err := b.measureSmallSave(source); err != nil {
		return err
	}
	if b.safetyNet != "" {
		if err := b.measurePeer(); err != nil {
			return fmt.Errorf("cc-safety-net: %w", err)
		}
	}
	if err := b.measureLargeSaves(); err != nil || b.gitleaks == "" {
		return err
	}
	return b.measureScan()
}

// makeProject makes a repository with a remote, a commit, and a change that waits to be committed.
func (b *bench) makeProject(source []byte) error {
	b.project = filepath.Join(b.home, "project")
	file := filepath.Join(b.project, "internal", "store", "store.go")
	if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, source[:5000], 0o600)); err != nil {
		return err
	}
	return errors.Join(b.commitAll(), os.WriteFile(file, source[:6000], 0o600))
}

func (b *bench) commitAll() error {
	for _, args := range []string{
		"init -q -b main", "remote add origin https://github.com/acme/shop.git", "add .",
		"-c gc.auto=0 -c user.name=dev -c user.email=dev@acme.example commit -q -m Start",
	} {
		git := exec.Command("git", strings.Fields(args)...)
		git.Dir, git.Env = b.project, []string{"HOME=" + b.home}
		if out, err := git.CombinedOutput(); err != nil {
			return fmt.Errorf("git: %w: %s", err, out)
		}
	}
	return nil
}

func (b *bench) everyControl() error {
	var policy strings.Builder
	policy.WriteString("version = 1\nprivate = [\"data/**\"]\nlimits.max_depth = 3\nmcp.tracker.internal = true\nagent.scraper.read = [\"inbox/**\"]\n")
	for i := range 500 {
		condition := fmt.Sprintf("command = \"tool%d deploy\"\nargs_any = [\"*prod*\"]", i)
		switch i % 25 {
		case 0:
			condition = fmt.Sprintf("read = [\"data/set%d/**\"]", i)
		case 1:
			condition = fmt.Sprintf("write = [\"generated/part%d/**\"]", i)
		case 2:
			condition = fmt.Sprintf("host = [\"*.partner%d.example\"]", i)
		case 3:
			condition = fmt.Sprintf("command = \"git verb%d\"", i)
		}
		fmt.Fprintf(&policy, "\n[[rule]]\nid = \"team.rule-%d\"\nverdict = \"ask\"\n%s\nreason = \"This goes through review.\"\ninstead = \"Open a pull request.\"\n", i, condition)
	}
	const team = "requires = \"0.2\"\negress.fetch = [\"docs.acme.example\"]\nenvironment.production.targets = [\"main-cluster\"]\n" +
		"[[except]]\nrule = \"network.publish\"\ncommand = \"npm publish\"\n"
	err := errors.Join(
		b.writeFile("../.config/agent-guard/denylist.d/company.toml", []byte(policy.String())),
		b.writeFile(".agent-guard/denylist.toml", []byte(team)),
	)
	for _, args := range []string{"canary plant .env.backup", fmt.Sprintf("trust --sha256 %x", sha256.Sum256([]byte(team)))} {
		if err == nil {
			_, err = b.time("", append([]string{b.guard}, strings.Fields(args)...)...)
		}
	}
	// A policy that has changed since it was trusted is compared with that version on each call.
	return errors.Join(err, b.writeFile(".agent-guard/denylist.toml", []byte("# A comment.\n"+team)))
}

// verdict compares a figure with its budget, and notes a miss.
func (b *bench) verdict(met bool, budget string) string {
	b.missed = b.missed || !met
	if !met {
		return budget + "  MISSED"
	}
	return budget
}
