// Package peak measures a program's greatest memory. The kernel counts a child's memory from before its exec,
// so the child is started by GNU or BSD time, which is small, and not by the benchmark.
package peak

import (
	"errors"
	"os"
	"runtime"
	"strconv"
	"strings"
)

const program = "/usr/bin/time"

func dialect() (flag, label string, perMegabyte float64) {
	if runtime.GOOS == "darwin" {
		return "-l", "maximum resident set size", 1e6
	}
	return "-v", "Maximum resident set size (kbytes):", 1e3
}

// Command returns the words that run argv and leave a report in a file.
func Command(report string, argv ...string) []string {
	flag, _, _ := dialect()
	return append([]string{program, flag, "-o", report}, argv...)
}

// Megabytes reads such a report.
func Megabytes(report string) (float64, error) {
	_, label, perMegabyte := dialect()
	text, err := os.ReadFile(report)
	for line := range strings.Lines(string(text)) {
		if strings.Contains(line, label) {
			size, err := strconv.ParseFloat(strings.TrimSpace(strings.Replace(line, label, "", 1)), 64)
			return size / perMegabyte, err
		}
	}
	return 0, errors.Join(err, errors.New(program+" reported no memory"))
}
