// Command agent-guard judges what a coding agent is about to do.
package main

func main() {}
