// Package doctor answers whether the guard protects someone who works in one folder, right now. It changes nothing.
//
// A check is a method of exam that adds findings. To add one, list it in checks or hostChecks.
package doctor

import (
	"context"
	"slices"
	"time"

	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/host/hosts"
	"agent-guard/internal/policy/policyfile"
	"agent-guard/internal/scan/inspect"
	"agent-guard/internal/state"
	"agent-guard/internal/sys/world"
	"agent-guard/rules"
)

// checks run once, in this order.
func checks() []func(*exam) {
	return []func(*exam){
		(*exam).checkPolicy, (*exam).checkAgents, (*exam).checkHosts, (*exam).checkGit, (*exam).checkState,
		(*exam).checkLog, (*exam).checkCopies, (*exam).checkLocks, (*exam).checkInbox, (*exam).checkNotify, (*exam).checkTargets,
	}
}

// hostChecks run for each host that is in use, after its wiring was tried.
func hostChecks() []func(*hostExam) {
	return []func(*hostExam){
		(*hostExam).checkLaunches, (*hostExam).checkVersion, (*hostExam).checkActivity, (*hostExam).checkSkill,
		(*hostExam).checkControls, (*hostExam).checkSandbox, (*hostExam).checkServer,
	}
}

// A Level says how much a finding matters.
type Level string

// The levels.
const (
	OK      Level = "ok"
	Note    Level = "note"    // worth knowing
	Warning Level = "warning" // calls are guarded, but something needs mending
	Problem Level = "problem" // calls are not guarded, or are all denied
)

// A Finding is the result of one check. Its texts are masked, and not yet escaped.
type Finding struct {
	Level Level `json:"level"`
	// Rule names the check and its result, as in "wiring.switched-off". The first part is the topic.
	Rule    string `json:"rule"`
	Host    string `json:"host,omitempty"`
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Message string `json:"message"`
	Fix     string `json:"fix,omitempty"`
}

// A Host is a coding agent that is on this machine, or that was asked about.
type Host struct {
	Name    string `json:"host"`
	Title   string `json:"title"`
	Version string `json:"version,omitempty"`
	// Guarded means that it starts a guard which answers. Scopes are those by which it does.
	Guarded bool             `json:"guarded"`
	Scopes  []hookfile.Scope `json:"scopes"`
	// Controls say how far a guard that runs holds on this host.
	Controls []hosts.Support `json:"controls"`
}

// A Diagnosis is all that was found.
type Diagnosis struct {
	Version int `json:"v"`
	// Protected means that no finding is a problem.
	Protected bool      `json:"protected"`
	Folder    string    `json:"folder"`
	Hosts     []Host    `json:"hosts"`
	Findings  []Finding `json:"findings"`
}

// Count is the number of findings of a level.
func (d *Diagnosis) Count(level Level) int {
	return len(slices.DeleteFunc(slices.Clone(d.Findings), func(f Finding) bool { return f.Level != level }))
}

// A Patient is what is examined.
type Patient struct {
	// Setup has the environment, the folder and the running binary.
	hookfile.Setup
	// Environ is what the installed command inherits.
	Environ []string
	Policy  policyfile.Location
	Clients []hookfile.Client
	// Asked means that a person named the clients, so one that seems absent is examined too.
	Asked bool
	Now   time.Time
}

type exam struct {
	Patient
	Diagnosis
	ctx      context.Context
	store    state.Folder
	scanners *inspect.Scanners
	// policy is nil if it does not load.
	policy *rules.Policy
}

// Examine runs every check.
func Examine(ctx context.Context, patient Patient) *Diagnosis {
	e := &exam{
		Patient: patient, ctx: ctx, store: patient.Policy.State(), Diagnosis: Diagnosis{Version: 1, Folder: patient.Dir, Hosts: []Host{}},
	}
	e.scanners = inspect.Open(world.Real{}, e.store, nil)
	for _, check := range checks() {
		check(e)
	}
	e.Protected = e.Count(Problem) == 0
	return &e.Diagnosis
}

func (e *exam) add(f Finding) {
	f.Message, f.Fix = e.scanners.Mask(f.Message), e.scanners.Mask(f.Fix)
	if !slices.ContainsFunc(e.Findings, func(other Finding) bool { return other.Host == f.Host && other.Message == f.Message }) {
		e.Findings = append(e.Findings, f)
	}
}
