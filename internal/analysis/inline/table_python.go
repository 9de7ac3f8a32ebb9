package inline

import "strings"

func pythonCall(name string) spec {
	for _, table := range [...]func(string) spec{pythonBuiltin, pythonProcess, pythonFile, pythonPath, pythonNetwork, pythonEncoding} {
		if s := table(name); s.do != nil {
			return s
		}
	}
	return spec{}
}

func pythonBuiltin(name string) spec {
	switch name {
	case "print", "pprint.pprint", "pprint.pp", "pprint", "sys.exit", "exit", "SystemExit", "rich.print", "click.echo",
		"logging.info", "logging.warning", "logging.error", "logging.debug", "logging.critical":
		return spec{do: (*machine).print}
	case "eval", "exec":
		return spec{do: (*machine).evaluate}
	case "compile", "textwrap.dedent", "copy.copy", "copy.deepcopy", "iter", "vars", "sqlalchemy.text", "asyncio.run",
		"contextlib.closing", "os.fdopen", "ssl.wrap_socket":
		return spec{do: (*machine).identity}
	case "__import__":
		return spec{do: (*machine).module, with: "top"}
	case "importlib.import_module":
		return spec{do: (*machine).module}
	case "getattr":
		return spec{do: (*machine).attribute}
	case "str", "os.fspath", "os.fsdecode", "os.fsencode":
		return spec{do: (*machine).stringify}
	case "chr", "bytes", "bytearray":
		return spec{do: (*machine).characters}
	case "list", "sorted", "tuple", "set", "frozenset":
		return spec{do: (*machine).listItems}
	case "reversed":
		return spec{do: (*machine).reverse}
	case "enumerate":
		return spec{do: (*machine).enumerate}
	case "dict":
		return spec{do: (*machine).mapping}
	case "map":
		return spec{do: (*machine).mapItems, with: takesFunction}
	case "threading.Thread", "multiprocessing.Process", "atexit.register", "asyncio.to_thread":
		return spec{do: (*machine).callLater, with: takesFunction}
	case "re.sub":
		return spec{do: (*machine).replace, with: "last"}
	case "os.getenv", "os.getenvb":
		return spec{do: (*machine).environment}
	case "input", "raw_input", "fileinput.input":
		return spec{do: (*machine).stdin}
	case "dotenv.load_dotenv":
		return spec{do: (*machine).nothing}
	}
	return spec{}
}

func pythonProcess(name string) spec {
	switch name {
	case "os.system", "asyncio.create_subprocess_shell", "pexpect.spawn":
		return spec{do: (*machine).spawn, flags: viaShell}
	case "os.popen", "subprocess.getoutput", "subprocess.getstatusoutput", "commands.getoutput", "pexpect.run":
		return spec{do: (*machine).spawn, flags: viaShell | captures}
	case "subprocess.run", "subprocess.call", "subprocess.check_call", "subprocess.Popen", "pty.spawn":
		return spec{do: (*machine).spawn}
	case "subprocess.check_output":
		return spec{do: (*machine).spawn, flags: captures}
	case "asyncio.create_subprocess_exec":
		return spec{do: (*machine).spawnWords}
	case "os.execl", "os.execlp", "os.execle", "os.execlpe", "os.execv", "os.execvp", "os.execve", "os.execvpe",
		"os.posix_spawn", "os.posix_spawnp":
		return spec{do: (*machine).replaceProcess}
	case "os.spawnl", "os.spawnlp", "os.spawnle", "os.spawnlpe", "os.spawnv", "os.spawnvp", "os.spawnve", "os.spawnvpe":
		return spec{do: (*machine).replaceProcess, with: "mode"}
	case "os.dup2":
		return spec{do: (*machine).duplicate}
	case "shlex.split":
		return spec{do: (*machine).splitWords}
	case "shlex.quote", "shlex.join", "pipes.quote":
		return spec{do: (*machine).quoteWords}
	case "keyring.get_password", "keyring.get_credential":
		return spec{do: (*machine).keyring}
	case "shutil.which":
		return spec{do: (*machine).identity}
	}
	return spec{}
}

