//! Files and disks: recursive deletes, mirrors, and writes to a device.

use std::path::Path;

use crate::app::guard::commands::case::{Case, Place};
use crate::app::guard::commands::effects::Action;
use crate::app::guard::commands::form::fits;
use crate::app::guard::commands::loss::{
    Loss, {self},
};
use crate::app::guard::commands::rule::{Rule, Test};
use crate::app::guard::commands::search::Search;
use crate::app::guard::commands::{repository, transfers};
use crate::app::policy::Level;
use crate::app::shell::{
    Arg, {self},
};

pub const RULES: &[Rule] = &[
    Rule {
        id: "files-wipe",
        level: Level::Deny,
        test: Test::Code(
            |case| if let Loss::Everything(root) = worst_loss(case)? { Some(root) } else { None },
        ),
        says: "This would delete everything in {}. Name the files or folders that should go.",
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
        test: Test::Code(|case| if let Loss::Work(what) = worst_loss(case)? { Some(what) } else { None }),
        says: "This would delete {}, which no build makes again. Delete only the files meant, or move it to a temp folder.",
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
        id: "files-permissions",
        level: Level::Ask,
        test: Test::Code(permissions),
        says: "This would change the mode or owner of everything in {}, which can't be undone. Name the folder that needs it.",
        stops: "
            sudo chown -R me /usr
            chmod -R 777 ~",
        passes: "chmod -R u+w src ~/.ssh",
    },
    Rule {
        id: "files-crontab",
        level: Level::Ask,
        test: Test::Is("crontab -r"),
        says: "{} -r would delete every scheduled job. Save them first with `crontab -l`.",
        stops: "crontab -r",
        passes: "crontab -l",
    },
    Rule {
        id: "files-disk",
        level: Level::Deny,
        test: Test::Code(disk),
        says: "{} would erase a disk or a volume. Work on an image file, or leave this to the user.",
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

fn worst_loss(case: &Case) -> Option<Loss> {
    let losses = case.effects().filter_map(|effect| match effect.action {
        Action::DeleteTree => loss::of(case, &effect.file),
        Action::Delete => of_many_files(case, &effect.file),
        Action::Mirror if transfers::is_remote(&effect.file) => {
            let path = effect.file.text.split_once(':').filter(|_| case.call.program == "rsync")?.1;
            loss::elsewhere(case, &shell::locate(Path::new("/root"), path))
        }
        Action::Mirror => loss::of(case, &effect.file),
        Action::Copy { ref to, moves: true, .. } if to.text == "/dev/null" => loss::of(case, &effect.file),
        _ => None,
    });
    losses.max()
}

/// A delete that isn't recursive counts when it takes all files of a folder, edits that git lacks, or git's own.
fn of_many_files(case: &Case, files: &Arg) -> Option<Loss> {
    let is_gits_own = files.text.contains(".git/");
    if is_gits_own
        || Search::behind(case, files).is_some()
        || (files.pattern.is_some() && is_whole_folder(files))
    {
        return loss::of(case, files);
    }
    files.pattern.as_ref()?;
    case.places(files).into_iter().find_map(|place| {
        let Place::Here(path) = place else { return None };
        let is_kept = path.is_file()
            && !loss::is_litter(&path.file_name()?.to_string_lossy())
            && !loss::is_temporary(case, &path);
        let code = *is_kept.then(|| case.line.statuses.around(&path))??.get(&path)?;
        (code != repository::IGNORED && code != repository::UNTRACKED).then(|| Loss::Work(case.name(&path)))
    })
}

fn is_whole_folder(files: &Arg) -> bool {
    matches!(files.text.rsplit('/').next(), Some("*" | "*.*"))
}

fn permissions(case: &Case) -> Option<String> {
    let is_vital = |path: &Path| {
        let is_system = path.parent() == Some(Path::new("/"))
            && fits("/etc|/usr|/var|/bin|/lib|/boot|/home", &path.to_string_lossy());
        is_system || case.policy().places.home.starts_with(path)
    };
    let mut paths = case
        .effects()
        .filter(|effect| effect.action == Action::Chmod)
        .map(|effect| case.call.path(&effect.file));
    let path = paths.find(|path| is_vital(path))?;
    (case.call.is_local() && case.call.options("").has("-R --recursive")).then(|| case.name(&path))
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
    mkfs|mke2fs|mkswap|mkdosfs|mkntfs|newfs|blkdiscard|pvcreate
    wipefs -a|--all|-o !-n|--no-act
    fdisk|gdisk|cfdisk|sfdisk !-l|--list|-d|--dump|-J|--json
    sgdisk -Z|-z|--zap|--zap-all|-o|--clear|-d|--delete|-n|--new
    parted .. mklabel|mktable|mkpart|rm|resizepart
    cryptsetup luksFormat|erase|luksErase
    badblocks -w
    mdadm --zero-superblock|--create";

fn disk(case: &Case) -> Option<String> {
    const DISKS: &str = "/dev/sd*|/dev/hd*|/dev/vd*|/dev/xvd*|/dev/nvme*|/dev/mmcblk*|/dev/disk*|/dev/rdisk*|/dev/md*\
        |/dev/dm-*|/dev/mapper/*|/dev/\u{FFFC}*";
    let written = case.effects().find_map(|effect| match &effect.action {
        Action::Overwrite | Action::Append | Action::Delete => {
            Some(&effect.file).filter(|file| fits(DISKS, &file.text))
        }
        Action::Copy { to, .. } => Some(to).filter(|to| fits(DISKS, &to.text)),
        _ => None,
    });
    let on_device = || {
        case.call.args.iter().any(|arg| fits("/dev/*|\u{FFFC}", &arg.text) && !fits("/dev/loop*", &arg.text))
    };
    // For other file systems `-n` sets the label.
    let is_trial = || fits("mkfs.ext*", &case.call.program) && case.call.options("").has("-n");
    let formats = fits("mkfs.*|newfs_*", &case.call.program) && !case.is_inert && !is_trial();
    let erases = formats.then(|| format!("`{}`", case.call.program)).or_else(|| case.is(ERASES_DEVICE));
    written
        .map(|device| format!("Writing to {}", device.text))
        .or(erases.filter(|_| on_device()))
        .or_else(|| case.is(ERASES))
}
