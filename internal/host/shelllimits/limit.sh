__ag_limited=1
__ag_line=${BASH_EXECUTION_STRING-${ZSH_EXECUTION_STRING-}}
__ag_stop() { \builtin echo "agent-guard did not run this command: its limits on memory and CPU time could not be set." >&2; \builtin exit 126; }
__ag_plan=
if [ -x @BINARY@ ]; then
__ag_plan=$(@GUARD@ take @BOX@ "$__ag_line" </dev/null) || __ag_stop
elif [ -e @NOTES@ ]; then
# Without notes, this is a session that was resumed after the guard had been removed.
__ag_stop
fi
if [ -n "$__ag_plan" ]; then
[ -n "$__ag_line" ] || __ag_stop
\builtin eval "$__ag_plan"
# The rest of the command line runs in a subshell. This shell stays free to explain a failure, and to have its output redacted.
( __ag_limit || __ag_stop; \builtin eval "${__ag_line#*"@MARK@"}" )
__ag_ended=$?
# A pipe hides a kill, so the time that was used is looked at after a success too.
[ $__ag_ended$__ag_cpu = 00 ] || @GUARD@ explain $__ag_ended "$__ag_memory" "$__ag_cpu" </dev/null 2>/dev/null || :
\builtin exit $__ag_ended
fi
