package mirror

import "encoding/binary"

const itemHeader = 8

// item is one numbered piece of content in a stream of pages.
type item struct {
	number int
	// size is -1 for content that Studio no longer has.
	size    int
	content []byte
	// spliced says that it came from several calls, between which it may have changed.
	spliced bool
}

// pageReader joins items that are cut across pages.
type pageReader struct{ begun *item }

// read returns the items that this page completes.
func (r *pageReader) read(page []byte) (complete []item) {
	begun := r.begun
	r.begun = nil
	for len(page) >= itemHeader {
		next := item{number: int(int32(binary.LittleEndian.Uint32(page))), size: int(int32(binary.LittleEndian.Uint32(page[4:])))}
		page = page[itemHeader:]
		if begun != nil && begun.number == next.number {
			next.content, next.spliced = begun.content, len(begun.content) > 0
		}
		begun = nil
		missing := max(next.size-len(next.content), 0)
		arrived := min(missing, len(page))
		next.content, page = append(next.content, page[:arrived]...), page[arrived:]
		if arrived < missing {
			r.begun = &next
		} else {
			complete = append(complete, next)
		}
	}
	return complete
}

// resumeAt says where the next page must start: inside the item that was cut, or else at next.
func (r *pageReader) resumeAt(next int) (number, offset int) {
	if r.begun == nil {
		return next, 0
	}
	return r.begun.number, len(r.begun.content)
}
