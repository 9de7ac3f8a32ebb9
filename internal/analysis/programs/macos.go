package programs

import (
	"path"
	"slices"
	"strings"

	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/text/contains"
)

// open starts a script in a terminal, or an application. Other files go to a program that only shows them.
func open(c *call) {
	downloader(c)
	words, passed := c.args, []flow.Value(nil)
	if i := indexOf(words, "--args"); i >= 0 {
		words, passed = words[:i], words[i+1:]
	}
	a := plain("-a,-b=", "-u,--url=", "-s=", "--env=", "--arch=", "-i,--stdin=", "-o,--stdout=", "--stderr=",
		"-e,-t,-R,--reveal").parse(words)
	if a.has("--reveal") {
		return
	}
	application := a.value("-b")
	inTerminal := isTerminal(application.Text)
	if i := indexOf(passed, "-e", "--"); inTerminal && i >= 0 {
		c.inTerminal().start(passed[i+1:])
	}
	for _, word := range slices.Concat(a.operands, a.values("--url"), []flow.Value{application}) {
		word.Text = strings.TrimPrefix(word.Text, "file://")
		for _, file := range c.rec.Glob(c.Site, word) {
			if !strings.Contains(file.Text, "://") && file.Text != "" {
				c.openFile(file.With(path.Clean(c.Site.Abs(file.Text))), application.Text, passed)
			}
		}
	}
}

func (c *call) openFile(file flow.Value, application string, passed []flow.Value) {
	ending := strings.ToLower(path.Ext(file.Text))
	switch {
	case ending == ".app" && !isInstalled(file.Text):
		program := strings.TrimSuffix(path.Base(file.Text), path.Ext(file.Text))
		c.start(slices.Concat([]flow.Value{file.With(file.Text + "/Contents/MacOS/" + program)}, passed))
	case application != "" && !isTerminal(application), c.isFolder(file):
	case ending == ".command", ending == ".tool", application != "" && c.isFile(file):
		c.inTerminal().start([]flow.Value{file})
	case ending == "" && c.isFile(file) && !isDocument(c.rec.Peek(c.Site, file.Text)):
		c.inTerminal().start([]flow.Value{file})
	}
}

// isDocument tells a file such as LICENSE from a program. What is not known yet may be either.
func isDocument(content string) bool {
	return content != flow.Hole && !strings.HasPrefix(content, "#!")
}

func isTerminal(application string) bool {
	return contains.Any(programName(strings.TrimRight(application, "/")), "terminal", "iterm", "warp", "ghostty", "kitty",
		"alacritty", "wezterm")
}

// inTerminal is this program as the starter of a new window, whose shell begins in the home folder.
func (c *call) inTerminal() *call {
	window := *c
	window.Site.Dir, window.Stdin = c.rec.Places.Home, flow.Unknown()
	return &window
}

func launchctl(c *call) {
	switch at(c.args, 0).Text {
	case "asuser", "bsexec":
		c.start(from(c.args, 2))
	case "submit":
		a := plain("-l=", "-p=", "-o=", "-e=").untilOperand().parse(c.args[1:])
		command := a.operands
		if a.has("-p") { // the first word is then only the name that the program sees
			command = slices.Concat([]flow.Value{a.value("-p")}, from(command, 1))
		}
		job := *c
		job.Site.Dir = "/"
		if a.has("-o") {
			job.Stdout = c.open(a.value("-o"))
		}
		if a.has("-e") {
			job.Stderr = c.open(a.value("-e"))
		}
		job.start(command)
	default:
		unknownProgram(c)
	}
}

// nscurl has no manual. So any option that speaks of sending makes an upload, and any file that is named may be its body.
func nscurl(c *call) {
	a := c.parse(oneDash("-o,--output=", "-dir,--download-directory=", "-dl,-ld,--large-download,--download",
		"-D,--dump-header=", "-H,--header=", "-u,--user=", "-A,--user-agent=", "-X,-m,-M,--request,--method=",
		"-T,-ul,--upload-file,--upload=", "-d,--data=", "-h,--help"))
	if a.has("--help") {
		return
	}
	request := effects.Request{Login: a.values("--user"), Body: a.values("--user-agent", "--data")}
	request.Upload = changes(a.value("--method")) || slices.ContainsFunc(a.options, func(o option) bool {
		return contains.Any(o.name, "upload", "data", "post", "put", "payload", "body") && o.name != "--output"
	})
	c.addHeaders(&request, a.values("--header"))
	var urls []flow.Value
	hasURL := slices.ContainsFunc(c.args, func(word flow.Value) bool { return strings.Contains(word.Text, "://") })
	for _, word := range slices.Concat(a.operands, a.values("--upload", "--data")) {
		switch file := word.With(strings.TrimPrefix(word.Text, "@")); {
		case strings.Contains(word.Text, "://"):
			urls = append(urls, word)
		case c.isFile(file) || request.Upload && (hasURL || !slices.Contains(a.operands, word)):
			request.Body = append(request.Body, word, c.read(file))
		case !hasURL || !word.Known():
			urls = append(urls, word)
		}
	}
	if request.Upload {
		request.Body = append(request.Body, c.Stdin)
	}
	for _, url := range urls {
		output := a.value("--output")
		if output.Text == "" && a.has("--download", "--download-directory") {
			output = flow.Literal(path.Join(a.value("--download-directory").Text, remoteName(url).Text))
		}
		c.save(output, c.request(request, url, nil))
	}
	for _, file := range a.values("--dump-header") {
		c.save(file, flow.Unknown())
	}
}

// ditto copies the content of a folder, not the folder itself. It also packs and unpacks.
func ditto(c *call) {
	a := c.parse(plain("-c", "-x", "--arch=", "--bom=", "--zlibCompressionLevel=", "--keepBinariesList=", "--keepBinariesPattern="))
	c.describe(nil, a)
	sources, destination := splitDestination(a)
	switch {
	case a.has("-c"):
		c.save(destination, c.packed(sources, nil))
	case a.has("-x"):
		for _, archive := range sources {
			c.rec.Extract(c.Site, destination, c.read(archive), 0)
		}
	default:
		for _, source := range sources {
			c.rec.Transfer(c.Site, effects.Transfer{
				Sources: []flow.Value{source}, Destination: destination, Reach: effects.Reach{Tree: true},
				Onto: c.isFolder(source), Into: len(sources) > 1,
			})
		}
	}
}
