package activity

import (
	"bytes"
	"encoding/json"
	"io"
	"iter"
)

const blockSize = 128 << 10

// linesBackward reads from the end, so the newest records cost the same however long the log is.
// A line is valid only until the next one is asked for.
func linesBackward(file *io.SectionReader) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		var rest []byte
		block := make([]byte, blockSize, 2*blockSize)
		for end := file.Size(); end > 0; {
			start := max(0, end-blockSize)
			if _, err := file.ReadAt(block[:end-start], start); err != nil {
				return
			}
			rest, end = append(block[:end-start], rest...), start
			for cut := bytes.LastIndexByte(rest, '\n'); cut >= 0; cut = bytes.LastIndexByte(rest, '\n') {
				if line := rest[cut+1:]; len(line) > 0 && !yield(line) {
					return
				}
				rest = rest[:cut]
			}
			rest = bytes.Clone(rest)
		}
		if len(rest) > 0 {
			yield(rest)
		}
	}
}

// The next two look at a line without decoding it. Inside a JSON string quotes are escaped, so only real keys match.

func hasOutcome(line []byte) bool { return bytes.Contains(line, []byte(`"outcome":"`)) }

func idOf(line []byte) string {
	_, after, _ := bytes.Cut(line, []byte(`"id":"`))
	id, _, _ := bytes.Cut(after, []byte(`"`))
	return string(id)
}

// parse skips a line that a crash cut short, or that a newer version wrote.
func parse(line []byte) (record Record, ok bool) {
	err := json.Unmarshal(line, &record)
	return record, err == nil && record.Format == format
}
