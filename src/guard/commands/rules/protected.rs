//! Protected files: printing, replacing, editing, deleting and copying them.

use super::{Action, Case, Harm, Level, Rule, Test};
use std::path::{Path, PathBuf};

use crate::app::guard::commands::content::{self, Content, Provenance};
use crate::app::guard::commands::search::{self, Search};
use crate::app::guard::commands::{appends, loss, masks, patches, spare, transfers, watched};
use crate::app::paths::file_name;
use crate::app::policy::walk::survey;
use crate::app::shell::{self, Arg, Fact};

pub const RULES: &[Rule] = &[
    Rule {
        id: "protected-print",
        level: Level::Deny,
        tests: &[Test::Code(printed)],
        says: "This would print the secrets in {detail}. {way_out}",
        way_out: "Use {read_tool}, which shows it with the values hidden, or `{cc} keys`.",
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
        tests: &[Test::Code(overwritten)],
        says: "This would replace {detail} and lose its secrets. {way_out}",
        way_out: "Change one key with `{cc} set FILE KEY VALUE`, or append with `>>`.",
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
        tests: &[Test::Code(appends::joined_to_last_line)],
        says: "{detail} has no final newline, so this would join its last line and damage that value. {way_out}",
        way_out: "Use `{cc} set FILE KEY VALUE`, or start the text with a newline.",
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
        tests: &[Test::Code(edited)],
        says: "Editing {detail} unseen can damage its secrets. {way_out}",
        way_out: "Leave it out, and use `{cc} set FILE KEY VALUE` or `{cc} unset FILE KEY`.",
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
        tests: &[Test::Code(deleted)],
        says: "This would delete {detail} and lose its secrets. {way_out}",
        way_out: "Move it to a protected name such as `.env.bak`, or leave that to the user.",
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
        tests: &[Test::Code(copied)],
        says: "This would put the secrets of {detail}, which isn't protected. {way_out}",
        way_out: "Use a protected name such as `.env.bak`.",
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
        tests: &[Test::Code(watched::lost_secret)],
        says: "This would remove the secret {key} from {detail}, and git has no copy. {way_out}",
        way_out: "Use {edit} beside it, or `{cc} set FILE KEY VALUE`.",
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
        tests: &[Test::Code(masks::saved)],
        says: "This would save a mask or a placeholder in {detail}, where it would take the place of a working value. {way_out}",
        way_out: "Use `{cc} set FILE KEY VALUE`, which takes a mask for its secret, or copy the file with `cp`.",
        stops: r#"
            echo 'url = {{REDACTED:DATABASE_URL}}' >> src/index.js
            echo 'TOKEN={{REDACTED:github-token}}' >> .env
            echo 'a = "{{REDACTED}}"' | sort | tee -a out/prod.tfvars
            sed -i '$a b = "{{REDACTED:B}}"' out/prod.tfvars
            python3 -c "open('.env', 'a').write('A={{REDACTED:A}}')"
            cc-redact view .env >> .env
            cc-redact view .env | grep URL | tee .env.local
            echo "$(cc-redact mask < debug.txt)" >> .env
            cc-redact view .env > /tmp/view; mv /tmp/view .env.local"#,
        passes: "
            echo 'A mask reads {{REDACTED:NAME}}.' >> README.md
            sed -i '/{{REDACTED:B}}/d' out/prod.tfvars
            cc-redact view .env > .env.example
            cc-redact view .env | grep -c URL; echo A=1 >> .env",
    },
];

fn on_protected(case: &Case, action: Action) -> impl Iterator<Item = PathBuf> {
    case.effects()
        .filter(move |effect| effect.action == action)
        .flat_map(|effect| case.protected(&effect.file))
}

fn printed(case: &Case) -> Vec<Harm> {
    // `git show` prints another version than the one on disk.
    let is_plain = |path: &PathBuf| {
        case.call.program != "git" && made_here(case, path).is_some_and(|content| content.is_plain)
    };
    // A search across many files is left to masking, as `grep -r` is.
    let is_across = |file: &Arg| {
        let by_glob = || file.pattern.is_some() && !search::is_aimed(&file_name(file.text.as_ref()));
        case.facts.get(Fact::Language) == Some("grep")
            && Search::behind(case, file).map_or_else(by_glob, |search| !search.is_aimed())
    };
    let printed = case.effects().filter(|effect| effect.action == Action::Print && !is_across(&effect.file));
    let files = printed.flat_map(|effect| case.protected(&effect.file)).filter(|_| case.destination().shown);
    files.filter(|path| !is_plain(path)).map(|path| case.harm_to(&path)).collect()
}

