package jsondoc

import "bytes"

var isDelimiter = [256]bool{
	' ': true, '\t': true, '\r': true, '\n': true, '"': true, ',': true, ':': true, '[': true, ']': true, '{': true, '}': true,
}

func isSpace(b byte) bool { return b == ' ' || b == '\t' || b == '\r' || b == '\n' }

// measureToken returns the length of the string, unquoted word or single delimiter that starts text.
// It validates nothing: jsontext does that, before or afterwards.
func measureToken(text []byte) int {
	if text[0] == '"' {
		size, _ := measureString(text)
		return size
	}
	for i, b := range text {
		if isDelimiter[b] {
			return max(i, 1)
		}
	}
	return len(text)
}

// measureString returns the length, with its quotes, of the string that starts text.
func measureString(text []byte) (size int, closed bool) {
	for size = 1; ; {
		offset := bytes.IndexByte(text[size:], '"')
		if offset < 0 {
			return len(text), false
		}
		quote := size + offset
		size = quote + 1
		backslashCount := 0
		for text[quote-backslashCount-1] == '\\' {
			backslashCount++
		}
		if backslashCount%2 == 0 {
			return size, true
		}
	}
}
