package requires

import "strings"

// token is a word, a string's content or one other character. Comments and spaces make none.
type token struct {
	text       string
	isString   bool
	start, end int
}

func tokensOf(source string) (tokens []token) {
	for i := 0; i < len(source); {
		rest, next := source[i:], token{start: i}
		size, content, isLong := longBracket(rest)
		switch {
		case strings.HasPrefix(rest, "--"):
			i += commentSize(rest)
			continue
		case rest[0] <= ' ':
			i++
			continue
		case isLong:
			next.text, next.isString = content, true
		case strings.ContainsRune("\"'`", rune(rest[0])):
			size = quotedSize(rest)
			next.text, next.isString = rest[1:max(size-1, 1)], true
		default:
			for size = 1; isWordByte(rest[0]) && size < len(rest) && isWordByte(rest[size]); {
				size++
			}
			next.text = rest[:size]
		}
		i += size
		next.end = i
		tokens = append(tokens, next)
	}
	return tokens
}

func isWordByte(b byte) bool {
	return b == '_' || '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z'
}

func longBracket(text string) (size int, content string, found bool) {
	if !strings.HasPrefix(text, "[") {
		return 0, "", false
	}
	inner := strings.TrimLeft(text[1:], "=")
	if !strings.HasPrefix(inner, "[") {
		return 0, "", false
	}
	content, rest, _ := strings.Cut(inner[1:], "]"+text[1:len(text)-len(inner)]+"]")
	return len(text) - len(rest), content, true
}

func commentSize(text string) int {
	if size, _, isLong := longBracket(text[2:]); isLong {
		return 2 + size
	}
	line, _, _ := strings.Cut(text, "\n")
	return len(line)
}

func quotedSize(text string) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case text[0], '\n':
			return i + 1
		}
	}
	return len(text)
}
