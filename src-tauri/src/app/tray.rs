//! The tray icon. A panel draws its menu, and a panel can be granted, so nothing in it may widen access.

use std::sync::Arc;

use deskhand_engine::config::Edit;
use deskhand_engine::hub::Hub;
use tauri::menu::{Menu, MenuItem, PredefinedMenuItem};
use tauri::tray::TrayIconBuilder;
use tauri::{AppHandle, Manager, Wry};

use crate::windows;

struct Items {
    state: MenuItem<Wry>,
    turn_off: MenuItem<Wry>,
}

pub fn create(app: &AppHandle) {
    // The tray library is loaded now, and Tauri panics if it is missing. `deskhand` still opens Settings.
    match std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| build(app))) {
        Ok(Ok(items)) => drop(app.manage(items)),
        _ => eprintln!("deskhand: there is no tray icon. Install libayatana-appindicator3-1 to get one."),
    }
    refresh(app);
}

pub fn refresh(app: &AppHandle) {
    let Some(items) = app.try_state::<Items>() else { return };
    let on = deskhand_engine::gate::check(&Default::default(), &app.state::<Arc<Hub>>().config()).is_ok();
    let _ = items.state.set_text(if on { "Computer use is on" } else { "Computer use is off" });
    let _ = items.turn_off.set_enabled(on);
}

fn build(app: &AppHandle) -> tauri::Result<Items> {
    let item = |id: &str, text: &str| MenuItem::with_id(app, id, text, true, None::<&str>);
    let (state, turn_off) = (MenuItem::new(app, "", false, None::<&str>)?, item("off", "Turn off")?);
    let (settings, quit) = (item("settings", "Settings…")?, item("quit", "Quit Deskhand")?);
    let menu =
        Menu::with_items(app, &[&state, &turn_off, &PredefinedMenuItem::separator(app)?, &settings, &quit])?;
    let mut tray =
        TrayIconBuilder::with_id("deskhand").tooltip("Deskhand").menu(&menu).on_menu_event(|app, event| {
            match event.id().as_ref() {
                "off" if app.state::<Arc<Hub>>().edit_in_settings(&Edit::Enabled(false)).is_ok() => {}
                // Where turning off has failed, Settings lets the person try again and see why.
                "off" | "settings" => windows::show_settings(app),
                "quit" => app.exit(0),
                _ => {}
            }
        });
    if let Some(icon) = app.default_window_icon() {
        tray = tray.icon(icon.clone());
    }
    tray.build(app).map(|_| Items { state, turn_off })
}
