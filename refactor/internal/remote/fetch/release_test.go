package fetch

import (
	"strings"
	"testing"

	"github.com/tfshift/tfshift/refactor/internal/engine"
)

func TestParse(t *testing.T) {
	const vpc = "github.com/acme/vpc"
	for _, test := range []struct {
		source, constraint, url string
		want                    Release
		pinned                  bool
	}{
		{"github.com/acme/vpc", "", "https://github.com/acme/vpc.git", Release{gitRepository, vpc, ".", "", unpinned}, false},
		{"github.com/acme/vpc/modules/a?ref=main", "", "https://github.com/acme/vpc.git", Release{gitRepository, vpc, "modules/a", "main", unpinned}, false},
		{"github.com/acme/vpc.git//modules/a/?ref=v1", "", "https://github.com/acme/vpc.git", Release{gitRepository, vpc, "modules/a", "v1", unpinned}, true},
		{"git@github.com:acme/vpc.git//a?ref=1.2.0&depth=1", "", "ssh://git@github.com/acme/vpc.git", Release{gitRepository, vpc, "a", "1.2.0", unpinned}, true},
		{"git::ssh://git@github.com/acme/vpc?ref=0a1b2c3", "", "ssh://git@github.com/acme/vpc", Release{gitRepository, vpc, ".", "0a1b2c3", unpinned}, true},
		{"git::https://u:p@github.com/acme/vpc.git", "", "https://u:p@github.com/acme/vpc.git", Release{gitRepository, vpc, ".", "", unpinned}, false},
		{"git::file:///srv/vpc.git//a?ref=v1", "", "file:///srv/vpc.git", Release{gitRepository, "file:/srv/vpc.git", "a", "v1", unpinned}, true},
		{"acme/vpc/aws//a", "= 1.2", "", Release{registry, "acme/vpc/aws", "a", "1.2.0", unpinned}, true},
		{"registry.opentofu.org/Acme/vpc/aws", "~> 1.2", "", Release{registry, "acme/vpc/aws", ".", "~> 1.2", unpinned}, false},
		{"tfr:///acme/vpc/aws?version=1.2.0", "", "", Release{registry, "acme/vpc/aws", ".", "1.2.0", unpinned}, true},
		{"https://127.0.0.1/vpc.zip", "", "", Release{download, "127.0.0.1/vpc.zip", ".", "", unpinned}, false},
		{"gcs::https://127.0.0.1/storage/v1/b/vpc.zip#17", "", "", Release{download, "127.0.0.1/storage/v1/b/vpc.zip", ".", "#17", versioned}, true},
		{"s3::https://127.0.0.1/b/vpc-1.2.zip//a", "", "", Release{download, "127.0.0.1/b/vpc-1.2.zip", "a", "", versioned}, true},
	} {
		got, err := Parse(test.source, test.constraint)
		if err != nil || got.Release != test.want || got.url != test.url || got.LooksPinned() != test.pinned {
			t.Errorf("%s: %#v, pinned %t, %v", test.source, got, got.LooksPinned(), err)
		}
	}
}

