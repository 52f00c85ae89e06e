//! What the pages show. `ui/src/types.ts` is made from these.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use deskhand_engine::access::{Access, Permission};
use deskhand_engine::backend::Catalog;
use deskhand_engine::config::PreauthorizedApp;
use deskhand_engine::consent::{FILES_WARNING, Offer, Question, resolve_id};
use deskhand_engine::hub::Hub;
use deskhand_engine::text::one_line;
use serde::Serialize;
use ts_rs::TS;

#[derive(Serialize, TS)]
pub struct AppView {
    id: String,
    name: String,
    /// A `data:` URL.
    icon: Option<String>,
    access: Access,
    warnings: Vec<String>,
    /// The other apps that come with it.
    includes: Vec<String>,
    installed: bool,
}

#[derive(Serialize, TS)]
pub struct PermissionView {
    id: Permission,
    label: &'static str,
    explanation: &'static str,
    allowed: bool,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SettingsView {
    enabled: bool,
    /// Why the config file cannot be used.
    problem: Option<String>,
    /// Why the emergency stop is on.
    stopped: Option<String>,
    pixel_validation: bool,
    apps: Vec<AppView>,
    permissions: Vec<PermissionView>,
    config_path: String,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct QuestionView {
    client: String,
    reason: String,
    apps: Vec<AppView>,
    permissions: Vec<PermissionView>,
    files_warning: &'static str,
    /// Set where allowing would also lift the emergency stop.
    resume_warning: Option<String>,
}

impl AppView {
    pub fn installed(catalog: &dyn Catalog) -> Vec<Self> {
        let all = catalog.apps();
        all.iter()
            .filter(|app| !app.unlisted)
            .map(|app| Self::new(&Offer::new(app.clone(), &all, &[]), catalog))
            .collect()
    }

    fn new(offer: &Offer, catalog: &dyn Catalog) -> Self {
        let icon = catalog.icon(&offer.app);
        Self {
            id: offer.app.id.clone(),
            name: one_line(&offer.app.name, 80),
            icon: icon
                .map(|icon| format!("data:{};base64,{}", icon.mime_type, BASE64_STANDARD.encode(icon.bytes))),
            access: offer.access,
            warnings: offer.warnings().map(String::from).collect(),
            includes: offer.includes.iter().map(|name| one_line(name, 80)).collect(),
            installed: true,
        }
    }

    fn missing(PreauthorizedApp { id, name, access }: PreauthorizedApp) -> Self {
        let name = one_line(if name.is_empty() { &id } else { &name }, 80);
        Self { id, name, icon: None, access, warnings: Vec::new(), includes: Vec::new(), installed: false }
    }
}

impl PermissionView {
    fn new(id: Permission, allowed: bool) -> Self {
        Self { id, label: id.label(), explanation: id.explanation(), allowed }
    }
}

impl SettingsView {
    pub fn new(hub: &Hub) -> Self {
        let (loaded, catalog) = (hub.config(), hub.catalog());
        let config = loaded.clone().unwrap_or_default();
        let all = if config.preauthorized_apps.is_empty() { Vec::new() } else { catalog.apps() };
        let view = |entry: PreauthorizedApp| match resolve_id(&entry.id, &all, catalog) {
            Some(app) => AppView {
                id: entry.id,
                access: entry.access,
                ..AppView::new(&Offer::new(app, &all, &[]), catalog)
            },
            None => AppView::missing(entry),
        };
        Self {
            enabled: deskhand_engine::gate::check(&Default::default(), &loaded).is_ok(),
            stopped: hub.stop_reason(),
            pixel_validation: config.pixel_validation,
            problem: loaded.err().map(|error| error.message),
            permissions: Permission::ALL
                .map(|it| PermissionView::new(it, config.preauthorized_permissions.contains(&it)))
                .into(),
            apps: config.preauthorized_apps.into_iter().map(view).collect(),
            config_path: hub.paths().abbreviate(&hub.paths().config()).display().to_string(),
        }
    }
}

impl QuestionView {
    pub fn new(question: &Question, catalog: &dyn Catalog) -> Self {
        Self {
            client: question.client.clone(),
            reason: question.reason.clone(),
            apps: question.offers.iter().map(|offer| AppView::new(offer, catalog)).collect(),
            permissions: question.permissions.iter().map(|&it| PermissionView::new(it, true)).collect(),
            files_warning: FILES_WARNING,
            resume_warning: question.resume_warning(),
        }
    }
}

#[cfg(test)]
mod tests {
    use deskhand_engine::config::Edit;
    use deskhand_engine::consent::Answer;

    use super::*;

    #[test]
    fn the_committed_typescript_types_match() {
        let config = ts_rs::Config::default();
        let declarations = [
            Access::decl,
            Permission::decl,
            PreauthorizedApp::decl,
            Edit::decl,
            Answer::decl,
            AppView::decl,
            PermissionView::decl,
            SettingsView::decl,
            QuestionView::decl,
        ];
        let header = "// Made by scripts/generate from the Rust types. Edit them there.\n".to_owned();
        let types = declarations
            .iter()
            .fold(header, |text, declare| format!("{text}\nexport {}\n", declare(&config)));
        let types = types.replace(" \n", "\n");
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/ui/src/types.ts");
        if std::env::var_os("UPDATE_GENERATED").is_some() {
            std::fs::write(path, &types).unwrap();
        }
        assert!(
            std::fs::read_to_string(path).unwrap() == types,
            "ui/src/types.ts is outdated: run scripts/generate"
        );
    }
}
