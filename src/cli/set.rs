//! `cc-redact set FILE KEY [VALUE]` and `cc-redact set FILE KEY=VALUE…`.

use std::io::{self, IsTerminal, Read};

use anyhow::{Context, Result, bail};
use cc_redact_redactors::Secret;
use cc_redact_redactors::write::Key;

use super::{Exit, policy_here, print};
use crate::app::entries::change::{self, Changed, Storing};
use crate::app::entries::save::{Held, git_warning};
use crate::app::entries::value::ValueSource;
use crate::app::entries::{Refused, SecretFile};
use crate::app::message::printable;
use crate::app::policy::Policy;
use crate::app::secrets::{Known, Scope};
use crate::app::store::files;

const LONGEST_VALUE: usize = 1 << 20;

/// Change or add entries of a protected or watched file, without showing a value
///
/// It writes env, JSON, YAML, TOML, INI, properties and tfvars. The rest of the file stays as it is, and `undo`
/// takes the change back. With no value, on a terminal, it asks for one and doesn't echo it.
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("source").args(["value", "generate", "from", "stdin"]))]
#[command(after_help = "Examples:
  cc-redact set .env PORT 8080
  cc-redact set .env DB_HOST=db DB_PORT=5432
  cc-redact set .env URL --expand 'postgres://shop:${DB_PASSWORD}@db/shop'
  cc-redact set .env SESSION_SECRET --generate
  cc-redact set .env.test API_KEY --from .env:API_KEY
  gh auth token | cc-redact set .env GITHUB_TOKEN --stdin
  cc-redact set .env DATABASE_URL 'postgres://shop:{{REDACTED:DATABASE_URL}}@db/shop'")]
pub struct Args {
    /// It is created if it is missing
    file: String,
    /// A nested key is `database.port`. For several, give each as KEY=VALUE
    key: String,
    /// A mask in it, {{REDACTED:KEY}}, stands for that key's secret in this file
    #[arg(allow_hyphen_values = true)]
    value: Option<String>,
    // Further pairs, or words too many. Those are taken here, since the parser's own complaint would quote them.
    #[arg(hide = true, allow_hyphen_values = true)]
    surplus: Vec<String>,
    /// Make a new secret of 40 random letters and digits
    #[arg(long)]
    generate: bool,
    /// Copy the value of an entry of another secret file, or of this one
    #[arg(long, value_name = "FILE:KEY")]
    from: Option<String>,
    /// Read the value from standard input, without one final newline
    #[arg(long)]
    stdin: bool,
    /// Store text, even where the old value is a number or a boolean, or the new one looks like one
    #[arg(long)]
    string: bool,
    /// Write ${NAME} in the value as a reference to that variable, not as text
    #[arg(long, conflicts_with_all = ["generate", "from"])]
    expand: bool,
}

pub fn run(mut args: Args) -> Result<Exit> {
    let mut storing = Storing { as_text: args.string, expands: args.expand };
    args.surplus.retain(|word| !storing.take(word));
    reporting_refusals(|policy| {
        let file = SecretFile::at(policy, &policy.places.absolute(&args.file))?;
        let sources = args.pairs().unwrap_or_else(|| Ok(vec![(&args.key, args.source(policy)?)]))?;
        let entries: Vec<_> = sources.iter().map(|(key, source)| (*key, source)).collect();
        Held::retrying(policy, &file.path, |held| {
            let (scope, before) = (Scope::new(policy, vec![file.path.clone()]), held.bytes.as_deref());
            let mut changed = change::set(&scope, &file, before.unwrap_or_default(), &entries, storing)?;
            if before.is_none() || adds_secret(policy, &file, before.unwrap_or_default(), &changed.bytes) {
                changed.warnings.extend(git_warning(&file));
            }
            save(held, changed)
        })
    })
}

