//! Files and disks: recursive deletes, mirrors, and writes to a device.

use super::{Action, Case, Harm, Level, Rule, Test};
use std::path::Path;

use crate::app::guard::commands::case::Place;
use crate::app::guard::commands::loss::{self, Loss};
use crate::app::guard::commands::search::Search;
use crate::app::guard::commands::{data, moves, repository, transfers};
use crate::app::shell::{self, Arg, fits};

pub const RULES: &[Rule] = &[
    Rule {
        id: "files-wipe",
        level: Level::Deny,
        tests: &[Test::Code(wiped)],
        says: "This would delete everything in {detail}. {way_out}",
        way_out: "Name the files or folders that should go.",
        stops: r#"
            rm -rf dist ~/
            sudo rm -r --no-preserve-root /*
            out=; rm -rf "$out/"
            cd && find . -delete
            ssh web 'rm -rf /'"#,
        passes: "
            echo rm -rf /
            rm -rf '~'
            docker run --rm alpine rm -rf /",
    },
    Rule {
        id: "files-delete",
        level: Level::Ask,
        tests: &[Test::Code(deleted)],
        says: "This would delete {detail}, which no build makes again. {way_out}",
        way_out: "Delete only the files meant, or move it to a temp folder.",
        stops: r#"
            rm src -Rf
            rm -rf .git
            rm -rf !(dist)
            rm -rf data
            rm -rf out
            rm src/*.js
            rm -rf "$SOMEWHERE"
            mv src old && rm -rf old
            find src -type f | xargs rm
            find . -name '*.js' -delete
            rsync -a --delete dist/ src/
            docker run -v "$PWD":/app -w /app alpine rm -rf src
            python3 -c "import shutil; shutil.rmtree('src')""#,
        passes: r#"
            rm -rf node_modules dist/* not-there-yet
            rm -f src/new.js *.log
            rm -rf /tmp/cc-redact-example ~/.cache/pip "dist/$NAME"
            d=$(mktemp -d); cd "$d" && rm -rf *; rm -rf "$d"
            find . -name .git -prune -o \( -name '*.pyc' -o -name __pycache__ \) -print0 | xargs -0 rm -rf
            find dist -type f -delete
            rsync -an --delete dist/ src/
            docker run -v "$PWD":/app:ro alpine rm -rf /app /etc
            docker exec web rm -rf /tmp/cache"#,
    },
    Rule {
        id: "files-data",
        level: Level::Ask,
        tests: &[Test::Code(data::lost)],
        says: "This would lose the data in {detail}, of which git has no copy. {way_out}",
        way_out: "Rename it, or copy it first.",
        stops: "
            rm -f data/shop.db
            rm data/*.db
            : > data/shop.db
            cp README.md data/shop.db",
        passes: "
            rm -f data/other.db
            cp data/shop.db data/old.db && rm data/shop.db
            mv data/shop.db data/old.db",
    },
    Rule {
        id: "files-move",
        level: Level::Ask,
        tests: &[Test::Code(moves::piled_up)],
        says: "{detail} is no folder, so each file that is moved there would replace the one before. {way_out}",
        way_out: "Make the folder first, and end its name with a slash.",
        stops: r#"
            for f in src/*.js; do mv "$f" sorted; done
            mv src/new.js sorted; mv README.md sorted
            find src -name '*.js' -exec mv {} sorted \;
            ls src/*.js | while read f; do mv "$f" sorted; done"#,
        passes: r#"
            mkdir -p sorted/js; for f in src/*.js; do mv "$f" sorted; done
            for f in src/*.js; do mv "$f" sorted/; mv "$f" "$f.old"; done
            mv src/new.js a; mv src/index.js src/new.js; mv a src/index.js
            for f in src/*.js; do mv $f tmp; sort tmp > $f; done
            mv "$(ls -t src/*.js | head -1)" latest.js
            find src -name new.js -exec mv {} old.js \;"#,
    },
    Rule {
        id: "files-permissions",
        level: Level::Ask,
        tests: &[Test::Code(permissions)],
        says: "This would change the mode or owner of everything in {detail}, which can't be undone. {way_out}",
        way_out: "Name the folder that needs it.",
        stops: "
            sudo chown -R me /usr
            chmod -R 777 ~",
        passes: "chmod -R u+w src ~/.ssh",
    },
    Rule {
        id: "files-crontab",
        level: Level::Ask,
        tests: &[Test::Is("crontab -r")],
        says: "{detail} -r would delete every scheduled job. {way_out}",
        way_out: "Save them first with `crontab -l`.",
        stops: "crontab -r",
        passes: "crontab -l",
    },
    Rule {
        id: "files-disk",
        level: Level::Deny,
        tests: &[Test::Is(ERASES), Test::When(ERASES_DEVICE, names_device), Test::Code(written_disks)],
        says: "{detail} would erase a disk or a volume. {way_out}",
        way_out: "Work on an image file, or leave this to the user.",
        stops: "
            dd if=/dev/zero of=/dev/nvme0n1
            cat image.iso > /dev/sdb
            sudo mkfs.ext4 /dev/sdb1
            wipefs -a /dev/sdb
            parted -s /dev/sdb mklabel gpt
            zfs destroy -r tank/data",
        passes: "
            dd if=/dev/sda of=/dev/null count=1
            mkfs.ext4 /tmp/disk.img
            wipefs /dev/sdb
            fdisk -l /dev/sda
            diskutil list",
    },
];

fn wiped(case: &Case) -> Vec<Harm> {
    losses(case)
        .filter_map(|loss| if let Loss::Everything(harm) = loss { Some(harm) } else { None })
        .collect()
}

fn deleted(case: &Case) -> Vec<Harm> {
    losses(case).filter_map(|loss| if let Loss::Work(harm) = loss { Some(harm) } else { None }).collect()
}

fn losses(case: &Case) -> impl Iterator<Item = Loss> {
    case.effects().flat_map(|effect| match effect.action {
        Action::Delete => of_many_files(case, &effect.file),
        Action::Mirror if transfers::is_remote(&effect.file) => {
            let target = effect.file.text.split_once(':').filter(|_| case.facts.name == "rsync");
            let path = target.map(|(_, path)| shell::locate(Path::new("/root"), path));
            Vec::from_iter(path.and_then(|path| loss::elsewhere(case, &path)))
        }
        Action::DeleteTree | Action::Mirror => loss::of(case, &effect.file),
        Action::Copy { ref to, moves: true, .. } if to.text == "/dev/null" => loss::of(case, &effect.file),
        _ => Vec::new(),
    })
}

/// A delete that isn't recursive counts when it takes all files of a folder, edits that git lacks, or git's own.
fn of_many_files(case: &Case, files: &Arg) -> Vec<Loss> {
    let is_glob = files.pattern.is_some();
    if files.text.contains(".git/")
        || Search::behind(case, files).is_some()
        || (is_glob && is_whole_folder(files))
    {
        return loss::of(case, files);
    }
    let lost_edits = |place| {
        let Place::Here(path) = place else { return None };
        let is_kept = path.is_file()
            && !loss::is_litter(&path.file_name()?.to_string_lossy())
            && !loss::is_temporary(case, &path);
        let code = *is_kept.then(|| case.line.statuses.around(&path))??.get(&path)?;
        (code != repository::IGNORED && code != repository::UNTRACKED)
            .then(|| Loss::Work(case.harm_to(&path)))
    };
    if is_glob { case.places(files).into_iter().filter_map(lost_edits).collect() } else { Vec::new() }
}

fn is_whole_folder(files: &Arg) -> bool {
    matches!(files.text.rsplit('/').next(), Some("*" | "*.*"))
}

fn permissions(case: &Case) -> Vec<Harm> {
    let is_vital = |path: &Path| {
        let is_system = path.parent() == Some(Path::new("/"))
            && fits("/etc|/usr|/var|/bin|/lib|/boot|/home", &path.to_string_lossy());
        is_system || case.policy().places.home.starts_with(path)
    };
    let is_recursive = || case.call.is_local() && case.facts.options.has("-R --recursive");
    let changes = case.effects().filter(|effect| effect.action == Action::Chmod && is_recursive());
    let paths = changes.map(|effect| case.call.path(&effect.file)).filter(|path| is_vital(path));
    paths.map(|path| case.harm_to(&path)).collect()
}

const ERASES: &str = "
    diskutil erase*|zeroDisk|randomDisk|secureErase|partitionDisk|reformat
    diskutil apfs delete*|erase*
    zfs|zpool destroy !-n
    lvremove|vgremove|pvremove !-t|--test
    btrfs subvolume delete
    nvme format|sanitize";
/// These erase only when they are given a device.
const ERASES_DEVICE: &str = "
    mkfs|mke2fs|blkdiscard|pvcreate
    wipefs -a|--all|-o !-n|--no-act
    fdisk|gdisk|cfdisk|sfdisk !-l|--list|-d|--dump|-J|--json
    sgdisk -Z|-z|--zap|--zap-all|-o|--clear|-d|--delete|-n|--new
    parted .. mklabel|mktable|mkpart|rm|resizepart
    cryptsetup luksFormat|erase|luksErase
    badblocks -w
    mdadm --zero-superblock|--create";

fn names_device(case: &Case) -> bool {
    case.call.args.iter().any(|arg| fits("/dev/*|\u{FFFC}", &arg.text) && !fits("/dev/loop*", &arg.text))
}

fn written_disks(case: &Case) -> Vec<Harm> {
    const DISKS: &str = "/dev/sd*|/dev/hd*|/dev/vd*|/dev/xvd*|/dev/nvme*|/dev/mmcblk*|/dev/disk*|/dev/rdisk*|/dev/md*\
        |/dev/dm-*|/dev/mapper/*|/dev/\u{FFFC}*";
    let written = case.effects().filter_map(|effect| match &effect.action {
        Action::Overwrite | Action::Append | Action::Delete => Some(&effect.file),
        Action::Copy { to, .. } => Some(to),
        _ => None,
    });
    let disks = written.filter(|file| fits(DISKS, &file.text));
    disks.map(|disk| Harm::new(format!("Writing to {}", disk.text)).at(disk.text.as_ref())).collect()
}
