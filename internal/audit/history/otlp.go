package history

import (
	"io"
	"iter"
	"strconv"

	"agent-guard/event"
	"agent-guard/internal/audit"
	"agent-guard/internal/text/jsontree"
)

// batchBytes keeps a request within the 1 MiB that the Collector's file receiver reads as one line.
const batchBytes = 768 << 10

// A Source says where an export comes from.
type Source struct {
	Version string `json:"version"`
	Machine string `json:"machine,omitempty"`
}

// WriteOTLP writes entries as OTLP JSON, one ExportLogsServiceRequest a line, and returns their number.
func WriteOTLP(w io.Writer, records iter.Seq2[audit.Record, error], source Source) (int, error) {
	var resource attributes
	resource.text("service.name", "agent-guard")
	resource.text("service.version", source.Version)
	resource.text("host.name", source.Machine)
	opening := `{"resourceLogs":[{"resource":{"attributes":` + string(resource.bytes()) + `},"scopeLogs":[{"scope":{"name":"agent-guard"},"logRecords":`
	var batch array
	flush := func() error {
		_, err := io.WriteString(w, inert(opening+string(batch.bytes())+"}]}]}")+"\n")
		batch = batch[:0]
		return err
	}
	count := 0
	for r, err := range records {
		if err == nil && len(batch) >= batchBytes {
			err = flush()
		}
		if err != nil {
			return count, err
		}
		batch.add(logRecord(&r))
		count++
	}
	return count, flush()
}

func logRecord(r *audit.Record) []byte {
	number, name := severity(r)
	nanoseconds := strconv.FormatInt(max(0, r.Time.UnixNano()), 10)
	var record jsontree.Writer
	record.String("timeUnixNano", nanoseconds)
	record.String("observedTimeUnixNano", nanoseconds)
	record.Int("severityNumber", number)
	record.String("severityText", name)
	record.String("eventName", "agent_guard."+string(r.Kind))
	record.Raw("body", stringValue(What(r)))
	record.Raw("attributes", attributesOf(r))
	return record.Bytes()
}

func severity(r *audit.Record) (int64, string) {
	switch {
	case r.Error != "" || r.Verdict == event.Deny:
		return 17, "ERROR"
	case r.Strictest() > event.Allow || len(r.Rules) > 0:
		return 13, "WARN"
	}
	return 9, "INFO"
}

func attributesOf(r *audit.Record) []byte {
	const own = "agent_guard."
	a := attributes{make(array, 0, 2048)}
	for _, field := range [...][2]string{
		{"log.record.uid", r.Hash}, {"session.id", r.Session}, {"gen_ai.agent.id", r.Agent}, {"gen_ai.agent.name", r.AgentType},
		{"gen_ai.tool.name", r.Tool}, {"gen_ai.tool.call.id", r.Call},
		{own + "host", r.Host}, {own + "event", r.Event}, {own + "project", r.Project}, {own + "summary", r.Summary},
		{own + "verdict", r.Verdict.String()}, {own + "would_be", r.WouldBe.String()}, {own + "error", r.Error},
		{own + "input_hash", r.InputHash}, {own + "parent", r.Parent}, {own + "child_type", r.ChildType}, {own + "child", r.Child},
		{own + "outcome", r.Outcome}, {own + "inbox", r.Inbox}, {own + "prev", r.Prev},
	} {
		a.text(field[0], field[1])
	}
	a.list(own+"rules", r.Rules)
	a.list(own+"excepted", r.Excepted)
	a.list(own+"opaque", r.Opaque)
	a.list(own+"labels", r.Labels)
	a.list(own+"causes", r.Causes)
	a.list(own+"limits", r.Limits)
	a.list(own+"marks", r.Marks)
	a.list(own+"remedies", r.Remedies)
	a.number(own+"depth", r.Depth)
	a.number(own+"result_bytes", r.ResultBytes)
	a.number(own+"duration_us", r.DurationUS)
	if r.HeadLost {
		a.put(own+"head_lost", []byte(`{"boolValue":true}`))
	}
	return a.bytes()
}

// An array is a JSON array without its closing bracket.
type array []byte

func (a *array) add(value []byte) {
	separator := byte(',')
	if len(*a) == 0 {
		separator = '['
	}
	*a = append(append(*a, separator), value...)
}

func (a *array) bytes() []byte {
	if len(*a) == 0 {
		return []byte("[]")
	}
	return append(*a, ']')
}

// attributes leave out what is empty.
type attributes struct{ array }

func (a *attributes) put(key string, value []byte) {
	a.add([]byte(`{"key":"` + key + `","value":` + string(value) + "}"))
}

func (a *attributes) text(key, value string) {
	if value != "" {
		a.put(key, stringValue(value))
	}
}

func (a *attributes) number(key string, value int) {
	if value != 0 {
		a.put(key, []byte(`{"intValue":"`+strconv.Itoa(value)+`"}`))
	}
}

func (a *attributes) list(key string, items []string) {
	var values array
	for _, item := range items {
		values.add(stringValue(item))
	}
	if len(items) > 0 {
		a.put(key, []byte(`{"arrayValue":{"values":`+string(values.bytes())+"}}"))
	}
}

func stringValue(text string) []byte {
	return append(jsontree.AppendString([]byte(`{"stringValue":`), text), '}')
}
