// Package settingsdigest remembers how each settings file last stood toward the guard, since a host that tells of a change
// does not say what was there before.
package settingsdigest

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"

	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/state"
	"agent-guard/internal/sys/disk"
	"agent-guard/internal/sys/world"
)

const (
	formatVersion = 1
	maxSize       = 1 << 20
)

type record struct {
	Version int `json:"v"`
	hookfile.Digest
}

func nameOf(file string) state.Name {
	sum := sha256.Sum256([]byte(world.Resolve(world.Real{}, filepath.Dir(file)) + "/" + filepath.Base(file)))
	return state.SettingsDigests.File(hex.EncodeToString(sum[:16]) + ".json")
}

// Last returns the digest that was last accepted. That of a file never seen is the digest of an empty one.
func Last(store state.Folder, file string) (hookfile.Digest, error) {
	var last record
	data, err := disk.ReadVersioned(store.Path(nameOf(file)), maxSize, formatVersion)
	if disk.IsAbsent(err) {
		return last.Digest, nil
	} else if err == nil && json.Unmarshal(data, &last) != nil {
		err = errors.New(store.Path(nameOf(file)) + " is damaged") // the next session writes it anew
	}
	return last.Digest, err
}

// Keep accepts a digest. If it cannot be written, the next change is compared with an older one.
func Keep(store state.Folder, file string, now hookfile.Digest) {
	name := nameOf(file)
	switch old, err := disk.ReadVersioned(store.Path(name), maxSize, formatVersion); {
	case errors.Is(err, disk.ErrNewer):
	case len(now.Anchors)+len(now.Switches)+len(now.Closings)+len(now.Openings) == 0:
		_ = store.Remove(name)
	default:
		if data, _ := json.Marshal(record{formatVersion, now}); string(old) != string(data) {
			_ = store.Replace(name, data)
		}
	}
}

// Record accepts the digest of each file that a client loads, but for a change that stays refused. It returns in how many
// different ways they start the guard, which is how often the client does so for one event.
func Record(store state.Folder, client hookfile.Client, files []string, refuses func(last, now hookfile.Digest) bool) int {
	var ways []string
	for _, file := range files {
		now := client.Digest(hookfile.Read(file))
		if last, err := Last(store, file); err == nil && refuses(last, now) {
			now = last
		}
		Keep(store, file, now)
		if len(now.Anchors) > 0 && !slices.Contains(ways, now.Anchors[0]) {
			ways = append(ways, now.Anchors[0])
		}
	}
	return len(ways)
}
