package process

import (
	"os"
	"strconv"
	"strings"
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
