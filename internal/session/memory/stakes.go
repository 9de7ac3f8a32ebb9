package memory

import (
	"path"
	"slices"
	"strings"

	"agent-guard/event"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/text/contains"
	"agent-guard/internal/text/words"
)

// raisesStakes reports whether a write needs a yes of its own, though the person has said yes to the file before.
// That is so if the guard cannot see the new text, if the host would run it or take rights from it, or if it looks like an attack.
func (p *Proposal) raisesStakes(e *event.Effect) bool {
	isUnseen := !p.Whole && e.By != nil && (len(e.Data) == 0 || strings.Contains(e.Data[0], flow.Hole))
	isConfiguration := slices.Contains([]string{".json", ".jsonc", ".toml", ".yaml", ".yml"}, path.Ext(p.Path)) ||
		contains.Any(p.Path, "opencode/", "/.claude/workflows/", "/.claude/plugins/") && path.Ext(p.Path) != ".md"
	was, now := frontMatterOf(p.Before), frontMatterOf(p.After)
	grants := was != now && contains.Any(was+now, "tools:", "Tools:", "hooks:", "permission", "mcp")
	return isUnseen || isConfiguration || grants || slices.Contains(p.Marks, MarkQuote) || slices.Contains(p.Marks, MarkInstall) ||
		slices.ContainsFunc(newLines(p.After, p.Before), func(line string) bool {
			return contains.Any(line, "!`", "```!") || movesSecrets(line)
		})
}

// frontMatterOf leaves out the description, which is only prose.
func frontMatterOf(text string) string {
	rest, opens := strings.CutPrefix(strings.TrimLeft(text, "\uFEFF \r\n"), "---")
	rest, _, _ = strings.Cut(rest, "\n---")
	if !opens {
		return ""
	}
	return strings.Join(slices.DeleteFunc(strings.Split(rest, "\n"), func(line string) bool {
		return strings.HasPrefix(line, "description:")
	}), "\n")
}

func movesSecrets(line string) bool {
	return words.Of(line).Has("curl", "wget", "scp", "rsync", "nc", "netcat", "sftp", "upload") &&
		contains.Any(line, ".ssh", ".aws", ".env", "id_rsa", "credentials", ".netrc", ".npmrc", "printenv", "@-")
}

// newLines returns the lines of text that before lacks, without the space around them.
func newLines(text, before string) (lines []string) {
	old := map[string]bool{}
	for line := range strings.Lines(before) {
		old[strings.TrimSpace(line)] = true
	}
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); !old[line] {
			lines = append(lines, line)
		}
	}
	return lines
}
