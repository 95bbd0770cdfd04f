//! What a row of the program table can say.
//!
//! OPTIONS is a list such as `-o --output`. FILES are the operands after the form's words if it is left
//! out, or else `first`, `second`, `last`, or the values of OPTIONS. `or NAME` adds the file that is meant when none
//! is given. Where OPTIONS switch something on, a fact without any always holds.

macro_rules! facts {
    ($($(#[$meaning:meta])* $name:ident,)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Fact { $($(#[$meaning])* $name,)* }

        impl Fact {
            pub fn parse(word: &str) -> Option<Self> {
                match word { $(stringify!($name) => Some(Self::$name),)* _ => None }
            }
        }
    };
}

facts! {
    /// The row's programs are one tool. Other rows and the rules use the first name for all.
    Same,
    /// It is also installed with a `g` before its name.
    Gnu,
    /// In each group, such as `delete|rm|del*`, the later words stand for the first.
    Aliases,
    /// It takes any start of a subcommand, and of each part in one such as `database:drop`.
    ShortensCommands,
    /// It takes any start of a long option: of these OPTIONS, and of those in its other facts.
    Shortens,
    /// With these OPTIONS it asks before it does harm, unless its input answers.
    Prompts,
    /// These OPTIONS take a value. Those that another fact reads a value from needn't be listed.
    Valued,
    /// All OPTIONS before the subcommand that take a value.
    Global,
    /// With these OPTIONS it only prints help or what it would do. `--help` needn't be listed.
    Inert,
    /// `--help` counts only as its first argument.
    HelpOnlyFirst,

    /// What follows the form's words is run: as a `command`, one `script` or several `scripts`, in a `container`,
    /// or as by a `shell`, `powershell`, `cmd`, `xargs` or `parallel`. Or it runs its `input`, `nothing`, or the
    /// command after one of these OPTIONS. The first row that fits counts.
    Runs,
    /// It runs that in the caller's own shell, so a `cd` lasts.
    SameShell,
    /// The value of these OPTIONS is a shell script.
    Script,
    /// The value of these OPTIONS is the folder to run in.
    Chdir,
    /// It runs that on a `remote` machine, in a `new` or an `existing` container, or in another `folder`.
    On,
    /// It lists files, and runs the command after these OPTIONS on each.
    Finds,
    /// The value of these OPTIONS is code, as is its input. Without any, its first operand is.
    Code,
    /// What starts a comment in that code, if not `#`.
    Comment,
    /// In that code, text between backticks is a command.
    Backticks,
    /// With these OPTIONS it prints what the code returns.
    PrintsResult,

    /// It prints FILES, or its input if there are none.
    Prints,
    /// It prints its input, and its operands are no files.
    PrintsInput,
    /// It prints its arguments, or the variables that they name.
    PrintsArguments,
    /// It prints the files that operands such as `HEAD:FILE` name.
    PrintsObjects,
    /// Each line that it prints has a key before this sign, or is as in the file that its `last` operand names.
    PrintsPairs,
    /// It passes on whole lines, or lines that are `changed` only as its arguments spell out.
    PassesLines,
    /// With these OPTIONS it prints nothing of what it reads.
    Quiet,
    /// With these OPTIONS it edits the files in place of printing them.
    InPlace,
    /// The language that tells what it prints: that of `grep`, `sed`, `awk`, `jq`, `cut` or `head`.
    Language,
    /// The value of these OPTIONS is its expression in that language. Without them, the first operand is.
    Expression,

    /// It deletes FILES.
    Deletes,
    /// It deletes FILES with all that is in them.
    DeletesTrees,
    /// It replaces FILES.
    Overwrites,
    /// It adds to the end of FILES.
    Appends,
    /// It changes FILES in place.
    Edits,
    /// It applies the patch in FILES or in its input.
    Patches,
    /// It makes FILES, which may be folders, if they aren't there.
    Makes,
    /// It changes the mode or owner of FILES.
    Chmods,
    /// It copies its operands to the last one, or to the folder that these OPTIONS name.
    Copies,
    /// The same where either side may be on another machine.
    Syncs,
    /// With these OPTIONS the originals go.
    Moves,
    /// With these OPTIONS it replaces no file.
    Keeps,
    /// It packs its operands into the archive in FILES.
    Packs,
    /// The value of these OPTIONS is a pattern for files that it leaves out.
    Excludes,
    /// It names files in a way of its own: that of `dd`, `rimraf`, `find`, `tar`, `unzip` or `httpie`.
    Syntax,

    /// It sends FILES off this machine.
    Uploads,
    /// It sends its input off this machine.
    SendsInput,
    /// It sends the value of these OPTIONS.
    Body,
    /// The same, where `@FILE` stands for a file's content.
    BodyOrFile,
    /// With these OPTIONS it prints its request, headers and all.
    Verbose,

    /// It stores its input, so that on another machine the input is an upload.
    StoresInput,
    /// Given a list of names, it passes on some of them and adds none.
    PassesNames,
    /// It makes files from elsewhere appear in a folder that it names.
    Mounts,
    /// It writes to no file that it doesn't name.
    NoHiddenWrites,
    /// What it writes is public, except for the file that these OPTIONS name.
    WritesPublic,
    /// It adds secrets to the environment of what it runs.
    InjectsSecrets,
    /// It runs the SQL in its operands, its input and the value of these OPTIONS.
    Sql,
    /// Its first operand is a database's file.
    DatabaseFile,
    /// It runs `code` or `redis` commands against a database.
    Console,
}

impl Fact {
    /// Whether the options that it lists take a value.
    pub fn lists_valued_options(self) -> bool {
        use Fact::*;
        matches!(self, Valued | Script | Chdir | Code | Prints | Expression | Overwrites | Copies | Packs)
            || matches!(self, Excludes | Uploads | Body | BodyOrFile | Sql | WritesPublic | Patches | Makes)
    }
}
