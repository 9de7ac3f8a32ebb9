package main

import "github.com/spf13/cobra"

func vettingCommands() []*cobra.Command { return nil }
