package evidence

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

func TestShelfReturnsEachTextInAnyOrder(t *testing.T) {
	var s shelf
	texts, places := make([]string, 200), make([]shelved, 200)
	for i := range texts {
		texts[i] = strings.Repeat(strconv.Itoa(i), i*i) // from empty to longer than a page
		places[i] = s.put([]byte(texts[i]))
	}
	for _, i := range rand.New(rand.NewPCG(1, 2)).Perm(len(texts)) {
		if got := string(places[i].text()); got != texts[i] {
			t.Fatalf("text %d is %.20q, of %d bytes", i, got, len(got))
		}
	}
}
