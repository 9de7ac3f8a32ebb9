package rules

import (
	"encoding/hex"
	"errors"
	"io/fs"
	"iter"
	"slices"
	"strconv"

	"agent-guard/detect"
	"agent-guard/internal/state"
	"agent-guard/internal/sys/disk"
)

const maxPolicySize = 4 << 20

// Scope says whose layer a file is.
type Scope uint8

// The layers, from the bottom.
const (
	Builtin Scope = iota
	System
	User
	Project
)

func (s Scope) String() string { return [...]string{"built-in", "system", "user", "project"}[s] }

// A File is a layer's place. It need not exist.
type File struct {
	Scope Scope
	Path  string
}

// Sources say what to load, and how.
type Sources struct {
	// Files are in order, from the bottom.
	Files []File
	// State holds the cache. With the zero value, every file is read afresh and none has a last good version.
	State state.Folder
	// Trusted reports whether a person has accepted the project's file with this SHA-256. Nil accepts none.
	Trusted func(digest string) bool
}

// A Policy is the layers together.
type Policy struct {
	layers []*loaded
	// Stale holds a fault for each file whose last good version stands in for it.
	Stale []*Fault
}

type loaded struct {
	*layer
	File
	digest   string
	trusted  bool
	isPreset bool
}

func (l *loaded) place(line int) string {
	if l.isPreset {
		return l.Path
	}
	if l.Scope == Builtin {
		return "built-in denylist.toml:" + strconv.Itoa(line)
	}
	return l.Path + ":" + strconv.Itoa(line)
}

// Load reads the layers. The error is a [*Fault] of a file that has no good version.
func Load(sources Sources) (*Policy, error) {
	p := &Policy{layers: []*loaded{{layer: &builtin, digest: builtinDigest, trusted: true}}}
	for _, file := range sources.Files {
		sum, err := disk.Digest(file.Path, maxPolicySize)
		if disk.IsAbsent(err) && !disk.IsLink(file.Path) {
			forgetCache(sources.State, file.Path)
			continue
		}
		good, fault := p.compile(sources, file, hex.EncodeToString(sum), err)
		if fault != nil {
			fault.File, fault.Untrusted = file.Path, file.Scope == Project
			if good == nil {
				return nil, fault
			}
			p.Stale = append(p.Stale, fault)
		}
		if chosen := p.chosenBy(&good.layer, file); chosen != nil {
			p.layers = append(p.layers, chosen)
		}
		trusted := file.Scope != Project || sources.Trusted != nil && sources.Trusted(good.digest)
		p.layers = append(p.layers, &loaded{layer: &good.layer, File: file, digest: good.digest, trusted: trusted})
	}
	return p, nil
}

// compile returns the file's good version, which with a fault is an earlier one or nil.
func (p *Policy) compile(sources Sources, file File, digest string, readErr error) (*compiled, *Fault) {
	cached := readCache(sources.State, file.Path)
	basis := ""
	for _, below := range p.layers {
		basis += below.digest
	}
	var data []byte
	if readErr == nil {
		if cached != nil && cached.digest == digest && cached.basis == basis {
			return cached, nil
		}
		data, readErr = disk.ReadFile(file.Path, maxPolicySize)
	}
	if readErr != nil {
		var onPath *fs.PathError
		if errors.As(readErr, &onPath) {
			readErr = onPath.Err
		}
		return cached, &Fault{Message: "cannot be read: " + readErr.Error()}
	}
	parsed, fault := parse(data, file.Scope, p)
	if fault != nil {
		return cached, fault
	}
	fresh := &compiled{layer: *parsed, digest: digestOf(data), basis: basis} // the file may have changed since it was hashed
	// Without it the guard is only slower, and the log reports the folder.
	_ = fresh.write(sources.State, file.Path)
	return fresh, nil
}

func (p *Policy) everyRule() iter.Seq2[*loaded, *rule] {
	return func(yield func(*loaded, *rule) bool) {
		for _, l := range p.layers {
			for i := range l.rules {
				if !yield(l, l.rules[i].unpacked()) {
					return
				}
			}
		}
	}
}

func (p *Policy) lists() []list {
	var all []list
	for _, l := range p.layers {
		all = append(all, l.lists...)
	}
	return all
}

// Detectors returns the secret detectors that the layers add. An untrusted one cannot name hosts that its secrets may go to.
func (p *Policy) Detectors() []detect.Detector {
	var all []detect.Detector
	for _, l := range p.layers {
		for _, d := range l.detectors {
			if !l.trusted {
				d.Hosts = nil
			}
			all = append(all, d)
		}
	}
	return all
}

// effective returns a setting's value and the layer that decided it. order runs from loose to strict:
// above a lock, or without trust, a layer can only move along it.
func (p *Policy) effective(of func(*layer) setting, lockedAnyway bool, order ...setting) (setting, *loaded) {
	value, from, locked := order[0], p.layers[0], false
	for _, l := range p.layers {
		own := of(l.layer)
		if own != "" && (l.trusted && !locked || slices.Index(order, own) > slices.Index(order, value)) {
			value, from = own, l
		}
		locked = locked || own != "" && l.locked || lockedAnyway && l.Scope == System
	}
	return value, from
}

func (p *Policy) mode() (setting, *loaded) {
	return p.effective(func(l *layer) setting { return l.mode }, false, modeObserve, modeEnforce)
}

func (p *Policy) unlisted() (setting, *loaded) {
	return p.effective(func(l *layer) setting { return l.unlisted }, p.locksEgress(), "allow", "ask", "deny")
}

func (p *Policy) auditRequired() (setting, *loaded) {
	return p.effective(func(l *layer) setting { return l.auditRequired }, false, settingOff, settingOn)
}

func (p *Policy) withhold() (setting, *loaded) {
	return p.effective(func(l *layer) setting { return l.withhold }, false, settingOff, settingOn)
}

// Observes reports whether calls are only logged, and not stopped.
func (p *Policy) Observes() bool {
	value, _ := p.mode()
	return value == modeObserve
}

// RequiresAudit reports whether a call that cannot be logged is denied.
func (p *Policy) RequiresAudit() bool {
	value, _ := p.auditRequired()
	return value == settingOn
}

// WithholdsInjection reports whether a flagged passage is taken out of a result.
func (p *Policy) WithholdsInjection() bool {
	value, _ := p.withhold()
	return value == settingOn
}

// AuditLimits returns how much of the log is kept: a file's size in megabytes, their number, and their age in days.
// Each is 0 where no layer sets it. The log is the user's, so a project has no say, and a lock sets a floor.
func (p *Policy) AuditLimits() (megabytes, files, days int) {
	var keep, floor [3]int
	for _, l := range p.layers {
		for i, n := range l.auditKeep {
			if n != 0 && l.Scope != Project {
				keep[i] = max(n, floor[i])
				if l.locked {
					floor[i] = n
				}
			}
		}
	}
	return keep[0], keep[1], keep[2]
}
