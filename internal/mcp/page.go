package mcp

import (
	"cmp"
	"fmt"

	"agent-guard/rules"
)

const (
	// comfortable is about as much as Claude Code shows a model. It puts a larger result in a file.
	comfortable = 40_000
	// wrapping is the room that is left for the rest of an answer.
	wrapping = 600
)

// paged are the arguments of a tool that returns a list.
type paged struct {
	Limit  int    `json:"limit"`
	Cursor string `json:"cursor"`
}

// A place is where the next page starts. It grants nothing: each page is held to the caller's session and manifest.
type place struct {
	file, served int
	offset       int64
}

const cursorForm = "%c%d.%d.%d"

// A page collects items until a limit is reached.
type page struct {
	Next string `json:"next_cursor,omitempty"`
	Cuts []cut  `json:"cut,omitempty"`

	request     *request
	kind        rune
	from        place
	most        int
	chosen      bool
	count, size int
}

// newPage checks the arguments. kind keeps one tool's cursor from being taken for another's.
func (r *request) newPage(kind rune, in paged) (*page, error) {
	p := &page{request: r, kind: kind, most: cmp.Or(in.Limit, r.limits[rules.QueryPage]), chosen: in.Limit != 0, size: wrapping}
	if in.Limit > r.limits[rules.QueryPage] {
		return nil, r.exceeded(rules.QueryPage, fmt.Sprintf("A page of %d items was asked for", in.Limit))
	}
	if in.Cursor != "" {
		_, err := fmt.Sscanf(in.Cursor, cursorForm, &kind, &p.from.file, &p.from.offset, &p.from.served)
		if err != nil || in.Cursor != p.cursor(p.from) || min(int64(p.from.file), p.from.offset, int64(p.from.served)) < 0 {
			return nil, refuse(badInput, "cursor is not a next_cursor that this tool has returned.")
		}
	}
	return p, nil
}

func (p *page) cursor(at place) string {
	return fmt.Sprintf(cursorForm, p.kind, at.file, at.offset, at.served)
}

// served counts this page's items and those before.
func (p *page) served() int { return p.from.served + p.count }

// fits reports whether there is room for an item. If not, the next page starts at it. The first always fits, so that
// paging gets somewhere; if it is too large by itself, the answer is refused.
func (p *page) fits(item any, at place) bool {
	const more = "More follow, from next_cursor"
	size := p.size + len(encode(item)) + 1
	switch {
	case p.count == p.most && p.most == p.request.limits[rules.QueryPage]:
		p.Cuts = append(p.Cuts, p.request.cutAt(rules.QueryPage, more))
	case p.count > 0 && size > p.request.limits[rules.QueryBytes]:
		p.Cuts = append(p.Cuts, p.request.cutAt(rules.QueryBytes, more))
	case p.count == p.most, p.count > 0 && size > comfortable && !p.chosen:
		p.Cuts = append(p.Cuts, cut{Message: more + "."})
	default:
		p.count, p.size = p.count+1, size
		return true
	}
	at.served = p.served()
	p.Next = p.cursor(at)
	return false
}
