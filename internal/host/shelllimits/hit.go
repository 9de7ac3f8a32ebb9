package shelllimits

import (
	"fmt"
	"strings"
	"syscall"
	"time"

	"agent-guard/internal/text/lazyregexp"
)

// The lines with which programs give up for want of memory. A runtime's own cap, such as Java's -Xmx, has other words.
var outOfMemory = lazyregexp.New(`(?m)^(?:` + strings.Join([]string{
	`(?:E +|[\w.]+\._Array)?MemoryError(?::.*)?`,                                     // Python, pytest, NumPy
	`(?:Uncaught )?RangeError: Array buffer allocation failed`,                       // Node.js
	`FATAL ERROR: (?:[^RI].*) Allocation failed - .* out of memory`,                  // but not "Reached heap limit" or "Ineffective…"
	`# Fatal (?:process |JavaScript )?(?:out of memory|OOM).*`,                       // V8
	`(?:fatal error: )?runtime: (?:cannot allocate memory|out of memory.*)`,          // Go
	`fatal error: out of memory.*|runtime/cgo: pthread_create failed: .*`,            // Go
	`# There is insufficient memory for the Java Runtime Environment.*`,              // Java
	`.*java\.lang\.OutOfMemoryError: unable to create (?:new )?native thread.*`,      // Java
	`memory allocation of \d+ bytes failed`,                                          // Rust
	`terminate called after throwing an instance of 'std::bad_alloc'`,                // C++
	`.*: failed to allocate memory \(NoMemoryError\)|Out of memory(?:!| in perl:.*)`, // Ruby, Perl
	`(?:PHP )?Fatal error: +Out of memory.*|fatal: Out of memory, .*`,                // PHP, git
	`\S+: (?:.*: )?(?:cannot allocate \d+ bytes.*|out of heap memory|out of memory)`, // bash, zsh, awk
	`\S+: (?:memory exhausted.*|out of memory allocating \d+ bytes.*)`,               // GNU's tools
	`\S+: (?:.*[:\]] )?Cannot allocate memory`,                                       // ENOMEM
}, "|") + `)\r?$`)

// How bash and Python name SIGXCPU, and how Claude Code tells of the status that it leaves.
var outOfTime = lazyregexp.New(`(?m)\AExit code 152$|\b\d+ (?:CPU time limit exceeded|Cputime limit exceeded)|` +
	`^(?:\S+: )+(?:\*\*\* .* )?CPU time limit exceeded|<Signals\.SIGXCPU: \d+>\.$`)

// An Ending is what is known of how a command has ended.
type Ending struct {
	Status int
	// CPU is what its processes have used, or zero if that is not known.
	CPU    time.Duration
	Output string
}

// MaxOutput is how much of the end of an output is looked at.
const MaxOutput = 256 << 10

// mayBeUsedUp is a share of the limit. The kernel enforces it by ticks and reports exact time, which on a busy machine is a quarter less.
const mayBeUsedUp = 0.5

// Explain says which limit a command has hit. It is empty without evidence.
func (l Limits) Explain(end Ending) string {
	const signalled = 128
	output := end.Output[max(0, len(end.Output)-MaxOutput):]
	outOfTimeLine := fmt.Sprintf("agent-guard: a process of this command was stopped at this agent's %s.", Limits{CPUSeconds: l.CPUSeconds})
	outOfMemoryLine := fmt.Sprintf("agent-guard: this command reports a failed allocation, and each of its processes is limited to this agent's %s.",
		Limits{MemoryMB: l.MemoryMB})
	used := end.CPU.Seconds() / float64(max(l.CPUSeconds, 1))
	// A program that ignores the signal, as those in Go do, is killed a second later.
	killed := end.Status == signalled+int(syscall.SIGKILL) && used >= 0.95
	switch {
	case l.CPUSeconds > 0 && (end.Status == signalled+int(syscall.SIGXCPU) || killed ||
		strings.Contains(output, outOfTimeLine) || outOfTime().MatchString(output)):
		return outOfTimeLine
	case l.MemoryMB > 0 && (strings.Contains(output, outOfMemoryLine) || outOfMemory().MatchString(output)):
		return outOfMemoryLine
	case l.CPUSeconds > 0 && used >= mayBeUsedUp:
		return fmt.Sprintf("agent-guard: this command's processes used about %.0f s of processor time in all. If one of them reached "+
			"this agent's %s, it was stopped, which may not show in the output.", end.CPU.Seconds(), Limits{CPUSeconds: l.CPUSeconds})
	}
	return ""
}