func TestOnlyTheFileOfADownloadPinsIt(t *testing.T) {
	for source, want := range map[string]bool{
		"gcs::https://www.googleapis.com/storage/v1/modules/vpc.zip":               false,
		"gcs::https://www.googleapis.com/storage/v1/modules/vpc-1.2.zip":           true,
		"www.googleapis.com/storage/v1/modules/v2/vpc.zip":                         true,
		"s3::https://s3-eu-west-1.amazonaws.com/modules-123456789012/vpc.zip":      false,
		"s3::https://s3.amazonaws.com/modules-123456789012/vpc.zip?version=Ab":     true,
		"modules-123456789012.s3.eu-west-1.amazonaws.com/vpc.zip":                  false,
		"modules.s3.eu-west-1.amazonaws.com/v1.2/vpc.zip":                          true,
		"https://127.0.0.1/api/v4/projects/12345678/repository/archive.zip":        false,
		"https://127.0.0.1/api/v4/projects/1/packages/generic/vpc/1.2.0/vpc.zip":   true,
		"s3::https://s3.amazonaws.com/modules/vpc.zip?versionId=Ab":                false,
		"s3::https://s3.amazonaws.com/modules/vpc?version=Ab":                      false,
		"s3::https://s3.amazonaws.com/modules/vpc?version=Ab&archive=zip":          true,
		"s3::https://s3.amazonaws.com/modules/vpc.zip?aws_access_token=0a1b2c3d":   false,
		"s3::https://s3.cn-north-1.amazonaws.com.cn/modules-123456789012/vpc.zip":  false,
		"s3::https://127.0.0.1/modules-123456789012/vpc.zip":                       false,
		"gcs::https://www.googleapis.com/storage/v1/modules/vpc#17":                false,
		"gcs::https://www.googleapis.com/storage/v1/modules/vpc.zip?generation=17": false,
		"https://modules.s3.amazonaws.com/vpc.zip?versionId=Ab":                    true,
		"https://storage.googleapis.com/modules-123456789012/vpc.zip":              false,
		"https://127.0.0.1/vpc.zip?api-version=7.0&sig=0a1b2c3d#17":                false,
		"https://127.0.0.1/vpc.zip?version=latest":                                 false,
		"https://127.0.0.1/archive.zip?ref=v1.2":                                   true,
		"https://127.0.0.1?archive=zip":                                            false,
		"oci://127.0.0.1/vpc-v2":                                                   false,
		"oci://127.0.0.1/vpc-v2?tag=latest":                                        false,
		"oci://127.0.0.1/vpc//a?tag=1.2.0":                                         true,
		"oci://127.0.0.1/vpc?digest=sha256:0a1b2c3d":                               true,
	} {
		if got, err := Parse(source, ""); err != nil || got.LooksPinned() != want {
			t.Errorf("%s: pinned %t, %v", source, got.LooksPinned(), err)
		}
	}
}

func TestOnlyAHashMakesADownloadImmutable(t *testing.T) {
	hash := strings.Repeat("0a", 32)
	for source, want := range map[string]bool{
		"https://127.0.0.1/vpc-1.2.0.zip":                                   false,
		"https://127.0.0.1/vpc.zip?checksum=sha256:" + hash:                 true,
		"https://127.0.0.1/vpc.zip?checksum=file:https://127.0.0.1/" + hash: false,
		"https://127.0.0.1/vpc.zip?digest=sha256:" + hash:                   false,
		"oci://127.0.0.1/vpc?tag=1.2.0":                                     false,
		"oci://127.0.0.1/vpc?digest=sha256:" + hash:                         true,
	} {
		if got, err := Parse(source, ""); err != nil || got.isImmutable() != want {
			t.Errorf("%s: immutable %t, %v", source, got.isImmutable(), err)
		}
	}
}

func TestOnlyOpenTofuDownloadsFromOCI(t *testing.T) {
	for source, want := range map[string]string{"oci://127.0.0.1/vpc": "tofu", "https://127.0.0.1/vpc.zip": "terraform tofu"} {
		r, _ := Parse(source, "")
		if got := strings.Join(r.downloaders(engine.Either), " "); got != want {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
}

func TestParseRefusesOptionsCommandsAndPaths(t *testing.T) {
	for _, source := range []string{
		"git::--upload-pack=true", "git::ext::true", "git::ssh://-oProxyCommand=true/r", "git::ssh://-o@127.0.0.1/r", "git@127.0.0.1:-r",
		"git::file:///r?ref=--upload-pack=true", "git::file:///r?ref=a:b", "git::file:///r?ref=a%0Ab", "git::file:///r?ref=*",
		"git::file:///r//../other", "git::sh://127.0.0.1/r", "git::/srv/r", "/etc", "file:///etc", "file::/etc",
		"file::https://127.0.0.1/etc", "hg::https://127.0.0.1/r?rev=--config=x",
	} {
		if got, err := Parse(source, ""); err == nil {
			t.Errorf("%s is accepted as %#v", source, got)
		}
	}
}

func TestScrub(t *testing.T) {
	r, _ := Parse("git::https://ci:hunter%402@127.0.0.1/r?ref=v1.0&sshkey=hunter3", "")
	if got := r.scrub("no v1.0 at 'https://ci:hunter%402@127.0.0.1/r' for hunter@2 with hunter3"); strings.Contains(got, "hunter") || !strings.Contains(got, "v1.0") {
		t.Error(got)
	}
}
