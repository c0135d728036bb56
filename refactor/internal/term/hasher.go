package term

// Hasher digests terms with their references relabelled, so that they count by
// the object that they reach and not by its address.
type Hasher struct {
	label func(ref *Term) Digest
	loose bool
	memo  map[*Term]Digest
}

// NewHasher returns a hasher that keeps the guarantee of [Term.Digest], given
// labels that are equal only for one object. Where label returns each
// reference's own digest, so does the hasher.
func NewHasher(label func(ref *Term) Digest) *Hasher {
	return &Hasher{label: label, memo: map[*Term]Digest{}}
}

// NewLooseHasher returns a hasher that also overlooks types, conversions, marks
// and the declarations of inputs. Its digests are evidence, never proof.
func NewLooseHasher(label func(ref *Term) Digest) *Hasher {
	return &Hasher{label: label, loose: true, memo: map[*Term]Digest{}}
}

// NewTypeHasher returns a loose hasher that knows each object only by its type.
func NewTypeHasher() *Hasher {
	return NewLooseHasher(func(ref *Term) Digest { return DigestOf(ref.Target().Addr.Resource.Type) })
}

// Digest returns the digest of t.
func (h *Hasher) Digest(t *Term) Digest {
	if h.loose {
		t = t.Bare()
	}
	switch {
	case t.op == OpRef:
		return h.label(t)
	case t.op == OpString, !h.loose && !t.Has(Refers):
		return t.digest
	}
	digest, done := h.memo[t]
	if !done {
		if h.loose {
			digest = h.looseDigest(t)
		} else {
			digest = t.hash(h.Digest)
		}
		h.memo[t] = digest
	}
	return digest
}

func (h *Hasher) looseDigest(t *Term) Digest {
	op := t.op
	switch {
	case t.IsPrimitive():
		op = OpString
	case t.IsSequence():
		op = OpTuple
	case t.IsMapping():
		op = OpObject
	case op == OpInput:
		return DigestOf(t.text)
	}
	return sum(t.appendMembers(appendText(append(make([]byte, 0, 256), byte(op)), t.text), h.Digest))
}
