package document

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// [ and * are braced, since they would be read as arguments of a preceding \\.
var latexEscapes = strings.NewReplacer(
	`\`, `\textbackslash{}`, "{", `\{`, "}", `\}`, "%", `\%`, "&", `\&`, "_", `\_`, "#", `\#`, "$", `\$`,
	"~", `\textasciitilde{}`, "^", `\textasciicircum{}`, "<", `\textless{}`, ">", `\textgreater{}`, "|", `\textbar{}`,
	"[", "{[}", "]", "{]}", "*", "{*}", "--", "-{}-", " †", "†", "`", `\textasciigrave{}`,
)

var (
	latexSymbols = map[rune]string{
		'±': `$\pm$`, '†': `$^\dagger$`, '…': `\ldots{}`, '–': `\textendash{}`, '—': `\textemdash{}`, '’': "'", '×': `$\times$`,
		'α': `$\alpha$`, 'β': `$\beta$`, 'γ': `$\gamma$`, 'δ': `$\delta$`, 'ε': `$\varepsilon$`, 'η': `$\eta$`, 'θ': `$\theta$`,
		'λ': `$\lambda$`, 'μ': `$\mu$`, 'ν': `$\nu$`, 'ρ': `$\rho$`, 'σ': `$\sigma$`, 'τ': `$\tau$`, 'χ': `$\chi$`, 'Δ': `$\Delta$`,
	}
	// latinLetters are those beyond ASCII that pdfLaTeX sets without a package.
	latinLetters = "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿĂăĆćČčĎďĚěĞğİıŁłŃńŇňŐőŒœŘřŚśŞşŠšŤťŮůŰűŹźŻżŽž"
	beyondASCII  = regexp.MustCompile(`[^[:ascii:]]`)
	// figureText is a number, a range or a mean with its SD, or one line of it.
	figureText = regexp.MustCompile(`^([-+±%*., 0-9]|to)+$`)
	rangeDash  = regexp.MustCompile(`([0-9])-`)
)

func settable(r rune) bool {
	return r <= unicode.MaxASCII || latexSymbols[r] != "" || strings.ContainsRune(latinLetters, r)
}

// latexText leaves other letters to the engines that read Unicode. pdfLaTeX, which would stop, sets their numbers.
func latexText(text string) string {
	text = latexEscapes.Replace(norm.NFC.String(OneLine(text)))
	text = strings.ReplaceAll(text, "--", "-{}-") // three or more hyphens take a second pass
	return beyondASCII.ReplaceAllStringFunc(text, func(letter string) string {
		r := []rune(letter)[0]
		if symbol := latexSymbols[r]; symbol != "" {
			return symbol
		} else if settable(r) {
			return letter
		}
		return fmt.Sprintf(`\ifdefined\Umathcode{}%c\else{}(%U)\fi{}`, r, r)
	})
}

// latexFigure sets minus signs and ranges as such.
func latexFigure(text string) string {
	if text == "-" {
		return "--"
	} else if !figureText.MatchString(text) {
		return latexText(text)
	}
	return strings.NewReplacer("-", "$-$", latexSymbols['–'], "--").Replace(latexText(rangeDash.ReplaceAllString(text, "${1}–")))
}

// latexProse lets TeX break a word that may be longer than a line.
func latexProse(text string) string {
	const longWord = 1200
	return strings.Join(escapeAll(words.FindAllString(OneLine(text), -1), func(word string) string {
		return strings.Join(escapeAll(oneColumn.wrap(word, longWord), latexText), `\allowbreak{}`)
	}), " ")
}

// timesWidth is a little over the width of a text in bold Times, in hundredths of an em.
func timesWidth(text string) (width int) {
	for i, r := range text {
		switch {
		case !settable(r):
			width += 520
		case r == '-' && i+1 < len(text) && unicode.IsDigit(rune(text[i+1])):
			width += 78
		case strings.ContainsRune(".,", r):
			width += 25
		case strings.ContainsRune(" -:;!'()[]/fijlt", r):
			width += 35
		case strings.ContainsRune("0123456789acegorsvxyz_*", r):
			width += 50
		case strings.ContainsRune("bdhknpqu†", r):
			width += 56
		case r > unicode.MaxASCII && r != '±' || strings.ContainsRune("%&@MWm", r):
			width += 100
		default:
			width += 78
		}
	}
	return width
}
