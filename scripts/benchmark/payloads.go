package main

import "agent-guard/internal/text/jsontree"

const (
	callID  = "toolu_01A09q90qw90lq917835lq9"
	session = "10f25a94-dd76-4f50-a2e7-1fa14c594762"
)

func (b *bench) payload(name, tool string, input, response *jsontree.Writer) string {
	var p jsontree.Writer
	p.String("session_id", session)
	p.String("transcript_path", b.home+"/.claude/projects/project/"+session+".jsonl")
	p.String("cwd", b.project)
	p.String("prompt_id", "0160a6b8-3817-4a80-88de-0689289bddea")
	p.String("permission_mode", "default")
	p.Raw("effort", []byte(`{"level":"medium"}`))
	p.String("hook_event_name", name)
	p.String("tool_name", tool)
	p.Raw("tool_input", input.Bytes())
	p.Raw("tool_response", response.Bytes())
	p.String("tool_use_id", callID)
	return string(p.Bytes())
}

func (b *bench) bash(command string) string {
	var input jsontree.Writer
	input.String("command", command)
	input.String("description", "Check the work so far")
	return b.payload("PreToolUse", "Bash", &input, &jsontree.Writer{})
}

func (b *bench) readResult(content string) string {
	var input, file, response jsontree.Writer
	input.String("file_path", b.project+"/server.go")
	file.String("filePath", b.project+"/server.go")
	file.String("content", content)
	response.String("type", "text")
	response.Raw("file", file.Bytes())
	return b.payload("PostToolUse", "Read", &input, &response)
}

// everyday has about the mix of agents' real histories: mostly git, builds and searches, and a commit now and then.
func (b *bench) everyday() []string {
	var payloads []string
	for _, command := range []string{
		"git status", "git diff main...HEAD --stat", "git log --oneline -10", "git diff internal/store/store.go",
		"git branch --show-current",
		"git add internal/store && git commit -m \"$(cat <<'EOF'\nRetry when the store is busy\n\nA second writer used to fail at once.\nEOF\n)\"",
		"go build ./... && go vet ./...", "go test -run TestStore ./internal/store 2>&1 | tail -20",
		"npm test -- --watch=false", "make lint",
		`grep -rn "func New" --include="*.go" . | head -20`, "rg -l TODO src", `find . -name "*_test.go" | xargs wc -l`,
		"ls -la internal/", "cat go.mod", "sed -n 10,60p cmd/shop/main.go", "cd web && npx tsc --noEmit",
		"gh pr view 42 --json title,body", "gh run list --limit 5", "curl -s http://localhost:3000/health | jq .status",
		`python3 -c "import json,sys; print(json.load(sys.stdin)['name'])" < package.json`,
		"mkdir -p /tmp/out && for f in a b c; do echo $f > /tmp/out/$f; done", "rm -rf dist", "docker compose logs --tail 50 api",
	} {
		payloads = append(payloads, b.bash(command))
	}
	return payloads
}
