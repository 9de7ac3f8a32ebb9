package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"agent-guard/internal/audit/history"
	"agent-guard/internal/host/hookfile"
	"agent-guard/internal/state"
	"agent-guard/internal/sys/disk"
)

// An outputFile is where a verb's --output goes.
type outputFile struct {
	path  string
	force bool
	// isOwn tells the verb's earlier output by the start of a file.
	isOwn func(start string) bool
}

// ownStartSize is how much of a file it takes to tell that.
const ownStartSize = 4 << 10

func addOutputFlags(cmd *cobra.Command, usage string, isOwn func(start string) bool) *outputFile {
	o := &outputFile{isOwn: isOwn}
	cmd.Flags().StringVarP(&o.path, "output", "o", "", usage)
	cmd.Flags().BoolVar(&o.force, "force", false, "let --output replace a file that this command did not write")
	return o
}

// write writes to the file, or to standard output if there is none.
func (o *outputFile) write(cmd *cobra.Command, store state.Folder, content func(io.Writer) error) error {
	if o.path == "" || o.path == "-" {
		return writeBuffered(cmd.OutOrStdout(), content)
	}
	stream, err := openStream(o.path)
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", o.path, err)
	}
	if stream != nil {
		return errors.Join(writeBuffered(stream, content), stream.Close())
	}
	file := o.path
	if behind, err := filepath.EvalSymlinks(o.path); err == nil {
		file = behind
	}
	if folder, err := filepath.Abs(filepath.Dir(file)); err == nil && hookfile.Within(folder, store.Root()) {
		return fmt.Errorf("%s is in the guard's state folder; choose another --output", o.path)
	}
	if !o.force && o.holdsSomethingElse() {
		return fmt.Errorf("%s exists, and `%s` did not write it; choose another --output, or replace it with --force",
			o.path, cmd.CommandPath())
	}
	return history.WriteFile(file, content)
}

// holdsSomethingElse is false for an empty file, such as mktemp leaves, and for what is no file and is never replaced.
func (o *outputFile) holdsSomethingElse() bool {
	if info, err := os.Stat(o.path); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return false
	}
	file, err := disk.Open(o.path)
	if err != nil {
		return true
	}
	defer file.Close()
	start, err := file.ReadRange(0, ownStartSize)
	return err != nil || !o.isOwn(string(start))
}

// openStream returns nil unless path is a descriptor, a pipe, the terminal or /dev/null, none of which has content to lose.
func openStream(path string) (*os.File, error) {
	path = filepath.Clean(path)
	// Opening a descriptor's name would open its file anew, even one that the caller has opened only for reading.
	if descriptor, named := descriptorNamed(path); named {
		own, err := syscall.Dup(descriptor)
		if err != nil {
			return nil, err
		}
		return os.NewFile(uintptr(own), path), nil
	}
	info, err := os.Stat(path)
	if err == nil && info.Mode().Type() == fs.ModeNamedPipe || path == os.DevNull || path == "/dev/tty" {
		return os.OpenFile(path, os.O_WRONLY, 0)
	}
	return nil, nil
}

func descriptorNamed(path string) (descriptor int, named bool) {
	switch path {
	case "/dev/stdout":
		return syscall.Stdout, true
	case "/dev/stderr":
		return syscall.Stderr, true
	}
	for _, folder := range []string{"/dev/fd/", "/proc/self/fd/"} {
		if number, within := strings.CutPrefix(path, folder); within {
			descriptor, err := strconv.Atoi(number)
			return descriptor, err == nil
		}
	}
	return 0, false
}

func writeBuffered(w io.Writer, content func(io.Writer) error) error {
	out := bufio.NewWriterSize(w, 64<<10)
	return errors.Join(content(out), out.Flush())
}
