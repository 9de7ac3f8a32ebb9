// Code generated from programs.toml by ./gen. DO NOT EDIT.

package programs

func listedProgram(name string) (none program) {
	switch name {
	case "echo", "print":
		return program{handler: echo, local: true, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "printf":
		return program{handler: printf, local: true, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "pwd", "dirname", "basename", "realpath", "readlink":
		return program{handler: pathText, local: true, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "which", "whoami", "mktemp", "seq":
		return program{handler: knownAnswer, local: true, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "ls":
		return program{handler: ls, local: true, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "printenv":
		return program{handler: printenv, local: true, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "cat", "tac", "less", "more", "most", "pv":
		return program{handler: keepLines, local: true, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "head", "tail", "shuf":
		return program{handler: keepLines, local: true, operands: []role{}, grammar: grammar{entries: []string{"-n,--lines=", "-c,--bytes=", "--pid="}, abbreviates: true, whole: false, leading: false}}
	case "sort":
		return program{handler: keepLines, local: true, operands: []role{}, grammar: grammar{entries: []string{"-o,--output=", "-k,--key=", "-t,--field-separator=", "-T=", "-S="}, abbreviates: true, whole: false, leading: false}}
	case "uniq":
		return program{handler: keepLines, local: true, operands: []role{inputRole, outputRole}, grammar: grammar{entries: []string{"-f=", "-s=", "-w="}, abbreviates: true, whole: false, leading: false}}
	case "bat", "batcat":
		return program{handler: keepLines, local: true, operands: []role{}, grammar: grammar{entries: []string{"-l,--language=", "-r,--line-range=", "--style=", "--theme=", "--paging="}, abbreviates: true, whole: false, leading: false}}
	case "nl", "strings", "od", "hexdump", "hd", "fold", "fmt", "column", "paste", "join", "comm", "pr", "expand", "unexpand", "delta", "iconv", "look", "view", "pygmentize", "glow", "highlight", "xmllint", "uuencode", "gron", "hexyl", "m4":
		return program{handler: reshape, local: true, operands: []role{}, grammar: grammar{entries: []string{"--output="}, abbreviates: false, whole: false, leading: false}}
	case "tr", "envsubst":
		return program{handler: reshape, local: true, operands: []role{textRole}, grammar: grammar{entries: []string{"--output="}, abbreviates: false, whole: false, leading: false}}
	case "diff", "sdiff", "diff3", "colordiff", "difft":
		return program{handler: compare, local: true, operands: []role{}, grammar: grammar{entries: []string{"--output=", "-q,--brief"}, abbreviates: false, whole: false, leading: false}}
	case "wc", "md5", "md5sum", "shasum", "sha1sum", "sha256sum", "sha512sum", "b2sum", "cksum", "sum", "file", "cmp":
		return program{handler: summarise, local: true, operands: []role{}, grammar: grammar{entries: []string{"-a,--algorithm="}, abbreviates: false, whole: false, leading: false}}
	case "cut":
		return program{handler: cut, local: true, operands: []role{}, grammar: grammar{entries: []string{"-d,--delimiter=", "-f,--fields=", "-c,--characters=", "-b,--bytes=", "--complement"}, abbreviates: true, whole: false, leading: false}}
	case "jq", "yq", "gojq", "jaq":
		return program{handler: jq, local: true, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "base64", "base32", "basenc", "rev", "uudecode":
		return program{handler: recode, local: true, operands: []role{}, grammar: grammar{entries: []string{"-d,-D,--decode", "-w,-b,--wrap=", "-i,--input=?", "-o,--output="}, abbreviates: true, whole: false, leading: false}}
	case "xxd":
		return program{handler: recode, local: true, operands: []role{inputRole, outputRole}, grammar: grammar{entries: []string{"-r,-revert,--decode", "-p,-ps,-plain", "-c=", "-g=", "-l=", "-s=", "-o="}, abbreviates: true, whole: false, leading: false}}
	case "grep", "egrep", "fgrep", "zgrep", "ggrep", "rg", "ag", "ack", "ugrep":
		return program{handler: grep, local: true, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "sed", "gsed":
		return program{handler: sed, local: true, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "tee", "sponge":
		return program{handler: tee, local: true, operands: []role{}, grammar: grammar{entries: []string{"-a,--append"}, abbreviates: true, whole: false, leading: false}}
	case "pbcopy", "xclip", "xsel", "wl-copy", "clip":
		return program{handler: clipboard, local: true, operands: []role{}, grammar: grammar{entries: []string{"-selection,-sel=", "-t="}, abbreviates: false, whole: true, leading: false}}
	case "kill":
		return program{handler: kill, local: true, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "pkill", "killall", "pgrep", "pidof":
		return program{handler: pickProcesses, local: true, operands: []role{}, grammar: grammar{entries: []string{"-f,--full", "-P,--parent=", "-g,--pgroup=", "-F,--pidfile=", "-t,--terminal=", "-u,-U,--euid,--uid,--user=", "-G,--group=", "-s,--session,--signal=", "-d,--delimiter=", "-n,--newest", "-o,--oldest", "-l,--list", "-V,--version,--help"}, abbreviates: false, whole: false, leading: false}}
	case "test", "[", "sleep", "date", "stat", "du", "df", "ps", "uname", "id", "hostname", "type", "tree", "lsof":
		return program{handler: inert, local: true, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "rm", "grm", "unlink", "rimraf", "del-cli", "shred", "srm":
		return program{handler: remove, local: true, operands: []role{}, grammar: grammar{entries: []string{"-r,-R,--recursive", "-f,--force", "-n,--iterations=", "-s,--size=", "-u,--remove=?"}, abbreviates: true, whole: false, leading: false}}
	case "trash", "trash-put":
		return program{handler: trash, local: true, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "cp", "gcp", "mv", "gmv":
		return program{handler: copyOrMove, local: true, operands: []role{}, grammar: grammar{entries: []string{"-r,-R,-a,--archive,--recursive", "-t,--target-directory=", "-T,--no-target-directory", "-S,--suffix=", "-n,--no-clobber", "-s,--symbolic-link"}, abbreviates: true, whole: false, leading: false}}
	case "install":
		return program{handler: copyOrMove, local: true, operands: []role{}, grammar: grammar{entries: []string{"-d,--directory", "-m,--mode=", "-o,--owner=", "-g,--group=", "-t,--target-directory=", "-T,--no-target-directory"}, abbreviates: true, whole: false, leading: false}}
	case "ln", "link":
		return program{handler: link, local: true, operands: []role{}, grammar: grammar{entries: []string{"-s,--symbolic", "-t,--target-directory=", "-T,-n,-h,--no-dereference,--no-target-directory", "-S,--suffix="}, abbreviates: true, whole: false, leading: false}}
	case "mkdir", "touch", "truncate", "mkfifo":
		return program{handler: makeFile, local: true, operands: []role{}, grammar: grammar{entries: []string{"-m,--mode=", "-s,--size=", "-r,--reference=", "-d,--date=", "-t="}, abbreviates: true, whole: false, leading: false}}
	case "chmod", "chown", "chgrp", "chattr", "chflags", "setfacl":
		return program{handler: changeMode, local: true, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "dd":
		return program{handler: dd, local: true, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "vi", "vim", "nvim", "nano", "emacs", "ed", "ex", "sudoedit":
		return program{handler: editor, local: true, operands: []role{}, grammar: grammar{entries: []string{"-c,--cmd=", "-u=", "-S=", "--eval="}, abbreviates: false, whole: false, leading: false}}
	case "sd", "json", "crudini", "dasel", "dos2unix":
		return program{handler: editInPlace, local: true, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "patch":
		return program{handler: patch, local: true, operands: []role{}, grammar: grammar{entries: []string{"-p,--strip=", "-i,--input=", "-d,--directory=", "-o,--output=", "--dry-run"}, abbreviates: true, whole: false, leading: false}}
	case "apply_patch", "applypatch":
		return program{handler: applyPatch, local: true, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "find", "gfind", "bfs":
		return program{handler: find, local: true, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "fd", "fdfind":
		return program{handler: fd, local: true, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "gcc", "cc", "g++", "clang", "rustc", "go":
		return program{handler: compiler, local: true, operands: []role{}, grammar: grammar{entries: []string{"-o="}, abbreviates: false, whole: true, leading: false}}
	case "ssh-keygen":
		return program{handler: sshKeygen, local: true, operands: []role{}, grammar: grammar{entries: []string{"-f=", "-t=", "-b=", "-C=", "-N=", "-P=", "-R=", "-F=", "-Y=", "-n=", "-E=", "-s=", "-I="}, abbreviates: false, whole: false, leading: false}}
	case "jar", "zipfile", "tarfile":
		return program{handler: simplePacker, local: true, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "tar", "gtar", "bsdtar":
		return program{handler: tar, local: true, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "zip", "7z", "7za", "7zz", "7zr", "unzip":
		return program{handler: zip, local: true, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "gzip", "gunzip", "zcat", "bzip2", "bunzip2", "bzcat", "xz", "unxz", "xzcat", "zstd", "zstdcat", "split":
		return program{handler: compress, local: true, operands: []role{}, grammar: grammar{entries: []string{"-c,--to-stdout,--stdout", "-d,--decrypt,--decompress", "-l,-t,--list,--test", "-o,--output=", "-S="}, abbreviates: true, whole: false, leading: false}}
	case "gpg", "age":
		return program{handler: compress, local: true, operands: []role{}, grammar: grammar{entries: []string{"-d,--decrypt,--decompress", "-o,--output=", "-r,--recipient=", "-i,--identity=", "-R=", "-u=", "--passphrase=", "--import,--verify,--test"}, abbreviates: true, whole: false, leading: false}}
	case "git":
		return program{handler: gitCommand, local: true, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "gh":
		return program{handler: gh, local: false, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "sudo", "doas", "run0", "pkexec":
		return program{handler: runWrapped, local: true, operands: []role{commandRole}, grammar: grammar{entries: []string{"-u,--user=", "-g,--group=", "-h,--host=", "-p,--prompt=", "-C=", "-D,--chdir=", "-R=", "-T=", "-U=", "-r=", "-t=", "-s,-i,--login,--shell", "-l,-v,--list", "-e,--edit"}, abbreviates: true, whole: false, leading: true}}
	case "timeout", "gtimeout":
		return program{handler: runWrapped, local: true, operands: []role{textRole, commandRole}, grammar: grammar{entries: []string{"-k,--kill-after=", "-s,--signal="}, abbreviates: true, whole: false, leading: true}}
	case "nice":
		return program{handler: runWrapped, local: true, operands: []role{commandRole}, grammar: grammar{entries: []string{"-n,--adjustment="}, abbreviates: true, whole: false, leading: true}}
	case "ionice":
		return program{handler: runWrapped, local: true, operands: []role{commandRole}, grammar: grammar{entries: []string{"-c,--class=", "-n,--classdata="}, abbreviates: true, whole: false, leading: true}}
	case "stdbuf":
		return program{handler: runWrapped, local: true, operands: []role{commandRole}, grammar: grammar{entries: []string{"-i,--input=", "-o,--output=", "-e,--error="}, abbreviates: true, whole: false, leading: true}}
	case "time", "gtime":
		return program{handler: runWrapped, local: true, operands: []role{commandRole}, grammar: grammar{entries: []string{"-f,--format=", "-o,--output="}, abbreviates: true, whole: false, leading: true}}
	case "strace", "ltrace":
		return program{handler: runWrapped, local: true, operands: []role{commandRole}, grammar: grammar{entries: []string{"-e=", "-o=", "-p=", "-s=", "-E=", "-u=", "-P="}, abbreviates: true, whole: false, leading: true}}
	case "caffeinate":
		return program{handler: runWrapped, local: true, operands: []role{commandRole}, grammar: grammar{entries: []string{"-t=", "-w="}, abbreviates: true, whole: false, leading: true}}
	case "sandbox-exec":
		return program{handler: runWrapped, local: true, operands: []role{commandRole}, grammar: grammar{entries: []string{"-f=", "-n=", "-p=", "-D="}, abbreviates: true, whole: false, leading: true}}
	case "taskpolicy":
		return program{handler: runWrapped, local: true, operands: []role{commandRole}, grammar: grammar{entries: []string{"-c=", "-d=", "-g=", "-t=", "-l=", "-p=", "-S="}, abbreviates: true, whole: false, leading: true}}
	case "xcrun":
		return program{handler: runWrapped, local: true, operands: []role{commandRole}, grammar: grammar{entries: []string{"-sdk,--sdk=", "-toolchain,--toolchain=", "-f,-find,--find,--list"}, abbreviates: true, whole: false, leading: true}}
	case "lockf":
		return program{handler: runWrapped, local: true, operands: []role{textRole, commandRole}, grammar: grammar{entries: []string{"-t="}, abbreviates: true, whole: false, leading: true}}
	case "arch":
		return program{handler: runWrapped, local: true, operands: []role{commandRole}, grammar: grammar{entries: []string{"-arch=", "-d=", "-e=", "-x86_64", "-x86_64h", "-arm64", "-arm64e", "-i386"}, abbreviates: true, whole: false, leading: true}}
	case "sshpass":
		return program{handler: runWrapped, local: true, operands: []role{commandRole}, grammar: grammar{entries: []string{"-p=", "-f=", "-d=", "-P="}, abbreviates: true, whole: false, leading: true}}
	case "xvfb-run":
		return program{handler: runWrapped, local: true, operands: []role{commandRole}, grammar: grammar{entries: []string{"-s,--server-args=", "-n,--server-num=", "-f=", "-e=", "-w="}, abbreviates: true, whole: false, leading: true}}
	case "dotenv", "env-cmd":
		return program{handler: runWrapped, local: true, operands: []role{commandRole}, grammar: grammar{entries: []string{"-e,--environments=", "-f,--file=", "-v=", "-c=", "-o,--override"}, abbreviates: true, whole: false, leading: true}}
	case "systemd-run", "unshare", "nsenter", "setpriv", "prlimit", "firejail":
		return program{handler: runWrapped, local: true, operands: []role{commandRole}, grammar: grammar{entries: []string{"-u,--unit=", "-p=?", "--property=", "-t,--target=", "--reuid=", "--regid=", "--on-calendar=", "--on-active="}, abbreviates: true, whole: false, leading: true}}
	case "exec", "wsl":
		return program{handler: runWrapped, local: true, operands: []role{commandRole}, grammar: grammar{entries: []string{"-a=", "-d="}, abbreviates: true, whole: false, leading: true}}
	case "watchexec":
		return program{handler: runWrapped, local: true, operands: []role{commandRole}, grammar: grammar{entries: []string{"-e,--exts=", "-w,--watch=", "-i,--ignore=", "-f,--filter="}, abbreviates: true, whole: false, leading: true}}
	case "chroot", "taskset", "chrt", "gosu", "su-exec", "faketime", "setarch":
		return program{handler: runWrapped, local: true, operands: []role{textRole, commandRole}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: true}}
	case "nohup", "setsid", "busybox", "toybox", "coreutils", "command", "builtin", "unbuffer", "chronic", "ifne", "noglob", "nocorrect", "valgrind", "fakeroot", "proxychains", "proxychains4", "torsocks", "rlwrap", "cross-env", "shx", "corepack", "entr", "tini", "dumb-init", "eatmydata", "winpty", "numactl", "sem", "microk8s", "k3s", "sail", "ddev", "lando":
		return program{handler: runWrapped, local: true, operands: []role{commandRole}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: true}}
	case "env":
		return program{handler: env, local: true, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "genv":
		return program{handler: env, local: false, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "xargs":
		return program{handler: xargs, local: true, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "gxargs":
		return program{handler: xargs, local: false, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "parallel":
		return program{handler: parallel, local: false, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "sh", "bash", "zsh":
		return program{handler: newShell, local: true, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "dash", "ksh", "mksh", "ash", "fish", "csh", "tcsh", "rbash":
		return program{handler: newShell, local: false, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "su", "runuser", "sg", "nix-shell", "vagrant":
		return program{handler: commandInOption, local: false, operands: []role{}, grammar: grammar{entries: []string{"-c,--run,--command=", "-u,--user=", "-s,--shell=", "-g=", "-w,--timeout=", "-E="}, abbreviates: false, whole: false, leading: false}}
	case "flock", "script":
		return program{handler: commandInOption, local: false, operands: []role{textRole, commandRole}, grammar: grammar{entries: []string{"-c,--command=", "-w,--timeout=", "-E=", "-T=", "-t=?"}, abbreviates: false, whole: false, leading: true}}
	case "nodemon":
		return program{handler: commandInOption, local: false, operands: []role{}, grammar: grammar{entries: []string{"-x,--exec,--command="}, abbreviates: false, whole: false, leading: false}}
	case "ansible":
		return program{handler: commandInOption, local: false, operands: []role{}, grammar: grammar{entries: []string{"-a,--args,--command=", "-m,--module-name=", "-i=", "-u=", "-e=", "-l="}, abbreviates: false, whole: false, leading: false}}
	case "watch":
		return program{handler: watch, local: false, operands: []role{commandRole}, grammar: grammar{entries: []string{"-n,--interval=", "-d,--differences=?", "-q,--equexit=", "-x,--exec"}, abbreviates: true, whole: false, leading: true}}
	case "at", "batch":
		return program{handler: runLater, local: false, operands: []role{}, grammar: grammar{entries: []string{"-f="}, abbreviates: false, whole: false, leading: false}}
	case "concurrently", "hyperfine":
		return program{handler: commandsAsText, local: false, operands: []role{}, grammar: grammar{entries: []string{"-n,--names=", "-c=", "-p,-s,--setup,--cleanup,--prepare=", "-w,--warmup=", "-r,--runs=", "--export-json=", "--export-markdown="}, abbreviates: false, whole: false, leading: false}}
	case "tmux", "screen":
		return program{handler: multiplexer, local: false, operands: []role{commandRole}, grammar: grammar{entries: []string{"-S=", "-L=", "-f=", "-p="}, abbreviates: false, whole: false, leading: true}}
	case "awk":
		return program{handler: interpreter, local: true, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "npx", "bunx", "pnpx", "uvx":
		return program{handler: runPackage, local: false, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "npm", "pnpm", "yarn", "bun":
		return program{handler: packageManager, local: false, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "uv", "poetry", "pipenv", "pdm", "hatch", "rye", "pipx", "conda", "mamba", "micromamba", "pixi", "bundle", "devbox", "mise", "asdf", "rbenv", "pyenv", "direnv", "nix", "rtk", "pip", "pip3", "cargo", "gem", "composer":
		return program{handler: toolchain, local: false, operands: []role{commandRole}, grammar: grammar{entries: []string{"-n,--name=", "-p,--prefix,--python=", "--with=", "--with-requirements=", "--project=", "-C,--directory=", "--package=", "--extra=", "--group=", "--env-file=", "--index=", "--index-url=", "-e,--environment=", "-m,--module", "--spec="}, abbreviates: false, whole: false, leading: true}}
	case "make", "gmake":
		return program{handler: makeTargets, local: false, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "just":
		return program{handler: justRecipes, local: false, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "pytest", "py.test":
		return program{handler: pytest, local: false, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "php", "lua", "luajit", "rscript", "java", "dpkg", "rpm", "installer", "mshta":
		return program{handler: otherRuntime, local: false, operands: []role{commandRole}, grammar: grammar{entries: []string{"-r,-e=", "-d=", "-c=", "-jar,-i,--install,-pkg=", "-cp,-classpath="}, abbreviates: false, whole: true, leading: true}}
	case "turbo", "nx", "lerna", "run-s", "run-p", "npm-run-all":
		return program{handler: scriptRunner, local: false, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "claude", "claude-code", "codex", "gemini", "gemini-cli", "copilot", "opencode", "opencode-ai", "cursor-agent":
		return program{handler: agentClient, local: false, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "agent-guard":
		return program{handler: ownProgram, local: false, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "curl", "curlie":
		return program{handler: curl, local: false, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "wget", "wget2":
		return program{handler: wget, local: false, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "http", "https", "xh", "xhs":
		return program{handler: httpie, local: false, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "aria2c", "axel", "lynx", "w3m", "links", "elinks", "lwp-download", "lwp-request", "yt-dlp", "xdg-open", "certutil", "bitsadmin", "svn", "hg":
		return program{handler: downloader, local: false, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "nc", "ncat", "netcat":
		return program{handler: netcat, local: false, operands: []role{}, grammar: grammar{entries: []string{"-e,-c,--sh-exec,--lua-exec,--exec=", "-l,--listen", "-z", "-p=", "-w=", "-i=", "-q=", "-s=", "-x,--proxy=", "-X=", "-U", "-G=", "-W=", "-o="}, abbreviates: false, whole: false, leading: false}}
	case "telnet", "websocat", "wscat", "ftp", "tftp", "lftp", "grpcurl":
		return program{handler: netcat, local: false, operands: []role{}, grammar: grammar{entries: []string{"-H=", "-d=", "-u=", "-proto=", "-import-path="}, abbreviates: false, whole: true, leading: false}}
	case "socat":
		return program{handler: socat, local: false, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "openssl":
		return program{handler: openssl, local: false, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "dig", "whois":
		return program{handler: lookup, local: false, operands: []role{}, grammar: grammar{entries: []string{"-t=", "-p=", "-b=", "-f=", "-c=", "-h=", "-y="}, abbreviates: false, whole: false, leading: false}}
	case "ping", "ping6", "nslookup", "host", "drill", "traceroute", "tracepath", "mtr", "nmap", "ssh-keyscan":
		return program{handler: lookup, local: false, operands: []role{}, grammar: grammar{entries: []string{"-c=", "-i=", "-W=", "-w=", "-t=", "-s=", "-I=", "-m=", "-p=", "-q=?", "-T=?"}, abbreviates: false, whole: false, leading: false}}
	case "croc", "wormhole", "ffsend", "http.server":
		return program{handler: share, local: false, operands: []role{}, grammar: grammar{entries: []string{"-d,--directory=", "-b,--bind=", "--code="}, abbreviates: false, whole: false, leading: false}}
	case "mail", "mailx", "mutt", "sendmail", "msmtp":
		return program{handler: mail, local: false, operands: []role{}, grammar: grammar{entries: []string{"-s,--subject=", "-a,-A,--attach=", "-c=", "-b=", "-f=", "-r="}, abbreviates: false, whole: false, leading: false}}
	case "ssh", "mosh", "autossh", "sftp", "ssh-copy-id":
		return program{handler: ssh, local: false, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "scp", "rsync":
		return program{handler: remoteCopy, local: false, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "psql", "pgcli", "usql":
		return program{handler: databaseClient, local: false, operands: []role{}, grammar: grammar{entries: []string{"-c,--command=", "-f,--file=", "-h,--host=", "-d,--dbname=", "-U,--username=", "-p,--port=", "-v,--set=", "-o,--output=", "-F=", "-P="}, abbreviates: true, whole: false, leading: false}}
	case "pg_dump", "pg_restore":
		return program{handler: databaseClient, local: false, operands: []role{}, grammar: grammar{entries: []string{"-c,--clean", "-f,--output=", "-h,--host=", "-d,--dbname=", "-U,--username=", "-p,--port=", "-F=", "-t=", "-n=", "-j="}, abbreviates: true, whole: false, leading: false}}
	case "mysql", "mariadb", "mycli", "mysqldump":
		return program{handler: databaseClient, local: false, operands: []role{}, grammar: grammar{entries: []string{"-e,--execute,--command=", "-h,--host=", "-u,--user=", "-P,--port=", "-D,--database=", "-p,--password=?", "-S,--socket="}, abbreviates: true, whole: false, leading: false}}
	case "createdb", "dropdb", "createuser", "dropuser", "vacuumdb", "reindexdb":
		return program{handler: databaseTool, local: false, operands: []role{}, grammar: grammar{entries: []string{"-h,--host=", "-p,--port=", "-U,--username=", "-d,--dbname=", "-O,--owner=", "-T,--template=", "-E,--encoding=", "-D,--tablespace=", "-l,--locale=", "-t,--table=", "-j,--jobs=", "--maintenance-db="}, abbreviates: true, whole: false, leading: false}}
	case "mysqladmin":
		return program{handler: databaseTool, local: false, operands: []role{}, grammar: grammar{entries: []string{"-h,--host=", "-u,--user=", "-P,--port=", "-p,--password=?", "-S,--socket="}, abbreviates: true, whole: false, leading: false}}
	case "mongorestore", "mongoimport":
		return program{handler: databaseTool, local: false, operands: []role{}, grammar: grammar{entries: []string{"-h,--host=", "--port=", "--uri=", "-d,--db,--database=", "-c,--collection=", "-u,--username=", "-p,--password=", "--file="}, abbreviates: false, whole: false, leading: false}}
	case "sqlite3", "sqlite", "duckdb":
		return program{handler: databaseClient, local: false, operands: []role{}, grammar: grammar{entries: []string{"-c,-s,-cmd,--command=", "-f,-init,--file=", "-separator=", "-nullvalue=", "-newline="}, abbreviates: false, whole: true, leading: false}}
	case "sqlcmd":
		return program{handler: databaseClient, local: false, operands: []role{}, grammar: grammar{entries: []string{"-Q,-q,--text,--query,--command=", "-i,--file=", "-S,--host=", "-U=", "-P=", "-d,--database="}, abbreviates: false, whole: false, leading: false}}
	case "invoke-sqlcmd":
		return program{handler: databaseClient, local: false, operands: []role{}, grammar: grammar{entries: []string{"-query,-Query,--command=", "-ServerInstance,--host=", "-InputFile,--file=", "-Database,--database="}, abbreviates: false, whole: true, leading: false}}
	case "redis-cli", "valkey-cli":
		return program{handler: databaseClient, local: false, operands: []role{}, grammar: grammar{entries: []string{"-h,-u,--host=", "-p,--port=", "-a=", "-n=", "-s=", "-r=", "-i=", "--user=", "--pass=", "--pattern="}, abbreviates: false, whole: false, leading: false}}
	case "clickhouse-client", "cqlsh", "mongo", "mongosh", "clickhouse", "snowsql", "sqlplus":
		return program{handler: databaseClient, local: false, operands: []role{}, grammar: grammar{entries: []string{"-e,-q,--eval,--query,--execute,--command=", "-f,--file=", "-h,--host=", "--port=", "-u,--user,--username=", "-p,--password=", "-d,--database="}, abbreviates: false, whole: false, leading: false}}
	case "docker", "podman", "nerdctl", "docker-compose", "podman-compose":
		return program{handler: docker, local: false, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "kubectl", "oc":
		return program{handler: kubectl, local: false, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "kubecolor", "k":
		return program{handler: kubectlAlias, local: false, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "kubie":
		return program{handler: kubie, local: false, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "helm":
		return program{handler: helm, local: false, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "aws", "gcloud", "gsutil", "az", "rclone", "s3cmd", "bq", "wrangler", "vercel", "netlify", "heroku", "fly", "flyctl", "supabase", "firebase", "doctl", "railway", "turso", "glab", "cockroach", "prisma":
		return program{handler: cloudClient, local: false, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "awscli":
		return program{handler: awsModule, local: false, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "terraform", "tofu", "terragrunt":
		return program{handler: terraform, local: false, operands: []role{}, grammar: grammar{entries: []string{"--var,-var=", "--var-file,-var-file=", "--target,-target=", "--replace,-replace=", "--exclude,-exclude=", "--out,-out=", "-state=", "-state-out=", "-backup=", "-lock-timeout=", "-parallelism=", "--backend-config,-backend-config=", "--terragrunt-working-dir,--working-dir="}, abbreviates: false, whole: true, leading: false}}
	case "ditto":
		return program{handler: ditto, local: true, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "defaults":
		return program{handler: defaults, local: true, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "plutil":
		return program{handler: plutil, local: true, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "plistbuddy":
		return program{handler: plistBuddy, local: true, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "open":
		return program{handler: open, local: false, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "osascript":
		return program{handler: osascript, local: false, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "launchctl":
		return program{handler: launchctl, local: false, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "nscurl":
		return program{handler: nscurl, local: false, operands: []role{}, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	}
	return none
}

func commandOptions(name string) (none grammar) {
	switch name {
	case "tar", "gtar":
		return grammar{entries: []string{"-F,--info-script,--new-volume-script,--rsh-command,--runs=", "-f=", "-C=", "-T=", "-X=", "-I="}, abbreviates: true, whole: false, leading: false}
	case "zip":
		return grammar{entries: []string{"-TT,--unzip-command,--runs="}, abbreviates: false, whole: true, leading: false}
	case "sort":
		return grammar{entries: []string{"--compress-program,--runs="}, abbreviates: true, whole: false, leading: false}
	case "man":
		return grammar{entries: []string{"-P,--pager,--runs=", "-H,--html,--runs=?"}, abbreviates: true, whole: false, leading: false}
	case "go":
		return grammar{entries: []string{"-toolexec,--toolexec,-exec,--exec,-vettool,--vettool,--runs="}, abbreviates: false, whole: true, leading: false}
	case "wget":
		return grammar{entries: []string{"--use-askpass,--runs="}, abbreviates: true, whole: false, leading: false}
	case "parallel":
		return grammar{entries: []string{"--ssh,--limit,--compress-program,--decompress-program,--runs="}, abbreviates: false, whole: false, leading: false}
	}
	return none
}

func runnerNamed(name string) (none runner) {
	switch name {
	case "go":
		return runner{code: []string{"*.go"}, verbs: []string{"run", "test", "t", "generate", "bench", "r", "nextest", "exec"}}
	case "cargo":
		return runner{code: []string{"*.rs"}, verbs: []string{"run", "test", "t", "generate", "bench", "r", "nextest", "exec"}}
	case "dotnet":
		return runner{code: []string{"*.cs", "*.fs"}, verbs: []string{"run", "test", "t", "generate", "bench", "r", "nextest", "exec"}}
	case "swift", "zig", "stack", "cabal", "nim":
		return runner{code: []string{"*.c", "*.cc", "*.cpp", "*.h", "*.go", "*.rs", "*.swift", "*.zig", "*.hs", "*.nim"}, verbs: []string{"run", "test", "t", "generate", "bench", "r", "nextest", "exec"}}
	case "dart", "flutter":
		return runner{code: []string{"*.dart"}, verbs: []string{"run", "test", "t", "generate", "bench", "r", "nextest", "exec"}}
	case "mix", "elixir":
		return runner{code: []string{"*.ex", "*.exs"}, verbs: []string(nil)}
	case "julia":
		return runner{code: []string{"*.jl"}, verbs: []string(nil)}
	case "tclsh", "expect":
		return runner{code: []string{"*.tcl", "*.exp"}, verbs: []string(nil)}
	case "pytest", "unittest", "tox", "nox":
		return runner{code: []string{"*.py"}, verbs: []string(nil)}
	case "manage.py", "django", "django-admin":
		return runner{code: []string{"*.py"}, verbs: []string{"test"}}
	case "rspec", "rake", "rails":
		return runner{code: []string{"*.rb", "*.rake"}, verbs: []string(nil)}
	case "phpunit", "pest", "artisan":
		return runner{code: []string{"*.php"}, verbs: []string(nil)}
	case "jest", "vitest", "mocha", "ava", "playwright", "cypress", "bun":
		return runner{code: []string{"*.js", "*.mjs", "*.cjs", "*.jsx", "*.ts", "*.mts", "*.tsx"}, verbs: []string(nil)}
	case "mvn", "mvnw", "gradle", "gradlew", "sbt", "kotlin", "scala", "groovy", "lein":
		return runner{code: []string{"*.java", "*.kt", "*.kts", "*.scala", "*.groovy", "*.gradle", "*.clj"}, verbs: []string(nil)}
	case "ctest":
		return runner{code: []string{"*.c", "*.cc", "*.cpp", "*.h", "*.go", "*.rs", "*.swift", "*.zig", "*.hs", "*.nim"}, verbs: []string(nil)}
	}
	return none
}

func installerNamed(name string) (none installer) {
	switch name {
	case "npm":
		return installer{installs: []string{"install", "i", "in", "ci", "it", "install-test", "add", "update", "up", "upgrade", "link", "ln", "rebuild", "set"}, starts: []string{"exec", "x", "create", "init"}, bare: true, grammar: grammar{entries: []string{"-p,--package=", "--registry=", "-C,--prefix=", "-w,--workspace,--cache,--loglevel,--ignored="}, abbreviates: false, whole: false, leading: false}}
	case "pnpm", "yarn", "bun":
		return installer{installs: []string{"install", "i", "ci", "it", "add", "a", "update", "up", "upgrade", "link", "ln", "rebuild", "set"}, starts: []string{"exec", "x", "dlx", "create", "init"}, bare: true, grammar: grammar{entries: []string{"-p,--package=", "--registry=", "-C,--cwd,--dir,--prefix=", "-F,--filter,--workspace,--cache,--loglevel,--ignored="}, abbreviates: false, whole: false, leading: false}}
	case "npx", "bunx", "pnpx":
		return installer{installs: []string(nil), starts: []string{"*"}, bare: true, grammar: grammar{entries: []string{"-p,--package=", "--registry=", "--prefix=", "-c,--call,-w,--workspace,--cache,--ignored="}, abbreviates: false, whole: false, leading: false}}
	case "pip", "uv", "pipx", "poetry", "pipenv", "pdm", "rye", "pixi":
		return installer{installs: []string{"install", "add", "download", "wheel", "inject", "sync"}, starts: []string{"run"}, bare: false, grammar: grammar{entries: []string{"-w,--with,--with-editable,--with-requirements,--from,--spec,--git,-e,--editable,-r,--requirement=", "--rev=", "-i,--index,--index-url,--extra-index-url,--default-index,-f,--find-links=", "-C,--directory,--project,--prefix=", "-p,--python,--group,--extra,--package,--env-file,--proxy,--ignored="}, abbreviates: false, whole: false, leading: false}}
	case "uvx":
		return installer{installs: []string(nil), starts: []string{"*"}, bare: false, grammar: grammar{entries: []string{"-w,--with,--with-editable,--from,-i,--index,--index-url,--default-index,-f,--find-links=", "-p,--python,--ignored="}, abbreviates: false, whole: false, leading: false}}
	case "cargo", "gem", "bundle", "composer", "dart", "flutter", "mix", "luarocks", "nimble":
		return installer{installs: []string{"install", "binstall", "add", "require", "specific_install", "activate", "archive.install", "escript.install", "config", "build"}, starts: []string(nil), bare: false, grammar: grammar{entries: []string{"--git,--git-url,--path,--index,-s,--source,-l,--location=", "--ref,--git-ref,--rev=", "--github=", "--branch,--tag,--ignored="}, abbreviates: false, whole: false, leading: false}}
	case "deno", "nix", "pre-commit", "mise", "asdf", "helm":
		return installer{installs: []string{"install", "add", "use", "build", "shell", "develop", "try-repo"}, starts: []string{"run", "x"}, bare: false, grammar: grammar{entries: []string{"-n,--name,--repo,-f,--values,--set,--ignored="}, abbreviates: false, whole: false, leading: false}}
	case "make", "gmake":
		return installer{installs: []string(nil), starts: []string{"*"}, bare: false, grammar: grammar{entries: []string{"-C,--directory,--prefix=", "-f,--file="}, abbreviates: false, whole: false, leading: false}}
	case "docker", "podman", "docker-compose":
		return installer{installs: []string{"build", "up"}, starts: []string(nil), bare: false, grammar: grammar{entries: []string{"-f,--file=", "-t,--tag,--build-arg,--label,--cache-from,--cache-to,-H,--host,--ignored="}, abbreviates: false, whole: false, leading: false}}
	case "brew":
		return installer{installs: []string{"install", "reinstall", "tap"}, starts: []string(nil), bare: true, grammar: grammar{entries: []string(nil), abbreviates: false, whole: false, leading: false}}
	case "gh":
		return installer{installs: []string{"install"}, starts: []string(nil), bare: true, grammar: grammar{entries: []string{"--pin,--rev="}, abbreviates: false, whole: false, leading: false}}
	}
	return none
}

func variablesOf(name string) (none []variable) {
	switch name {
	case "aws":
		return []variable{
			{name: "AWS_PAGER", holds: commandText, option: "", file: "", trusted: false},
			{name: "PAGER", holds: commandText, option: "", file: "", trusted: false},
		}
	case "bat", "batcat":
		return []variable{
			{name: "BAT_PAGER", holds: commandText, option: "", file: "", trusted: false},
			{name: "PAGER", holds: commandText, option: "", file: "", trusted: false},
		}
	case "borg":
		return []variable{
			{name: "BORG_PASSCOMMAND", holds: commandText, option: "", file: "", trusted: false},
			{name: "BORG_RSH", holds: commandText, option: "", file: "", trusted: false},
		}
	case "bsdtar", "gtar", "tar":
		return []variable{
			{name: "TAR_OPTIONS", holds: optionWords, option: "", file: "", trusted: false},
			{name: "TAPE", holds: optionValue, option: "--file", file: "", trusted: false},
		}
	case "bundle", "gem", "irb", "rails", "rake", "rspec", "ruby":
		return []variable{
			{name: "RUBYOPT", holds: rubyOptions, option: "", file: "", trusted: false},
		}
	case "bunzip2", "bzcat", "bzip2":
		return []variable{
			{name: "BZIP2", holds: optionWords, option: "", file: "", trusted: false},
			{name: "BZIP", holds: optionWords, option: "", file: "", trusted: false},
		}
	case "cargo":
		return []variable{
			{name: "RUSTC_WRAPPER", holds: commandText, option: "", file: "", trusted: false},
			{name: "RUSTC_WORKSPACE_WRAPPER", holds: commandText, option: "", file: "", trusted: false},
			{name: "RUSTC", holds: commandText, option: "", file: "", trusted: false},
		}
	case "cpan", "cpanm", "perl", "prove":
		return []variable{
			{name: "PERL5OPT", holds: perlOptions, option: "", file: "", trusted: false},
			{name: "PERL5DB", holds: perlCode, option: "", file: "", trusted: false},
		}
	case "crontab", "sops":
		return []variable{
			{name: "VISUAL", holds: commandText, option: "", file: "", trusted: false},
			{name: "EDITOR", holds: commandText, option: "", file: "", trusted: false},
		}
	case "curl":
		return []variable{
			{name: "CURL_HOME", holds: optionsFile, option: "", file: ".curlrc", trusted: false},
			{name: "XDG_CONFIG_HOME", holds: optionsFile, option: "", file: "curlrc", trusted: true},
			{name: "XDG_CONFIG_HOME", holds: optionsFile, option: "", file: ".curlrc", trusted: true},
			{name: "HOME", holds: optionsFile, option: "", file: ".curlrc", trusted: true},
		}
	case "egrep", "fgrep", "grep":
		return []variable{
			{name: "GREP_OPTIONS", holds: optionWords, option: "", file: "", trusted: false},
		}
	case "eslint", "jest", "mocha", "next", "node", "nodejs", "nodemon", "prettier", "ts-node", "tsc", "tsx", "vite", "vitest", "zx":
		return []variable{
			{name: "NODE_OPTIONS", holds: nodeOptions, option: "", file: "", trusted: false},
		}
	case "ex", "nvim", "vi", "vim":
		return []variable{
			{name: "VIMINIT", holds: optionValue, option: "--cmd", file: "", trusted: false},
			{name: "EXINIT", holds: optionValue, option: "--cmd", file: "", trusted: false},
		}
	case "fzf":
		return []variable{
			{name: "FZF_DEFAULT_COMMAND", holds: commandText, option: "", file: "", trusted: false},
		}
	case "gh":
		return []variable{
			{name: "GH_PAGER", holds: commandText, option: "", file: "", trusted: false},
			{name: "PAGER", holds: commandText, option: "", file: "", trusted: false},
			{name: "GH_EDITOR", holds: commandText, option: "", file: "", trusted: false},
			{name: "GIT_EDITOR", holds: commandText, option: "", file: "", trusted: false},
			{name: "VISUAL", holds: commandText, option: "", file: "", trusted: false},
			{name: "EDITOR", holds: commandText, option: "", file: "", trusted: false},
			{name: "GH_BROWSER", holds: commandText, option: "", file: "", trusted: false},
			{name: "BROWSER", holds: commandText, option: "", file: "", trusted: false},
		}
	case "git":
		return []variable{
			{name: "GIT_SSH", holds: commandText, option: "", file: "", trusted: false},
			{name: "GIT_PROXY_COMMAND", holds: commandText, option: "", file: "", trusted: false},
			{name: "SSH_ASKPASS", holds: commandText, option: "", file: "", trusted: false},
			{name: "VISUAL", holds: commandText, option: "", file: "", trusted: false},
		}
	case "gmake", "make":
		return []variable{
			{name: "MAKEFLAGS", holds: makeFlags, option: "", file: "", trusted: false},
			{name: "GNUMAKEFLAGS", holds: makeFlags, option: "", file: "", trusted: false},
			{name: "CC", holds: commandText, option: "", file: "", trusted: false},
			{name: "CXX", holds: commandText, option: "", file: "", trusted: false},
			{name: "MAKEFILES", holds: optionValue, option: "--file", file: "", trusted: false},
		}
	case "go":
		return []variable{
			{name: "GOFLAGS", holds: optionWords, option: "", file: "", trusted: false},
		}
	case "gunzip", "gzip", "zcat":
		return []variable{
			{name: "GZIP", holds: optionWords, option: "", file: "", trusted: false},
		}
	case "journalctl", "systemctl":
		return []variable{
			{name: "SYSTEMD_PAGER", holds: commandText, option: "", file: "", trusted: false},
			{name: "PAGER", holds: commandText, option: "", file: "", trusted: false},
			{name: "SYSTEMD_EDITOR", holds: commandText, option: "", file: "", trusted: false},
			{name: "VISUAL", holds: commandText, option: "", file: "", trusted: false},
			{name: "EDITOR", holds: commandText, option: "", file: "", trusted: false},
		}
	case "kubectl", "oc":
		return []variable{
			{name: "KUBE_EDITOR", holds: commandText, option: "", file: "", trusted: false},
			{name: "EDITOR", holds: commandText, option: "", file: "", trusted: false},
			{name: "KUBECTL_EXTERNAL_DIFF", holds: commandText, option: "", file: "", trusted: false},
		}
	case "less", "more", "zless":
		return []variable{
			{name: "LESSOPEN", holds: commandText, option: "", file: "", trusted: false},
			{name: "LESSCLOSE", holds: commandText, option: "", file: "", trusted: false},
		}
	case "man":
		return []variable{
			{name: "MANPAGER", holds: commandText, option: "", file: "", trusted: false},
			{name: "PAGER", holds: commandText, option: "", file: "", trusted: false},
			{name: "BROWSER", holds: commandText, option: "", file: "", trusted: false},
			{name: "LESSOPEN", holds: commandText, option: "", file: "", trusted: false},
			{name: "MANOPT", holds: optionWords, option: "", file: "", trusted: false},
		}
	case "mvn", "mvnw":
		return []variable{
			{name: "MAVEN_ARGS", holds: optionWords, option: "", file: "", trusted: false},
		}
	case "npm", "npx":
		return []variable{
			{name: "npm_config_registry", holds: optionValue, option: "--registry", file: "", trusted: true},
			{name: "NPM_CONFIG_REGISTRY", holds: optionValue, option: "--registry", file: "", trusted: true},
			{name: "npm_config_ignore_scripts", holds: optionValue, option: "--ignore-scripts", file: "", trusted: true},
			{name: "NPM_CONFIG_IGNORE_SCRIPTS", holds: optionValue, option: "--ignore-scripts", file: "", trusted: true},
			{name: "pnpm_config_ignore_scripts", holds: optionValue, option: "--ignore-scripts", file: "", trusted: true},
			{name: "PNPM_CONFIG_IGNORE_SCRIPTS", holds: optionValue, option: "--ignore-scripts", file: "", trusted: true},
			{name: "YARN_IGNORE_SCRIPTS", holds: optionValue, option: "--ignore-scripts", file: "", trusted: true},
			{name: "npm_config_min_release_age", holds: optionValue, option: "--min-release-age", file: "", trusted: true},
			{name: "NPM_CONFIG_MIN_RELEASE_AGE", holds: optionValue, option: "--min-release-age", file: "", trusted: true},
			{name: "NODE_OPTIONS", holds: nodeOptions, option: "", file: "", trusted: false},
			{name: "npm_config_node_options", holds: nodeOptions, option: "", file: "", trusted: false},
			{name: "npm_config_script_shell", holds: commandText, option: "", file: "", trusted: false},
		}
	case "parallel":
		return []variable{
			{name: "PARALLEL", holds: optionWords, option: "", file: "", trusted: false},
		}
	case "pip", "pip3":
		return []variable{
			{name: "PIP_INDEX_URL", holds: optionValue, option: "--index-url", file: "", trusted: true},
			{name: "PIP_EXTRA_INDEX_URL", holds: optionValue, option: "--index-url", file: "", trusted: true},
			{name: "PIP_FIND_LINKS", holds: optionValue, option: "--index-url", file: "", trusted: true},
		}
	case "pnpm", "pnpx":
		return []variable{
			{name: "npm_config_registry", holds: optionValue, option: "--registry", file: "", trusted: true},
			{name: "NPM_CONFIG_REGISTRY", holds: optionValue, option: "--registry", file: "", trusted: true},
			{name: "npm_config_ignore_scripts", holds: optionValue, option: "--ignore-scripts", file: "", trusted: true},
			{name: "NPM_CONFIG_IGNORE_SCRIPTS", holds: optionValue, option: "--ignore-scripts", file: "", trusted: true},
			{name: "pnpm_config_ignore_scripts", holds: optionValue, option: "--ignore-scripts", file: "", trusted: true},
			{name: "PNPM_CONFIG_IGNORE_SCRIPTS", holds: optionValue, option: "--ignore-scripts", file: "", trusted: true},
			{name: "YARN_IGNORE_SCRIPTS", holds: optionValue, option: "--ignore-scripts", file: "", trusted: true},
			{name: "npm_config_minimum_release_age", holds: optionValue, option: "--minimum-release-age", file: "", trusted: true},
			{name: "NPM_CONFIG_MINIMUM_RELEASE_AGE", holds: optionValue, option: "--minimum-release-age", file: "", trusted: true},
			{name: "pnpm_config_minimum_release_age", holds: optionValue, option: "--minimum-release-age", file: "", trusted: true},
			{name: "PNPM_CONFIG_MINIMUM_RELEASE_AGE", holds: optionValue, option: "--minimum-release-age", file: "", trusted: true},
			{name: "npm_config_dangerously_allow_all_builds", holds: optionValue, option: "--dangerously-allow-all-builds", file: "", trusted: true},
			{name: "NPM_CONFIG_DANGEROUSLY_ALLOW_ALL_BUILDS", holds: optionValue, option: "--dangerously-allow-all-builds", file: "", trusted: true},
			{name: "pnpm_config_dangerously_allow_all_builds", holds: optionValue, option: "--dangerously-allow-all-builds", file: "", trusted: true},
			{name: "PNPM_CONFIG_DANGEROUSLY_ALLOW_ALL_BUILDS", holds: optionValue, option: "--dangerously-allow-all-builds", file: "", trusted: true},
			{name: "NODE_OPTIONS", holds: nodeOptions, option: "", file: "", trusted: false},
			{name: "npm_config_node_options", holds: nodeOptions, option: "", file: "", trusted: false},
			{name: "npm_config_script_shell", holds: commandText, option: "", file: "", trusted: false},
		}
	case "psql":
		return []variable{
			{name: "PSQL_PAGER", holds: commandText, option: "", file: "", trusted: false},
			{name: "PAGER", holds: commandText, option: "", file: "", trusted: false},
			{name: "PSQLRC", holds: optionValue, option: "--file", file: "", trusted: false},
		}
	case "py.test", "pytest":
		return []variable{
			{name: "PYTEST_ADDOPTS", holds: optionWords, option: "", file: "", trusted: false},
		}
	case "restic":
		return []variable{
			{name: "RESTIC_PASSWORD_COMMAND", holds: commandText, option: "", file: "", trusted: false},
		}
	case "rg":
		return []variable{
			{name: "RIPGREP_CONFIG_PATH", holds: optionsFile, option: "", file: "", trusted: false},
		}
	case "rsync":
		return []variable{
			{name: "RSYNC_RSH", holds: optionValue, option: "--rsh", file: "", trusted: false},
			{name: "RSYNC_CONNECT_PROG", holds: commandText, option: "", file: "", trusted: false},
		}
	case "scp", "sftp", "ssh", "ssh-add", "ssh-keygen":
		return []variable{
			{name: "SSH_ASKPASS", holds: commandText, option: "", file: "", trusted: false},
		}
	case "sudo", "sudoedit", "visudo":
		return []variable{
			{name: "SUDO_ASKPASS", holds: commandText, option: "", file: "", trusted: false},
			{name: "SUDO_EDITOR", holds: commandText, option: "", file: "", trusted: false},
		}
	case "svn":
		return []variable{
			{name: "SVN_SSH", holds: commandText, option: "", file: "", trusted: false},
			{name: "SVN_EDITOR", holds: commandText, option: "", file: "", trusted: false},
			{name: "VISUAL", holds: commandText, option: "", file: "", trusted: false},
			{name: "EDITOR", holds: commandText, option: "", file: "", trusted: false},
		}
	case "terraform", "terragrunt", "tofu":
		return []variable{
			{name: "TF_CLI_ARGS", holds: optionWords, option: "", file: "", trusted: false},
			{name: "TF_CLI_ARGS_*", holds: optionWords, option: "", file: "", trusted: false},
		}
	case "unxz", "xz", "xzcat":
		return []variable{
			{name: "XZ_DEFAULTS", holds: optionWords, option: "", file: "", trusted: false},
			{name: "XZ_OPT", holds: optionWords, option: "", file: "", trusted: false},
		}
	case "unzip":
		return []variable{
			{name: "UNZIP", holds: optionWords, option: "", file: "", trusted: false},
			{name: "UNZIPOPT", holds: optionWords, option: "", file: "", trusted: false},
		}
	case "uv":
		return []variable{
			{name: "UV_INDEX_URL", holds: optionValue, option: "--index-url", file: "", trusted: true},
			{name: "UV_EXTRA_INDEX_URL", holds: optionValue, option: "--index-url", file: "", trusted: true},
			{name: "UV_DEFAULT_INDEX", holds: optionValue, option: "--index-url", file: "", trusted: true},
			{name: "UV_INDEX", holds: optionValue, option: "--index-url", file: "", trusted: true},
			{name: "UV_EXCLUDE_NEWER", holds: optionValue, option: "--exclude-newer", file: "", trusted: true},
		}
	case "uvx":
		return []variable{
			{name: "UV_EXCLUDE_NEWER", holds: optionValue, option: "--exclude-newer", file: "", trusted: true},
		}
	case "wget", "wget2":
		return []variable{
			{name: "WGETRC", holds: optionsFile, option: "--execute", file: "", trusted: false},
			{name: "SYSTEM_WGETRC", holds: optionsFile, option: "--execute", file: "", trusted: false},
			{name: "HOME", holds: optionsFile, option: "--execute", file: ".wgetrc", trusted: true},
			{name: "WGET_ASKPASS", holds: commandText, option: "", file: "", trusted: false},
		}
	case "xdg-open":
		return []variable{
			{name: "BROWSER", holds: commandText, option: "", file: "", trusted: false},
		}
	case "yarn":
		return []variable{
			{name: "npm_config_registry", holds: optionValue, option: "--registry", file: "", trusted: true},
			{name: "NPM_CONFIG_REGISTRY", holds: optionValue, option: "--registry", file: "", trusted: true},
			{name: "npm_config_ignore_scripts", holds: optionValue, option: "--ignore-scripts", file: "", trusted: true},
			{name: "NPM_CONFIG_IGNORE_SCRIPTS", holds: optionValue, option: "--ignore-scripts", file: "", trusted: true},
			{name: "pnpm_config_ignore_scripts", holds: optionValue, option: "--ignore-scripts", file: "", trusted: true},
			{name: "PNPM_CONFIG_IGNORE_SCRIPTS", holds: optionValue, option: "--ignore-scripts", file: "", trusted: true},
			{name: "YARN_IGNORE_SCRIPTS", holds: optionValue, option: "--ignore-scripts", file: "", trusted: true},
			{name: "YARN_ENABLE_SCRIPTS", holds: optionValue, option: "--enable-scripts", file: "", trusted: true},
			{name: "YARN_NPM_MINIMAL_AGE_GATE", holds: optionValue, option: "--npm-minimal-age-gate", file: "", trusted: true},
			{name: "NODE_OPTIONS", holds: nodeOptions, option: "", file: "", trusted: false},
			{name: "npm_config_node_options", holds: nodeOptions, option: "", file: "", trusted: false},
			{name: "npm_config_script_shell", holds: commandText, option: "", file: "", trusted: false},
		}
	case "zip":
		return []variable{
			{name: "ZIPOPT", holds: optionWords, option: "", file: "", trusted: false},
			{name: "ZIP", holds: optionWords, option: "", file: "", trusted: false},
		}
	}
	return none
}
