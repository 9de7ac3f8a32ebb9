package ledger

import (
	"bytes"
	"hash/crc32"
	"slices"
	"strconv"
	"syscall"
	"time"

	"agent-guard/internal/sys/disk"
	"agent-guard/internal/text/jsontree"
)

const (
	agentsEnding = ".agents"
	sumKey       = `,"sum":`
	// compactAt is the size from which lines that later ones have replaced are worth dropping.
	compactAt = 64 << 10
)

// agents is the session's file of agents. Each line is the whole of one, and the last counts.
type agents struct {
	loaded, damaged bool
	content         []byte
	byID            map[string]*Agent
}

func (l *Ledger) loadAgents() *agents {
	t := &l.agents
	if t.loaded {
		return t
	}
	t.loaded, t.byID = true, map[string]*Agent{}
	data, err := disk.View(l.path(agentsEnding), maxSize)
	if newer := disk.CheckVersion(l.path(agentsEnding), data, formatVersion); newer != nil {
		data, err = nil, newer
	}
	t.content = data
	if !disk.IsAbsent(err) {
		t.damaged = len(data) == 0 // it is only ever made with a line in it
		l.failToRead(err)
	} else {
		t.damaged = syscall.Access(l.path(string(Words)), syscall.F_OK) == nil // only a labelled agent leaves those
	}
	for line := range bytes.Lines(data) {
		t.damaged = t.damaged || !isWhole(line)
	}
	return t
}

func sealed(a *Agent) []byte {
	line := a.write().Bytes()
	line = line[:len(line)-1]
	return append(strconv.AppendUint(append(line, sumKey...), uint64(crc32.ChecksumIEEE(line)), 10), "}\n"...)
}

func isWhole(line []byte) bool {
	end := bytes.LastIndex(line, []byte(sumKey))
	if end < 0 || !bytes.HasSuffix(line, []byte("}\n")) {
		return false
	}
	sum, err := strconv.ParseUint(string(line[end+len(sumKey):len(line)-2]), 10, 32)
	return err == nil && uint32(sum) == crc32.ChecksumIEEE(line[:end])
}

// Damaged reports whether a label may have been lost.
func (l *Ledger) Damaged() bool { return l.loadAgents().damaged || l.Err != nil }

// Agent returns nil for one that the session has not seen. Changes to it last once they are saved.
func (l *Ledger) Agent(id string) *Agent {
	t := l.loadAgents()
	if a, ok := t.byID[id]; ok || id == "" {
		return a
	}
	prefix := agentPrefix(id).Bytes()
	prefix[len(prefix)-1] = ','
	var last []byte
	for line := range bytes.Lines(t.content) {
		start := 0
		if t.damaged { // a whole line may follow a torn one without a break
			start = max(0, bytes.LastIndex(line, prefix))
		}
		line = line[start:]
		if bytes.HasPrefix(line, prefix) && (!t.damaged || isWhole(line)) {
			last = line
		}
	}
	if last == nil {
		return nil
	}
	value, _ := jsontree.Parse(last) // the checksum vouches for it
	t.byID[id] = readAgent(value)
	return t.byID[id]
}

// Agents returns them all, the oldest first.
func (l *Ledger) Agents() []*Agent {
	t := l.loadAgents()
	var ids []string
	last := map[string][]byte{}
	for line := range bytes.Lines(t.content) {
		if start, _, ok := bytes.Cut(line, []byte(`,"type":`)); ok && isWhole(line) {
			if last[string(start)] == nil {
				ids = append(ids, string(start))
			}
			last[string(start)] = line
		}
	}
	all := make([]*Agent, len(ids))
	for i, start := range ids {
		value, _ := jsontree.Parse(last[start]) // the checksum vouches for it
		id := value.Get("id").Text
		if t.byID[id] == nil {
			t.byID[id] = readAgent(value)
		}
		all[i] = t.byID[id]
	}
	return all
}

// Quarantined returns the agents that must answer in a schema. Most sessions have none, which is quick to tell.
func (l *Ledger) Quarantined() []*Agent {
	if !bytes.Contains(l.loadAgents().content, []byte(`"quarantined":true`)) {
		return nil
	}
	return slices.DeleteFunc(l.Agents(), func(a *Agent) bool { return !a.Quarantined })
}

// Save records agents as they are now. Each has a type.
func (l *Ledger) Save(changed ...*Agent) {
	t := l.loadAgents()
	var lines []byte
	for _, a := range changed {
		if a.Status != Ended {
			a.Stopped = time.Time{}
		} else if a.Stopped.IsZero() {
			a.Stopped = l.now
		}
		t.byID[a.ID], lines = a, append(lines, sealed(a)...)
	}
	if lines == nil {
		return
	}
	if t.damaged && !bytes.HasSuffix(t.content, []byte{'\n'}) {
		lines = append([]byte{'\n'}, lines...) // which also keeps a file that was emptied from looking whole
	}
	t.content = append(t.content, lines...)
	l.appendTo(agentsEnding, lines)
}

// Compact keeps the file short for the calls that read it. A damaged one stays so.
func (l *Ledger) Compact() {
	t := l.loadAgents()
	if l.Damaged() || len(t.content) < compactAt {
		return
	}
	var lines []byte
	for _, a := range l.Agents() {
		if a.Status != Released {
			lines = append(lines, sealed(a)...)
		}
	}
	if len(lines) > 0 && len(lines) < len(t.content)/2 {
		t.content = lines
		l.fail(l.store.Replace(l.name(agentsEnding), lines))
	}
}
