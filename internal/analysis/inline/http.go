package inline

import (
	"cmp"
	"slices"
	"strings"
)

// A request is an HTTP request. Only the URL must be set.
type request struct {
	method              string
	url, body           *value
	query, auth, client *value
	headers             []*value
}

func isURL(text string) bool {
	return strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://") || strings.HasPrefix(text, "ftp://")
}

func isCredentialHeader(name string) bool {
	name = strings.ToLower(name)
	return strings.HasSuffix(name, "authorization") || strings.HasSuffix(name, "key") || strings.HasSuffix(name, "token")
}

func present(v *value) bool { return v != nil && v.given() }

func (m *machine) send(r request) *value {
	return m.combine([]*value{r.url}, func(url []*value) *value {
		r.url = url[0]
		if strings.HasPrefix(r.url.text, "file://") {
			return m.read(r.url, false)
		}
		op := m.describe(r)
		response := m.emit(op)
		response.op = &op
		return response
	})
}

func (m *machine) describe(r request) Op {
	op := Op{Kind: Fetch, Target: m.text(r.url)}
	data, auth := []*value{r.url}, []*value{}
	if r.client != nil {
		r.headers = append(r.headers, r.client.get("headers"))
		auth = append(auth, r.client.get("auth"))
		if base := r.client.text; base != "" && !isURL(op.Target) {
			op.Target = strings.TrimSuffix(base, "/") + "/" + strings.TrimPrefix(op.Target, "/")
			data = append(data, unknown(r.client.from))
		}
	}
	op.Address = m.flow(data...)
	if present(r.query) {
		op.Target += "?" + m.urlEncode(&call{args: []*value{r.query}}).text
		data = append(data, r.query)
	}
	if present(r.auth) {
		auth = append(auth, r.auth)
	}
	var lines []string
	for _, headers := range r.headers {
		data = append(data, unknown(headers.from), list(headers.items...))
		if headers.class == classEnv {
			data = append(data, headers)
		}
		for _, name := range headers.keys {
			v := headers.fields[name]
			lines = append(lines, name+": "+m.text(v))
			if isCredentialHeader(name) {
				auth = append(auth, v)
			} else {
				data = append(data, v)
			}
		}
	}
	if present(r.body) {
		op.Kind, data, lines = Send, append(data, r.body), append(lines, m.content(r.body))
	}
	switch strings.ToUpper(r.method) {
	case "POST", "PUT", "PATCH", "DELETE", "MERGE":
		op.Kind = Send
	}
	op.Method = cmp.Or(r.method, "POST")
	op.Text, op.From, op.Auth = joinText(lines, "\n"), m.flow(data...), m.flow(auth...)
	return op
}

// content renders a body.
func (m *machine) content(v *value) string {
	if v.kind == vDict || v.kind == vList {
		return m.json(v)
	}
	if v.class == classFile {
		return Unknown
	}
	return m.text(v)
}

func clientMethod(name string) spec {
	switch name {
	case "get", "head", "options", "delete", "open", "get_response", "openread", "downloadstring", "downloaddata",
		"getstringasync", "getasync":
		return spec{do: (*machine).http, with: name}
	case "post", "put", "patch":
		return spec{do: (*machine).http, with: name}
	case "post_form", "postForm", "uploadstring", "uploaddata", "uploadvalues", "postasync", "putasync":
		return spec{do: (*machine).http, with: "post"}
	case "request", "stream", "send":
		return spec{do: (*machine).httpWithMethod}
	case "mirror", "downloadfile":
		return spec{do: (*machine).download}
	case "uploadfile":
		return spec{do: (*machine).upload}
	case "start":
		return spec{do: (*machine).identity, flags: onSelf}
	}
	return spec{}
}

// http makes a request whose method is the spec's detail, unless an option names it.
func (m *machine) http(c *call) *value {
	r := request{
		method: c.with, url: c.arg(0, "url uri"), client: c.self, query: c.option("params query searchParams"), auth: c.option("auth"),
	}
	if r.url.class == classRequest {
		return m.sendPrepared(c, r.url)
	}
	if method := c.option("method"); method.given() {
		r.method = m.text(method)
	}
	if r.url.kind == vDict {
		r.url = m.optionsURL(c, r.url)
	}
	r.headers = []*value{c.option("headers")}
	if cookies := c.option("cookies"); cookies.given() {
		r.headers = append(r.headers, m.mixed(cookies))
	}
	var bodies []*value
	for _, name := range []string{"data", "json", "body", "files", "form", "content", "fields", "Content"} {
		if body := c.option(name); body.given() {
			bodies = append(bodies, body)
		}
	}
	second := c.arg(1, "")
	switch carries := c.with == "post" || c.with == "put" || c.with == "patch" || c.with == "open"; {
	case carries && second.given() && len(bodies) == 0:
		bodies = c.after(1)[:1]
		if m.Language == PowerShell {
			bodies = c.args[len(c.args)-1:]
		}
	case !carries && m.Language == Python && second.given():
		r.query = second
	}
	if m.Language == Perl || m.Language == Ruby {
		r.headers = append(r.headers, without(c.options, "Content headers"))
	}
	if len(bodies) > 0 {
		r.body = list(bodies...).spaced()
	}
	return m.send(r)
}

func without(v *value, keys string) *value {
	rest := &value{kind: vDict}
	for _, key := range v.keys {
		if !slices.Contains(strings.Fields(keys), key) {
			rest.set(key, v.fields[key])
		}
	}
	return rest
}

// optionsURL builds the URL that Node's options describe.
func (m *machine) optionsURL(c *call, options *value) *value {
	if url := options.get("url uri"); url.given() {
		return url
	}
	host := options.get("hostname host")
	if !host.given() && !options.get(Unknown).given() {
		host = str("localhost")
	}
	parts := []*value{str("https://"), host}
	if strings.HasPrefix(c.name, "http.") {
		parts[0] = str("http://")
	}
	if port := options.get("port"); port.kind == vNumber {
		parts = append(parts, str(":"), port)
	}
	if path := options.get("path"); path.given() {
		parts = append(parts, str("/"), m.derived(strings.TrimPrefix(m.text(path), "/"), path))
	}
	return m.concat(parts...)
}

// httpWithMethod makes a request whose method is the first argument.
func (m *machine) httpWithMethod(c *call) *value {
	first, rest := c.arg(0, "method"), *c
	if first.class == classRequest || first.kind == vDict || isURL(first.text) {
		return m.http(c)
	}
	rest.with, rest.args = strings.ToLower(m.text(first)), c.after(1)
	if headers := c.arg(3, ""); headers.given() {
		rest.options = without(c.options, "")
		rest.options.set("headers", headers)
	}
	return m.http(&rest)
}
