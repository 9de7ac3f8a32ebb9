// Package process tells how another process of this user was started. Of one that it cannot see, it tells nothing.
package process

import "strings"

// Args returns a process's command line.
func Args(pid int) []string {
	args, _ := startOf(pid)
	return args
}

// Getenv looks in the environment with which a process was started.
func Getenv(pid int) func(name string) string {
	_, environ := startOf(pid)
	return func(name string) string {
		for _, variable := range environ {
			if value, ok := strings.CutPrefix(variable, name+"="); ok {
				return value
			}
		}
		return ""
	}
}

// split keeps empty words, since a client gives an empty argument a meaning.
func split(data []byte) []string {
	if len(data) == 0 {
		return nil
	}
	return strings.Split(strings.TrimSuffix(string(data), "\x00"), "\x00")
}
