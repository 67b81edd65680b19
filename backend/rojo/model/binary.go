package model

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"

	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
)

const (
	signature  = "<roblox!"
	headerSize = 32
	zstdMagic  = "\x28\xb5\x2f\xfd"
	chunkLimit = 256 << 20
)

// reader takes values off the front of its data. After the data has run out it returns zeros, and err is set.
type reader struct {
	data []byte
	err  error
}

func (r *reader) take(size int) []byte {
	if size < 0 || size > len(r.data) {
		r.data, r.err = nil, io.ErrUnexpectedEOF
		return nil
	}
	taken := r.data[:size]
	r.data = r.data[size:]
	return taken
}

func (r *reader) number() int {
	if taken := r.take(4); taken != nil {
		return int(binary.LittleEndian.Uint32(taken))
	}
	return 0
}

func (r *reader) text() string { return string(r.take(r.number())) }

// referents are stored as zigzag differences, with the bytes of each significance together.
func (r *reader) referents(count int) []int32 {
	planes := r.take(4 * count)
	values := make([]int32, len(planes)/4)
	var sum int32
	for i := range values {
		word := binary.BigEndian.Uint32([]byte{planes[i], planes[count+i], planes[2*count+i], planes[3*count+i]})
		sum += int32(word>>1) ^ -int32(word&1)
		values[i] = sum
	}
	return values
}

func (r *reader) chunk() (kind string, body *reader) {
	kind = string(r.take(4))
	packedSize, size := r.number(), r.number()
	r.take(4)
	if packedSize == 0 {
		return kind, &reader{data: r.take(size)}
	}
	data, err := unpack(r.take(packedSize), size)
	return kind, &reader{data, err}
}

func unpack(packed []byte, size int) ([]byte, error) {
	if size > chunkLimit {
		return nil, errors.New("a chunk is too large")
	}
	if !bytes.HasPrefix(packed, []byte(zstdMagic)) {
		data := make([]byte, size)
		_, err := lz4.UncompressBlock(packed, data)
		return data, err
	}
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(chunkLimit))
	if err != nil {
		return nil, err
	}
	defer decoder.Close()
	return decoder.DecodeAll(packed, nil)
}

// assembly gathers the instances as the chunks describe them.
type assembly struct {
	byClass    map[int][]*Instance
	byReferent map[int32]*Instance
	top        []*Instance
}

func parseBinary(data []byte) ([]*Instance, error) {
	if !bytes.HasPrefix(data, []byte(signature)) {
		return nil, errors.New("its first bytes are wrong")
	}
	file := &reader{data: data}
	file.take(headerSize)
	a := &assembly{byClass: map[int][]*Instance{}, byReferent: map[int32]*Instance{}}
	for {
		kind, body := file.chunk()
		switch kind {
		case "INST":
			a.addClass(body)
		case "PROP":
			a.addNames(body)
		case "PRNT":
			a.addParents(body)
		}
		if err := errors.Join(file.err, body.err); err != nil || kind == "END\x00" {
			return a.top, err
		}
	}
}

func (a *assembly) addClass(body *reader) {
	id, class := body.number(), body.text()
	body.take(1)
	for _, referent := range body.referents(body.number()) {
		made := &Instance{Name: class, Class: class}
		a.byClass[id], a.byReferent[referent] = append(a.byClass[id], made), made
	}
}

func (a *assembly) addNames(body *reader) {
	id, property := body.number(), body.text()
	if property != "Name" {
		return
	}
	body.take(1)
	for _, instance := range a.byClass[id] {
		instance.Name = body.text()
	}
}

func (a *assembly) addParents(body *reader) {
	body.take(1)
	count := body.number()
	children, parents := body.referents(count), body.referents(count)
	placed := map[*Instance]bool{}
	for i := range parents {
		child, parent := a.byReferent[children[i]], a.byReferent[parents[i]]
		switch {
		case child == nil || placed[child]:
			body.err = errors.New("its hierarchy is damaged")
		case parent == nil:
			a.top = append(a.top, child)
		default:
			parent.Children = append(parent.Children, child)
		}
		placed[child] = true
	}
}
