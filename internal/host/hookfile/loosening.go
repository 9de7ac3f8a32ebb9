package hookfile

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/text/address"
	"agent-guard/internal/text/jsontree"
	"agent-guard/internal/text/wildcard"
	"agent-guard/internal/text/words"
)

// Keys sorts a client's settings by what a change of them can do.
// Each member holds patterns of dotted keys, or of key=value, between spaces.
// Any change of a key that none names counts as a loosening.
type Keys struct {
	// Harmless ones are matters of taste.
	Harmless string
	// Grants allow something, so that they may be removed. Limits forbid something, so that they may be added.
	Grants, Limits string
}

// steeringWords stand in the names of variables that decide what runs, where it connects or which checks it skips.
const steeringWords = `anthropic askpass browser cc cert claude cmd command config context disable dyld editor env git guard home hook
	hooks husky insecure ld options opts otel pager path preload profile proxy sandbox shell skip ssl startup tls verify visual xdg
	dir flags sumdb wrapper zdotdir`

// A setting is one value, one item of a list, or one hook.
type setting struct {
	key, value string
	// command is what a hook runs. The rest of it is in value.
	command string
}

// Loosenings spells each way in which a change of a settings file may let more happen. It reports false if it cannot tell.
func (c Client) Loosenings(before, after string) (found []event.Stake, known bool) {
	root := c.Load(after)
	if root.Kind != jsontree.Object {
		return nil, false
	}
	was, now := settingsIn(c.Load(before)), settingsIn(root)
	removed := slices.DeleteFunc(sorted(was), func(s setting) bool { return now[s] })
	for _, s := range sorted(now) {
		if was[s] || c.Keys.isHarmless(s) || s.isAmong(c.Keys.Limits) {
			continue
		}
		i := slices.IndexFunc(removed, func(old setting) bool { return s.command != "" && old.key == s.key && old.value == s.value })
		if i < 0 {
			found = append(found, s.stake("add"))
			continue
		}
		found = append(found, event.Stake{What: swap(removed[i].command, s.command)})
		removed = slices.Delete(removed, i, i+1)
	}
	for _, s := range removed {
		onlyWatches := s.command != "" && !canStopCalls(s.key)
		if !onlyWatches && !c.Keys.isHarmless(s) && !s.isAmong(c.Keys.Grants) {
			found = append(found, s.stake("remove"))
		}
	}
	return found, true
}

func (s setting) stake(change string) event.Stake {
	return event.Stake{What: change + " " + s.key + " " + s.value + " " + s.command, Lapses: true}
}

func sorted(set map[setting]bool) []setting {
	return slices.SortedFunc(maps.Keys(set), func(a, b setting) int {
		return cmp.Or(strings.Compare(a.key, b.key), strings.Compare(a.value, b.value), strings.Compare(a.command, b.command))
	})
}

func settingsIn(root jsontree.Value) map[setting]bool {
	all := map[setting]bool{}
	var add func(key string, v jsontree.Value)
	add = func(key string, v jsontree.Value) {
		switch v.Kind {
		case jsontree.Array:
			for _, item := range v.Children {
				if hooks := item.Get("hooks"); strings.HasPrefix(key, "hooks.") && hooks.Kind == jsontree.Array {
					addHooks(all, key, item, hooks.Children)
				} else {
					all[setting{key: key, value: Canonical(item)}] = true
				}
			}
		case jsontree.Object:
			for _, member := range Members(v) {
				add(key+"."+member.Key, member)
			}
		default:
			all[setting{key: key, value: Canonical(v)}] = true
		}
	}
	for _, member := range Members(root) {
		add(member.Key, member)
	}
	return all
}

func addHooks(all map[setting]bool, key string, group jsontree.Value, hooks []jsontree.Value) {
	for _, hook := range hooks {
		s := setting{key: key, command: hook.Get("command").Text}
		for _, member := range slices.Concat(Members(group), Members(hook)) {
			// A hook that times out lets the call run.
			isDetail := member.Key == "statusMessage" || member.Key == "timeout" && !canStopCalls(key)
			if member.Key != "hooks" && member.Key != "command" && !isDetail {
				s.value += member.Key + "=" + Canonical(member) + " "
			}
		}
		all[s] = true
	}
}

func canStopCalls(key string) bool {
	return wildcard.Match("hooks.{Pre,Before,Permission,UserPrompt,Config}*", key)
}

// swap leaves out a last word that two commands share, such as the name of the event.
// A yes to it then serves for the next hook of the same program, and for the way back.
func swap(before, after string) string {
	last := before[max(0, strings.LastIndexByte(before, ' ')):]
	isWord := strings.HasPrefix(last, " ") && strings.Trim(strings.ToLower(last), " -_abcdefghijklmnopqrstuvwxyz") == ""
	if isWord && strings.HasSuffix(after, last) {
		before, after = strings.TrimSuffix(before, last), strings.TrimSuffix(after, last)
	}
	return "swap " + min(before, after) + "\x00" + max(before, after)
}

func (k Keys) isHarmless(s setting) bool {
	name, isVariable := strings.CutPrefix(s.key, "env.")
	return s.isAmong(k.Harmless) || isVariable && isOrdinary(name, strings.Trim(s.value, `"`))
}

// isOrdinary reports whether a variable is set to a word, a number or a local address, under a name that steers nothing.
func isOrdinary(name, value string) bool {
	isWord := !strings.ContainsFunc(value, func(r rune) bool { return words.IsNotInName(r) && r != '-' && r != ',' }) ||
		strings.Trim(value, "0123456789.") == ""
	isLocal := strings.HasPrefix(value, "http://") && address.IsLoopback(address.Parse(value)[0].Host)
	steers := slices.ContainsFunc(strings.Fields(steeringWords), func(word string) bool {
		return slices.ContainsFunc(words.Of(name), func(part string) bool {
			return part == word || len(word) > 3 && strings.HasSuffix(part, word)
		})
	})
	return (isWord || isLocal) && (!steers || wildcard.Match("{NODE,APP,RAILS,RACK}_ENV", name))
}

func (s setting) isAmong(patterns string) bool {
	return slices.ContainsFunc(strings.Fields(patterns), func(pattern string) bool {
		if strings.Contains(pattern, "=") {
			return wildcard.Match(pattern, s.key+"="+strings.Trim(s.value, `"`))
		}
		return wildcard.Match(pattern, s.key)
	})
}
