package luau

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/klauspost/compress/zstd"
)

// The statuses that any program can answer with. Steps add their own.
const (
	StatusOK = "ok"
	// StatusWrongPlace means that the guard stopped the call before any step ran.
	StatusWrongPlace = "wrongPlace"
	// StatusFault means that a step raised an error, whose text is the value.
	StatusFault = "fault"
)

// ErrDamaged is a reply that is not whole, or not the answer to this request.
var ErrDamaged = errors.New("the reply is incomplete or damaged")

// inflatedLimit is well above what core/page.luau puts in one page.
const inflatedLimit = 128 << 20

// Reply is a program's verified answer.
type Reply struct {
	Status string
	// Value is JSON, in the forms of core/values.luau.
	Value json.RawMessage
	// Page is the next part of a stream of bytes, and More says that the stream goes on.
	Page []byte
	More bool
}

// ParseReply checks the frame that core/frame.luau makes: nonce|status|checksum|value|page|nonce.
func ParseReply(nonce, text string) (reply Reply, err error) {
	parts := strings.Split(text, "|")
	if len(parts) != 6 || parts[0] != nonce || parts[5] != nonce || parts[2] != Hash([]byte(parts[1]+parts[3]+parts[4])) {
		return reply, ErrDamaged
	}
	reply.Status = parts[1]
	if reply.Value, _, err = Unpack(parts[3]); err != nil {
		return reply, err
	}
	reply.Page, reply.More, err = Unpack(parts[4])
	return reply, err
}

var decoder = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecoderMaxMemory(inflatedLimit))
})

// Unpack reads a page: z for zstd frames or r for raw, + when more follows or . at the end, then base64.
func Unpack(page string) (data []byte, more bool, err error) {
	if len(page) < 2 {
		return nil, false, nil
	}
	if data, err = base64.StdEncoding.DecodeString(page[2:]); err == nil && page[0] == 'z' {
		data, err = Inflate(data)
	}
	if err != nil {
		return nil, false, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return data, page[1] == '+', nil
}

// Inflate decodes zstd frames.
func Inflate(frames []byte) ([]byte, error) {
	inflater, err := decoder()
	if err != nil {
		return nil, err
	}
	return inflater.DecodeAll(frames, nil)
}

// Hash names content as core/codec.luau does: the first half of its SHA-256, in hex.
func Hash(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:sha256.Size/2])
}

// Decode reads the value.
func (r Reply) Decode(into any) error {
	if err := json.Unmarshal(r.Value, into); err != nil {
		return fmt.Errorf("Studio's answer has an unknown shape (%w): %.300s", err, r.Value)
	}
	return nil
}

// Text is a Luau string in a value, where one that is not UTF-8 comes as marked bytes.
type Text string

// UnmarshalJSON accepts both forms.
func (t *Text) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return json.Unmarshal(data, (*string)(t))
	}
	var marked struct{ Base64 []byte }
	err := json.Unmarshal(data, &marked)
	*t = Text(marked.Base64)
	return err
}
