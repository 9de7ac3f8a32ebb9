// Package notify runs the user's own command when something needs them. docs/inbox.md describes it.
//
// The hook only starts a second process of the guard and hands it a [Message]. That one keeps the rate, runs the command and
// notes how it went, so none of this can delay or change a verdict.
package notify

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
	"unicode"

	"agent-guard/internal/sys/places"
	"agent-guard/internal/text/printable"
)

// The command line of that process.
const (
	Verb        = "notify"
	DeliverFlag = "deliver"
)

// An Occasion is why the person is told.
type Occasion string

// The occasions.
const (
	Queued   Occasion = "queued"
	Denied   Occasion = "denied"
	Canary   Occasion = "canary"
	RunEnded Occasion = "run_ended"
	Test     Occasion = "test"
)

// A Message is what the command gets. It holds names and numbers, and nothing that an agent wrote.
type Message struct {
	Version  int       `json:"v"`
	Occasion Occasion  `json:"event"`
	Time     time.Time `json:"time"`
	Rule     string    `json:"rule"`
	Project  string    `json:"project"`
	// Inbox is the item's id, and at the end of a run that of the oldest.
	Inbox   string `json:"inbox"`
	Host    string `json:"host"`
	Session string `json:"session"`
	// Waiting counts the items of a run that has ended, and Skipped the messages that the rate has held back since the last.
	Waiting int `json:"waiting,omitempty"`
	Skipped int `json:"skipped,omitempty"`
	// Text says the same in a sentence, under the name that chat webhooks look for.
	Text string `json:"text"`
}

// A Request is a message, and a digest that is the same for another that would only repeat it.
type Request struct {
	Message
	Key string `json:"key"`
}

func (m Message) sentence() string {
	// A chat would act on a mention or a link in a folder's name.
	project := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' {
			return r
		}
		return '_'
	}, printable.Clip(filepath.Base(m.Project), 40))
	text := map[Occasion]string{
		Queued:   "a call in " + project + " waits for you (" + m.Rule + "). Review it with: agent-guard inbox approve " + m.Inbox,
		Denied:   "a call in " + project + " was denied (" + m.Rule + "). See it with: agent-guard log --verdict deny",
		Canary:   "an agent in " + project + " has tripped a canary (" + m.Rule + "). See it with: agent-guard log --rule " + m.Rule,
		RunEnded: "a run in " + project + " has ended, and " + printable.Count(m.Waiting, "item waits", "items wait") + ". Review with: agent-guard inbox approve",
		Test:     "this is a test, and it has arrived.",
	}[m.Occasion]
	if m.Skipped > 0 {
		text += " (" + printable.Count(m.Skipped, "earlier message was", "earlier messages were") + " held back)"
	}
	return "agent-guard: " + text
}

// Detach has the guard's binary deliver a message, and does not wait for it.
func Detach(binary string, getenv func(string) string, request Request) error {
	data, err := json.Marshal(request)
	if err != nil {
		return err
	}
	input, feed, err := os.Pipe()
	if err != nil {
		return err
	}
	_, err = feed.Write(data) // it is smaller than any pipe
	if err = errors.Join(err, feed.Close()); err != nil {
		return err
	}
	defer func() { _ = input.Close() }()
	cmd := exec.Command(binary, Verb, "--"+DeliverFlag) //nolint:noctx // it is to outlive this process
	cmd.Stdin, cmd.Dir, cmd.Env, cmd.SysProcAttr = input, "/", environment(getenv), &syscall.SysProcAttr{Setsid: true}
	return cmd.Start()
}

// systemPath stands in for the hook's PATH, which a project can set.
const systemPath = "/usr/local/bin:/usr/bin:/bin:/opt/homebrew/bin:/run/current-system/sw/bin"

// environment has what it takes to reach the user's desktop. The hook's own holds the host's keys, and whatever a project adds.
func environment(getenv func(string) string) []string {
	environ := []string{"PATH=" + systemPath}
	for _, name := range []string{
		"HOME", "USER", "LOGNAME", "LANG", "TZ", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_RUNTIME_DIR", "DISPLAY", "WAYLAND_DISPLAY",
	} {
		if value := getenv(name); value != "" {
			environ = append(environ, name+"="+value)
		}
	}
	// Another kind of address can start a program.
	if bus := getenv("DBUS_SESSION_BUS_ADDRESS"); strings.HasPrefix(bus, "unix:") && !strings.Contains(bus, ";") {
		environ = append(environ, "DBUS_SESSION_BUS_ADDRESS="+bus)
	}
	return environ
}

// Program returns the file that a command would run, and an error if that cannot be run.
func Program(command []string, home string) (string, error) {
	program := places.Expand(command[0], home)
	if strings.Contains(program, "/") {
		_, err := exec.LookPath(program)
		return program, err
	}
	for _, folder := range filepath.SplitList(systemPath) {
		if found, err := exec.LookPath(folder + "/" + program); err == nil {
			return found, nil
		}
	}
	return "", errors.New(program + " is not in " + systemPath + "; give its whole path")
}

// Files lists those of a command that hold its code: the program, and any script that an argument names.
func Files(command []string, home string) (files []string) {
	if program, _ := Program(command, home); program != "" {
		files = append(files, program)
	}
	for _, arg := range command[1:] {
		arg = places.Expand(arg, home)
		if info, err := os.Stat(arg); filepath.IsAbs(arg) && err == nil && info.Mode().IsRegular() {
			files = append(files, arg)
		}
	}
	return files
}
