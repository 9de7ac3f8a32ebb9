// Code generated from presets/ by go generate. DO NOT EDIT.

package rules

import "agent-guard/rules/manifest"

var presets = []preset{
	{
		name:   "strict",
		digest: "29cae7348e6b3c7fc0f6339d398fe6bc7a5781eb635a3fb5fc3a4dc60d0ff722",
		layer: layer{
			unlisted: "deny",
			rules: []entry{
				{
					rule: &rule{
						conditions: conditions{
							change: []string{"**", "!/dev/**", "!~/.claude/plans/**", "!~/.claude/projects/*/memory/**"},
							when:   []string{"!in-project|temporary|remote|unknown-target"},
						},
						id:      "strict.outside",
						verdict: 3,
						reason:  "Under the strict preset, only the project and the temporary folders may be changed.",
						instead: "Write inside the project, or in a folder from mktemp -d.",
						match:   []string{"echo x > /opt/agent-guard-example/notes.txt", "cp README.md /usr/local/share/"},
						pass:    []string{"echo x > \"$(mktemp)\"", "make > /dev/null 2> /dev/stderr", "cat /etc/hosts"},
						line:    10,
					},
				},
				{
					rule: &rule{
						conditions: conditions{
							when: []string{"unsandboxed"},
						},
						id:      "strict.sandbox",
						verdict: 3,
						reason:  "Under the strict preset, no command runs outside the host's sandbox.",
						instead: "Run it in the sandbox, or say in your reply which path or host it needs.",
						match:   []string{"Bash {\"command\": \"make\", \"dangerouslyDisableSandbox\": true}"},
						pass:    []string{"make"},
						line:    21,
					},
				},
			},
			private: []string{"./**"},
			manifests: []manifest.Manifest{
				{
					Name:    "Explore",
					Inherit: true,
					Line:    36,
				},
				{
					Name:    "Plan",
					Inherit: true,
					Line:    37,
				},
				{
					Name:    "claude",
					Inherit: true,
					Line:    35,
				},
				{
					Name:    "claude-code-guide",
					Inherit: true,
					Line:    38,
				},
				{
					Name:    "cli_help",
					Inherit: true,
					Line:    49,
				},
				{
					Name:    "code-review",
					Inherit: true,
					Line:    52,
				},
				{
					Name:    "codebase_investigator",
					Inherit: true,
					Line:    48,
				},
				{
					Name:    "default",
					Inherit: true,
					Line:    43,
				},
				{
					Name:    "explorer",
					Inherit: true,
					Line:    44,
				},
				{
					Name:    "fork",
					Inherit: true,
					Line:    40,
				},
				{
					Name:    "general-purpose",
					Inherit: true,
					Line:    34,
				},
				{
					Name:    "generalist",
					Inherit: true,
					Line:    47,
				},
				{
					Name:    "statusline-setup",
					Inherit: true,
					Line:    39,
				},
				{
					Name:    "task",
					Inherit: true,
					Line:    51,
				},
				{
					Name:     "unknown",
					Declared: 256,
					Line:     32,
				},
				{
					Name:    "worker",
					Inherit: true,
					Line:    45,
				},
				{
					Name:    "workflow-subagent",
					Inherit: true,
					Line:    41,
				},
			},
		},
	},
}
