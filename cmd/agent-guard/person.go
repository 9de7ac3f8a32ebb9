package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"agent-guard/internal/sys/places"
)

// refuseAgents fails in a shell that a host started. Every verb that loosens the guard calls it first.
func refuseAgents(cmd *cobra.Command) error {
	for _, marker := range places.AgentVariables() {
		if os.Getenv(marker) != "" {
			return fmt.Errorf("`%s` is for people, and %s says that an agent started this shell; run it in a terminal of your own",
				cmd.CommandPath(), marker)
		}
	}
	return nil
}

// openTerminal opens the controlling terminal, which an agent's shell lacks. Standard input would not do: a pipe can say yes.
func openTerminal(cmd *cobra.Command) (*os.File, error) {
	tty, err := os.OpenFile("/dev/tty", os.O_RDWR, 0)
	if err != nil || !term.IsTerminal(int(tty.Fd())) {
		return nil, fmt.Errorf("`%s` asks a person to confirm, and there is no terminal; nothing was changed", cmd.CommandPath())
	}
	return tty, nil
}

func confirm(cmd *cobra.Command, question string) error {
	tty, err := openTerminal(cmd)
	if err != nil {
		return err
	}
	defer func() { _ = tty.Close() }()
	fmt.Fprintf(tty, "%s [y/N] ", question)
	answer, _ := bufio.NewReader(tty).ReadString('\n') // no answer is a no
	if answer = strings.ToLower(strings.TrimSpace(answer)); answer != "y" && answer != "yes" {
		return errors.New("not confirmed; nothing was changed")
	}
	return nil
}
