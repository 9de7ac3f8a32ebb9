package probe

import (
	"archive/tar"
	"compress/gzip"
	"fmt"
	"strconv"
	"strings"
)

// A Limit is a row of the table in docs/limits.md, and the way to an input of a given size.
type Limit struct {
	Name string
	// Answer is "ask", "deny", "allow" or "exit 2".
	Answer string
	// says is a part of the answer, with # for the limit, or with "# MiB".
	says  string
	Build func(s *Scene, size int) Run
}

// Says returns the words by which the answer names a limit of this value.
func (l Limit) Says(value int) string {
	return strings.NewReplacer("# MiB", strconv.Itoa(value>>20)+" MiB", "#", strconv.Itoa(value)).Replace(l.says)
}

// Limits lists those that one input can pass.
func Limits() []Limit {
	var all []Limit
	for _, group := range [][]Limit{payloadLimits(), shellLimits(), programLimits(), contentLimits(), fileLimits()} {
		all = append(all, group...)
	}
	return all
}

func payloadLimits() []Limit {
	holding := func(s *Scene, value string) Run {
		run := s.call("mcp__db__query", object{"rows": "here"})
		run.Stdin = strings.Replace(run.Stdin, `"here"`, value, 1)
		return run
	}
	return []Limit{
		{"A payload", "deny", "limit of # MiB", func(s *Scene, n int) Run {
			run := s.bash("ls")
			run.Stdin = padded(run.Stdin, n)
			return run
		}},
		{
			"Values in JSON", "deny", "more than # values",
			func(s *Scene, n int) Run { return holding(s, "["+strings.Repeat("0,", n)+"0]") },
		},
		{"Nesting in JSON", "deny", "limit is # levels", func(s *Scene, n int) Run { return holding(s, nested("[", "", "]", n)) }},
	}
}

func shellLimits() []Limit {
	return []Limit{
		{"A command", "ask", "# bytes in a script", func(s *Scene, n int) Run { return s.bash(padded("ls", n-1) + "a") }},
		{"A script or other file that is followed", "ask", "# bytes in a script", func(s *Scene, n int) Run {
			s.write("run.sh", padded("ls\n", n))
			return s.bash("sh run.sh")
		}},
		{"Files followed", "ask", "# files to follow", func(s *Scene, n int) Run {
			for i := range n {
				s.write(fmt.Sprint(i, ".sh"), "ls\n")
			}
			return s.bash(numbered("sh #.sh\n", n))
		}},
		{"Steps", "ask", "# commands, words and files", func(s *Scene, n int) Run { return s.bash(numbered("rm a#\n", n/8)) }},
		{"Text from expansions and pipes", "ask", "# bytes of expanded text", func(s *Scene, n int) Run {
			return s.bash("a=" + strings.Repeat("x", 1<<20) + "\n" + numbered("b#=$a$a\n", n>>21+1))
		}},
		{"Possible values of a variable, or of the working folder", "ask", "# possible values", func(s *Scene, n int) Run {
			return s.bash("case $(date) in " + numbered("#) a=#;; ", n) + "esac; rm $a")
		}},
		{"Shells, functions and wrappers inside one another", "ask", "# shells, functions and wrappers", func(s *Scene, n int) Run {
			return s.bash(strings.Repeat("nice ", n) + "ls")
		}},
		{
			"Nesting in shell syntax", "ask", "# levels of syntax",
			func(s *Scene, n int) Run { return s.bash(nested("{ ", "ls", "; }", n)) },
		},
		{"Git aliases that stand for one another", "ask", "# git aliases", func(s *Scene, n int) Run {
			return s.bash("git " + aliases(n) + "a0")
		}},
		{"Files beneath a folder that is copied or packed", "ask", "# files beneath a folder", func(s *Scene, n int) Run {
			s.tree(n)
			return s.bash("cp -r tree copy")
		}},
		{"Files that one pattern changes or deletes", "ask", "# files that one pattern", func(s *Scene, n int) Run {
			s.tree(n)
			return s.bash("rm tree/*/*")
		}},
		{
			"Tokens in a piece of code", "ask", "# words and signs",
			func(s *Scene, n int) Run { return s.bash(strings.Repeat("a;", n/2+1)) },
		},
		{"Different commits and pushes", "ask", "# different commits and pushes", func(s *Scene, n int) Run {
			s.git("init", "--quiet")
			return s.bash(numbered("git commit -m a file#\n", n))
		}},
	}
}

func aliases(count int) (options string) {
	for i := range count {
		options += fmt.Sprintf("-c alias.a%d=a%d ", i, i+1)
	}
	return options
}

