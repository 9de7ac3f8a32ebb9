package audit

// KindNames lists what the log calls each kind of event.
func KindNames() []string {
	names := make([]string, len(kinds))
	for i, known := range kinds {
		names[i] = string(known)
	}
	return names
}
