package rules

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"hash/crc32"
	"strconv"
	"strings"
	"time"

	"agent-guard/detect"
	"agent-guard/event"
	"agent-guard/internal/state"
	"agent-guard/internal/sys/disk"
	"agent-guard/rules/manifest"
)

// cacheVersion changes with the packed form. A cache as old as oldestCache may still be a file's last good version,
// or the version that a person last trusted.
const (
	cacheVersion = 9
	oldestCache  = 4
)

func cacheMagic(version int) string {
	return "agent-guard policy cache " + strconv.Itoa(version) + "\n"
}

// A compiled is a layer as the state folder keeps it: to save decoding TOML on every call, and as the last good version.
type compiled struct {
	layer
	// digest is of the file's content. basis is of the other files, against which it was checked.
	digest, basis string
	// stamp is what [disk.Stamp] said of the file when it had that digest.
	stamp string
	// file is the policy's path. It comes last, and an earlier release's cache lacks it.
	file string
}

func digestOf(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

func cacheName(file string) state.Name { return state.PolicyCache.File(digestOf([]byte(file))[:24]) }

func readCache(store state.Folder, file string) *compiled {
	data, _ := disk.View(store.Path(cacheName(file)), 4*maxPolicySize) // one that cannot be read is as good as none
	return unpackCache(data)
}

func unpackCache(data []byte) *compiled {
	end := len(data) - crc32.Size
	if end < 0 || binary.BigEndian.Uint32(data[end:]) != crc32.ChecksumIEEE(data[:end]) {
		return nil
	}
	for version := cacheVersion; version >= oldestCache; version-- {
		if packed, ok := strings.CutPrefix(disk.AsString(data[:end]), cacheMagic(version)); ok {
			var c compiled
			reader := codec{reading: true, in: packed}
			c.code(&reader, version)
			if c.file = reader.in; !reader.short {
				return &c
			}
		}
	}
	return nil
}

// PruneCache removes the compiled policies from before a time whose file has gone, or that are of no use.
// One that may be a file's last good version stays, however old it is.
func PruneCache(store state.Folder, before time.Time) {
	store.Prune(state.PolicyCache, before, func(name state.Name) bool {
		data, err := store.Read(name, 4*maxPolicySize)
		c := unpackCache(data)
		return err == nil && (c == nil || c.file != "" && disk.IsGone(c.file))
	})
}

// forgetCache keeps a file that was deleted from standing in for a later, broken one.
func forgetCache(store state.Folder, file string) {
	_ = store.Forget(cacheName(file)) // there is seldom one
}

func (c *compiled) write(store state.Folder, file string) error {
	return store.Replace(cacheName(file), c.pack(file))
}

func (c *compiled) pack(file string) []byte {
	writer := codec{out: []byte(cacheMagic(cacheVersion))}
	c.code(&writer, cacheVersion)
	writer.out = append(writer.out, file...)
	return binary.BigEndian.AppendUint32(writer.out, crc32.ChecksumIEEE(writer.out))
}

// A codec either reads or writes each value that it is shown, so that one list of fields serves both ways.
// The usual encodings take longer to start than a whole hook may.
type codec struct {
	reading bool
	in      string
	out     []byte
	short   bool
}

func (c *codec) number(n *int) {
	if !c.reading {
		c.out = binary.AppendUvarint(c.out, uint64(*n))
		return
	}
	value, length := binary.Uvarint([]byte(c.in[:min(len(c.in), binary.MaxVarintLen64)]))
	if length <= 0 || value > 1<<40 {
		c.short, value, length = true, 0, len(c.in)
	}
	*n, c.in = int(value), c.in[length:]
}

// length codes the size of something of which each item takes at least a byte.
func (c *codec) length(n int) int {
	c.number(&n)
	if c.reading && n > len(c.in) {
		c.short, n = true, 0
	}
	return n
}

func (c *codec) text(texts ...*string) {
	for _, text := range texts {
		n := c.length(len(*text))
		if c.reading {
			*text, c.in = c.in[:n], c.in[n:]
		} else {
			c.out = append(c.out, *text...)
		}
	}
}

func (c *codec) flag(flags ...*bool) {
	for _, b := range flags {
		text := strconv.FormatBool(*b)
		c.text(&text)
		*b = text == settingOn
	}
}

type codable interface {
	string | list | entry | exception | detect.Detector | server | manifest.Manifest
}

func codeEach[T codable](c *codec, items *[]T, code func(*T)) {
	if n := c.length(len(*items)); c.reading && n > 0 {
		*items = make([]T, n)
	}
	for i := range *items {
		code(&(*items)[i])
	}
}

func (c *codec) texts(lists ...*[]string) {
	for _, texts := range lists {
		codeEach(c, texts, func(text *string) { c.text(text) })
	}
}

func (c *compiled) code(codec *codec, version int) {
	codec.text(&c.digest, &c.basis)
	c.layer.code(codec)
	if version >= 5 {
		codec.text(&c.undoSize, &c.undoKeep)
	}
	if version >= 6 {
		codeEach(codec, &c.environments, codec.list)
		for i := range c.exceptions {
			codec.texts(&c.exceptions[i].environment)
		}
	}
	if version >= 7 {
		codec.text(&c.sdkDialog)
		codec.texts(&c.notify)
		for i := range c.exceptions {
			for _, one := range c.exceptions[i].each() {
				codec.texts(one.patterns)
			}
		}
	}
	if version >= 8 {
		for i := range c.manifests {
			codec.number(&c.manifests[i].Numbers[manifest.Memory])
			codec.number(&c.manifests[i].Numbers[manifest.CPU])
		}
	}
	if version >= 9 {
		codec.text(&c.stamp)
	}
}

func (c *codec) list(one *list) {
	c.text(&one.name)
	c.texts(&one.patterns)
}

func (l *layer) code(c *codec) {
	c.text(&l.preset, &l.mode, &l.unlisted, &l.auditRequired, &l.withhold)
	c.flag(&l.locked)
	c.texts(&l.lockRules, &l.fetch, &l.send, &l.private, &l.untrusted, &l.recipients)
	for i := range l.auditKeep {
		c.number(&l.auditKeep[i])
	}
	for i := range l.queryLimits {
		c.number(&l.queryLimits[i])
	}
	codeEach(c, &l.servers, func(s *server) {
		c.text(&s.name)
		c.flag(&s.internal, &s.private, &s.trusted)
		c.texts(&s.reads, &s.changes)
	})
	codeEach(c, &l.manifests, c.manifest)
	codeEach(c, &l.lists, c.list)
	codeEach(c, &l.rules, func(e *entry) {
		if e.packed == "" && !c.reading {
			var packer codec
			e.rule.code(&packer)
			e.packed = string(packer.out)
		}
		c.text(&e.programs, &e.packed)
	})
	codeEach(c, &l.exceptions, func(x *exception) {
		x.code(c)
		c.text(&x.rule, &x.reason)
		c.number(&x.expires)
		c.number(&x.line)
	})
	codeEach(c, &l.detectors, func(d *detect.Detector) {
		entropy := strconv.FormatFloat(d.Entropy, 'g', -1, 64)
		c.text(&d.ID, &d.Pattern, &entropy)
		c.texts(&d.Keywords, &d.Hosts)
		d.Entropy, _ = strconv.ParseFloat(entropy, 64) // the checksum vouches for it
	})
}

func (c *codec) manifest(m *manifest.Manifest) {
	c.text(&m.Name, &m.Output, &m.Prompt, &m.Variables)
	c.flag(&m.Inherit, &m.Unattended)
	for _, n := range []*int{&m.FromDepth, &m.Declared, &m.Line} {
		c.number(n)
	}
	for i := range m.Lists {
		c.texts(&m.Lists[i])
	}
	for i := range m.Numbers[:manifest.Memory] { // the later ones come last, so that older caches can be read
		c.number(&m.Numbers[i])
	}
}

// code leaves out the environment, which comes last so that older caches can be read.
func (c *conditions) code(codec *codec) {
	for _, one := range c.all() {
		if one.patterns != &c.environment {
			codec.texts(one.patterns)
		}
	}
}

// code leaves out the examples, which may look like secrets. Whoever runs them reads the file itself.
func (r *rule) code(c *codec) {
	verdict := int(r.verdict)
	r.conditions.code(c)
	c.text(&r.id, &r.reason, &r.instead)
	c.number(&verdict)
	c.number(&r.line)
	c.flag(&r.locked)
	c.texts(&r.environment)
	r.verdict = event.Verdict(verdict)
}

// subject is that of the entry's rule, which it finds without unpacking that.
func (e *entry) subject() string {
	if e.rule != nil {
		return e.rule.subject()
	}
	reader := codec{reading: true, in: e.packed}
	for _, key := range [...]string{"", "", "", "", "read", "write", "delete", "change", "variable", "host", "recipient"} {
		patterns := reader.length(0)
		if patterns > 0 && key != "" {
			return key
		}
		for range patterns {
			reader.text(new(string))
		}
	}
	return ""
}

func (e *entry) unpacked() *rule {
	if e.rule == nil {
		e.rule = &rule{}
		e.rule.code(&codec{reading: true, in: e.packed})
	}
	return e.rule
}
