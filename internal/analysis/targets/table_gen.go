// Code generated from targets.toml by go generate. DO NOT EDIT.

package targets

func toolNamed(program string) *tool {
	switch program {
	case "kubectl", "oc":
		return &known.Tools[0]
	case "helm":
		return &known.Tools[1]
	case "helmfile":
		return &known.Tools[2]
	case "skaffold":
		return &known.Tools[3]
	case "flux", "istioctl", "linkerd", "kapp", "tilt", "devspace", "velero", "kn":
		return &known.Tools[4]
	case "kubectx":
		return &known.Tools[5]
	case "kubens":
		return &known.Tools[6]
	case "kind":
		return &known.Tools[7]
	case "k3d":
		return &known.Tools[8]
	case "argocd":
		return &known.Tools[9]
	case "aws":
		return &known.Tools[10]
	case "serverless", "sls", "sst", "sam", "eksctl", "eb", "chalice", "zappa":
		return &known.Tools[11]
	case "gcloud":
		return &known.Tools[12]
	case "gsutil", "bq":
		return &known.Tools[13]
	case "az":
		return &known.Tools[14]
	case "terraform", "tofu", "terragrunt":
		return &known.Tools[15]
	case "pulumi":
		return &known.Tools[16]
	case "cdk", "aws-cdk", "cdktf":
		return &known.Tools[17]
	case "ansible-playbook":
		return &known.Tools[18]
	case "ansible":
		return &known.Tools[19]
	case "psql", "pgcli", "usql", "pg_dump", "pg_restore", "createdb", "dropdb", "createuser", "dropuser", "vacuumdb", "reindexdb":
		return &known.Tools[20]
	case "mysql", "mariadb", "mycli", "mysqldump", "mysqladmin":
		return &known.Tools[21]
	case "mongosh", "mongo", "mongorestore", "mongoimport":
		return &known.Tools[22]
	case "redis-cli", "valkey-cli", "sqlcmd", "invoke-sqlcmd", "clickhouse-client", "clickhouse", "cqlsh", "snowsql", "sqlplus":
		return &known.Tools[23]
	case "prisma":
		return &known.Tools[24]
	case "drizzle-kit":
		return &known.Tools[25]
	case "knex", "sequelize", "sequelize-cli":
		return &known.Tools[26]
	case "rails", "rake":
		return &known.Tools[27]
	case "manage.py", "django-admin", "django", "flask":
		return &known.Tools[28]
	case "console":
		return &known.Tools[29]
	case "artisan":
		return &known.Tools[30]
	case "alembic":
		return &known.Tools[31]
	case "flyway", "liquibase":
		return &known.Tools[32]
	case "migrate", "goose", "dbmate", "atlas", "sqlx", "diesel", "typeorm", "mikro-orm", "node-pg-migrate", "mix", "sea-orm-cli":
		return &known.Tools[33]
	case "pytest", "py.test", "unittest", "tox", "nox", "jest", "vitest", "mocha", "ava", "rspec", "cucumber", "phpunit", "pest":
		return &known.Tools[34]
	case "playwright", "cypress", "cargo", "deno":
		return &known.Tools[35]
	case "go", "dotnet", "mvn", "mvnw", "gradle", "gradlew", "sbt", "gotestsum":
		return &known.Tools[36]
	case "npm", "pnpm", "yarn", "make", "just", "task", "composer", "turbo", "nx":
		return &known.Tools[37]
	case "python", "python3", "ruby", "php":
		return &known.Tools[38]
	case "node", "tsx", "ts-node":
		return &known.Tools[39]
	case "bun":
		return &known.Tools[40]
	case "dotenv", "dotenvx", "godotenv":
		return &known.Tools[41]
	case "env-cmd":
		return &known.Tools[42]
	case "pipenv":
		return &known.Tools[43]
	case "uv", "op":
		return &known.Tools[44]
	case "direnv":
		return &known.Tools[45]
	case "doppler", "infisical":
		return &known.Tools[46]
	case "aws-vault", "chamber", "kubie":
		return &known.Tools[47]
	case "vercel", "vc":
		return &known.Tools[48]
	case "netlify", "ntl", "netlify-cli":
		return &known.Tools[49]
	case "fly", "flyctl":
		return &known.Tools[50]
	case "firebase":
		return &known.Tools[51]
	case "wrangler":
		return &known.Tools[52]
	case "railway":
		return &known.Tools[53]
	case "supabase":
		return &known.Tools[54]
	case "heroku":
		return &known.Tools[55]
	case "git push":
		return &known.Tools[56]
	case "convex":
		return &known.Tools[57]
	case "func":
		return &known.Tools[58]
	case "*":
		return &known.Tools[59]
	case "kamal", "cap":
		return &known.Tools[60]
	case "gh":
		return &known.Tools[61]
	case "ssh", "mosh", "autossh", "sftp", "scp", "rsync":
		return &known.Tools[62]
	case "docker", "podman", "nerdctl":
		return &known.Tools[63]
	}
	return nil
}

