package programs

import (
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/analysis/flow"
)

// These programs take any word as an option's value, even --help, so each option that has one must be listed.
var kubectlOptions = []string{
	"-n,--namespace=", "--context=", "--kubeconfig=", "--cluster=", "--user=", "-s,--server=", "--token=",
	"-c,--container=", "-o,--output=", "-f,--filename=", "-k,--kustomize=", "-l,--selector=", "--image=", "--as=",
	"--dry-run=?", "-A,--all-namespaces", "-h,--help", "--template=", "--grace-period=", "--timeout=", "--as-group=",
	"--as-uid=", "--as-user-extra=", "--cache-dir=", "--certificate-authority=", "--client-certificate=",
	"--client-key=", "--kuberc=", "--log-flush-frequency=", "--password=", "--username=", "--profile=",
	"--profile-output=", "--request-timeout=", "--tls-server-name=", "-v,--v=", "--vmodule=", "--field-selector=",
	"--field-manager=", "--pod-selector=", "--chunk-size=", "--subresource=", "--skip-wait-for-delete-timeout=",
	"--prune-allowlist=", "--applyset=", "--overrides=", "--loglevel=",
}

var helmOptions = []string{
	"-n,--namespace=", "--kube-context=", "--kubeconfig=", "--kube-apiserver=", "--kube-as-user=", "--kube-as-group=",
	"--kube-ca-file=", "--kube-tls-server-name=", "--kube-token=", "--burst-limit=", "--qps=", "--registry-config=",
	"--repository-cache=", "--repository-config=", "--description=", "--cascade=", "--timeout=", "-h,--help",
	"-f,--values=", "--set=", "--set-string=", "--set-file=", "--set-json=", "--version=", "--repo=", "-o,--output=", "--history-max=",
}

func kubectl(c *call) {
	a := c.parse(plain(kubectlOptions...))
	c.describe(nil, a)
	if server := a.value("--server"); server.Text != "" {
		c.connect(effects.Request{Target: server, Upload: true, Body: []flow.Value{c.Stdin}, Login: a.values("--token")})
	}
	if a.has("--dry-run") && isDryRunMode(a.value("--dry-run").Text) {
		c.run.Facts.Add(event.DryRun)
	}
	verb := a.operand(0)
	if among(verb, "run", "debug") && entersNode(a) {
		c.run.Facts.Add(event.HostAccess)
	}
	switch {
	case among(verb, "exec", "run", "debug") && a.dashes >= 0:
		c.Site = c.Site.InContainer(effects.Machine{Disposable: verb == "run"}, "")
		c.start(a.operands[a.dashes:])
	case verb == "exec":
		c.Site = c.Site.InContainer(effects.Machine{}, "")
		c.start(from(a.operands, 2))
	case verb == "cp":
		c.copyWithContainer(&arguments{operands: a.operands[1:]})
	default:
		// Deleting a pod by its name is how one is restarted.
		if verb == "delete" && among(a.operand(1), "pod", "pods", "po") && len(a.operands) == 3 && a.operands[2].Known() {
			c.run.Facts.Add(event.OnePod)
		}
		c.printUnknown()
	}
}

func isDryRunMode(mode string) bool {
	return slices.Contains([]string{"", "client", "server", "true"}, mode)
}

// entersNode reports whether a pod that is started by hand gets the rights of the machine beneath it.
func entersNode(a *arguments) bool {
	overrides := strings.ReplaceAll(a.value("--overrides").Text, " ", "")
	kind, _, _ := strings.Cut(a.operand(1), "/")
	return a.operand(0) == "debug" && among(kind, "node", "nodes", "no") || a.has("--privileged") ||
		a.value("--profile").Text == "sysadmin" ||
		strings.Contains(overrides, `"privileged":true`) || strings.Contains(overrides, `"hostPID":true`) ||
		strings.Contains(overrides, `"hostPath"`)
}

func helm(c *call) {
	c.describe(nil, c.parse(plain(helmOptions...)))
	unknownProgram(c)
}

func kubectlAlias(c *call) { c.start(slices.Concat([]flow.Value{flow.Literal("kubectl")}, c.args)) }

// kubie covers "kubie exec CONTEXT NAMESPACE COMMAND", which gives the command a kubeconfig of its own.
func kubie(c *call) {
	if at(c.args, 0).Text != "exec" {
		unknownProgram(c)
		return
	}
	p := c.child(plain().untilOperand().parse(from(c.args, len([]string{"exec", "CONTEXT", "NAMESPACE"}))).operands...)
	p.Env = []Assignment{{Name: "KUBECONFIG", Value: flow.Unknown()}}
	c.shell.Start(p)
}
