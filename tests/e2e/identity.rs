//! A grant is for one program, by the word of the OS.

use crate::support::*;

#[track_caller]
fn assert_out_of_reach(client: &mut Client, red: &mut Probe, at: [i32; 2]) {
    assert_eq!(client.screenshot().count(RED), 0);
    client.refused("not_granted", "left_click", json!({"coordinate": at}));
    client.refused("not_granted", "type", json!({"text": "a"}));
    red.assert_untouched();
}

#[test]
fn of_two_apps_on_one_runtime_only_the_granted_one_counts() {
    let desktop = Desktop::new();
    let [one, other] = ["one.py", "other.py"].map(|name| desktop.write(name, "").display().to_string());
    desktop.install("one", &format!("Name=One\nExec={} {one}", desktop.probe_binary("python3")));
    let mut green = desktop.probe_with("python3", &["-u", "one.py"], GREEN, [100, 100, 400, 400]);
    let mut red = desktop.probe_with("python3", &[&other], RED, [700, 100, 400, 400]);
    let mut client = desktop.headless(&["One"]);
    assert_out_of_reach(&mut client, &mut red, [800, 200]);
    client.click([200, 200]);
    assert_eq!(green.presses(), [[1, 200, 200]]);
    assert_eq!(desktop.cli(&["mcp", "--headless", "--allow", &green.id]).status.code(), Some(2));
}

#[test]
fn an_app_that_gets_a_closed_apps_window_id_inherits_nothing() {
    let desktop = Desktop::new();
    let green = desktop.probe("green", GREEN, [100, 100, 400, 400]);
    let (mut client, window) = (desktop.headless(&[&green.id]), green.window);
    assert!(client.screenshot().is([200, 200], GREEN));
    drop(green);
    wait_until("the window to go", || desktop.stack().is_empty());
    let mut red = desktop.probe("red", RED, [100, 100, 400, 400]);
    assert_eq!(red.window, window);
    assert_out_of_reach(&mut client, &mut red, [200, 200]);
}

#[test]
fn an_app_that_a_granted_terminal_starts_is_not_granted() {
    let desktop = Desktop::new();
    let red = desktop.probe_binary("red");
    let _xterm = desktop.start(&["xterm", "-T", "terminal", "-e", "sh"]);
    desktop.await_focus(desktop.await_window("terminal"));
    let mut client = desktop.headless(&["XTerm"]);
    client.type_text(&format!("'{red}' {RED} 850 500 300 200\n"));
    desktop.await_focus(desktop.await_window("Secret title"));
    wait_until("it to draw", || desktop.screen().is([900, 600], RED));
    assert_eq!(client.screenshot().count(RED), 0);
    client.refused("not_granted", "left_click", json!({"coordinate": [900, 600]}));
    client.refused("not_granted", "type", json!({"text": "a"}));
}

#[test]
fn an_entrys_arguments_reach_the_app_through_no_shell() {
    let desktop = Desktop::new();
    let green = desktop.probe_binary("green");
    desktop.install("green", &format!("Name=Green\nExec={green} {GREEN} 100 100 400 400 ; touch ran"));
    desktop.headless(&["Green"]).ok("open_application", json!({"app": "Green"}));
    assert!(!desktop.path("ran").exists());
}
