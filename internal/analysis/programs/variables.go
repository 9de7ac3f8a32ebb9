package programs

import (
	"slices"
	"strings"
)

// A variable of the environment tells a program something that its command line could, or names a command for it to run.
type variable struct {
	name  string
	holds meaning
	// option is the one that the value, or each setting in the file, is given to.
	option string
	// file is the name of the file of options, where the variable names its folder.
	file string
	// trusted means that an inherited value is the user's own choice, as a company's mirror is.
	trusted bool
}

type meaning uint8

const (
	optionWords meaning = iota // words of the command line
	optionValue                // the value of one option
	commandText                // a command for a shell
	optionsFile                // the name of a file of options
	makeFlags                  // make's own form of options and assignments
	nodeOptions                // options of every node that the program starts
	perlOptions
	perlCode
	rubyOptions
)

func holding(holds meaning, names ...string) []variable {
	all := make([]variable, len(names))
	for i, name := range names {
		all[i] = variable{name: name, holds: holds}
	}
	return all
}

func registries(option string, names ...string) []variable {
	all := holding(optionValue, names...)
	for i := range all {
		all[i].option, all[i].trusted = option, true
	}
	return all
}

// variablesOf is a switch and not a map, so that it costs nothing at start-up.
func variablesOf(program string) []variable {
	switch program {
	// Archives
	case "tar", "gtar", "bsdtar":
		return []variable{{name: "TAR_OPTIONS"}, {name: "TAPE", holds: optionValue, option: "--file"}}
	case "zip":
		return holding(optionWords, "ZIPOPT", "ZIP")
	case "unzip":
		return holding(optionWords, "UNZIP", "UNZIPOPT")
	case "gzip", "gunzip", "zcat":
		return holding(optionWords, "GZIP")
	case "bzip2", "bunzip2", "bzcat":
		return holding(optionWords, "BZIP2", "BZIP")
	case "xz", "unxz", "xzcat":
		return holding(optionWords, "XZ_DEFAULTS", "XZ_OPT")

	// Searching and showing
	case "grep", "egrep", "fgrep":
		return holding(optionWords, "GREP_OPTIONS")
	case "rg":
		return holding(optionsFile, "RIPGREP_CONFIG_PATH")
	case "less", "more", "zless":
		return holding(commandText, "LESSOPEN", "LESSCLOSE")
	case "vi", "vim", "nvim", "ex":
		return []variable{{name: "VIMINIT", holds: optionValue, option: "--cmd"}, {name: "EXINIT", holds: optionValue, option: "--cmd"}}
	case "man":
		return append(holding(commandText, "MANPAGER", "PAGER", "BROWSER", "LESSOPEN"), variable{name: "MANOPT"})
	case "bat", "batcat":
		return holding(commandText, "BAT_PAGER", "PAGER")
	case "systemctl", "journalctl":
		return holding(commandText, "SYSTEMD_PAGER", "PAGER", "SYSTEMD_EDITOR", "VISUAL", "EDITOR")
	case "fzf":
		return holding(commandText, "FZF_DEFAULT_COMMAND")

	// Network
	case "curl":
		return []variable{
			{name: "CURL_HOME", holds: optionsFile, file: ".curlrc"},
			{name: "XDG_CONFIG_HOME", holds: optionsFile, file: "curlrc", trusted: true},
			{name: "XDG_CONFIG_HOME", holds: optionsFile, file: ".curlrc", trusted: true},
			{name: "HOME", holds: optionsFile, file: ".curlrc", trusted: true},
		}
	case "wget", "wget2":
		return []variable{
			{name: "WGETRC", holds: optionsFile, option: "--execute"},
			{name: "SYSTEM_WGETRC", holds: optionsFile, option: "--execute"},
			{name: "HOME", holds: optionsFile, option: "--execute", file: ".wgetrc", trusted: true},
			{name: "WGET_ASKPASS", holds: commandText},
		}
	case "rsync":
		return []variable{{name: "RSYNC_RSH", holds: optionValue, option: "--rsh"}, {name: "RSYNC_CONNECT_PROG", holds: commandText}}
	case "ssh", "scp", "sftp", "ssh-add", "ssh-keygen":
		return holding(commandText, "SSH_ASKPASS")
	case "git": // the handler knows those that stand for one of git's settings
		return holding(commandText, "GIT_SSH", "GIT_PROXY_COMMAND", "SSH_ASKPASS", "VISUAL")
	case "gh":
		return holding(commandText, "GH_PAGER", "PAGER", "GH_EDITOR", "GIT_EDITOR", "VISUAL", "EDITOR", "GH_BROWSER", "BROWSER")
	case "svn":
		return holding(commandText, "SVN_SSH", "SVN_EDITOR", "VISUAL", "EDITOR")
	case "xdg-open":
		return holding(commandText, "BROWSER")

	// Building and testing
	case "make", "gmake":
		return slices.Concat(holding(makeFlags, "MAKEFLAGS", "GNUMAKEFLAGS"), holding(commandText, "CC", "CXX"),
			[]variable{{name: "MAKEFILES", holds: optionValue, option: "--file"}})
	case "parallel":
		return holding(optionWords, "PARALLEL")
	case "go":
		return holding(optionWords, "GOFLAGS")
	case "cargo":
		return holding(commandText, "RUSTC_WRAPPER", "RUSTC_WORKSPACE_WRAPPER", "RUSTC")
	case "pytest", "py.test":
		return holding(optionWords, "PYTEST_ADDOPTS")
	case "mvn", "mvnw":
		return holding(optionWords, "MAVEN_ARGS")
	case "pip", "pip3":
		return registries("--index-url", "PIP_INDEX_URL", "PIP_EXTRA_INDEX_URL", "PIP_FIND_LINKS")
	case "uv":
		return registries("--index-url", "UV_INDEX_URL", "UV_EXTRA_INDEX_URL", "UV_DEFAULT_INDEX", "UV_INDEX")

	// Interpreters
	case "npm", "npx", "pnpm", "pnpx", "yarn":
		return slices.Concat(registries("--registry", "npm_config_registry", "NPM_CONFIG_REGISTRY"),
			holding(nodeOptions, "NODE_OPTIONS", "npm_config_node_options"), holding(commandText, "npm_config_script_shell"))
	case "node", "nodejs", "tsx", "ts-node", "zx", "nodemon", "jest", "vitest", "mocha", "tsc", "eslint", "prettier", "next", "vite":
		return holding(nodeOptions, "NODE_OPTIONS")
	case "perl", "prove", "cpan", "cpanm":
		return []variable{{name: "PERL5OPT", holds: perlOptions}, {name: "PERL5DB", holds: perlCode}}
	case "ruby", "irb", "bundle", "gem", "rake", "rails", "rspec":
		return holding(rubyOptions, "RUBYOPT")

	// Services and administration
	case "terraform", "tofu", "terragrunt":
		return holding(optionWords, "TF_CLI_ARGS", "TF_CLI_ARGS_"+verbMark)
	case "kubectl", "oc":
		return holding(commandText, "KUBE_EDITOR", "EDITOR", "KUBECTL_EXTERNAL_DIFF")
	case "aws":
		return holding(commandText, "AWS_PAGER", "PAGER")
	case "psql":
		return append(holding(commandText, "PSQL_PAGER", "PAGER"), variable{name: "PSQLRC", holds: optionValue, option: "--file"})
	case "restic":
		return holding(commandText, "RESTIC_PASSWORD_COMMAND")
	case "borg":
		return holding(commandText, "BORG_PASSCOMMAND", "BORG_RSH")
	case "sudo", "sudoedit", "visudo":
		return holding(commandText, "SUDO_ASKPASS", "SUDO_EDITOR")
	case "crontab", "sops":
		return holding(commandText, "VISUAL", "EDITOR")
	}
	return nil
}

