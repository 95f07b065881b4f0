package notation

import (
	"encoding/json"
	"regexp"
	"strings"
)

// Answer returns what a language model's reply marks as its answer, or "" if it marks nothing.
// The mark that starts last wins. If that one is empty or cut off, no earlier one takes its
// place, since the model had not settled on it.
func Answer(reply string) string {
	const thinking, thought = "<think>", "</think>"
	answer := ""
	if end := strings.LastIndex(reply, thought); end >= 0 {
		reply = strings.TrimSpace(reply[end+len(thought):])
		answer = reply
	}
	if strings.Contains(reply, thinking) {
		return ""
	}
	if outer, ok := lastMark(reply); ok {
		answer = outer
		if inner, ok := lastMark(outer); ok { // as in <answer>Move: 4</answer>
			answer = inner
		}
	}
	return withoutLaTeX(answer)
}

// marks each find the last mark of one kind, and return where it starts and what it holds.
// The start is -1 if there is none.
var marks = []func(text string) (start int, content string){lastLabel, lastBox, lastTag, lastFence, lastObject}

var alternative = regexp.MustCompile(`(?i)\bor[ *$\\(]*$`)

func lastMark(text string) (content string, ok bool) {
	last := -1
	for _, find := range marks {
		if start, held := find(text); start > last {
			last, content = start, held
		}
	}
	if last < 0 {
		return "", false
	}
	if alternative.MatchString(text[max(0, last-16):last]) { // as in \boxed{3} or \boxed{4}
		return "", true
	}
	return strings.TrimSpace(content), true
}

// lastMatch returns the indexes of a pattern's last match and of its groups, or nil.
func lastMatch(pattern *regexp.Regexp, text string) []int {
	all := pattern.FindAllStringSubmatchIndex(text, -1)
	if len(all) == 0 {
		return nil
	}
	return all[len(all)-1]
}

// Any label but "final answer" must start a line or a sentence, because "their last move: 3"
// is no answer. A label that is alone on its line needs no colon.
var label = regexp.MustCompile(`(?im)` +
	`(?:\b(final answer)(?: is\b)?|(?:^|[.!?] )[ \t#>*_-]*((?:(?:my|the|final|best|chosen) ){0,2}(?:answer|move|action))(?: is\b)?)` +
	`[*_]*(?: ?[:：](?:[*_]+\s)?|[ \r]*$)` +
	`|\b(final answer is) `)

// lastLabel reads the rest of the label's line or, if that is empty, the next paragraph.
func lastLabel(text string) (int, string) {
	at := lastMatch(label, text)
	if at == nil {
		return -1, ""
	}
	start := max(at[2], at[4], at[6])
	rest, _, _ := strings.Cut(text[at[1]:], "</") // the label may be inside a tag or a fence
	rest, _, _ = strings.Cut(rest, fence)
	line, below, _ := strings.Cut(rest, "\n")
	if strings.TrimSpace(line) != "" {
		return start, line
	}
	paragraph, _, _ := strings.Cut(strings.TrimSpace(strings.ReplaceAll(below, "\r", "")), "\n\n")
	return start, paragraph
}

func lastBox(text string) (int, string) {
	const box = `\boxed{`
	start := strings.LastIndex(text, box)
	if start < 0 {
		return -1, ""
	}
	rest, depth := text[start+len(box):], 1
	for i, r := range rest {
		switch r {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return start, rest[:i]
			}
		}
	}
	return start, ""
}

var openingTag = regexp.MustCompile(`<(?i:(?:final[_-]?)?(?:answer|move|action))>`)

func lastTag(text string) (int, string) {
	at := lastMatch(openingTag, text)
	if at == nil {
		return -1, ""
	}
	if content, _, closed := strings.Cut(text[at[1]:], "</"+text[at[0]+1:at[1]]); closed {
		return at[0], content
	}
	return at[0], ""
}

const fence = "```"

// language matches only known names, since any other word may be a part of the move.
var language = regexp.MustCompile(`^(?i:text|txt|plain|plaintext|markdown|md|json|xml|latex|python|bash|sh|answer|move) *\r?\n`)

func lastFence(text string) (int, string) {
	parts := strings.Split(text, fence)
	n := len(parts)
	switch {
	case n == 1:
		return -1, ""
	case n%2 == 0: // the last fence is not closed
		return len(text) - len(parts[n-1]) - len(fence), ""
	}
	return len(text) - len(parts[n-1]) - len(parts[n-2]) - 2*len(fence), language.ReplaceAllString(parts[n-2], "")
}

var (
	object = regexp.MustCompile(`\{\s*"([^"\\]*)"\s*:\s*("(?:[^"\\]|\\.)*"|-?[\d.]+)\s*\}`)
	// neutralKey says nothing about the move. Any other key is kept, so that {"flag": "E5"} does not uncover E5.
	neutralKey = regexp.MustCompile(`^(?i:(?:(?:my|final|best|chosen|next)[_ -]?)?(?:answer|move|action|choice|text|result|response|output|value|column|cell|square|card|position|target))$`)
)

func lastObject(text string) (int, string) {
	at := lastMatch(object, text)
	if at == nil {
		return -1, ""
	}
	key, value := text[at[2]:at[3]], text[at[4]:at[5]]
	if value[0] == '"' && json.Unmarshal([]byte(value), &value) != nil {
		return at[0], ""
	}
	if neutralKey.MatchString(key) {
		return at[0], value
	}
	return at[0], key + " " + value
}

var (
	latexFont    = regexp.MustCompile(`\\(?:text|math)[a-z]*\{([^{}]*)\}`)
	latexFormula = regexp.MustCompile(`^\$+([^$]+)\$+\.?$`)
	latexSymbols = strings.NewReplacer(`\(`, "", `\)`, "", `\[`, "", `\]`, "", `\ `, " ", `\,`, " ", `\_`, "_", `\#`, "#", `\$`, "$")
)

func withoutLaTeX(text string) string {
	text = latexFormula.ReplaceAllString(latexFont.ReplaceAllString(text, "$1"), "$1")
	return strings.TrimSpace(latexSymbols.Replace(text))
}
