package rules

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"agent-guard/event"
)

func environmentsOf(policy *Policy, context string) []string {
	target := &event.Target{Names: []event.TargetName{{Kind: "context", Text: context}}}
	policy.MarkEnvironments([]*event.Effect{{Target: target}}, func(string) bool { return false })
	return target.Environments
}

func TestProductionIsAWordOfTheName(t *testing.T) {
	t.Parallel()
	policy, err := Load(Sources{})
	require.NoError(t, err)
	for _, name := range []string{"prod", "shop_PROD", "prod01", "ShopProduction", "eu.prd.acme.example", "acme-live", "live/prod/vpc"} {
		assert.Equal(t, []string{event.Production}, environmentsOf(policy, name), name)
	}
	for _, name := range []string{"product", "nonprod", "non-prod", "NonProd", "pre_production", "reproduction", "delivery", "live/staging"} {
		assert.Empty(t, environmentsOf(policy, name), name)
	}
}

func TestAHigherLayerCannotDeclareItsWayPastALock(t *testing.T) {
	t.Parallel()
	const declared = "environment.disposable.targets = ['prod']"
	for system, want := range map[string]string{"": event.Disposable, "lock_rules = ['production.*']": event.Production} {
		policy, err := Load(sourcesOf(t, map[Scope]string{System: system, User: declared}))
		require.NoError(t, err)
		assert.Equal(t, []string{want}, environmentsOf(policy, "prod"))
	}
}

func TestAnEnvironmentThatWouldGuardNothingIsAnError(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"[environment.prod]\ntargets = ['a']":                         "call it [environment.production]",
		"[environment.producton]\ntargets = ['a']":                    `did you mean "production"`,
		"[environment]\ntargets = ['a']":                              "such as [environment.production]",
		"[environment.production]\ntarget = ['a']":                    `did you mean "targets"`,
		"[environment.production]":                                    "has no targets",
		"environment.production.targets = ['postgres://db/shop']":     "name its host or its database",
		"environment.production.targets = ['localhost:5433']":         "not told apart by their ports",
		"[[rule]]\nid = 'a'\nverdict = 'deny'\nenvironment = 'stage'": "has such an [environment.NAME]",
	} {
		_, err := Load(sourcesOf(t, map[Scope]string{User: text}))
		assert.ErrorContains(t, err, want, text)
	}
}
