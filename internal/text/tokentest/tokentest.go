// Package tokentest assembles fake credentials at run time, so that no test holds one as a literal.
//
// Its formats are written down apart from the detectors' patterns, so that one checks the other.
// It is for tests only.
package tokentest

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// IDs lists every format, by the rule that should find it.
func IDs() []string {
	var ids []string
	for _, f := range formats() {
		ids = append(ids, f.id)
	}
	return ids
}

// Token returns a worthless credential of the given format, the same for the same seed. It panics on an unknown id.
func Token(id string, seed int) string {
	return expand(lookup(id).template, newRand(id, seed))
}

// Name returns the variable that must stand beside a token of this format for it to be recognised, or "".
func Name(id string) string { return lookup(id).name }

// Random expands a template of the kind in which the formats are written, such as "acme_{hex 32}". The alphabets are
// alnum, letters, lower, upper (both with digits), digits, hex, HEX, base32, lower32, bech32, base64, base64url and password.
// {uuid} is a random UUID.
func Random(template string, seed int) string { return expand(template, newRand(template, seed)) }

func lookup(id string) format {
	all := formats()
	i := slices.IndexFunc(all, func(f format) bool { return f.id == id })
	if i < 0 {
		panic("tokentest: unknown format " + id)
	}
	return all[i]
}

func newRand(name string, seed int) *rand.Rand {
	return rand.New(rand.NewChaCha8(sha256.Sum256(fmt.Append(nil, name, "/", seed))))
}

// expand replaces {a|b} with one of the choices, and {kind n} or {kind n-m} with a random part of that size.
func expand(template string, r *rand.Rand) string {
	head, rest, ok := strings.Cut(template, "{")
	if !ok {
		return template
	}
	field, rest, _ := strings.Cut(rest, "}")
	if choices := strings.Split(field, "|"); len(choices) > 1 {
		return head + choices[r.IntN(len(choices))] + expand(rest, r)
	}
	var kind string
	var size, most int
	if n, _ := fmt.Sscanf(field, "%s %d-%d", &kind, &size, &most); n == 3 {
		size += r.IntN(most - size + 1)
	}
	return head + part(kind, size, r) + expand(rest, r)
}

func part(kind string, size int, r *rand.Rand) string {
	switch kind {
	case "json", "jsonurl":
		object := fmt.Appendf(nil, `{"iat":17%s,"sub":"%s"}`, part("digits", 8, r), part("alnum", size, r))
		if kind == "jsonurl" {
			return base64.RawURLEncoding.EncodeToString(object)
		}
		return base64.StdEncoding.EncodeToString(object)
	case "jwthead":
		return base64.RawURLEncoding.EncodeToString([]byte(`{"alg":"HS256","typ":"JWT"}`))
	case "uuid":
		return expand("{hex 8}-{hex 4}-4{hex 3}-{8|9|a|b}{hex 3}-{hex 12}", r)
	case "lines":
		var out strings.Builder
		for range size {
			out.WriteString(part("base64", 64, r) + "\n")
		}
		return out.String() + part("base64", 3+4*r.IntN(15), r) + "="
	}
	letters := alphabet(kind)
	out := make([]byte, size)
	for i := range out {
		out[i] = letters[r.IntN(len(letters))]
	}
	return string(out)
}

func alphabet(kind string) string {
	const digits, lower, upper = "0123456789", "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	letters, ok := map[string]string{
		"alnum": digits + lower + upper, "letters": lower + upper, "lower": digits + lower, "upper": digits + upper,
		"digits": digits, "hex": digits + lower[:6], "HEX": digits + upper[:6], "base32": upper + digits[2:8],
		"lower32": lower + digits[2:8],
		"bech32":  "023456789ACDEFGHJKLMNPQRSTUVWXYZ", "base64": digits + lower + upper + "+/",
		"base64url": digits + lower + upper + "-_", "password": digits + lower + upper + "!#$%^*-_+",
	}[kind]
	if !ok {
		panic("tokentest: unknown alphabet " + kind)
	}
	return letters
}
