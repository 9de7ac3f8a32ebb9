package audit

import "time"

// Keeping turns the policy's units into Limits.
func Keeping(megabytes, files, days int) Limits {
	return Limits{MaxSize: int64(megabytes) << 20, MaxFiles: files, MaxAge: time.Duration(days) * day}
}
