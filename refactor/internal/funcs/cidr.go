package funcs

import (
	"errors"
	"math/big"
	"net"
	"slices"
	"strings"

	"github.com/apparentlymart/go-cidr/cidr"
	ctycidr "github.com/hashicorp/go-cty-funcs/cidr"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/gocty"
)

// withoutLeadingZeros rewrites an address for Go's parser, which rejects the
// leading zeros that the engines read as decimal.
func withoutLeadingZeros(address string) string {
	var out []byte
	fieldStart := true
	for i, c := range []byte(address) {
		if fieldStart && c == '0' && i+1 < len(address) && !strings.ContainsRune(".:/", rune(address[i+1])) {
			continue
		}
		out = append(out, c)
		fieldStart = c == '.' || c == ':'
	}
	return string(out)
}

func parsePrefix(prefix string) (*net.IPNet, error) {
	_, network, err := net.ParseCIDR(withoutLeadingZeros(prefix))
	return network, err
}

func cidrHost(args []cty.Value) (cty.Value, error) {
	var number big.Int
	network, err := parsePrefix(args[0].AsString())
	if err := errors.Join(err, gocty.FromCtyValue(args[1], &number)); err != nil {
		return cty.NilVal, err
	}
	host, err := cidr.HostBig(network, &number)
	return cty.StringVal(host.String()), err
}

func cidrNetmask(prefix string) (string, error) {
	network, err := parsePrefix(prefix)
	if err != nil {
		return "", err
	}
	if network.IP.To4() == nil {
		return "", errors.New("an IPv6 prefix has no netmask")
	}
	return net.IP(network.Mask).String(), nil
}

func cidrSubnet(args []cty.Value) (cty.Value, error) {
	var (
		bits   int
		number big.Int
	)
	network, err := parsePrefix(args[0].AsString())
	if err := errors.Join(err, gocty.FromCtyValue(args[1], &bits), gocty.FromCtyValue(args[2], &number)); err != nil {
		return cty.NilVal, err
	}
	if bits < -maxExponent || bits > maxExponent {
		return cty.NilVal, ErrLimit
	}
	subnet, err := cidr.SubnetBig(network, bits, &number)
	if err != nil {
		return cty.NilVal, err
	}
	return cty.StringVal(subnet.String()), nil
}

func cidrSubnets() function.Function {
	return wrap(ctycidr.SubnetsFunc, ctycidr.SubnetsFunc.ReturnTypeForValues, func(args []cty.Value) (cty.Value, error) {
		args = slices.Clone(args)
		args[0] = cty.StringVal(withoutLeadingZeros(args[0].AsString()))
		return ctycidr.SubnetsFunc.Call(args)
	})
}

// cidrContains reports whether a prefix holds an address, or all of a prefix.
func cidrContains(args []cty.Value) (cty.Value, error) {
	outer, err := parsePrefix(args[0].AsString())
	if err != nil {
		return cty.NilVal, err
	}
	first := net.ParseIP(withoutLeadingZeros(args[1].AsString()))
	last := first
	if first == nil {
		inner, err := parsePrefix(args[1].AsString())
		if err != nil {
			return cty.NilVal, err
		}
		first, last = cidr.AddressRange(inner)
	}
	if (first.To4() == nil) != (outer.IP.To4() == nil) {
		return cty.NilVal, errors.New("the addresses are of different families")
	}
	return cty.BoolVal(outer.Contains(first) && outer.Contains(last)), nil
}
