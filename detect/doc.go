// Package detect finds secrets and prompt injection in text.
//
// Text goes in and findings come out. A finding is a rule and a span; it never holds the text itself, so it is safe
// to log. Nothing here reads files or the environment, and nothing runs at package initialisation, because the hook
// that uses it is a fresh process on every call.
//
// Exported names and rule ids are stable. What the detectors find improves from release to release.
package detect
