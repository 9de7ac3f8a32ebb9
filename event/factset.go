package event

import (
	"iter"
	"slices"
)

// Facts is a set of facts. The zero value is the empty set.
type Facts struct {
	words [(factCount + 63) / 64]uint64
}

// FactsOf returns the set of facts.
func FactsOf(facts ...Fact) Facts { return Facts{}.With(facts...) }

// FactNamed returns the fact that a policy calls name.
func FactNamed(name string) (fact Fact, known bool) {
	i := slices.Index(factNames[:], name)
	return Fact(i), i >= 0
}

// FactNames lists every fact as a policy spells it.
func FactNames() []string { return slices.Clone(factNames[:]) }

// Has reports whether f holds a fact.
func (f Facts) Has(fact Fact) bool { return f.words[fact/64]&(1<<(fact%64)) != 0 }

// HasAny reports whether f holds at least one of facts.
func (f Facts) HasAny(facts ...Fact) bool { return slices.ContainsFunc(facts, f.Has) }

// Add puts facts into f.
func (f *Facts) Add(facts ...Fact) {
	for _, fact := range facts {
		f.words[fact/64] |= 1 << (fact % 64)
	}
}

// Remove takes facts out of f.
func (f *Facts) Remove(facts ...Fact) { *f = f.Without(facts...) }

// With returns f with facts added.
func (f Facts) With(facts ...Fact) Facts {
	f.Add(facts...)
	return f
}

// Without returns f with facts taken out.
func (f Facts) Without(facts ...Fact) Facts { return f.Minus(FactsOf(facts...)) }

// Union returns the facts that are in f or in other.
func (f Facts) Union(other Facts) Facts {
	for i := range f.words {
		f.words[i] |= other.words[i]
	}
	return f
}

// Minus returns the facts that are in f and not in other.
func (f Facts) Minus(other Facts) Facts {
	for i := range f.words {
		f.words[i] &^= other.words[i]
	}
	return f
}

// Common returns the facts that are in both f and other.
func (f Facts) Common(other Facts) Facts { return f.Minus(f.Minus(other)) }

// Overlaps reports whether f and other have a fact in common.
func (f Facts) Overlaps(other Facts) bool { return f.Minus(other) != f }

// IsEmpty reports whether f holds no fact.
func (f Facts) IsEmpty() bool { return f == Facts{} }

// All yields the facts in f, in order.
func (f Facts) All() iter.Seq[Fact] {
	return func(yield func(Fact) bool) {
		for fact := range factCount {
			if f.Has(fact) && !yield(fact) {
				return
			}
		}
	}
}

// Names lists the facts in f as a policy spells them.
func (f Facts) Names() []string {
	var names []string
	for fact := range f.All() {
		names = append(names, factNames[fact])
	}
	return names
}
