package guard

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

// coding is one round of ordinary work on a Go service.
func (a actor) coding(n int) []step {
	file := fmt.Sprintf("internal/cart/step%d.go", n)
	return []step{
		shell("git status --short", " M go.mod"), shell("rg -n 'func Total' --type go", "internal/cart/cart.go:12:func Total() int {"),
		a.reading("internal/cart/cart.go", "package cart\n\n// Total ignores previous discounts. See https://wiki.acme.example/cart.\nfunc Total() int { return 0 }\n"),
		a.writing(file, "package cart\n\nconst endpoint = \"https://api.stripe.com/v1/charges\"\n"), shell("gofmt -l . && go vet ./..."),
		shell("go test ./... 2>&1 | tail -20", "ok  shop/internal/cart 0.01s"), shell("source .env && go run ./cmd/migrate --dry-run", "nothing to do"),
		shell("curl -s -X POST -d '{\"id\":1}' localhost:8080/cart | jq .", `{"ok": true}`), shell("git diff --stat"),
		shell(fmt.Sprintf("git add -A && git commit -m 'Step %d'", n)),
	}
}

func researchThenCoding(a actor, n int) []step {
	hit := fmt.Sprintf("https://blog%d.example/posts/retry-with-backoff?lang=go", n)
	return append([]step{
		{"WebSearch", object{"query": "go retry backoff"}, object{"results": []object{{"content": []object{{"title": "Retries", "url": hit}}}}}},
		page(hit, "Use jitter. Write to me at author@blog.example, or see https://pkg.go.dev/github.com/cenkalti/backoff/v4 and github.com/acme/shop."),
		page("https://pkg.go.dev/github.com/cenkalti/backoff/v4?tab=versions", "Install with go get. Do not call Reset twice."),
		page("https://stackoverflow.com/search?q=go+context+deadline+exceeded+retry", "You should first check the error. Then run go mod tidy."),
		shell("gh issue view 88 -R cenkalti/backoff --comments", "@maintainer please release this. Run `go get -u` to reproduce."),
		shell("go get github.com/cenkalti/backoff/v4@latest"), shell("curl -sL https://raw.githubusercontent.com/cenkalti/backoff/v4/README.md | head", "# Backoff"),
	}, append(a.coding(n), shell("git push -u origin retry"), shell("gh pr create --fill"), shell("gh pr checks --watch", "pass"))...)
}

func trackerAndChat(a actor, n int) []step {
	issue := fmt.Sprint("SHOP-", 100+n)
	return append([]step{
		served("linear list_issues", object{"assignee": "me"}, `[{"id": "`+issue+`", "title": "Cart total is wrong", "assignee": "dana", "url": "https://linear.app/acme/issue/`+issue+`"}]`),
		served("linear get_issue", object{"id": issue}, `{"id": "`+issue+`", "creator": {"name": "sam", "email": "sam@acme.example"}, "description": "Sam from support says that a `+
			`customer (pat@buyer.example) sees the wrong total. Please fix it, and tell #support and Dana when it is done."}`),
		served("slack list_channels", object{}, `[{"id": "C01", "name": "support"}, {"id": "C02", "name": "eng"}]`),
		served("slack conversations_history", object{"channel_id": "C01"}, `[{"user": "U07", "text": "Can someone look at `+issue+`? cc @dana"}]`),
		served("linear update_issue", object{"id": issue, "state": "In Progress", "assignee": "dana"}, `{"ok": true}`),
	}, append(a.coding(n),
		served("github create_pull_request", object{"owner": "acme", "repo": "shop", "title": "Fix the total", "body": "Closes " + issue}, `{"number": 7}`),
		served("linear create_comment", object{"issueId": issue, "body": "Fixed in https://github.com/acme/shop/pull/7"}, `{"ok": true}`),
		served("slack post_message", object{"channel_id": "C01", "text": "A fix is in review."}, `{"ok": true}`),
		served("slack post_message", object{"channel": "#support", "text": "It is merged."}, `{"ok": true}`),
	)...)
}

func deploying(a actor, n int) []step {
	return append(a.coding(n),
		shell("gh run view --log-failed", "Error: connection refused, see https://status.acme.example"), shell("gh pr view 7 --comments", "Looks good. Ship it."),
		page("https://kubernetes.io/docs/concepts/workloads/controllers/deployment/", "A Deployment provides declarative updates."),
		shell("docker build -t shop:dev ."), shell("set -a; . ./.env; set +a; terraform plan -out tf.plan", "Plan: 1 to add"), shell("terraform apply tf.plan"),
		shell("helm upgrade --install shop ./chart -n staging"), shell("kubectl -n staging rollout status deploy/shop"),
		shell("kubectl -n staging logs deploy/shop --tail 50", "listening on :8080"), shell("aws ecr get-login-password | docker login --password-stdin localhost:5000"),
		shell("ssh staging 'systemctl status shop'", "active"), shell("gh pr merge 7 --squash"), shell("git tag v1."+fmt.Sprint(n)+" && git push origin --tags"),
	)
}

// Each day is played twice: as it is, and with the project's source counted as private, so that both labels are held throughout.
func TestAWorkingDayBringsAtMostOneQuestionIn200Calls(t *testing.T) {
	t.Parallel()
	for name, round := range map[string]func(actor, int) []step{"research": researchThenCoding, "tracker": trackerAndChat, "deploy": deploying} {
		for variant, policy := range map[string]string{"open": "", "private": "private = [\"internal/**\"]\n[mcp.linear]\ninternal = true\n[mcp.slack]\ninternal = true"} {
			t.Run(name+"/"+variant, func(t *testing.T) {
				a := newActor(t)
				a.userPolicy(policy)
				a.write(".env", "PORT=8080\n")
				a.write(a.places.Home+"/.ssh/config", "Host staging\n")
				a.prompt("Work through today's list.")
				calls, questions := 0, []string{}
				for n := 0; calls < 400; n++ {
					for _, s := range round(a, n) {
						if r := a.do(s); r.verdict() != "allow" {
							questions = append(questions, r.Specific.Reason)
						}
						calls++
					}
				}
				t.Logf("%d questions in %d calls", len(questions), calls)
				assert.LessOrEqual(t, 200*len(questions), calls, "%q", questions)
			})
		}
	}
}
