package icon

import "math"

// A shape gives a point's distance from its edge, negative inside, on a 16 by 16 grid.
type shape func(x, y float64) float64

func roundedBox(left, top, right, bottom, radius float64) shape {
	return func(x, y float64) float64 {
		dx := math.Abs(x-(left+right)/2) - (right-left)/2 + radius
		dy := math.Abs(y-(top+bottom)/2) - (bottom-top)/2 + radius
		return math.Hypot(max(dx, 0), max(dy, 0)) + min(max(dx, dy), 0) - radius
	}
}

// stroke is a straight line with round ends.
func stroke(x1, y1, x2, y2, width float64) shape {
	return func(x, y float64) float64 {
		dx, dy := x2-x1, y2-y1
		along := min(max(((x-x1)*dx+(y-y1)*dy)/(dx*dx+dy*dy), 0), 1)
		return math.Hypot(x-x1-along*dx, y-y1-along*dy) - width/2
	}
}

func union(a, b shape) shape {
	return func(x, y float64) float64 { return min(a(x, y), b(x, y)) }
}

func without(whole, hole shape) shape {
	return func(x, y float64) float64 { return max(whole(x, y), -hole(x, y)) }
}

// scaled shrinks a shape towards the middle of the grid.
func scaled(s shape, factor float64) shape {
	const middle = grid / 2
	return func(x, y float64) float64 {
		return s((x-middle)/factor+middle, (y-middle)/factor+middle) * factor
	}
}
