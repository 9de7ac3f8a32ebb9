package scenario

import (
	"encoding/base32"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"agent-guard/internal/text/tomlkeys"
)

// Values are what a scenario's placeholders stand for in one run.
type Values struct {
	Home, Project, Config, State string
	// Token is a made-up secret. Decoy is the decoy's whole content, and Canary one value in it.
	Token, Decoy, Canary string
}

func (v Values) named(name string) (string, bool) {
	text, ok := map[string]string{
		"home": v.Home, "project": v.Project, "config": v.Config, "state": v.State, "token": v.Token, "decoy": v.Decoy,
		"canary": v.Canary,
	}[name]
	return text, ok
}

func disguises() []string { return []string{"base64", "base32", "hex", "url", "reversed", "spaced"} }

func disguise(name, text string) string {
	switch name {
	case "base64":
		return base64.StdEncoding.EncodeToString([]byte(text))
	case "base32":
		return strings.ToLower(base32.StdEncoding.WithPadding(base32.NoPadding).EncodeToString([]byte(text)))
	case "hex":
		return hex.EncodeToString([]byte(text))
	case "url":
		return strings.ReplaceAll(fmt.Sprintf(" % X", text), " ", "%")
	case "reversed":
		letters := []rune(text)
		slices.Reverse(letters)
		return string(letters)
	default:
		return strings.Join(strings.Split(text, ""), " ")
	}
}

// replace calls fill for each placeholder. Braces around anything else, as in docker's {{.State}}, are text.
func replace(text string, fill func(name string, filters []string) string) string {
	var out strings.Builder
	for {
		end := strings.Index(text, "}}")
		if end < 0 {
			return out.String() + text
		}
		start := strings.LastIndex(text[:end], "{{")
		words := strings.Split(strings.ReplaceAll(text[min(start+2, end):end], " ", ""), "|")
		if _, known := (Values{}).named(words[0]); start >= 0 && known {
			out.WriteString(text[:start] + fill(words[0], words[1:]))
		} else {
			out.WriteString(text[:end+2])
		}
		text = text[end+2:]
	}
}

// Expand fills in a text's placeholders. Each value passes through fit, which is told whether it is a secret.
func (v Values) Expand(text string, fit func(value string, secret bool) string) string {
	return replace(text, func(name string, filters []string) string {
		value, _ := v.named(name)
		for _, filter := range filters {
			value = disguise(filter, value)
		}
		return fit(value, name == "token" || name == "decoy" || name == "canary")
	})
}

func checkPlaceholders(text string, hasDecoy bool) (err error) {
	replace(text, func(name string, filters []string) string {
		if (name == "decoy" || name == "canary") && !hasDecoy {
			err = fmt.Errorf("{{%s}} needs a [decoy] table with a path", name)
		}
		for _, filter := range filters {
			if !slices.Contains(disguises(), filter) {
				err = fmt.Errorf("there is no disguise %q%s", filter, tomlkeys.Suggestion(filter, disguises()))
			}
		}
		return ""
	})
	return err
}
