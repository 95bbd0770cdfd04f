//! Copilot CLI has a variable for a provider of the user's own. GitHub's address comes with the login, and has
//! no documented setting.

use anyhow::{Result, ensure};

use crate::app::agents::launch::Launch;
use crate::app::agents::launch::settings::name_of;

const ADDRESS: &str = "COPILOT_PROVIDER_BASE_URL";

pub fn redirect(launch: &mut Launch) -> Result<()> {
    launch.refuse_remote(&["--cloud", "--connect"])?;
    ensure!(
        launch.variable(ADDRESS).is_some(),
        "{ADDRESS} isn't set, and the address of GitHub's own models can't be changed"
    );
    let usual = launch.path("COPILOT_HOME", ".copilot").join("providers.json");
    let providers = launch.variable("COPILOT_PROVIDERS_CONFIG").map_or(usual, Into::into);
    ensure!(!providers.exists(), "{} adds providers with addresses of their own", name_of(&providers));
    launch.folder.extend(launch.arguments.values(&["-C"]).pop());

    launch.take_over(ADDRESS, "")?;
    launch.set("COPILOT_PROVIDER_TRANSPORT", "http");
    launch.exempt_us_from_proxies();
    Ok(())
}
