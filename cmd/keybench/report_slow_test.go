//go:build slow

package main

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// browser is a Chromium tab that notes each complaint and each request.
type browser struct {
	t      *testing.T
	tab    context.Context
	mutex  sync.Mutex
	events []string
}

func newBrowser(t *testing.T) *browser {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil {
		missingTool(t, "chromium")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.WSURLReadTimeout(2*time.Minute))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // it does not start as root otherwise
	}
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	b := &browser{t: t}
	tab, closeTab := chromedp.NewContext(allocator, chromedp.WithListener(b.note))
	t.Cleanup(closeTab)
	b.tab = tab
	return b
}

func (b *browser) note(event any) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		b.events = append(b.events, "request "+e.Request.URL)
	case *log.EventEntryAdded:
		b.events = append(b.events, "log "+e.Entry.Text)
	case *runtime.EventConsoleAPICalled, *runtime.EventExceptionThrown:
		b.events = append(b.events, fmt.Sprintf("console %+v", e))
	}
}

func (b *browser) strings(script string) []string {
	b.t.Helper()
	found, err := chromedp.Run(b.tab, chromedp.Evaluate[[]string](script))
	if err != nil {
		b.t.Fatal(err)
	}
	return found
}

// open returns what went wrong in showing a file at a width, on screen or in print.
func (b *browser) open(path string, width int64, media string) []string {
	b.t.Helper()
	address := (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
	if _, err := chromedp.Call(b.tab, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: media}); err != nil {
		b.t.Fatal(err)
	}
	if err := chromedp.Do(b.tab, chromedp.EmulateViewport(width, 800), chromedp.Navigate(address)); err != nil {
		b.t.Fatal(err)
	}
	faults := b.strings(`{
		const page = document.documentElement, faults = [];
		if (page.scrollWidth > page.clientWidth) faults.push("overflow to " + page.scrollWidth);
		const ranking = document.querySelector("#ranking .table");
		if (page.clientWidth > 600 && ranking?.scrollWidth > ranking?.clientWidth) faults.push("the ranking scrolls");
		for (const cell of document.querySelectorAll(":is(#ranking, #board) tr > :nth-child(-n+3)")) {
			if (cell.getBoundingClientRect().right > page.clientWidth) faults.push("out of view: " + cell.textContent);
		}
		for (const text of document.querySelectorAll("svg text")) {
			const inner = text.getBoundingClientRect(), outer = text.ownerSVGElement.getBoundingClientRect();
			if (inner.left < outer.left - 1 || inner.right > outer.right + 1) faults.push("cut off: " + text.textContent);
		}
		faults
	}`)
	b.mutex.Lock()
	defer b.mutex.Unlock()
	faults, b.events = append(faults, b.events...), nil
	return slices.DeleteFunc(faults, func(fault string) bool { return fault == "request "+address })
}

func TestStudyPageInChromium(t *testing.T) {
	t.Parallel()
	b, u := newBrowser(t), newUser(t)
	study := []string{"study", "--out", "study", "--seed", "1", "--seed", "2", "--method", "random-forest,trees=3,as=" + strings.Repeat("long", 15)}
	for i := range 11 {
		study = append(study, "--data", u.write(fmt.Sprintf("a-dataset-number-%d.csv", i), typingOn(awkwardNames, []string{"one"}, 2+i)))
	}
	for i := range 28 {
		study = append(study, "--method", fmt.Sprint("manhattan,as=", awkwardNames[i%len(awkwardNames)], i))
	}
	u.exits(0, study...)
	u.exits(0, "report", "study", "--out", "page.html")
	if page := u.read("page.html"); len(page) > pageLimit/2 || strings.Contains(page, `class="left-out"`) {
		t.Errorf("the page has %d bytes, or leaves something out", len(page))
	}
	u.write("open.html", strings.ReplaceAll(u.read("page.html"), "<details", "<details open"))
	for width, media := range map[int64]string{320: "screen", 1280: "screen", 680: "print"} {
		if faults := b.open(u.path("open.html"), width, media); len(faults) > 0 {
			t.Errorf("%d, %s: %q", width, media, faults)
		}
	}
	if lost := b.strings(`[...document.querySelectorAll("a")].map(a => a.hash).filter(id => !document.querySelector(id))`); len(lost) > 0 {
		t.Errorf("links lead nowhere: %q", lost)
	}
}

