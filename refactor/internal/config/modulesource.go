package config

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// A password may hold any character, so the user's part runs to the last @ before the query.
	sourceUser  = regexp.MustCompile(`^((?:\w+::)?(?:[\w+]+://)?)([^?]*)@`)
	publicQuery = regexp.MustCompile(`^(ref|version|depth|archive)=`)
)

// PrintableSource returns a module source without its credentials: any user but
// git, any password, and all of the query that does not select a release.
func PrintableSource(source string) string {
	if match := sourceUser.FindStringSubmatch(source); match != nil && match[2] != "git" && !strings.HasPrefix(match[2], "/") && !IsLocalSource(source) {
		source = match[1] + "***@" + source[len(match[0]):]
	}
	source, query, hasQuery := strings.Cut(source, "?")
	if !hasQuery {
		return source
	}
	if before, after, inPassword := strings.Cut(query, "@"); inPassword && !strings.Contains(before, "=") {
		return PrintableSource("***@" + after)
	}
	settings := strings.Split(query, "&")
	for i, setting := range settings {
		if !publicQuery.MatchString(setting) {
			settings[i] = "***"
		}
	}
	return source + "?" + strings.Join(settings, "&")
}

// LiteralSource returns the call's source, unless that needs evaluating.
func (c *Call) LiteralSource() (string, bool) { return stringLiteral(c.Source) }

// IsLocalSource reports whether a module source is a path from the caller's folder.
func IsLocalSource(source string) bool {
	return slices.ContainsFunc([]string{"./", "../", `.\`, `..\`}, func(prefix string) bool {
		return strings.HasPrefix(source, prefix)
	})
}
