package inline

import "strings"

func rubyCall(name string) spec {
	if method, ok := strings.CutPrefix(name, "FileUtils."); ok {
		return fileUtils(method)
	}
	for _, table := range [...]func(string) spec{rubyKernel, rubyFile, rubyNetwork, fileUtils} {
		if s := table(name); s.do != nil {
			return s
		}
	}
	return spec{}
}

func rubyKernel(name string) spec {
	switch name {
	case "puts", "print", "p", "pp", "printf", "warn", "abort", "raise":
		return spec{do: (*machine).print}
	case "system", "exec", "spawn", "Process.spawn", "Process.exec", "sh", "PTY.spawn":
		return spec{do: (*machine).spawnWords}
	case "`", "Open3.capture2", "Open3.capture2e", "Open3.capture3", "Open3.popen2", "Open3.popen2e", "Open3.popen3":
		return spec{do: (*machine).spawnWords, flags: captures}
	case "IO.popen":
		return spec{do: (*machine).spawnWords, flags: captures, with: "popen"}
	case "eval", "instance_eval", "class_eval":
		return spec{do: (*machine).evaluate}
	case "send", "__send__":
		return spec{do: (*machine).dispatch}
	case "lambda", "proc", "Proc.new":
		return spec{do: (*machine).identity, with: takesFunction}
	case "sprintf", "format":
		return spec{do: (*machine).printfText}
	case "gets", "readline", "readlines":
		return spec{do: (*machine).stdin}
	case "Base64.decode64", "Base64.strict_decode64", "Base64.urlsafe_decode64":
		return spec{do: (*machine).decode, with: "base64"}
	case "Zlib.inflate", "Zlib.Inflate.inflate", "Zlib.gunzip":
		return spec{do: (*machine).decode, with: "packed"}
	case "JSON.generate", "JSON.pretty_generate", "JSON.dump":
		return spec{do: (*machine).toJSON}
	case "Shellwords.escape", "Shellwords.join":
		return spec{do: (*machine).quoteWords}
	case "Shellwords.split":
		return spec{do: (*machine).splitWords}
	}
	return spec{}
}

func rubyFile(name string) spec {
	switch strings.Replace(name, "IO.", "File.", 1) {
	case "File.read", "File.binread", "File.readlines", "File.foreach", "YAML.load_file", "YAML.safe_load_file",
		"JSON.load_file", "CSV.read", "CSV.foreach":
		return spec{do: (*machine).readFile}
	case "open", "File.open", "File.new", "URI.open", "CSV.open":
		return spec{do: (*machine).open}
	case "File.write", "File.binwrite":
		return spec{do: (*machine).writeFile}
	case "File.truncate":
		return spec{do: (*machine).writeFile, with: "empty"}
	case "File.copy_stream":
		return spec{do: (*machine).pipe, with: "paths"}
	case "File.delete", "File.unlink", "Dir.rmdir", "Dir.delete", "Dir.unlink":
		return spec{do: (*machine).remove, with: "all"}
	case "File.rename":
		return spec{do: (*machine).moveFile}
	case "File.symlink":
		return spec{do: (*machine).link, with: "-s"}
	case "File.chmod":
		return spec{do: (*machine).chmod, with: "mode"}
	case "File.join":
		return spec{do: (*machine).join, with: "plain"}
	case "File.expand_path", "File.absolute_path", "File.realpath":
		return spec{do: (*machine).expandUser}
	case "File.dirname":
		return spec{do: (*machine).dirname}
	case "File.basename":
		return spec{do: (*machine).basename}
	case "Pathname", "Pathname.new", "Pathname.pwd":
		return spec{do: (*machine).newPath}
	case "Dir.home":
		return spec{do: (*machine).homeText}
	case "Dir.pwd", "Dir.getwd":
		return spec{do: (*machine).constant, with: "."}
	case "Dir.tmpdir":
		return spec{do: (*machine).constant, with: "/tmp"}
	case "Dir.mktmpdir":
		return spec{do: (*machine).temporary}
	case "Tempfile.new", "Tempfile.create", "Tempfile.open":
		return spec{do: (*machine).temporary, with: "file"}
	case "Dir.glob":
		return spec{do: (*machine).glob, flags: iterates}
	case "Dir.entries", "Dir.children":
		return spec{do: (*machine).names}
	case "Dir.chdir":
		return spec{do: (*machine).chdir}
	}
	return spec{}
}

func fileUtils(method string) spec {
	switch method {
	case "rm_rf", "rm_r", "rmtree", "remove_dir", "remove_entry", "remove_entry_secure":
		return spec{do: (*machine).remove, flags: recursive}
	case "rm", "rm_f", "remove", "remove_file", "rmdir", "safe_unlink":
		return spec{do: (*machine).remove}
	case "cp", "copy", "copy_file", "install":
		return spec{do: (*machine).copyFile}
	case "cp_r", "copy_entry":
		return spec{do: (*machine).copyFile, flags: recursive}
	case "mv", "move":
		return spec{do: (*machine).moveFile}
	case "ln_s", "ln_sf", "symlink":
		return spec{do: (*machine).link, with: "-s"}
	case "chmod":
		return spec{do: (*machine).chmod, with: "mode"}
	case "chmod_R":
		return spec{do: (*machine).chmod, with: "mode", flags: recursive}
	case "touch":
		return spec{do: (*machine).writeFile, with: "empty", flags: appends}
	case "cd", "chdir":
		return spec{do: (*machine).chdir}
	}
	return spec{}
}

func rubyNetwork(name string) spec {
	switch name {
	case "URI", "URI.parse":
		return spec{do: (*machine).parseURL}
	case "URI.encode_www_form":
		return spec{do: (*machine).urlEncode}
	case "Net.HTTP.new", "Net.HTTP.start":
		return spec{do: (*machine).newClient, with: "https://"}
	case "Net.HTTP.Get.new", "Net.HTTP.Head.new", "Net.HTTP.Post.new", "Net.HTTP.Put.new", "Net.HTTP.Patch.new", "Net.HTTP.Delete.new":
		return spec{do: (*machine).prepare, with: strings.TrimSuffix(strings.TrimPrefix(name, "Net.HTTP."), ".new")}
	case "TCPSocket.new", "TCPSocket.open", "Socket.tcp":
		return spec{do: (*machine).dial}
	case "UDPSocket.new", "Socket.new":
		return spec{do: (*machine).newSocket}
	case "TCPServer.new", "TCPServer.open":
		return spec{do: (*machine).newSocket}
	case "Net.SMTP.start", "Net.SMTP.new":
		return spec{do: (*machine).dial, with: "25"}
	case "Net.FTP.open", "Net.FTP.new":
		return spec{do: (*machine).dial, with: "21"}
	case "Resolv.getaddress", "Resolv.getaddresses", "IPSocket.getaddress", "Socket.gethostbyname", "Socket.getaddrinfo",
		"Addrinfo.getaddrinfo":
		return spec{do: (*machine).lookUp}
	}
	for _, client := range [...]string{"Net.HTTP.", "HTTParty.", "Faraday.", "RestClient.", "HTTP."} {
		if method, ok := strings.CutPrefix(name, client); ok {
			return clientMethod(method)
		}
	}
	return spec{}
}
