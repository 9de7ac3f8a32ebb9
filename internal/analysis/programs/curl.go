package programs

import (
	"path"
	"slices"
	"strings"

	"agent-guard/internal/analysis/effects"
	"agent-guard/internal/analysis/flow"
	"agent-guard/internal/text/address"
)

var curlOptions = []string{
	"-d,--data-ascii,--data-binary,--json,--data=", "--data-raw,--expand-data,--form-string=",
	"--data-urlencode,--variable,--url-query=", "-F,--form=", "-T,--upload-file=", "-X,--request=", "-G,--get",
	"-I,--head", "-H,--proxy-header,--header=", "-u,--oauth2-bearer,--user=", "-b,--cookie=",
	"-e,-A,--referer,--user-agent=", "-o,--output=", "-O,--remote-name-all,--remote-name", "--output-dir=",
	"-c,-D,--cookie-jar,--trace,--trace-ascii,--dump-header=", "--url=",
	"-x,--socks4,--socks4a,--socks5,--socks5-hostname,--preproxy,--doh-url,--proxy=", "--resolve=", "--connect-to=",
	"-K,--config=", "--unix-socket,--abstract-unix-socket=", "-v,--verbose", "-V,-h,-M,--manual,--version,--help",
	"-Q,--quote=", "--mail-rcpt=", "--mail-from=",
	"-m,-w,-r,-C,-E,-U,-y,-Y,-z,-t,-P,--max-time,--write-out,--range,--continue-at,--cert,--key,--cacert,--capath,--proxy-user,--retry,--retry-delay,--retry-max-time,--connect-timeout,--max-redirs,--limit-rate,--max-filesize,--interface,--noproxy,--proto,--proto-redir,--proto-default,--ciphers,--tls-max,--netrc-file,--aws-sigv4,--speed-limit,--speed-time,--time-cond,--keepalive-time,--local-port,--dns-servers,--pinnedpubkey,--cert-type,--key-type,--pass,--stderr,--etag-save,--etag-compare,--request-target,--rate,--parallel-max,--expect100-timeout,--ftp-method,--libcurl=",
	"--netrc", "--parallel", "--ssl", "--trace-time", "--location", "--fail", "--silent", "--compressed",
}

func curl(c *call) {
	a := c.parse(gnu(curlOptions...))
	for _, file := range a.values("--config") {
		more := gnu(curlOptions...).parse(curlConfig(c.rec.Content(c.read(file))))
		a.options, a.operands = append(a.options, more.options...), append(a.operands, more.operands...)
	}
	c.describe(nil, a)
	if a.has("--help") {
		return
	}
	request := effects.Request{
		Login: a.values("--user", "--cookie"), Body: slices.Concat(a.values("--form-string", "--user-agent", "--quote"), c.curlBody(a)),
	}
	request.Upload = changes(a.value("--request")) || a.has("--upload-file", "--form", "--quote", "--mail-rcpt") ||
		a.has("--data", "--form-string", "--url-query") && !a.has("--get")
	request.Method = methodOf(a.value("--request"), request)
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
			if isPinnedToLoopback(one, a) {
				one = one.With("localhost")
			}
			c.save(output, c.request(request, one, curlDetours(a)))
		}
	}
	for _, file := range a.values("--dump-header") {
		c.save(file, flow.Unknown())
	}
}

func isPinnedToLoopback(url flow.Value, a *arguments) bool {
	mappings := a.values("--resolve")
	if len(mappings) != 1 {
		return false
	}
	parts := strings.SplitN(mappings[0].Text, ":", 3)
	target := address.Parse(url.Text)[0]
	port := map[string]string{"http": "80", "https": "443"}[target.Scheme]
	return len(parts) == 3 && address.Host(parts[0]) == target.Host && address.IsLoopback(address.Parse(parts[2])[0].Host) &&
		(strings.Contains(url.Text, parts[0]+":"+parts[1]+"/") || parts[1] == port && !strings.Contains(url.Text, parts[0]+":"))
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
		var name, file string
		var inFile bool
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
			inFile = strings.HasPrefix(file, "@") || strings.HasPrefix(file, "<")
			if inFile {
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
	for _, mapping := range a.values("--resolve", "--connect-to") {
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
