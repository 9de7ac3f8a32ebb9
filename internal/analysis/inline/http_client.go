package inline

// prepare builds a request to be sent later. With a spec detail of "first", the method comes before the URL.
func (m *machine) prepare(c *call) *value {
	method, url, body, headers := c.arg(-1, "method"), c.arg(0, "url"), c.arg(1, "data"), c.arg(2, "headers")
	switch {
	case c.with == "first" && len(c.options.keys) > 0 && len(c.args) == 0:
		method, url = str(c.options.keys[0]), c.options.fields[c.options.keys[0]]
	case c.with == "first":
		method, url, body = c.arg(0, "method"), c.arg(1, "url"), c.arg(3, "data json")
	case c.with != "":
		method, body, headers = str(c.with), c.arg(-1, ""), m.either(c.arg(1, ""), c.options)
	case m.Language == JavaScript:
		method, body, headers = c.option("method"), c.option("body"), c.option("headers")
	}
	r := object(classRequest, "", nil)
	r.set("url", url)
	r.set("method", method)
	r.set("body", body)
	if !headers.given() {
		headers = &value{kind: vDict}
	}
	r.set("headers", headers)
	return r
}

func requestMethod(name string) spec {
	switch name {
	case "add_header", "add_unredirected_header", "add_field", "header", "setRequestHeader":
		return spec{do: (*machine).amend, with: "headers"}
	case "set_form_data", "set_form", "content":
		return spec{do: (*machine).amend, with: "body"}
	case "basic_auth":
		return spec{do: (*machine).amend, with: "auth"}
	}
	return spec{}
}

func (m *machine) amend(c *call) *value {
	if c.with == "headers" {
		c.self.get("headers").set(m.text(c.arg(0, "key")), c.arg(1, "val"))
	} else {
		c.self.set(c.with, m.mixed(append(c.after(0), c.options)...))
	}
	return unknown(nil)
}

func (m *machine) sendPrepared(c *call, r *value) *value {
	return m.send(request{
		method: r.get("method").text, url: r.get("url"), client: c.self, auth: r.get("auth"),
		body:    m.either(r.get("body"), r.get("data"), c.arg(1, "data")),
		headers: []*value{r.get("headers"), without(r, "url method body data auth headers")},
	})
}

// newClient makes a session. With a spec detail, that is the scheme and the arguments are host and port.
func (m *machine) newClient(c *call) *value {
	base := c.option("base_url baseURL prefixUrl")
	if c.with != "" {
		base = m.concat(str(c.with), c.arg(0, "host"))
		if port := c.arg(1, "port"); port.kind == vNumber {
			base = m.concat(base, str(":"), port)
		}
	}
	client := object(classClient, "", m.flow(base))
	if base.given() {
		client.text = m.text(base)
	}
	headers := c.option("headers")
	if !headers.given() {
		headers = &value{kind: vDict}
	}
	client.set("headers", headers)
	return client
}

func (m *machine) download(c *call) *value {
	response := m.send(request{url: c.arg(0, "url"), client: c.self})
	name := c.arg(1, "filename")
	if !name.given() {
		name = m.temporary(c)
	}
	m.writeTo(m.openFile(name, "w"), response)
	return list(name, unknown(nil))
}

func (m *machine) upload(c *call) *value {
	return m.send(request{url: c.arg(0, ""), client: c.self, body: m.read(c.arg(max(1, len(c.args)-1), ""), false)})
}
