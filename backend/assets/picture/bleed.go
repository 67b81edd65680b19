package picture

import (
	"image"
	"math"
	"slices"
)

// Steps of 3 straight and 4 diagonal approximate true distance in whole numbers.
const (
	straightStep = 3
	diagonalStep = 4
	far          = math.MaxUint16 - diagonalStep
)

// bleed is a two-pass distance transform that carries colours along. It reports whether it had any to carry.
func bleed(canvas *image.NRGBA) bool {
	width, height := canvas.Rect.Dx(), canvas.Rect.Dy()
	distance, hidden := make([]uint16, width*height), 0
	for i := range distance {
		if canvas.Pix[4*i+3] == 0 {
			distance[i] = far
			hidden++
		}
	}
	if hidden == 0 || hidden == len(distance) {
		return false
	}
	takeFrom := func(i, x, y int, step uint16) {
		if j := y*width + x; x >= 0 && x < width && y >= 0 && y < height && distance[j]+step < distance[i] {
			distance[i] = distance[j] + step
			copy(canvas.Pix[4*i:4*i+3], canvas.Pix[4*j:])
		}
	}
	// back is -1 on the way down and 1 on the way up: the side whose pixels are already done.
	visit := func(i, back int) {
		if distance[i] > 0 {
			x, y := i%width, i/width
			takeFrom(i, x+back, y, straightStep)
			takeFrom(i, x, y+back, straightStep)
			takeFrom(i, x-1, y+back, diagonalStep)
			takeFrom(i, x+1, y+back, diagonalStep)
		}
	}
	for i := range distance {
		visit(i, -1)
	}
	for i := range slices.Backward(distance) {
		visit(i, 1)
	}
	return true
}