fn edited(case: &Case) -> Vec<Harm> {
    let files = case.effects().filter(|effect| effect.action == Action::Edit).flat_map(|effect| {
        Search::behind(case, &effect.file)
            .map_or_else(|| case.protected(&effect.file), |search| search.changed_by(case.facts))
    });
    let patched =
        patches::of(case).into_iter().map(|patched| patched.file).filter(|file| case.is_protected(file));
    let stays_plain = |path: &Path| {
        case.call.is_local()
            && matches!(content::after(case.line, case.id, path).provenance, Provenance::Disk(source) if source == path)
            && spare::holds_no_secret(case, path)
    };
    files
        .chain(patched)
        .filter(|path| made_here(case, path).is_none() && !stays_plain(path))
        .map(|path| case.harm_to(&path))
        .collect()
}

/// The content of a file that the command line itself has made, other than from a protected one.
fn made_here(case: &Case, path: &Path) -> Option<Content> {
    let content = case.call.is_local().then(|| content::after(case.line, case.id, path))?;
    match &content.provenance {
        Provenance::Written => Some(content),
        Provenance::Disk(source) if source.is_file() && case.policy().protection(source).is_none() => {
            Some(content)
        }
        Provenance::Disk(_) | Provenance::Gone => None,
    }
}

fn deleted(case: &Case) -> Vec<Harm> {
    if !case.effects().any(|effect| matches!(effect.action, Action::Delete | Action::DeleteTree)) {
        return Vec::new();
    }
    let arrived = content::arrivals(case.line, case.id)
        .filter(|path| case.call.is_local() && content::deletes(case, path) && case.is_protected(path));
    let named = on_protected(case, Action::Delete).chain(on_protected(case, Action::DeleteTree));
    let files = named.chain(arrived).filter(|path| !path.is_symlink());
    files.filter_map(|path| lost_secrets(case, &path)).collect()
}

fn overwritten(case: &Case) -> Vec<Harm> {
    let copies = case.copies().iter().filter(|copy| copy.clobbers && case.is_protected(&copy.to));
    let files = on_protected(case, Action::Overwrite).chain(copies.map(|copy| copy.to.clone()));
    files.filter_map(|path| lost_secrets(case, &path)).collect()
}

/// What the file holds when the call runs, if no copy of that stays.
fn lost_secrets(case: &Case, path: &Path) -> Option<Harm> {
    if case.call.missing.as_deref() == Some(path) {
        return None;
    }
    if !case.call.is_local() {
        return Some(case.harm_to(path));
    }
    let Provenance::Disk(original) = content::after(case.line, case.id, path).provenance else { return None };
    let is_lost = match original.metadata() {
        // Writing through a link replaces its target, which would be taken for a copy that stays.
        Ok(file) if path.is_symlink() => file.len() > 0,
        Ok(file) => {
            file.len() > 0
                && case.is_protected(&original)
                && !spare::has_lasting_copy(case, path, &original)
                && !spare::is_expendable(case, &original)
        }
        Err(_) => {
            path.parent().is_some_and(|folder| !shell::is_known(folder)) && !loss::is_temporary(case, path)
        }
    };
    is_lost.then(|| case.harm_to(path).at(&original))
}

fn copied(case: &Case) -> Vec<Harm> {
    // Each protected file, and the path that its content gets to.
    let mut exposed: Vec<(PathBuf, PathBuf)> = Vec::new();
    for copy in case.copies() {
        for file in protected_within(case, &copy.from) {
            let to =
                copy.to.iter().chain(file.strip_prefix(&copy.from).unwrap_or(&file)).collect::<PathBuf>();
            if case.policy().protection(&to).is_none() && !to.starts_with("/dev/null") {
                exposed.push((file, to));
            }
        }
    }
    let saved = || case.destination().saved.clone();
    exposed.extend(on_protected(case, Action::Print).filter_map(|file| Some((file, saved()?))));
    for effect in case.effects() {
        let Action::Archive { to } = &effect.action else { continue };
        let archive = || to.as_ref().map(|to| case.call.path(to)).or_else(saved);
        // An archive of a project is a backup. One of named credentials is a copy of them.
        let is_backup = |path: &PathBuf| path.is_dir() && path.starts_with(&case.policy().places.project);
        let paths = case.paths(&effect.file).into_iter().filter(|path| !is_backup(path));
        exposed.extend(
            paths.flat_map(|path| protected_within(case, &path)).filter_map(|file| Some((file, archive()?))),
        );
    }
    let harm = |(from, to): &(PathBuf, PathBuf)| {
        Harm::new(format!("{} in {}", case.name(from), case.name(to))).at(from)
    };
    exposed.iter().map(harm).collect()
}

/// The path if it is a protected file, or else those inside it that the call doesn't exclude.
pub fn protected_within(case: &Case, path: &Path) -> Vec<PathBuf> {
    if !path.is_dir() {
        return Vec::from_iter(case.is_protected(path).then(|| path.to_owned()));
    }
    let mut files = survey(case.policy(), path).protected;
    files.retain(|file| !transfers::excludes(case.facts, file.strip_prefix(path).unwrap_or(file)));
    files
}
