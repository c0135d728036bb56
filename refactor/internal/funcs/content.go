package funcs

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"hash"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// OfContent returns what a function such as filemd5 makes of a file's bytes.
func OfContent(name string) (func([]byte) (cty.Value, error), bool) {
	switch name {
	case "file":
		return func(content []byte) (cty.Value, error) {
			text, err := utf8Text(content)
			return cty.StringVal(text), err
		}, true
	case "filebase64":
		return func(content []byte) (cty.Value, error) {
			return cty.StringVal(base64.StdEncoding.EncodeToString(content)), nil
		}, true
	case "filemd5":
		return digest(md5.New, hex.EncodeToString), true
	case "filesha1":
		return digest(sha1.New, hex.EncodeToString), true
	case "filesha256":
		return digest(sha256.New, hex.EncodeToString), true
	case "filesha512":
		return digest(sha512.New, hex.EncodeToString), true
	case "filebase64sha256":
		return digest(sha256.New, base64.StdEncoding.EncodeToString), true
	case "filebase64sha512":
		return digest(sha512.New, base64.StdEncoding.EncodeToString), true
	}
	return nil, false
}

// ofText makes the twin of a file function that takes the content as a string.
func ofText(fileFunction string) function.Function {
	of, _ := OfContent(fileFunction)
	return fixed(cty.String, func(args []cty.Value) (cty.Value, error) {
		return of([]byte(args[0].AsString()))
	}, cty.String)
}

func digest(newHash func() hash.Hash, encode func([]byte) string) func([]byte) (cty.Value, error) {
	return func(content []byte) (cty.Value, error) {
		h := newHash()
		h.Write(content)
		return cty.StringVal(encode(h.Sum(nil))), nil
	}
}

func utf8Text(content []byte) (string, error) {
	if !utf8.Valid(content) {
		return "", errors.New("the content is not valid UTF-8")
	}
	return string(content), nil
}
