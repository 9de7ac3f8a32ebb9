if [ -z "${__ag_armed-}" ] && [ -f /dev/stdout ]; then
__ag_armed=1
__ag_clean() { [ $__ag_status = 0 ] || @GUARD@ >&$__ag_out </dev/null || :; return $__ag_status; }
__ag_first='{ __ag_status=$?; set +x; __ag_armed=over; __ag_clean && :; } 2>/dev/null'
builtin tra''p "$__ag_first" EXIT
if [ -n "${ZSH_VERSION-}" ]; then
# The command may point its output elsewhere, so the host's file is kept under another number.
eval 'exec {__ag_out}>&1; zshexit_functions+=(__ag_exit)'
# This runs after a handler of the command's own.
__ag_exit() { __ag_status=$?; [ $__ag_armed = over ] || __ag_clean 2>/dev/null; }
else
__ag_out=97; exec 97>&1
# Bash has one handler, so the command's own is put inside ours. A function would upset the three other kinds.
case ${BASH_EXECUTION_STRING-} in *\ RE[T]URN[!A-Z_=]*|*\ E[R]R[!A-Z_=]*|*\ DE[B]UG[!A-Z_=]*) ;; *[t]rap*)
__ag_join() { [ "${3#"$__ag_first"}" != "$3" ] || builtin tra''p "$__ag_first
exit() { __ag_status=\${1-\$__ag_status}; __ag_clean 2>/dev/null || :; builtin exit \"\$@\"; }; __ag_again && :
$3
__ag_clean 2>/dev/null || :" EXIT; }
__ag_again() { return $__ag_status; }
eval 'tra''p() { builtin tra''p "$@" || return; { [ $BASH_SUBSHELL != 0 ] || eval "__ag_join $(builtin tra''p -p EXIT) : : :"; } 2>/dev/null; }'
esac
fi
fi
