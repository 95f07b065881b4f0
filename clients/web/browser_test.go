package web_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/parlor-games/parlor/clients/web"
	"github.com/parlor-games/parlor/service"
	"github.com/parlor-games/parlor/tests/kit/parlortest"
)

// patience bounds each wait. Only a failing test ever uses it up.
const patience = 90 * time.Second

var closeBrowser = func() {}

func TestMain(m *testing.M) {
	defer func() { closeBrowser() }()
	m.Run()
}

// browser starts the one Chromium that all tests share.
var browser = sync.OnceValues(func() (context.Context, error) {
	path, err := exec.LookPath("chromium")
	if err != nil {
		if path, _ = exec.LookPath("chromium-browser"); path == "" {
			return nil, err
		}
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path),
		chromedp.WSURLReadTimeout(patience),
		chromedp.DisableGPU,
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-background-networking", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-quic", true),
		// With pages kept for the Back button, a script sent after several navigations can go unanswered.
		chromedp.Flag("disable-back-forward-cache", true),
		// Each of these starts a process for every window, which no test uses.
		chromedp.Flag("disable-features", "Translate,WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,SpareRendererForSitePerProcess"),
	)
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, cancel := chromedp.NewContext(allocator)
	closeBrowser = func() { cancel(); release() }
	return ctx, chromedp.Do(ctx)
})

// serve starts a server with the web client, or skips the test if there is no browser for it.
// From here the test runs in parallel with the others.
func serve(t *testing.T, options ...func(*service.Config)) *parlortest.Server {
	t.Helper()
	if testing.Short() {
		t.Skip("browser tests are left out under -short")
	}
	t.Parallel()
	_, err := browser()
	if errors.Is(err, exec.ErrNotFound) && os.Getenv("CI") != "true" {
		t.Skip("no chromium on PATH; install it to run the browser tests")
	}
	if err != nil {
		t.Fatalf("start Chromium: %v", err)
	}
	return parlortest.Start(t, append(options, func(c *service.Config) { c.Web = web.Handler() })...)
}

// A page is a tab in a browser context of its own, so it shares no storage with
// other pages. Anything that it writes to its console fails the test.
type page struct {
	t   *testing.T
	ctx context.Context
	// tolerated are parts of the messages that the browser itself logs for the
	// failed requests which the test brings about.
	tolerated []string
	// touch is set on a phone's screen, where a click is a tap.
	touch bool
	// lastPress is the time that the last click, tap or key was stamped with.
	lastPress time.Time
	// x and y are where the last click or tap was.
	x, y float64
}

func open(t *testing.T, url string, tolerated ...string) *page {
	t.Helper()
	root, _ := browser()
	return openIn(root, t, url, tolerated, chromedp.WithNewBrowserContext())
}

// newTab opens a page that shares this one's storage.
func (p *page) newTab(url string) *page {
	p.t.Helper()
	return openIn(p.ctx, p.t, url, p.tolerated)
}

func openIn(parent context.Context, t *testing.T, url string, tolerated []string, options ...chromedp.ContextOption) *page {
	t.Helper()
	ctx, cancel := chromedp.NewContext(parent, options...)
	p := &page{t: t, ctx: ctx, tolerated: tolerated}
	messages := chromedp.Console(ctx)
	var listening sync.WaitGroup
	listening.Go(func() {
		for m, err := range messages {
			if err != nil {
				return
			}
			expected := m.Source == "network" && slices.ContainsFunc(p.tolerated, func(s string) bool { return strings.Contains(m.Text, s) })
			if !expected && m.Type != "debug" {
				t.Errorf("console %s: %s (%s:%d)", m.Type, m.Text, m.URL, m.Line+1)
			}
		}
	})
	t.Cleanup(func() { cancel(); listening.Wait() })
	p.do(chromedp.EmulateViewport(1100, 800))
	// Only one window can really have the focus, and only one of its tabs be in view.
	send(p, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	p.prefer("reduce")
	p.visit(url)
	return p
}

func (p *page) visit(url string) {
	p.t.Helper()
	p.do(chromedp.Navigate(url))
}

// prefer sets prefers-reduced-motion, which spares most tests the animations.
func (p *page) prefer(motion string) {
	p.do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-reduced-motion", Value: motion}},
		})
		return err
	}))
}

