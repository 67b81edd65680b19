package jsonc

import (
	"fmt"
	"strings"

	"github.com/tailscale/hujson"

	"studio-sidecar/backend/clients/textedit"
)

// Set puts value at path, in the file's own style, making the objects on the way if it must.
func Set(text string, path []string, value any) (string, error) {
	return textedit.KeepingBOM(text, func(body string) (string, error) {
		doc, err := parse(body)
		if err != nil {
			return "", err
		}
		at, rest := doc.descend(path)
		if len(rest) == 0 || at.Value.Kind() == 'n' {
			rendered := doc.style(at.StartOffset).value(textedit.Nest(rest, value))
			return textedit.Replace(doc.text, at.StartOffset, at.EndOffset, rendered), nil
		}
		object, isObject := at.Value.(*hujson.Object)
		if !isObject {
			cause := fmt.Sprintf("%q must be an object in { }", path[len(path)-len(rest)-1])
			return "", &textedit.SyntaxError{Line: textedit.Line(doc.text, at.StartOffset), Cause: cause}
		}
		if len(object.Members) == 0 {
			return doc.addFirst(at, rest[0], textedit.Nest(rest[1:], value)), nil
		}
		return doc.addLast(at, object, rest[0], textedit.Nest(rest[1:], value)), nil
	})
}

// addFirst gives an empty object its first member.
func (d *document) addFirst(object *hujson.Value, key string, value any) string {
	outer := d.style(object.StartOffset)
	inner := outer.deeper()
	at, endsLine := d.insertionPoint(object)
	member := inner.lineBreak() + inner.member(key, value)
	if !endsLine && textedit.Blank(d.text[object.StartOffset+1:object.EndOffset-1]) {
		member += outer.lineBreak()
	}
	return textedit.Replace(d.text, at, at, member)
}

// addLast appends a member, after any comments that close the object.
func (d *document) addLast(at *hujson.Value, object *hujson.Object, key string, value any) string {
	last := object.Members[len(object.Members)-1]
	style := d.style(last.Name.StartOffset)
	point, _ := d.insertionPoint(at)
	if !strings.Contains(d.text[at.StartOffset:point], "\n") && !endsInLineComment(d.text[last.Value.EndOffset:point]) {
		style.newline = ""
		point = len(strings.TrimRight(d.text[:point], " \t"))
	}
	member := style.lineBreak() + style.member(key, value)
	if endsWithComma(object) {
		return textedit.Replace(d.text, point, point, member+",")
	}
	text := textedit.Replace(d.text, point, point, member)
	return textedit.Replace(text, last.Value.EndOffset, last.Value.EndOffset, ",")
}

// insertionPoint is the end of the last thing in an object, or of that thing's line.
func (d *document) insertionPoint(object *hujson.Value) (at int, endsLine bool) {
	brace := object.EndOffset - 1
	at = len(strings.TrimRight(d.text[:brace], " \t\r\n"))
	if end := textedit.LineEnd(d.text, at); end < brace {
		return end, true
	}
	return at, false
}

// Delete removes the member at path, and its twins. Comments around it stay.
func Delete(text string, path []string) (string, error) {
	return textedit.KeepingBOM(text, func(body string) (string, error) {
		for {
			doc, err := parse(body)
			if err != nil {
				return "", err
			}
			parent, rest := doc.descend(path[:len(path)-1])
			object, isObject := parent.Value.(*hujson.Object)
			if len(rest) > 0 || !isObject {
				return body, nil
			}
			index := find(object, path[len(path)-1])
			if index < 0 {
				return body, nil
			}
			body = doc.remove(parent, object, index)
		}
	})
}

func (d *document) remove(parent *hujson.Value, object *hujson.Object, index int) string {
	member := object.Members[index]
	start, end := member.Name.StartOffset, member.Value.EndOffset
	text, brace := d.text, parent.EndOffset-1
	ownsComma := index < len(object.Members)-1 || endsWithComma(object)
	if ownsComma {
		text = textedit.Replace(text, commaAfter(member), commaAfter(member)+1, "")
		brace--
	}
	if open := parent.StartOffset + 1; textedit.Blank(text[open:start]) && textedit.Blank(text[end:brace]) {
		return textedit.Replace(text, open, brace, "")
	}

	start = len(strings.TrimRight(text[:start], " \t"))
	aloneOnLine := textedit.Blank(text[end:textedit.LineEnd(text, end)])
	// The closing brace may join the line above unless that line ends in a comment.
	above := textedit.BeforeNewline(text, start)
	gap := member.Name.StartOffset - len(member.Name.BeforeExtra)
	if aloneOnLine || textedit.Blank(text[end:brace]) && !endsInLineComment(text[gap:above]) {
		start = above
	}
	text = textedit.Replace(text, start, end, "")
	if !ownsComma && index > 0 {
		comma := commaAfter(object.Members[index-1])
		text = textedit.Replace(text, comma, comma+1, "")
	}
	return text
}

// endsInLineComment reports whether text placed after this gap between values would be commented out.
func endsInLineComment(gap string) bool {
	_, err := hujson.Parse([]byte("[0" + gap + "]"))
	return err != nil
}
