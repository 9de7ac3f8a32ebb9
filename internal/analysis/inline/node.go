package inline

// A node is a piece of syntax. All languages are parsed into the same few kinds.
type node struct {
	kind nodeKind
	line int
	text string
	kids []*node
}

type nodeKind uint8

const (
	nUnknown nodeKind = iota // kids are evaluated only for their effects
	nText                    // the string text
	nNumber                  // the number text, as written
	nRegex                   // the pattern text
	nName                    // the variable or global text
	nSymbol                  // the library name text, whatever variables there are
	nConcat                  // kids joined into a string
	nList                    // kids, some of which may be nPair
	nDict                    // like nList, but known to be a mapping
	nPair                    // key, value
	nSpread                  // the items of its kid
	nMember                  // the member text of its kid
	nIndex                   // container, key
	nCall                    // callee, arguments
	nBinary                  // left, right, with the operator text
	nAssign                  // target, value, with the operator text or "let" for a declaration
	nEither                  // any one of kids
	nFunc                    // parameters, body; named text, after a dot if it is a method
	nBlock                   // kids in order
	nBranch                  // like nBlock, but may not run
	nFor                     // target, collection, body
	nReturn                  // its kid
	nLocal                   // its kid, declared in the current function
	nGlobal                  // kids are names that the current function shares with those around it
	nImport                  // all the names of the module text
	nCommand                 // PowerShell: name, arguments
	nFlag                    // PowerShell: the parameter text, with a kid if written -name:value
	nPipe                    // PowerShell: kids feed one another
)

func leaf(kind nodeKind, text string) *node { return &node{kind: kind, text: text} }

func tree(kind nodeKind, kids ...*node) *node { return &node{kind: kind, kids: kids} }

func labelled(kind nodeKind, text string, kids ...*node) *node {
	return &node{kind: kind, text: text, kids: kids}
}

// builtinCall is how syntax with an effect, such as backticks, is expressed.
func builtinCall(name string, line int, args ...*node) *node {
	return &node{kind: nCall, line: line, kids: append([]*node{leaf(nSymbol, name)}, args...)}
}

func declare(target, value *node) *node { return labelled(nAssign, "let", target, value) }

// elements gives the items of a list, or else n alone.
func elements(n *node) []*node {
	if n.kind == nList && len(n.kids) > 0 {
		return n.kids
	}
	return []*node{n}
}
