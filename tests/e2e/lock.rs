use rustix::process::Signal;

use crate::support::*;

#[test]
fn one_session_holds_the_desktop_until_it_disconnects_or_dies() {
    let desktop = Desktop::new();
    let (mut green, _red) = desktop.green_and_red();
    let connect = |name| Client::connect_as(&mut desktop.headless_command(&[&green.id]), name, json!({}));
    let (mut first, mut second, mut third) = (connect("first"), connect("second"), connect("third"));
    second.granted();
    first.screenshot();
    assert_eq!(desktop.cli_json("status")["holder"], json!({"client": "first", "pid": first.process.0.id()}));
    assert!(second.refused("busy", "left_click", json!({"coordinate": [200, 200]})).contains("\"first\""));
    green.assert_untouched();

    first.disconnect();
    second.screenshot();
    assert!(third.refused("busy", "screenshot", json!({})).contains("\"second\""));
    second.process.signal(Signal::KILL);
    second.process.wait();
    assert_eq!(desktop.cli_json("status")["holder"], Value::Null);
    third.screenshot();
}

#[test]
fn the_app_and_headless_servers_share_the_lock() {
    let desktop = Desktop::new();
    let (green, _red) = desktop.green_and_red();
    desktop.set_config(json!({"preauthorizedApps": [{"id": green.id}]}));
    let (mut first, mut second, mut headless) = (desktop.relayed(), desktop.relayed(), desktop.headless(&[]));
    first.screenshot();
    second.refused("busy", "screenshot", json!({}));
    headless.refused("busy", "screenshot", json!({}));
    first.disconnect();
    wait_until("the lock", || !headless.call("screenshot", json!({})).is_error);
    second.refused("busy", "screenshot", json!({}));
}
