package markdown

import (
	"strings"
	"testing"
)

// outline writes elements as tag[…], so that they cannot be taken for the HTML in a text.
func outline(nodes []Node) (all string) {
	for _, n := range nodes {
		if inner := n.Text + outline(n.Children); n.Tag == "" {
			all += inner
		} else {
			all += strings.TrimSpace(n.Tag+" "+n.Href) + "[" + inner + "]"
		}
	}
	return all
}

func TestParse(t *testing.T) {
	for source, want := range map[string]string{
		"":                                 "",
		"# Plan\n*a* **b** ~~c~~ `<d>\\*`": "h3[Plan]p[em[a] strong[b] del[c] code[<d>\\*]]",
		"one\r\ntwo":                       "p[onebr[]two]",
		"- [x] done\n- [ ] open":           "ul[li[☑ done]li[☐ open]]",
		"```go\nif a < b {}\n```":          "pre[if a < b {}\n]",
		"a | b\n--|--\n1 | 2":              "table[tr[th[a]th[b]]tr[td[1]td[2]]]",
		"\\*x\\* &amp; &#65;":              "p[*x* & A]",
		"\\&amp; &#38;lt; &#92;&#42;":      "p[&amp; &lt; \\*]",
		"a <b onclick=x>b</b>":             "p[a <b onclick=x>b</b>]",
		"<script>\nalert(1)\n</script>":    "pre[<script>\nalert(1)\n</script>]",
		"[x](https://example.com/?a&b)":    "p[a https://example.com/?a&b[x]]",
		"see www.example.com":              "p[see a http://www.example.com[www.example.com]]",
		"![shot](http://example.com/a)":    "p[a http://example.com/a[shot]]",
		"[x](JavaScript:alert(1))":         "p[x (JavaScript:alert(1))]",
		"[x](java&#115;cript:alert(1))":    "p[x (javascript:alert(1))]",
		"<javascript:alert(1)>":            "p[javascript:alert(1)]",
		"[x](/api/tasks)":                  "p[x (/api/tasks)]",
	} {
		if got := outline(Parse(source)); got != want {
			t.Errorf("%q gives %q, want %q", source, got, want)
		}
	}
}

func TestDeepNestingKeepsItsText(t *testing.T) {
	want := strings.Repeat("blockquote[", maxDepth) + "deep" + strings.Repeat("]", maxDepth)
	if got := outline(Parse(strings.Repeat(">", 5000) + "deep")); got != want {
		t.Errorf("got %.300q", got)
	}
}
