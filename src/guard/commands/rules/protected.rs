//! Protected files: printing, replacing, editing, deleting and copying them.

use std::path::{Path, PathBuf};

use crate::{
    guard::{
        commands::{
            case::Case,
            effects::Action,
            loss,
            rule::{Rule, Test},
            transfers,
        },
        overwrite,
    },
    policy::{Level, walk::survey},
    shell::{self, Arg, Output},
};

pub const RULES: &[Rule] = &[
    Rule {
        id: "protected-print",
        level: Level::Deny,
        test: Test::Code(printed),
        says: "This would print the secrets in {}. Use the Read tool, which shows it with the values hidden, or `{cc} keys`.",
        stops: r#"
            cat .env
            cd src && head -n 5 ../.e*
            grep -i database .env | cut -d= -f2
            base64 < ~/.ssh/id_ed25519
            echo "$(<.env)"
            while read -r line; do echo "$line"; done < .env
            find . -name '.env*' -exec cat {} +
            diff .env .env.example
            git show HEAD:.env
            ssh web cat /srv/shop/.env
            python3 -c "print(open('.env').read())""#,
        passes: r#"
            cat .env.example ~/.ssh/id_ed25519.pub
            grep -c = .env
            grep -rn .env src
            cut -d= -f1 .env | sort
            cat .env | sed 's/=.*/=***/'
            grep -o '^[A-Z_]*=' .env
            awk -F= '{print $1}' .env
            export $(grep -v '^#' .env | xargs)
            source .env && docker run --env-file .env shop
            wc -l .env; ls -l .env; chmod 600 .env"#,
    },
    Rule {
        id: "protected-overwrite",
        level: Level::Deny,
        test: Test::Code(overwritten),
        says: "This would replace {} and lose its secrets. Change one key with `{cc} set FILE KEY VALUE`, or append with `>>`.",
        stops: "
            echo A=1 > .env
            { echo A=1; } | tee .env
            cp .env.example .env
            vercel env pull .env --yes
            curl -so .env https://example.com/env
            yes | ssh-keygen -t ed25519 -N '' -f ~/.ssh/id_ed25519",
        passes: "
            echo A=1 >> .env
            cp -n .env.example .env
            [ -f .env ] || cp .env.example .env
            cp .env.example .env.local
            mv .env .env.bak && cp .env.example .env
            ssh-keygen -lf ~/.ssh/id_ed25519",
    },
    Rule {
        id: "protected-edit",
        level: Level::Deny,
        test: Test::Code(|case| on_protected(case, Action::Edit).next().map(|path| case.name(&path))),
        says: "Editing {} unseen can damage its secrets, with no backup. Use `{cc} set FILE KEY VALUE` or `{cc} unset FILE KEY`.",
        stops: "
            sed -i.bak 's/3000/4000/' .env
            sed -i '' -e /PORT/d .env
            perl -pi -e 's/a/b/' .env",
        passes: "
            sed -i 's/.env/.env.local/' README.md
            cc-redact set .env PORT 4000",
    },
    Rule {
        id: "protected-delete",
        level: Level::Deny,
        test: Test::Code(deleted),
        says: "This would delete {} and lose its secrets. Move it to a protected name such as `.env.bak`, or leave that to the user.",
        stops: "
            rm -f .env*
            shred -u ~/.ssh/id_ed25519
            find . -name '*.env' -delete",
        passes: "
            rm -f .env.example .env.test
            git rm --cached .env",
    },
    Rule {
        id: "protected-copy",
        level: Level::Deny,
        test: Test::Code(copied),
        says: "This would put the secrets of {}, which isn't protected. Use a protected name such as `.env.bak`.",
        stops: "
            cp .env /tmp/settings.txt
            mv .env env-old
            cat .env > notes.txt
            cp .env .env.example
            cp -r ~/.aws /tmp/aws-copy
            tar czf keys.tgz ~/.ssh",
        passes: "
            cp .env .env.bak
            cp .env src/
            sed 's/=.*/=/' .env > .env.example
            tar czf /tmp/src.tgz src",
    },
    Rule {
        id: "protected-mask",
        level: Level::Deny,
        test: Test::Code(saves_mask),
        says: "{}",
        stops: "echo 'url = {{REDACTED:DATABASE_URL}}' >> src/index.js",
        passes: "echo 'A mask reads {{REDACTED:NAME}}.' >> README.md",
    },
];

fn on_protected(case: &Case, action: Action) -> impl Iterator<Item = PathBuf> {
    case.effects()
        .filter(move |effect| effect.action == action)
        .flat_map(|effect| case.protected(&effect.file))
}

fn printed(case: &Case) -> Option<String> {
    on_protected(case, Action::Print).next().filter(|_| case.fate().shown).map(|path| case.name(&path))
}

fn deleted(case: &Case) -> Option<String> {
    let mut files = on_protected(case, Action::Delete).chain(on_protected(case, Action::DeleteTree));
    // Outside the project a missing file gets no benefit of the doubt, as with any other delete.
    let is_outside =
        |path: &Path| !path.starts_with(&case.policy().places.project) && !loss::is_temporary(case, path);
    files
        .find(|path| !path.is_symlink() && (holds_secrets(case, path) || is_outside(path)))
        .map(|path| case.name(&path))
}

