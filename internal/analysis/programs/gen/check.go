package main

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var (
	programName  = regexp.MustCompile(`^([a-z0-9][a-z0-9_.+-]*|\[)$`)
	optionEntry  = regexp.MustCompile(`^--?\w[\w-]*(,--?\w[\w-]*)*(=\??)?$`)
	variableName = regexp.MustCompile(`^\w+\*?$`)
	filePattern  = regexp.MustCompile(`^\*\.\w+$`)

	roles    = []string{"input", "output", "text", "command"}
	styles   = []string{"", "gnu", "one-dash"}
	meanings = []string{
		"optionWords", "optionValue", "commandText", "optionsFile",
		"makeFlags", "nodeOptions", "perlOptions", "perlCode", "rubyOptions",
	}
)

func (src source) check(handlers map[string]handler) error {
	var faults []error
	add := func(names []string, errs ...error) {
		if err := errors.Join(append(errs, matching(programName, "program's name", names))...); err != nil {
			faults = append(faults, fmt.Errorf("the entry for %v: %w", names, err))
		}
	}
	programs, commandOptions, runners, installers := listed{}, listed{}, listed{}, listed{}
	for _, p := range src.Programs {
		add(p.Names, programs.add(p.Names), p.check(), p.checkHandler(handlers), oneOf(roles, "role", p.Operands...))
	}
	for _, o := range src.CommandOptions {
		add(o.Programs, commandOptions.add(o.Programs), o.check(), o.checkRuns())
	}
	for _, r := range src.Runners {
		add(r.Programs, runners.add(r.Programs), matching(filePattern, "pattern for code", r.Code))
	}
	for _, i := range src.Installers {
		add(i.Programs, installers.add(i.Programs), i.check())
	}
	for _, v := range src.Variables {
		add(v.Programs, v.check())
	}
	return errors.Join(faults...)
}

// checkHandler also refuses a key that the handler would ignore.
func (p program) checkHandler(handlers map[string]handler) error {
	h, known := handlers[p.Handler]
	startsCommand := slices.Contains(p.Operands, "command")
	switch {
	case !known:
		return fmt.Errorf("%q is no handler", p.Handler)
	case !h.readsOptions && (p.Options != nil || p.Style != "" || p.Operands != nil):
		return fmt.Errorf("%s takes neither options nor operands from this table", p.Handler)
	case !h.readsRoles && (slices.Contains(p.Operands, "output") || p.Operands != nil && !startsCommand):
		return fmt.Errorf("%s does not sort files by their roles", p.Handler)
	case h.readsRoles && startsCommand:
		return fmt.Errorf("%s starts no command", p.Handler)
	}
	return nil
}

func (g grammar) check() error {
	if g.Options == nil {
		return oneOf(styles, "style", g.Style)
	}
	return errors.Join(oneOf(styles, "style", g.Style), matching(optionEntry, "option", g.Options))
}

func (o commandOption) checkRuns() error {
	if !slices.ContainsFunc(o.Options, func(option string) bool { return strings.Contains(option, "--runs=") }) {
		return errors.New(`no option ends in "--runs="`)
	}
	return nil
}

func (v variable) check() error {
	if v.Holds == "optionValue" && v.Option == "" {
		return errors.New("it holds an option's value, and names no option")
	}
	return errors.Join(oneOf(meanings, "value for holds", v.Holds), matching(variableName, "variable's name", v.Names))
}

// listed holds the names that one table has had so far.
type listed map[string]bool

func (l listed) add(names []string) error {
	for _, name := range names {
		if l[name] {
			return fmt.Errorf("%q is listed twice", name)
		}
		l[name] = true
	}
	return nil
}

func matching(pattern *regexp.Regexp, what string, values []string) error {
	if len(values) == 0 {
		return fmt.Errorf("it has no %s", what)
	}
	for _, value := range values {
		if !pattern.MatchString(value) {
			return fmt.Errorf("%q is no %s", value, what)
		}
	}
	return nil
}

func oneOf(known []string, what string, values ...string) error {
	for _, value := range values {
		if !slices.Contains(known, value) {
			return fmt.Errorf("%q is no %s", value, what)
		}
	}
	return nil
}
