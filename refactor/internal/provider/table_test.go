package provider

import "testing"

func TestEveryEntryDecodes(t *testing.T) {
	for k, load := range embedded() {
		if load() == nil {
			t.Error(k)
		}
	}
}
