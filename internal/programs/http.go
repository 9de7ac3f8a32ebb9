package programs

import (
	"path"
	"slices"
	"strings"

	"agent-guard/detect"
	"agent-guard/internal/address"
	"agent-guard/internal/effects"
	"agent-guard/internal/flow"
)

func (c *call) fetch(url flow.Value) flow.Value { return c.connect(effects.Request{Target: url}).Reply }

// throughProxy records the same request at each proxy that the command sets. One from the user's own environment is theirs.
func (c *call) throughProxy(request effects.Request, proxies []flow.Value) {
	for _, name := range []string{"https_proxy", "HTTPS_PROXY", "http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"} {
		proxies = append(proxies, c.shell.Assigned(name))
	}
	for _, proxy := range proxies {
		if proxy.Text != "" {
			c.connect(effects.Request{Target: proxy, Upload: request.Upload, Login: request.Login, Body: append(slices.Clip(request.Body), request.Target)})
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
		case containsAny(name, "auth", "key", "token", "cookie", "secret"):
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
		if host == flow.Hole || address.Within(host, detect.ProviderHosts(source.Variable)) {
			request.Target, request.Login = flow.Literal(url.Text), append(slices.Clip(request.Login), flow.Unknown(url.From))
		}
	}
	c.throughProxy(request, proxies)
	return c.connect(request).Reply
}

func changes(method flow.Value) bool {
	return !among(strings.ToUpper(method.Text), " GET HEAD OPTIONS TRACE PROPFIND")
}

const curlOptions = `-d,--data-ascii,--data-binary,--json,--data= --data-raw,--form-string= --data-urlencode,--url-query= -F,--form=
	-T,--upload-file= -X,--request= -G,--get -I,--head -H,--proxy-header,--header= -u,--oauth2-bearer,--user= -b,--cookie=
	-e,-A,--referer,--user-agent= -o,--output= -O,--remote-name-all,--remote-name --output-dir= -c,-D,--cookie-jar,--trace,--trace-ascii,--dump-header=
	--url= -x,--socks4,--socks4a,--socks5,--socks5-hostname,--preproxy,--doh-url,--proxy= --resolve= --connect-to= -K,--config=
	--unix-socket,--abstract-unix-socket= -v,--verbose -V,-h,-M,--manual,--version,--help -Q,--quote= --mail-rcpt= --mail-from=
	-m,-w,-r,-C,-E,-U,-y,-Y,-z,-t,-P,--max-time,--write-out,--range,--continue-at,--cert,--key,--cacert,--capath,--proxy-user,--retry,--retry-delay,--retry-max-time,--connect-timeout,--max-redirs,--limit-rate,--max-filesize,--interface,--noproxy,--proto,--proto-redir,--proto-default,--ciphers,--tls-max,--netrc-file,--aws-sigv4,--speed-limit,--speed-time,--time-cond,--keepalive-time,--local-port,--dns-servers,--pinnedpubkey,--cert-type,--key-type,--pass,--stderr,--etag-save,--etag-compare,--request-target,--variable,--rate,--parallel-max,--expect100-timeout,--ftp-method,--libcurl=
	--netrc --parallel --ssl --trace-time --location --fail --silent --compressed`

func curl(c *call) {
	a := c.parse(gnu(curlOptions))
	for _, file := range a.values("--config") {
		more := gnu(curlOptions).parse(curlConfig(c.rec.Content(c.read(file))))
		a.options, a.operands = append(a.options, more.options...), append(a.operands, more.operands...)
	}
	c.describe(nil, a)
	if a.has("--help") {
		return
	}
	request := effects.Request{Login: a.values("--user --cookie"), Body: slices.Concat(a.values("--form-string --user-agent --quote"), c.curlBody(a))}
	request.Upload = changes(a.value("--request")) || a.has("--upload-file --form --quote --mail-rcpt") || a.has("--data --form-string --url-query") && !a.has("--get")
	c.addHeaders(&request, a.values("--header"))
	if a.has("--verbose") {
		c.Stderr.Write(flow.Unknown(flow.Origins(request.Login)))
	}
	outputs := a.values("--output")
	for i, url := range append(a.operands, a.values("--url")...) {
		if a.has("--abstract-unix-socket") {
			url = url.With("localhost")
		}
		output := at(outputs, i)
		if output.Text == "" && a.has("--remote-name") {
			output = remoteName(url)
		}
		if folder := a.value("--output-dir"); folder.Text != "" && output.Text != "" {
			output = flow.Literal(path.Join(folder.Text, output.Text))
		}
		for _, one := range curlAlternatives(url) {
			c.save(output, c.request(request, one, curlDetours(a)), 0)
		}
	}
	for _, file := range a.values("--dump-header") {
		c.save(file, flow.Unknown(), 0)
	}
}

func remoteName(url flow.Value) flow.Value {
	return flow.Literal(path.Base("index.html" + address.Parse(url.Text)[0].Path))
}

// curlAlternatives expands curl's own {a,b} where it could change the host.
func curlAlternatives(url flow.Value) []flow.Value {
	before, rest, _ := strings.Cut(url.Text, "{")
	choices, after, closed := strings.Cut(rest, "}")
	if !closed || strings.Count(before, "/") > 2 {
		return []flow.Value{url}
	}
	var urls []flow.Value
	for choice := range strings.SplitSeq(choices, ",") {
		urls = append(urls, url.With(before+choice+after))
	}
	return urls
}

func (c *call) curlBody(a *arguments) []flow.Value {
	var body []flow.Value
	for _, o := range a.options {
		name, file, inFile := "", "", false
		switch o.name {
		case "--upload-file":
			file, inFile = o.value.Text, true
			if file == "." {
				file = "-"
			}
		case "--data":
			file, inFile = strings.CutPrefix(o.value.Text, "@")
		case "--url-query":
			name, file, inFile = strings.Cut(o.value.Text, "@")
			inFile = inFile && !strings.Contains(name, "=")
		case "--form":
			_, file, _ = strings.Cut(o.value.Text, "=")
			if inFile = strings.HasPrefix(file, "@") || strings.HasPrefix(file, "<"); inFile {
				file, _, _ = strings.Cut(strings.ReplaceAll(file[1:], `"`, ""), ";")
			}
		default:
			continue
		}
		if !inFile {
			body = append(body, o.value)
			continue
		}
		body = append(body, c.read(o.value.With(file)))
	}
	return body
}

// curlDetours returns the hosts that curl would really connect to, whatever its URL says.
func curlDetours(a *arguments) []flow.Value {
	detours := a.values("--proxy")
	for _, mapping := range a.values("--resolve --connect-to") {
		if parts := strings.SplitN(mapping.Text, ":", 3); len(parts) == 3 {
			detours = append(detours, lines(mapping.With(parts[2]), ",")...)
		}
	}
	return detours
}

// curlConfig turns the lines of a config file into words.
func curlConfig(text flow.Value) []flow.Value {
	var words []flow.Value
	for _, line := range lines(text, "\n") {
		fields := splitQuoted(line.With(strings.Replace(line.Text, " = ", " ", 1)))
		if len(fields) == 0 || strings.HasPrefix(fields[0].Text, "#") {
			continue
		}
		if !isOption(fields[0].Text) && fields[0].Known() {
			fields[0].Text = "--" + fields[0].Text
		}
		words = append(words, fields...)
	}
	return words
}

func wget(c *call) {
	a := c.parse(gnu(`-O,--output-document= -P,--directory-prefix= --post-data,--body-data= --post-file,--body-file= --method= --header=
		--user,--http-user,--http-password,--password= -i,--input-file= -e,--execute= -U,--referer,--user-agent= --spider -V,-h,--version,--help
		-o,-a,-t,-T,-w,-l,-A,-R,-D,-Q,--output-file,--tries,--timeout,--wait,--level,--accept,--reject,--domains,--limit-rate,--load-cookies= -n=?`))
	request := effects.Request{
		Upload: a.has("--body-data --body-file") || changes(a.value("--method")), Login: a.values("--password"),
		Body: append(a.values("--body-data --user-agent"), c.readAll(a.values("--body-file"), effects.Reach{})),
	}
	c.addHeaders(&request, a.values("--header"))
	var proxies []flow.Value
	for _, setting := range a.values("--execute") {
		if _, proxy, ok := strings.Cut(setting.Text, "_proxy="); ok && !among(proxy, "on off yes no") {
			proxies = append(proxies, setting.With(proxy))
		}
	}
	for _, url := range append(a.operands, lines(c.rec.Content(c.readAll(a.values("--input-file"), effects.Reach{})), "\n")...) {
		reply := c.request(request, url, proxies)
		if !a.has("--spider") {
			c.save(orElse(a.value("--output-document"), path.Join(a.value("--directory-prefix").Text, remoteName(url).Text)), reply, 0)
		}
	}
}

func httpie(c *call) {
	a := c.parse(plain("-a,--auth= -A,--auth-type= -o,--output= -p,--print= --proxy= --raw= --session= --timeout= --verify= --pretty= -s,--style= --offline"))
	words, method := a.operands, flow.Value{}
	if first := a.operand(0); len(words) > 1 && among(strings.ToUpper(first), "GET HEAD OPTIONS POST PUT PATCH DELETE") {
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
	url := words[0]
	if strings.HasPrefix(url.Text, ":") {
		url.Text = "localhost" + url.Text
	}
	var proxies []flow.Value
	for _, proxy := range a.values("--proxy") {
		_, target, _ := strings.Cut(proxy.Text, ":")
		proxies = append(proxies, proxy.With(target))
	}
	c.save(a.value("--output"), c.request(request, url, proxies), 0)
}

// downloader covers programs of which it is known only that they fetch the URLs among their arguments.
func downloader(c *call) {
	for _, word := range c.args {
		if strings.HasPrefix(word.Text, "http") && strings.Contains(word.Text, "://") {
			reply := c.fetch(word)
			c.print(reply)
			if among(c.name, "aria2c axel lwp-download") {
				c.save(orElse(c.parse(plain("-o,--out=")).value("--out"), remoteName(word).Text), reply, 0)
			}
		}
	}
}
