package main

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const checkout = "../.."

// checkoutFiles returns the text of the files that fit a pattern, by their paths from the top of the checkout.
func checkoutFiles(t *testing.T, pattern string) map[string]string {
	names, err := doublestar.Glob(os.DirFS(checkout), pattern, doublestar.WithFilesOnly(), doublestar.WithNoFollow())
	require.NoError(t, err)
	require.NotEmpty(t, names, pattern)
	files := map[string]string{}
	for _, name := range names {
		data, err := fs.ReadFile(os.DirFS(checkout), name)
		require.NoError(t, err)
		files[name] = string(data)
	}
	return files
}

func manualPages(t *testing.T) map[string]string {
	return checkoutFiles(t, "{*.md,{docs,examples,skills,tools}/**/*.md}")
}

func TestTheManualShowsOnlyVerbsAndFlagsThatExist(t *testing.T) {
	t.Parallel()
	calls := 0
	pages := manualPages(t)
	delete(pages, "CHANGELOG.md") // it may name what is gone
	for file, page := range pages {
		for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(page, -1) {
			calls += checkUsage(t, file, block[1])
		}
		for _, typed := range regexp.MustCompile(`(?m)^\$ (.*agent-guard .*[^\\\n])$`).FindAllStringSubmatch(page, -1) {
			calls += checkUsage(t, file, typed[1])
		}
		for _, span := range regexp.MustCompile("`([^`]+)`").FindAllStringSubmatch(withoutCodeBlocks(page), -1) {
			checkMention(t, file, span[1])
		}
	}
	assert.Positive(t, calls)
}

// checkMention checks a command in a sentence, which may leave out the program's name and have placeholders for its values.
func checkMention(t *testing.T, file, mention string) {
	line, named := strings.CutPrefix(mention, "agent-guard ")
	if !named && !regexp.MustCompile(`^[a-z]+ `).MatchString(line) {
		return
	}
	root := rootCommand()
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	root.InitDefaultVersionFlag()
	verb, rest, err := root.Find(strings.Fields(regexp.MustCompile(`'.*'|\b[A-Z]+\b`).ReplaceAllString(line, "")))
	if err != nil {
		assert.False(t, named, "%s: `%s` has no verb that exists", file, mention)
		return
	}
	verb.InitDefaultHelpFlag()
	for i, word := range rest {
		if name, isFlag := strings.CutPrefix(word, "--"); isFlag && name != "" {
			name, _, _ = strings.Cut(name, "=")
			assert.NotNil(t, verb.Flag(name), "%s: `%s` has a flag that does not exist", file, mention)
		} else if i == 0 && !isFlag && verb.HasSubCommands() {
			assert.NoError(t, verb.ValidateArgs(rest[:1]), "%s: `%s`", file, mention)
		}
	}
}

func withoutCodeBlocks(page string) string {
	return regexp.MustCompile("(?ms)^ *```.*?^ *```$").ReplaceAllString(page, "")
}

// anchors returns the names that GitHub gives to the headings of a page.
func anchors(page string) (names []string) {
	dropped := regexp.MustCompile(`\]\([^)]*\)|[^\pL\pN _-]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(withoutCodeBlocks(page), -1) {
		plain := strings.ReplaceAll(dropped.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-")
		name := plain
		for repeat := 1; slices.Contains(names, name); repeat++ {
			name = plain + "-" + strconv.Itoa(repeat)
		}
		names = append(names, name)
	}
	return names
}

// leadsSomewhere reports whether a path from the top of the checkout exists, and has the heading that may follow it after a #.
func leadsSomewhere(pages map[string]string, target string) bool {
	file, anchor, hasAnchor := strings.Cut(target, "#")
	if hasAnchor {
		return slices.Contains(anchors(pages[file]), anchor)
	}
	_, err := fs.Stat(os.DirFS(checkout), file)
	return err == nil
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	t.Parallel()
	pages := manualPages(t)
	for file, page := range pages {
		prose := regexp.MustCompile("`[^`\n]*`").ReplaceAllString(withoutCodeBlocks(page), "")
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(#[^)]*)?\)`).FindAllStringSubmatch(prose, -1) {
			target := file
			if link[1] != "" {
				target = path.Join(path.Dir(file), link[1])
			}
			if !leadsSomewhere(pages, target+link[2]) {
				t.Errorf("%s: the link to %s leads nowhere", file, link[1]+link[2])
			}
		}
	}
}

func TestThePagesThatTheSourceNamesExist(t *testing.T) {
	t.Parallel()
	pages := manualPages(t)
	mention := regexp.MustCompile(`(?:^|[^\w/]|\.\./)(docs/(?:guides/)?[\w-]+\.md(?:#[\w-]+)?)`)
	for file, source := range checkoutFiles(t, "{**/*.{go,toml},scripts/*,.ci/*,.*.{yml,yaml},examples/**,skills/**}") {
		if strings.Contains(file, "testdata/") {
			continue
		}
		for line := range strings.Lines(source) {
			if strings.HasSuffix(file, "_test.go") { // its code makes up projects, which have docs of their own
				_, line, _ = strings.Cut(line, "// ")
			}
			for _, named := range mention.FindAllStringSubmatch(line, -1) {
				if !leadsSomewhere(pages, named[1]) {
					t.Errorf("%s names %s, which does not exist", file, named[1])
				}
			}
		}
	}
}
