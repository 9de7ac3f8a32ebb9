// Package shelllimits has the operating system cap the memory and CPU time of an agent's commands.
//
// The host runs one script before every command, in a shell that cannot tell whose command it is. The hook can, so it
// leaves a note for each call in a [Box], and the shell finds its own by the digest of its command.
package shelllimits

import (
	"fmt"
	"strings"
	"syscall"

	"agent-guard/rules/manifest"
)

// Verb is the hidden verb by which the shell calls [Box.Take] and [Limits.Explain].
const Verb = "shell-limits"

// Limits hold for each process of a command. Zero is no limit.
type Limits struct {
	MemoryMB   int `json:"memory_mb,omitempty"`
	CPUSeconds int `json:"cpu_seconds,omitempty"`
}

// Of returns the lowest limits of some manifests.
func Of(bounds manifest.Set) Limits {
	memory, _ := bounds.Limit(manifest.Memory)
	cpu, _ := bounds.Limit(manifest.CPU)
	return Limits{memory, cpu}
}

// On leaves out what a system cannot enforce: macOS refuses a limit on memory, or ignores it.
func (l Limits) On(goos string) Limits {
	if goos != "linux" {
		l.MemoryMB = 0
	}
	return l
}

// Any reports whether something is limited.
func (l Limits) Any() bool { return l != Limits{} }

// String spells them as a policy does.
func (l Limits) String() string {
	var parts []string
	if l.MemoryMB > 0 {
		parts = append(parts, fmt.Sprintf("%s = %d", manifest.Memory.Key(), l.MemoryMB))
	}
	if l.CPUSeconds > 0 {
		parts = append(parts, fmt.Sprintf("%s = %d", manifest.CPU.Key(), l.CPUSeconds))
	}
	return strings.Join(parts, " and ")
}

// Unenforced says which of them do not hold on a host and a system, and why. It is empty if all do.
func (l Limits) Unenforced(host string, hasShell bool, goos string) string {
	switch {
	case l.Any() && !hasShell:
		return l.String() + " cannot be enforced in " + host + ", which lets no hook prepare the shell of a command"
	case l.On(goos) != l:
		return Limits{MemoryMB: l.MemoryMB}.String() + " cannot be enforced on macOS, which has no working limit on a process's memory"
	}
	return ""
}

func (l Limits) narrowedBy(other Limits) Limits {
	lower := func(a, b int) int {
		if a == 0 || b == 0 {
			return a + b
		}
		return min(a, b)
	}
	return Limits{lower(l.MemoryMB, other.MemoryMB), lower(l.CPUSeconds, other.CPUSeconds)}
}

// commands sets the limits in a shell that has the same ones as this process.
//
// The limit on data counts what a process can write to. That on address space would count what Node.js, Go and Java merely
// reserve. The hard limit on time comes a second after the soft one, whose signal shows why the process has ended.
func (l Limits) commands() string {
	var commands []string
	lower := func(flag string, resource int, unit, soft, hard uint64) {
		var now syscall.Rlimit
		if syscall.Getrlimit(resource, &now) == nil { // a lower limit of the user's own stays
			soft, hard = min(soft, now.Cur/unit), min(hard, now.Max/unit)
		}
		commands = append(commands, fmt.Sprintf(`\builtin ulimit -S %[1]s %[2]d && \builtin ulimit -H %[1]s %[3]d`, flag, soft, hard))
	}
	if kilobytes := uint64(l.MemoryMB) << 10; kilobytes > 0 {
		lower("-d", syscall.RLIMIT_DATA, 1<<10, kilobytes, kilobytes)
	}
	if seconds := uint64(l.CPUSeconds); seconds > 0 {
		lower("-t", syscall.RLIMIT_CPU, 1, seconds, seconds+1)
	}
	return strings.Join(commands, " && ")
}
