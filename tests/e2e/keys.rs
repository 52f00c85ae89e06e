use crate::support::*;

#[test]
fn text_in_any_script_reaches_mousepads_file_with_paste_on_and_off() {
    for paste in ["1", "0"] {
        let desktop = Desktop::new();
        // Without this, the clipboard would be taken over in any case, to keep it from the agent.
        desktop.set_config(json!({"preauthorizedPermissions": ["clipboard_read"]}));
        let (_mousepad, file) = desktop.mousepad("note.txt");
        let (keymap, mut owner) =
            (desktop.keymap(), desktop.copy("clipboard", "UTF8_STRING", b"the person's"));
        let mut client = Client::connect(
            desktop.headless_command(&["Mousepad"]).env("CLAUDE_COMPUTER_USE_CLIPBOARD_PASTE", paste),
        );
        let text = format!("{MIXED}{}\r\nend", han(300));
        client.type_text(&text);
        client.key("ctrl+s");
        await_file(&file, &text.replace('\r', ""));
        assert_eq!(desktop.keymap(), keymap);
        // xclip ends when it loses the clipboard, which tells whether there was a paste.
        if paste == "1" {
            owner.wait();
        } else {
            assert!(owner.0.try_wait().unwrap().is_none());
        }
        client.disconnect();
        assert_eq!(desktop.paste("clipboard", "UTF8_STRING"), b"the person's");
    }
}

#[test]
fn text_in_any_script_reaches_a_terminal_as_keys() {
    let desktop = Desktop::new();
    let (_xterm, file) = desktop.xterm();
    let text = format!("{MIXED}{}\n", han(60));
    desktop.headless(&["XTerm"]).type_text(&text);
    await_file(&file, &text);
}

#[test]
fn keys_arrive_with_their_modifiers_repeats_and_duration() {
    let desktop = Desktop::new();
    let (mut green, _red) = desktop.green_and_red();
    let mut client = desktop.headless(&[&green.id]);
    client.ok("key", json!({"text": "PgDn", "repeat": 3}));
    client.key("S+Shift+CTRL");
    client.key("ctrl++");
    assert_eq!(
        green.keys(),
        ["Next", "Next", "Next", "Shift_L", "Control_L", "S", "Control_L", "Shift_L", "plus"]
    );

    client.ok("hold_key", json!({"text": "shift", "duration": 0.2}));
    let times: Vec<u64> = green.received().iter().map(|event| event["time"].as_u64().unwrap()).collect();
    assert!(times.len() == 2 && times[1] - times[0] >= 190, "{times:?}");
    client.refused("invalid_argument", "key", json!({"text": "ctlr+a"}));
    green.assert_untouched();
    assert!(!desktop.is_pressed());
}

#[test]
fn cancelling_or_disconnecting_lets_go_of_a_held_key() {
    let desktop = Desktop::new();
    let (green, _red) = desktop.green_and_red();
    let mut client = desktop.headless(&[&green.id]);
    let id = client.begin("hold_key", json!({"text": "shift", "duration": 300}));
    wait_until("the key to go down", || desktop.is_pressed());
    client.cancel(id);
    wait_until("the key to go up", || !desktop.is_pressed());

    client.begin("hold_key", json!({"text": "shift", "duration": 300}));
    wait_until("the key to go down", || desktop.is_pressed());
    client.disconnect();
    assert!(!desktop.is_pressed());
}

#[test]
fn a_long_call_reports_progress() {
    let mut client = Home::new().headless(&[]);
    client.request(
        "tools/call",
        json!({"name": "wait", "arguments": {"duration": 300}, "_meta": {"progressToken": "mine"}}),
    );
    assert_eq!(client.await_message("notifications/progress")["params"]["progressToken"], "mine");
}

#[test]
fn the_debug_log_names_calls_and_holds_no_text() {
    let desktop = Desktop::new();
    let (green, _red) = desktop.green_and_red();
    desktop.set_config(json!({"preauthorizedPermissions": ["clipboard_read", "clipboard_write"]}));
    let log = desktop.path(".local/state/deskhand/debug.log");
    desktop.headless(&[&green.id]).type_text("quiet");
    assert!(!log.exists());

    let mut client =
        Client::connect(desktop.headless_command(&[&green.id]).env("CLAUDE_COMPUTER_USE_DEBUG", "1"));
    client.type_text("hunter2");
    client.ok("write_clipboard", json!({"text": "hunter2"}));
    client.ok("read_clipboard", json!({}));
    client.refused("not_granted", "open_application", json!({"app": "hunter2"}));
    let log = std::fs::read_to_string(log).unwrap();
    assert!(
        log.contains("type ok") && log.contains("open_application not_granted") && !log.contains("hunter2"),
        "{log}"
    );
}

#[test]
fn a_path_typed_straight_into_a_file_chooser_opens_that_file() {
    let desktop = Desktop::new();
    let (_mousepad, _) = desktop.mousepad("note.txt");
    let other = desktop.write("folder/Übersicht.txt", "text");
    let mut client = desktop.headless(&["Mousepad"]);
    client.key("ctrl+o");
    desktop.await_focus(desktop.await_window("Open File"));
    client.screenshot();
    client.type_text(&format!("{}\n", other.display()));
    desktop.await_window("Übersicht.txt");
}
