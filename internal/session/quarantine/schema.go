// Package quarantine checks a subagent's reply against its schema, and tells data from free text.
//
// It has a validator of its own because the libraries do work whenever the process starts, which every call of
// the hook would pay for. The tests hold it to the standard's own cases, and to one of those libraries.
package quarantine

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"agent-guard/internal/sys/disk"
	"agent-guard/internal/sys/places"
	"agent-guard/internal/text/jsontree"
	"agent-guard/internal/text/textfile"
)

const maxSchemaSize = 1 << 20

// A Schema is a JSON Schema that has been read and checked.
type Schema struct {
	File string
	// Text is the schema on one line.
	Text string
	tree jsontree.Value
	// oldDraft means draft 7 or earlier, where a $ref hides the keywords beside it.
	oldDraft   bool
	patterns   map[string]*regexp.Regexp
	references references
}

// Places lists where a schema that a policy file names may be: beside that file, and then in the project.
func Places(name, policyFile, project, home string) []string {
	name = places.Expand(name, home)
	if filepath.IsAbs(name) {
		return []string{filepath.Clean(name)}
	}
	return []string{filepath.Join(filepath.Dir(policyFile), name), filepath.Join(project, name)}
}

// Load reads the first of some places that exists.
func Load(places []string) (*Schema, error) {
	for _, file := range places {
		data, err := disk.ReadFile(file, maxSchemaSize)
		if disk.IsAbsent(err) {
			continue
		} else if err != nil {
			return nil, err
		}
		s, err := Parse(data)
		if err != nil {
			return nil, fmt.Errorf("%s is not a usable JSON Schema: %w", file, err)
		}
		s.File = file
		return s, nil
	}
	return nil, errors.New("there is no schema at " + strings.Join(places, " or "))
}

// Parse reads a schema. Nothing is fetched: a reference to another document is an error.
func Parse(data []byte) (*Schema, error) {
	data = textfile.UTF8(data)
	tree, err := jsontree.Parse(data)
	if err != nil {
		return nil, err
	} else if tree.Kind != jsontree.Object {
		return nil, fmt.Errorf("it is %s, not an object", tree.Kind)
	}
	text, err := json.Marshal(json.RawMessage(data))
	if err != nil {
		return nil, err
	}
	s := &Schema{Text: string(text), tree: tree, patterns: map[string]*regexp.Regexp{}}
	s.oldDraft = strings.Contains(tree.Get("$schema").Text, "draft-0")
	if err := s.checkKeywords(tree, ""); err != nil {
		return nil, err
	}
	if s.references, err = resolveReferences(tree, s.oldDraft); err != nil {
		return nil, err
	}
	return s, nil
}
