package guard

import (
	"errors"
	"os"
	"time"

	"agent-guard/event"
	"agent-guard/internal/policy/policyfile"
	"agent-guard/internal/state"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/sys/world"
	"agent-guard/rules"
)

// A Rehearsal runs events through the hook's pipeline with a state of its own. Its sessions remember, queue and log
// as real ones do, and nothing of the user's changes. It is not safe for concurrent use.
type Rehearsal struct {
	// Policy, if set, judges every event. Otherwise each is judged by the policy of its own project.
	Policy *rules.Policy
	// World, if set, stands in for this machine.
	World world.World

	places   places.Places
	store    state.Folder
	policies map[string]*rules.Policy
}

// NewRehearsal makes an empty state in a temporary folder, which Close removes.
func NewRehearsal() (*Rehearsal, error) {
	where, err := places.Find(os.Getenv)
	if err != nil {
		return nil, err
	}
	scratch, err := state.RehearsalScratch.Make()
	return &Rehearsal{places: where, store: state.At(scratch), policies: map[string]*rules.Policy{}}, err
}

// State is the rehearsal's state folder.
func (r *Rehearsal) State() state.Folder { return r.store }

// Close removes the state.
func (r *Rehearsal) Close() error { return os.RemoveAll(r.store.Root()) }

// Handle answers an event as if it came at a time. The disk is seen as it is now. The outcome's effects are not masked.
func (r *Rehearsal) Handle(ev event.Event, at time.Time) (outcome event.Outcome, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = errors.Join(err, panicError(cause))
		}
	}()
	machine := r.World
	if machine == nil {
		machine = world.Real{}
	}
	g := &guard{world: stoppedClock{machine, at}, places: r.places, store: r.store, event: ev}
	location, err := g.locate()
	if err == nil {
		g.policy, err = r.policyAt(location)
	}
	if err != nil {
		return outcome, err
	}
	return g.record(g.dispatch(), at), nil
}

func (r *Rehearsal) policyAt(location policyfile.Location) (policy *rules.Policy, err error) {
	if r.Policy != nil {
		return r.Policy, nil
	}
	if r.policies[location.File] == nil {
		r.policies[location.File], err = location.LoadAfresh()
	}
	return r.policies[location.File], err
}

type stoppedClock struct {
	world.World
	at time.Time
}

func (c stoppedClock) Now() time.Time { return c.at }

func (c stoppedClock) OnDisk(path string) string { return world.OnDisk(c.World, path) }

// usersState is the user's own, which a rehearsal may read and must not change.
func (g *guard) usersState() state.Folder {
	if g.store.Root() == g.places.State {
		return g.store
	}
	return state.At(g.places.State).ReadOnly()
}
