package config

import "testing"

func TestPrintableSource(t *testing.T) {
	for source, want := range map[string]string{
		"git@github.com:acme/vpc.git//sub?ref=v1":       "git@github.com:acme/vpc.git//sub?ref=v1",
		"git::ssh://git@host/vpc?ref=vpc@1.0":           "git::ssh://git@host/vpc?ref=vpc@1.0",
		"git::file:///home/a@b/vpc":                     "git::file:///home/a@b/vpc",
		"git::https://token@host/vpc":                   "git::https://***@host/vpc",
		"git::https://user:p@s/s@host/vpc?depth=1":      "git::https://***@host/vpc?depth=1",
		"git::https://user:pa?ss@host/vpc":              "***@host/vpc",
		"git@host:vpc?ref=v1&sshkey=AAAA":               "git@host:vpc?ref=v1&***",
		"s3::https://host/vpc.zip?aws_access_key_id=AK": "s3::https://host/vpc.zip?***",
	} {
		if got := PrintableSource(source); got != want {
			t.Errorf("%s is printed as %s, want %s", source, got, want)
		}
	}
}
