use crate::support::*;

#[test]
fn each_clipboard_tool_needs_its_own_permission() {
    let desktop = Desktop::new();
    let _owner = desktop.copy("clipboard", "UTF8_STRING", "sécret".as_bytes());
    let mut client = desktop.headless(&["Mousepad"]);
    client.refused("not_granted", "read_clipboard", json!({}));
    client.refused("not_granted", "write_clipboard", json!({"text": "x"}));

    desktop.set_config(json!({"preauthorizedPermissions": ["clipboard_read"]}));
    let mut client = desktop.headless(&[]);
    assert_eq!(client.ok("read_clipboard", json!({})).text, "sécret");
    client.refused("not_granted", "write_clipboard", json!({"text": "x"}));
}

#[test]
fn written_text_reaches_other_apps_and_outlasts_the_session() {
    let desktop = Desktop::new();
    desktop.set_config(json!({"preauthorizedPermissions": ["clipboard_read", "clipboard_write"]}));
    let mut client = desktop.headless(&[]);
    assert_eq!(client.ok("read_clipboard", json!({})).text, "(The clipboard holds no text.)");
    let text = "日本語 text\n".repeat(100_000);
    client.ok("write_clipboard", json!({"text": text}));
    assert!(desktop.paste("clipboard", "UTF8_STRING") == text.as_bytes());
    client.disconnect();
    assert!(desktop.paste("clipboard", "UTF8_STRING") == text.as_bytes());
}

#[test]
fn a_huge_clipboard_is_cut_and_an_image_is_not_text() {
    let desktop = Desktop::new();
    desktop.set_config(json!({"preauthorizedPermissions": ["clipboard_read"]}));
    let mut client = desktop.headless(&[]);
    let _owner = desktop.copy("clipboard", "UTF8_STRING", "0123456789".repeat(1_000_000).as_bytes());
    let text = client.ok("read_clipboard", json!({})).text;
    assert!(text.starts_with("0123456789") && text.ends_with("more characters.)"));
    let _owner = desktop.copy("clipboard", "image/png", b"\x89PNG");
    assert_eq!(client.ok("read_clipboard", json!({})).text, "(The clipboard holds no text.)");
}

#[test]
fn text_past_the_limit_is_refused_even_in_a_very_long_request() {
    let text = Home::new().headless(&[]).refused(
        "invalid_argument",
        "write_clipboard",
        json!({"text": "é".repeat(10_000_001)}),
    );
    assert!(text.contains("at most 10000000 characters"), "{text}");
}