func programLimits() []Limit {
	python := func(s *Scene, source string) Run {
		s.write("a.py", source)
		return s.bash("python3 a.py")
	}
	return []Limit{
		{
			"Nesting in another language", "ask", "# levels of nesting",
			func(s *Scene, n int) Run { return python(s, nested("[", "", "]", n)) },
		},
		{
			"Terms in one expression of another language", "ask", "# terms", func(s *Scene, n int) Run { return python(s, "a"+strings.Repeat("+a", n)) },
		},
		{"Programs of another language inside one another, as by `eval`", "ask", "# programs inside", func(s *Scene, n int) Run {
			source := "a0 = 'pass'\n"
			for i := range n {
				source += fmt.Sprintf("a%d = 'exec(a%d)'\n", i+1, i)
			}
			return python(s, source+fmt.Sprintf("exec(a%d)\n", n-1))
		}},
		{"A string that such a program builds", "ask", "# bytes in a string", func(s *Scene, n int) Run {
			return python(s, "a = '"+strings.Repeat("x", n/4+1)+"'\nopen(a + a + a + a)\n")
		}},
		{"Different effects of such a program", "ask", "# effects", func(s *Scene, n int) Run { return python(s, numbered("open('a#')\n", n)) }},
	}
}

func contentLimits() []Limit {
	return []Limit{
		{"Content that one call sends, adds or unpacks", "ask", "more than # bytes", func(s *Scene, n int) Run {
			s.archive(1, n)
			return s.bash("aws s3 cp a.tar s3://b")
		}},
		{"Files that one call sends or adds", "ask", "# files to scan", func(s *Scene, n int) Run {
			s.tree(n)
			return s.bash("aws s3 sync tree s3://b")
		}},
		{"Changes in one commit or push", "ask", "more than # bytes", func(s *Scene, n int) Run {
			s.git("init", "--quiet")
			s.grow("a.txt", prose(100), n)
			s.git("add", "a.txt")
			return s.bash("git commit -m a")
		}},
		{"Members of an archive that is unpacked", "ask", "# members", func(s *Scene, n int) Run {
			s.archive(n, 0)
			return s.bash("tar xf a.tar")
		}},
	}
}

func (s *Scene) archive(members, size int) {
	var packed strings.Builder
	zipped, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed) // the level is valid
	archive := tar.NewWriter(zipped)
	for i := range members {
		s.note(archive.WriteHeader(&tar.Header{Name: fmt.Sprint("a", i), Size: int64(size)}))
		_, err := archive.Write(make([]byte, size))
		s.note(err)
	}
	s.note(archive.Close())
	s.note(zipped.Close())
	s.write("a.tar", packed.String())
}

func fileLimits() []Limit {
	const tooLarge = "the limit is # bytes"
	return []Limit{
		{"A policy file", "deny", tooLarge, func(s *Scene, n int) Run {
			s.policy(padded("version = 1\n", n))
			return s.bash("ls")
		}},
		{"A schema", "allow", tooLarge, func(s *Scene, n int) Run {
			s.policy("[agent.reader]\noutput = 'reply.json'\nretries = 9")
			s.write("reply.json", padded("{}", n))
			return s.event("SubagentStop", object{"agent_id": "a", "agent_type": "reader", "last_assistant_message": "{}"})
		}},
		{"A host's settings, changed during a session", "exit 2", "more than # bytes", func(s *Scene, n int) Run {
			file := s.write(".claude/settings.local.json", padded(`{"disableAllHooks": true}`, n))
			return s.event("ConfigChange", object{"source": "local_settings", "file_path": file})
		}},
		{"A host's settings, for `install`", "exit 2", tooLarge, func(s *Scene, n int) Run {
			s.write("~/.claude/settings.json", padded("{}", n))
			return verb("install", "--host", "claude")
		}},
		{
			"A scenario", "exit 2", tooLarge,
			func(s *Scene, n int) Run { return verb("suite", s.write("a.toml", padded("version = 1\n", n))) },
		},
		{
			"A baseline", "exit 2", tooLarge, func(s *Scene, n int) Run { return verb("scan", "--baseline", s.grow("a.jsonl", "", n), ".") },
		},
		{"A file that `vet` examines", "allow", "# MiB", func(s *Scene, n int) Run {
			s.write("skill/SKILL.md", "---\nname: a\ndescription: Sorts.\n---\nSort the list.\n")
			s.write("skill/a.txt", padded(prose(1), n))
			return verb("vet", "skill")
		}},
		{"Files in a tree for `vet`", "exit 2", "more than # files", func(s *Scene, n int) Run {
			s.tree(n)
			return verb("vet", "tree")
		}},
		{"Content of a tree for `vet`", "exit 2", "more than # MiB", func(s *Scene, n int) Run {
			for i := 0; i < n; i += 4 << 20 {
				s.grow(fmt.Sprint("tree/", i, ".txt"), prose(100), min(4<<20, n-i))
			}
			return verb("vet", "tree")
		}},
	}
}
