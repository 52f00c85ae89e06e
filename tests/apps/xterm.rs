use super::*;

/// It has no dialogs.
#[test]
fn xterm() {
    let desktop = Desktop::new();
    let mut client = desktop.headless(&["XTerm"]);
    client.ok("open_application", json!({"app": "xterm"}));
    client.type_text(&format!("printf %s '{}' > typed\n", two_lines()));
    await_file(&desktop.path("typed"), &two_lines());

    // Its menu shows while ctrl and the button are held. Near the screen's edge, Quit ends up at that edge.
    let window = desktop.stack()[0];
    desktop.run(&["wmctrl", "-ir", &window.to_string(), "-b", "add,fullscreen"]);
    wait_until("the full screen", || desktop.area(window)[3] > 790);
    client.ok(
        "left_click_drag",
        json!({"start_coordinate": [600, 700], "coordinate": [600, 790], "text": "ctrl"}),
    );
    wait_until("it to quit", || desktop.stack().is_empty());
}
