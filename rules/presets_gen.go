// Code generated from presets/ by go generate. DO NOT EDIT.

package rules

import "agent-guard/rules/manifest"

var presets = []preset{
	{
		name:   "strict",
		digest: "dd06e69d6f64030624284c3f1dcdb50df93be0f6745c2d3a9d18d0c1453d2a7b",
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
						reason:  "Under the strict preset, no command runs outside the sandbox.",
						instead: "Run it in the sandbox, or say in your reply which path or host name it needs.",
						match:   []string{"Bash {\"command\": \"make\", \"dangerouslyDisableSandbox\": true}"},
						pass:    []string{"make"},
						line:    21,
					},
				},
				{
					rule: &rule{
						conditions: conditions{
							when:        []string{"changes"},
							environment: []string{"production"},
						},
						id:      "strict.production",
						verdict: 3,
						reason:  "Under the strict preset, nothing changes production or runs code against it.",
						instead: "Use a staging, preview or local target, and say in your reply what is left to do.",
						match:   []string{"kubectl --context prod apply -f k8s/", "vercel --prod"},
						pass:    []string{"kubectl --context prod get pods", "vercel"},
						line:    30,
					},
				},
				{
					programs: " gh glab git ",
					rule: &rule{
						conditions: conditions{
							command: []string{"gh pr merge", "glab mr {merge,accept}", "gh api */merge --method=PUT", "gh api */merges --method=POST", "git push when:default-branch"},
							unless:  []string{"--help", "--dry-run", "--disable-auto"},
						},
						id:      "strict.merge",
						verdict: 2,
						reason:  "Under the strict preset, a person decides what reaches the default branch.",
						instead: "Push a branch of your own, and open a pull request.",
						match:   []string{"gh pr merge 7 --squash", "git push origin HEAD:main"},
						pass:    []string{"gh pr create --fill", "git push origin fix"},
						line:    40,
					},
				},
				{
					rule: &rule{
						conditions: conditions{
							tool: []string{"mcp__*_merge{,_,-}{pull,pr,mr,merge,branch}*", "mcp__*{pull_request,pull-request,pullrequest,pr,mr}{_,-,}merge", "mcp__*accept_merge_request"},
						},
						id:      "strict.merge-tool",
						verdict: 2,
						reason:  "Under the strict preset, a person decides what reaches the default branch.",
						instead: "Leave the pull request open for review.",
						match:   []string{"mcp__github__merge_pull_request {\"owner\": \"acme\", \"repo\": \"shop\", \"pullNumber\": 7}"},
						pass:    []string{"mcp__gitlab__get_merge_request {\"id\": \"7\"}", "mcp__gitlab__create_merge_request {\"title\": \"Fix\"}"},
						line:    50,
					},
				},
				{
					rule: &rule{
						conditions: conditions{
							argsAny: []string{"main", "master"},
							tool:    []string{"mcp__*push_files", "mcp__*create_or_update_file"},
						},
						id:      "strict.push-tool",
						verdict: 2,
						reason:  "Under the strict preset, a person decides what reaches the default branch.",
						instead: "Write to a branch of your own, and open a pull request.",
						match:   []string{"mcp__github__push_files {\"owner\": \"acme\", \"repo\": \"shop\", \"branch\": \"main\"}"},
						pass:    []string{"mcp__github__push_files {\"owner\": \"acme\", \"repo\": \"shop\", \"branch\": \"fix\"}"},
						line:    59,
					},
				},
				{
					programs: " mail mailx mutt neomutt sendmail msmtp swaks send-mailmessage git himalaya aws curl gog gws ",
					rule: &rule{
						conditions: conditions{
							command: []string{"{mail,mailx,mutt,neomutt,sendmail,msmtp,swaks,send-mailmessage}", "git send-email", "himalaya ** {send,reply,forward}", "aws {ses,sesv2} send-*", "curl --mail-rcpt", "{gog,gws} gmail ** send"},
							unless:  []string{"--help", "--version", "--dry-run"},
						},
						id:      "strict.mail",
						verdict: 2,
						reason:  "Under the strict preset, a person approves every e-mail.",
						instead: "Leave a draft, or put the text in your reply.",
						match:   []string{"echo Done | mail -s Report dev@acme.example"},
						pass:    []string{"git format-patch -1"},
						line:    69,
					},
				},
				{
					rule: &rule{
						conditions: conditions{
							tool: []string{"mcp__*{send,reply,forward}*mail*", "mcp__*{mail,outlook,resend,sendgrid,postmark}*_{send,reply,forward}*"},
						},
						id:      "strict.mail-tool",
						verdict: 2,
						reason:  "Under the strict preset, a person approves every e-mail.",
						instead: "Leave a draft, or put the text in your reply.",
						match:   []string{"mcp__gmail__send_message {\"to\": \"dev@acme.example\"}", "mcp__office__send_email {\"to\": \"dev@acme.example\"}"},
						pass:    []string{"mcp__gmail__create_draft {\"to\": \"dev@acme.example\"}", "mcp__gmail__search_emails {\"query\": \"invoice\"}"},
						line:    82,
					},
				},
			},
			private: []string{"./**"},
			manifests: []manifest.Manifest{
				{
					Name:    "Explore",
					Inherit: true,
					Line:    97,
				},
				{
					Name:    "Plan",
					Inherit: true,
					Line:    98,
				},
				{
					Name:    "claude",
					Inherit: true,
					Line:    96,
				},
				{
					Name:    "claude-code-guide",
					Inherit: true,
					Line:    99,
				},
				{
					Name:    "cli_help",
					Inherit: true,
					Line:    110,
				},
				{
					Name:    "code-review",
					Inherit: true,
					Line:    113,
				},
				{
					Name:    "codebase_investigator",
					Inherit: true,
					Line:    109,
				},
				{
					Name:    "default",
					Inherit: true,
					Line:    104,
				},
				{
					Name:    "explorer",
					Inherit: true,
					Line:    105,
				},
				{
					Name:    "fork",
					Inherit: true,
					Line:    101,
				},
				{
					Name:    "general-purpose",
					Inherit: true,
					Line:    95,
				},
				{
					Name:    "generalist",
					Inherit: true,
					Line:    108,
				},
				{
					Name:    "statusline-setup",
					Inherit: true,
					Line:    100,
				},
				{
					Name:    "task",
					Inherit: true,
					Line:    112,
				},
				{
					Name:     "unknown",
					Declared: 256,
					Line:     93,
				},
				{
					Name:    "worker",
					Inherit: true,
					Line:    106,
				},
				{
					Name:    "workflow-subagent",
					Inherit: true,
					Line:    102,
				},
			},
		},
	},
}
