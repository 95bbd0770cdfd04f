//! Programs that copy, pack or upload files.

use super::effects::{Action, Effects, input_file};
use super::form::{
    fits, {self},
};
use crate::app::shell::{Arg, Call, Git, Host, Options};

const SYNC_VALUED: &str = "-e --rsh --exclude --include --exclude-from --include-from -f --filter --files-from \
    --chmod --chown --rsync-path --link-dest --backup-dir";
const SCP_VALUED: &str = "-i -P -o -F -J -l -c -S";
const CURL_BODIES: &str = "-d --data --data-binary --data-ascii --data-urlencode --json -F --form";
const CURL_VALUED: &str = "-d --data --data-binary --data-ascii --data-urlencode --json -F --form -T --upload-file \
    -H --header -X --request -u --user -o -A -b -c -w -m";

/// These send the files among their operands.
const UPLOADS: &str = "
    gh gist create|new|edit
    gh release upload|create
    glab snippet create
    glab release upload|create
    croc|wormhole send
    ffsend upload
    pastebinit|gist|wgetpaste|termbin";

/// These send the file that follows an option.
const UPLOAD_OPTIONS: [(&str, &str); 7] = [
    ("wget", "--post-file --body-file"),
    ("gh|glab issue|pr|mr|release|api", "-F --body-file --notes-file --input"),
    ("az storage .. upload*", "-f --file -s --source"),
    ("aws s3api put-object", "--body"),
    ("wrangler r2 object put", "-f --file"),
    ("mail|mailx|mutt", "-a -A --attach"),
    ("pastebinit", "-i"),
];

pub fn add(call: &Call, effects: &mut Effects) {
    match call.program.as_str() {
        "cp" | "mv" | "install" | "ln" => {
            copy(call, &call.options("-t --target-directory -m -o -g -S"), effects)
        }
        "git" => {
            if let Some(git) = Git::read(call).filter(|git| git.subcommand == "mv" && !git.is_dry_run()) {
                copy(call, &git.options(), effects);
            }
        }
        "rsync" if call.options(SYNC_VALUED).has("-n --list-only") => {}
        "rsync" => sync(call, call.options(SYNC_VALUED), effects),
        "scp" => sync(call, call.options(SCP_VALUED), effects),
        "aws" | "gsutil" | "gcloud" | "rclone" | "s3cmd" | "azcopy" | "kubectl" => bucket_copy(call, effects),
        "tar" | "gtar" | "bsdtar" => tar(call, effects),
        "zip" | "7z" => {
            let mut operands =
                call.options("-x -P").operands.into_iter().skip(usize::from(call.program == "7z"));
            effects
                .add(Action::Archive { to: operands.next().filter(|to| to.text != "-").cloned() }, operands);
        }
        "curl" => curl(call, effects),
        "http" | "https" | "xh" => {
            let files = call.args.iter().filter_map(|arg| Some(arg.with_text(arg.text.split_once('@')?.1)));
            effects.add(Action::Upload, &Vec::from_iter(files));
        }
        _ => {}
    }
    if form::find(UPLOADS, call).is_some() {
        effects.add(Action::Upload, call.options("-d --desc -t --title -n --notes -f --filename").operands);
    }
    for (_, names) in UPLOAD_OPTIONS.iter().filter(|(form, _)| form::find(form, call).is_some()) {
        let file = |value: &Arg| value.with_text(value.text.rsplit("=@").next().unwrap_or_default());
        effects.add(Action::Upload, &Vec::from_iter(call.options(names).values(names).map(file)));
    }
    if call.input != crate::app::shell::Input::Nothing && sends_stdin(call) {
        effects.add(Action::Upload, &input_file(call));
    }
}

/// Whether what comes on stdin leaves this machine.
pub fn sends_stdin(call: &Call) -> bool {
    const FORMS: &str = "
        nc|ncat|netcat|socat|telnet|http|https|xh|mail|mailx|mutt|sendmail
        aws s3 cp
        gsutil cp
        rclone rcat
        gh|glab issue|pr|mr -F|--body-file";
    let takes_stdin = |arg: &Arg| fits("-|*@-|*<-|*/dev/stdin", &arg.text);
    (call.host == Host::Remote && fits("cat|tee|tar|dd", &call.program))
        || (call.program == "curl"
            && call.args.iter().any(takes_stdin)
            && !call.options("-K -H").has("-K --config"))
        || [FORMS, UPLOADS].iter().any(|forms| form::find(forms, call).is_some())
}

/// The arguments that make up a request's body.
pub fn bodies(call: &Call) -> Vec<Arg> {
    let (valued, names) = match call.program.as_str() {
        "curl" => (CURL_VALUED, "-d --data --data-binary --data-raw --data-urlencode --json -F --form"),
        "wget" => ("--post-data", "--post-data"),
        "gh" | "glab" if form::find("gh|glab issue|pr|mr", call).is_some() => {
            ("-b --body -m -d", "-b --body -m -d")
        }
        _ => return Vec::new(),
    };
    call.options(valued).values(names).cloned().collect()
}

