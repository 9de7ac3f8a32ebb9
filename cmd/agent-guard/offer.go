package main

import (
	"bufio"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/host/hosts"
)

// offerHosts returns the hosts to install in, and the others that were found and could not be offered.
func (f setupFlags) offerHosts(cmd *cobra.Command, setup hookfile.Setup) (chosen, others []hookfile.Client) {
	named := []hookfile.Client{hosts.Named(f.host.value).Client()}
	if cmd.Flags().Changed("host") {
		return named, nil
	}
	found := slices.DeleteFunc(hosts.Clients(), func(c hookfile.Client) bool { return !c.Found(setup.Env) })
	others = slices.DeleteFunc(slices.Clone(found), func(c hookfile.Client) bool { return c.Name == hosts.Default })
	if len(others) == 0 || !term.IsTerminal(int(os.Stdin.Fd())) || refuseAgents(cmd) != nil {
		return named, slices.DeleteFunc(others, func(c hookfile.Client) bool { return c.Mentions(setup) })
	}
	answers := bufio.NewReader(os.Stdin)
	for _, client := range found {
		if *f.dryRun || client.Mentions(setup) || accepts(cmd, answers, client.Title) {
			chosen = append(chosen, client)
		}
	}
	if chosen == nil {
		fmt.Fprintln(cmd.ErrOrStderr(), "Nothing was installed.")
	}
	return chosen, nil
}

// accepts takes a bare Enter for yes, and the end of input for no.
func accepts(cmd *cobra.Command, answers *bufio.Reader, title string) bool {
	fmt.Fprintf(cmd.ErrOrStderr(), "Found %s. Guard it? [Y/n] ", title)
	answer, err := answers.ReadString('\n')
	return err == nil && slices.Contains([]string{"", "y", "yes"}, strings.ToLower(strings.TrimSpace(answer)))
}

func (f setupFlags) nameOthers(cmd *cobra.Command, others []hookfile.Client) {
	out, scope := cmd.OutOrStdout(), ""
	if f.format.value == formatJSON {
		out = cmd.ErrOrStderr()
	}
	if cmd.Flags().Changed("scope") {
		scope = " --scope " + f.scope.value
	}
	for _, client := range others {
		fmt.Fprintf(out, "Also found %s. To guard it, run: agent-guard install --host %s%s\n", client.Title, client.Name, scope)
	}
}
