package process

import (
	"os"
	"strconv"
	"strings"
	"time"
)

func read(pid int, name string) []byte {
	data, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/" + name)
	return data
}

func startOf(pid int) (args, environ []string) {
	return split(read(pid, "cmdline")), split(read(pid, "environ"))
}

// Parent is 0 if it is not known.
func Parent(pid int) int {
	_, rest, _ := strings.Cut(string(read(pid, "status")), "\nPPid:")
	number, _, _ := strings.Cut(rest, "\n")
	parent, _ := strconv.Atoi(strings.TrimSpace(number))
	return parent
}

// ChildrenCPU is the time that the children which a process has waited for have used, or 0 if that is not known.
func ChildrenCPU(pid int) time.Duration {
	const tick, userField, systemField = 10 * time.Millisecond, 13, 14 // counted from the end of its name
	stat := string(read(pid, "stat"))
	fields := strings.Fields(stat[strings.LastIndexByte(stat, ')')+1:])
	if len(fields) <= systemField {
		return 0
	}
	user, _ := strconv.Atoi(fields[userField])
	system, _ := strconv.Atoi(fields[systemField])
	return time.Duration(user+system) * tick
}
