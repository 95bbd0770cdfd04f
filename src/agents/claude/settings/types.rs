//! The settings for which a wrong value makes the client ignore the whole file, and our hooks with it.
//!
//! Client 2.1.358 was given a wrong value for each setting in its schema. It passes over the others.

use serde_json::Value;

type Fits = fn(&Value) -> bool;

/// What a value must be, a test for that, and the settings. A dot goes down a level, and `*` is any name.
const TYPES: [(&str, Fits, &str); 9] = [
    (
        "true or false",
        Value::is_boolean,
        "agentPushNotifEnabled alwaysThinkingEnabled attribution.sessionUrl autoCompactEnabled autoContinueAtUsageLimit
        autoDreamEnabled autoMemoryEnabled autoScrollEnabled autoUploadSessions axScreenReader bashEditDiffEnabled
        channelsEnabled disableAgentView disableAllHooks disableArtifact disableBundledSkills disableClaudeAiConnectors
        disableDirectMcpSkills disableMcpEvents disableRemoteControl disableReplyCheck disableSkillShellExecution
        disableWorkflows emojiCompletionEnabled enableAllProjectMcpServers enableArtifact enableWorkflows fastMode
        fastModePerSessionOptIn fileCheckpointingEnabled idleCompaction includeCoAuthoredBy includeGitInstructions
        inputNeededNotifEnabled isolatePeerMachines permissions.blockReadsOutsideWorkingDirectories
        permissions.blockWritesOutsideWorkingDirectories permissions.denyInsteadOfPrompting precomputeCompactionEnabled
        prefersReducedMotion promptSuggestionEnabled remoteControlAtStartup respectGitignore respondToBashCommands
        sandbox.allowUnsandboxedCommands sandbox.autoAllowBashIfSandboxed sandbox.enabled
        sandbox.enableWeakerNestedSandbox sandbox.failIfUnavailable showClearContextOnPlanAccept showMessageTimestamps
        showThinkingSummaries showTurnDuration skipAutoPermissionPrompt skipDangerousModePermissionPrompt
        skipWebFetchPreflight spinnerTipsEnabled switchModelsOnFlag syncClaudeAiPlugins syncClaudeAiSkills
        syntaxHighlightingDisabled terminalProgressBarEnabled terminalTitleFromRename todoFeatureEnabled
        useAutoModeDuringPlan verbose voiceEnabled wheelScrollAccelerationEnabled workflowKeywordTriggerEnabled",
    ),
    (
        "a string",
        Value::is_string,
        "$schema advisorModel agent apiKeyHelper attribution.commit attribution.pr autoMemoryDirectory
        autoUpdatesChannel awsAuthRefresh awsCredentialExport claudeMd customHeadersHelper defaultShell defaultView
        disableAutoMode gcpAuthRefresh language minimumVersion model otelHeadersHelper outputStyle
        permissions.defaultMode permissions.disableBypassPermissionsMode plansDirectory proxyAuthHelper prUrlTemplate
        statusLine.command statusLine.type timeFormat timeZone tui worktree.baseRef",
    ),
    (
        "an object",
        Value::is_object,
        "autoMode env enabledPlugins fileSuggestion modelOverrides permissions pluginConfigs remote sandbox
        sandbox.filesystem sandbox.network skillOverrides spinnerVerbs statusLine voice worktree",
    ),
    (
        "a list",
        Value::is_array,
        "allowedHttpHookUrls availableModels claudeMdExcludes companyAnnouncements fallbackModel httpHookAllowedEnvVars
        permissions.additionalDirectories permissions.allow permissions.ask permissions.deny sandbox.excludedCommands
        sshConfigs worktree.sparsePaths worktree.symlinkDirectories",
    ),
    ("a number", Value::is_number, "feedbackSurveyRate skillListingBudgetFraction statusLine.padding"),
    (
        "a whole number above 0",
        |value| value.as_f64().is_some_and(|number| number >= 1.0 && number.fract() == 0.0),
        "cleanupPeriodDays skillListingMaxDescChars",
    ),
    ("true or false", |value| value.is_boolean() || value.is_array(), "enabledPlugins.*"),
    ("an object", |value| value.is_object() || value.is_boolean(), "attribution"),
    ("an object with a type and a command", |value| value["type"] == "command" && value["command"].is_string(), "statusLine"),
];

/// Each wrong setting, with what it must be.
pub fn mistyped(settings: &Value) -> Vec<(&'static str, &'static str)> {
    let rows = TYPES
        .iter()
        .flat_map(|(kind, fits, names)| names.split_whitespace().map(move |name| (name, *kind, fits)));
    let wrong = rows.filter(|(name, _, fits)| !values_at(settings, name).into_iter().all(fits));
    wrong.map(|(name, kind, _)| (name, kind)).collect()
}

fn values_at<'a>(settings: &'a Value, name: &str) -> Vec<&'a Value> {
    match name.split_once('.') {
        None => Vec::from_iter(settings.get(name)),
        Some((outer, "*")) => settings[outer].as_object().into_iter().flat_map(|all| all.values()).collect(),
        Some((outer, inner)) => Vec::from_iter(settings[outer].get(inner)),
    }
}
