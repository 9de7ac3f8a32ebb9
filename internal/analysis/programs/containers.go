package programs

import (
	"os"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/analysis/flow"
)

var containerOptions = []string{
	"-v,--volume=", "--mount=", "-w,--workdir=", "-e,--env=", "--env-file=", "--entrypoint=", "-u,--user=", "--name=",
	"-p,--publish=", "--network,--net=", "--platform=", "-l,--label=", "-h,--hostname=", "-m,--memory=", "--cpus=",
	"--restart=", "--add-host=", "--cap-add=", "--cap-drop=", "--device=", "--gpus=", "--security-opt=", "--tmpfs=",
	"--ulimit=", "--shm-size=", "--pid=", "--ipc=", "--userns=", "--pull=", "--log-driver=", "--log-opt=", "--dns=",
	"--link=", "--expose=", "--volumes-from=", "--health-cmd=", "--index=", "--detach-keys=", "--group-add=",
	"--runtime=", "--sysctl=", "-a,--attach=", "--cgroupns=", "--cgroup-parent=", "--cidfile=", "--cpu-shares=",
	"--cpuset-cpus=", "--memory-swap=", "--memory-reservation=", "--pids-limit=", "--uts=", "--ip=", "--ip6=",
	"--mac-address=", "--network-alias=", "--dns-search=", "--dns-option=", "--domainname=", "--label-file=",
	"--annotation=", "--pod=", "--stop-signal=", "--stop-timeout=", "--health-interval=", "--health-timeout=",
	"--health-retries=", "--health-start-period=", "--storage-opt=", "--volume-driver=", "--device-cgroup-rule=",
	"--oom-score-adj=", "--isolation=", "--secret=", "--arch=", "--os=",
}

func docker(c *call) {
	if strings.HasSuffix(c.name, "-compose") {
		c.start(slices.Concat([]flow.Value{flow.Literal("docker"), flow.Literal("compose")}, c.args))
		return
	}
	global := c.parse(plain("-H,--host=", "-c,--context=", "--config=", "-l,--log-level=").untilOperand())
	if host := orElse(global.value("--host"), c.shell.Assigned("DOCKER_HOST").Text); host.Text != "" &&
		!strings.HasPrefix(host.Text, "unix:") {
		c.overSSH(&arguments{}, host, true, c.args...)
	}
	c.described = global
	inCompose := global.operand(0) == "compose"
	words := global.operands
	if among(global.operand(0), "container", "compose") {
		group := plain("-f,--file=", "-p,--project-name=", "--profile=", "--env-file=", "--project-directory=").untilOperand().parse(words[1:])
		words = group.operands
		c.findings.Give("project", group.values("--project-name")...)
		if inCompose && among(group.operand(0), "up", "run", "create") {
			c.checkComposeFiles(group)
		}
	}
	// Compose names services, which are called the same in each project.
	kind := "container"
	if inCompose {
		kind = "service"
	}
	switch verb := at(words, 0).Text; verb {
	case "service", "volume":
		a := plain(containerOptions...).and("-o,--opt=", "--mount-add,--mount=", "--driver=", "--image=", "--replicas=").parse(words[1:])
		c.checkConfinement(a)
		c.findings.Give(verb, append(from(a.operands, 1), a.values("--name")...)...)
		c.printUnknown()
	case "create":
		a := plain(containerOptions...).untilOperand().parse(words[1:])
		c.checkConfinement(a)
		c.findings.Give(kind, a.values("--name")...)
		c.printUnknown()
	case "run", "exec":
		a := plain(containerOptions...).untilOperand().parse(words[1:])
		// What "compose run" starts has the service's volumes, so it is not disposable.
		isNew := verb == "run" && !inCompose
		if isNew {
			c.findings.Give(kind, a.values("--name")...)
		} else {
			c.findings.Give(kind, at(a.operands, 0))
		}
		c.runInContainer(a, isNew)
	case "rm", "remove", "start", "stop", "restart", "kill", "pause", "unpause", "logs", "inspect":
		a := plain("-t,--time,--timeout=", "-s,--signal=", "-n,--tail=", "--since=", "--format=").parse(words[1:])
		c.findings.Give(kind, a.operands...)
		isState := func(pattern string) bool { return among(strings.ToLower(pattern), "exited", "up", "created", "dead") }
		if among(verb, "rm", "remove") && !inCompose && (a.has("-a", "--all") || c.isGivenAll(listsContainers, isState)) {
			c.run.Facts.Add(event.Sweeping)
		}
		c.printUnknown()
	case "cp":
		c.copyWithContainer(plain().parse(words[1:]))
	default:
		c.printUnknown()
	}
}

