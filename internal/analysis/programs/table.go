package programs

import (
	"path"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/flow"
)

// handlerFor is a switch and not a map, so that it costs nothing at start-up.
func handlerFor(name string) func(*call) {
	for _, family := range [...]func(string) func(*call){
		textHandler, fileHandler, versionControlHandler, launcherHandler, networkHandler, serviceHandler, macHandler,
	} {
		if handler := family(name); handler != nil {
			return handler
		}
	}
	return unknownProgram
}

// mayConnect is false for the programs that are known to work on local text and files, or only to start another.
func mayConnect(name string) bool {
	_, wraps := wrapperNamed(name)
	return !wraps && textHandler(name) == nil && fileHandler(name) == nil && !among(name, "git env xargs sh bash zsh awk")
}

func textHandler(name string) func(*call) {
	switch name {
	case "echo", "print":
		return echo
	case "printf":
		return printf
	case "pwd", "dirname", "basename", "realpath", "readlink":
		return pathText
	case "which", "whoami", "mktemp", "seq":
		return knownAnswer
	case "ls":
		return ls
	case "printenv":
		return printenv
	case "cat", "head", "tail", "sort", "uniq", "tac", "shuf", "less", "more", "most", "bat", "batcat", "pv":
		return keepLines
	case "nl", "strings", "od", "hexdump", "hd", "fold", "fmt", "column", "paste", "join", "comm", "pr", "expand", "unexpand",
		"diff", "sdiff", "diff3", "colordiff", "delta", "difft", "iconv", "look", "view", "pygmentize", "glow", "highlight",
		"xmllint", "uuencode", "tr", "envsubst", "gron", "hexyl", "m4":
		return reshape
	case "wc", "md5", "md5sum", "shasum", "sha1sum", "sha256sum", "sha512sum", "b2sum", "cksum", "sum", "file", "cmp":
		return summarise
	case "cut":
		return cut
	case "jq", "yq", "gojq", "jaq":
		return jq
	case "base64", "base32", "basenc", "xxd", "rev", "uudecode":
		return recode
	case "grep", "egrep", "fgrep", "zgrep", "ggrep", "rg", "ag", "ack", "ugrep":
		return grep
	case "sed", "gsed":
		return sed
	case "tee", "sponge":
		return tee
	case "pbcopy", "xclip", "xsel", "wl-copy", "clip":
		return clipboard
	case "kill":
		return kill
	case "test", "[", "sleep", "date", "stat", "du", "df", "ps", "uname", "id", "hostname", "type", "tree", "lsof":
		return inert
	}
	return nil
}

func fileHandler(name string) func(*call) {
	switch name {
	case "rm", "grm", "unlink", "rimraf", "del-cli", "shred", "srm":
		return remove
	case "trash", "trash-put":
		return trash
	case "cp", "gcp", "mv", "gmv", "install":
		return copyOrMove
	case "ditto":
		return ditto
	case "defaults":
		return defaults
	case "plutil":
		return plutil
	case "plistbuddy":
		return plistBuddy
	case "ln", "link":
		return link
	case "mkdir", "touch", "truncate", "mkfifo":
		return makeFile
	case "chmod", "chown", "chgrp", "chattr", "chflags", "setfacl":
		return changeMode
	case "dd":
		return dd
	case "vi", "vim", "nvim", "nano", "emacs", "ed", "ex", "sudoedit":
		return editor
	case "sd", "json", "crudini", "dasel", "dos2unix":
		return editInPlace
	case "patch":
		return patch
	case "apply_patch", "applypatch":
		return applyPatch
	case "jar", "zipfile", "tarfile":
		return simplePacker
	case "tar", "gtar", "bsdtar":
		return tar
	case "zip", "7z", "7za", "7zz", "7zr", "unzip":
		return zip
	case "gzip", "gunzip", "zcat", "bzip2", "bunzip2", "bzcat", "xz", "unxz", "xzcat", "zstd", "zstdcat", "gpg", "age", "split":
		return compress
	case "find", "gfind", "bfs":
		return find
	case "fd", "fdfind":
		return fd
	case "gcc", "cc", "g++", "clang", "rustc", "go":
		return compiler
	case "ssh-keygen":
		return sshKeygen
	}
	return nil
}

func versionControlHandler(name string) func(*call) {
	switch name {
	case "git":
		return gitCommand
	case "gh":
		return gh
	}
	if strings.HasPrefix(name, "git-") {
		return func(c *call) {
			c.start(append([]flow.Value{flow.Literal("git"), flow.Literal(name[len("git-"):])}, c.args...))
		}
	}
	return nil
}

