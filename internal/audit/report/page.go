package report

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"io"
	"strings"

	"agent-guard/internal/text/printable"
)

//go:embed page.css
var stylesheet string

// markup is what a page takes as it is. Only constants and a page's own methods make it.
type markup string

// A page is written without html/template, which would slow the start of every hook.
type page struct {
	w       io.Writer
	escaper *strings.Replacer
}

// put is like Fprintf, and escapes each string among the values.
func (p page) put(format markup, values ...any) {
	for i, value := range values {
		if text, ok := value.(string); ok {
			values[i] = p.escaper.Replace(printable.Line(text))
		}
	}
	fmt.Fprintf(p.w, string(format), values...)
}

// WriteHTML writes the report as one page that runs no script and loads nothing.
func (r *Report) WriteHTML(w io.Writer) {
	p := page{w, strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&#34;", "'", "&#39;")}
	styleHash := sha256.Sum256([]byte(stylesheet))
	p.put(`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'sha256-%s'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>agent-guard report, %s</title>
<style>%s</style>
</head>
<body>
<header>
<h1>agent-guard report</h1>
<p class="muted">%[2]s</p>
<p class="headline">`, base64.StdEncoding.EncodeToString(styleHash[:]), r.period(), markup(stylesheet))
	p.prose(r.headline())
	p.put("</p>\n<p class=\"log intact-%t\">", r.Log.Intact)
	p.prose(r.logState())
	p.put("</p>\n</header>\n<main>\n")
	if r.Entries > 0 {
		p.figures(r.figures())
		p.timeline(r.Timeline)
		for _, s := range r.sections(maxListed) {
			p.section(s)
		}
	}
	p.put("</main>\n<footer class=\"muted\"><code>agent-guard log ID</code> shows an entry with what led to it.</footer>\n</body>\n</html>\n")
}

// prose sets what stands between backticks as code.
func (p page) prose(text string) {
	for i, part := range strings.Split(text, "`") {
		if i%2 == 1 {
			p.put("<code>%s</code>", part)
		} else {
			p.put("%s", part)
		}
	}
}

func (p page) figures(figures []figure) {
	p.put("<nav>\n")
	for _, f := range figures {
		p.put("<a href=\"#%s\" class=\"some-%t\"><b>%s</b> %s</a>\n", f.id, f.value > 0, printable.Number(f.value), f.name)
	}
	p.put("</nav>\n")
}

func (p page) section(s section) {
	p.put("<section id=\"%s\">\n<h2>%s</h2>\n", s.id, s.title)
	if s.lead != "" {
		p.put(`<p class="muted">`)
		p.prose(s.lead)
		p.put("</p>\n")
	}
	switch {
	case s.listsEntries() && len(s.rows) > openRows:
		p.table(s, s.rows[:openRows])
		p.put("<details><summary>%d more</summary>\n", len(s.rows)-openRows)
		p.table(s, s.rows[openRows:])
		p.put("</details>\n")
	case len(s.rows) > 0:
		p.table(s, s.rows)
	}
	if s.foot != "" {
		p.put("<p class=\"muted\">%s</p>\n", s.foot)
	}
	p.put("</section>\n")
}

func (p page) table(s section, rows [][]string) {
	p.put("<div class=\"scroll\"><table class=\"entries-%t\">\n<thead><tr>", s.listsEntries())
	for _, c := range s.columns {
		p.put(`<th scope="col" class="%s">%s</th>`, string(c.style), c.name)
	}
	p.put("</tr></thead>\n<tbody>\n")
	for _, row := range rows {
		p.put(`<tr class="goes-on-%t">`, row[0] == "")
		for i, text := range row {
			switch style := s.columns[i].style; {
			case style == command && strings.HasPrefix(text, noException) || style == number && text == "0":
				p.put(`<td class="%s muted">%s</td>`, string(style), text)
			case style == verdict:
				answer, _, _ := strings.Cut(text, " ")
				p.put(`<td><span class="badge %s">%s</span></td>`, answer, text)
			case style == command:
				p.put(`<td class="command"><code>%s</code></td>`, text)
			default:
				p.put(`<td class="%s">%s</td>`, string(style), text)
			}
		}
		p.put("</tr>\n")
	}
	p.put("</tbody>\n</table></div>\n")
}
