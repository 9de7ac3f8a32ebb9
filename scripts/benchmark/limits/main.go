// Command limits measures the guard just past each limit, and as its input grows. docs/figures.md has the method.
package main

import (
	"flag"
	"fmt"
	"os"
	"strings"

	"agent-guard/scripts/benchmark/limits/probe"
)

// tolerance is how much faster than its input a cost may grow: caches and the collector make large runs dearer.
const tolerance = 2

func main() {
	b := &bench{}
	flag.StringVar(&b.guard, "guard", "", "the binary")
	flag.StringVar(&b.scratch, "scratch", "", "a folder for the homes")
	flag.StringVar(&b.only, "only", "", "measure the rows whose names hold this")
	flag.Parse()
	for _, part := range []func() error{b.pastLimits, b.growth, b.largeTree} {
		if err := part(); err != nil {
			fmt.Fprintln(os.Stderr, "bench-limits:", err)
			os.Exit(2)
		}
	}
	if b.failed {
		os.Exit(1)
	}
}

type bench struct {
	guard, scratch, only string
	failed               bool
}

func (b *bench) failIf(failed bool, why string) string {
	if !failed {
		return ""
	}
	b.failed = true
	return " " + why
}

func (b *bench) pastLimits() error {
	values, err := probe.Documented("docs/limits.md")
	if err != nil {
		return err
	}
	fmt.Println("| Just past | CPU | Memory |\n|---|---|---|")
	for _, limit := range probe.Limits() {
		if !strings.Contains(limit.Name, b.only) {
			continue
		}
		value := values[limit.Name]
		c, err := b.measure(func(s *probe.Scene) []probe.Run { return []probe.Run{limit.Build(s, value+1)} })
		if err != nil {
			return fmt.Errorf("%s: %w", limit.Name, err)
		}
		fmt.Printf("| %s | %.0f ms | %.0f MB |%s\n", limit.Name, c.milliseconds, c.megabytes,
			b.failIf(!strings.Contains(c.printed, limit.Says(value)), fmt.Sprintf("NOT NAMED: %.300q", c.printed)))
	}
	return nil
}

func (b *bench) growth() error {
	fmt.Println("\n| Load | Usual | 1× | 10× | 100× |\n|---|---|---|---|---|")
	for _, load := range probe.Loads() {
		if !strings.Contains(load.Name, b.only) {
			continue
		}
		row, faults := fmt.Sprintf("| %s | %d |", load.Name, load.Usual), ""
		var last cost
		for _, factor := range []int{1, 10, 100} {
			c, err := b.measure(func(s *probe.Scene) []probe.Run { return load.Build(s, factor*load.Usual) })
			if err != nil {
				return fmt.Errorf("%s: %w", load.Name, err)
			}
			row += fmt.Sprintf(" %.0f ms, %.0f MB |", c.milliseconds, c.megabytes)
			faults += b.failIf(factor > 1 &&
				(c.milliseconds > 10*tolerance*last.milliseconds || c.megabytes > 10*tolerance*last.megabytes), "SUPER-LINEAR")
			// A run that gives up early would look linear.
			faults += b.failIf(strings.Contains(c.printed, "opaque.limit") || strings.Contains(c.printed, "could not") ||
				c.code == 2, "CUT SHORT")
			last = c
		}
		fmt.Println(row + faults)
	}
	return nil
}

func (b *bench) largeTree() error {
	fmt.Printf("\n| In a tree of %d files | CPU | Memory |\n|---|---|---|\n", probe.TreeFiles)
	for _, command := range probe.TreeCommands() {
		if !strings.Contains("tree: "+command, b.only) {
			continue
		}
		c, err := b.measure(func(s *probe.Scene) []probe.Run { return []probe.Run{probe.InTree(s, command)} })
		if err != nil {
			return fmt.Errorf("%s: %w", command, err)
		}
		fmt.Printf("| `%s` | %.0f ms | %.0f MB |%s%s\n", command, c.milliseconds, c.megabytes,
			b.failIf(c.printed != "", "NOT ALLOWED"), b.failIf(c.milliseconds > float64(probe.TreeBudget.Milliseconds()), "OVER BUDGET"))
	}
	return nil
}
