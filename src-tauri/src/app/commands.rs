//! What the pages may call. `capabilities/` says which window gets which.

use std::sync::Arc;

use deskhand_engine::config::Edit;
use deskhand_engine::consent::Answer;
use deskhand_engine::hub::Hub;
use tauri::ipc::Invoke;
use tauri::{State, Window};

use crate::views::{AppView, QuestionView, SettingsView};
use crate::windows::question_of;

/// Also list each in `build.rs`.
pub fn handler() -> impl Fn(Invoke) -> bool {
    tauri::generate_handler![settings, installed_apps, edit_config, resume, question, answer]
}

// All read files, so `async` keeps them off the main thread.

#[tauri::command(async)]
fn settings(hub: State<'_, Arc<Hub>>) -> SettingsView {
    SettingsView::new(&hub)
}

#[tauri::command(async)]
fn installed_apps(hub: State<'_, Arc<Hub>>) -> Vec<AppView> {
    AppView::installed(hub.catalog())
}

#[tauri::command(async)]
fn edit_config(hub: State<'_, Arc<Hub>>, edit: Edit) -> Result<(), String> {
    hub.edit_in_settings(&edit).map_err(|error| error.message)
}

#[tauri::command(async)]
fn resume(hub: State<'_, Arc<Hub>>) -> Result<(), String> {
    hub.resume().map_err(|error| error.message)
}

#[tauri::command(async)]
fn question(hub: State<'_, Arc<Hub>>, window: Window) -> Option<QuestionView> {
    let question =
        hub.questions().into_iter().find(|question| Some(question.id) == question_of(window.label()))?;
    Some(QuestionView::new(&question, hub.catalog()))
}

/// A dialog can answer its own question only.
#[tauri::command(async)]
fn answer(hub: State<'_, Arc<Hub>>, window: Window, answer: Answer) -> Result<(), String> {
    question_of(window.label()).map_or(Ok(()), |id| hub.answer(id, &answer)).map_err(|error| error.message)
}
