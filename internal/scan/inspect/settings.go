package inspect

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"agent-guard/detect"
	"agent-guard/event"
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/scan/remembered"
	"agent-guard/internal/text/contains"
	"agent-guard/internal/text/words"
)

// maxCredentialFile bounds one whose lines are told apart. A larger one counts as secret throughout.
const maxCredentialFile = 256 << 10

// MarkSettings finds the effects on credential files that reach only plain settings, and returns them.
func (s *Scanners) MarkSettings(lowered effects.Result) (plain []*event.Effect) {
	checked := 0 // the effects before this fill no env file
	for i, e := range lowered.Effects {
		if !e.Facts.Has(event.Credential) {
			continue
		}
		if slices.ContainsFunc(lowered.Effects[checked:i], mayFillEnvFile) {
			break
		}
		checked = i
		after, rewrites := lowered.Rewrites[e]
		if !rewrites {
			after = flow.Unknown()
		}
		if s.markSettings(e, after); e.Facts.Has(event.OnlySettings) {
			plain = append(plain, e)
		}
	}
	return plain
}

// mayFillEnvFile knows commands such as "vercel env pull", after which the file is no longer as the guard sees it.
func mayFillEnvFile(e *event.Effect) bool {
	if e.Kind != event.Run || slices.Contains([]string{"cat", "grep", "rg", "head", "sed", "echo", "ls", "cd", "test", "["}, e.Program) {
		return false
	}
	said := words.Of(e.Program + " " + strings.Join(e.Args, " "))
	return said.Has("env", "key", "keys", "secret", "secrets", "dotenv") && said.Has("pull", "generate", "gen", "download", "sync", "init", "setup")
}

// markSettings is for one effect. after is the new content of a file that is written.
func (s *Scanners) markSettings(e *event.Effect, after flow.Value) {
	if !holdsSettings(e.Path) || e.Facts.HasAny(event.Remote, event.UnknownTarget) || e.Beneath != nil {
		return
	}
	if !e.Facts.Has(event.Exists) {
		if e.Kind == event.Read && !strings.ContainsAny(e.Path, "*?[") && slices.ContainsFunc(e.Lines, avoidsSecrets) {
			e.Facts.Add(event.OnlySettings)
		}
		return
	}
	text, err := s.world.ReadFile(e.Path, maxCredentialFile)
	if err != nil || !utf8.ValidString(text) || strings.Contains(text, "\x00") {
		return
	}
	lines := s.linesOf(e.Path, text)
	for _, filter := range e.Lines {
		lines = passing(lines, filter)
	}
	lines = slices.DeleteFunc(lines, func(l line) bool { return l.plain })
	if e.Kind == event.Write && after.Known() {
		kept := strings.Split(strings.ReplaceAll(strings.TrimPrefix(after.Text, byteOrderMark), "\r\n", "\n"), "\n")
		slices.Sort(kept)
		lines = slices.DeleteFunc(lines, func(l line) bool {
			_, isKept := slices.BinarySearch(kept, l.bare())
			return isKept
		})
	}
	if len(lines) == 0 {
		e.Facts.Add(event.OnlySettings)
	}
	if e.Kind == event.Read && !e.Facts.HasAny(event.Copied, event.Sent) && (e.By == nil || showsLines(e.By.Program)) {
		for _, l := range lines {
			// No digest of a secret is stored, so a line goes by its place and its length.
			e.Stakes = append(e.Stakes, event.Stake{What: fmt.Sprint("show ", e.Path, "\n", l.number, len(l.text)), Lapses: true})
		}
	}
}

// holdsSettings knows the credential files in which people keep settings too, one on a line.
func holdsSettings(file string) bool {
	return contains.Any(path.Base(file), ".env", ".flaskenv", ".dev.vars", ".tfvars", ".npmrc")
}

func showsLines(program string) bool {
	return program == "cat" || program == "grep" || program == "head"
}