fn overwritten(case: &Case) -> Option<String> {
    let copies = copies(case).into_iter().filter(|copy| copy.clobbers && case.is_protected(&copy.to));
    let mut files = on_protected(case, Action::Overwrite).chain(copies.map(|copy| copy.to));
    files.find(|path| holds_secrets(case, path)).map(|path| case.name(&path))
}

/// Whether the file is there, with something in it, by the time that the call runs.
fn holds_secrets(case: &Case, path: &Path) -> bool {
    let moves_it = |earlier: Case| {
        let moved =
            earlier.effects().filter(|effect| matches!(effect.action, Action::Copy { moves: true, .. }));
        moved.into_iter().any(|effect| earlier.call.path(&effect.file) == path)
    };
    let is_there = match path.metadata() {
        Ok(file) => file.len() > 0,
        Err(_) => {
            path.parent().is_some_and(|folder| !shell::is_known(folder)) && !loss::is_temporary(case, path)
        }
    };
    (is_there || !case.call.is_local())
        && case.call.missing.as_deref() != Some(path)
        && !case.earlier().any(moves_it)
}

pub struct Copied {
    pub from: PathBuf,
    pub to: PathBuf,
    pub moves: bool,
    clobbers: bool,
}

/// Each file or folder that the call copies or moves, and the path that it gets.
pub fn copies(case: &Case) -> Vec<Copied> {
    let mut copies = Vec::new();
    for effect in case.effects().filter(|_| case.call.is_local()) {
        let Action::Copy { to, moves, clobbers } = &effect.action else { continue };
        let target = case.call.path(to);
        let takes_content = effect.file.text.ends_with("/.")
            || (case.call.program == "rsync" && effect.file.text.ends_with('/'));
        let is_folder = to.text.ends_with('/')
            || target.ends_with(shell::UNKNOWN.to_string())
            || target.is_dir()
            || is_made_folder(case, &target);
        for from in case.paths(&effect.file) {
            let name = from.file_name().filter(|_| is_folder && !takes_content);
            let to = name.map_or(target.clone(), |name| target.join(name));
            copies.push(Copied { from, to, moves: *moves, clobbers: *clobbers });
        }
    }
    copies
}

fn is_made_folder(case: &Case, path: &Path) -> bool {
    case.line.calls[..case.id].iter().any(|call| match call.program.as_str() {
        "mkdir" => call.args.iter().any(|arg| call.path(arg) == path),
        "mktemp" => call.options("").has("-d") && call.printed().is_some_and(|made| path == Path::new(&made)),
        _ => false,
    })
}

fn copied(case: &Case) -> Option<String> {
    let spell = |from: &Path, to: &Path| format!("{} in {}", case.name(from), case.name(to));
    let exposes = |copy: &Copied| {
        let mut files = protected_within(case, &copy.from).into_iter();
        files.find_map(|file| {
            let inside = file.strip_prefix(&copy.from).ok()?;
            let to = if inside == Path::new("") { copy.to.clone() } else { copy.to.join(inside) };
            (case.policy().protection(&to).is_none() && !to.starts_with("/dev/null"))
                .then(|| spell(&file, &to))
        })
    };
    let packs = |file: &Arg, to: &Option<Arg>| {
        // An archive of a project is a backup. One of named credentials is a copy of them.
        let project = &case.policy().places.project;
        let paths = case.paths(file).into_iter().filter(|path| !path.is_dir() || !path.starts_with(project));
        let secret = paths.flat_map(|path| protected_within(case, &path)).next()?;
        let to = to.as_ref().map(|to| case.call.path(to)).or_else(|| case.fate().saved.clone())?;
        Some(spell(&secret, &to))
    };
    let redirected = || Some(spell(&on_protected(case, Action::Print).next()?, case.fate().saved.as_ref()?));
    copies(case).iter().find_map(exposes).or_else(redirected).or_else(|| {
        case.effects().find_map(|effect| {
            if let Action::Archive { to } = &effect.action { packs(&effect.file, to) } else { None }
        })
    })
}

/// The path if it is a protected file, or else those inside it that the call doesn't exclude.
pub fn protected_within(case: &Case, path: &Path) -> Vec<PathBuf> {
    if !path.is_dir() {
        return Vec::from_iter(case.is_protected(path).then(|| path.to_owned()));
    }
    let mut files = survey(case.policy(), path).protected;
    files.retain(|file| !transfers::excludes(case.call, file.strip_prefix(path).unwrap_or(file)));
    files
}

fn saves_mask(case: &Case) -> Option<String> {
    let call = case.call;
    let mut texts = call.args.iter().chain(call.stdin());
    if !call.is_local() || call.wraps || !texts.any(|arg| arg.text.contains("{{REDACTED")) {
        return None;
    }
    let check = |path: &Path, text: &str, append| overwrite::saves_mask(case.line.scope, path, text, append);
    if let (Output::File(file), Some(text)) = (&call.output, call.printed())
        && let Some(reason) = check(&file.path, &text, file.append)
    {
        return Some(reason);
    }
    case.effects().find_map(|effect| match effect.action {
        Action::Overwrite | Action::Append if call.program == "tee" => {
            check(&call.path(&effect.file), &call.printed()?, effect.action == Action::Append)
        }
        // What an edit's script adds is in its text.
        Action::Edit => call.args.iter().find_map(|script| {
            let replacement =
                script.text.rsplit(['/', '|', '#']).nth(1).filter(|_| script.text.starts_with('s'))?;
            check(&call.path(&effect.file), replacement, true)
        }),
        _ => None,
    })
}
