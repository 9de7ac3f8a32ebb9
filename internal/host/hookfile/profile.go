package hookfile

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// Settings returns the JSON of a file of settings, which is empty if there is no such file.
// A device profile's property list is converted by macOS's own tool, which knows each of its encodings.
func Settings(path string) (string, error) {
	text, exists, err := read(path)
	if !exists || filepath.Ext(path) != ".plist" {
		return text, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), TimeoutSeconds*time.Second)
	defer cancel()
	convert := exec.CommandContext(ctx, "/usr/bin/plutil", "-convert", "json", "-o", "-", "-")
	convert.Stdin = strings.NewReader(text)
	converted, err := convert.Output()
	if err != nil {
		return "", fmt.Errorf("plutil cannot convert %s: %w", path, err)
	}
	return string(converted), nil
}
