package programs

import (
	"path"
	"slices"
	"strings"

	"agent-guard/detect"
	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/text/address"
	"agent-guard/internal/text/contains"
)

func (c *call) fetch(url flow.Value) flow.Value { return c.connect(effects.Request{Target: url}).Reply }

// throughProxy records the same request at each proxy that the command sets. One from the user's own environment is theirs.
func (c *call) throughProxy(request effects.Request, proxies []flow.Value) {
	for _, name := range []string{"https_proxy", "HTTPS_PROXY", "http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"} {
		proxies = append(proxies, c.shell.Assigned(name))
	}
	for _, proxy := range proxies {
		if proxy.Text != "" {
			c.connect(effects.Request{
				Target: proxy, Upload: request.Upload, Login: request.Login, Body: append(slices.Clip(request.Body), request.Target),
			})
		}
	}
}

// addHeaders sorts headers into those that say who is asking and the rest.
func (c *call) addHeaders(request *effects.Request, headers []flow.Value) {
	for _, header := range headers {
		name, _, _ := strings.Cut(strings.ToLower(header.Text), ":")
		switch file, inFile := strings.CutPrefix(header.Text, "@"); {
		case inFile:
			request.Body = append(request.Body, c.read(header.With(file)))
		case contains.Any(name, "auth", "key", "token", "cookie", "secret"):
			request.Login = append(request.Login, header)
		default:
			request.Body = append(request.Body, header)
		}
	}
}

// request makes a request to url. A variable in the URL that belongs to the host, as in ?key=$GOOGLE_API_KEY, is a login.
func (c *call) request(request effects.Request, url flow.Value, proxies []flow.Value) flow.Value {
	request.Target = url
	if source := url.From.Only(); source != nil && source.Variable != "" {
		host := address.Parse(url.Text)[0].Host
		if host == flow.Hole || address.Within(host, detect.ProviderHosts(source.Variable)) || isNamedAfter(source.Variable, host) {
			request.Target, request.Login = flow.Literal(url.Text), append(slices.Clip(request.Login), flow.Unknown(url.From))
		}
	}
	c.throughProxy(request, proxies)
	return c.connect(request).Reply
}

// isNamedAfter reports whether a variable such as OPENWEATHER_API_KEY bears the name of a host's domain.
// As a login it still may not go to a host that is known to be another's, and the egress lists still apply.
func isNamedAfter(variable, host string) bool {
	const fewestLetters = 4
	name, _, found := strings.Cut(strings.ToLower(variable), "_")
	labels := strings.Split(host, ".")
	return found && len(name) >= fewestLetters &&
		!among(name, "secret", "token", "auth", "access", "private", "admin", "database", "session") &&
		len(labels) >= 2 && strings.HasPrefix(labels[len(labels)-2], name)
}

func changes(method flow.Value) bool {
	return !among(strings.ToUpper(method.Text), "", "GET", "HEAD", "OPTIONS", "TRACE", "PROPFIND")
}

// methodOf is the one that is named, or else the one that clients pick.
func methodOf(named flow.Value, request effects.Request) string {
	if request.Upload {
		return orElse(named, "POST").Text
	}
	return orElse(named, "GET").Text
}

var wgetOptions = []string{
	"-O,--output-document=", "-P,--dir-prefix,--directory-prefix=", "--post-data,--body-data=",
	"--post-file,--body-file=", "--method=", "--header=", "--user,--http-user,--http-password,--password=",
	"-i,--input,--input-file=", "-e,--execute=", "-U,--referer,--user-agent=", "--spider", "-V,-h,--version,--help",
	"-o,-a,-t,-T,-w,-l,-A,-R,-D,-Q,--output-file,--tries,--timeout,--wait,--level,--accept,--reject,--domains,--limit-rate,--load-cookies=",
	"-n=?", "--config=", "--use-askpass=", "--http-proxy,--https-proxy,--ftp-proxy=",
}

