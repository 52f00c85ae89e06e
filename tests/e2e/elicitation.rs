use crate::support::*;

fn eliciting(desktop: &Desktop, allowed: &[&str]) -> Client {
    Client::connect_as(&mut desktop.headless_command(allowed), "test client", json!({"elicitation": {}}))
}

fn answer(client: &mut Client, result: Value) -> Value {
    let mut request = client.await_message("elicitation/create");
    client.send(json!({"id": request["id"], "result": result}));
    request["params"].take()
}

#[test]
fn a_client_without_elicitation_is_told_how_to_allow_an_app() {
    let desktop = Desktop::new();
    let mut client = desktop.headless(&["xterm"]);
    let id = client.ask_for(&["Mousepad"]);
    assert!(client.finish(id).refused("not_granted").contains("--allow"));
    let id = client.ask_for(&["XTerm"]);
    assert!(client.finish(id).ok().text.contains("XTerm (debian-xterm): full"));
    let id = client.ask_for(&["mouspad"]);
    assert!(client.finish(id).refused("invalid_argument").contains("Mousepad (org.xfce.mousepad)"));
}

#[test]
fn the_person_chooses_each_app_and_permission_in_the_form() {
    let desktop = Desktop::new();
    let mut client = eliciting(&desktop, &[]);
    let request = json!({"apps": ["Mousepad", "XTerm"], "reason": "a\nb", "permissions": ["clipboard_read", "system_keys"]});
    let id = client.begin("request_access", request);
    let content = json!({"app1": "click", "app2": "deny", "clipboard_read": true, "system_keys": false, "always": true});
    let form = answer(&mut client, json!({"action": "accept", "content": content}));
    let message = form["message"].as_str().unwrap();
    assert!(
        message.contains("A terminal runs any command") && message.ends_with("not checked: \"a b\""),
        "{message}"
    );
    let expected = "Granted apps: Mousepad (org.xfce.mousepad): click.\nPermissions: clipboard_read.\nDenied: debian-xterm, system_keys.";
    assert_eq!(client.finish(id).ok().text, expected);
    let apps = json!([{"id": MOUSEPAD, "name": "Mousepad", "access": "click"}]);
    assert_eq!(
        desktop.config(),
        json!({"preauthorizedApps": apps, "preauthorizedPermissions": ["clipboard_read"]})
    );
}

#[test]
fn declining_denies_and_the_app_cannot_be_asked_for_again_at_once() {
    let desktop = Desktop::new();
    let mut client = eliciting(&desktop, &[]);
    let id = client.ask_for(&["Mousepad"]);
    answer(&mut client, json!({"action": "decline"}));
    client.finish(id).refused("not_granted");
    let id = client.ask_for(&["org.xfce.mousepad-settings"]);
    assert!(client.finish(id).refused("not_granted").contains("for a minute"));
}

#[test]
fn while_one_server_asks_no_other_sends_input() {
    let desktop = Desktop::new();
    let (mut green, _red) = desktop.green_and_red();
    let (mut asker, mut driver) = (eliciting(&desktop, &[]), desktop.headless(&[&green.id]));
    let held = driver.begin("hold_key", json!({"text": "shift", "duration": 300}));
    wait_until("the key to go down", || desktop.is_pressed());
    let id = asker.ask_for(&["Mousepad"]);
    let request = asker.await_message("elicitation/create");
    driver.finish(held).refused("busy");
    green.received();
    driver.refused("busy", "type", json!({"text": "y\n"}));
    driver.refused("busy", "left_click", json!({"coordinate": [200, 200]}));
    green.assert_untouched();

    asker.send(json!({"id": request["id"], "result": {"action": "cancel"}}));
    asker.finish(id).refused("not_granted");
    driver.click([200, 200]);
}

#[test]
fn a_level_that_fell_short_can_be_asked_for_again() {
    let desktop = Desktop::new();
    let (mut green, _red) = desktop.green_and_red();
    desktop.set_config(json!({"preauthorizedApps": [{"id": green.id, "access": "view"}]}));
    let mut client = eliciting(&desktop, &[]);
    let id = client.ask_for(&["green"]);
    assert!(client.finish(id).ok().text.contains("green): view"));
    client.refused("not_granted", "type", json!({"text": "a"}));
    let id = client.ask_for(&["green"]);
    answer(&mut client, json!({"action": "accept", "content": {"app1": "full"}}));
    client.finish(id).ok();
    client.type_text("a");
    assert_eq!(green.keys(), ["a"]);
}
