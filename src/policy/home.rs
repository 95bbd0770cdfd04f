//! Where tools keep secrets in a home, and the variables that move those places.

use std::env;
use std::path::{Path, PathBuf};

use Class::{ByContent, ByName, Profile, Protected};
use cc_redact_redactors::Format::{self, Ini, Toml, Yaml};

use super::Policy;
use crate::app::store::files;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Class {
    /// A format is given where the name hides it.
    Protected(Option<Format>),
    /// Its name protects it, wherever it lies.
    ByName,
    /// A shell's start-up file, which is watched.
    Profile,
    /// Watched if it holds a secret. Only the walk looks for these.
    ByContent,
}

/// From the home. `*` stands for each folder there.
pub(super) const FILES: &[(&str, Class)] = &[
    (".aws/credentials", Protected(Some(Ini))),
    (".config/gcloud/application_default_credentials.json", Protected(None)),
    (".config/gcloud/credentials.db", Protected(None)),
    (".config/gcloud/access_tokens.db", Protected(None)),
    (".azure/msal_token_cache.json", Protected(None)),
    (".kube/config", Protected(Some(Yaml))),
    (".docker/config.json", Protected(None)),
    (".config/containers/auth.json", Protected(None)),
    (".config/gh/hosts.yml", Protected(None)),
    (".config/glab-cli/config.yml", Protected(None)),
    (".config/git/credentials", Protected(None)),
    (".config/rclone/rclone.conf", Protected(Some(Ini))),
    (".config/sops/age/keys.txt", Protected(None)),
    (".cargo/credentials", Protected(Some(Toml))),
    (".cargo/credentials.toml", Protected(None)),
    (".gem/credentials", Protected(Some(Yaml))),
    (".terraform.d/credentials.tfrc.json", Protected(None)),
    (".cache/huggingface/token", Protected(None)),
    (".my.cnf", Protected(Some(Ini))),
    (".s3cfg", Protected(Some(Ini))),
    (".env", ByName),
    (".netrc", ByName),
    (".pgpass", ByName),
    (".git-credentials", ByName),
    (".pypirc", ByName),
    (".vault-token", ByName),
    (".npmrc", ByName),
    (".bashrc", Profile),
    (".bash_profile", Profile),
    (".bash_login", Profile),
    (".profile", Profile),
    (".zshrc", Profile),
    (".zshenv", Profile),
    (".zprofile", Profile),
    (".config/fish/config.fish", Profile),
    // Builds and packages
    (".m2/settings.xml", ByContent),
    (".m2/settings-security.xml", ByContent),
    (".gradle/gradle.properties", ByContent),
    (".sbt/.credentials", ByContent),
    (".ivy2/.credentials", ByContent),
    (".lein/profiles.clj", ByContent),
    (".nuget/NuGet/NuGet.Config", ByContent),
    (".config/NuGet/NuGet.Config", ByContent),
    (".microsoft/usersecrets/*/secrets.json", ByContent),
    (".pip/pip.conf", ByContent),
    (".config/pip/pip.conf", ByContent),
    (".config/pypoetry/auth.toml", ByContent),
    (".config/uv/uv.toml", ByContent),
    (".condarc", ByContent),
    (".Renviron", ByContent),
    (".composer/auth.json", ByContent),
    (".config/composer/auth.json", ByContent),
    (".bundle/config", ByContent),
    (".gemrc", ByContent),
    (".local/share/gem/credentials", ByContent),
    (".hex/hex.config", ByContent),
    (".cargo/config.toml", ByContent),
    (".yarnrc", ByContent),
    (".yarnrc.yml", ByContent),
    (".bunfig.toml", ByContent),
    (".config/dart/pub-tokens.json", ByContent),
    (".gitconfig", ByContent),
    (".config/git/config", ByContent),
    (".config/hub", ByContent),
    // Data
    (".dbt/profiles.yml", ByContent),
    (".databrickscfg", ByContent),
    (".snowflake/config.toml", ByContent),
    (".snowflake/connections.toml", ByContent),
    (".snowsql/config", ByContent),
    (".pg_service.conf", ByContent),
    (".kaggle/kaggle.json", ByContent),
    (".config/kaggle/kaggle.json", ByContent),
    (".modal.toml", ByContent),
    // Clouds and services
    (".aws/config", ByContent),
    (".boto", ByContent),
    (".azure/service_principal_entries.json", ByContent),
    (".oci/config", ByContent),
    (".config/openstack/clouds.yaml", ByContent),
    (".config/doctl/config.yaml", ByContent),
    (".config/hcloud/cli.toml", ByContent),
    (".config/scw/config.yaml", ByContent),
    (".config/linode-cli", ByContent),
    (".fly/config.yml", ByContent),
    (".railway/config.json", ByContent),
    (".local/share/com.vercel.cli/auth.json", ByContent),
    (".config/netlify/config.json", ByContent),
    (".config/.wrangler/config/default.toml", ByContent),
    (".config/configstore/firebase-tools.json", ByContent),
    (".supabase/access-token", ByContent),
    (".pulumi/credentials.json", ByContent),
    (".terraformrc", ByContent),
    (".ansible.cfg", ByContent),
    (".vault_pass", ByContent),
    (".config/helm/repositories.yaml", ByContent),
    (".config/helm/registry/config.json", ByContent),
    (".config/argocd/config", ByContent),
    (".mc/config.json", ByContent),
    (".circleci/cli.yml", ByContent),
    (".sentryclirc", ByContent),
    (".config/stripe/config.toml", ByContent),
    (".config/ngrok/ngrok.yml", ByContent),
    (".msmtprc", ByContent),
    // Agents and editors: logins, and the settings of MCP servers
    (".codex/auth.json", ByContent),
    (".codex/.credentials.json", ByContent),
    (".codex/config.toml", ByContent),
    (".codex/.env", ByContent),
    (".gemini/oauth_creds.json", ByContent),
    (".gemini/mcp-oauth-tokens.json", ByContent),
    (".gemini/settings.json", ByContent),
    (".gemini/.env", ByContent),
    (".local/share/opencode/auth.json", ByContent),
    (".local/share/opencode/mcp-auth.json", ByContent),
    (".config/opencode/opencode.json", ByContent),
    (".config/opencode/opencode.jsonc", ByContent),
    (".copilot/config.json", ByContent),
    (".copilot/mcp-config.json", ByContent),
    (".config/github-copilot/apps.json", ByContent),
    (".config/github-copilot/hosts.json", ByContent),
    (".cursor/mcp.json", ByContent),
    (".config/cursor/auth.json", ByContent),
    (".config/Claude/claude_desktop_config.json", ByContent),
    (".config/Code/User/mcp.json", ByContent),
    (".config/Code/User/settings.json", ByContent),
    (".config/zed/settings.json", ByContent),
    (".codeium/windsurf/mcp_config.json", ByContent),
    (".continue/config.json", ByContent),
    (".continue/config.yaml", ByContent),
    (".aider.conf.yml", ByContent),
];

