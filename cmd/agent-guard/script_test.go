package main

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"agent-guard": main})
}

// TestScripts runs each file in testdata/script with a throw-away home, $WORK/home, and a project, $WORK/project.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", "script"),
		RequireExplicitExec: true,
		Setup:               scratchHome,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"payload": payload, "status": status},
	})
}

func scratchHome(env *testscript.Env) error {
	home, project := filepath.Join(env.WorkDir, "home"), filepath.Join(env.WorkDir, "project")
	env.Setenv("HOME", home)
	env.Setenv("CLAUDE_PROJECT_DIR", project)
	env.Cd = project
	if err := os.MkdirAll(home, 0o700); err != nil {
		return err
	}
	return os.MkdirAll(project, 0o700)
}

// payload writes $WORK/payload.json for "payload EVENT TOOL INPUT [RESPONSE]". $VARIABLES in the JSON are expanded.
func payload(ts *testscript.TestScript, _ bool, args []string) {
	if len(args) < 3 {
		ts.Fatalf("usage: payload EVENT TOOL INPUT [RESPONSE]")
	}
	fields := map[string]any{
		"session_id": "session-1", "tool_use_id": "call-1", "cwd": ts.Getenv("CLAUDE_PROJECT_DIR"),
		"hook_event_name": args[0], "tool_name": args[1], "tool_input": json.RawMessage(os.Expand(args[2], ts.Getenv)),
	}
	if len(args) > 3 {
		fields["tool_response"] = json.RawMessage(os.Expand(args[3], ts.Getenv))
	}
	data, err := json.Marshal(fields)
	ts.Check(err)
	ts.Check(os.WriteFile(filepath.Join(ts.Getenv("WORK"), "payload.json"), data, 0o600))
}

// status runs "status CODE PROGRAM ARGS…", and fails unless the program exits with that code, which is not 0.
func status(ts *testscript.TestScript, _ bool, args []string) {
	var exit *exec.ExitError
	if err := ts.Exec(args[1], args[2:]...); !errors.As(err, &exit) || strconv.Itoa(exit.ExitCode()) != args[0] {
		ts.Fatalf("want exit status %s, got %v", args[0], err)
	}
}
