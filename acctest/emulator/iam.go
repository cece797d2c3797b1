package emulator

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"hash/fnv"

	"github.com/tidwall/gjson"
	run "google.golang.org/api/run/v1"
)

// IAMPolicy returns an object's policy as getIamPolicy would.
func (e *Emulator) IAMPolicy(ref Ref) []byte {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.objects[ref.key()].iamPolicy()
}

func (o object) iamPolicy() []byte {
	return []byte(cmp.Or(string(o.policy), `{"etag":"ACAB"}`))
}

func (e *Emulator) setIAMPolicy(ref Ref, body []byte) ([]byte, error) {
	request, err := decodeStrictly[run.SetIamPolicyRequest](body)
	if err != nil {
		return nil, err
	}
	if request.Policy == nil {
		return nil, invalid("policy is required.")
	}
	stored := e.objects[ref.key()]
	current := gjson.GetBytes(stored.iamPolicy(), "etag").Str
	if sent := request.Policy.Etag; sent != "" && sent != current {
		return nil, stale(ref, sent, current)
	}
	hash := fnv.New64()
	_, _ = hash.Write(body)
	request.Policy.Etag = base64.StdEncoding.EncodeToString(hash.Sum(nil))
	if stored.policy, err = json.Marshal(request.Policy); err != nil {
		return nil, err
	}
	e.objects[ref.key()] = stored
	return stored.policy, nil
}
