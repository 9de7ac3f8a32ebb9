// Package fingerprint recognises values in text without keeping them.
//
// A value is stored as a Print: its length and three hashes, all keyed with a random key of the user's. The anchor
// hashes eight bytes and is tried at every position of a text. The check hashes the value's end and dismisses nearly
// all chance hits. The HMAC decides. Without the key a print tells only the length. With it, a value can be guessed
// and confirmed, as with any stored hash, and the anchor is cut short so that it does not give away its eight bytes.
package fingerprint

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"io"
	"math/bits"
	"os"
	"path/filepath"
	"strconv"

	"agent-guard/internal/state"
	"agent-guard/internal/sys/disk"
)

const (
	keySize       = 32
	formatVersion = 1
)

// A Key makes fingerprints.
type Key struct {
	secret []byte
	// id tells whether a table was made with this key; the other two drive the cheap hashes.
	id, multiplier, seed uint64
}

func newKey(secret []byte) *Key {
	sum := sha256.Sum256(append([]byte("subkeys\x00"), secret...))
	return &Key{
		secret:     secret,
		id:         binary.LittleEndian.Uint64(sum[0:]),
		multiplier: binary.LittleEndian.Uint64(sum[8:]) | 1,
		seed:       binary.LittleEndian.Uint64(sum[16:]),
	}
}

func readKey(store state.Folder) (*Key, error) {
	path := store.Path(state.FingerprintKey)
	data, err := disk.ReadFile(path, 1024)
	if err != nil {
		return nil, err
	}
	return parseKey(path, data)
}

// ensureKey reads the key, or makes it under a lock so that parallel hooks agree on one.
func ensureKey(store state.Folder) (*Key, error) {
	path := store.Path(state.FingerprintKey)
	f, err := store.Lock(state.FingerprintKey)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if f.Size() == 0 {
		secret, err := Random(keySize)
		if err != nil {
			return nil, err
		}
		return newKey(secret), f.Append(append(header(state.FingerprintKey), secret...))
	}
	data, err := f.ReadRange(0, 1024)
	if err != nil {
		return nil, err
	}
	return parseKey(path, data)
}

func parseKey(path string, data []byte) (*Key, error) {
	secret, err := afterHeader(path, data)
	if err != nil {
		return nil, err
	}
	if len(secret) != keySize {
		return nil, damaged(path)
	}
	return newKey(secret), nil
}

// Random returns n bytes from the system. crypto/rand would link math/big into every hook call.
func Random(n int) ([]byte, error) {
	f, err := os.Open("/dev/urandom")
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	data := make([]byte, n)
	_, err = io.ReadFull(f, data)
	return data, err
}

// Sum is the keyed hash of a whole text.
func (k *Key) Sum(text string) uint64 {
	mac := hmac.New(sha256.New, k.secret)
	mac.Write([]byte(text))
	return binary.LittleEndian.Uint64(mac.Sum(nil))
}

// check hashes the last 64 bytes at most, so that a chance hit costs the same for a value of any length.
// It is not linear, or its bits would be equations in the value's bytes.
func (k *Key) check(value string) uint8 {
	h := k.seed
	for rest := value[max(0, len(value)-64):]; ; rest = rest[Window:] {
		hi, lo := bits.Mul64(h^word(rest), k.multiplier)
		h = hi ^ lo
		if len(rest) < 2*Window {
			hi, lo = bits.Mul64(h^word(value[len(value)-Window:]), k.multiplier)
			return uint8((hi ^ lo) >> 56)
		}
	}
}

func word(s string) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// header is the line with which each stored file begins.
func header(name state.Name) []byte {
	return []byte("agent-guard " + string(name) + " " + strconv.Itoa(formatVersion) + "\n")
}

func afterHeader(path string, data []byte) ([]byte, error) {
	line, rest, _ := bytes.Cut(data, []byte("\n"))
	number, ok := bytes.CutPrefix(line, []byte("agent-guard "+filepath.Base(path)+" "))
	version, err := strconv.Atoi(string(number))
	switch {
	case !ok || err != nil || version < 1:
		return nil, damaged(path)
	case version > formatVersion:
		return nil, fmt.Errorf("%s has format version %d, and this agent-guard reads up to %d; upgrade agent-guard",
			path, version, formatVersion)
	}
	return rest, nil
}

func damaged(path string) error {
	return fmt.Errorf("%s is damaged; restore it, or delete it to start afresh", path)
}