// wgetSettings returns the options that settings such as "post_file = x" stand for. Case, "_" and "-" count for nothing there.
func wgetSettings(settings []flow.Value) []option {
	bare := strings.NewReplacer("_", "", "-", "", " ", "", "\t", "", "=", "")
	var options []option
	for _, setting := range settings {
		key, value, _ := strings.Cut(setting.Text, "=")
		key = bare.Replace(strings.ToLower(key))
		for spelling := range strings.SplitSeq(strings.Join(wgetOptions, ","), ",") {
			if bare.Replace(spelling) != key {
				continue
			}
			if name, takes, _ := plain(wgetOptions...).lookup(strings.TrimSuffix(spelling, "=")); takes == needsValue {
				options = append(options, option{name, name, setting.With(strings.TrimSpace(value))})
			}
		}
	}
	return options
}

func wget(c *call) {
	a := c.parse(gnu(wgetOptions...))
	settings := append(settingLines(c.rec.Content(c.readAll(a.values("--config"), effects.Reach{}))), a.values("--execute")...)
	if c.rec.Step(len(settings) * 16) {
		a.options = append(wgetSettings(settings), a.options...)
	}
	request := effects.Request{
		Upload: a.has("--body-data", "--body-file") || changes(a.value("--method")), Login: a.values("--password"),
		Body: append(a.values("--body-data", "--user-agent"), c.readAll(a.values("--body-file"), effects.Reach{})),
	}
	request.Method = methodOf(a.value("--method"), request)
	c.addHeaders(&request, a.values("--header"))
	for _, url := range append(a.operands, lines(c.rec.Content(c.readAll(a.values("--input-file"), effects.Reach{})), "\n")...) {
		reply := c.request(request, url, a.values("--ftp-proxy"))
		if !a.has("--spider") {
			c.save(orElse(a.value("--output-document"), path.Join(a.value("--directory-prefix").Text, remoteName(url).Text)), reply)
		}
	}
}

func httpie(c *call) {
	a := c.parse(plain("-a,--auth=", "-A,--auth-type=", "-o,--output=", "-p,--print=", "--proxy=", "--raw=", "--session=",
		"--timeout=", "--verify=", "--pretty=", "-s,--style=", "--offline"))
	words, method := a.operands, flow.Value{}
	first := a.operand(0)
	if len(words) > 1 && among(strings.ToUpper(first), "GET", "HEAD", "OPTIONS", "POST", "PUT", "PATCH", "DELETE") {
		words, method = words[1:], words[0]
	}
	if len(words) == 0 || a.has("--offline") {
		return
	}
	request := effects.Request{Login: a.values("--auth"), Body: append(a.values("--raw"), c.Stdin)}
	request.Upload = changes(method) || c.Stdin.Text != "" || a.has("--raw")
	for _, item := range words[1:] {
		separator := item.Text[max(0, strings.IndexAny(item.Text, ":=@")):]
		if file, ok := strings.CutPrefix(strings.TrimLeft(separator, ":="), "@"); ok {
			request.Body, request.Upload = append(request.Body, c.read(item.With(file))), true
		} else if strings.HasPrefix(separator, ":") && !strings.HasPrefix(separator, ":=") {
			c.addHeaders(&request, []flow.Value{item})
		} else {
			request.Body, request.Upload = append(request.Body, item), request.Upload || !strings.HasPrefix(separator, "==")
		}
	}
	request.Method = methodOf(method, request)
	url := words[0]
	if strings.HasPrefix(url.Text, ":") {
		url.Text = "localhost" + url.Text
	}
	var proxies []flow.Value
	for _, proxy := range a.values("--proxy") {
		_, target, _ := strings.Cut(proxy.Text, ":")
		proxies = append(proxies, proxy.With(target))
	}
	c.save(a.value("--output"), c.request(request, url, proxies))
}

// downloader covers programs of which it is known only that they fetch the URLs among their arguments.
func downloader(c *call) {
	for _, word := range c.args {
		if strings.HasPrefix(word.Text, "http") && strings.Contains(word.Text, "://") {
			reply := c.fetch(word)
			c.print(reply)
			if among(c.name, "aria2c", "axel", "lwp-download") {
				c.save(orElse(c.parse(plain("-o,--out=")).value("--out"), remoteName(word).Text), reply)
			}
		}
	}
}
