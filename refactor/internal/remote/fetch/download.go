package fetch

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// pin is how firmly an address fixes the files that it gives.
type pin uint8

const (
	unpinned pin = iota
	// versioned is an address that names a version, which its owner could still replace.
	versioned
	// hashed is one with a hash that the engine holds the download to.
	hashed
)

var (
	// bucketHost matches an address without a scheme that the engine takes for a bucket.
	bucketHost    = regexp.MustCompile(`^[\w.-]+\.(amazonaws|googleapis)\.com/`)
	bucketGetters = map[string]string{"amazonaws": "s3", "googleapis": "gcs"}
	// bucketInHost matches the hosts of S3 whose paths do not start with the bucket.
	bucketInHost = regexp.MustCompile(`^.+\.s3([.-][\w.-]+)?\.amazonaws\.com(\.cn)?$`)
	// bucketInPath matches the hosts whose paths do, also over plain HTTP.
	bucketInPath = regexp.MustCompile(`^(s3([.-][\w.-]+)?\.amazonaws\.com(\.cn)?|storage\.googleapis\.com)$`)
	// apiPath matches the start of a path whose digits are those of an API, a project or a bucket in GCS.
	apiPath = regexp.MustCompile(`^/(storage/v\d+/[^/]+|api/v\d+(/projects/[^/]+)?)`)

	archiveName = regexp.MustCompile(`\.(zip|t?gz|t?xz|t?bz2)$`)
	hashValue   = regexp.MustCompile(`^(\w+:)?[[:xdigit:]]{32,}$`)
	// releaseKey matches the query parameters by which a server is usually told a release.
	releaseKey = regexp.MustCompile(`(?i)^(v|ref|rev|tag|sha|commit|at|digest|checksum|(\w+\.)?version)$`)
)

// parseDownload reads any source but a registry's or git's. getter is what stands before "::", if anything.
func (r *Request) parseDownload(getter, address, query string) error {
	if match := bucketHost.FindStringSubmatch(address); match != nil {
		getter, address = cmp.Or(getter, bucketGetters[match[1]]), "https://"+address
	}
	location, err := url.Parse(address)
	if err != nil || location.Hostname() == "" || location.Scheme == "file" || startsLikeOption(location) {
		return errUnknownForm
	}
	settings, _ := url.ParseQuery(query) // what parses is kept
	if !slices.Contains([]string{"", "http", "https", "s3", "gcs", "hg"}, getter) || location.Scheme == "git" || strings.HasPrefix(settings.Get("rev"), "-") {
		return errUnknownForm
	}
	r.kind, r.pkg, r.version = download, location.Host+location.Path, query
	r.pin = pinOf(cmp.Or(getter, location.Scheme), location, settings)
	if location.Fragment != "" {
		r.version += "#" + location.Fragment
	}
	if location.Scheme == "oci" {
		r.pkg = "oci:" + r.pkg
	}
	return nil
}

func pinOf(getter string, location *url.URL, settings url.Values) pin {
	hashKey := "checksum"
	if getter == "oci" {
		hashKey = "digest"
	}
	switch {
	case hashValue.MatchString(settings.Get(hashKey)):
		return hashed
	case picksVersion(getter, location, settings), getter != "oci" && numbered.MatchString(objectPath(getter, location)):
		return versioned
	}
	return unpinned
}

// picksVersion reports whether a query or fragment picks a version. The getters of
// buckets read one parameter each, and only to fetch a single object.
func picksVersion(getter string, location *url.URL, settings url.Values) bool {
	isArchive := archiveName.MatchString("." + cmp.Or(settings.Get("archive"), location.Path))
	switch getter {
	case "s3":
		return isArchive && settings.Get("version") != ""
	case "gcs":
		return isArchive && location.Fragment != ""
	}
	for key := range settings {
		// The first two are how S3, Azure and GCS name a version over plain HTTP.
		if strings.EqualFold(key, "versionId") || key == "generation" || releaseKey.MatchString(key) && numbered.MatchString(settings.Get(key)) {
			return true
		}
	}
	return false
}

// objectPath leaves out of a path what says nothing of the file, such as a
// bucket, whose name often holds an account's number.
func objectPath(getter string, location *url.URL) string {
	if bucketInPath.MatchString(location.Host) && getter != "gcs" || getter == "s3" && !bucketInHost.MatchString(location.Host) {
		_, object, _ := strings.Cut(strings.TrimPrefix(location.Path, "/"), "/")
		return object
	}
	return apiPath.ReplaceAllString(location.Path, "")
}