func pythonFile(name string) spec {
	switch name {
	case "open", "io.open", "codecs.open", "io.FileIO", "gzip.open", "bz2.open", "lzma.open", "aiofiles.open":
		return spec{do: (*machine).open}
	case "os.open":
		return spec{do: (*machine).openWithFlags}
	case "os.write":
		return spec{do: (*machine).writeFile}
	case "os.truncate":
		return spec{do: (*machine).writeFile, with: "empty"}
	case "linecache.getline", "linecache.getlines":
		return spec{do: (*machine).readFile}
	case "pandas.read_csv", "pandas.read_json", "pandas.read_table", "pandas.read_excel", "pandas.read_parquet",
		"numpy.loadtxt", "toml.load":
		return spec{do: (*machine).load}
	case "dotenv.dotenv_values", "dotenv.get_key":
		return spec{do: (*machine).settings, with: ".env"}
	case "configparser.ConfigParser", "configparser.RawConfigParser":
		return spec{do: (*machine).alias, with: "configparser"}
	case "netrc.netrc":
		return spec{do: (*machine).settings, with: "~/.netrc"}
	case "sqlite3.connect":
		return spec{do: (*machine).openDatabase}
	case "configparser.read":
		return spec{do: (*machine).readFile}
	case "os.remove", "os.unlink", "os.rmdir", "os.removedirs":
		return spec{do: (*machine).remove}
	case "shutil.rmtree", "distutils.dir_util.remove_tree":
		return spec{do: (*machine).remove, flags: recursive}
	case "shutil.copy", "shutil.copy2", "shutil.copyfile":
		return spec{do: (*machine).copyFile}
	case "shutil.copytree":
		return spec{do: (*machine).copyFile, flags: recursive}
	case "shutil.move", "os.rename", "os.renames", "os.replace":
		return spec{do: (*machine).moveFile}
	case "shutil.copyfileobj":
		return spec{do: (*machine).pipe}
	case "os.symlink":
		return spec{do: (*machine).link, with: "-s"}
	case "os.link":
		return spec{do: (*machine).link, with: "-P"}
	case "os.chmod", "os.lchmod":
		return spec{do: (*machine).chmod}
	case "os.chdir":
		return spec{do: (*machine).chdir}
	case "zipfile.ZipFile", "tarfile.open", "tarfile.TarFile":
		return spec{do: (*machine).openArchive}
	case "shutil.make_archive":
		return spec{do: (*machine).makeArchive}
	}
	return spec{}
}

func pythonPath(name string) spec {
	switch name {
	case "pathlib.Path", "pathlib.PurePath", "pathlib.PosixPath", "pathlib.PurePosixPath", "pathlib.Path.cwd":
		return spec{do: (*machine).newPath}
	case "pathlib.Path.home":
		return spec{do: (*machine).homePath}
	case "os.path.join":
		return spec{do: (*machine).join}
	case "os.path.expanduser":
		return spec{do: (*machine).expandUser}
	case "os.path.expandvars":
		return spec{do: (*machine).expandVariables}
	case "os.path.abspath", "os.path.realpath", "os.path.normpath":
		return spec{do: (*machine).stringify}
	case "os.path.dirname":
		return spec{do: (*machine).dirname}
	case "os.path.basename":
		return spec{do: (*machine).basename}
	case "os.getcwd":
		return spec{do: (*machine).constant, with: "."}
	case "glob.glob", "glob.iglob":
		return spec{do: (*machine).glob}
	case "os.listdir":
		return spec{do: (*machine).names}
	case "os.scandir":
		return spec{do: (*machine).children}
	case "os.walk":
		return spec{do: (*machine).walk}
	case "tempfile.gettempdir":
		return spec{do: (*machine).constant, with: "/tmp"}
	case "tempfile.mkdtemp", "tempfile.mktemp":
		return spec{do: (*machine).temporary}
	case "tempfile.TemporaryDirectory":
		return spec{do: (*machine).temporary, with: "folder"}
	case "tempfile.NamedTemporaryFile", "tempfile.TemporaryFile":
		return spec{do: (*machine).temporary, with: "file"}
	case "tempfile.mkstemp":
		return spec{do: (*machine).temporary, with: "pair"}
	}
	if method, ok := strings.CutPrefix(name, "pathlib.Path."); ok {
		return pathMethod(method)
	}
	return spec{}
}

