// Command gen compiles programs.toml into switches of package programs, in whose folder it runs.
// A switch, unlike a map, costs the hook nothing at start-up.
package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
)

const (
	sourceFile = "programs.toml"
	tableFile  = "programs_table.go"
)

// source is programs.toml, which explains the keys.
type source struct {
	Programs       []program       `toml:"program"`
	CommandOptions []commandOption `toml:"command-option"`
	Runners        []runner        `toml:"runner"`
	Installers     []installer     `toml:"installer"`
	Variables      []variable      `toml:"variable"`
}

type grammar struct {
	Options []string
	Style   string
}

type program struct {
	Names, Operands []string
	Handler         string
	Local           bool
	grammar
}

type commandOption struct {
	Programs []string
	grammar
}

type runner struct{ Programs, Code, Verbs []string }

type installer struct {
	Programs, Installs, Starts []string
	Bare                       bool
	grammar
}

type variable struct {
	Programs, Names     []string
	Holds, Option, File string
	Trusted             bool
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "gen:", err)
		os.Exit(1)
	}
}

func run() error {
	text, err := os.ReadFile(sourceFile)
	if err != nil {
		return err
	}
	table, err := generate(string(text), ".")
	if err != nil {
		return fmt.Errorf("%s: %w", sourceFile, err)
	}
	return os.WriteFile(tableFile, table, 0o644)
}

func generate(text, packageFolder string) ([]byte, error) {
	var src source
	meta, err := toml.Decode(text, &src)
	if err != nil {
		return nil, err
	}
	if unknown := meta.Undecoded(); len(unknown) > 0 {
		return nil, fmt.Errorf("unknown key %s", unknown[0])
	}
	handlers, err := handlersIn(packageFolder)
	if err != nil {
		return nil, err
	}
	if err := src.check(handlers); err != nil {
		return nil, err
	}
	return src.render()
}

// A handler is a function that takes a call and returns nothing.
type handler struct {
	// readsOptions and readsRoles say which keys of an entry have any effect on it.
	readsOptions, readsRoles bool
}

func handlersIn(folder string) (map[string]handler, error) {
	files, err := filepath.Glob(filepath.Join(folder, "*.go"))
	if err != nil {
		return nil, err
	}
	handlers := map[string]handler{}
	for _, name := range files {
		if strings.HasSuffix(name, tableFile) {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		for _, declaration := range file.Decls {
			if f, ok := declaration.(*ast.FuncDecl); ok && isHandler(f) {
				handlers[f.Name.Name] = handler{uses(f, "c.parsed", "c.program.grammar"), uses(f, "c.files")}
			}
		}
	}
	return handlers, nil
}

func isHandler(f *ast.FuncDecl) bool {
	parameters := f.Type.Params
	return f.Recv == nil && f.Type.Results == nil && parameters.NumFields() == 1 &&
		types.ExprString(parameters.List[0].Type) == "*call"
}

func uses(f *ast.FuncDecl, names ...string) bool {
	for node := range ast.Preorder(f.Body) {
		if selector, ok := node.(*ast.SelectorExpr); ok && slices.Contains(names, types.ExprString(selector)) {
			return true
		}
	}
	return false
}