/// Each variable names the file or folder that stands in for this place in the home.
const MOVED_BY: &[(&str, &str)] = &[
    ("XDG_CONFIG_HOME", ".config"),
    ("XDG_DATA_HOME", ".local/share"),
    ("XDG_CACHE_HOME", ".cache"),
    ("AWS_SHARED_CREDENTIALS_FILE", ".aws/credentials"),
    ("AWS_CONFIG_FILE", ".aws/config"),
    ("CLOUDSDK_CONFIG", ".config/gcloud"),
    ("GOOGLE_APPLICATION_CREDENTIALS", ".config/gcloud/application_default_credentials.json"),
    ("AZURE_CONFIG_DIR", ".azure"),
    ("KUBECONFIG", ".kube/config"),
    ("DOCKER_CONFIG", ".docker"),
    ("REGISTRY_AUTH_FILE", ".config/containers/auth.json"),
    ("GH_CONFIG_DIR", ".config/gh"),
    ("GLAB_CONFIG_DIR", ".config/glab-cli"),
    ("GIT_CONFIG_GLOBAL", ".gitconfig"),
    ("RCLONE_CONFIG", ".config/rclone/rclone.conf"),
    ("SOPS_AGE_KEY_FILE", ".config/sops/age/keys.txt"),
    ("GNUPGHOME", ".gnupg"),
    ("CARGO_HOME", ".cargo"),
    ("HF_HOME", ".cache/huggingface"),
    ("NETRC", ".netrc"),
    ("PGPASSFILE", ".pgpass"),
    ("PGSERVICEFILE", ".pg_service.conf"),
    ("NPM_CONFIG_USERCONFIG", ".npmrc"),
    ("GRADLE_USER_HOME", ".gradle"),
    ("PIP_CONFIG_FILE", ".config/pip/pip.conf"),
    ("COMPOSER_HOME", ".composer"),
    ("BUNDLE_USER_CONFIG", ".bundle/config"),
    ("DBT_PROFILES_DIR", ".dbt"),
    ("DATABRICKS_CONFIG_FILE", ".databrickscfg"),
    ("TF_CLI_CONFIG_FILE", ".terraformrc"),
    ("ANSIBLE_VAULT_PASSWORD_FILE", ".vault_pass"),
    ("CODEX_HOME", ".codex"),
    ("COPILOT_HOME", ".copilot"),
];

