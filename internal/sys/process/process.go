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

func split(data []byte) []string {
	return strings.FieldsFunc(string(data), func(r rune) bool { return r == 0 })
}
