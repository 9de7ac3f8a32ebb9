package inline

import "strings"

// dotNetCall looks up a static method or a constructor.
func dotNetCall(name string) spec {
	switch name {
	case "io.file.readalltext", "io.file.readallbytes", "io.file.readalllines", "io.file.readlines", "io.file.openread",
		"io.file.opentext":
		return spec{do: (*machine).readFile}
	case "io.streamreader.new":
		return spec{do: (*machine).load}
	case "io.streamwriter.new":
		return spec{do: (*machine).streamWriter}
	case "io.file.writealltext", "io.file.writeallbytes", "io.file.writealllines":
		return spec{do: (*machine).writeFile}
	case "io.file.appendalltext", "io.file.appendalllines":
		return spec{do: (*machine).writeFile, flags: appends}
	case "io.file.delete", "io.directory.delete":
		return spec{do: (*machine).dotNetDelete}
	case "io.file.copy":
		return spec{do: (*machine).copyFile}
	case "io.file.move", "io.directory.move":
		return spec{do: (*machine).moveFile}
	case "io.path.combine":
		return spec{do: (*machine).join}
	case "io.path.gettemppath":
		return spec{do: (*machine).constant, with: "/tmp/"}
	case "io.path.gettempfilename":
		return spec{do: (*machine).temporary}
	case "environment.getenvironmentvariable":
		return spec{do: (*machine).dotNetVariable}
	case "environment.getenvironmentvariables":
		return spec{do: (*machine).alias, with: classEnv}
	case "environment.getfolderpath":
		return spec{do: (*machine).specialFolder}
	case "convert.frombase64string":
		return spec{do: (*machine).decode, with: "base64"}
	case "text.encoding.utf8.getstring", "text.encoding.ascii.getstring", "text.encoding.unicode.getstring",
		"text.encoding.default.getstring":
		return spec{do: (*machine).fromUTF16}
	case "char":
		return spec{do: (*machine).characters}
	case "scriptblock.create":
		return spec{do: (*machine).evaluate}
	case "console.writeline", "console.write":
		return spec{do: (*machine).print}
	case "net.webclient.new", "net.http.httpclient.new":
		return spec{do: (*machine).newClient}
	case "net.sockets.tcpclient.new", "net.sockets.udpclient.new":
		return spec{do: (*machine).dial}
	case "net.dns.gethostaddresses", "net.dns.gethostentry", "net.dns.resolve":
		return spec{do: (*machine).lookUp}
	case "diagnostics.process.start":
		return spec{do: (*machine).dotNetStart}
	}
	return spec{}
}

func (m *machine) streamWriter(c *call) *value {
	if target := c.arg(0, ""); !target.isString() {
		return target
	}
	return m.openFile(c.args[0], "w")
}

func (m *machine) dotNetDelete(c *call) *value {
	if c.arg(1, "").truthy() {
		c.flags |= recursive
	}
	return m.remove(c)
}

func (m *machine) dotNetVariable(c *call) *value {
	return m.getenv(strings.ToUpper(m.text(c.arg(0, ""))))
}

func (m *machine) specialFolder(c *call) *value {
	folder := c.arg(0, "")
	switch name := strings.ToLower(folder.text + folder.class); name[strings.LastIndexByte(name, '.')+1:] {
	case "userprofile":
		return m.home()
	case "desktop":
		return m.concat(m.home(), str("/Desktop"))
	case "mydocuments":
		return m.concat(m.home(), str("/Documents"))
	}
	return unknown(nil)
}

func (m *machine) dotNetStart(c *call) *value {
	return m.startWith(c.arg(0, ""), c.arg(1, ""), "")
}
