package inline

import "strings"

func javaScriptCall(name string) spec {
	module, method, _ := strings.Cut(name, ".")
	switch module {
	case "fs", "Deno":
		if s := nodeFile(strings.TrimSuffix(method, "Sync"), module); s.do != nil {
			return s
		}
	case "console":
		return spec{do: (*machine).print}
	case "axios", "got", "ky", "superagent", "needle":
		if method == "create" || method == "extend" {
			return spec{do: (*machine).newClient}
		}
		if method == "" {
			return spec{do: (*machine).http}
		}
		return clientMethod(method)
	case "dns":
		if method = strings.TrimPrefix(method, "promises."); method == "lookup" || strings.HasPrefix(method, "resolve") {
			return spec{do: (*machine).lookUp}
		}
	case "dotenv":
		return spec{do: (*machine).nothing}
	}
	for _, table := range [...]func(string) spec{javaScriptBuiltin, nodeProcess, nodePath, nodeNetwork} {
		if s := table(name); s.do != nil {
			return s
		}
	}
	return spec{}
}

func javaScriptBuiltin(name string) spec {
	switch name {
	case "require", "import", "process.getBuiltinModule":
		return spec{do: (*machine).module}
	case "module.createRequire":
		return spec{do: (*machine).alias, with: "require"}
	case "eval", "vm.runInThisContext", "vm.runInNewContext", "vm.runInContext", "vm.Script":
		return spec{do: (*machine).evaluate}
	case "Function":
		return spec{do: (*machine).evaluate, with: "last"}
	case "util.promisify", "Promise.resolve", "Promise.all", "Object.freeze", "Array.from", "Set", "Headers", "Object.fromEntries":
		return spec{do: (*machine).identity, with: takesFunction}
	case "String", "url.fileURLToPath", "String.raw":
		return spec{do: (*machine).stringify}
	case "String.fromCharCode", "String.fromCodePoint":
		return spec{do: (*machine).characters}
	case "util.format":
		return spec{do: (*machine).printfText}
	case "JSON.stringify":
		return spec{do: (*machine).toJSON}
	case "Object.keys":
		return spec{do: (*machine).listKeys}
	case "Object.values":
		return spec{do: (*machine).listValues}
	case "Object.entries":
		return spec{do: (*machine).listEntries}
	case "Object.assign":
		return spec{do: (*machine).add}
	case "Buffer.from", "Buffer":
		return spec{do: (*machine).decode}
	case "atob":
		return spec{do: (*machine).decode, with: "base64"}
	case "decodeURIComponent", "decodeURI", "unescape":
		return spec{do: (*machine).decode, with: "url"}
	case "zlib.gunzipSync", "zlib.inflateSync", "zlib.inflateRawSync", "zlib.unzipSync", "zlib.brotliDecompressSync":
		return spec{do: (*machine).decode, with: "packed"}
	case "stream.pipeline", "stream.promises.pipeline":
		return spec{do: (*machine).pipe}
	}
	return spec{}
}

func nodeProcess(name string) spec {
	switch name {
	case "child_process.exec", "child_process.execSync", "execa.execaCommand", "execa.execaCommandSync", "execa.$":
		return spec{do: (*machine).spawn, flags: viaShell | captures}
	case "$":
		return spec{do: (*machine).dollar, flags: viaShell}
	case "shell.exec", "Bun.$", "bun.$", "zx.$":
		return spec{do: (*machine).spawn, flags: viaShell}
	case "child_process.spawn", "child_process.spawnSync", "child_process.execFile", "child_process.execFileSync",
		"execa", "execa.execa", "execa.sync", "execa.execaSync", "cross-spawn", "cross-spawn.sync",
		"Bun.spawn", "Bun.spawnSync", "bun.spawn", "bun.spawnSync", "Deno.Command":
		return spec{do: (*machine).spawn, flags: captures}
	case "Deno.run":
		return spec{do: (*machine).spawn}
	case "process.chdir", "shell.cd":
		return spec{do: (*machine).chdir}
	}
	return spec{}
}

// dollar is the command tag of zx and Bun used without an import. jQuery's selectors have the same name.
func (m *machine) dollar(c *call) *value {
	if text := c.arg(0, "").text; text == "" || !isLetter(text[0]) && text[0] != '/' || !strings.Contains(text, " ") {
		return m.mixed(c.args...)
	}
	return m.spawn(c)
}