func (p *page) do(actions ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	if err := chromedp.Do(ctx, actions...); err != nil {
		p.t.Fatal(err)
	}
}

// await returns the value of a script once that is truthy. In the script, $ and
// $$ find elements, and each %s stands for an argument as JSON.
func await[T any](p *page, script string, args ...any) T {
	p.t.Helper()
	literals := make([]any, len(args))
	for i, arg := range args {
		literals[i], _ = json.Marshal(arg)
	}
	script = fmt.Sprintf(script, literals...)
	polling := fmt.Sprintf(`(async () => {
		const $ = (s) => document.querySelector(s), $$ = (s) => [...document.querySelectorAll(s)];
		for (const end = Date.now() + %d; Date.now() < end; await new Promise((r) => setTimeout(r, 15))) {
			const value = await (%s);
			if (value) return value;
		}
		throw new Error("gave up waiting on a page that says:\n" + document.body.innerText);
	})()`, patience.Milliseconds(), script)
	ctx, cancel := context.WithTimeout(p.ctx, 2*patience)
	defer cancel()
	value, err := chromedp.Run(ctx, chromedp.Evaluate[T](polling, chromedp.EvalAwaitPromise))
	if err != nil {
		p.t.Fatalf("%s: %v", script, err)
	}
	return value
}

// see waits until a visible element that matches holds the text.
func (p *page) see(selector, text string) {
	p.t.Helper()
	await[bool](p, `$$(%s).some((e) => e.checkVisibility() && e.textContent.includes(%s))`, selector, text)
}

// count tells how many visible elements match now.
func (p *page) count(selector string) int {
	p.t.Helper()
	return await[[]int](p, `[$$(%s).filter((e) => e.checkVisibility()).length]`, selector)[0]
}

func (p *page) want(selector string, n int) {
	p.t.Helper()
	if got := p.count(selector); got != n {
		p.t.Fatalf("%d elements match %s, want %d", got, selector, n)
	}
}

// middle waits until the mouse can reach the first visible element that matches.
func (p *page) middle(selector string) (x, y float64) {
	p.t.Helper()
	point := await[[]float64](p, `(() => {
		const e = $$(%s).find((e) => e.checkVisibility());
		e?.scrollIntoView({block: "nearest"});
		const box = e?.getBoundingClientRect(), at = box && [box.x + box.width / 2, box.y + box.height / 2];
		return at && e.contains(document.elementFromPoint(...at)) && at;
	})()`, selector)
	return point[0], point[1]
}

// enter fills in form controls, given as names and values in turn.
func (p *page) enter(pairs ...string) {
	p.t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		await[bool](p, `((e, value) => e && (e.value = value, e.value === value) &&
			["input", "change"].every((type) => e.dispatchEvent(new Event(type, {bubbles: true}))))($(%s), %s)`,
			fmt.Sprintf("[name=%q]", pair[0]), pair[1])
	}
}

// start submits the form for a new game, and waits for its table.
func (p *page) start(pairs ...string) {
	p.t.Helper()
	p.enter(pairs...)
	p.click(".submit button")
	p.see(".table", "")
}

func (p *page) version() int {
	p.t.Helper()
	version, _ := strconv.Atoi(await[string](p, `$(".table")?.dataset.version`))
	return version
}

// move clicks, and waits until the step that this causes is drawn.
func (p *page) move(selector string, options ...chromedp.MouseOption) {
	p.t.Helper()
	before := p.version()
	p.click(selector, options...)
	await[bool](p, `$(".table:not([data-pending])")?.dataset.version > %s`, before)
}

// turn waits until the page is to move, and tells whether it is: false at the end of the game.
func (p *page) turn() bool {
	p.t.Helper()
	return await[string](p, `$(".table:not([data-playing], [data-pending]):is([data-actor], [data-status=FINISHED])")?.dataset.status`) == "ACTIVE"
}

// text returns the text of the first element that matches.
func (p *page) text(selector string) string {
	p.t.Helper()
	return await[[]string](p, `[$(%s).textContent]`, selector)[0]
}

func (p *page) address() string {
	p.t.Helper()
	return await[string](p, `location.href`)
}

// labelled selects the cell or card whose label for screen readers starts so.
func labelled(start string) string { return fmt.Sprintf(`[aria-label^="%s:"]`, start) }

func column(n int) string { return labelled(fmt.Sprint("Column ", n)) }
