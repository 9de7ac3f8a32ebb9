package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"agent-guard/internal/session/quarantine"
	"agent-guard/rules/manifest"
)

type promptInput struct {
	Template  string                     `json:"template"`
	Variables map[string]json.RawMessage `json:"variables"`
}

type promptAnswer struct {
	mark
	Template string `json:"template"`
	Prompt   string `json:"prompt"`
}

func (r *request) prompt(_ context.Context, in promptInput) (answer, error) {
	if err := r.require(manifest.SeePrompt, r.Self); err != nil {
		return nil, err
	}
	if !r.mayStart(r.Self, in.Template) && manifest.Loose(in.Template) != manifest.Loose(r.Self.Type) {
		return nil, refuse(notGranted, "An agent gets only its own template and those of the types that it may start.")
	}
	m, err := r.templateOf(in.Template)
	if err != nil {
		return nil, err
	}
	if in.Variables == nil {
		in.Variables = map[string]json.RawMessage{}
	}
	if err := r.validate(m, in.Variables); err != nil {
		return nil, err
	}
	filled, err := fill(m.Prompt, in.Variables)
	if err != nil {
		return nil, err
	}
	length := utf8.RuneCountInString(filled)
	if most, limited := r.Policy.Manifests(m.Name, r.Self.Depth()+1).Limit(manifest.PromptLength); limited && length > most {
		key := manifest.PromptLength.Key()
		return nil, refusal{overLimit, key, fmt.Sprintf("The prompt would have %d characters, and %s is %d.", length, key, most)}
	}
	out := &promptAnswer{mark: guardMark("policy"), Template: r.Plain(m.Name), Prompt: r.mask(filled)}
	if len(in.Variables) > 0 {
		out.mark = wordsMark("policy, and the caller's variables", r.Self.Labels)
	}
	return out, nil
}

// templateOf returns the manifest as it is written, since its schema is found from its own file.
func (r *request) templateOf(template string) (*manifest.Manifest, error) {
	if m := r.Policy.Template(template); m != nil {
		return m, nil
	}
	if slices.ContainsFunc(r.Policy.EveryManifest(), func(m manifest.Manifest) bool { return isFor(&m, template) && m.Prompt != "" }) {
		return nil, refuse(notGranted,
			"That template is in the project's policy, whose words are not shown until a person has run: agent-guard trust")
	}
	return nil, refuse(notFound, "No manifest of that name has a prompt.")
}

// validate holds the variables to the manifest's schema. Without one, only to the caps on size.
func (r *request) validate(m *manifest.Manifest, variables map[string]json.RawMessage) error {
	schema, err := quarantine.Parse([]byte(`{"additionalProperties":{"type":["string","number","boolean"]}}`))
	if m.Variables != "" {
		schema, err = quarantine.Load(quarantine.Places(m.Variables, m.File, r.Event.Project, r.Home))
	}
	if err != nil { // its message may quote the file, which nobody has had to accept
		return refuse(unavailable, "The schema of the variables, %s, is missing or is not a usable JSON Schema.", m.Variables)
	}
	if _, err := schema.Check(encode(variables), quarantine.DefaultCaps()); err != nil {
		return refuse(badInput, "The object under variables is refused: %v. The template takes: %s.", err, listed(placeholders(m.Prompt)))
	}
	return nil
}

var placeholder = regexp.MustCompile(`\{\{\s*([\pL_][\pL\pN_-]*)\s*\}\}`)

func placeholders(template string) []string {
	var names []string
	for _, match := range placeholder.FindAllStringSubmatch(template, -1) {
		if !slices.Contains(names, match[1]) {
			names = append(names, match[1])
		}
	}
	return names
}

func listed(names []string) string {
	if names == nil {
		return "no variables"
	}
	return strings.Join(names, ", ")
}

// fill makes one pass, so that a value is never read as a template. One that is not a string goes in as JSON.
func fill(template string, variables map[string]json.RawMessage) (string, error) {
	names := placeholders(template)
	for _, name := range names {
		if variables[name] == nil {
			return "", refuse(badInput, "The variable %s is missing. The template takes: %s.", name, listed(names))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		if !slices.Contains(names, name) {
			return "", refuse(badInput, "The template has no variable %q. It takes: %s.", name, listed(names))
		}
	}
	return placeholder.ReplaceAllStringFunc(template, func(match string) string {
		value := variables[placeholder.FindStringSubmatch(match)[1]]
		if text := ""; value[0] == '"' && json.Unmarshal(value, &text) == nil {
			return text
		}
		return encode(value)
	}), nil
}