func launcherHandler(name string) func(*call) {
	if _, ok := wrapperNamed(name); ok {
		return runWrapped
	}
	if languageOf(name) != 0 {
		return interpreter
	}
	switch name {
	case "sh", "bash", "zsh", "dash", "ksh", "mksh", "ash", "fish", "csh", "tcsh", "rbash":
		return newShell
	case "env", "genv":
		return env
	case "su", "runuser", "sg", "script", "flock", "nix-shell":
		return commandInOption
	case "watch", "concurrently", "hyperfine", "at", "batch":
		return commandsAsText
	case "tmux", "screen":
		return multiplexer
	case "xargs", "gxargs":
		return xargs
	case "parallel":
		return parallel
	case "npx", "bunx", "pnpx", "uvx":
		return runPackage
	case "npm", "pnpm", "yarn", "bun":
		return packageManager
	case "uv", "poetry", "pipenv", "pdm", "hatch", "rye", "pipx", "conda", "mamba", "micromamba", "pixi", "bundle",
		"devbox", "mise", "asdf", "rbenv", "pyenv", "direnv", "nix", "rtk", "pip", "pip3", "cargo", "gem", "composer":
		return toolchain
	case "make", "gmake":
		return makeTargets
	case "pytest", "py.test":
		return pytest
	case "just":
		return justRecipes
	case "php", "lua", "luajit", "rscript", "java", "dpkg", "rpm", "installer", "mshta":
		return otherRuntime
	case "turbo", "nx", "lerna", "run-s", "run-p", "npm-run-all":
		return scriptRunner
	case "ansible", "vagrant", "nodemon":
		return commandInOption
	case "claude", "claude-code", "codex", "gemini", "gemini-cli", "copilot":
		return agentClient
	}
	return nil
}

func networkHandler(name string) func(*call) {
	switch name {
	case "curl", "curlie":
		return curl
	case "wget", "wget2":
		return wget
	case "http", "https", "xh", "xhs":
		return httpie
	case "aria2c", "axel", "lynx", "w3m", "links", "elinks", "lwp-download", "lwp-request", "yt-dlp", "xdg-open", "certutil", "bitsadmin", "svn", "hg":
		return downloader
	case "nc", "ncat", "netcat", "telnet", "websocat", "wscat", "ftp", "tftp", "lftp", "grpcurl":
		return netcat
	case "socat":
		return socat
	case "openssl":
		return openssl
	case "ping", "ping6", "dig", "nslookup", "host", "drill", "traceroute", "tracepath", "mtr", "whois", "nmap", "ssh-keyscan":
		return lookup
	case "croc", "wormhole", "ffsend", "http.server":
		return share
	case "mail", "mailx", "mutt", "sendmail", "msmtp":
		return mail
	case "ssh", "mosh", "autossh", "sftp", "ssh-copy-id":
		return ssh
	case "scp", "rsync":
		return remoteCopy
	}
	return nil
}

func serviceHandler(name string) func(*call) {
	switch name {
	case "awscli":
		return func(c *call) { c.start(slices.Concat([]flow.Value{flow.Literal("aws")}, c.args)) }
	case "docker", "podman", "nerdctl", "docker-compose", "podman-compose":
		return docker
	case "kubectl", "oc":
		return kubectl
	case "agent-guard":
		return ownProgram
	case "helm":
		return helm
	case "psql", "pgcli", "mysql", "mariadb", "mycli", "sqlite3", "sqlite", "duckdb", "sqlcmd", "clickhouse-client", "cqlsh",
		"mongo", "mongosh", "redis-cli", "valkey-cli", "pg_dump", "pg_restore", "mysqldump", "usql", "clickhouse", "snowsql", "sqlplus", "invoke-sqlcmd":
		return databaseClient
	case "aws", "gcloud", "gsutil", "az", "rclone", "s3cmd", "bq", "wrangler", "vercel", "netlify", "heroku", "fly", "flyctl",
		"supabase", "firebase", "doctl", "railway", "turso", "glab", "cockroach", "prisma":
		return cloudClient
	case "terraform", "tofu", "terragrunt":
		return terraform
	}
	return nil
}

func inert(c *call) { c.printUnknown() }

// kill looks for the process -1, which looks like a signal unless it comes later.
func kill(c *call) {
	if indexOf(from(c.args, 1), "-1") >= 0 {
		c.run.Facts.Add(event.EveryProcess)
	}
}

// unknownProgram assumes that a program may print its input but not its arguments.
func unknownProgram(c *call) {
	if c.name == "minikube" && at(c.args, 0).Text == "kubectl" {
		c.start(slices.DeleteFunc(slices.Clone(c.args), func(word flow.Value) bool { return word.Text == "--" }))
		return
	}
	// "tool run [options] -- command" is how secret managers and environment tools start a program.
	if dashes := indexOf(c.args, "--"); dashes > 0 && indexOf(c.args[:dashes], "run exec shell") >= 0 {
		c.start(c.args[dashes+1:])
		return
	}
	if c.runFromPath() {
		return
	}
	if takesSecretOnStdin(c.args) {
		c.Stdin = flow.Value{}
	}
	c.noteOutputFile()
	c.opaque("what " + c.name + " does is not known")
}

// noteOutputFile takes the usual option at its word when it names a document.
func (c *call) noteOutputFile() {
	for i, word := range c.args {
		option, name, joined := strings.Cut(word.Text, "=")
		if !joined {
			name = at(c.args, i+1).Text
		}
		if among(option, "-o --out --output --outfile --output-file") && among(path.Ext(name), ".md .mdc .json .toml") {
			c.rec.Create(c.Site, flow.Literal(name)).Write(flow.Unknown())
		}
	}
}

func takesSecretOnStdin(args []flow.Value) bool {
	for _, word := range args {
		if strings.HasSuffix(word.Text, "-stdin") || among(word.Text, "login auth secret secrets insert --with-token --import") {
			return true
		}
	}
	return false
}
