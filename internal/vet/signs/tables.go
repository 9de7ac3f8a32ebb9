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
	// Object makes the words verbs, and the sign an act. Verbs names more of them. acts.toml explains both.
	Object, Verbs string
}

var loadOnce sync.Once

var tables struct {
	Term   map[string]string
	Sign   map[string]*sign
	List   map[string][]string
	Verbs  map[string][]string
	Kin    map[string][]string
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
		for _, s := range tables.Sign {
			s.Words = append(s.Words, tables.Verbs[s.Verbs]...)
		}
	})
}

// List returns one of the lists in lists.toml.
func List(name string) []string {
	load()
	return tables.List[name]
}

// Kin returns the hosts at which a credential is at home, by a part of its name.
func Kin() map[string][]string {
	load()
	return tables.Kin
}

func (s *sign) accepts(line string) bool {
	return (s.Line == "" || compiled(s.Line).MatchString(line)) && (s.Unless == "" || !compiled(s.Unless).MatchString(line))
}

var patterns sync.Map

// compiled compiles a pattern on first use, as most signs' words are in few texts.
func compiled(pattern string) *regexp.Regexp {
	re, ok := patterns.Load(pattern)
	if !ok {
		re, _ = patterns.LoadOrStore(pattern, regexp.MustCompile(expand(pattern)))
	}
	return re.(*regexp.Regexp)
}

// expand spells out the terms in a pattern. A long pattern is written with an alternative on each line.
func expand(pattern string) string {
	pattern = strings.ReplaceAll(strings.TrimSpace(pattern), "\n", "|")
	for name, term := range tables.Term {
		if mark := "<" + name + ">"; strings.Contains(pattern, mark) {
			pattern = strings.ReplaceAll(pattern, mark, "(?:"+expand(term)+")")
		}
	}
	return pattern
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
