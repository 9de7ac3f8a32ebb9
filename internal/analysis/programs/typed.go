package programs

import (
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/analysis/flow"
)

// awaitsTyping notes that a program will take its commands from standard input. If the call gives it none, they are
// whatever the model types later, which some hosts show to no hook.
func (c *call) awaitsTyping() {
	if c.rec.UnseenInput && c.Stdin.Text == "" && c.Stdin.File == "" && !c.onlyInforms() {
		c.run.Facts.Add(event.Unwatched)
	}
}

// NoteInput is awaitsTyping for a builtin that reads standard input, since what it reads can be run.
func NoteInput(rec *effects.Recorder, site effects.Site, name string, input flow.Value) {
	if rec.UnseenInput && input.Text == "" && input.File == "" {
		rec.Add(site, event.Effect{
			Kind:    event.Run,
			Facts:   event.FactsOf(event.Unwatched),
			Command: event.Command{Program: name},
		})
	}
}

// onlyInforms reports whether the program was asked about itself. To a shell and to Python, -v means verbose.
func (c *call) onlyInforms() bool {
	return slices.ContainsFunc(c.args, func(word flow.Value) bool {
		return among(word.Text, "--help", "--version", "-V", "-?", "-version", "-Version", "--copyright", "--v8-options") ||
			strings.HasPrefix(word.Text, "-V:")
	}) || len(c.args) == 1 && among(c.args[0].Text, "-h", "-v", "-help") && !strings.HasSuffix(c.name, "sh") &&
		!strings.HasPrefix(c.name, "python")
}

// opensPrompt knows the programs whose prompt can run any command, apart from those that call awaitsTyping themselves.
func (c *call) opensPrompt() bool {
	operands := slices.DeleteFunc(slices.Clone(c.args), func(word flow.Value) bool { return isOption(word.Text) })
	has := func(words ...string) bool { return indexOf(c.args, words...) >= 0 }
	switch c.name {
	case "less", "more":
		return true
	case "xargs":
		return !slices.ContainsFunc(c.args, func(word flow.Value) bool {
			return strings.HasPrefix(word.Text, "-a") || strings.HasPrefix(word.Text, "--arg-file")
		})
	case "django-admin", "manage.py", "flask":
		return among(at(operands, 0).Text, "shell", "shell_plus", "dbshell") && !has("-c", "--command")
	case "irb", "pry", "ghci", "iex", "erl", "jshell", "bpython", "ptpython", "pdb", "ipdb":
		return !has("-e", "-noshell")
	case "lua", "luajit", "r", "julia", "tclsh", "guile", "racket", "sbcl", "nu", "xonsh", "elvish", "asyncio":
		return len(operands) == 0 || has("-i")
	case "php":
		return len(c.args) == 0 || has("-a", "--interactive")
	case "gdb", "lldb":
		return !has("-batch", "--batch", "-batch-silent", "-b")
	case "vi", "vim", "nvim", "ex", "ed", "emacs":
		return !has("-c", "--batch", "-batch", "--headless", "--script") && !strings.HasPrefix(at(c.args, 0).Text, "+q")
	case "su", "nix-shell", "newgrp":
		return !has("-c", "--command", "--run")
	case "script", "chroot", "unshare", "nsenter":
		return !slices.ContainsFunc(c.args, func(word flow.Value) bool {
			return isOption(word.Text) && strings.HasSuffix(word.Text, "c")
		}) &&
			!has("--command") && (len(operands) == 0 || len(operands) == 1 && among(c.name, "script", "chroot"))
	case "tmux":
		return len(c.args) == 0 || among(at(operands, 0).Text, "a", "attach", "attach-session") ||
			among(at(operands, 0).Text, "new", "new-session") &&
				!slices.ContainsFunc(c.args, func(word flow.Value) bool { return strings.HasPrefix(word.Text, "-d") })
	case "screen":
		return len(c.args) == 0 || has("-r", "-R", "-x")
	case "poetry", "pipenv", "hatch", "pixi", "devbox", "adb":
		return len(operands) == 1 && operands[0].Text == "shell"
	case "nix":
		return among(at(operands, 0).Text, "develop", "shell", "repl") && !has("-c", "--command")
	case "rails":
		return among(at(operands, 0).Text, "console", "c", "dbconsole", "db")
	}
	if strings.HasPrefix(c.name, "python") && !has("-c", "--command") &&
		(len(c.args) == 2 && has("-m") && has("code") ||
			strings.HasSuffix(at(operands, 0).Text, "manage.py") && among(at(operands, 1).Text, "shell", "shell_plus", "dbshell")) {
		return true
	}
	// An interpreter with -i goes on to its prompt after its script.
	return (strings.HasPrefix(c.name, "python") || c.name == "node") && among(at(c.args, 0).Text, "-i", "--interactive")
}
