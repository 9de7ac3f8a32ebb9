package mcp

import (
	"context"
	"math"

	"agent-guard/event"
	"agent-guard/internal/host/hosts"
	"agent-guard/internal/session/ledger"
	"agent-guard/rules/manifest"
)

type cacheInput struct {
	paged
	Agent string `json:"agent"`
}

type cacheAnswer struct {
	mark
	Agents []cacheUse `json:"agents"`
	*page
}

type cacheUse struct {
	Agent name `json:"agent"`
	// Reported is "transcript" for all of its requests so far, "result" for what came with its reply, or "nothing".
	Reported string `json:"reported"`
	*tokens
}

type tokens struct {
	Requests   int     `json:"requests,omitempty"`
	Input      int     `json:"input_tokens"`
	CacheRead  int     `json:"cache_read_tokens"`
	CacheWrite int     `json:"cache_write_tokens"`
	HitRate    float64 `json:"hit_rate"`
}

func (r *request) cache(ctx context.Context, in cacheInput) (answer, error) {
	agents, cuts, err := r.visible(manifest.SeeCache, in.Agent)
	if err != nil {
		return nil, err
	}
	out := &cacheAnswer{mark: guardMark("host"), Agents: []cacheUse{}}
	if out.page, err = r.newPage('c', in.paged); err != nil {
		return nil, err
	}
	out.Cuts = cuts
	for i := out.from.offset; i < int64(len(agents)); i++ {
		item := r.cacheUseOf(ctx, agents[i])
		if !out.fits(item, place{offset: i}) {
			break
		}
		out.Agents = append(out.Agents, item)
	}
	return out, nil
}

func (r *request) cacheUseOf(ctx context.Context, a *ledger.Agent) cacheUse {
	item, id := cacheUse{Agent: r.nameOf(a.ID), Reported: "nothing"}, a.ID
	if id == ledger.Main {
		id = ""
	}
	if usage, requests := hosts.Named(r.Event.Host).Records(r.Event).UsageOf(ctx, id); requests > 0 {
		item.Reported, item.tokens = "transcript", tokensOf(usage, requests)
	} else if a.Usage != (event.Usage{}) {
		item.Reported, item.tokens = "result", tokensOf(a.Usage, 0)
	}
	return item
}

func tokensOf(u event.Usage, requests int) *tokens {
	share := float64(u.CacheRead) / max(1, float64(u.Input)+float64(u.CacheRead)+float64(u.CacheWrite))
	return &tokens{requests, u.Input, u.CacheRead, u.CacheWrite, math.Round(1000*share) / 1000}
}
