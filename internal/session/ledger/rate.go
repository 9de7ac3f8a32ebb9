package ledger

import (
	"encoding/binary"
	"time"

	"agent-guard/internal/sys/disk"
)

// An agent whose rate is capped has a file of the times of its calls, of which only the end is read.
// A stamp is a version byte, and milliseconds in seven.
const (
	stampSize   = 8
	timeBits    = 56
	callsSuffix = ".calls"
)

func callsEnding(agent string) string { return "." + Digest(agent)[:12] + callsSuffix }

// CallsLeft returns how many more calls an agent may make now, if it may make limit in a minute.
func (l *Ledger) CallsLeft(agent string, limit int) int {
	file, err := disk.Open(l.path(callsEnding(agent)))
	if err != nil {
		if !disk.IsAbsent(err) {
			l.failToRead(err)
		}
		return limit
	}
	defer file.Close()
	end := file.Size() - file.Size()%stampSize
	start := max(0, end-int64(limit)*stampSize)
	stamps, err := file.ReadRange(start, end-start)
	l.failToRead(err)
	for ; len(stamps) >= stampSize; stamps = stamps[stampSize:] {
		if stamps[0] > formatVersion {
			l.failToRead(disk.Newer(l.path(callsEnding(agent))))
			return 0
		}
		// A hook that waited for the lock has an earlier time than the one before it.
		if age := l.now.Sub(time.UnixMilli(int64(binary.BigEndian.Uint64(stamps) % (1 << timeBits)))); age.Abs() < time.Minute {
			limit--
		}
	}
	return limit
}

// CountCall records that an agent has made a call.
func (l *Ledger) CountCall(agent string) {
	l.appendTo(callsEnding(agent), binary.BigEndian.AppendUint64(nil, formatVersion<<timeBits|uint64(l.now.UnixMilli())))
}
