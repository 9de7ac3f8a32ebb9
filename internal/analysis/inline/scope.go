package inline

import "strings"

// A scope holds the variables of one run of a function.
type scope struct {
	parent *scope
	slots  map[string]*slot
}

type slot struct {
	value  *value
	branch int // the one in which it was last set
}

// A change is what a slot held before the current branch set it.
type change struct {
	slot *slot
	old  slot
}

func (s *scope) find(name string) *slot {
	for ; s != nil; s = s.parent {
		if found := s.slots[name]; found != nil {
			return found
		}
	}
	return nil
}

func (s *scope) define(name string) *slot {
	if s.slots == nil {
		s.slots = map[string]*slot{}
	}
	if s.slots[name] == nil {
		s.slots[name] = &slot{value: &value{kind: vNull}}
	}
	return s.slots[name]
}

func (m *machine) variable(name string) *value {
	if found := m.scope.find(name); found != nil {
		return found.value
	}
	switch {
	case strings.HasPrefix(name, Unknown):
		return unknown(nil)
	case name == "self", name == "this":
		return m.instance()
	case m.Language == PowerShell:
		return m.powerShellVariable(name)
	}
	for _, module := range m.wildcards {
		if v := m.global(module + name); v.class != module+name || m.library(v.class).do != nil {
			return v
		}
	}
	return m.global(name)
}

// instance stands for every object of the program's own classes.
func (m *machine) instance() *value {
	self := m.globals.define(" self")
	if !self.value.given() {
		self.value = object(classOwn, "", nil)
	}
	return self.value
}

func (m *machine) store(s *slot, v *value) {
	if s.branch != m.branch {
		m.trail = append(m.trail, change{s, *s})
		s.branch = m.branch
	}
	s.value = v
}

// maybe runs code that the program might skip. Afterwards each variable that it set has either value.
func (m *machine) maybe(run func() *value) *value {
	outer, trail := m.branch, m.trail
	m.forks++
	m.branch, m.trail = m.forks, nil
	result := run()
	changes := m.trail
	m.branch, m.trail = outer, trail
	for _, c := range changes {
		merged := m.either(c.old.value, c.slot.value)
		*c.slot = c.old
		m.store(c.slot, merged)
	}
	return result
}
