package words

import (
	"slices"
	"testing"

	"github.com/tfshift/tfshift/refactor/addr"
)

func TestOf(t *testing.T) {
	address, err := addr.Parse(`module.Web-app[0].module.this["EU.west"].aws_instance.web_2["größe"]`)
	if err != nil {
		t.Fatal(err)
	}
	if got, want := Of(address, []string{"this"}), []string{"2", "app", "eu", "größe", "web", "west"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
