package audit

import (
	"slices"
	"time"

	"agent-guard/event"
	"agent-guard/internal/state"
	"agent-guard/internal/sys/disk"
)

const day = 24 * time.Hour

// The limits that hold unless the policy sets others.
const (
	DefaultMaxSize  = 32 << 20
	DefaultMaxFiles = 10
	DefaultMaxAge   = 90 * day
)

// Limits say how much of the log is kept. A zero stands for the default.
type Limits struct {
	// MaxSize is the bytes in one file.
	MaxSize int64
	// MaxFiles counts the file that is being written too.
	MaxFiles int
	// MaxAge is how long a file is kept after its newest entry.
	MaxAge time.Duration
}

func (l Limits) orDefaults() Limits {
	if l.MaxSize <= 0 {
		l.MaxSize = DefaultMaxSize
	}
	if l.MaxFiles <= 0 {
		l.MaxFiles = DefaultMaxFiles
	}
	if l.MaxAge <= 0 {
		l.MaxAge = DefaultMaxAge
	}
	return l
}

// tidy rotates the log if it is full, and once a day lets old files expire. It fails only if there is no file left
// to write to: a log that grows too large is better than an entry that is lost.
func (a *appender) tidy(entry Entry, length int) error {
	// A guard that failed, or a person's verb, may not have read the policy. The defaults must not delete what that keeps.
	if a.headLost || entry.Keep == (Limits{}) && (entry.Error != "" || entry.Event.Kind == event.Other) {
		return nil
	}
	const chainLength = len(`,"prev":""`) + len(hashKey) + len(lineEnd) + 2*hashLength
	keep, today := entry.Keep.orDefaults(), int(max(0, entry.Time.Unix())/int64(day/time.Second))
	full := a.log.Size() > 0 && a.log.Size()+int64(length+chainLength) > keep.MaxSize
	if !full && today == a.head.tidiedDay {
		return nil
	}
	a.head.tidiedDay = today
	oldest := entry.Time.Add(-keep.MaxAge)
	rotated := rotatedNumbers(a.store)
	// The head must be level with the file before that is out of the next writer's sight.
	if (full || beginsBefore(a.log, oldest)) && a.saveHead() == nil {
		number := liveNumber(rotated, a.head)
		if a.store.Rename(state.Log, state.RotatedLog(number)) == nil {
			a.closeLog()
			if err := a.openLog(); err != nil {
				return err
			}
			a.torn, rotated = false, append(rotated, number)
		}
	}
	a.expire(rotated, keep.MaxFiles-1, oldest)
	return nil
}

// expire deletes files from the old end only, and only after the head has given them up.
func (a *appender) expire(rotated []int, most int, oldest time.Time) {
	expired := 0
	for i, number := range rotated {
		if number >= a.head.firstFile {
			newest, found := lastRecordOf(a.store.Path(state.RotatedLog(number)))
			if len(rotated)-i <= most && (!found || !newest.Time.Before(oldest)) {
				break
			}
			a.head.firstFile = number + 1
			if found {
				a.head.start = newest.Hash
			}
		}
		expired++
	}
	if expired > 0 && a.saveHead() == nil {
		for _, number := range rotated[:expired] {
			_ = a.store.Remove(state.RotatedLog(number)) // it is tried again next time
		}
	}
}

// rotatedNumbers lists the rotated files, oldest first. Opening the log reports a folder that cannot be read.
func rotatedNumbers(store state.Folder) []int {
	var numbers []int
	for _, entry := range store.List(state.Top) {
		if number, ok := state.RotatedLogNumber(entry.Name()); ok {
			numbers = append(numbers, number)
		}
	}
	slices.Sort(numbers)
	return numbers
}

// liveNumber is the number of the file that is being written, which it keeps when it is rotated.
func liveNumber(rotated []int, h head) int {
	number := max(1, h.firstFile)
	if len(rotated) > 0 {
		number = max(number, rotated[len(rotated)-1]+1)
	}
	return number
}

func beginsBefore(file *disk.File, moment time.Time) bool {
	var p parser
	for line, err := range linesForward(file, 0, file.Size()) {
		if err != nil {
			break
		}
		if record, err := p.parse(line.text); err == nil {
			return record.Time.Before(moment)
		}
	}
	return false
}

func lastRecord(file *disk.File) (Record, bool) {
	for record, err := range recordsBackward(file) {
		return record, err == nil
	}
	return Record{}, false
}

func lastRecordOf(path string) (Record, bool) {
	file, err := disk.Open(path)
	if err != nil {
		return Record{}, false
	}
	defer file.Close()
	return lastRecord(file)
}
