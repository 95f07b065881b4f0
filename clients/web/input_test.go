package web_test

import (
	"context"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// The page tells a double click from two clicks by their time stamps. Tests set
// those themselves, so the speed of the machine does not decide which it is.
const (
	deliberate = time.Second
	hasty      = 150 * time.Millisecond
	// tapping is too slow for a double click, and too quick for a look at the screen.
	tapping = 550 * time.Millisecond
)

func (p *page) stamp(gap time.Duration) input.TimeSinceEpoch {
	// On a slow machine the stamps fall behind the clock, and Chromium crashes on a press from before its page.
	if now := time.Now(); p.lastPress.IsZero() || gap >= deliberate && now.After(p.lastPress) {
		p.lastPress = now
	}
	p.lastPress = p.lastPress.Add(gap)
	return input.TimeSinceEpoch(float64(p.lastPress.UnixMilli()) / 1000)
}

func (p *page) phone(width, height int64) {
	p.touch = true
	p.do(chromedp.EmulateViewport(width, height, chromedp.EmulateMobile, chromedp.EmulateTouch))
}

// onEveryScreen runs a test with a mouse, with reduced motion and on a phone.
// The test visits its own pages.
func onEveryScreen(t *testing.T, test func(p *page), tolerated ...string) {
	for name, prepare := range map[string]func(*page){
		"mouse":          func(p *page) { p.prefer("no-preference") },
		"reduced motion": func(*page) {},
		"phone":          func(p *page) { p.phone(390, 720) },
	} {
		t.Run(name, func(t *testing.T) {
			p := open(t, "about:blank", tolerated...)
			prepare(p)
			test(p)
		})
	}
}

// awaitAnswer waits until no move is pending. The stream can show a move before its answer
// comes, and until then the page takes no other.
func (p *page) awaitAnswer() {
	p.t.Helper()
	await[bool](p, `!$(".table[data-pending]")`)
}

func (p *page) click(selector string, options ...chromedp.MouseOption) {
	p.t.Helper()
	p.awaitAnswer()
	p.x, p.y = p.middle(selector)
	p.press(deliberate, options...)
}

// pressAgain is the second half of a double click or tap, on whatever is in that place now.
func (p *page) pressAgain() {
	p.t.Helper()
	p.press(hasty, chromedp.ClickCount(2))
}

// press clicks or taps in the same place as last time.
func (p *page) press(gap time.Duration, options ...chromedp.MouseOption) {
	p.t.Helper()
	at := p.stamp(gap)
	if !p.touch {
		p.do(chromedp.MouseClickXY(p.x, p.y, append(options, func(m *input.DispatchMouseEventParams) { m.Timestamp = at })...))
		return
	}
	// The browser makes the click of a tap later, so wait for it.
	await[bool](p, `(window.tapped = false, addEventListener("pointerup", () => setTimeout(() => (window.tapped = true), 50), {once: true}), true)`)
	send(p, input.DispatchTouchEvent,
		input.DispatchTouchEventParams{Type: input.DispatchTouchEventTypeTouchStart, TouchPoints: []*input.TouchPoint{{X: p.x, Y: p.y}}, Timestamp: at},
		input.DispatchTouchEventParams{Type: input.DispatchTouchEventTypeTouchEnd, TouchPoints: []*input.TouchPoint{}, Timestamp: at})
	await[bool](p, `window.tapped`)
}

func (p *page) keys(keys string) {
	p.t.Helper()
	p.awaitAnswer()
	p.keysAfter(deliberate, keys)
}

func (p *page) keysAfter(gap time.Duration, keys string) {
	p.t.Helper()
	at := p.stamp(gap)
	for _, key := range keys {
		// The text goes with the key's going down, as from a real keyboard, so that the page can prevent it.
		events := kb.Encode(key)
		down, up := events[0], events[len(events)-1]
		down.Text, down.Timestamp, up.Timestamp = events[1].Text, at, at
		send(p, input.DispatchKeyEvent, *down, *up)
	}
}

func send[Params any](p *page, command cdp.Command[Params, cdp.Empty], events ...Params) {
	p.t.Helper()
	for _, event := range events {
		p.do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
			_, err := chromedp.Call(ctx, command, event)
			return err
		}))
	}
}

// point moves the mouse to the place of the next press.
func (p *page) point() {
	p.t.Helper()
	p.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, p.x, p.y))
}
