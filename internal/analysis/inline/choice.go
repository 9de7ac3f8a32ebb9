package inline

import "slices"

func alternatives(v *value) []*value {
	if v.kind == vChoice {
		return v.items
	}
	return []*value{v}
}

// either is a value that may be any of values.
func (m *machine) either(values ...*value) *value {
	var options []*value
	for _, v := range values {
		for _, option := range alternatives(v) {
			m.spend(1)
			i := slices.IndexFunc(options[:min(len(options), maxChoices)], option.sameAs)
			if i < 0 && option.given() {
				options = append(options, option)
			} else if i >= 0 && !slices.Equal(options[i].from, option.from) {
				merged := *option
				merged.from = m.flow(options[i], option)
				options[i] = &merged
			}
		}
	}
	switch {
	case len(options) == 0:
		return &value{kind: vNull}
	case len(options) == 1:
		return options[0]
	case len(options) > maxChoices:
		return str(m.sharedStart(options)+Unknown, m.flow(options...)...)
	}
	return &value{kind: vChoice, items: options}
}

func (v *value) sameAs(w *value) bool {
	return v == w || v.kind == w.kind && v.text == w.text && v.class == w.class && v.fn == w.fn && v.glob == w.glob &&
		len(v.items)+len(v.keys)+len(w.items)+len(w.keys) == 0
}

// combine applies f to every way of choosing among the alternatives in values, as long as those are few.
func (m *machine) combine(values []*value, f func([]*value) *value) *value {
	ways := [][]*value{values}
	for i, v := range values {
		if v.kind != vChoice || len(ways)*len(v.items) > 4*maxChoices {
			continue
		}
		var wider [][]*value
		for _, way := range ways {
			for _, option := range v.items {
				m.spend(len(way))
				chosen := slices.Clone(way)
				chosen[i] = option
				wider = append(wider, chosen)
			}
		}
		ways = wider
	}
	if len(ways) == 1 {
		return f(ways[0])
	}
	results := make([]*value, len(ways))
	for i, way := range ways {
		results[i] = f(way)
	}
	return m.either(results...)
}
