package scan

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"agent-guard/internal/sys/unpack"
	"agent-guard/internal/text/textfile"
)

// MessagePath is the Path of a Run that holds a commit's message.
const MessagePath = "(commit message)"

// maxRun bounds memory: a longer run is handed over in parts, each of whole lines.
const maxRun = 8 << 20

// A Run is consecutive lines that a diff adds to a file.
type Run struct {
	// Path is from the repository's root.
	Path string
	// Line is the number of the first line in the new file.
	Line int
	// Text is in UTF-8, also for a file in UTF-16, unless it is Binary.
	Text   string
	Binary bool
	// Blob is git's name for the whole new file, if the diff gives it.
	Blob string
	// Commit is set if the diff came from git log.
	Commit string
}

// NeedsBlob reports whether the lines of a diff say too little: those of an archive, or none at all.
func (r Run) NeedsBlob() bool { return r.Blob != "" && (r.Text == "" || unpack.HasArchiveName(r.Path)) }

// DiffFlags make git diff and git show print what Added reads, whatever the repository's settings and attributes say,
// and keep them from running any program. With --text, a file can hide neither behind UTF-16 nor behind "-diff".
func DiffFlags() []string {
	return []string{
		"--patch", "--unified=0", "--text", "--find-renames", "--no-ext-diff", "--no-textconv", "--no-color", "--no-relative",
		"--ignore-submodules=all", "--src-prefix=a/", "--dst-prefix=b/", "--full-index",
	}
}

// LogFlags are DiffFlags for git log. They add each commit's message, and what a merge adds to all its parents.
func LogFlags() []string {
	return append(DiffFlags(), "--cc", "--root", "--no-notes", "--encoding=UTF-8", "--format=commit %H%n%w(0,4,4)%B")
}

// Added reads a unified diff, or a log of them, and visits each run of added lines.
// If the diff is cut short, it visits what there is and returns an error.
func Added(diff io.Reader, visit func(Run)) error {
	p := diffParser{visit: visit}
	reader := bufio.NewReaderSize(diff, 64<<10)
	var line []byte
	for number := 1; ; number++ {
		var err error
		if line, err = readLine(reader, line[:0]); len(line) > 0 && !p.read(line) {
			p.flush()
			return fmt.Errorf("line %d of the diff is not in the unified format", number)
		}
		if err == nil {
			continue
		}
		p.flush()
		if !errors.Is(err, io.EOF) {
			return err
		}
		if p.left > 0 {
			return errors.New("the diff ends in the middle of a hunk")
		}
		return nil
	}
}

func readLine(reader *bufio.Reader, line []byte) ([]byte, error) {
	for {
		part, err := reader.ReadSlice('\n')
		line = append(line, part...)
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}

type diffParser struct {
	visit              func(Run)
	commit, path, blob string
	// next is the number of the next line in the new file, and left how many of those the hunk still holds.
	// Counting is what tells an added line that begins with "++ " from a header.
	next, left int
	parents    int // marks before each line
	first      int
	text       []byte
}

func (p *diffParser) read(line []byte) (ok bool) {
	if p.left > 0 {
		return p.hunkLine(line)
	}
	if p.path == MessagePath && (line[0] == '\n' || bytes.HasPrefix(line, []byte("    "))) {
		p.add(bytes.TrimPrefix(line, []byte("    ")))
		return true
	}
	p.flush()
	if line[0] == '-' {
		return true
	}
	switch word, rest, _ := strings.Cut(strings.TrimRight(string(line), "\r\n"), " "); word {
	case "commit":
		p.commit, _, _ = strings.Cut(rest, " ")
		p.path, p.next = MessagePath, 1
	case "diff":
		p.path, p.blob = "", ""
		if _, name, combined := strings.Cut(rest, "--cc "); combined {
			p.path = unquotePath(name)
		}
	case "index":
		_, p.blob, _ = strings.Cut(rest, "..")
		p.blob, _, _ = strings.Cut(p.blob, " ")
	case "+++":
		p.path = strings.TrimPrefix(unquotePath(rest), "b/")
	case "Binary":
		if !strings.HasSuffix(rest, " and /dev/null differ") {
			if i := max(strings.LastIndex(rest, " and b/"), strings.LastIndex(rest, ` and "b/`)); i >= 0 {
				p.path = strings.TrimPrefix(unquotePath(strings.TrimSuffix(rest[i+len(" and "):], " differ")), "b/")
			}
			p.visit(Run{Path: p.path, Binary: true, Blob: p.blob, Commit: p.commit})
		}
	default:
		if strings.HasPrefix(word, "@@") {
			return p.hunkHeader(len(word)-1, rest)
		}
	}
	return true
}

// hunkHeader reads "-1,2 +3,4 @@", which has one range with a minus for each parent.
func (p *diffParser) hunkHeader(parents int, ranges string) (ok bool) {
	_, added, _ := strings.Cut(ranges, " +")
	added, _, _ = strings.Cut(added, " ")
	start, count, counted := strings.Cut(added, ",")
	if !counted {
		count = "1"
	}
	next, err1 := strconv.ParseUint(start, 10, 31)
	left, err2 := strconv.ParseUint(count, 10, 31)
	p.parents, p.next, p.left = parents, int(next), int(left)
	return err1 == nil && err2 == nil
}

func (p *diffParser) hunkLine(line []byte) (ok bool) {
	marks := bytes.TrimRight(line[:min(p.parents, len(line))], "\r\n") // an empty line of context may have none
	switch {
	case line[0] == '\\': // no newline at end of file
	case len(bytes.Trim(marks, " +-")) > 0:
		return false
	case bytes.IndexByte(marks, '-') >= 0:
	case bytes.Count(marks, []byte("+")) == p.parents:
		p.left--
		p.add(line[p.parents:])
	default:
		p.flush()
		p.left--
		p.next++
	}
	return true
}

func (p *diffParser) add(line []byte) {
	if len(p.text) == 0 {
		p.first = p.next
	}
	p.text = append(p.text, line...)
	p.next++
	if len(p.text) > maxRun {
		p.flush()
	}
}

func (p *diffParser) flush() {
	if len(p.text) == 0 {
		return
	}
	text := string(p.text)
	p.text = p.text[:0]
	if p.first == 1 {
		p.visitText(textfile.String(text))
		return
	}
	p.visitText(text)
	// Lines from the middle of a file have no byte-order mark, so those with a NUL are read as UTF-16 as well. Git cuts
	// after each byte 0x0a, so little-endian lines start with the NUL left from the line before, and read as big-endian too.
	if strings.Contains(text, "\x00") {
		p.visitText(textfile.String("\xfe\xff" + text))
	}
}

func (p *diffParser) visitText(text string) {
	binary := isBinary([]byte(text[:min(len(text), sniffSize)]))
	p.visit(Run{Path: p.path, Line: p.first, Blob: p.blob, Commit: p.commit, Text: text, Binary: binary})
}

// unquotePath reads a name as git prints it: in C's quotes if it is odd, and with a tab after it if it holds a space.
func unquotePath(name string) string {
	name, _, _ = strings.Cut(name, "\t")
	if !strings.HasPrefix(name, `"`) {
		return name
	}
	// strconv.Unquote would replace bytes that are not UTF-8.
	var path []byte
	for rest := strings.TrimSuffix(name[1:], `"`); rest != ""; {
		c, _, tail, err := strconv.UnquoteChar(rest, '"')
		if rest[0] != '\\' || err != nil {
			c, tail = rune(rest[0]), rest[1:]
		}
		path, rest = append(path, byte(c)), tail
	}
	return string(path)
}
