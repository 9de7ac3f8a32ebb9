package ledger

import (
	"bytes"
	"errors"
	"strconv"
	"time"

	"agent-guard/event"
	"agent-guard/internal/sys/disk"
	"agent-guard/internal/text/jsontree"
	"agent-guard/internal/text/printable"
)

const (
	outputsEnding = ".outputs"
	// MaxOutput is how much of one reply is kept. At maxOutputs in a session, the older half is dropped.
	MaxOutput  = 256 << 10
	maxOutputs = 32 << 20
)

// An Output is a subagent's reply that was delivered, with its secrets masked.
type Output struct {
	// Number rises with each that the session keeps, from 1.
	Number int64
	Time   time.Time
	// From and To are agents' ids.
	From, To string
	Text     string
	// Size is that of the whole text, of which only the start may have been kept.
	Size   int
	Labels event.Labels
	// Validated means that it fitted a schema and held no free text.
	Validated bool
}

// KeepOutput adds a reply to those of the session.
func (l *Ledger) KeepOutput(o Output) {
	file, err := l.store.Lock(l.name(outputsEnding))
	l.fail(err)
	if err != nil {
		return
	}
	defer file.Close()
	// The end is enough to find the last line, even if each of its characters is escaped.
	end, err := file.ReadRange(max(0, file.Size()-8*MaxOutput), 8*MaxOutput)
	if err = errors.Join(err, disk.CheckVersion(l.path(outputsEnding), end, formatVersion)); err != nil {
		l.fail(err)
		return
	}
	last := lastOutput(end)
	o.Size = len(o.Text)
	if last.From == o.From && last.To == o.To && last.Size == o.Size && last.Text == printable.Clip(o.Text, MaxOutput) {
		return // the guard is wired in twice, or the reply was asked for again
	}
	o.Number, o.Time, o.Text = last.Number+1, l.now, printable.Clip(o.Text, MaxOutput)
	line := o.line()
	if len(end) > 0 && end[len(end)-1] != '\n' {
		line = append([]byte{'\n'}, line...) // after a line that a crash tore
	}
	if file.Size() < maxOutputs {
		l.fail(file.Append(line))
		return
	}
	newer, err := file.ReadRange(file.Size()-maxOutputs/2, maxOutputs/2)
	_, newer, _ = bytes.Cut(newer, []byte{'\n'})
	if err == nil {
		err = l.store.Replace(l.name(outputsEnding), append(newer, line...))
	}
	l.fail(err)
}

func (o Output) line() []byte {
	var line jsontree.Writer
	line.Int("v", formatVersion)
	line.Int("number", o.Number)
	line.Int("time", o.Time.UnixMilli())
	line.String("from", o.From)
	line.String("to", o.To)
	line.Int("size", int64(o.Size))
	line.Int("labels", int64(o.Labels))
	line.Flag("validated", o.Validated)
	line.String("text", o.Text)
	return append(line.Bytes(), '\n')
}

// readOutput returns the zero value for a line that is damaged.
func readOutput(line []byte) Output {
	v, err := jsontree.Parse(line)
	labels, labelsErr := strconv.ParseUint(v.Get("labels").Text, 10, 8)
	if err != nil || labelsErr != nil {
		return Output{}
	}
	o := Output{
		Time: moment(v.Get("time")), From: v.Get("from").Text, To: v.Get("to").Text, Text: v.Get("text").Text,
		Labels: event.Labels(labels), Validated: v.Get("validated").IsTrue(),
	}
	o.Number, _ = strconv.ParseInt(v.Get("number").Text, 10, 64) // without one it is passed over
	o.Size, _ = strconv.Atoi(v.Get("size").Text)
	return o
}

func lastOutput(lines []byte) Output {
	for end := len(lines); end > 0; {
		start := bytes.LastIndexByte(lines[:end-1], '\n') + 1
		if o := readOutput(lines[start:end]); o.Number > 0 {
			return o
		}
		end = start
	}
	return Output{}
}

// Outputs returns the replies that are kept, the oldest first. It needs no lock.
func (l *Ledger) Outputs() ([]Output, error) {
	data, err := disk.ReadVersioned(l.path(outputsEnding), maxSize, formatVersion)
	if disk.IsAbsent(err) {
		return nil, nil
	}
	var all []Output
	for line := range bytes.Lines(data) {
		if o := readOutput(line); o.Number > 0 {
			all = append(all, o)
		}
	}
	return all, err
}
