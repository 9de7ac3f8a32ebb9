package process

// GatherCode has nothing to ask of macOS.
func GatherCode() {}
