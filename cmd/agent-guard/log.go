package main

import "github.com/spf13/cobra"

func historyCommands() []*cobra.Command { return nil }