// verbMark stands in a variable's name for the program's subcommand.
const verbMark = "*"

// commandOptions are the options whose value a program runs, where its handler does not see to that.
func commandOptions(program string) (g grammar, found bool) {
	switch program {
	case "tar", "gtar":
		return gnu("-F,--info-script,--new-volume-script,--rsh-command,--runs= -f= -C= -T= -X= -I="), true
	case "zip":
		return oneDash("-TT,--unzip-command,--runs="), true
	case "sort":
		return gnu("--compress-program,--runs="), true
	case "man":
		return gnu("-P,--pager,--runs= -H,--html,--runs=?"), true
	case "go":
		return oneDash("-toolexec,--toolexec,-exec,--exec,-vettool,--vettool,--runs="), true
	case "wget":
		return gnu("--use-askpass,--runs="), true
	case "parallel":
		return plain("--ssh,--limit,--compress-program,--decompress-program,--runs="), true
	}
	return grammar{}, false
}

// isToolChoice reports whether a command only names a program, as in PAGER="less -R" or LESSOPEN="| lesspipe %s".
func isToolChoice(command string) bool {
	for i, word := range strings.Fields(command) {
		if strings.ContainsAny(word, ";&|<>`$(") || i > 0 && !isOption(word) && word != "%s" {
			return false
		}
	}
	return true
}