fn copy(call: &Call, options: &Options, effects: &mut Effects) {
    let (to, files) = match (options.value("-t --target-directory"), options.operands.split_last()) {
        (Some(folder), _) => (folder.with_text(format!("{}/", folder.text)), &options.operands[..]),
        (None, Some((to, files))) => ((*to).clone(), files),
        (None, None) => return,
    };
    // Reading through a symbolic link is guarded like reading its target.
    if call.program == "ln" && options.has("-s --symbolic") {
        return effects.add(Action::Overwrite, options.has("-f --force").then_some(&to));
    }
    let keeps = options.has("-n --no-clobber -i --interactive -b --backup --ignore-existing")
        || call.args.iter().any(|arg| arg.text == "--update=none");
    let action =
        Action::Copy { to, moves: fits("mv|git", &call.program), clobbers: !keeps || call.program == "scp" };
    effects.add(action, files.iter().copied());
}

pub fn is_remote(place: &Arg) -> bool {
    place.text.split_once(':').is_some_and(|(host, _)| !host.contains('/') || !host.starts_with(['/', '.']))
}

fn sync(call: &Call, options: Options, effects: &mut Effects) {
    let Some((to, files)) = options.operands.split_last() else { return };
    if call.args.iter().any(|arg| fits("--delete*|--del", &arg.text)) && !files.is_empty() {
        // Without a final slash, rsync mirrors into a folder of the source's name.
        let name = |file: &&Arg| {
            file.text.rsplit(['/', ':']).next().filter(|_| call.program == "rsync").map(str::to_owned)
        };
        let folders =
            files.iter().map(|file| to.with_text(format!("{}/{}", to.text, name(file).unwrap_or_default())));
        effects.add(Action::Mirror, &Vec::from_iter(folders));
    }
    let local = files.iter().copied().filter(|file| !is_remote(file));
    if is_remote(to) {
        effects.add(Action::Upload, local);
    } else {
        let clobbers = !options.has("--ignore-existing --backup");
        effects.add(
            Action::Copy { to: (*to).clone(), moves: options.has("--remove-source-files"), clobbers },
            files.iter().copied(),
        );
    }
}

fn bucket_copy(call: &Call, effects: &mut Effects) {
    const VALUED: &str = "--profile --region --exclude --include --acl --endpoint-url --cache-control \
        --content-type --storage-class --sse -x -n --namespace -c";
    let mut options = call.options(VALUED);
    let is_verb = |arg: &&Arg| fits("cp|mv|sync|rsync|copy|copyto|move|put", &arg.text);
    if let Some(verb) = options.operands.iter().take(2).position(is_verb) {
        options.operands.drain(..=verb);
        sync(call, options, effects);
    }
}

fn tar(call: &Call, effects: &mut Effects) {
    // In `tar czf`, the first word is options without their dash.
    let mut args = call.args.clone();
    if let Some(first) = args.first_mut().filter(|first| !first.text.starts_with('-')) {
        first.text.insert(0, '-');
    }
    let options = Options::read(&args, "-f --file -C --directory --exclude -X --exclude-from -T");
    if !options.has("-c --create -r --append -u") {
        return;
    }
    let to = options.value("-f --file").filter(|to| to.text != "-").cloned();
    let within = |file: &&Arg| match options.value("-C --directory") {
        Some(folder) if !file.text.starts_with('/') => {
            file.with_text(format!("{}/{}", folder.text, file.text))
        }
        _ => (*file).clone(),
    };
    effects.add(Action::Archive { to }, &Vec::from_iter(options.operands.iter().map(within)));
}

fn curl(call: &Call, effects: &mut Effects) {
    let options = call.options(CURL_VALUED);
    effects.add(Action::Upload, options.values("-T --upload-file"));
    for body in options.values(CURL_BODIES) {
        // `@file`, `name@file`, `name=@file;type=text/plain` or `name=<file`.
        let Some((name, file)) = body.text.split_once(['@', '<']) else { continue };
        if !name.trim_end_matches('=').contains(['=', '{', ' ']) {
            let file = file.split(';').next().unwrap_or(file).trim_matches('"');
            effects.add(Action::Upload, [&body.with_text(file)]);
        }
    }
}

/// Whether the call's `--exclude` options leave out a file, given by its path inside the folder.
pub fn excludes(call: &Call, inside: &std::path::Path) -> bool {
    const NAMES: &str = "--exclude -x --filter";
    let options = call.options(NAMES);
    let leaves_out = |pattern: &Arg| {
        let pattern = pattern.text.trim_start_matches("- ").trim_start_matches("./").trim_matches('/');
        let Ok(pattern) = glob::Pattern::new(pattern.trim_start_matches("**/")) else { return false };
        inside.ancestors().any(|path| pattern.matches_path(path))
            || inside.iter().any(|name| pattern.matches_path(name.as_ref()))
    };
    // A list in a file, such as .gitignore, is trusted to cover them.
    options.has("--exclude-from --files-from --exclude-vcs-ignores")
        || options.values(NAMES).any(|pattern| pattern.text.ends_with(".gitignore") || leaves_out(pattern))
}
