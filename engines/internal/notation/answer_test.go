package notation

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"
)

// replies has, for each answer, replies that mark it. No answer means that they mark none.
var replies = map[string][]string{
	"4": {
		"The centre is strongest.\n\nFinal Answer: 4", "Column 3 loses, so FINAL ANSWER:4", "**Final Answer:** 4", "**Final answer**: 4",
		"### Final Answer\r\n\r\n4\r\n\r\nGood luck!", "**Move:**\n4", "Move: 4\nThat blocks column 3.", "I must block. My move: 4", "- Action: 4", "Answer：4",
		"So the final answer is 4", "The answer is: 4", "Final answer: $4$.", `Final answer: \(4\)`,
		`Final Answer: The final answer is $\boxed{4}$. I hope that it is correct.`, "\\[\n\\boxed{\\textbf{4}}\n\\]",
		"<answer>4</answer>", "Hmm.\n<MOVE>\n4\n</MOVE>\nDone.", "<answer>Move: 4</answer>", "<final_answer>Final answer: 4</final_answer>",
		"```\n. X O\n```\nI block:\n```text\n4\n```", "```4```", "Move:\n```\n4\n```", "```\nMove: 4\n```",
		`{"move": 4}`, `I choose {"bestMove": "\u0034"}`, "```json\n{\n  \"column\": 4\n}\n```",
		"Move: 3\nNo, that loses.\nMove: 4", `Answer: 3. Wait. Final answer: 4`, `<answer>3</answer> Rather \boxed{4}`, "\\boxed{3}\nMove: 4",
		"<think>Move: 3</think>\n4", "Move: 4\nTheir best reply to this move: 3",
	},
	"flag E5":  {`{"flag": "E5"}`, `\boxed{\text{flag}\ E5}`, "```flag E5```"},
	"bet $50":  {"Move: bet $50", `\boxed{\text{bet \$50}}`},
	"8/5*":     {"**Move:** 8/5*"},
	"3 or 4":   {"Final answer: 3 or 4", "<answer>3 or 4</answer>"},
	"3\n4":     {"```3\n4\n```", "Final answer:\n3\n4"},
	"rating 3": {`Move: 4 {"rating": 3}`},
	"": {
		"", "4", "I play 4", "Their last move: 3. I take 4.", "Remove: 4", `{"move": 3, "or": 4}`, `{"move": [3, 4]}`, `$\boxed{3}$ or $\boxed{4}$`,
		"Move: 3\nFinal answer:", "Move: 3\n\\boxed{1", "Move: 3\n<answer>1", "Move: 3\n```\n1", "<think>Move: 3", "<think>Move: 3</think>",
	},
}

func TestAnswerIsWhatTheLastMarkHolds(t *testing.T) {
	for want, list := range replies {
		for _, reply := range list {
			if got := Answer(reply); got != want {
				t.Errorf("%q marks %q; want %q", reply, got, want)
			}
		}
	}
}

func FuzzReasoningDoesNotChangeTheAnswer(f *testing.F) {
	for _, list := range replies {
		for _, reply := range list {
			f.Add(reply)
		}
	}
	f.Fuzz(func(t *testing.T, reasoning string) {
		if answer := Answer(reasoning); utf8.ValidString(reasoning) && !utf8.ValidString(answer) {
			t.Errorf("%q marks %q, which is not UTF-8", reasoning, answer)
		}
		if strings.Contains(reasoning, "<think>") {
			reasoning += "</think>"
		}
		for _, mark := range []string{"Final answer: 4", "Move: 4", `\boxed{4}`, "<answer>4</answer>", `{"move": 4}`} {
			if reply := reasoning + "\n" + mark; Answer(reply) != "4" {
				t.Errorf("%q marks %q", reply, Answer(reply))
			}
		}
	})
}

// The speed in MB/s should not fall as a reply grows.
func BenchmarkAnswer(b *testing.B) {
	for _, part := range []string{"The centre is strong. ", "Move: ", "*", "\n", `\boxed{`, "<answer>", fence, `{"a":"`, `{"a":1}`} {
		for _, size := range []int{16 << 10, 64 << 10} {
			reply := strings.Repeat(part, size/len(part))
			b.Run(fmt.Sprintf("%q/%d", part, size), func(b *testing.B) {
				b.SetBytes(int64(len(reply)))
				for b.Loop() {
					Answer(reply)
				}
			})
		}
	}
}
