package report

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"io"
	"slices"
	"strings"

	"agent-guard/internal/text/printable"
)

//go:embed page.css
var stylesheet string

// pageSubject is how much of a call a list shows, so that a few long ones do not fill a small screen.
const pageSubject = 200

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
<h1>agent-guard report <span class="muted">%[2]s</span></h1>
`, base64.StdEncoding.EncodeToString(styleHash[:]), r.subject(), markup(stylesheet))
	if r.Run != nil {
		p.put("<p class=\"place\">%s</p>\n", r.place())
	}
	p.paragraph("headline", r.headline())
	needs, tone := r.needs()
	p.paragraph("needs "+string(tone), needs)
	for _, warning := range r.warnings() {
		p.paragraph("needs alarm", warning)
	}
	p.figures(r.figures())
	p.put("</header>\n<main>\n")
	account, details := r.sections()
	for _, s := range account {
		p.section(s)
	}
	p.timeline(r.Timeline)
	for _, s := range details {
		p.section(s)
	}
	p.put("</main>\n<footer>\n")
	p.paragraph("muted", r.logState())
	p.put("</footer>\n</body>\n</html>\n")
}

// paragraph sets what stands between backticks as code. It leaves out one that is empty.
func (p page) paragraph(class, text string) {
	if text == "" {
		return
	}
	p.put(`<p class="%s">`, class)
	for i, part := range strings.Split(text, "`") {
		if i%2 == 1 {
			p.put("<code>%s</code>", part)
		} else {
			p.put("%s", part)
		}
	}
	p.put("</p>\n")
}

// figures leaves out those that the sentence above them has.
func (p page) figures(figures []figure) {
	figures = slices.DeleteFunc(figures, func(f figure) bool { return f.tone != "" })
	if len(figures) < 2 { // one would only repeat the section below it
		return
	}
	p.put("<nav>\n")
	for _, f := range figures {
		p.put("<a href=\"#%s\"><b>%s</b> %s</a>\n", f.id, printable.Number(f.value), f.name())
	}
	p.put("</nav>\n")
}

func (p page) section(s section) {
	p.put("<section id=\"%s\" class=\"%s\">\n<h2>%s</h2>\n", s.id, string(s.tone), s.title)
	p.paragraph("muted", s.lead)
	p.rows(s)
	if len(s.parts) > 0 {
		p.put("<div class=\"parts\">\n")
		for _, part := range s.parts {
			p.put("<div><h3 class=\"%s\">%s</h3>\n", string(part.tone), part.title)
			p.rows(part)
			p.put("</div>\n")
		}
		p.put("</div>\n")
	}
	for _, c := range s.commands {
		p.put("<p class=\"suggestion\"><span>%s</span> <code>%s</code></p>\n", c.purpose, c.command)
	}
	p.paragraph("muted foot", s.foot)
	p.put("</section>\n")
}

// rows folds away those that are not open.
func (p page) rows(s section) {
	open, kept := s.openRows(), s.rows[:min(len(s.rows), mostRows)]
	if len(open) == 0 {
		return
	}
	p.table(s, open)
	if len(kept) > len(open) {
		p.put("<details><summary>%s</summary>\n", s.beyond(len(open)))
		p.table(s, kept[len(open):])
		p.paragraph("muted", s.beyond(len(kept)))
		p.put("</details>\n")
	}
}

func (p page) table(s section, rows [][]string) {
	p.put("<div class=\"scroll\"><table class=\"ends-%s\">\n", string(s.lastStyle()))
	if s.hasHeading() {
		p.put("<thead><tr>")
		for _, c := range s.columns {
			p.put(`<th scope="col" class="%s">%s</th>`, string(c.style), c.name)
		}
		p.put("</tr></thead>\n")
	}
	p.put("<tbody>\n")
	for _, row := range rows {
		p.put(`<tr class="goes-on-%t">`, row[0] == "")
		for i, text := range row {
			p.cell(s.columns[i], text)
		}
		p.put("</tr>\n")
	}
	p.put("</tbody>\n</table></div>\n")
}

// cell names its column, for a narrow screen that shows no heading.
func (p page) cell(c column, text string) {
	p.put(`<td class="%s" data-name="%s">`, string(c.style), c.name)
	switch {
	case c.style == command && strings.HasPrefix(text, noException), c.style == number && text == "0":
		p.put(`<span class="muted">%s</span>`, text)
	case c.style == keeping && text == lostLabel:
		p.put(`<span class="badge deny">%s</span>`, text)
	case c.style == verdict:
		answer, _, _ := strings.Cut(text, " ")
		p.put(`<span class="badge %s">%s</span>`, answer, text)
	case c.style == subject:
		p.put("%s", printable.Clip(text, pageSubject))
	case c.style == command:
		p.put("<code>%s</code>", text)
	default:
		p.put("%s", text)
	}
	p.put("</td>")
}