const byteOrderMark = "\uFEFF"

type line struct {
	// text is as a program sees it, without the line feed.
	text   string
	number int
	plain  bool
}

func (l line) bare() string {
	return strings.TrimSuffix(strings.TrimPrefix(l.text, byteOrderMark), "\r")
}

func (s *Scanners) linesOf(file, text string) (lines []line) {
	found := merged(slices.Concat(s.secrets.FindInResult(text), s.findSeen(text), s.findCanaries(text)))
	// In a file that is named for its secrets, a name need not tell.
	allSecret := strings.Contains(path.Base(file), "secret")
	start, openQuote := 0, ""
	for whole := range strings.Lines(text) {
		l := line{text: strings.TrimSuffix(whole, "\n"), number: len(lines) + 1}
		for len(found) > 0 && found[0].End <= start {
			found = found[1:]
		}
		start += len(whole)
		_, value, _ := strings.Cut(l.bare(), "=")
		value = strings.TrimSpace(value)
		l.plain = openQuote == "" && (len(found) == 0 || found[0].Start >= start) && remembered.IsPlain(l.bare()) &&
			(!allSecret || strings.Trim(value, "0123456789") == "")
		switch {
		case openQuote != "" && strings.Contains(l.text, openQuote):
			openQuote = ""
		case openQuote == "" && !strings.HasPrefix(l.bare(), "#"):
			openQuote = remembered.OpenQuote(value)
		}
		lines = append(lines, l)
	}
	return lines
}

// passing keeps the lines that a filter may pick, whether or not the program minds a byte-order mark and carriage returns.
func passing(lines []line, filter event.LineFilter) []line {
	if filter.Pattern == "" {
		return lines[min(len(lines), max(0, filter.First-1)):min(len(lines), max(0, filter.First, filter.Last))]
	}
	pattern, err := regexp.Compile(filter.Pattern)
	return slices.DeleteFunc(lines, func(l line) bool {
		return err == nil && pattern.MatchString(l.text) == filter.Invert && pattern.MatchString(l.bare()) == filter.Invert
	})
}

// avoidsSecrets reports whether a search is for variables whose names are of no secret, or leaves out those that do.
// It serves where there is no file to look at.
func avoidsSecrets(filter event.LineFilter) bool {
	names := strings.Split(strings.NewReplacer("(?i)", "", "^", "", "(", "", ")", "", "=", "").Replace(strings.ToLower(filter.Pattern)), "|")
	if filter.Invert {
		return slices.Contains(names, "key") && slices.Contains(names, "secret")
	}
	isName := strings.HasPrefix(filter.Pattern, "(?i)") || filter.Pattern == strings.ToUpper(filter.Pattern)
	return isName && !slices.ContainsFunc(names, func(name string) bool {
		return len(name) < 3 || strings.ContainsFunc(name, words.IsNotInName) || strings.HasSuffix(name, "_") || detect.SecretName(name) ||
			contains.Any(name, "key", "secret", "token", "pass", "auth", "cred", "private", "api", "database", "dsn")
	})
}

// Spent reports whether all that the model gets of a call that shows credentials is plain settings and markers,
// or words that the call itself spells out.
func Spent(fields []event.Field, redacted []string, file, input string) bool {
	for i, field := range fields {
		if redacted != nil {
			field.Text = redacted[i]
		}
		if slices.Contains([]string{"type", "filePath", "mode", "filenames", "returnCodeInterpretation"}, field.Key) {
			continue
		}
		for text := range strings.Lines(field.Text) {
			isComplaint := contains.Any(text, "No such file", "does not exist", "Permission denied") || strings.HasPrefix(text, "Exit code ")
			isEcho := len(text) > 6 && strings.Contains(input, strings.TrimSpace(text))
			if !isComplaint && !isEcho && !remembered.IsSpent(text, path.Base(file)) {
				return false
			}
		}
	}
	return true
}
