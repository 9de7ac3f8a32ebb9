package packages

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A guarding says which values of a setting defend.
type guarding uint8

const (
	whenOn     guarding = iota // it defends unless it is switched off
	whenOff                    // it gives a defence up when it is switched on
	byAge                      // a release must be this old, so more is safer
	exemptions                 // each entry is spared the wait
)

type defence struct {
	// name is one of its spellings, which differ in case, dashes and underscores.
	name   string
	guards guarding
}

var defences = [...]defence{
	{"ignore-scripts", whenOn}, {"enableScripts", whenOff}, {"dangerouslyAllowAllBuilds", whenOff},
	{"dangerously-allow-all-scripts", whenOff}, {"blockExoticSubdeps", whenOn}, {"trustPolicy", whenOn},
	{"verifyStoreIntegrity", whenOn}, {"enableHardenedMode", whenOn},
	{"min-release-age", byAge}, {"minimumReleaseAge", byAge}, {"npmMinimalAgeGate", byAge}, {"exclude-newer", byAge},
	{"min-release-age-exclude", exemptions}, {"minimumReleaseAgeExclude", exemptions}, {"minimumReleaseAgeExcludes", exemptions},
	{"npmPreapprovedPackages", exemptions}, {"exclude-newer-package", exemptions}, {"trustPolicyExclude", exemptions},
}

// SettingsFiles lists where a program keeps its defences, in a project or in the home folder. It is empty for most programs.
func SettingsFiles(program string) []string {
	switch program {
	case "npm", "npx":
		return []string{".npmrc"}
	case "pnpm", "pnpx":
		return []string{
			"pnpm-workspace.yaml", ".npmrc", ".config/pnpm/config.yaml", ".config/pnpm/rc",
			"Library/Preferences/pnpm/config.yaml", "Library/Preferences/pnpm/rc",
		}
	case "yarn":
		return []string{".yarnrc.yml", ".yarnrc"}
	case "bun", "bunx":
		return []string{"bunfig.toml", ".bunfig.toml"}
	case "uv", "uvx":
		return []string{"uv.toml", "pyproject.toml", ".config/uv/uv.toml"}
	}
	return nil
}

// HoldsDefences reports whether a file is one of those.
func HoldsDefences(file string) bool {
	return slices.ContainsFunc([]string{"pnpm", "yarn", "bun", "uv"}, func(program string) bool {
		return slices.ContainsFunc(SettingsFiles(program), func(name string) bool {
			return strings.HasSuffix(file, name) && path.Base(file) == path.Base(name)
		})
	})
}

// Defences holds the words of each defence that is set.
type Defences map[defence][]string

func plain(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r == '_' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

func defenceNamed(key string) (defence, bool) {
	key = plain(key[strings.LastIndexByte(key, '.')+1:]) // as in "--config.ignore-scripts"
	for _, d := range defences {
		if len(d.name) >= len(key) && key != "" && d.name[0] == key[0] && plain(d.name) == key {
			return d, true
		}
	}
	return defence{}, false
}

// InFile reads settings in any of the managers' syntaxes, which all put a name first on its line.
func InFile(text string) Defences {
	found := Defences{}
	var list defence
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		line, _, _ = strings.Cut(line, "#")
		line = strings.TrimSpace(line)
		key, value := line, ""
		if end := strings.IndexAny(line, "=: \t"); end >= 0 {
			key, value = line[:end], line[end+1:]
		}
		d, known := defenceNamed(strings.Trim(key, `"'[]`))
		switch {
		case line == "" || line[0] == ';':
		case known && d.guards == exemptions:
			found[d], list = append(found[d], tokensOf(value)...), d
		case known:
			value, _, _ = strings.Cut(value, ";")
			found[d], list = tokensOf(value), defence{}
		case list.name != "" && strings.ContainsAny(line[:1], `-"'`):
			found[list] = append(found[list], tokensOf(strings.TrimPrefix(line, "-"))...)
		default:
			list = defence{}
		}
	}
	return found
}

