package history

import (
	"bytes"
	"encoding/json"
	"io"
	"iter"

	"agent-guard/event"
	"agent-guard/internal/audit"
)

// batchBytes keeps a request within the 1 MiB that the Collector's file receiver reads as one line.
const batchBytes = 768 << 10

// A Source says where an export comes from.
type Source struct {
	Version string `json:"version"`
	Machine string `json:"machine,omitempty"`
}

// These are the parts of an ExportLogsServiceRequest that the export uses. OTLP's JSON spells 64-bit numbers as strings.
type (
	logsRequest struct {
		ResourceLogs [1]resourceLogs `json:"resourceLogs"`
	}
	resourceLogs struct {
		Resource struct {
			Attributes attributes `json:"attributes"`
		} `json:"resource"`
		ScopeLogs [1]scopeLogs `json:"scopeLogs"`
	}
	scopeLogs struct {
		Scope struct {
			Name string `json:"name"`
		} `json:"scope"`
		// LogRecords are encoded one by one, since their size decides where a request ends.
		LogRecords []json.RawMessage `json:"logRecords"`
	}
	logRecord struct {
		Time           int64      `json:"timeUnixNano,string"`
		ObservedTime   int64      `json:"observedTimeUnixNano,string"`
		SeverityNumber int        `json:"severityNumber"`
		SeverityText   string     `json:"severityText"`
		EventName      string     `json:"eventName"`
		Body           anyValue   `json:"body"`
		Attributes     attributes `json:"attributes"`
	}
	keyValue struct {
		Key   string   `json:"key"`
		Value anyValue `json:"value"`
	}
	anyValue struct {
		String *string     `json:"stringValue,omitempty"`
		Int    int         `json:"intValue,string,omitempty"`
		Bool   bool        `json:"boolValue,omitempty"`
		Array  *arrayValue `json:"arrayValue,omitempty"`
	}
	arrayValue struct {
		Values []anyValue `json:"values"`
	}
)

// WriteOTLP writes entries as OTLP JSON, one ExportLogsServiceRequest a line, and returns their number.
func WriteOTLP(w io.Writer, records iter.Seq2[audit.Record, error], source Source) (count int, err error) {
	batch, size := []json.RawMessage{}, 0
	for r, err := range records {
		if err == nil && size >= batchBytes {
			err = writeRequest(w, source, batch)
			batch, size = batch[:0], 0
		}
		var encoded []byte
		if err == nil {
			encoded, err = encode(logRecordOf(&r))
		}
		if err != nil {
			return count, err
		}
		batch = append(batch, encoded)
		size += len(encoded)
		count++
	}
	return count, writeRequest(w, source, batch)
}

func writeRequest(w io.Writer, source Source, records []json.RawMessage) error {
	var request logsRequest
	logs := &request.ResourceLogs[0]
	logs.Resource.Attributes.text("service.name", "agent-guard")
	logs.Resource.Attributes.text("service.version", source.Version)
	logs.Resource.Attributes.text("host.name", source.Machine)
	logs.ScopeLogs[0].Scope.Name = "agent-guard"
	logs.ScopeLogs[0].LogRecords = records
	line, err := encode(request)
	if err == nil {
		_, err = io.WriteString(w, inert(string(line))+"\n")
	}
	return err
}

func encode[T logsRequest | logRecord](value T) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false) // commands are full of & and >
	err := encoder.Encode(value)
	return out.Bytes(), err
}

func logRecordOf(r *audit.Record) logRecord {
	number, name := severity(r)
	nanoseconds := max(0, r.Time.UnixNano())
	return logRecord{
		Time: nanoseconds, ObservedTime: nanoseconds, SeverityNumber: number, SeverityText: name,
		EventName: "agent_guard." + string(r.Kind), Body: anyValue{String: new(What(r))}, Attributes: attributesOf(r),
	}
}

func severity(r *audit.Record) (int, string) {
	switch {
	case r.Error != "" || r.Verdict == event.Deny:
		return 17, "ERROR"
	case r.Strictest() > event.Allow || len(r.Rules) > 0:
		return 13, "WARN"
	}
	return 9, "INFO"
}

func attributesOf(r *audit.Record) attributes {
	const own = "agent_guard."
	var a attributes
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
	a.list(own+"targets", r.Targets)
	a.list(own+"production", r.Production)
	a.list(own+"fetched", r.Fetched)
	a.list(own+"sent", r.Sent)
	a.list(own+"services", r.Services)
	a.list(own+"labels", r.Labels)
	a.list(own+"causes", r.Causes)
	a.list(own+"limits", r.Limits)
	a.list(own+"marks", r.Marks)
	a.list(own+"remedies", r.Remedies)
	a.number(own+"depth", r.Depth)
	a.number(own+"result_bytes", r.ResultBytes)
	a.number(own+"duration_us", r.DurationUS)
	if r.HeadLost {
		a = append(a, keyValue{own + "head_lost", anyValue{Bool: true}})
	}
	return a
}

// attributes leave out what is empty.
type attributes []keyValue

func (a *attributes) text(key, value string) {
	if value != "" {
		*a = append(*a, keyValue{key, anyValue{String: &value}})
	}
}

func (a *attributes) number(key string, value int) {
	if value != 0 {
		*a = append(*a, keyValue{key, anyValue{Int: value}})
	}
}

func (a *attributes) list(key string, items []string) {
	var array arrayValue
	for _, item := range items {
		array.Values = append(array.Values, anyValue{String: &item})
	}
	if len(items) > 0 {
		*a = append(*a, keyValue{key, anyValue{Array: &array}})
	}
}
