package vet

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"time"

	"agent-guard/internal/state"
	"agent-guard/internal/vet/pins"
	"agent-guard/internal/vet/tree"
	"agent-guard/rules"
)

const cacheVersion = 1

// A cache spares the hook from reading skills that have not changed. Losing it costs only time.
type cache struct {
	Version int                `json:"v"`
	Skills  map[string]verdict `json:"skills"`
}

// A verdict is what is remembered of one skill. It holds none of the skill's text.
type verdict struct {
	Stamp  string `json:"stamp"`
	SHA256 string `json:"sha256"`
	// Judge identifies the program and policy that made the findings. It is empty if the skill was only hashed.
	Judge    string `json:"judge,omitempty"`
	Findings int    `json:"findings,omitempty"`
	// Rule and First tell of the first finding.
	Rule  string `json:"rule,omitempty"`
	First Place  `json:"first,omitzero"`
}

func readCache(store state.Folder) cache {
	var c cache
	data, _ := store.Read(state.Vetted, 16<<20)
	if json.Unmarshal(data, &c) != nil || c.Version != cacheVersion || c.Skills == nil {
		return cache{cacheVersion, map[string]verdict{}}
	}
	return c
}

// remember adds to the cache as it is now, since another session may have written it meanwhile.
func remember(store state.Folder, fresh map[string]verdict) error {
	c := readCache(store)
	maps.Copy(c.Skills, fresh)
	maps.DeleteFunc(c.Skills, func(root string, v verdict) bool {
		_, err := os.Lstat(root)
		return err != nil || v.Stamp == ""
	})
	data, err := json.Marshal(c)
	if err != nil {
		return err
	}
	return store.Replace(state.Vetted, append(data, '\n'))
}

// settledStamp is empty for a tree that has just changed: a second change within the clock's tick would not show.
func settledStamp(t *tree.Tree, now time.Time) string {
	const tick = 20 * time.Millisecond
	if now.Sub(t.Changed).Abs() < tick {
		return ""
	}
	return t.Stamp
}

// judgeOf changes with the policy and with the program.
func judgeOf(policy *rules.Policy) string {
	sum := sha256.New()
	for _, item := range policy.Items(time.Now()) {
		fmt.Fprintln(sum, item.Name, item.Value, item.Ignored)
	}
	if program, err := os.Executable(); err == nil {
		if info, err := os.Stat(program); err == nil {
			fmt.Fprintln(sum, info.Size(), info.ModTime().UnixNano())
		}
	}
	return hex.EncodeToString(sum.Sum(nil)[:12])
}

// Pin records that a person accepts what was examined, with the skills and commands in it.
func (r Report) Pin(store state.Folder, now time.Time) error {
	all := []pins.Pin{{Path: r.Root, SHA256: r.SHA256}}
	if r.Given != r.Root { // so that a link that is pointed elsewhere counts as a change
		all = append(all, pins.Pin{Path: r.Given, SHA256: r.SHA256})
	}
	if err := pins.Add(store, now, append(all, r.parts...)...); err != nil {
		return err
	}
	// The hook then need not hash a skill that is too large for its deadline.
	return remember(store, map[string]verdict{r.Root: {Stamp: r.stamp, SHA256: r.SHA256}})
}
