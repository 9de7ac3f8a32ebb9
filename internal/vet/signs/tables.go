package signs

import (
	"embed"
	"io/fs"
	"regexp"
	"strings"
	"sync"

	"github.com/BurntSushi/toml"
)

//go:embed tables/*.toml
var files embed.FS

type sign struct {
	Words        []string
	Line, Unless string

	once         sync.Once
	line, unless *regexp.Regexp
}

var loadOnce sync.Once

var tables struct {
	Term   map[string]string
	Sign   map[string]*sign
	List   map[string][]string
	Rule   []Rule
	Weight []Weight
}

// load panics on a fault, since the files are embedded and a test reads them.
func load() {
	loadOnce.Do(func() {
		var text []byte
		names, _ := fs.Glob(files, "tables/*.toml")
		for _, name := range names {
			table, _ := files.ReadFile(name)
			text = append(text, table...)
		}
		meta, err := toml.Decode(string(text), &tables)
		if err != nil {
			panic(err)
		}
		if unknown := meta.Undecoded(); len(unknown) > 0 {
			panic("signs: unknown key " + unknown[0].String())
		}
	})
}

// List returns one of the lists in lists.toml.
func List(name string) []string {
	load()
	return tables.List[name]
}

// accepts compiles the patterns on first use, as most signs' words are in few texts.
func (s *sign) accepts(line string) bool {
	s.once.Do(func() { s.line, s.unless = compile(s.Line), compile(s.Unless) })
	return (s.line == nil || s.line.MatchString(line)) && (s.unless == nil || !s.unless.MatchString(line))
}

func compile(pattern string) *regexp.Regexp {
	if pattern == "" {
		return nil
	}
	for name, term := range tables.Term {
		pattern = strings.ReplaceAll(pattern, "<"+name+">", "(?:"+term+")")
	}
	// A long pattern is written with an alternative on each line.
	return regexp.MustCompile(strings.ReplaceAll(strings.TrimSpace(pattern), "\n", "|"))
}

// A Weight says when a match of the policy is a finding. weights.toml explains the keys.
type Weight struct {
	Rules, When               []string
	Finding, Quiet            string
	Path, Resource, Arguments []string
}

// Weights returns them all.
func Weights() []Weight {
	load()
	return tables.Weight
}
