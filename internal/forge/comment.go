package forge

import (
	"strings"
)

// MarkerPrefix starts the hidden first line of every comment that the action posts.
const MarkerPrefix = "<!-- backport-action:"

// Marked reports whether a comment carries the action's marker, so that it holds no commands.
func Marked(body string) bool { return strings.Contains(body, MarkerPrefix) }

// NoticeMarker is the first line of a comment that is posted once. Later releases must know the same keys.
func NoticeMarker(key string) string { return MarkerPrefix + "notice " + key + " -->" }

// A Comment is a comment on a pull request. A later one has a higher ID.
type Comment struct {
	ID     int64
	Author User
	Body   string
}
