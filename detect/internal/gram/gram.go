// Package gram is the hash of three bytes on which the secret scanner and the generator of its tables must agree.
package gram

// Sizes of the tables that a hash indexes.
const (
	Slots   = 1 << 15
	Buckets = 1 << 10
)

// Of packs the first three bytes of s.
func Of(s string) uint32 { return uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 }

// Slot hashes the low three bytes of g. The multiplier must end in a zero byte, which is what drops the fourth.
func Slot(g, multiplier uint32) uint32 { return g * multiplier >> 17 }

// Bucket narrows a slot to a bucket.
func Bucket(slot uint32) uint32 { return slot % Buckets }