func nodeFile(method, module string) spec {
	switch method {
	case "readFile", "readTextFile", "createReadStream", "readJson", "readJSON", "openAsBlob":
		return spec{do: (*machine).readFile}
	case "open":
		return spec{do: (*machine).open}
	case "createWriteStream", "create":
		return spec{do: (*machine).open, with: "w"}
	case "writeFile", "writeTextFile", "outputFile", "write":
		return spec{do: (*machine).writeFile}
	case "writeJson", "writeJSON", "outputJson":
		return spec{do: (*machine).writeFile, with: "json"}
	case "appendFile":
		return spec{do: (*machine).writeFile, flags: appends}
	case "truncate":
		return spec{do: (*machine).writeFile, with: "empty"}
	case "rm", "rmdir", "unlink":
		return spec{do: (*machine).remove}
	case "remove", "emptyDir":
		if module == "Deno" {
			return spec{do: (*machine).remove}
		}
		return spec{do: (*machine).remove, flags: recursive}
	case "copyFile", "cp":
		return spec{do: (*machine).copyFile}
	case "copy":
		return spec{do: (*machine).copyFile, flags: recursive}
	case "rename", "move":
		return spec{do: (*machine).moveFile}
	case "symlink":
		return spec{do: (*machine).link, with: "-s"}
	case "link":
		return spec{do: (*machine).link, with: "-P"}
	case "chmod":
		return spec{do: (*machine).chmod}
	case "chdir":
		return spec{do: (*machine).chdir}
	case "readdir":
		return spec{do: (*machine).names}
	case "glob":
		return spec{do: (*machine).glob}
	case "realpath":
		return spec{do: (*machine).stringify}
	case "mkdtemp":
		return spec{do: (*machine).temporary, with: "prefix"}
	case "makeTempDir", "makeTempFile":
		return spec{do: (*machine).temporary}
	}
	return spec{}
}

func nodePath(name string) spec {
	switch name {
	case "path.join":
		return spec{do: (*machine).join, with: "plain"}
	case "path.resolve", "path.normalize":
		return spec{do: (*machine).join}
	case "path.dirname":
		return spec{do: (*machine).dirname}
	case "path.basename":
		return spec{do: (*machine).basename}
	case "os.homedir":
		return spec{do: (*machine).homeText}
	case "os.tmpdir":
		return spec{do: (*machine).constant, with: "/tmp"}
	case "process.cwd", "Deno.cwd":
		return spec{do: (*machine).constant, with: "."}
	case "glob", "glob.sync", "glob.glob", "glob.globSync", "fast-glob", "fast-glob.sync":
		return spec{do: (*machine).glob}
	case "rimraf", "rimraf.sync", "rimraf.rimraf", "rimraf.rimrafSync", "del", "del.deleteSync", "del.deleteAsync":
		return spec{do: (*machine).remove, flags: recursive}
	case "Bun.file", "bun.file":
		return spec{do: (*machine).lazyFile}
	case "Bun.write", "bun.write":
		return spec{do: (*machine).writeFile}
	}
	return spec{}
}

// lazyFile is Bun.file, which reads nothing until it is asked for the content.
func (m *machine) lazyFile(c *call) *value {
	return asPath(m.stringify(c))
}

func nodeNetwork(name string) spec {
	switch name {
	case "fetch", "undici.fetch", "undici.request", "http.get", "https.get", "http.request", "https.request":
		return spec{do: (*machine).http}
	case "Request":
		return spec{do: (*machine).prepare}
	case "URL", "url.URL", "url.parse":
		return spec{do: (*machine).parseURL}
	case "URLSearchParams", "querystring.stringify":
		return spec{do: (*machine).urlEncode}
	case "net.connect", "net.createConnection", "tls.connect", "Deno.connect", "Deno.connectTls", "Bun.connect":
		return spec{do: (*machine).dial}
	case "net.Socket", "dgram.createSocket":
		return spec{do: (*machine).newSocket}
	case "net.createServer":
		return spec{do: (*machine).accept}
	case "WebSocket", "ws", "ws.WebSocket":
		return spec{do: (*machine).webSocket}
	}
	return spec{}
}