/// Where macOS keeps the same files. They count on every system, since homes get copied and mounted.
const ON_MACOS: [(&str, &str); 3] = [
    ("Library/Application Support", ".config"),
    ("Library/Application Support", ".local/share"),
    ("Library/Preferences", ".config"),
];

/// Profiles may source files that source others.
const MOST_SOURCED: usize = 100;

impl Policy {
    /// Each file or folder that stands in for a place in the home, with that place.
    fn moves(&self) -> &[(PathBuf, &'static str)] {
        self.moves.get_or_init(|| {
            let home = &self.places.home;
            let mut moves = Vec::from(ON_MACOS.map(|(folder, usual)| (home.join(folder), usual)));
            for (value, usual) in
                MOVED_BY.iter().filter_map(|(name, usual)| Some((env::var_os(name)?, *usual)))
            {
                // People name `/dev/null` to have no such file.
                let named =
                    env::split_paths(&value).filter(|path| path.is_absolute() && !path.starts_with("/dev"));
                moves.extend(named.map(|path| (path, usual)));
            }
            moves
        })
    }

    /// Where a file that has been moved would lie in a plain home.
    pub(super) fn usual_places(&self, path: &Path) -> impl Iterator<Item = PathBuf> {
        self.moves().iter().filter_map(move |(moved, usual)| {
            Some(joined(&self.places.home.join(usual), path.strip_prefix(moved).ok()?))
        })
    }

    pub(super) fn is_in_home_table(&self, path: &Path) -> bool {
        let is_row = |path: &Path| {
            let inside = path.strip_prefix(&self.places.home);
            inside.is_ok_and(|inside| FILES.iter().any(|(file, _)| inside == Path::new(file)))
        };
        is_row(path) || self.usual_places(path).any(|usual| is_row(&usual))
    }

    /// The table's files that exist, moved or not, and those that the shell's profiles source.
    pub(crate) fn files_in_home(&self) -> Vec<PathBuf> {
        let home = &self.places.home;
        let (mut found, mut profiles) = (Vec::new(), Vec::new());
        let roots = [(home.clone(), "")].into_iter().chain(self.moves().iter().cloned());
        for (root, usual) in roots.filter(|(root, _)| root.exists()) {
            for (file, class) in FILES {
                let matches = Path::new(file).strip_prefix(usual).map(|inside| existing(&root, inside));
                if *class == Profile { &mut profiles } else { &mut found }
                    .extend(matches.into_iter().flatten());
            }
        }
        let mut next = 0;
        while let Some(profile) = profiles.get(next).filter(|_| next < MOST_SOURCED) {
            let sourced = sourced_by(home, &files::read_text(profile).unwrap_or_default());
            let new =
                Vec::from_iter(sourced.into_iter().filter(|file| file.is_file() && !profiles.contains(file)));
            profiles.extend(new);
            next += 1;
        }
        [found, profiles].concat()
    }
}

/// Joining an empty path would add a slash, and make a folder of a file.
fn joined(root: &Path, inside: &Path) -> PathBuf {
    root.iter().chain(inside).collect()
}

fn existing(root: &Path, inside: &Path) -> Vec<PathBuf> {
    let mut paths = match inside.to_str().and_then(|inside| inside.split_once("/*/")) {
        Some((folder, name)) => files::paths_in(&root.join(folder)).map(|each| each.join(name)).collect(),
        None => vec![joined(root, inside)],
    };
    paths.retain(|path| path.is_file());
    paths
}

/// The files after `source` or `.`, where the text spells them out.
fn sourced_by(home: &Path, profile: &str) -> Vec<PathBuf> {
    let lines = profile.lines().filter(|line| !line.trim_start().starts_with('#'));
    let words =
        Vec::from_iter(lines.flat_map(|line| line.split([' ', '\t', ';'])).filter(|word| !word.is_empty()));
    let named = words.array_windows().filter(|[command, _]| matches!(*command, "source" | "." | "\\."));
    let locate = |word: &str| {
        let word = word.replace(['"', '\''], "");
        let inside = ["~/", "$HOME/", "${HOME}/"].iter().find_map(|start| word.strip_prefix(start));
        home.join(inside.unwrap_or(&word))
    };
    named.map(|[_, file]| locate(file)).collect()
}