impl Args {
    /// `None` for the form `KEY VALUE`, in which the value may hold a `=`.
    fn pairs(&self) -> Option<Result<Vec<(&str, ValueSource)>>> {
        let words = || [&self.key].into_iter().chain(&self.value).chain(&self.surplus);
        if self.generate
            || self.stdin
            || self.from.is_some()
            || words().take(2).any(|word| Key::split_pair(word).is_none())
        {
            return None;
        }
        let pairs = words().map(|word| {
            Key::split_pair(word).map(|(key, value)| (key, ValueSource::Given(Secret::new(value))))
        });
        Some(pairs.collect::<Option<_>>().context("give each entry as KEY=VALUE, in quotes if it has spaces"))
    }

    fn source(&self, policy: &Policy) -> Result<ValueSource> {
        if !self.surplus.is_empty() {
            bail!("give one VALUE, in quotes if it has spaces");
        }
        match (&self.value, &self.from) {
            (Some(value), _) if is_mistyped_option(value) => {
                bail!(
                    "the options are --generate, --from, --stdin, --string and --expand. A VALUE that looks like one goes in by --stdin"
                )
            }
            (Some(value), _) => Ok(ValueSource::Given(Secret::new(value))),
            (_, Some(from)) => ValueSource::copied(from, |file| policy.places.absolute(file))
                .context("--from takes FILE:KEY, as in .env:API_KEY"),
            _ if self.generate => Ok(ValueSource::Generated),
            _ if io::stdin().is_terminal() => {
                let prompt = format!("Value for {} (hidden): ", printable(&self.key));
                entered(rpassword::prompt_password(prompt).context("the terminal can't be read")?)
            }
            _ if self.stdin => entered(piped()?),
            _ => bail!(
                "give a VALUE as an argument of its own, or --generate, --from FILE:KEY or --stdin. For a secret that only \
                 the person has, ask them to type `/env-set KEY FILE`, or to run this command in a terminal"
            ),
        }
    }
}

/// `--gen` must not be saved over a secret, while `--inspect` is a fine value.
fn is_mistyped_option(value: &str) -> bool {
    let Some(word) = value.strip_prefix('-').map(|rest| rest.trim_start_matches('-')) else { return false };
    let is_near = |option: &&str| {
        word.len() >= 3 && option.starts_with(word) || word.starts_with(&option[..option.len().min(5)])
    };
    word.bytes().all(|byte| byte.is_ascii_lowercase()) && ["generate", "from", "stdin"].iter().any(is_near)
}

fn piped() -> Result<String> {
    let mut bytes = Vec::new();
    io::stdin()
        .take(LONGEST_VALUE as u64 + 1)
        .read_to_end(&mut bytes)
        .context("standard input can't be read")?;
    if bytes.len() > LONGEST_VALUE {
        bail!(Refused(format!("the value is over the limit of {} MB.", LONGEST_VALUE >> 20)));
    }
    let text = String::from_utf8(bytes)
        .map_err(|_| Refused("encode the value as base64 first: it isn't UTF-8 text.".to_owned()))?;
    Ok(text.strip_suffix("\r\n").or(text.strip_suffix('\n')).unwrap_or(&text).to_owned())
}

fn entered(value: String) -> Result<ValueSource> {
    if value.trim().is_empty() {
        bail!(Refused(
            "no value came in, so nothing is changed. To empty a key, give '' as VALUE.".to_owned()
        ));
    }
    Ok(ValueSource::Entered(Secret::new(value)))
}

fn adds_secret(policy: &Policy, file: &SecretFile, before: &[u8], after: &[u8]) -> bool {
    !Known::dropped(policy, &file.path, &files::decode(after), &files::decode(before)).is_empty()
}

pub(super) fn save(held: Held, changed: Changed) -> Result<()> {
    // A change of nothing would use up a backup.
    if held.bytes.as_deref() != Some(&changed.bytes) {
        held.save(Some(&changed.bytes))?;
    }
    changed.warnings.iter().for_each(|warning| eprintln!("cc-redact: warning: {warning}."));
    print(&format!("{}.\n", changed.summary))
}

pub(super) fn reporting_refusals(command: impl FnOnce(&Policy) -> Result<()>) -> Result<Exit> {
    match command(&policy_here()?) {
        Err(error) if error.is::<Refused>() => {
            eprintln!("cc-redact: {error}");
            Ok(Exit::Finding)
        }
        result => result.map(|()| Exit::Success),
    }
}