var known = table{Reads: []string{"--help", "-help", "help", "--version !--version=*", "--dry-run !--dry-run=none", "--dryrun"}, Deleting: []string{"delete", "del", "rm", "rmi", "rb", "remove", "destroy", "drop", "dropdb", "dropuser", "purge", "prune", "terminate", "uninstall", "un", "unset", "down", "drain", "wipe", "erase", "truncate", "flush", "flushall", "flushdb", "reset", "fresh", "clean", "deregister", "downgrade", "rollback", "undo"}, Runtimes: []string{"node", "nodejs", "bun", "deno", "npm", "npx", "pnpm", "yarn", "electron", "python", "pythonw", "pypy", "uv", "ruby", "perl", "php", "java", "javaw", "dotnet", "mono", "beam", "beam.smp", "erl", "dart", "go", "julia", "r", "lua", "sh", "bash", "zsh", "fish", "pwsh", "powershell", "tmux", "screen", "ssh", "sshd", "claude", "codex", "gemini", "copilot", "code", "cursor", "chrome", "google chrome", "firefox", "safari", "terminal", "iterm"}, Unsettling: []string{"{doctl,eksctl,linode-cli,civo,scw,oci,kops,talosctl,omnictl,rancher,ibmcloud,exo} ** *{kubeconfig,kubecfg,config}*", "{tsh,oc,kubelogin} ** login", "vcluster {create,connect}", "kubie {ctx,ns}", "kubectx -", "kubectl config * --{cluster,server}", "kubectl config {rename-context,set,unset}", "{vercel,vc,dotenv-vault,netlify} ** {pull,env:pull}", "{ssh,autossh} -L", "{kubectl,oc} port-forward", "{fly,flyctl,tsh} proxy", "{cloud-sql-proxy,cloud_sql_proxy,socat}", "aws ssm start-session"}, Remote: remote{Reads: []string{"{uptime,free,top,htop,vmstat,iostat,mpstat,sar,w,who,last,nproc,lscpu,lsblk,lsmod,lspci,findmnt,lsb_release,nvidia-smi,dmesg}", "{ss,netstat,pgrep,pidof,pstree,getent,groups,locale,cal,whereis,locate,zless,true,false,expr,bc,numfmt,tput,clear,pg_isready}", "journalctl !--vacuum-* !--rotate", "{nginx,httpd,apachectl,sshd,haproxy} -{t,T,v,V,c} !-s", "crontab -l", "{iptables,ip6tables} -{L,S}", "ip !--force {a,addr,address,r,route,l,link}", "{dpkg,rpm} -{l,L,s,q*}", "{hostnamectl,timedatectl,mount,ifconfig,sysctl} !-w", "* {status,list,ls,list-*,show,logs,log,info,describe,get,cat,version,check,ping,ps,top,stats,is-*,certificates,configtest,validate}", "* {jlist,monit,policy,search,freeze,report,health,inspect}", "* * {status,list,ls,show}", "* {list,status}_*", "* --{list,describe,status}", "* -{v,V} !-{v,V}=*"}, Changes: []string{"git {pull,checkout,switch,reset,merge,rebase,clean,restore,revert,cherry-pick,apply,am,stash,commit,clone}", "{kill,pkill,killall}", "{npm,pnpm,yarn,bun} {install,i,ci,add,remove,rm,uninstall,update,upgrade}", "ip * {add,del,delete,set,flush,replace}", "hostnamectl set-*", "timedatectl set-*", "{mount,ifconfig} * *"}}, Tools: []tool{
	{Programs: []string{"kubectl", "oc"}, Places: []string{"kubernetes", "kubernetes switches"}, Changes: []string{"*"}, Reads: []string{"{get,describe,logs,top,explain,diff,events,wait,version,config,cluster-info,api-resources,api-versions,kustomize,completion,plugin}", "{exec,attach,cp,port-forward,proxy,options,convert,krew,ctx,ns,tree,neat,whoami,status,project,projects,login,logout,rsh}", "auth {can-i,whoami}", "rollout {status,history}", "apply view-last-applied", "argo rollouts {get,list,status}", "--local"}, Wider: []string{"--all-namespaces", "--filename", "--kustomize", "{drain,cordon,uncordon,taint,certificate}", "* {node,nodes,no,pv,persistentvolume,persistentvolumes,crd,crds,sc}", "* {node,nodes,pv,persistentvolume,crd,ns,namespace}/*", "* *,*", "* {cluster,customresource,storageclass,priorityclass,ingressclass,mutating,validating,apiservice}*"}, Lends: []string{"{exec,cp,run,debug}"}, Survey: "plain"},
	{Programs: []string{"helm"}, Places: []string{"helm", "kubernetes"}, Changes: []string{"{install,upgrade,uninstall,delete,del,un,rollback,test}", "secrets {install,upgrade}"}, Engine: "kubectl"},
	{Programs: []string{"helmfile"}, Places: []string{"helm", "own context", "kubernetes"}, Changes: []string{"{apply,sync,destroy,delete}"}, Wider: []string{""}, Engine: "kubectl"},
	{Programs: []string{"skaffold"}, Places: []string{"own context", "kubernetes"}, Changes: []string{"{run,dev,debug,deploy,apply,delete}"}, Wider: []string{""}, Engine: "kubectl"},
	{Programs: []string{"flux", "istioctl", "linkerd", "kapp", "tilt", "devspace", "velero", "kn"}, Places: []string{"kubernetes"}, Changes: []string{"{bootstrap,create,delete,install,uninstall,upgrade,reconcile,resume,suspend,run,dev,deploy,apply,up,down,ci,purge}", "{backup,restore,schedule,service} {create,update,delete}"}, Reads: []string{"--export"}, Wider: []string{""}, Engine: "kubectl"},
	{Programs: []string{"kubectx"}, Places: []string{"kubectx"}},
	{Programs: []string{"kubens"}, Places: []string{"kubernetes", "kubens"}},
	{Programs: []string{"kind"}, Places: []string{"kind"}},
	{Programs: []string{"k3d"}, Places: []string{"k3d"}},
	{Programs: []string{"argocd"}, Places: []string{"argocd"}, Changes: []string{"{app,appset,proj,cluster,repo} {create,add,sync,set,unset,patch,patch-resource,rollback,delete,delete-resource,rm,terminate-op}"}},
	{Programs: []string{"aws"}, Places: []string{"aws", "aws resources"}, Changes: []string{"* *"}, Reads: []string{"* {describe,list,get,head,batch-get,batch-describe,search,lookup,filter,validate,estimate,simulate,select,preview,check,batch-check}{,-*}", "* test-{dns-answer,event-pattern,metric-filter}", "kms sign", "* {scan,query,wait,tail,ls,presign,help,package,discover-*,download-*,generate-*,decrypt,encrypt,verify,transact-get-items}", "{configure,sso,sts,history,login,logout,pricing,ce}", "eks update-kubeconfig", "logs {start-query,stop-query,start-live-tail}", "cloudformation {detect-*,create-change-set}", "cloudformation deploy --no-execute-changeset", "codeartifact login", "cognito-idp admin-{get,list}-*", "--generate-cli-skeleton"}, Survey: "plain"},
	{Programs: []string{"serverless", "sls", "sst", "sam", "eksctl", "eb", "chalice", "zappa"}, Places: []string{"aws", "stage"}, Changes: []string{"{deploy,remove,delete,rollback,sync,create,update,upgrade,scale,drain,terminate,setenv,undeploy}", "secret {set,remove,load}"}, Reads: []string{"deploy list", "--no-execute-changeset"}},
	{Programs: []string{"gcloud"}, Places: []string{"gcloud"}, Changes: []string{"* *"}, Reads: []string{"** {list,list-*,describe,get,get-*,read,tail,ls,cat,du,hash,search,search-*,print-*,access,wait,log,browse,lint,test-iam-permissions}", "{auth,config,components,info,init,topic,help,emulators,meta}", "{alpha,beta} {auth,config,emulators}", "** {ssh,proxy,start-iap-tunnel}"}, Live: []string{"app deploy !--no-promote"}, Certain: []string{"* ** {create,deploy,update,update-*,delete,patch,start,stop,restart,reset,resize,execute,call,set-*,add-*,remove-*} *"}, Lends: []string{"** ssh"}, Survey: "plain"},
	{Programs: []string{"gsutil", "bq"}, Places: []string{"gcloud"}, Changes: []string{"{cp,mv,rm,rb,mb,rsync,setmeta,compose,rewrite,load,mk,update,insert,truncate,add-iam-policy-binding}", "* {set,ch}"}, Engine: "gcloud"},
	{Programs: []string{"az"}, Places: []string{"azure"}, Changes: []string{"* *"}, Reads: []string{"** {list,list-*,show,show-*,get,get-*,exists,check-*,download,download-*,export,query,tail,wait,validate,what-if,browse,logs,login,url}", "{account,config,configure,cloud,extension,bicep,find,login,logout}", "--what-if", "deployment -w", "rest !-{m,-method}={put,post,patch,delete,PUT,POST,PATCH,DELETE}"}, Survey: "plain"},
	{Programs: []string{"terraform", "tofu", "terragrunt"}, Places: []string{"terraform", "aws"}, Folder: []string{"-chdir --chdir --working-dir --terragrunt-working-dir"}, Changes: []string{"{apply,destroy,import,taint,untaint,test,refresh,force-unlock,apply-all,destroy-all}", "state {mv,rm,push,replace-provider}", "workspace {new,delete}", "{run-all,run,stack} ** {apply,destroy}"}, Survey: "plain"},
	{Programs: []string{"pulumi"}, Places: []string{"pulumi", "aws"}, Folder: []string{"-C --cwd"}, Changes: []string{"{up,update,destroy,down,dn,import,refresh,cancel,watch}", "stack {init,rm,import,rename}", "state *"}, Reads: []string{"--preview-only"}, Survey: "plain"},
	{Programs: []string{"cdk", "aws-cdk", "cdktf"}, Places: []string{"aws", "cdk"}, Changes: []string{"{deploy,destroy,bootstrap,rollback,import,watch,gc}"}, Reads: []string{"--no-execute", "--show-template", "--method=prepare-change-set"}},
	{Programs: []string{"ansible-playbook"}, Places: []string{"ansible"}, Changes: []string{"*"}, Reads: []string{"-C", "--check", "--syntax-check", "--list-*"}},
	{Programs: []string{"ansible"}, Places: []string{"ansible"}, Changes: []string{"-m"}, Reads: []string{"-C", "--check", "--list-hosts", "-m={ping,setup,debug,stat,shell,command,raw}"}, Lends: []string{""}},
	{Programs: []string{"psql", "pgcli", "usql", "pg_dump", "pg_restore", "createdb", "dropdb", "createuser", "dropuser", "vacuumdb", "reindexdb"}, Places: []string{"postgres", "database server"}, Changes: []string{""}, Engine: "postgres", Local: true, Survey: "plain"},
	{Programs: []string{"mysql", "mariadb", "mycli", "mysqldump", "mysqladmin"}, Places: []string{"mysql files", "mysql", "database server"}, Changes: []string{"** {create,drop,shutdown,kill,password,flush-*,reload,refresh}"}, Local: true},
	{Programs: []string{"mongosh", "mongo", "mongorestore", "mongoimport"}, Places: []string{"other databases", "database server"}, Changes: []string{""}, Reads: []string{"--dryRun"}, Wider: []string{"--nsInclude", "--archive !--database", "--dir !--database"}, Engine: "mongodb", Local: true},
	{Programs: []string{"redis-cli", "valkey-cli", "sqlcmd", "invoke-sqlcmd", "clickhouse-client", "clickhouse", "cqlsh", "snowsql", "sqlplus"}, Places: []string{"other databases", "database server"}, Local: true},
	{Programs: []string{"prisma"}, Places: []string{"prisma", "application", "database server"}, Changes: []string{"db {push,seed,execute}", "migrate {dev,deploy,reset,resolve}"}, Dotenv: []string{"=.env", "=./prisma/.env"}, Local: true, Survey: "plain"},
	{Programs: []string{"drizzle-kit"}, Places: []string{"drizzle", "application", "database server"}, Changes: []string{"{push,push:*,migrate}"}, Dotenv: []string{"=.env", "=.env.local"}, Local: true},
	{Programs: []string{"knex", "sequelize", "sequelize-cli"}, Places: []string{"knex", "application", "database server"}, Folder: []string{"--cwd"}, Changes: []string{"migrate:{latest,to,before,up,down,rollback,unlock}", "seed:run", "db:*"}, Reads: []string{"db:migrate:status"}, Dotenv: []string{"=.env"}, Local: true},
	{Programs: []string{"rails", "rake"}, Places: []string{"rails", "database server"}, Changes: []string{"** {db:*,data:*,runner,r,console,c,dbconsole,db,test,test:*,t,spec}", "*:*"}, Reads: []string{"{assets,credentials,secrets,log,tmp,time,yarn,app,zeitwerk,importmap,javascript,css,tailwindcss,webpacker}:*", "db:{migrate:status,version,schema:dump,structure:dump,schema:cache:*}", "--sandbox"}, Wider: []string{"** db:*:all"}, Certain: []string{"** db:{migrate,migrate:{up,down,redo,reset},rollback,seed,prepare,setup,drop,create,reset,schema:load}"}, Dotenv: []string{"=.env.{environment}.local", "=.env.local{no test?}", "=.env.{environment}", "=.env"}, Local: true, Survey: "plain"},
	{Programs: []string{"manage.py", "django-admin", "django", "flask"}, Places: []string{"django", "application", "database server"}, Changes: []string{"*"}, Reads: []string{"{check,showmigrations,sqlmigrate,sqlflush,sqlsequencereset,makemigrations,squashmigrations,inspectdb,dumpdata,diffsettings,version}", "{runserver,runserver_plus,run,routes,startapp,startproject,collectstatic,findstatic,makemessages,compilemessages,show_urls,spectacular}", "migrate --{plan,check}", "db {current,history,heads,show,branches,init,migrate,revision,merge,check}"}, Dotenv: []string{"=.env", "=.flaskenv"}, Local: true},
	{Programs: []string{"console"}, Places: []string{"laravel", "application", "database server"}, Changes: []string{"doctrine:{migrations:{migrate,execute},schema:{update,drop,create},database:*,fixtures:load}", "app:*"}, Reads: []string{"--dump-sql !--force"}, Wider: []string{""}, Dotenv: []string{"=.env.{file}.local", "=.env.{file}", "=.env.local{chosen?}", "=.env{chosen?}"}},
	{Programs: []string{"artisan"}, Places: []string{"laravel", "application", "database server"}, Changes: []string{"{migrate,migrate:*,db:seed,db:wipe,db,tinker,test,down,up,model:prune,cache:clear,schedule:run,app:*}", "queue:{clear,flush,forget,retry,work,prune-*}"}, Reads: []string{"migrate:status", "--pretend"}, Dotenv: []string{"=./phpunit.xml{in test?}", "=.env.{file}", "=.env{chosen?}"}, Local: true},
	{Programs: []string{"alembic"}, Places: []string{"application", "alembic", "database server"}, Changes: []string{"{upgrade,downgrade,stamp}"}, Reads: []string{"--sql"}, Dotenv: []string{"=.env"}, Local: true},
	{Programs: []string{"flyway", "liquibase"}, Places: []string{"migrators", "database server"}, Changes: []string{"** {migrate,clean,undo,baseline,repair,update,update-count,update-to-tag,rollback,rollback-count,drop{-a,A}ll,changelog{-s,S}ync}"}, Local: true},
	{Programs: []string{"migrate", "goose", "dbmate", "atlas", "sqlx", "diesel", "typeorm", "mikro-orm", "node-pg-migrate", "mix", "sea-orm-cli"}, Places: []string{"migrators", "application", "database server"}, Changes: []string{"** {up,up-*,down,down-*,redo,reset,drop,force,goto,rollback,revert,apply,setup,fresh}", "{migration,migrate} run", "migrate !-*", "{migration:{run,revert,up,down,fresh},schema:{sync,drop,update,fresh},ecto.{migrate,rollback,drop,reset,setup,load},test}"}, Reads: []string{"migrate {status,diff,new,add,info,hash,lint,validate,generate,init}"}, Dotenv: []string{"=.env"}, Local: true},
	{Programs: []string{"pytest", "py.test", "unittest", "tox", "nox", "jest", "vitest", "mocha", "ava", "rspec", "cucumber", "phpunit", "pest"}, Places: []string{"tests"}, Changes: []string{""}, Reads: []string{"--{collect-only,co,fixtures,listTests,showConfig,list-tests}", "{list,init}"}, Dotenv: []string{"=./phpunit.xml", "=.env.test.local", "=.env.test", "=.env.testing", "=.env"}, Fallback: true},
	{Programs: []string{"playwright", "cypress", "cargo", "deno"}, Places: []string{"tests"}, Changes: []string{"{test,t,nextest}", "run --{spec,browser,e2e,headless}"}, Reads: []string{"--{list,no-run}"}, Dotenv: []string{"=.env.test.local", "=.env.test", "=.env"}, Fallback: true},
	{Programs: []string{"go", "dotnet", "mvn", "mvnw", "gradle", "gradlew", "sbt", "gotestsum"}, Places: []string{"tests"}, Changes: []string{"** {test,verify,integrationTest,flyway:migrate,flywayMigrate,liquibase:update}", "ef database {update,drop}", "run *{migrat,seed,backfill}*"}, Fallback: true},
	{Programs: []string{"npm", "pnpm", "yarn", "make", "just", "task", "composer", "turbo", "nx"}, Places: []string{"task", "tests"}, Changes: []string{"{test,t,e2e,test[-_:]*,*{migrat,seed,backfill}*,db[-_:]*,deploy,deploy[-_:]*}", "{run,run-script} {test,e2e,test[-_:]*,*{migrat,seed,backfill}*,db[-_:]*,deploy,deploy[-_:]*}"}, Reads: []string{"** *{generate,status,studio,check,lint,types,pull,dump,make,new,create,diff,plan}*", "-n", "--just-print"}, Dotenv: []string{"=.env.{testing}.local", "=.env.{testing}", "=.env"}, Fallback: true},
	{Programs: []string{"python", "python3", "ruby", "php"}, Places: []string{"application"}, Changes: []string{"*{migrat,seed,backfill,truncate,wipe,purge,reset[-_]db,db[-_]reset}*.{py,rb,php}"}, Dotenv: []string{"=.env"}, Fallback: true},
	{Programs: []string{"node", "tsx", "ts-node"}, Places: []string{"task", "tests"}, Changes: []string{"--test", "*{migrat,seed,backfill,truncate,wipe,purge,reset[-_]db,db[-_]reset}*.{js,mjs,cjs,ts,mts}"}, Dotenv: []string{"--env-file --env-file-if-exists", "=.env.{testing}.local", "=.env.{testing}", "=.env"}, Fallback: true},
	{Programs: []string{"bun"}, Places: []string{"task", "bun", "tests"}, Changes: []string{"{test,e2e,test[-_:]*,*{migrat,seed,backfill}*,db[-_:]*,deploy,deploy[-_:]*}", "run {test,e2e,test[-_:]*,*{migrat,seed,backfill}*,db[-_:]*,deploy,deploy[-_:]*}"}, Reads: []string{"** *{generate,status,studio,check,lint,types,pull,dump,make,new,create,diff,plan}*"}, Dotenv: []string{"--env-file", "=.env.{mode}.local", "=.env.local{no test?}", "=.env.{mode}", "=.env"}, Loads: "named", Fallback: true},
	{Programs: []string{"dotenv", "dotenvx", "godotenv"}, Places: []string{"cascade"}, Dotenv: []string{"-e -f --file --env-file", "=./.env.{cascade}.local", "=./.env.local{cascade?}", "=./.env.{cascade}", "=./.env"}, Loads: "wholly", Overrides: []string{"-o", "--override", "--overload"}},
	{Programs: []string{"env-cmd"}, Places: []string{"secrets"}, Lends: []string{"--environments"}, Dotenv: []string{"--file", "=./.env"}, Loads: "wholly", Overrides: []string{"!--no-override"}},
	{Programs: []string{"pipenv"}, Dotenv: []string{"=.env"}, Loads: "wholly", Overrides: []string{""}},
	{Programs: []string{"uv", "op"}, Dotenv: []string{"--env-file"}, Loads: "named"},
	{Programs: []string{"direnv"}, Dotenv: []string{"=.env", "=.envrc"}, Loads: "partly", Overrides: []string{""}},
	{Programs: []string{"doppler", "infisical"}, Places: []string{"secrets", "secret stores"}, Changes: []string{"secrets {set,delete,upload}"}, Lends: []string{"run"}},
	{Programs: []string{"aws-vault", "chamber", "kubie"}, Places: []string{"profile"}, Lends: []string{"exec"}},
	{Programs: []string{"vercel", "vc"}, Places: []string{"vercel"}, Folder: []string{"--cwd"}, Changes: []string{""}, Reads: []string{"{build,dev,ls,list,logs,inspect,pull,link,login,logout,whoami,init,switch,teams,telemetry,bisect,open,curl,metrics,activity,usage,httpstat}", "* {ls,list,inspect,pull,status,run}", "--skip-domain", "--dry"}, Live: []string{"{promote,rollback}", "alias {set,rm}", "rolling-release {start,approve,complete,abort}"}, Lends: []string{"env run"}, Survey: "plain"},
	{Programs: []string{"netlify", "ntl", "netlify-cli"}, Places: []string{"netlify"}, Changes: []string{"deploy", "env:{set,unset,import,clone}", "env:migrate", "blobs:{set,delete}", "sites:delete", "api {restore,delete,update,rollback}*"}, Live: []string{"deploy --trigger", "env:{set,unset} !--context !-c", "api {restoreSiteDeploy,rollbackSiteDeploy}"}},
	{Programs: []string{"fly", "flyctl"}, Places: []string{"fly"}, Changes: []string{"{deploy,launch,destroy}", "scale {count,vm,memory}", "* {set,unset,import,deploy,create,add,remove,destroy,delete,restart,stop,start,update,run,clone,kill,extend,attach,detach,failover,release}"}, Reads: []string{"--build-only", "launch --no-deploy", "{auth,config,tokens,agent,wireguard}"}, Live: []string{"{deploy,secrets,scale,ssh}", "{apps,app,machine,machines,m} {restart,stop,update,kill}"}, Lends: []string{"ssh"}, Survey: "live"},
	{Programs: []string{"firebase"}, Places: []string{"firebase"}, Changes: []string{"deploy", "*:{set,unset,update,push,remove,delete,destroy,import,disable,clone,rollback,install,uninstall,migrate}", "*:{create,restore,prune,release,execute,grant,configure,bulkdelete}"}, Reads: []string{"hosting:channel:*"}, Live: []string{"deploy", "hosting:clone * *:live", "apphosting:rollouts:create"}, Survey: "live"},
	{Programs: []string{"wrangler"}, Places: []string{"wrangler"}, Folder: []string{"--cwd"}, Changes: []string{"{deploy,publish,rollback,delete}", "** {deploy,publish,put,bulk,delete,restore,purge}", "d1 {execute,migrations} --remote"}, Reads: []string{"--local", "--preview", "d1 migrations {list,create}", "{kv,r2} {key,object,bulk} !--remote"}, Live: []string{"{deploy,publish,rollback}", "{versions,triggers} deploy", "secret {put,bulk,delete}", "pages {deploy,publish} !--branch !--branch=*", "pages {deploy,publish} --branch={main,master}", "d1 {execute,migrations} --remote"}, Survey: "live"},
	{Programs: []string{"railway"}, Places: []string{"railway"}, Changes: []string{"{up,deploy,redeploy,restart,down,delete,add,scale}", "{variables,variable} --set", "* {set,delete,add,detach}"}, Live: []string{"{up,redeploy,restart,variables,variable}"}, Lends: []string{"{run,ssh}"}, Survey: "live"},
	{Programs: []string{"supabase"}, Places: []string{"supabase", "database server"}, Folder: []string{"--workdir"}, Changes: []string{"{db,config} push", "{db,migration,seed} {reset,up,down,buckets,query} --{linked,db-url}", "migration repair", "functions {deploy,delete}", "secrets {set,unset}", "storage {cp,mv,rm}", "projects delete"}, Reads: []string{"--local"}, Live: []string{"{db,config} push !--db-url", "{db,migration} {reset,up,down} --linked", "functions deploy"}, Fallback: true, Survey: "live"},
	{Programs: []string{"heroku"}, Places: []string{"heroku"}, Changes: []string{"{restart,rollback,scale,destroy,stop,kill,rake,console,resize,rename}", "maintenance:{on,off}", "pg:{copy,push,killall,backups:restore,upgrade:run}", "*:{delete,update,kill,rotate,revoke,unfollow,unschedule,downgrade,rm}", "*:{set,unset,edit,add,remove,create,destroy,rename,transfer,upgrade,attach,detach,clear,scale,resize,restart,stop,rollback,promote,release,reset,enable,disable}"}, Reads: []string{"{plugins,keys,git,auth}:*"}, Live: []string{"container:release", "{rollback,releases:rollback,pipelines:promote,restart,scale,run,rake,console}", "{config,ps,pg,maintenance,run}:*"}, Lends: []string{"{run,run:detached}"}},
	{Programs: []string{"git push"}, Places: []string{"git remote"}, Changes: []string{""}, Live: []string{"when:deploys"}},
	{Programs: []string{"convex"}, Places: []string{"any"}, Changes: []string{"{deploy,import,run}", "env {set,remove}"}, Live: []string{"deploy !--preview-*"}},
	{Programs: []string{"func"}, Places: []string{"azure"}, Changes: []string{"azure * publish"}},
	{Programs: []string{"*"}, Places: []string{"any"}, Changes: []string{"** {deploy,publish,push,apply,migrate,update,upgrade,promote,create,delete,destroy,set,restart,rollback,sync,import,seed}"}, Fallback: true},
	{Programs: []string{"kamal", "cap"}, Places: []string{"deployers"}, Changes: []string{"{deploy,redeploy,rollback,setup,remove}", "* {deploy,deploy:rollback,boot,reboot,restart,stop,remove}"}, Live: []string{"{deploy,redeploy,rollback}"}},
	{Programs: []string{"gh"}, Places: []string{"github"}, Changes: []string{"{secret,variable} {set,delete,remove}", "workflow run", "repo {create,delete}"}, Fallback: true},
	{Programs: []string{"ssh", "mosh", "autossh", "sftp", "scp", "rsync"}, Places: []string{"ssh"}, Lends: []string{""}},
	{Programs: []string{"docker", "podman", "nerdctl"}, Places: []string{"docker"}, Changes: []string{"{run,create,start,stop,restart,kill,rm,rmi,pause,unpause,update,rename}", "{container,compose,volume,network,service,stack,system,image,secret,config,swarm,node} {run,create,start,stop,restart,kill,rm,remove,prune,pause,update,up,down,deploy,scale,rollback,leave}"}, Lends: []string{"{exec,cp,run}", "{container,compose} {exec,cp,run}"}, Local: true, Survey: "plain"}}, Places: []place{
	{Name: "kubernetes", Names: []lookup{
		{Kind: "config", From: []string{"--kubeconfig", "$KUBECONFIG", "=~/.kube/config"}, Hidden: true},
		{Kind: "context", From: []string{"--context --kube-context", "switched:context {config}", "yaml:{config}#current-context"}, All: []string{"yaml:{config}#contexts/*/name"}},
		{Kind: "cluster", From: []string{"--cluster", "yaml:{config}#contexts/name={context}/context/cluster"}},
		{Kind: "host", From: []string{"--server --kube-apiserver", "yaml:{config}#clusters/name={cluster}/cluster/server"}},
		{Kind: "manifest", Level: "item", From: []string{"--filename"}, Only: []string{"{apply,create,replace,delete,patch}"}, Every: true, Hidden: true},
		{Kind: "namespace", Level: "section", From: []string{"{create,delete,label,annotate,patch,edit} {namespace,namespaces,ns} @...", "-n --namespace", "code:{manifest}#namespace", "switched:namespace {context}", "yaml:{config}#contexts/name={context}/context/namespace"}, Creates: []string{"create {namespace,ns}"}},
		{Kind: "release", Level: "section", From: []string{"{uninstall,un,del} @...", "{install,upgrade,rollback} @"}, Only: []string{"{install,upgrade,uninstall,rollback,un,del}"}, Creates: []string{"install !--replace"}},
		{Kind: "type", Level: "item", From: []string{"{create,delete} @"}, Hidden: true},
		{Kind: "object", Level: "item", From: []string{"create {secret,service,svc} * @", "create * @", "delete * @..."}, Creates: []string{"create"}}}, Scratch: []scratch{scratch{Kind: "context", Names: []string{"kind-*", "k3d-*"}}, scratch{Kind: "context", Names: []string{"minikube", "minikube-*"}, Hosts: []string{"192.168.*", "172.{1[6-9],2?,3[01]}.*"}}}},
	{Name: "helm", Names: []lookup{
		{Kind: "context", From: []string{"--kube-context", "$HELM_KUBECONTEXT"}},
		{Kind: "host", From: []string{"--kube-apiserver", "$HELM_KUBEAPISERVER"}},
		{Kind: "namespace", Level: "section", From: []string{"-n --namespace", "$HELM_NAMESPACE"}},
		{Kind: "environment", From: []string{"-e --environment", "$HELMFILE_ENVIRONMENT"}, Not: []string{"default"}}}},
	{Name: "kubernetes switches", Names: []lookup{
		{Kind: "config", From: []string{"--kubeconfig", "$KUBECONFIG", "=~/.kube/config"}, Hidden: true},
		{Kind: "to", Sets: "context {config}", From: []string{"config {use-context,use} @", "config set current-context @", "ctx @"}},
		{Kind: "to", Sets: "namespace {context}", From: []string{"--namespace", "{ns,project} @"}, Only: []string{"config set-context", "ns", "project"}}}},
	{Name: "own context", Names: []lookup{
		{Kind: "settings", From: []string{"-f --file --filename", "=./helmfile.yaml:./helmfile.yaml.gotmpl:./skaffold.yaml"}, Hidden: true},
		{Kind: "context", From: []string{"--context --kube-context", "$SKAFFOLD_KUBE_CONTEXT", "code:{settings}#kubeContext"}}}},
	{Name: "kubectx", Names: []lookup{
		{Kind: "config", From: []string{"$KUBECONFIG", "=~/.kube/config"}, Hidden: true},
		{Kind: "to", Sets: "context {config}", From: []string{"@"}, Only: []string{"!-d"}}}},
	{Name: "kubens", Names: []lookup{
		{Kind: "to", Sets: "namespace {context}", From: []string{"@"}}}},
	{Name: "kind", Names: []lookup{
		{Kind: "config", From: []string{"--kubeconfig", "$KUBECONFIG", "=~/.kube/config"}, Hidden: true},
		{Kind: "new", From: []string{"-n --name", "=kind"}, Only: []string{"create cluster", "export kubeconfig"}, Hidden: true},
		{Kind: "to", Sets: "context {config}", From: []string{"=kind-{new}"}}}},
	{Name: "k3d", Names: []lookup{
		{Kind: "config", From: []string{"$KUBECONFIG", "=~/.kube/config"}, Hidden: true},
		{Kind: "new", From: []string{"cluster create @", "=k3s-default"}, Only: []string{"cluster create !--kubeconfig-*=false"}, Hidden: true},
		{Kind: "to", Sets: "context {config}", From: []string{"=k3d-{new}"}}}},
	{Name: "argocd", Names: []lookup{
		{Kind: "context", From: []string{"--argocd-context", "yaml:~/.argocd/config:~/.config/argocd/config#current-context"}},
		{Kind: "host", From: []string{"--server", "$ARGOCD_SERVER"}},
		{Kind: "app", Level: "thing", From: []string{"app * @..."}}}},
	{Name: "aws", Names: []lookup{
		{Kind: "aws-config", From: []string{"$AWS_CONFIG_FILE", "=~/.aws/config"}, Hidden: true},
		{Kind: "profile", From: []string{"--profile --aws-profile", "$AWS_PROFILE $AWS_DEFAULT_PROFILE"}, All: []string{"ini:{aws-config}#?"}, Not: []string{"default"}},
		{Kind: "section", From: []string{"={profile}", "=default"}, Hidden: true},
		{Kind: "account", From: []string{"ini:{aws-config}#{section}/sso_account_id"}},
		{Kind: "role", From: []string{"ini:{aws-config}#{section}/role_arn"}}}},
	{Name: "aws resources", Names: []lookup{
		{Kind: "endpoint", From: []string{"--endpoint-url", "$AWS_ENDPOINT_URL"}},
		{Kind: "host", From: []string{"--endpoint-url", "$AWS_ENDPOINT_URL"}},
		{Kind: "region", Level: "section", From: []string{"--region", "$AWS_REGION $AWS_DEFAULT_REGION"}, Hidden: true},
		{Kind: "service", Level: "section", From: []string{"@"}, Hidden: true},
		{Kind: "bucket", Level: "thing", From: []string{"given:bucket", "--bucket"}, Creates: []string{"s3 mb", "s3api create-bucket"}, Repeatable: true},
		{Kind: "resource", Level: "thing", From: []string{"--{function,stack,table,repository,cluster,environment,application,stage,service,auto-scaling-group}-name --db-{instance,cluster}-identifier --name --cluster --service --secret-id --queue-url --topic-arn"}, Creates: []string{"dynamodb create-table", "lambda create-function", "cloudformation create-stack", "ecr create-repository", "ecs create-service", "rds create-db-{instance,cluster}", "secretsmanager create-secret"}, Every: true},
		{Kind: "config", Level: "item", From: []string{"--kubeconfig", "$KUBECONFIG", "=~/.kube/config"}, Only: []string{"eks update-kubeconfig"}, Hidden: true},
		{Kind: "to", Sets: "context {config}", From: []string{"--alias", "--name"}, Only: []string{"eks update-kubeconfig"}}}, Scratch: []scratch{scratch{Kind: "endpoint", Names: []string{"http://{localhost,127.0.0.1}:4566{,/}"}}}},
	{Name: "stage", Names: []lookup{
		{Kind: "stage", From: []string{"-s --stage --config-env --env", "$SST_STAGE"}},
		{Kind: "stack", Level: "section", From: []string{"--stack-name", "toml:./samconfig.toml#{stage}/deploy/parameters/stack_name", "toml:./samconfig.toml#default/deploy/parameters/stack_name"}},
		{Kind: "cluster", From: []string{"--cluster --name"}},
		{Kind: "environment", From: []string{"{deploy,terminate,restore} @"}}}},
	{Name: "gcloud", Names: []lookup{
		{Kind: "gcloud-home", From: []string{"$CLOUDSDK_CONFIG", "=~/.config/gcloud"}, Hidden: true},
		{Kind: "chosen", From: []string{"--configuration", "$CLOUDSDK_ACTIVE_CONFIG_NAME", "switched:gcloud configuration", "line:{gcloud-home}/active_config", "=default"}, Hidden: true},
		{Kind: "configuration", From: []string{"={chosen}"}, Not: []string{"default"}},
		{Kind: "project", From: []string{"--project --project_id", "$CLOUDSDK_CORE_PROJECT", "switched:gcloud project {chosen}", "ini:{gcloud-home}/configurations/config_{chosen}#core/project"}},
		{Kind: "to", Sets: "gcloud configuration", From: []string{"config configurations activate @"}},
		{Kind: "to", Sets: "gcloud project {chosen}", From: []string{"config set {project,core/project} @"}},
		{Kind: "location", Level: "section", From: []string{"--zone --region --location"}, Every: true, Hidden: true},
		{Kind: "instance", Level: "section", From: []string{"--instance --cluster"}},
		{Kind: "bucket", Level: "thing", From: []string{"given:bucket"}, Creates: []string{"mb", "storage buckets create"}},
		{Kind: "group", Level: "thing", From: []string{"@... {create,delete}"}, Hidden: true},
		{Kind: "resource", Level: "thing", From: []string{"** delete @...", "** {create,deploy,update,update-traffic,patch,restart,reset,resize,start,stop,upgrade,ssh} @"}, Creates: []string{"** create"}},
		{Kind: "config", Level: "item", From: []string{"$KUBECONFIG", "=~/.kube/config"}, Only: []string{"** get-credentials"}, Hidden: true},
		{Kind: "fetched", Level: "item", From: []string{"** get-credentials @"}, Hidden: true},
		{Kind: "to", Sets: "context {config}", From: []string{"=gke_{project}_{fetched}", "=gke_{fetched}"}}}},
	{Name: "azure", Names: []lookup{
		{Kind: "azure-home", From: []string{"$AZURE_CONFIG_DIR", "=~/.azure"}, Hidden: true},
		{Kind: "asked", From: []string{"--subscription", "switched:azure subscription"}, Hidden: true},
		{Kind: "subscription", From: []string{"json:{azure-home}/azureProfile.json#subscriptions/id={asked}/name", "={asked}", "json:{azure-home}/azureProfile.json#subscriptions/isDefault=true/name"}, All: []string{"json:{azure-home}/azureProfile.json#subscriptions/*/name"}},
		{Kind: "to", Sets: "azure subscription", From: []string{"-s -n --subscription --name"}, Only: []string{"account set"}},
		{Kind: "slot", From: []string{"--slot --target-slot"}},
		{Kind: "resource group", Level: "section", From: []string{"-n --name -g --resource-group"}, Only: []string{"group"}},
		{Kind: "resource group", Level: "section", From: []string{"-g --resource-group", "$AZURE_DEFAULTS_GROUP", "ini:{azure-home}/config#defaults/group"}},
		{Kind: "resource", Level: "thing", From: []string{"-n --name --account-name --server --server-name --vault-name --cluster-name"}, Every: true},
		{Kind: "config", Level: "item", From: []string{"-f --file", "$KUBECONFIG", "=~/.kube/config"}, Only: []string{"aks get-credentials"}, Hidden: true},
		{Kind: "to", Sets: "context {config}", From: []string{"--context", "-n --name"}, Only: []string{"aks get-credentials"}}}},
	{Name: "terraform", Names: []lookup{
		{Kind: "folder", From: []string{"={from-top}"}},
		{Kind: "data", From: []string{"$TF_DATA_DIR", "=./.terraform"}, Hidden: true},
		{Kind: "state", From: []string{"switched:terraform state {here}", "json:{data}/terraform.tfstate#backend/config/key", "json:{data}/terraform.tfstate#backend/config/prefix", "json:{data}/terraform.tfstate#backend/config/workspaces/name"}, Not: []string{"terraform.tfstate"}},
		{Kind: "to", Sets: "terraform state {here}", From: []string{"-backend-config --backend-config"}, Only: []string{"init"}},
		{Kind: "variable file", From: []string{"-var-file --var-file"}, Every: true},
		{Kind: "environment", Key: "{env,environment,stage}", From: []string{"-var --var"}, Every: true},
		{Kind: "environment", From: []string{"code:{variable file}#environment", "code:./terraform.tfvars#environment", "code:./terraform.tfvars#env", "$TF_VAR_environment $TF_VAR_env $TF_VAR_stage"}},
		{Kind: "workspace", Level: "section", From: []string{"workspace {new,delete} @", "$TF_WORKSPACE", "switched:terraform workspace {here}", "line:{data}/environment"}, Creates: []string{"workspace new"}, Not: []string{"default"}},
		{Kind: "plan", Level: "thing", From: []string{"apply @", "-out"}, Ominous: []string{"plan -{,-}destroy"}},
		{Kind: "to", Sets: "terraform workspace {here}", From: []string{"workspace {select,new} @"}}}},
	{Name: "pulumi", Names: []lookup{
		{Kind: "folder", From: []string{"={from-top}"}},
		{Kind: "pulumi-home", From: []string{"$PULUMI_HOME", "=~/.pulumi"}, Hidden: true},
		{Kind: "project", Level: "item", From: []string{"code:Pulumi.yaml#name"}},
		{Kind: "stack", Level: "section", From: []string{"stack {init,rm} @", "-s --stack", "$PULUMI_STACK", "switched:pulumi stack {here}", "json:{pulumi-home}/workspaces/{project}-{pulumi-hash}-workspace.json#stacks/*", "json:{pulumi-home}/workspaces/{project}-{pulumi-hash}-workspace.json#stack"}, Creates: []string{"stack init"}},
		{Kind: "to", Sets: "pulumi stack {here}", From: []string{"stack {select,init} @", "-s --stack"}, Only: []string{"stack {select,init} !--no-select"}}}},
	{Name: "cdk", Names: []lookup{
		{Kind: "environment", Key: "{env,environment,stage}", From: []string{"-c --context"}, Every: true},
		{Kind: "stack", Level: "section", From: []string{"{deploy,destroy,rollback,import,watch} @..."}}}},
	{Name: "ansible", Names: []lookup{
		{Kind: "inventory", From: []string{"-i --inventory --inventory-file", "$ANSIBLE_INVENTORY", "ini:./ansible.cfg#defaults/inventory"}, Every: true},
		{Kind: "group", Level: "section", From: []string{"-l --limit", "given:group"}}}},
	{Name: "database server", Scratch: []scratch{scratch{Kind: "database", Names: []string{"{,*[-_.]}{test,tests,testing,testdb,e2e}{,[-_.0-9]*}"}}, scratch{Kind: "environment", Without: "database", Names: []string{"test", "testing"}}}},
	{Name: "postgres", Names: []lookup{
		{Kind: "url", Level: "section", From: []string{"--dbname", "given:database"}},
		{Kind: "service", From: []string{"$PGSERVICE"}},
		{Kind: "services", From: []string{"$PGSERVICEFILE", "=~/.pg_service.conf"}, Hidden: true},
		{Kind: "host", From: []string{"--host", "ini:{services}#{service}/host", "$PGHOSTADDR $PGHOST"}},
		{Kind: "port", From: []string{"--port", "$PGPORT"}, Hidden: true},
		{Kind: "database", Level: "section", From: []string{"ini:{services}#{service}/dbname", "$PGDATABASE"}}}},
	{Name: "mysql", Names: []lookup{
		{Kind: "url", Level: "section", From: []string{"--database", "given:database"}},
		{Kind: "login path", From: []string{"--login-path"}},
		{Kind: "host", From: []string{"--host", "ini:{defaults}#client/host", "$MYSQL_HOST"}},
		{Kind: "port", From: []string{"--port", "$MYSQL_TCP_PORT"}, Hidden: true}}},
	{Name: "mysql files", Names: []lookup{
		{Kind: "defaults", From: []string{"--defaults-file --defaults-extra-file", "=~/.my.cnf"}, Hidden: true}}},
	{Name: "other databases", Names: []lookup{
		{Kind: "url", Level: "section", From: []string{"--uri", "given:database"}},
		{Kind: "host", From: []string{"--host", "given:host"}},
		{Kind: "port", From: []string{"--port"}, Hidden: true},
		{Kind: "database", Level: "section", From: []string{"--database"}}}},
	{Name: "application", Names: []lookup{
		{Kind: "url", From: []string{"$DATABASE_URL $DB_URL $DATABASE_URI $SQLALCHEMY_DATABASE_URI $POSTGRES_URL $POSTGRES_PRISMA_URL $MYSQL_URL $SPRING_DATASOURCE_URL $MONGODB_URI $MONGO_URL $MONGO_URI"}},
		{Kind: "in a file", From: []string{"$DB_CONNECTION"}, Not: []string{"mysql", "mariadb", "pgsql", "pg", "postgres", "sqlsrv", "mongodb"}, Hidden: true},
		{Kind: "host", Without: "in a file", From: []string{"$DB_HOST $DATABASE_HOST $POSTGRES_HOST $MYSQL_HOST $PGHOST"}},
		{Kind: "port", From: []string{"$DB_PORT $DATABASE_PORT $POSTGRES_PORT $PGPORT"}, Hidden: true},
		{Kind: "database", Level: "section", From: []string{"$DB_DATABASE $DB_NAME $DATABASE_NAME $POSTGRES_DB $MYSQL_DATABASE $PGDATABASE"}}}},
	{Name: "prisma", Names: []lookup{
		{Kind: "schema", From: []string{"--schema", "=./prisma/schema.prisma:./schema.prisma"}, Hidden: true},
		{Kind: "settings", From: []string{"--config", "=./prisma7.config.ts:./prisma.config.ts:./prisma.config.js:./.config/prisma.ts"}, Hidden: true},
		{Kind: "url", From: []string{"--url", "code:{settings}#url", "code:{schema}#directUrl", "code:{schema}#url"}}}},
	{Name: "drizzle", Names: []lookup{
		{Kind: "settings", From: []string{"--config", "=./drizzle.config.ts:./drizzle.config.js:./drizzle.config.json"}, Hidden: true},
		{Kind: "url", From: []string{"--url", "code:{settings}#url", "code:{settings}#connectionString"}},
		{Kind: "host", From: []string{"--host", "code:{settings}#host"}},
		{Kind: "database", Level: "section", From: []string{"--database", "code:{settings}#database"}}}},
	{Name: "knex", Names: []lookup{
		{Kind: "environment", From: []string{"--env", "$NODE_ENV", "=development"}},
		{Kind: "settings", From: []string{"--knexfile --config", "=./knexfile.js:./knexfile.ts:./knexfile.cjs:./config/config.json:./config/config.js"}, Hidden: true},
		{Kind: "url", From: []string{"--connection --url", "code:{settings}#{environment}/connection", "code:{settings}#{environment}/url"}},
		{Kind: "host", From: []string{"code:{settings}#{environment}/host"}},
		{Kind: "database", Level: "section", From: []string{"code:{settings}#{environment}/database"}}}},
	{Name: "rails", Names: []lookup{
		{Kind: "environment", Key: "rails_env", From: []string{"** @RAILS_ENV=*"}},
		{Kind: "environment", From: []string{"-e --environment"}},
		{Kind: "environment", From: []string{"=test"}, Only: []string{"** {db:test:*,parallel:*}"}},
		{Kind: "environment", From: []string{"$RAILS_ENV $RACK_ENV"}},
		{Kind: "environment", From: []string{"=test"}, Only: []string{"{test,test:*,t,spec}"}},
		{Kind: "environment", From: []string{"=development"}},
		{Kind: "no test", From: []string{"={environment}"}, Not: []string{"test"}, Hidden: true},
		{Kind: "url", From: []string{"code:config/database.yml#{environment}/url", "$DATABASE_URL"}},
		{Kind: "host", From: []string{"code:config/database.yml#{environment}/host", "code:config/database.yml#default/host", "$PGHOST"}},
		{Kind: "database", Level: "section", From: []string{"code:config/database.yml#{environment}/database"}}}},
	{Name: "django", Names: []lookup{
		{Kind: "settings", From: []string{"--settings", "$DJANGO_SETTINGS_MODULE"}},
		{Kind: "environment", From: []string{"$DJANGO_ENV $FLASK_ENV $APP_ENV"}}}},
	{Name: "laravel", Names: []lookup{
		{Kind: "in test", From: []string{"=testing"}, Only: []string{"test"}, Hidden: true},
		{Kind: "file", From: []string{"={in test}", "--env", "$APP_ENV"}, Hidden: true},
		{Kind: "chosen", From: []string{"=yes"}, Hidden: true},
		{Kind: "environment", From: []string{"--env", "$APP_ENV"}}}},
	{Name: "alembic", Names: []lookup{
		{Kind: "settings", From: []string{"-c --config", "$ALEMBIC_CONFIG", "=./alembic.ini"}, Hidden: true},
		{Kind: "section", From: []string{"-n --name"}},
		{Kind: "url", From: []string{"ini:{settings}#{section}/sqlalchemy.url", "ini:{settings}#alembic/sqlalchemy.url"}, Not: []string{"driver://user:pass@localhost/dbname"}, Also: true}}},
	{Name: "migrators", Names: []lookup{
		{Kind: "environment", From: []string{"-environment --env --environment", "$FLYWAY_ENVIRONMENT $MIX_ENV $ASPNETCORE_ENVIRONMENT"}},
		{Kind: "settings", From: []string{"-configFiles --defaults-file", "$FLYWAY_CONFIG_FILES", "=./flyway.conf:./conf/flyway.conf:./liquibase.properties"}, Hidden: true},
		{Kind: "url", From: []string{"-url --url -database --database-url --connection", "** @*://*", "** @*@tcp*", "** @*host=*", "$FLYWAY_URL $LIQUIBASE_COMMAND_URL $GOOSE_DBSTRING", "toml:./flyway.toml#environments/{environment}/url", "toml:./flyway.toml#environments/default/url", "ini:{settings}#flyway.url", "ini:{settings}#url"}}}},
	{Name: "tests", Names: []lookup{
		{Kind: "environment", From: []string{"$RAILS_ENV $DJANGO_ENV $MIX_ENV $SPRING_PROFILES_ACTIVE"}},
		{Kind: "settings", From: []string{"--ds", "$DJANGO_SETTINGS_MODULE"}},
		{Kind: "url", From: []string{"--connection", "$TEST_DATABASE_URL $DATABASE_URL_TEST $DATABASE_TEST_URL $DATABASE_URL $DB_URL $DATABASE_URI $SQLALCHEMY_DATABASE_URI $POSTGRES_URL $MYSQL_URL $SPRING_DATASOURCE_URL $MONGODB_URI $MONGO_URL $MONGO_URI"}},
		{Kind: "in a file", From: []string{"$DB_CONNECTION"}, Not: []string{"mysql", "mariadb", "pgsql", "pg", "postgres", "sqlsrv", "mongodb"}, Hidden: true},
		{Kind: "host", Without: "in a file", From: []string{"$TEST_DB_HOST $DB_HOST $DATABASE_HOST $POSTGRES_HOST $MYSQL_HOST $PGHOST"}},
		{Kind: "database", Level: "section", From: []string{"$TEST_DB_NAME $DB_DATABASE $DB_NAME $DATABASE_NAME $POSTGRES_DB $MYSQL_DATABASE $PGDATABASE"}},
		{Kind: "url", From: []string{"--base-url", "$PLAYWRIGHT_BASE_URL $CYPRESS_BASE_URL $E2E_BASE_URL"}, Also: true}}},
	{Name: "task", Names: []lookup{
		{Kind: "testing", From: []string{"=test"}, Only: []string{"** {test,t,e2e,test[-_:]*}", "--test"}, Hidden: true},
		{Kind: "task", From: []string{"** @{deploy,release,migrate,seed,db}[-_:]*", "** {deploy,release,*deploy.*} @"}},
		{Kind: "environment", Key: "{env,environment,stage}", From: []string{"** @{ENV,ENVIRONMENT,STAGE}=*"}},
		{Kind: "environment", From: []string{"--env --environment --stage"}}}},
	{Name: "bun", Names: []lookup{
		{Kind: "mode", From: []string{"={testing}", "$NODE_ENV", "=development"}, Hidden: true},
		{Kind: "no test", From: []string{"={mode}"}, Not: []string{"test"}, Hidden: true}}},
	{Name: "cascade", Names: []lookup{
		{Kind: "cascade", From: []string{"-c"}, Hidden: true}}},
	{Name: "secrets", Names: []lookup{
		{Kind: "environment", From: []string{"-c --config -e --env"}}}},
	{Name: "secret stores", Names: []lookup{
		{Kind: "environment", From: []string{"$DOPPLER_CONFIG", "yaml:~/.doppler/.doppler.yaml#scoped/{here-or-above}/enclave.config", "code:doppler.yaml#config", "json:.infisical.json#defaultEnvironment"}}}},
	{Name: "profile", Names: []lookup{
		{Kind: "profile", From: []string{"exec @"}}}},
	{Name: "vercel", Names: []lookup{
		{Kind: "environment", From: []string{"=production"}, Only: []string{"--prod"}},
		{Kind: "environment", From: []string{"--target --environment", "env {add,rm,remove,update} * @"}},
		{Kind: "project", Level: "item", From: []string{"json:.vercel/project.json#projectName"}}}},
	{Name: "netlify", Names: []lookup{
		{Kind: "environment", From: []string{"=production"}, Only: []string{"-p", "--prod", "--prod-if-unlocked", "--prodIfUnlocked"}},
		{Kind: "environment", From: []string{"-c --context"}, Only: []string{"env:*"}},
		{Kind: "site", Level: "item", From: []string{"-s --site", "$NETLIFY_SITE_ID", "json:.netlify/state.json#siteId"}}}},
	{Name: "fly", Names: []lookup{
		{Kind: "settings", From: []string{"-c --config", "=./fly.toml"}, Hidden: true},
		{Kind: "app", From: []string{"-a --app", "apps {destroy,delete,restart} @", "$FLY_APP", "toml:{settings}#app"}}}},
	{Name: "firebase", Names: []lookup{
		{Kind: "alias", From: []string{"-P --project", "switched:firebase {here}", "json:~/.config/configstore/firebase-tools.json#activeProjects/{here-or-above}"}, All: []string{"json:.firebaserc#projects/?"}, Not: []string{"default"}},
		{Kind: "project", From: []string{"json:.firebaserc#projects/{alias}", "={alias}", "json:.firebaserc#projects/default", "json:.firebaserc#projects/*"}},
		{Kind: "to", Sets: "firebase {here}", From: []string{"use @"}}}},
	{Name: "wrangler", Names: []lookup{
		{Kind: "environment", From: []string{"-e --env", "$CLOUDFLARE_ENV"}},
		{Kind: "branch", From: []string{"--branch"}, Only: []string{"pages {deploy,publish}"}},
		{Kind: "settings", From: []string{"-c --config"}, Hidden: true},
		{Kind: "worker", From: []string{"--name --project-name", "code:{settings}#name", "json:wrangler.json#name", "json:wrangler.jsonc#name", "toml:wrangler.toml#env/{environment}/name", "toml:wrangler.toml#name"}},
		{Kind: "database", Level: "section", From: []string{"d1 {execute,delete} @", "d1 migrations apply @"}}}},
	{Name: "railway", Names: []lookup{
		{Kind: "project", Level: "item", From: []string{"json:~/.railway/config.json#projects/{here-or-above}/name"}},
		{Kind: "environment", From: []string{"-e --environment", "switched:railway {here}", "json:~/.railway/config.json#projects/{here-or-above}/environmentName"}},
		{Kind: "to", Sets: "railway {here}", From: []string{"{environment,env} link @", "{environment,env} @", "-e --environment"}, Only: []string{"{environment,env,link}"}, Not: []string{"new", "delete", "list"}}}},
	{Name: "supabase", Names: []lookup{
		{Kind: "url", From: []string{"--db-url"}},
		{Kind: "project", From: []string{"--project-ref", "$SUPABASE_PROJECT_ID", "switched:supabase {here}", "line:supabase/.temp/project-ref"}, Only: []string{"!--db-url"}},
		{Kind: "project name", From: []string{"json:supabase/.temp/linked-project.json#name"}, Only: []string{"!--db-url !--project-ref"}},
		{Kind: "to", Sets: "supabase {here}", From: []string{"--project-ref"}, Only: []string{"link"}}}},
	{Name: "heroku", Names: []lookup{
		{Kind: "remote", From: []string{"-r --remote"}},
		{Kind: "app", From: []string{"-a --app", "$HEROKU_APP", "given:app"}}}},
	{Name: "git remote", Names: []lookup{
		{Kind: "remote", From: []string{"given:remote"}},
		{Kind: "app", From: []string{"given:app"}}}},
	{Name: "deployers", Names: []lookup{
		{Kind: "destination", From: []string{"-d --destination", "@ deploy*"}}}},
	{Name: "any", Names: []lookup{
		{Kind: "environment", From: []string{"=production"}, Only: []string{"--prod", "--production", "--live"}},
		{Kind: "environment", From: []string{"-e --env --environment --stage --profile --context --target --branch --channel"}}}},
	{Name: "github", Names: []lookup{
		{Kind: "environment", From: []string{"-e --env"}, Only: []string{"{secret,variable}"}},
		{Kind: "environment", Key: "{env,environment,stage,target}", From: []string{"** @{env,environment,stage,target}=*", "-F"}, Every: true},
		{Kind: "workflow", From: []string{"workflow run @"}},
		{Kind: "repository", Level: "item", From: []string{"repo {create,delete} @"}, Creates: []string{"repo create"}}}},
	{Name: "ssh", Names: []lookup{
		{Kind: "alias", From: []string{"given:alias"}},
		{Kind: "host", From: []string{"given:host"}}}},
	{Name: "docker", Names: []lookup{
		{Kind: "docker-home", From: []string{"--config", "$DOCKER_CONFIG", "=~/.docker"}, Hidden: true},
		{Kind: "host", From: []string{"given:host", "--host", "$DOCKER_HOST"}, Only: []string{"!--context"}},
		{Kind: "context", Without: "host", From: []string{"--context", "$DOCKER_CONTEXT", "switched:docker context", "json:{docker-home}/config.json#currentContext"}, Not: []string{"default", "desktop-linux", "colima", "orbstack", "rancher-desktop", "rootless"}},
		{Kind: "host", From: []string{"json:{docker-home}/contexts/meta/{docker-hash}/meta.json#Endpoints/docker/Host"}},
		{Kind: "to", Sets: "docker context", From: []string{"context use @"}},
		{Kind: "project", Level: "section", From: []string{"given:project", "stack {deploy,rm,remove} @"}},
		{Kind: "project", Level: "section", From: []string{"$COMPOSE_PROJECT_NAME"}, Only: []string{"compose"}},
		{Kind: "container", Level: "section", From: []string{"given:container"}, Creates: []string{"{run,create} !-v !--volume !--mount !--volumes-from", "container {run,create} !-v !--volume !--mount !--volumes-from"}},
		{Kind: "service", Level: "section", From: []string{"given:service"}},
		{Kind: "volume", Level: "section", From: []string{"given:volume"}, Creates: []string{"volume create"}, Repeatable: true}}, Scratch: []scratch{scratch{Kind: "container", Without: "context", Names: []string{"{,*[-_.]}{test,tests,testing,testdb,e2e}{,[-_.0-9]*}"}}}}}}
