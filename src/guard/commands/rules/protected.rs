//! Protected files: printing, replacing, editing, deleting and copying them.

use std::path::{Path, PathBuf};

use crate::app::guard::commands::case::Case;
use crate::app::guard::commands::content::{
    Content, Origin, {self},
};
use crate::app::guard::commands::copies::Copied;
use crate::app::guard::commands::effects::Action;
use crate::app::guard::commands::rule::{Rule, Test};
use crate::app::guard::commands::search::Search;
use crate::app::guard::commands::{appends, loss, transfers, twins, watched};
use crate::app::guard::overwrite;
use crate::app::policy::Level;
use crate::app::policy::walk::survey;
use crate::app::shell::{
    Arg, Output, {self},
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
            cat .env.production
            cp .env .env.bak && cat .env.bak
            cp -n .env.example .env; cat .env
            cp .env.example .env.local && php artisan key:generate && cat .env.local
            openssl req -x509 -keyout /tmp/k.pem -out /tmp/c.pem; cat /tmp/k.pem
            ssh web cat /srv/shop/.env
            python3 -c "print(open('.env').read())""#,
        passes: r#"
            cat .env.example ~/.ssh/id_ed25519.pub
            grep -c = .env
            d=$(mktemp -d); cd $d; echo A=1 > .env; cat .env
            openssl req -x509 -keyout /tmp/k.pem -out /tmp/c.pem; cat /tmp/c.pem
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
            mv .env .env.bak; echo A=1 > .env.bak
            python3 -c \"p='.env'; open(p, 'w').write('A=1')\"
            python3 -c \"p='.env'; Path(p).open(mode='w')\"
            python3 -c \"p=pathlib.Path('.env'); p.write_text('A=1')\"
            python3 -c \"os.replace(made, '.env')\"
            node -e \"fs.copyFileSync('.env.example', '.env')\"
            curl -so .env https://example.com/env
            yes | ssh-keygen -t ed25519 -N '' -f ~/.ssh/id_ed25519",
        passes: "
            echo A=1 >> .env
            cp -n .env.example .env
            [ -f .env ] || cp .env.example .env
            cp .env.example .env.local
            mv .env .env.bak && cp .env.example .env
            cp .env .env.bak; echo A=1 >> .env; npm test; mv .env.bak .env
            mv .env .env.bak; cp .env.example .env; npm test; mv .env.bak .env
            python3 -c \"p='.env'; open(p, 'a').write('A=1'); text.replace('.env.example', '.env')\"
            ssh-keygen -lf ~/.ssh/id_ed25519",
    },
    Rule {
        id: "protected-append",
        level: Level::Deny,
        test: Test::Code(appends::joined_to_last_line),
        says: "{} has no final newline, so this would join its last line and damage that value. Use `{cc} set FILE KEY VALUE`, or start the text with a newline.",
        stops: "
            echo A=1 >> out/.env.ci
            { echo A=1; echo B=2; } >> out/.env.ci
            cat .env.example >> out/.env.ci
            echo A=1 | tee -a out/.env.ci",
        passes: r#"
            echo A=1 >> .env; echo A=1 >> .env.new
            printf '\nA=1\n' >> out/.env.ci
            echo -e "\nA=1" | tee -a out/.env.ci
            { echo; echo A=1; } >> out/.env.ci
            echo "" >> out/.env.ci && echo A=1 >> out/.env.ci"#,
    },
    Rule {
        id: "protected-edit",
        level: Level::Deny,
        test: Test::Code(edited),
        says: "Editing {} unseen can damage its secrets, with no backup. Leave it out, and use `{cc} set FILE KEY VALUE` or `{cc} unset FILE KEY`.",
        stops: "
            sed -i.bak 's/3000/4000/' .env
            sed -i '' -e /PORT/d .env
            find . -type f -exec sed -i s/shop/store/g {} +
            find . -type f | xargs grep -l shop | xargs sed -i /shop/d
            grep -rl shop . | xargs sed -i 's|sho[pt]|store|'
            perl -pi -e 's/a/b/' .env",
        passes: "
            sed -i 's/.env/.env.local/' README.md
            cp .env.example .env.local && sed -i s/3000/1/ .env.local
            find . -type f -exec sed -i s/Shop/Store/g {} +
            find . -type f ! -name '.env*' -exec sed -i s/shop/store/g {} +
            grep -rl basket . | xargs sed -i /basket/d
            grep -rl shop --exclude='.env*' . | xargs sed -i s/shop/store/
            grep -rl shop . | grep -v '[.]env' | xargs sed -i s/shop/store/
            rg -l shop | xargs sed -i s/shop/store/
            cc-redact set .env PORT 4000",
    },
    Rule {
        id: "protected-delete",
        level: Level::Deny,
        test: Test::Code(deleted),
        says: "This would delete {} and lose its secrets. Move it to a protected name such as `.env.bak`, or leave that to the user.",
        stops: "
            rm -f .env*
            mv .env .env.bak; npm test; rm -f .env.bak
            mv .env .env.bak; rm .env.b*
            d=$(mktemp -d); mv .env $d/; rm -rf $d
            cp .env .env.bak && rm .env
            shred -u ~/.ssh/id_ed25519
            find . -name '*.env' -delete",
        passes: "
            rm -f .env.example .env.test
            cp .env .env.bak; npm test; rm .env.bak
            d=$(mktemp -d); mv .env $d/; npm test; mv $d/.env .; rm -rf $d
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
            python3 -c \"shutil.copy('.env', 'notes.txt')\"
            python3 -c \"Path('.env').rename('old')\"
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
        id: "protected-watched",
        level: Level::Ask,
        test: Test::Code(watched::lost_secret),
        says: "This would remove the secret {}, and git has no copy. Use Edit beside it, or `{cc} set FILE KEY VALUE`.",
        stops: "
            rm out/*.tfvars
            echo 'region = 1' > out/prod.tfvars
            cp README.md out/prod.tfvars",
        passes: "
            echo 'region = 1' >> out/prod.tfvars
            echo a=1 > .npmrc; rm .npmrc
            cp -n README.md out/prod.tfvars
            [ -f out/prod.tfvars ] || cp README.md out/prod.tfvars
            cp out/prod.tfvars out/old.tfvars && cp README.md out/prod.tfvars
            sed s/1/2/ out/prod.tfvars > new && mv new out/prod.tfvars",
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
    // `git show` prints another version than the one on disk.
    let is_plain = |path: &PathBuf| {
        case.call.program != "git" && made_here(case, path).is_some_and(|content| content.is_plain)
    };
    let mut files = on_protected(case, Action::Print).filter(|_| case.fate().shown);
    files.find(|path| !is_plain(path)).map(|path| case.name(&path))
}

fn edited(case: &Case) -> Option<String> {
    let files = case.effects().filter(|effect| effect.action == Action::Edit).flat_map(|effect| {
        Search::behind(case, &effect.file)
            .map_or_else(|| case.protected(&effect.file), |search| search.changed_by(case.call))
    });
    files.into_iter().find(|path| made_here(case, path).is_none()).map(|path| case.name(&path))
}

/// The content of a file that the command line itself has made, other than from a protected one.
fn made_here(case: &Case, path: &Path) -> Option<Content> {
    let content = case.call.is_local().then(|| content::after(case.line, case.id, path))?;
    match &content.origin {
        Origin::Written => Some(content),
        Origin::Disk(source) if source.is_file() && case.policy().protection(source).is_none() => {
            Some(content)
        }
        Origin::Disk(_) | Origin::Gone => None,
    }
}

fn deleted(case: &Case) -> Option<String> {
    case.effects().find(|effect| matches!(effect.action, Action::Delete | Action::DeleteTree))?;
    let arrived = content::arrivals(case.line, case.id)
        .filter(|path| case.call.is_local() && content::deletes(case, path) && case.is_protected(path));
    let named = on_protected(case, Action::Delete).chain(on_protected(case, Action::DeleteTree));
    // Outside the project a missing file gets no benefit of the doubt, as with any other delete.
    let is_missing_outside = |path: &Path| {
        !path.exists() && !path.starts_with(&case.policy().places.project) && !loss::is_temporary(case, path)
    };
    named
        .chain(arrived)
        .find(|path| !path.is_symlink() && (loses_secrets(case, path) || is_missing_outside(path)))
        .map(|path| case.name(&path))
}

fn overwritten(case: &Case) -> Option<String> {
    let copies = case.copies().iter().filter(|copy| copy.clobbers && case.is_protected(&copy.to));
    let mut files = on_protected(case, Action::Overwrite).chain(copies.map(|copy| copy.to.clone()));
    files.find(|path| loses_secrets(case, path)).map(|path| case.name(&path))
}

/// Whether the file holds something when the call runs, of which no copy stays.
fn loses_secrets(case: &Case, path: &Path) -> bool {
    if case.call.missing.as_deref() == Some(path) {
        return false;
    }
    if !case.call.is_local() {
        return true;
    }
    let Origin::Disk(original) = content::after(case.line, case.id, path).origin else { return false };
    match original.metadata() {
        // Writing through a link replaces a file that would look like its own twin.
        Ok(file) if path.is_symlink() => file.len() > 0,
        Ok(file) => file.len() > 0 && case.is_protected(&original) && !twins::survives(case, path, &original),
        Err(_) => {
            path.parent().is_some_and(|folder| !shell::is_known(folder)) && !loss::is_temporary(case, path)
        }
    }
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
    case.copies().iter().find_map(exposes).or_else(redirected).or_else(|| {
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
