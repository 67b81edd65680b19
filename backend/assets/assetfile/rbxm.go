package assetfile

import (
	"bytes"
	"encoding/binary"
	"encoding/xml"
	"slices"

	"github.com/pierrec/lz4/v4"

	"studio-sidecar/backend/luau"
)

// maxChunk keeps a damaged length from claiming all memory.
const maxChunk = 64 << 20

func checkRobloxModel(f *File, content []byte) error {
	var root string
	switch {
	case starts(content, "<roblox!"):
		root = firstBinaryRoot(content)
	case bytes.Contains(content[:min(len(content), 200)], []byte("<roblox")):
		root = firstXMLRoot(content)
	default:
		return f.refuse("is damaged, or is not a Roblox model").WithFix("Save it again from Studio with Save to File.")
	}
	if root == "KeyframeSequence" || root == "CurveAnimation" {
		f.AssetType = Animation
	}
	return nil
}

func firstXMLRoot(content []byte) string {
	decoder := xml.NewDecoder(bytes.NewReader(content))
	for {
		token, err := decoder.Token()
		if err != nil {
			return ""
		}
		if element, ok := token.(xml.StartElement); ok && element.Name.Local == "Item" {
			for _, attribute := range element.Attr {
				if attribute.Name.Local == "class" {
					return attribute.Value
				}
			}
		}
	}
}

// firstBinaryRoot returns the class of the first instance without a parent, or nothing when the file is damaged.
// INST chunks list the instances of each class, and the PRNT chunk pairs children with parents.
func firstBinaryRoot(content []byte) string {
	const fileHeader, chunkHeader = 32, 16
	classes := map[string][]int32{}
	for rest := content[min(fileHeader, len(content)):]; len(rest) >= chunkHeader; {
		name, packed, size := string(rest[:4]), number(rest, 4), number(rest, 8)
		stored := packed
		if packed == 0 {
			stored = size
		}
		if stored > len(rest)-chunkHeader || size > maxChunk {
			return ""
		}
		data := rest[chunkHeader : chunkHeader+stored]
		rest = rest[chunkHeader+stored:]
		if packed > 0 && (name == "INST" || name == "PRNT") {
			data = unpack(data, size)
		}
		switch name {
		case "INST":
			if end := 8 + number(data, 4); end+5 <= len(data) {
				classes[string(data[8:end])] = referents(data[end+5:], number(data, end+1))
			}
		case "PRNT":
			return rootClass(data, classes)
		}
	}
	return ""
}

func rootClass(pairs []byte, classes map[string][]int32) string {
	count := number(pairs, 1)
	if 5+8*count > len(pairs) {
		return ""
	}
	children := referents(pairs[5:], count)
	first := slices.Index(referents(pairs[5+4*count:], count), -1)
	for class, members := range classes {
		if first >= 0 && slices.Contains(members, children[first]) {
			return class
		}
	}
	return ""
}

func number(data []byte, at int) int {
	if at+4 > len(data) {
		return 0
	}
	return int(binary.LittleEndian.Uint32(data[at:]))
}

func unpack(data []byte, size int) []byte {
	if starts(data, "\x28\xb5\x2f\xfd") {
		unpacked, _ := luau.Inflate(data)
		return unpacked
	}
	unpacked := make([]byte, size)
	length, _ := lz4.UncompressBlock(data, unpacked)
	return unpacked[:length]
}

// referents decodes differences that are zigzag-coded and stored one byte plane after another.
func referents(planes []byte, count int) []int32 {
	if 4*count > len(planes) {
		return nil
	}
	values, last := make([]int32, count), int32(0)
	for i := range values {
		coded := binary.BigEndian.Uint32([]byte{planes[i], planes[count+i], planes[2*count+i], planes[3*count+i]})
		last += int32(coded>>1) ^ -int32(coded&1)
		values[i] = last
	}
	return values
}