func TestReportInChromium(t *testing.T) {
	t.Parallel()
	b, u := newBrowser(t), newUser(t)
	faulty := u.write("faulty.html", `<p style="width:900px">wide</p><img src="missing.png"><svg><path d="MNaN"/></svg><script>console.error("x")</script>`)
	mustContain(t, strings.Join(b.open(faulty, 360, "screen"), "\n"), "overflow", "request file:", "log ", "console ")

	awkwardRun(u)
	u.exits(0, "report", "run", "--out", "page.html")
	u.write("wide-font.html", strings.Replace(u.read("page.html"), "</style>", "* { font-family: monospace !important; }</style>", 1))
	for _, view := range []struct {
		file  string
		width int64
		media string
	}{{"wide-font.html", 320, "screen"}, {"page.html", 320, "screen"}, {"page.html", 1280, "screen"}, {"page.html", 680, "print"}} {
		if faults := b.open(u.path(view.file), view.width, view.media); len(faults) > 0 {
			t.Errorf("%+v: %q", view, faults)
		}
	}
	for _, place := range []string{"#ranking td", "#scheme th", "#det text"} {
		texts := b.strings(fmt.Sprintf(`[...document.querySelectorAll(%q)].map(e => e.textContent)`, place))
		for _, name := range awkwardNames {
			if !slices.Contains(texts, name) {
				t.Errorf("%s has no text %q", place, name)
			}
		}
	}
	if active := b.strings(`[...document.querySelectorAll("script, [src], [href]:not([href^='#'], [rel=icon])")].map(e => e.outerHTML)`); len(active) > 0 {
		t.Errorf("the page has %q", active)
	}
}

func TestReportStaysSmall(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	var keyboards []string
	for i := range 12 {
		keyboards = append(keyboards, fmt.Sprint("keyboard ", i))
	}
	run := []string{"run", "--data", u.write("typing.csv", typingOn(awkwardNames[:4], keyboards, 3)), "--out", "run"}
	for i := range 14 {
		run = append(run, "--method", fmt.Sprint("manhattan,as=method ", i))
	}
	u.exits(0, run...)
	u.exits(0, "report", "run", "--out", "page.html")
	page := u.read("page.html")
	if len(page) >= pageLimit {
		t.Errorf("the page has %d bytes", len(page))
	}
	mustContain(t, page, "The page is full", "more lines are left out", "the first 10 of 12 keyboards", `id="plot-det-keyboard-0-part3"`, "keybench run --data ./typing.csv")
}

func TestReportKeepsNamesAsTextInSavedPlots(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	awkwardRun(u)
	u.exits(0, "report", "run", "--plots", "svg", "--out", "page.html")
	texts := svgTexts(t, u.read("svg/ranking.svg"))
	for _, name := range awkwardNames {
		if !slices.Contains(texts, name) {
			t.Errorf("the ranking has no label %q", name)
		}
	}
	safe := regexp.MustCompile(`^svg/[a-z0-9_-]+\.svg$`)
	for _, name := range u.filesIn("svg") {
		if svgTexts(t, u.read(name)); !safe.MatchString(name) {
			t.Errorf("a plot is called %q", name)
		}
	}
	u.exits(0, "report", "run", "--plots", "pdf", "--plot-format", "pdf")
	mustContain(t, pdfDrawing(t, u.read("pdf/ranking.pdf")), "(<script>)Tj", "(a|b)Tj", "(50%_&)Tj", "($x$)Tj", "(\\(\xe9\\))Tj")
	if page := u.read("page.html"); strings.Contains(page, u.dir) || strings.Contains(page, "zqxjk") {
		t.Error("the page has an absolute path or the password")
	}
}
