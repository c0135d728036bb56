package fetch

import (
	"cmp"
	"net/url"
	"regexp"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/config"
)

var (
	urlInText      = regexp.MustCompile(`[\w+:]+://[^\s"']+`)
	secretInSource = regexp.MustCompile(`://([^/:@]+)@|://[^/:@]*:([^@]+)@|[?&]\w[\w-]*=([^&]+)`)
)

// scrub removes credentials from what git or the engine said about the request.
func (r Request) scrub(text string) string {
	text = urlInText.ReplaceAllStringFunc(text, config.PrintableSource)
	for _, match := range secretInSource.FindAllStringSubmatch(r.source, -1) {
		const shortest = 4 // anything shorter would blot out ordinary words
		if secret := cmp.Or(match[1:]...); len(secret) >= shortest && secret != r.version {
			decoded, _ := url.QueryUnescape(secret)
			text = strings.NewReplacer(secret, "***", cmp.Or(decoded, secret), "***").Replace(text)
		}
	}
	return text
}