// InCommand reads the options of a command, or what "config set" is given. A defence that it unsets has no words.
func InCommand(args []string) Defences {
	found := Defences{}
	has := func(words ...string) bool {
		return slices.ContainsFunc(args, func(arg string) bool { return slices.Contains(words, arg) })
	}
	sets, unsets := has("set"), has("config", "c") && has("delete", "del", "rm", "unset")
	for i, arg := range args {
		key, value, attached := strings.Cut(arg, "=")
		key, negated := strings.CutPrefix(key, "--no-")
		d, known := defenceNamed(key)
		next := strings.Join(args[i+1:min(i+2, len(args))], "")
		switch isOption := arg != "" && arg[0] == '-'; {
		case arg == "--":
			return found
		case !known, !isOption && !sets && !unsets:
			continue
		case negated:
			value = "false"
		case !isOption && unsets:
			value = ""
		case attached:
		case isOption && d.guards <= whenOff && next != "false" && next != "off":
			value = "true"
		default:
			value = next
		}
		found[d] = tokensOf(value)
	}
	return found
}

// Lowered names a defence that is weaker in these settings than in others, or returns nothing. Only what these set counts.
func (set Defences) Lowered(before Defences, now time.Time) string {
	// A wait that is new may come with its exemptions. Those are listed after the waits.
	waitIsNew := false
	for _, d := range defences {
		words, isSet := set[d]
		if isSet && d.isWeaker(words, before[d], now) && (d.guards != exemptions || !waitIsNew) {
			return d.name
		}
		waitIsNew = waitIsNew || d.guards == byAge && len(words) > 0 && len(before[d]) == 0
	}
	return ""
}

func (d defence) isWeaker(words, old []string, now time.Time) bool {
	if d.guards == exemptions {
		return slices.ContainsFunc(words, func(entry string) bool { return !slices.Contains(old, entry) })
	}
	switch {
	case len(old) > 0 && d.isGivenUp(old, now):
		return false
	case len(words) == 0:
		return len(old) > 0
	}
	age, known := ageOf(words, now)
	oldAge, _ := ageOf(old, now)
	return d.isGivenUp(words, now) || d.guards == byAge && known && age < oldAge
}

// Replacing adds the defences that a file no longer has, as unset.
func (set Defences) Replacing(before Defences) Defences {
	for d := range before {
		if _, kept := set[d]; !kept {
			set[d] = nil
		}
	}
	return set
}

// NamedIn reports whether a text has the name or the value of one of these.
func (set Defences) NamedIn(text string) bool {
	text = plain(text)
	for d, words := range set {
		if strings.Contains(text, strings.TrimPrefix(strings.TrimPrefix(plain(d.name), "minimum"), "min")) ||
			d.guards != exemptions && len(words) > 0 && len(words[0]) > 1 && strings.Contains(text, plain(words[0])) {
			return true
		}
	}
	return false
}

func (d defence) isGivenUp(words []string, now time.Time) bool {
	age, isAge := ageOf(words, now)
	off := isAge && age <= 0 || slices.Contains([]string{"false", "off", "null"}, strings.ToLower(words[0]))
	return off != (d.guards == whenOff)
}

// ageOf is in minutes if the words have a unit, and otherwise in the manager's own.
func ageOf(words []string, now time.Time) (age float64, known bool) {
	day, _, _ := strings.Cut(strings.Join(words, ""), "T")
	if date, err := time.Parse(time.DateOnly, day); err == nil {
		return now.Sub(date).Minutes(), true
	}
	text := strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(strings.Join(words, "")), "p"), "t") // as in "P7D"
	number := strings.TrimRight(text, "abcdefghijklmnopqrstuvwxyz")
	age, err := strconv.ParseFloat(strings.ReplaceAll(number, "_", ""), 64)
	switch (text[len(number):] + "m")[0] {
	case 's':
		age /= 60
	case 'h':
		age *= 60
	case 'd':
		age *= 24 * 60
	case 'w':
		age *= 7 * 24 * 60
	}
	return age, err == nil
}
