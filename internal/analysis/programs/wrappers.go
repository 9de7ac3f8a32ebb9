package programs

import (
	"slices"
	"strings"

	"agent-guard/internal/analysis/flow"
)

// A wrapper starts the command that follows its own options.
type wrapper struct {
	options string
	// own is the number of operands that come before the command.
	own int
}

func wrapperNamed(name string) (wrapper, bool) {
	switch name {
	case "sudo", "doas", "run0", "pkexec":
		return wrapper{options: "-u,--user= -g,--group= -h,--host= -p,--prompt= -C= -D,--chdir= -R= -T= -U= -r= -t= -s,-i,--login,--shell -l,-v,--list -e,--edit"}, true
	case "timeout", "gtimeout":
		return wrapper{options: "-k,--kill-after= -s,--signal=", own: 1}, true
	case "nice":
		return wrapper{options: "-n,--adjustment="}, true
	case "ionice":
		return wrapper{options: "-c,--class= -n,--classdata="}, true
	case "stdbuf":
		return wrapper{options: "-i,--input= -o,--output= -e,--error="}, true
	case "time", "gtime":
		return wrapper{options: "-f,--format= -o,--output="}, true
	case "strace", "ltrace":
		return wrapper{options: "-e= -o= -p= -s= -E= -u= -P="}, true
	case "caffeinate":
		return wrapper{options: "-t= -w="}, true
	case "sandbox-exec":
		return wrapper{options: "-f= -n= -p= -D="}, true
	case "taskpolicy":
		return wrapper{options: "-c= -d= -g= -t= -l= -p= -S="}, true
	case "xcrun":
		return wrapper{options: "-sdk,--sdk= -toolchain,--toolchain= -f,-find,--find,--list"}, true
	case "lockf":
		return wrapper{options: "-t=", own: 1}, true
	case "arch":
		return wrapper{options: "-arch= -d= -e= -x86_64 -x86_64h -arm64 -arm64e -i386"}, true
	case "sshpass":
		return wrapper{options: "-p= -f= -d= -P="}, true
	case "xvfb-run":
		return wrapper{options: "-s,--server-args= -n,--server-num= -f= -e= -w="}, true
	case "dotenv", "env-cmd":
		return wrapper{options: "-e= -f,--file= -v= -c=?"}, true
	case "systemd-run", "unshare", "nsenter", "setpriv", "prlimit", "firejail":
		return wrapper{options: "-u,--unit= -p=? --property= -t,--target= --reuid= --regid= --on-calendar= --on-active="}, true
	case "exec", "wsl":
		return wrapper{options: "-a= -d="}, true
	case "watchexec":
		return wrapper{options: "-e,--exts= -w,--watch= -i,--ignore= -f,--filter="}, true
	case "chroot", "taskset", "chrt", "gosu", "su-exec", "faketime", "setarch":
		return wrapper{own: 1}, true
	case "nohup", "setsid", "busybox", "toybox", "coreutils", "command", "builtin", "unbuffer", "chronic", "ifne", "noglob", "nocorrect",
		"valgrind", "fakeroot", "proxychains", "proxychains4", "torsocks", "rlwrap", "cross-env", "shx", "corepack", "entr",
		"tini", "dumb-init", "eatmydata", "winpty", "numactl", "sem", "microk8s", "k3s", "sail", "ddev", "lando":
		return wrapper{}, true
	}
	return wrapper{}, false
}

func runWrapped(c *call) {
	w, _ := wrapperNamed(c.name)
	a := c.parse(gnu(w.options).untilOperand())
	c.describe(a.operands[:min(1, len(a.operands))], &arguments{options: a.options})
	c.chdir(a.value("--chdir"))
	command := from(a.operands, w.own)
	if at(command, 0).Text == "--" || c.name == "dotenv" && at(command, 0).Text == "run" {
		command = command[1:]
	}
	if c.name == "arch" {
		command = slices.Concat(a.values("-e"), command)
	}
	switch {
	case a.has("--list"):
	case a.has("--edit"):
		c.editInPlace(command)
	case a.has("--shell") && len(command) == 0:
		c.start([]flow.Value{flow.Literal("sh")})
	case a.has("--shell") && len(command) == 1:
		c.interpret(command[0])
	default:
		c.startWithAssignments(command)
	}
}

// startWithAssignments starts a command that may begin with NAME=value words.
func (c *call) startWithAssignments(words []flow.Value) {
	p := c.child()
	for ; len(words) > 0; words = words[1:] {
		name, value, assigns := strings.Cut(words[0].Text, "=")
		if assigns && !strings.Contains(name, "/") {
			p.Env = append(p.Env, Assignment{name, words[0].With(value)})
		} else if c.name != "env" || words[0].Text != flow.Hole || len(words) == 1 { // as in env $(cat .env) command
			break
		}
	}
	p.Argv = words
	if len(words) > 0 {
		c.shell.Start(p)
	} else if c.name == "env" {
		c.printEnvironment()
	}
}

