fn main() {
    #[cfg(feature = "app")]
    app();
}

#[cfg(feature = "app")]
fn app() {
    use tauri_build::{AppManifest, Attributes};

    println!("cargo:rerun-if-changed=src-tauri/capabilities");
    println!("cargo:rerun-if-changed=ui/dist");
    // A command that is not declared here could be called by every window.
    let commands = &["settings", "installed_apps", "edit_config", "resume", "question", "answer"];
    let attributes = Attributes::new()
        .capabilities_path_pattern("./src-tauri/capabilities/**/*")
        .app_manifest(AppManifest::new().commands(commands));
    if let Err(error) = tauri_build::try_build(attributes) {
        panic!("{error:#}");
    }
}
