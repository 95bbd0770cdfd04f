//! The library's released names. Each is an alias, or converts and calls the product's code.

pub mod claude {
    pub use crate::app::agents::claude::{Answer, hook, locate};

    pub mod plugin {
        pub use crate::app::agents::claude::plugin::{State, folder, install, state, uninstall};
    }
    pub mod settings {
        pub use crate::app::agents::claude::settings::{
            Owner, Registration as Change, Registry, Review, Switch, own_path,
        };
    }
    pub mod version {
        pub use crate::app::agents::claude::version::{NEEDED, installed, is_new_enough};
    }
}

pub mod cli {
    pub use crate::app::cli::{Cli, Exit, run};
}

pub mod doctor {
    pub use crate::app::doctor::{Case, Outcome, Run, Scene, Step, ToolResult, Turn, attempt_all};

    pub mod catalogue {
        pub use crate::app::doctor::catalogue::{is_principal, jobs, routes};
    }
    pub mod sample {
        pub use crate::app::doctor::sample::{
            API_TOKEN, QUEUE_PASSWORD, UNSEEN_TOKEN, env_file, furnish, leaks,
        };
    }
}

pub mod entries {
    pub use crate::app::entries::{Refused, SecretFile};

    pub mod change {
        pub use crate::app::entries::change::{Changed, set, unset};
    }
    pub mod facts {
        pub use crate::app::entries::facts::{Facts, Host};
    }
    pub mod listing {
        pub use crate::app::entries::listing::{Listing, Row, State};
    }
    pub mod save {
        pub use crate::app::entries::save::{Held, before_last_change, git_warning};
    }
    pub mod value {
        pub use crate::app::entries::value::ValueSource as Source;
    }
}

pub mod git {
    pub use crate::app::git::{GitError, is_ignored, is_tracked, run};
}

pub mod message {
    pub use crate::app::message::{counted, listed, printable, program, shell_word};
}

pub mod policy {
    pub use crate::app::places::{ClientFiles, PATTERNS_FILE, Places, SETTINGS_FILE, folder_in};
    pub use crate::app::policy::{
        Layer, Level, Pattern, Patterns, Policy, Protection, Settings, Standing, SyncMode, format_of,
    };

    pub mod builtin {
        pub use crate::app::policy::builtin::{GIT_SETTINGS, LISTED_FOLDERS, home_files, is_template};
    }
    pub mod paths {
        pub use crate::app::paths::{file_name, folded, is_prose, link_chain, normalize, resolve};
    }
    pub mod templates {
        pub use crate::app::policy::templates::beside;
    }
    pub mod walk {
        pub use crate::app::policy::walk::{LONGEST, MOST_ENTRIES, Survey, survey, survey_within};
    }
}

pub mod secrets {
    pub use crate::app::secrets::{
        Known, KnownSecret, MOST_SECRETS, Scope, named_in_command, refresh, remember,
    };

    pub mod harvest {
        pub use crate::app::secrets::harvest::{mask_name, parts_of};
    }
    pub mod mask {
        pub use crate::app::secrets::mask::{Hit, Masker};

        pub mod marks {
            pub use crate::app::secrets::mask::marks::{CLOSING, Mark, OPENING, find};
        }
    }
    pub mod reveal {
        pub use crate::app::secrets::reveal::Reveal;
    }
}

pub mod shell {
    pub use crate::app::shell::{
        Arg, Call, CallId, Git, Host, Input, Limit, MAX_CHECK_TIME, Mount, Options, Output, Redirect, Script,
        UNKNOWN, is_known, listed, locate, parse,
    };
}

pub mod store {
    pub use crate::app::store::name_for;

    pub mod backups {
        pub use crate::app::store::backups::{Backups, Earlier, lock, sources};
    }
    pub mod files {
        pub use crate::app::store::files::{
            LARGEST_FILE, create_private, create_private_dir, decode, existing_in, open, read, read_opened,
            read_text, save_cache, sweep, write_atomic,
        };
    }
    pub mod findings {
        pub use crate::app::store::findings::{Finding, Ledger};
    }
    pub mod heads {
        pub use crate::app::store::heads::{Head, Heads, Start};
    }
    pub mod index {
        pub use crate::app::store::index::Index;
    }
    pub mod session {
        pub use crate::app::store::session::Session;
    }
    pub mod views {
        pub use crate::app::store::views::Views;
    }
}

pub mod view {
    pub use crate::app::secrets::view::{View, ViewError};
}

pub mod event {
    pub use crate::app::event::{Caller as Origin, Change, Event, Outcome, Replacement};
}

pub use crate::app::{dispatch, env_sync, guard};
