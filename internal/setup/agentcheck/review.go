package agentcheck

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/host/hosts"
	"agent-guard/internal/session/quarantine"
	"agent-guard/internal/sys/disk"
	"agent-guard/internal/text/frontmatter"
	"agent-guard/internal/text/jsontree"
	"agent-guard/internal/text/tomlkeys"
	"agent-guard/rules"
	"agent-guard/rules/manifest"
)

// A Remark is something about one agent's declaration. One that is OK is only a warning.
type Remark struct {
	Rule    string `json:"rule"`
	Origin  string `json:"origin"`
	Agent   string `json:"agent"`
	Problem string `json:"problem"`
	Fix     string `json:"fix"`
	OK      bool   `json:"ok"`
}

// A declaration is an agent's file or its manifest. Without tools, it has all that its manifests leave.
type declaration struct {
	name, origin string
	tools        []string
	inFile       bool
}

// Review examines the policy's manifests, and the agent files of the user and the project.
func Review(setting effects.Setting, policy *rules.Policy) []Remark {
	x := examiner{setting, policy}
	var remarks []Remark
	declared := x.agentFiles()
	for _, m := range policy.EveryManifest() {
		origin := originOf(m)
		remarks = slices.Concat(remarks, x.schemaRemarks(m, origin), slips(m, origin))
		if m.Name != "" && !slices.ContainsFunc(declared,
			func(d declaration) bool { return manifest.Loose(d.name) == manifest.Loose(m.Name) }) {
			declared = append(declared, declaration{name: m.Name, origin: origin})
		}
	}
	for _, d := range declared {
		remarks = append(remarks, x.trifectaRemarks(d)...)
	}
	return append(remarks, slices.DeleteFunc(Unheld(setting, policy), func(r Remark) bool { return r.Rule == ruleOutlined })...)
}

func originOf(m manifest.Manifest) string { return fmt.Sprintf("%s:%d", m.File, m.Line) }

func (x examiner) agentFolders() []string {
	var folders []string
	for _, client := range hosts.Clients() {
		if client.Agents != "" {
			config := client.Config(x.env())
			folders = append(folders, filepath.Join(x.setting.Project, client.Folder, client.Agents), filepath.Join(config, client.Agents))
		}
	}
	return slices.Compact(folders)
}

func (x examiner) agentFiles() []declaration {
	var declared []declaration
	for _, folder := range x.agentFolders() {
		// The slash follows a folder that is a link. What cannot be read, the host does not load either.
		_ = filepath.WalkDir(folder+"/", func(file string, _ fs.DirEntry, _ error) error {
			data, _ := disk.ReadFile(file, 1<<20)
			if fields := frontmatter.Parse(string(data)); strings.EqualFold(filepath.Ext(file), ".md") && fields.Kind != jsontree.Missing {
				name := cmp.Or(fields.Get("name").Text, strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)))
				tools := slices.DeleteFunc(fields.List("tools"), func(tool string) bool {
					return slices.Contains(fields.List("disallowedTools"), tool)
				})
				declared = append(declared, declaration{name, fmt.Sprintf("%s:%d", file, fields.Line("tools")), tools, true})
			}
			return nil
		})
	}
	return declared
}

