package studio

import (
	"encoding/json"

	"studio-sidecar/backend/problem"
)

// ChunkBytes is a caller's cap on the size of each reply from Studio, for diagnosis.
type ChunkBytes int

// UnmarshalJSON refuses a cap that cannot be met.
func (c *ChunkBytes) UnmarshalJSON(data []byte) error {
	if err := json.Unmarshal(data, (*int)(c)); err != nil || *c <= 0 {
		return problem.Refuse("bad_arguments", "chunkBytes must be a positive whole number, not %s.", data).WithFix("Leave it out unless you are diagnosing cut replies.")
	}
	return nil
}
