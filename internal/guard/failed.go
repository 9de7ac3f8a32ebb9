package guard

import (
	"os"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/host/failedoutput"
	"agent-guard/internal/policy/policyfile"
	"agent-guard/internal/scan/inspect"
	"agent-guard/internal/state"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/sys/world"
)

// RedactFailed takes the secrets out of the file in which a host gathers a command's output. It is for the session's
// shell, where the state and even the policy may be out of reach, so it goes on with what there is.
func RedactFailed(output *os.File, project string) error {
	scanners := inspect.Open(world.Real{}, state.Folder{}, nil)
	if where, err := places.Find(os.Getenv); err == nil {
		location := policyfile.Locate(world.Real{}, where, project, project)
		if policy, err := location.LoadReadOnly(); err == nil && policy.Observes() {
			return nil
		} else if err == nil {
			scanners = inspect.Open(world.Real{}, location.State(), policy.Detectors())
		}
	}
	return failedoutput.Rewrite(output, scanners.Redact)
}

func wasRedactedInTheShell(ev event.Event) bool {
	return ev.Tool == "Bash" &&
		slices.ContainsFunc(ev.Result, func(f event.Field) bool {
			return strings.HasSuffix(strings.TrimSpace(f.Text), failedoutput.Mark)
		})
}
