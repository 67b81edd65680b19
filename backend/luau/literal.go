package luau

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// Literal writes a value as Luau data on one ASCII line. It is the only way in which text reaches our Luau.
// Structs take their json field names, strings keep every byte, and nil leaves a hole.
func Literal(value any) string {
	var out strings.Builder
	writeValue(&out, reflect.ValueOf(value))
	return out.String()
}

func writeValue(out *strings.Builder, value reflect.Value) {
	switch kind := value.Kind(); {
	case kind == reflect.Invalid:
		out.WriteString("nil")
	case kind == reflect.Pointer || kind == reflect.Interface:
		writeValue(out, value.Elem())
	case kind == reflect.String:
		writeString(out, value.String())
	case kind == reflect.Bool:
		out.WriteString(strconv.FormatBool(value.Bool()))
	case value.CanInt():
		out.WriteString(strconv.FormatInt(value.Int(), 10))
	case value.CanFloat():
		out.WriteString(number(value.Float()))
	case kind == reflect.Slice && value.Type().Elem().Kind() == reflect.Uint8:
		writeString(out, string(value.Bytes()))
	case kind == reflect.Slice || kind == reflect.Array:
		out.WriteByte('{')
		for _, item := range value.Seq2() {
			writeValue(out, item)
			out.WriteByte(',')
		}
		out.WriteByte('}')
	case kind == reflect.Map:
		writeMap(out, value)
	case kind == reflect.Struct:
		writeStruct(out, value)
	default:
		panic(fmt.Sprintf("a %v has no Luau form", value.Type()))
	}
}

func writeMap(out *strings.Builder, value reflect.Value) {
	keys := value.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
	out.WriteByte('{')
	for _, key := range keys {
		writeField(out, key, value.MapIndex(key))
	}
	out.WriteByte('}')
}

func writeStruct(out *strings.Builder, value reflect.Value) {
	out.WriteByte('{')
	for _, field := range reflect.VisibleFields(value.Type()) {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" || name == "-" {
			continue
		}
		if content := value.FieldByIndex(field.Index); options == "" || !content.IsZero() {
			writeField(out, reflect.ValueOf(name), content)
		}
	}
	out.WriteByte('}')
}

func writeField(out *strings.Builder, key, value reflect.Value) {
	if key.Kind() == reflect.String && isBareKey(key.String()) {
		out.WriteString(key.String() + "=")
	} else {
		out.WriteByte('[')
		writeValue(out, key)
		out.WriteString("]=")
	}
	writeValue(out, value)
	out.WriteByte(',')
}

const reservedWords = " and break do else elseif end false for function if in local nil not or repeat return then true until while "

// isBareKey reports whether a key needs no brackets and quotes, which are a third of a large batch.
func isBareKey(key string) bool {
	isOther := func(r rune) bool { return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') }
	return key != "" && !strings.ContainsFunc(key, isOther) && !strings.Contains(reservedWords, " "+key+" ")
}

// writeString uses no long brackets, which would turn CRLF into LF and drop a first newline.
func writeString(out *strings.Builder, text string) {
	const hex = "0123456789abcdef"
	out.WriteByte('"')
	for i := range len(text) {
		switch c := text[i]; {
		case c == '"' || c == '\\':
			out.Write([]byte{'\\', c})
		case c == '\n':
			out.WriteString(`\n`)
		case c == '\t':
			out.WriteString(`\t`)
		case c < ' ' || c > '~':
			out.Write([]byte{'\\', 'x', hex[c>>4], hex[c&0xf]})
		default:
			out.WriteByte(c)
		}
	}
	out.WriteByte('"')
}

func number(n float64) string {
	switch {
	case math.IsNaN(n):
		return "0/0"
	case math.IsInf(n, 0):
		return fmt.Sprintf("%.0f/0", math.Copysign(1, n))
	default:
		return strconv.FormatFloat(n, 'g', -1, 64)
	}
}
