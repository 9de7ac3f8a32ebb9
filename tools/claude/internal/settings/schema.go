package settings

// One value of the wrong type makes Claude Code ignore a whole settings file, hooks included. These tables
// hold the keys for which that is so in 2.1.328, as hookfile.Checker reads them.

const hookTypes = `
command|prompt|agent|http|mcp_tool: type
continue|block: onFailure
bash|powershell: shell
positive: timeout
strings: args allowedEnvVars
string: if statusMessage model
boolean: once async asyncRewake continueOnBlock
object: headers input
`

const settingTypes = `
string: $schema advisorModel agent apiKeyHelper attributionProject autoMemoryDirectory awsAuthRefresh
	awsCredentialExport claudeMd gcpAuthRefresh language minimumVersion model otelHeadersHelper outputStyle
	plansDirectory pluginTrustMessage prUrlTemplate processWrapper proxyAuthHelper requiredMaximumVersion
	requiredMinimumVersion timeFormat timeZone
object: autoMode enabledPlugins env fileSuggestion modelOverrides permissions pluginConfigs remote sandbox
	sandbox.filesystem sandbox.network skillOverrides spinnerVerbs statusLine voice worktree
array: allowedChannelPlugins blockedMarketplaces permissions.allow permissions.ask permissions.deny sshConfigs
	strictKnownMarketplaces
strings: allowedHttpHookUrls availableModels claudeMdExcludes companyAnnouncements disabledMcpjsonServers
	enabledMcpjsonServers fallbackModel httpHookAllowedEnvVars permissions.additionalDirectories
	pluginSuggestionMarketplaces
count: cleanupPeriodDays skillListingMaxDescChars
number: desktopSessionCleanupPeriodDays feedbackSurveyRate skillListingBudgetFraction
boolean: agentPushNotifEnabled allowAllClaudeAiMcps allowClaudeInChromeWithManagedMcp allowManagedHooksOnly
	allowManagedMcpServersOnly allowManagedPermissionRulesOnly allowNestedModelAccessUnderForceLogin
	alwaysThinkingEnabled autoCompactEnabled autoContinueAtUsageLimit autoDreamEnabled autoMemoryEnabled
	autoScrollEnabled autoUploadSessions bashEditDiffEnabled channelsEnabled disableAgentView disableAllHooks
	disableArtifact disableBundledSkills disableClaudeAiConnectors disableCommandPluginSources
	disableRemoteControl disableReplyCheck disableSideloadFlags disableSkillShellExecution
	disableWindowsBashCommandSplit disableWorkflows emojiCompletionEnabled enableAllProjectMcpServers
	enableArtifact enableWorkflows enforceAvailableModels fastMode fastModePerSessionOptIn
	fileCheckpointingEnabled forceRemoteSettingsRefresh idleCompaction includeCoAuthoredBy includeGitInstructions
	inputNeededNotifEnabled isolatePeerMachines precomputeCompactionEnabled prefersReducedMotion
	promptSuggestionEnabled remoteControlAtStartup respectGitignore respondToBashCommands sandbox.enabled
	showClearContextOnPlanAccept showMessageTimestamps showThinkingSummaries showTurnDuration
	skipAutoPermissionPrompt skipDangerousModePermissionPrompt skipWebFetchPreflight spinnerTipsEnabled
	switchModelsOnFlag syncClaudeAiPlugins syncClaudeAiSkills syntaxHighlightingDisabled
	terminalProgressBarEnabled terminalTitleFromRename todoFeatureEnabled useAutoModeDuringPlan verbose
	voiceEnabled wheelScrollAccelerationEnabled workflowKeywordTriggerEnabled wslInheritsWindowsSettings
acceptEdits|auto|bypassPermissions|default|dontAsk|manual|plan: permissions.defaultMode
bash|powershell: defaultShell
chat|transcript: defaultView
command: fileSuggestion.type statusLine.type
default|fullscreen: tui
disable: disableAutoMode disableDeepLinkRegistration
first-wins|merge: managedSourcesBehavior parentSettingsBehavior
latest|stable|rc: autoUpdatesChannel
notify|quiet|off: feedbackDrafts
transient|ask: daemonColdStart
unrestricted|small|medium|large: workflowSizeGuideline
`

// The keys whose change loosens nothing, as hookfile.Keys reads them.
const (
	harmlessKeys = `$schema model fallbackModel advisorModel effortLevel fastMode alwaysThinkingEnabled autoCompactEnabled
		outputStyle language theme tui editorMode defaultView timeFormat timeZone verbose show* spinner* terminal* syntax* autoScroll*
		prefersReducedMotion promptSuggestionEnabled todoFeatureEnabled *NotifEnabled preferredNotifChannel feedbackSurveyRate
		includeCoAuthoredBy attribution.* respectGitignore cleanupPeriodDays=[1-9]* autoUpdatesChannel
		statusLine.{padding,refreshInterval} env.{TZ,LANG} env.CLAUDE_CODE_MAX_OUTPUT_TOKENS env.ANTHROPIC_{,SMALL_FAST_,DEFAULT_*_}MODEL
		env.DISABLE_{TELEMETRY,ERROR_REPORTING,COST_WARNINGS,BUG_COMMAND}`
	grantingKeys = `permissions.{allow,additionalDirectories} enabledMcpjsonServers enabledPlugins.*=true
		permissions.defaultMode={acceptEdits,auto,bypassPermissions,default,manual}`
	limitingKeys = `permissions.{deny,ask,disableBypassPermissionsMode} disabledMcpjsonServers enabledPlugins.*=false
		permissions.defaultMode=plan`
)
