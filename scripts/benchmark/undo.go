package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// measureSmallSave gives the file new content before each run, so that each makes a copy.
func (b *bench) measureSmallSave(source []byte) error {
	file := filepath.Join(b.project, "internal", "store", "store.go")
	edit := b.payload("PreToolUse", "Edit", members("file_path", file, "old_string", "package http", "new_string", "package store"), members())
	return b.measureHook(hookCase{name: "the same, and a call saves one small file", payloads: []string{edit}, ratio: 3,
		before: func(run int) error { return os.WriteFile(file, fmt.Appendf(source[:6000:6000], "// %d\n", run), 0o600) }})
}

// measureLargeSaves works in a project of its own.
func (b *bench) measureLargeSaves() error {
	const files, perFolder = 100_000, 50
	b.project = filepath.Join(b.home, "large")
	err := b.writeFile(".gitignore", []byte("uploads\n*.sqlite\n"))
	for i := 0; i < files && err == nil; i++ {
		err = b.writeFile(fmt.Sprintf("pkg%d/part%d/file%d.go", i/perFolder/perFolder, i/perFolder, i), fmt.Appendf(nil, "package p%d\n", i))
	}
	if err != nil {
		return err
	}
	time.Sleep(time.Second) // or git would take every file for one that may have changed, and read it
	if err := b.commitAll(); err != nil {
		return err
	}
	fmt.Printf("\n%-58s %8s %8s  %s\n", "undo in a repository of 100,000 files, 5 runs", "median", "slowest", "budget")
	err = b.measureSave("a checkpoint of 200 uncommitted files", "go test ./...", 700*time.Millisecond, func(run int) (err error) {
		for i := 0; i < 200 && err == nil; i++ {
			err = b.writeFile(fmt.Sprintf("pkg0/part%d/file%d.go", i%2*i/perFolder, i), fmt.Appendf(nil, "package changed%d_%d\n", run, i))
		}
		return err
	})
	megabyte := bytes.Repeat([]byte("photo..."), 1_000_000/8)
	return errors.Join(err, b.measureSave("deleting 1 GB in 1,000 ignored files", "rm -rf uploads", 500*time.Millisecond, func(int) error {
		err := os.RemoveAll(filepath.Join(b.project, "uploads"))
		for i := 0; i < 1000 && err == nil; i++ {
			err = b.writeFile(fmt.Sprintf("uploads/%d.png", i), append(fmt.Appendf(nil, "%08d", i), megabyte[8:]...))
		}
		return err
	}))
}

func (b *bench) writeFile(name string, content []byte) error {
	file := filepath.Join(b.project, name)
	return errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, content, 0o600))
}

// measureSave starts each run with an empty state, and makes sure that it has saved something.
func (b *bench) measureSave(name, command string, budget time.Duration, before func(run int) error) error {
	state := filepath.Join(b.home, ".local", "state", "agent-guard")
	var times []time.Duration
	for run := range 5 {
		if err := errors.Join(os.RemoveAll(state), before(run)); err != nil {
			return err
		}
		s, err := b.time(b.bash(command), b.guard, "hook")
		if copies, _ := os.ReadDir(filepath.Join(state, "undo", "copies")); err != nil || s.printed > 0 || len(copies) < 200 {
			return errors.Join(err, fmt.Errorf("%s was not saved and allowed, so its time would mean nothing", name))
		}
		times = append(times, s.elapsed)
	}
	median := percentile(times, 0.5)
	fmt.Printf("%-58s %6.2f s %6.2f s  %s\n", name, median.Seconds(), percentile(times, 1).Seconds(),
		b.verdict(median <= budget, budget.String()))
	return nil
}
