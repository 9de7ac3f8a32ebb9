package address

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestParse(t *testing.T) {
	t.Parallel()
	for target, want := range map[string]Address{
		"HTTPS://a:b@Docs.Example.:8443/x/../%41?q#f": {"https", "docs.example", "/A"},
		"docs.example:80/x":                           {"", "docs.example", "/x"},
		"http://a.example@b.example":                  {"http", "b.example", ""},
		"http://a.example?@b.example":                 {"http", "a.example", ""},
		"http:/a.example":                             {"http", "a.example", ""},
		"http://%61.ex\tample":                        {"http", "a.example", ""},
		"http://bücher。example":                       {"http", "xn--bcher-kva.example", ""},
		"http://0x7f000001":                           {"http", "127.0.0.1", ""},
		"http://0177.0.258":                           {"http", "127.0.1.2", ""},
		"http://1.2.3.256":                            {"http", "1.2.3.256", ""},
		"http://[::FFFF:7f00:1%25eth0]:80":            {"http", "127.0.0.1", ""},
		"file:///etc/hosts":                           {"file", "", "/etc/hosts"},
	} {
		assert.Equal(t, []Address{want}, Parse(target), target)
	}
	assert.Len(t, Parse(`http://a.example\@b.example`), 2)
}

func TestParseRemote(t *testing.T) {
	t.Parallel()
	for target, want := range map[string]string{
		"git@GitHub.com:a/b.git": "github.com", "ssh://git@host:22/a": "host", "dev@[::1]:a": "::1", "./a:b": "", "../copy": "", "file:///a": "",
	} {
		a, remote := ParseRemote(target)
		assert.Equal(t, []any{want, want != ""}, []any{a.Host, remote}, target)
	}
}

func TestNamedHosts(t *testing.T) {
	t.Parallel()
	assert.Equal(t, []string{"10.0.0.7", "a.example", "acme.com", "b.io", "c.sh"}, NamedHosts(
		"See [this](https://A.example/x), (b.io/docs) and https://c.sh. 见acme.com的文档, or 10.0.0.7:80. "+
			"Not main.py, setup.sh, logger.info, v1.2, dev@mail.example or *.com."))
}
