package icon

import (
	"bytes"
	"encoding/binary"
	"image/png"
	"testing"
)

func TestStatesDifferByShapeAtSixteenPixels(t *testing.T) {
	for a := Idle; a <= NeedsYou; a++ {
		for b := a + 1; b <= NeedsYou; b++ {
			first, second := Template(a, 16), Template(b, 16)
			different := 0
			for i := range 16 * 16 {
				_, _, _, alphaA := first.At(i%16, i/16).RGBA()
				_, _, _, alphaB := second.At(i%16, i/16).RGBA()
				if (alphaA > 0x8000) != (alphaB > 0x8000) {
					different++
				}
			}
			if different < 12 {
				t.Errorf("states %d and %d differ in only %d pixels", a, b, different)
			}
		}
	}
}

func TestICOEntriesPointAtTheirPictures(t *testing.T) {
	file := ICO(App(16), App(256))
	for index, want := range []int{16, 256} {
		entry := file[6+16*index:]
		length, offset := binary.LittleEndian.Uint32(entry[8:]), binary.LittleEndian.Uint32(entry[12:])
		picture, err := png.Decode(bytes.NewReader(file[offset : offset+length]))
		if err != nil {
			t.Fatal(err)
		}
		if picture.Bounds().Dx() != want || int(entry[0]) != want%256 {
			t.Errorf("entry %d says %d and holds %d pixels, want %d", index, entry[0], picture.Bounds().Dx(), want)
		}
	}
}