func env(c *call) {
	c.name = "env"
	g := gnu("-i,--ignore-environment -u,--unset= -C,--chdir= -S,--split-string= -P= -a,--argv0= --help --version").untilOperand()
	a := c.parse(g)
	c.chdir(a.value("--chdir"))
	words := a.operands
	if split := slices.IndexFunc(a.options, func(o option) bool { return o.name == "--split-string" }); split >= 0 {
		// What follows the string belongs to the command in it.
		var later []flow.Value
		for _, o := range a.options[split+1:] {
			later = append(later, flow.Literal(o.written))
		}
		words = append(later, words...)
	}
	if at(words, 0).Text == "-" {
		words = words[1:]
	}
	switch split := a.value("--split-string"); {
	case a.has("--help --version"), a.has("--ignore-environment") && len(words) == 0:
	case split.Text != "":
		c.start(slices.Concat(c.Argv[:1], splitQuoted(split), words))
	default:
		c.startWithAssignments(words)
	}
}

// commandInOption covers programs that give the value of an option to a shell.
func commandInOption(c *call) {
	g := plain("-c,--run,--command= -u,--user= -s,--shell= -g= -w,--timeout= -E=")
	switch c.name {
	case "flock", "script":
		g = plain("-c,--command= -w,--timeout= -E= -T= -t=?").untilOperand()
	case "nodemon":
		g = plain("-x,--exec,--command=")
	case "ansible":
		g = plain("-a,--args,--command= -m,--module-name= -i= -u= -e= -l=")
	}
	a := c.parse(g)
	if among(c.name, "ansible vagrant") {
		c.moveTo(c.name)
	}
	if c.name == "script" && a.has("-t") && strings.Trim(a.operand(0), "0123456789") == "" {
		a = g.parse(from(a.operands, 1)) // on macOS -t takes a time
	}
	rest := from(a.operands, 1)
	switch {
	case !among(a.value("--module-name").Text, " shell command raw"):
	case a.has("--command"):
		c.interpret(a.value("--command"))
	case among(at(rest, 0).Text, "-c --command"):
		c.interpret(at(rest, 1))
	case c.name == "flock" || c.name == "script":
		c.start(rest)
	case c.name == "runuser" && a.has("--user"):
		c.start(a.operands)
	case c.name == "sg":
		c.interpret(at(rest, 0))
	case c.name == "su":
		c.interpret(c.Stdin)
	}
}

// commandsAsText covers programs whose operands or input are shell commands.
func commandsAsText(c *call) {
	switch c.name {
	case "watch":
		a := c.parse(gnu("-n,--interval= -d,--differences=? -q,--equexit= -x,--exec").untilOperand())
		// watch joins its words for a shell. People often mean them as quoted, so both are judged.
		if len(a.operands) > 1 {
			c.start(a.operands)
		}
		if !a.has("--exec") {
			c.interpret(flow.Concat(a.operands, " "))
		}
	case "at", "batch":
		c.interpret(c.input(c.parse(plain("-f=")).values("-f")))
	default:
		a := c.parse(plain("-n,--names= -c= -p,-s,--setup,--cleanup,--prepare= -w,--warmup= -r,--runs= --export-json= --export-markdown="))
		commands := a.operands
		if c.name == "hyperfine" {
			commands = append(commands, a.values("--prepare")...)
		}
		for _, command := range commands {
			if manager, script, short := strings.Cut(command.Text, ":"); short && among(manager, "npm pnpm yarn bun") {
				c.runPackageScript(script, nil)
			} else {
				c.interpret(command)
			}
		}
	}
}

// multiplexer judges what tmux or screen would start or type. Keys that are no whole line may be for any program.
func multiplexer(c *call) {
	a := c.parse(plain("-S= -L= -f= -p=").untilOperand())
	if c.name == "screen" {
		if a.operand(0) == "stuff" {
			c.interpret(flow.Literal(Unescape(a.operand(1))))
		} else if !a.has("-X -r -l") {
			c.start(a.operands)
		}
		return
	}
	words := plain("-t= -s= -n= -c= -x= -y= -e= -F=").untilOperand().parse(from(a.operands, 1)).operands
	switch verb := a.operand(0); {
	case among(verb, "send send-keys"):
		if end := indexOf(words, "Enter C-m"); end > 0 && !strings.ContainsAny(flow.Concat(words[:end], "").Text, "'(") {
			c.interpret(flow.Concat(words[:end], " "))
		} else if end > 0 {
			c.start(splitQuoted(flow.Concat(words[:end], " ")))
		}
	case !among(verb, "new new-session new-window neww split-window splitw run run-shell respawn-pane"):
		c.printUnknown()
	case len(words) == 1:
		c.interpret(words[0])
	default:
		c.start(words)
	}
}