func (x examiner) trifectaRemarks(d declaration) []Remark {
	depth := 1
	if manifest.Loose(d.name) == "main" {
		depth = 0
	}
	bounds, tools := x.policy.Manifests(d.name, depth), d.tools
	inherits := len(tools) == 0 &&
		!slices.ContainsFunc(bounds, func(m manifest.Manifest) bool { return m.Name != "" && (!m.Inherit || m.Declares(manifest.Tools)) })
	if len(tools) == 0 || slices.Contains(tools, "*") {
		tools = []string{"Read", "Grep", "WebFetch", "WebSearch", "Bash", "PowerShell", "Monitor"}
		for _, m := range bounds {
			tools = append(tools, slices.DeleteFunc(slices.Clone(m.Lists[manifest.Tools]), func(tool string) bool {
				return !strings.HasPrefix(tool, "mcp__")
			})...)
			for _, server := range m.Lists[manifest.Servers] {
				tools = append(tools, "mcp__"+server)
			}
		}
	}
	found := x.sources(tools, bounds)
	if slices.Contains(found[:], "") || inherits && !d.inFile {
		return nil
	}
	r := Remark{Rule: "agent.trifecta", Origin: d.origin, Agent: d.name, OK: inherits}
	r.Problem = fmt.Sprintf("the agent %s is declared with private data through %s, untrusted content through %s, and a way out through %s", d.name, found[0], found[1], found[2])
	r.Fix = fmt.Sprintf("split it: give %[2]s to a new agent, %[1]s-reader, with no private data and an output schema, and leave the rest to %[1]s; "+
		"or take one of the three away in [agent.%[1]s]", d.name, found[1])
	if inherits {
		r.Problem = "the agent " + d.name + " lists no tools, so it inherits private data, untrusted content and a way out"
		r.Fix = "list the tools that it needs"
	}
	return []Remark{r}
}

func (x examiner) schemaRemarks(m manifest.Manifest, origin string) (remarks []Remark) {
	for _, file := range []string{m.Output, m.Variables} {
		if file == "" {
			continue
		}
		schema, err := quarantine.Load(quarantine.Places(file, m.File, x.setting.Project, x.setting.Places.Home))
		if err != nil {
			remarks = append(remarks, Remark{
				Rule: "agent.schema", Origin: origin, Agent: m.Name, Problem: err.Error(), Fix: "mend it; until then it cannot be used",
			})
		} else if free := schema.FreeFields(); len(free) > 0 && file == m.Output {
			remarks = append(remarks, Remark{
				Rule: "agent.free-text", Origin: origin, Agent: m.Name, OK: true,
				Problem: "the schema of " + m.Name + " allows free text at " + strings.Join(free, ", ") +
					", which is a way back in and passes the untrusted label to its parent",
				Fix: "use numbers, booleans, enums or a narrow pattern, and set additionalProperties to false",
			})
		}
	}
	return remarks
}

// slips warns of a manifest that is valid, and unlikely to be what was meant.
func slips(m manifest.Manifest, origin string) (remarks []Remark) {
	warn := func(problem, fix string) {
		remarks = append(remarks, Remark{
			Rule: "agent.manifest", Origin: origin, Agent: m.Name, Problem: m.Table() + " " + problem, Fix: fix, OK: true,
		})
	}
	if !m.Inherit && m.Declared == 0 && m.Output == "" {
		warn("lists nothing, so it allows nothing", "add inherit = true, if it is only meant to set limits")
	}
	needs := map[string]manifest.Capability{
		"Read": manifest.Read, "Grep": manifest.Read, "Glob": manifest.Read, "Write": manifest.Write, "Edit": manifest.Write,
		"Bash": manifest.Commands, "WebFetch": manifest.Fetch, "WebSearch": manifest.Tools, "Agent": manifest.Children,
	}
	spellings := strings.Fields(strings.ToLower(strings.Join(slices.Sorted(maps.Keys(needs)), " ")))
	for _, tool := range m.Lists[manifest.Tools] {
		if c, known := needs[tool]; known && !m.Inherit && !m.Declares(c) {
			warn("lists the tool "+tool+" and no "+c.Key()+", so that tool can do nothing", "say under "+c.Key()+" what it may use")
		} else if hint := tomlkeys.Suggestion(tool, spellings); strings.HasSuffix(hint, "?") && len(tool) > 5 &&
			!slices.Contains(spellings, manifest.Loose(tool)) {
			warn("lists the unknown tool "+tool+strings.TrimSuffix(hint, "?"), "check its spelling")
		}
	}
	return remarks
}
