package funcs

import (
	"bytes"
	"compress/gzip"
	"crypto/rsa"
	"encoding/base64"
	"errors"
	"io"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"
	"golang.org/x/crypto/ssh"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/ianaindex"
)

// replace takes a search string between slashes as a regular expression.
func replace(args []cty.Value) (cty.Value, error) {
	text, search, with := args[0].AsString(), args[1].AsString(), args[2].AsString()
	if len(search) < 2 || search[0] != '/' || search[len(search)-1] != '/' {
		if float64(strings.Count(text, search))*float64(len(with)) > maxBytes {
			return cty.NilVal, ErrLimit
		}
		return cty.StringVal(strings.ReplaceAll(text, search, with)), nil
	}
	pattern, err := regexp.Compile(search[1 : len(search)-1])
	if err != nil {
		return cty.NilVal, err
	}
	// Matches do not overlap, so each $group adds at most the whole text.
	growth := float64(len(text)) * float64(strings.Count(with, "$"))
	if growth+float64(len(text)+1)*float64(len(with)) > maxBytes {
		affordable := maxBytes / len(with)
		if growth > maxBytes || len(pattern.FindAllStringIndex(text, affordable+1)) > affordable {
			return cty.NilVal, ErrLimit
		}
	}
	return cty.StringVal(pattern.ReplaceAllString(text, with)), nil
}

// base64Decode is not that of go-cty-funcs, which logs the bytes it rejects.
func base64Decode(text string) (string, error) {
	content, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		return "", err
	}
	return utf8Text(content)
}

func base64Gunzip(text string) (string, error) {
	reader, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(text)))
	if err != nil {
		return "", err
	}
	content, err := io.ReadAll(io.LimitReader(reader, maxBytes+1))
	if len(content) > maxBytes {
		return "", ErrLimit
	}
	return string(content), err
}

func characterSet(name cty.Value) (encoding.Encoding, error) {
	set, err := ianaindex.IANA.Encoding(name.AsString())
	if err != nil || set == nil {
		return nil, errors.New("the encoding is not a supported IANA character set")
	}
	return set, nil
}

func textEncodeBase64(args []cty.Value) (cty.Value, error) {
	set, err := characterSet(args[1])
	if err != nil {
		return cty.NilVal, err
	}
	content, err := set.NewEncoder().Bytes([]byte(args[0].AsString()))
	return cty.StringVal(base64.StdEncoding.EncodeToString(content)), err
}

func textDecodeBase64(args []cty.Value) (cty.Value, error) {
	set, err := characterSet(args[1])
	if err != nil {
		return cty.NilVal, err
	}
	content, err := base64.StdEncoding.DecodeString(args[0].AsString())
	if err != nil {
		return cty.NilVal, err
	}
	text, err := set.NewDecoder().Bytes(content)
	if err != nil || bytes.ContainsRune(text, utf8.RuneError) {
		return cty.NilVal, errors.New("the content is not valid in that encoding")
	}
	return cty.StringVal(string(text)), nil
}

func rsaDecrypt(args []cty.Value) (cty.Value, error) {
	ciphertext, err := base64.StdEncoding.DecodeString(args[0].AsString())
	if err != nil {
		return cty.NilVal, err
	}
	parsed, err := ssh.ParseRawPrivateKey([]byte(args[1].AsString()))
	key, isRSA := parsed.(*rsa.PrivateKey)
	if err != nil || !isRSA {
		return cty.NilVal, errors.New("the key is not an unencrypted RSA private key")
	}
	text, err := rsa.DecryptPKCS1v15(nil, key, ciphertext) //nolint:staticcheck // The language fixes the padding.
	return cty.StringVal(string(text)), err
}

func timeCompare(args []cty.Value) (cty.Value, error) {
	var times [2]time.Time
	for i, arg := range args {
		var err error
		if times[i], err = time.Parse(time.RFC3339, arg.AsString()); err != nil {
			return cty.NilVal, errors.New("expected an RFC 3339 timestamp")
		}
	}
	return cty.NumberIntVal(int64(times[0].Compare(times[1]))), nil
}