func pythonNetwork(name string) spec {
	switch name {
	case "urllib.request.urlopen", "urllib2.urlopen", "urllib.urlopen":
		return spec{do: (*machine).http, with: "open"}
	case "urllib.request.Request", "urllib2.Request":
		return spec{do: (*machine).prepare}
	case "requests.Request", "httpx.Request":
		return spec{do: (*machine).prepare, with: "first"}
	case "urllib.request.urlretrieve", "urllib.urlretrieve", "wget.download":
		return spec{do: (*machine).download}
	case "requests.Session", "requests.session", "httpx.Client", "httpx.AsyncClient", "aiohttp.ClientSession",
		"urllib3.PoolManager", "urllib.request.build_opener":
		return spec{do: (*machine).newClient}
	case "http.client.HTTPConnection", "httplib.HTTPConnection":
		return spec{do: (*machine).newClient, with: "http://"}
	case "http.client.HTTPSConnection", "httplib.HTTPSConnection":
		return spec{do: (*machine).newClient, with: "https://"}
	case "urllib.parse.urlencode":
		return spec{do: (*machine).urlEncode}
	case "urllib.parse.urlparse", "urllib.parse.urlsplit":
		return spec{do: (*machine).parseURL}
	case "socket.socket":
		return spec{do: (*machine).newSocket}
	case "socket.create_connection", "telnetlib.Telnet", "asyncio.open_connection":
		return spec{do: (*machine).dial}
	case "smtplib.SMTP":
		return spec{do: (*machine).dial, with: "25"}
	case "smtplib.SMTP_SSL":
		return spec{do: (*machine).dial, with: "465"}
	case "ftplib.FTP", "ftplib.FTP_TLS":
		return spec{do: (*machine).dial, with: "21"}
	case "websocket.create_connection", "websockets.connect":
		return spec{do: (*machine).webSocket}
	case "socket.gethostbyname", "socket.gethostbyname_ex", "socket.getaddrinfo", "dns.resolver.resolve", "dns.resolver.query":
		return spec{do: (*machine).lookUp}
	case "socket.gethostname":
		return spec{do: (*machine).constant, with: "localhost"}
	}
	module, method, _ := strings.Cut(name, ".")
	if module == "requests" || module == "httpx" || module == "urllib3" || module == "aiohttp" {
		return clientMethod(method)
	}
	return spec{}
}

func pythonEncoding(name string) spec {
	switch name {
	case "base64.b64decode", "base64.urlsafe_b64decode", "base64.standard_b64decode", "base64.decodebytes",
		"base64.decodestring", "binascii.a2b_base64":
		return spec{do: (*machine).decode, with: "base64"}
	case "base64.b32decode":
		return spec{do: (*machine).decode, with: "base32"}
	case "bytes.fromhex", "bytearray.fromhex", "binascii.unhexlify", "binascii.a2b_hex", "base64.b16decode":
		return spec{do: (*machine).decode, with: "hex"}
	case "urllib.parse.unquote":
		return spec{do: (*machine).decode, with: "url"}
	case "codecs.decode":
		return spec{do: (*machine).decode}
	case "zlib.decompress", "gzip.decompress", "bz2.decompress", "lzma.decompress", "marshal.loads", "base64.b85decode",
		"base64.a85decode":
		return spec{do: (*machine).decode, with: "packed"}
	case "json.dumps":
		return spec{do: (*machine).toJSON}
	case "json.dump", "yaml.dump", "yaml.safe_dump", "pickle.dump", "toml.dump":
		return spec{do: (*machine).dump}
	}
	return spec{}
}
