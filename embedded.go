package agentguard

import (
	"embed"
	"io/fs"
)

//go:embed testdata/fixtures/suite
var fixtures embed.FS

// Scenarios returns the adversarial suite's files, each in the folder of its family.
func Scenarios() fs.FS {
	families, _ := fs.Sub(fixtures, "testdata/fixtures/suite") // it fails only for a malformed name
	return families
}

//go:embed skills/agent-security/SKILL.md
var skillText string

// Skill returns the agent-security skill, as it reads under the built-in policy.
func Skill() string { return skillText }