func (c *call) runInContainer(a *arguments, disposable bool) {
	c.checkConfinement(a)
	machine := effects.Machine{Disposable: disposable}
	for _, volume := range a.values("--volume", "--mount") {
		if mount, ok := c.bindMount(volume.Text); ok {
			machine.Mounts = append(machine.Mounts, mount)
		} else if strings.ContainsAny(volume.Text, ":=") {
			machine.Disposable = false // a named volume outlives the container
		}
	}
	command := from(a.operands, 1)
	if entrypoint := a.value("--entrypoint"); entrypoint.Text != "" {
		command = slices.Concat([]flow.Value{entrypoint}, command)
	}
	// The image of a single tool starts that tool.
	if image, _, _ := strings.Cut(programName(a.operand(0)), ":"); disposable &&
		among(image, "terraform", "kubectl", "helm", "aws-cli", "curl") && at(command, 0).Text != image {
		command = slices.Concat([]flow.Value{flow.Literal(strings.TrimSuffix(image, "-cli"))}, command)
	}
	if c.Stdin.Text == "" && (a.has("-d", "--detach") || !a.has("-i", "--interactive") && disposable) {
		c.Stdin.File = os.DevNull
	}
	if len(command) == 0 && a.has("-i", "--interactive") { // the image's own command is most often a prompt
		c.awaitsTyping()
	}
	var files []effects.EnvFile
	for _, file := range a.values("--env-file") {
		files = slices.Insert(files, 0, effects.EnvFile{Path: c.Site.Abs(file.Text)})
	}
	c.Site = c.Site.InContainer(machine, a.value("--workdir").Text)
	c.Site.EnvFiles = files
	if len(command) == 0 {
		c.printUnknown()
		return
	}
	p := c.child(command...)
	for _, setting := range a.values("--env") {
		if name, value, assigns := strings.Cut(setting.Text, "="); assigns {
			p.Env = append(p.Env, Assignment{name, setting.With(value)})
		}
	}
	c.shell.Start(p)
}

func (c *call) bindMount(text string) (effects.Mount, bool) {
	outside, inside, _ := strings.Cut(text, ":")
	inside, _, _ = strings.Cut(inside, ":")
	for field := range strings.SplitSeq(text, ",") {
		switch key, value, _ := strings.Cut(field, "="); key {
		case "source", "src":
			outside = value
		case "target", "dst", "destination":
			inside = value
		}
	}
	if rest, ok := strings.CutPrefix(outside, "~"); ok {
		outside = c.rec.Places.Home + rest
	}
	isPath := strings.HasPrefix(outside, "/") || strings.HasPrefix(outside, ".") || strings.HasPrefix(outside, flow.Hole)
	return effects.Mount{Outside: c.Site.Abs(outside), Inside: strings.TrimSuffix(inside, "/")}, isPath && inside != ""
}

func (c *call) copyWithContainer(a *arguments) {
	source, destination := at(a.operands, 0), at(a.operands, 1)
	if !isRemoteFile(source) {
		c.packed([]flow.Value{source}, nil).From.Mark(event.Copied)
		if container, name, isRemote := strings.Cut(destination.Text, ":"); isRemote {
			c.findings.Give("container", destination.With(container))
			c.upload(c.Site.InContainer(effects.Machine{}, ""), []flow.Value{source}, name)
		}
		return
	}
	container, name, _ := strings.Cut(source.Text, ":")
	c.findings.Give("container", source.With(container))
	content := c.rec.Read(c.Site.InContainer(effects.Machine{}, ""), flow.Literal(name), effects.Reach{})
	if c.isFolder(destination) {
		destination = destination.With(destination.Text + "/" + name[strings.LastIndexByte(name, '/')+1:])
	}
	c.save(destination, content)
}
