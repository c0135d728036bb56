package fit

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/tfshift/tfshift/refactor/internal/words"
)

// respells reports whether a provider may take a given text for the one that it has stored.
func respells(given, stored string) bool {
	if strings.Contains(given, "\n") || strings.Contains(stored, "\n") { // a document, such as YAML, in another layout
		a, b := words.Split(given), words.Split(stored)
		slices.Sort(a)
		slices.Sort(b)
		return slices.Equal(a, b)
	}
	if sameFloat(given, stored) || sameParsed(given, stored, time.ParseDuration) || sameParsed(given, stored, parseInstant) ||
		sameParsed(given, stored, netip.ParsePrefix) || sameParsed(given, stored, netip.ParseAddr) {
		return true
	}
	given, stored = simplified(given), simplified(stored)
	return protocolNumber(given) == protocolNumber(stored) ||
		strings.HasPrefix(stored, given+".") || // a minor version, or a DNS zone
		isSegmentOf(given, stored) || isSegmentOf(stored, given) // a name, and its ARN or URL
}

var protocolNumbers = map[string]string{
	"all": "-1", "icmp": "1", "tcp": "6", "udp": "17", "gre": "47", "esp": "50", "ah": "51", "icmpv6": "58", "ipv6-icmp": "58", "sctp": "132",
}

// protocolNumber returns the number for the name of an IP protocol, and any other text as it is.
func protocolNumber(text string) string { return cmp.Or(protocolNumbers[text], text) }

func sameParsed[T comparable](a, b string, parse func(string) (T, error)) bool {
	x, errX := parse(a)
	y, errY := parse(b)
	return errX == nil && errY == nil && x == y
}

func parseInstant(text string) (int64, error) {
	instant, err := time.Parse(time.RFC3339, text)
	return instant.UnixNano(), err
}

// simplified drops case, spaces, and the dots and slashes at either end.
func simplified(text string) string { return strings.Trim(strings.ToLower(withoutSpace(text)), "./") }

// isSegmentOf reports whether a text lies in another between slashes, colons or its ends.
func isSegmentOf(part, whole string) bool {
	delimited := func(text string) string { return "/" + strings.ReplaceAll(text, ":", "/") + "/" }
	return strings.Contains(delimited(whole), delimited(part))
}
