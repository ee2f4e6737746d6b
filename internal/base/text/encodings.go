package text

import (
	"bytes"
	"cmp"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"
)

// decoderFor returns the decoder that a file's byte order mark or declaration asks for.
// It is nil for a file that has neither, which is UTF-8.
func decoderFor(head []byte, declared Declaration) (transform.Transformer, error) {
	startsWith := func(mark string) bool { return bytes.HasPrefix(head, []byte(mark)) }
	switch {
	// UTF-32 comes first because its little-endian mark starts with UTF-16's.
	case startsWith("\xff\xfe\x00\x00"), startsWith("\x00\x00\xfe\xff"):
		return utf32.UTF32(utf32.BigEndian, utf32.UseBOM).NewDecoder(), nil
	case startsWith("\xff\xfe"), startsWith("\xfe\xff"), startsWith("\xef\xbb\xbf"):
		return unicode.BOMOverride(transform.Nop), nil
	case bytes.IndexByte(head, 0) >= 0:
		return nil, ErrBinary
	case declared != nil:
		return decoderNamed(declared(head)), nil
	}
	return nil, nil
}

// encodingAliases has the spellings in coding lines that neither the web's list nor IANA's has.
var encodingAliases = map[string]string{
	"latin-1": "latin1", "latin": "latin1", "latin-2": "latin2", "latin-9": "iso-8859-15", "latin9": "iso-8859-15",
	"cp932": "shift_jis", "cp936": "gbk", "cp949": "euc-kr", "cp950": "big5", "cp874": "windows-874",
	"eucjp": "euc-jp", "euckr": "euc-kr", "mac-roman": "macintosh", "macroman": "macintosh",
	"mac-cyrillic": "x-mac-cyrillic", "ascii": "utf-8", "us-ascii": "utf-8",
}

// decoderNamed returns nil for UTF-8, and for a name that is not known.
func decoderNamed(name string) transform.Transformer {
	name = strings.ReplaceAll(strings.ToLower(name), "_", "-")
	name = cmp.Or(encodingAliases[name], name)
	// A declaration that could be read as ASCII is not in UTF-16, whatever it says.
	if name == "" || strings.HasPrefix(name, "utf") {
		return nil
	}
	source, err := htmlindex.Get(name)
	if err != nil {
		source, _ = ianaindex.IANA.Encoding(name) // it adds the code pages of DOS
	}
	if source == nil {
		return nil
	}
	return source.NewDecoder()
}
