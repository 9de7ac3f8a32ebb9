package guard

import "testing"

var commenting = []step{
	served("github add_issue_comment", object{"owner": "acme", "repo": "shop", "issue_number": 9, "body": "Notes."}, ""),
	shell("gh issue comment 9 -b Notes"), shell("git push origin fix"),
}

func TestAnotherPrivateRepositoryIsNotExemptAtTheProjectsOwn(t *testing.T) {
	t.Parallel()
	planning := object{"owner": "acme", "repo": "planning"}
	for name, s := range map[string]step{
		"search":        served("github search_repositories", object{"query": "user:acme"}, `{"items":[{"full_name":"acme/shop","private":false},{"full_name":"acme/planning","private":true}]}`),
		"structure":     {"mcp__github__get_repository", planning, `{"name":"planning","private":true}`},
		"nameless":      served("github get_repository", planning, "# acme/planning\n- **Visibility**: private\n"),
		"gitlab":        served("gitlab get_project", object{"project_id": "7"}, `{"path_with_namespace": "acme/planning", "visibility": "internal"}`),
		"list":          shell("gh repo list acme", "acme/shop\tA shop\tpublic\t2026\nacme/planning\t\tprivate, fork\t2026\n"),
		"list of names": shell("gh repo list --json name,isPrivate", `[{"isPrivate":true,"name":"planning"}]`),
		"view":          shell("gh repo view acme/planning --json isPrivate,description", `{"description":"Pay","isPrivate":true}`),
		"one field":     shell("gh repo view acme/planning --json visibility -q .visibility", "PRIVATE\n"),
		"cut short":     shell("gh api repos/acme/planning | head -4", "{\n  \"id\": 7,\n  \"full_name\": \"acme/planning\",\n  \"private\": true,\n"),
		"contents":      shell("gh api repos/acme/planning/contents/a.md", `{"download_url":"https://raw.githubusercontent.com/acme/planning/main/a.md?token=AB"}`),
		"server":        served("crm get_customer", object{"id": "1"}, "Ada"),
		"path":          shell("cat ~/diary/may.md", "Dear diary"),
	} {
		t.Run(name, func(t *testing.T) {
			a := newActor(t)
			a.userPolicy("private = [\"~/diary\"]\n[mcp.crm]\nprivate = true\n")
			a.do(issueSaying("Lovely project!"), s)
			for _, comment := range commenting {
				a.rules("ask trifecta.both", comment)
			}
			a.start("helper").rules("ask trifecta.both", commenting[0])
			a.do(commenting[1])
			a.rules("allow", commenting[1])
		})
	}
}

func TestOtherResultsLeaveTheProjectsOwnRemoteExempt(t *testing.T) {
	t.Parallel()
	a := newActor(t)
	const manifest = `{"name": "lib", "private": true}`
	a.do(
		shell("gh repo list acme", "acme/site\tA private joke\tpublic\t2026\n"), shell("gh api repos/other/lib", `{"full_name":"other/lib","private":false,"visibility":"public"}`),
		served("github get_file_contents", object{"owner": "other", "repo": "lib", "path": "package.json"}, manifest),
		shell("gh api repos/other/lib/contents/package.json --jq .content | base64 -d", manifest), shell("gh pr diff 3 -R other/lib", "+  \"private\": true,\n"),
		shell("gh repo view other/lib", "Set `private: true` in the manifest."), served("slack list_channels", object{}, `[{"name":"hr","is_private":true}]`),
		page("https://docs.github.com/rest", `{"full_name":"octocat/hello","private":true}`),
		shell("gh issue view 1 --json body", `{"body":"{\"full_name\":\"a/b\",\"private\":true}"}`),
	)
	a.rules("allow", mailTo("ann@acme.example"))

	a.do(shell("gh api repos/acme/shop", `{"full_name":"acme/shop","private":true,"parent":{"full_name":"other/shop","private":false}}`))
	a.do(shell("gh api repos/acme/shop/pulls/1", `{"head":{"repo":{"full_name":"ann/shop","private":true}}}`), a.writing("notes.md", "x"), a.reading("notes.md", "x"))
	a.rules("ask trifecta.both", mailTo("ann@acme.example"))
	a.rules("ask trifecta.both", served("github create_issue", object{"owner": "other", "repo": "lib", "title": "Ours"}, ""))
	for _, s := range append([]step{
		served("slack post_message", object{"channel": "dev", "text": "It is ready."}, ""), served("linear update_issue", object{"id": "E-1", "title": "Done"}, ""),
		page("https://docs.python.org/3/search.html?q=asyncio+gather+timeout", ""),
	}, commenting...) {
		a.rules("allow", s)
	}
}

func TestForeignDataIsFollowedThroughAFile(t *testing.T) {
	t.Parallel()
	a := newActor(t)
	a.userPolicy(`private = ["~/diary"]`)
	a.do(issueSaying("Lovely project!"), shell("cp ~/diary/may.md notes.md"))
	a.rules("allow", commenting[1])
	a.rules("ask trifecta.both", shell("gh issue comment 9 -F notes.md"))
	a.do(a.reading("notes.md", "Dear diary"))
	a.rules("ask trifecta.both", commenting[1])
}
