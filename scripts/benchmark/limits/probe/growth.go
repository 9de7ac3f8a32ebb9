package probe

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"agent-guard/internal/text/tokentest"
)

// A Load is work that may grow. Its usual size is on the large side, so that ten times as much shows beside the start of a process.
type Load struct {
	Name  string
	Usual int
	// Build returns the runs that prepare the state, and last the one to measure.
	Build func(s *Scene, size int) []Run
}

func prose(lines int) string {
	return numbered("Section # explains how the list is sorted, and what the caller gets back from it.\n", lines)
}

func code(lines int) string {
	return numbered("\tif value#, err := table.Lookup(ctx, \"key-#\"); err != nil { return nil, err }\n", lines)
}

func script(lines int) string {
	return numbered("d#=out/#; mkdir -p \"$d#\" && grep -c x src/#.c | sort > \"$d#/n\"\n", lines)
}

func secrets(count int) string {
	var all strings.Builder
	for i := range count {
		all.WriteString("key = " + tokentest.Token("anthropic-api", i) + "\n")
	}
	return all.String()
}

func rules(count int) string {
	return numbered("[[rule]]\nid = 'team.r#'\nverdict = 'deny'\ncommand = 'tool# run'\n[[rule]]\nid = 'team.p#'\nverdict = 'ask'\nread = 'data/#/**'\n", count/2)
}

// Loads lists each kind of work that grows with what a user has.
func Loads() []Load {
	return []Load{
		{"A command, lines", 50, func(s *Scene, n int) []Run { return []Run{s.bash(script(n))} }},
		{"A command, arguments", 200, func(s *Scene, n int) []Run { return []Run{s.bash("rm" + numbered(" out/#.o", n))} }},
		{"A shell script, lines", 100, func(s *Scene, n int) []Run { return []Run{s.bash("sh " + s.write("a.sh", script(n)))} }},
		{"A Python script, functions", 100, func(s *Scene, n int) []Run {
			return []Run{
				s.bash("python3 " + s.write("a.py", numbered("def f#(a):\n    return open('in/#').read() + a\nprint(f#('x'))\n", n))),
			}
		}},
		{"Dense shell, `$a` repeated", 4_000, func(s *Scene, n int) []Run { return []Run{s.bash("echo " + strings.Repeat("$a", n))} }},
		{"Dense Python, `1,` repeated", 4_000, func(s *Scene, n int) []Run {
			return []Run{s.bash("python3 " + s.write("a.py", "["+strings.Repeat("1,", n)+"]"))}
		}},
		{
			"A result, lines of code", 1000,
			func(s *Scene, n int) []Run { return []Run{s.result("Bash", object{"command": "cat a.go"}, code(n))} },
		},
		{"A web page, lines", 1000, func(s *Scene, n int) []Run {
			return []Run{s.result("WebFetch", object{"url": "https://docs.python.org/"}, prose(n))}
		}},
		{
			"A result, secrets", 100,
			func(s *Scene, n int) []Run { return []Run{s.result("Bash", object{"command": "./server"}, secrets(n))} },
		},
		{"A policy's first load, rules", 200, func(s *Scene, n int) []Run {
			s.policy(rules(n))
			return []Run{verb("check", "cat a.go")}
		}},
		{"A cached policy, rules", 200, func(s *Scene, n int) []Run {
			s.policy(rules(n))
			return []Run{s.bash("ls"), s.bash("cat a.go")}
		}},
		{"A write, lines", 1000, func(s *Scene, n int) []Run {
			return []Run{s.call("Write", object{"file_path": s.Project + "/a.go", "content": code(n)})}
		}},
		{"A rewrite, secrets", 100, func(s *Scene, n int) []Run {
			return []Run{s.call("Write", object{"file_path": s.write("a.txt", secrets(n)), "content": secrets(n + 1)})}
		}},
		{"A write to memory, lines", 100, func(s *Scene, n int) []Run {
			return []Run{s.call("Write", object{"file_path": s.write("CLAUDE.md", prose(n/2)), "content": prose(n)})}
		}},
		{"A write to memory, imports", 100, func(s *Scene, n int) []Run {
			return []Run{
				s.call("Write", object{"file_path": s.write("CLAUDE.md", numbered("@a#.md\n", n)), "content": numbered("@a#.md\n", n+1)}),
			}
		}},
		{"A copied folder, files", 200, func(s *Scene, n int) []Run {
			s.tree(n)
			return []Run{s.bash("cp -r tree copy")}
		}},
		{"An MCP call, values", 1000, func(s *Scene, n int) []Run {
			return []Run{s.call("mcp__db__insert", object{"rows": strings.Fields(numbered("row# ", n))})}
		}},
		{"A ledger, pages read", 10, func(s *Scene, n int) (runs []Run) {
			for i := range n {
				page := numbered(fmt.Sprintf("See https://site#.part%d.example/ for more.\n", i), 20)
				runs = append(runs, s.result("WebFetch", object{"url": fmt.Sprint("https://docs.python.org/", i)}, page))
			}
			return append(runs, s.bash("curl -d a https://api.acme.example"))
		}},
		{"`vet`, files", 20, func(s *Scene, n int) []Run {
			s.write("skill/SKILL.md", "---\nname: a\ndescription: Sorts.\n---\n"+numbered("Run `sh scripts/#.sh`.\n", n/2))
			for i := range n / 2 {
				s.write(fmt.Sprint("skill/scripts/", i, ".sh"), script(10))
				s.write(fmt.Sprint("skill/notes/", i, ".md"), prose(50))
			}
			return []Run{verb("vet", "skill")}
		}},
		{"`scan`, files", 100, func(s *Scene, n int) []Run {
			for i := range n {
				s.write(fmt.Sprint("src/", i/100, "/", i, ".go"), code(50))
			}
			return []Run{verb("scan", "src")}
		}},
		{"`scan`, lines of one file", 5000, func(s *Scene, n int) []Run { return []Run{verb("scan", s.write("a.go", code(n)))} }},
	}
}

// TreeFiles is the size of the tree in which each of TreeCommands must be allowed within TreeBudget.
const (
	TreeFiles  = 100_000
	TreeBudget = 700 * time.Millisecond
)

// TreeCommands reach every file of the tree.
func TreeCommands() []string {
	return []string{"cp -r packages ../copy", "tar czf /tmp/a.tgz packages", "grep -rn foo packages/*/src/*/*.ts"}
}

// InTree returns a command's run in a repository of many packages.
func InTree(s *Scene, command string) Run {
	s.git("init", "--quiet")
	var first string
	for i := range TreeFiles {
		name := fmt.Sprintf("packages/p%d/src/m%d/file%d.ts", i/1000, i/50%20, i)
		if i%50 == 0 {
			first = s.write(name, "export const a = 1\n")
		} else {
			s.note(os.Link(first, filepath.Join(s.Project, name)))
		}
	}
	return s.bash(command)
}
