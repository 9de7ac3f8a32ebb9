package inline

import "strings"

// A cmdlet is a spec with the names of its parameters, each group separated by spaces.
// Its call has the pipeline's input as the receiver.
type cmdlet struct {
	spec
	positional, named, switches string
}

func resolveAlias(name string) string {
	const aliases = " rm=remove-item del=remove-item erase=remove-item ri=remove-item rd=remove-item rmdir=remove-item" +
		" gc=get-content cat=get-content type=get-content sc=set-content ac=add-content clc=clear-content ni=new-item" +
		" cp=copy-item copy=copy-item cpi=copy-item mv=move-item move=move-item mi=move-item ren=rename-item rni=rename-item" +
		" ls=get-childitem dir=get-childitem gci=get-childitem gi=get-item rvpa=resolve-path sls=select-string tee=tee-object" +
		" cd=set-location chdir=set-location sl=set-location pushd=set-location push-location=set-location pwd=get-location gl=get-location" +
		" iwr=invoke-webrequest curl=invoke-webrequest wget=invoke-webrequest irm=invoke-restmethod iex=invoke-expression icm=invoke-command" +
		" start=start-process saps=start-process sajb=start-job echo=write-output write=write-output kill=stop-process spps=stop-process" +
		" %=foreach-object foreach=foreach-object ?=where-object where=where-object select=select-object sort=sort-object" +
		" measure=measure-object ft=format-table fl=format-list sp=set-itemproperty rp=remove-itemproperty sal=set-alias ipcsv=import-csv "
	if _, rest, ok := strings.Cut(aliases, " "+name+"="); ok {
		name, _, _ = strings.Cut(rest, " ")
	}
	return name
}

func findCmdlet(name string) cmdlet {
	const filters = "filter include exclude "
	switch name {
	case "remove-item":
		return cmdlet{spec{do: (*machine).removeItem}, "path", filters + "stream", "recurse force"}
	case "get-content", "import-csv", "import-clixml", "format-hex":
		return cmdlet{
			spec{do: (*machine).getContent}, "path", filters + "totalcount head first tail last encoding delimiter readcount",
			"raw force wait asbytestream",
		}
	case "select-string":
		return cmdlet{
			spec{do: (*machine).selectString}, "pattern path", filters + "context encoding",
			"simplematch casesensitive quiet list notmatch allmatches raw",
		}
	case "set-content", "clear-content":
		return cmdlet{spec{do: (*machine).setContent}, "path value", "encoding", "force nonewline passthru asbytestream"}
	case "add-content":
		return cmdlet{spec{do: (*machine).setContent, flags: appends}, "path value", "encoding", "force nonewline passthru"}
	case "out-file", "tee-object", "export-csv", "export-clixml":
		return cmdlet{
			spec{do: (*machine).setContent}, "filepath", "path encoding inputobject width variable",
			"append force nonewline noclobber notypeinformation",
		}
	case "new-item":
		return cmdlet{spec{do: (*machine).newItem}, "path", "name itemtype type value target", "force"}
	case "copy-item", "move-item":
		return cmdlet{spec{do: (*machine).transferItem}, "path destination", filters, "recurse force container passthru"}
	case "rename-item":
		return cmdlet{spec{do: (*machine).transferItem}, "path newname", "", "force passthru"}
	case "compress-archive":
		return cmdlet{spec{do: (*machine).compress}, "path destinationpath", "compressionlevel", "force update"}
	case "get-childitem":
		return cmdlet{
			spec{do: (*machine).getItem, with: "children"}, "path filter", filters + "depth attributes",
			"recurse force file directory hidden name",
		}
	case "get-item", "resolve-path", "convert-path":
		return cmdlet{spec{do: (*machine).getItem}, "path", filters, "force"}
	case "join-path":
		return cmdlet{spec{do: (*machine).joinPathCmdlet}, "path childpath", "", "resolve"}
	case "set-location":
		return cmdlet{spec{do: (*machine).setLocation}, "path", "", "passthru"}
	case "get-location":
		return cmdlet{spec: spec{do: (*machine).constant, with: "."}}
	case "invoke-webrequest", "invoke-restmethod":
		return cmdlet{spec{do: (*machine).webRequest}, "uri",
			"method body headers infile outfile form contenttype credential token authentication useragent timeoutsec proxy websession",
			"usebasicparsing skipcertificatecheck usedefaultcredentials passthru"}
	case "start-bitstransfer":
		return cmdlet{spec{do: (*machine).webRequest}, "source destination", "transfertype", "asynchronous"}
	case "resolve-dnsname":
		return cmdlet{spec{do: (*machine).resolveName}, "name type", "server", "dnsonly"}
	case "invoke-sqlcmd":
		return cmdlet{spec{do: (*machine).sql}, "query", "serverinstance database username password connectionstring", ""}
	}
	return findControlCmdlet(name)
}

func findControlCmdlet(name string) cmdlet {
	switch name {
	case "invoke-expression":
		return cmdlet{spec{do: (*machine).invokeExpression}, "command", "", ""}
	case "invoke-command", "start-job", "start-threadjob", "measure-command":
		return cmdlet{spec{do: (*machine).invokeCommand}, "scriptblock", "computername argumentlist credential session name", "asjob"}
	case "start-process":
		return cmdlet{
			spec{do: (*machine).startProcess}, "filepath argumentlist",
			"args workingdirectory verb windowstyle credential redirectstandardoutput", "wait nonewwindow passthru",
		}
	case "set-alias", "new-alias":
		return cmdlet{spec{do: (*machine).setAlias}, "name value", "scope", "force"}
	case "new-object":
		return cmdlet{spec{do: (*machine).newObject}, "typename argumentlist", "comobject property", ""}
	case "foreach-object":
		return cmdlet{spec{do: (*machine).forEachObject}, "process", "begin end parallel membername", ""}
	case "select-object":
		return cmdlet{spec{do: (*machine).selectObject}, "property", "expandproperty first last skip", "unique"}
	case "where-object":
		return cmdlet{spec: spec{do: (*machine).whereObject}}
	case "write-host", "write-error", "write-warning", "write-verbose", "write-information", "out-host":
		return cmdlet{spec: spec{do: (*machine).print}}
	case "write-output":
		return cmdlet{spec{do: (*machine).passOn}, "", "inputobject", "noenumerate"}
	case "sort-object", "format-table", "format-list", "out-string", "get-unique":
		return cmdlet{spec: spec{do: (*machine).passInput}}
	case "convertto-json", "convertfrom-json", "convertto-csv", "convertfrom-csv", "convertto-securestring",
		"convertfrom-securestring", "split-path", "group-object":
		return cmdlet{spec: spec{do: (*machine).convert}}
	case "out-null", "test-path", "measure-object", "get-date", "start-sleep", "get-command", "get-help", "get-member", "get-filehash":
		return cmdlet{spec: spec{do: (*machine).nothing}}
	}
	return cmdlet{}
}
