package main

import (
	"bufio"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"
)

// wordPause is how long a person stops typing between a word and their next answer.
const wordPause = time.Second

// A keyboard takes a person's answers as single keys.
type keyboard struct {
	tty   *os.File
	input *bufio.Reader
	// answered is when the last answer came, or the last letter of a word that began with it.
	answered time.Time
	inWord   bool
}

func openKeyboard(cmd *cobra.Command) (*keyboard, error) {
	tty, err := openTerminal(cmd)
	return &keyboard{tty: tty, input: bufio.NewReader(tty)}, err
}

func (k *keyboard) close() { _ = k.tty.Close() }

// choose waits for one of some keys. Of a word that is spelt out, such as "always", the other letters answer nothing.
func (k *keyboard) choose(question, keys string) byte {
	if before, err := term.MakeRaw(int(k.tty.Fd())); err == nil {
		defer func() { _ = term.Restore(int(k.tty.Fd()), before) }()
	}
	fmt.Fprint(k.tty, question+": ")
	for {
		key := k.next()
		isAnswer, isLetter := strings.IndexByte(keys, key) >= 0, 'a' <= key && key <= 'z'
		k.inWord = isLetter && time.Since(k.answered) < wordPause && (k.inWord || !isAnswer)
		switch {
		case k.inWord && key != keyQuit:
			k.answered = time.Now()
		case isAnswer:
			k.answered = time.Now()
			fmt.Fprintf(k.tty, "%c\r\n", key)
			return key
		case isLetter:
			fmt.Fprint(k.tty, "\r\nThat key does nothing here. "+question+": ")
		}
	}
}

// next takes n for a skip, and Ctrl-C and the end of input for quitting.
func (k *keyboard) next() byte {
	const interrupt, end, escape = 3, 4, 0x1b
	switch key, err := k.input.ReadByte(); {
	case err != nil, key == interrupt, key == end, key == 0: // an end of input that was typed ahead arrives as 0
		return keyQuit
	case key == escape: // an arrow or a function key, which ends in a letter
		_, _ = k.input.Discard(k.input.Buffered())
		return escape
	case key == 'n', key == 'N':
		return keySkip
	case 'A' <= key && key <= 'Z':
		return key - 'A' + 'a'
	default:
		return key
	}
}
