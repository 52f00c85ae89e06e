use super::*;

#[test]
fn featherpad() {
    let desktop = Desktop::new();
    let mut client = desktop.headless(&["FeatherPad"]);
    client.ok("open_application", json!({"app": "FeatherPad"}));
    client.type_text(&two_lines());
    open_menu(&mut client, "alt+f");
    client.key("a");
    await_dialog(&desktop, &mut client, "Save as");
    client.key("ctrl+a");
    client.type_text(&format!("{}\n", desktop.path("Zäsur.txt").display()));
    // FeatherPad ends each file with a line break.
    await_file(&desktop.path("Zäsur.txt"), &(two_lines() + "\n"));
}
