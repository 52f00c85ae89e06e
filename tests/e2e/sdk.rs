//! The official Python SDK as the client.

use crate::support::*;

const PYTHON: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/target/python/bin/python");
const CLIENT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/sdk_client.py");

/// Returns what the client printed.
fn drive(desktop: &Desktop, mode: &str, arguments: &[&str]) -> String {
    assert!(std::path::Path::new(PYTHON).exists(), "scripts/test installs the SDK");
    let (mut green, _red) = desktop.green_and_red();
    let printed = desktop.run(&[&[PYTHON, CLIENT, mode, &green.id, DESKHAND], arguments].concat());
    let events = green.received();
    let inputs = events.iter().filter(|it| it["event"] == "press" || it["event"] == "key");
    assert_eq!(
        json!(inputs.map(|it| it.get("key").unwrap_or(&it["x"])).collect::<Vec<_>>()),
        json!([200, "h", "i"])
    );
    printed
}

#[test]
fn headless_asks_by_elicitation_on_the_2026_revision_and_an_earlier_one() {
    for (mode, revision) in [("auto", "2026-07-28"), ("legacy", "2025-11-25")] {
        let printed = drive(&Desktop::new(), mode, &["mcp", "--headless"]);
        assert!(
            printed.starts_with(&format!("revision: {revision}\nasked: Deskhand: allow access?")),
            "{printed}"
        );
    }
}

#[test]
fn the_app_serves_the_2026_revision_and_an_earlier_one() {
    for (mode, revision) in [("auto", "2026-07-28"), ("legacy", "2025-11-25")] {
        let desktop = Desktop::new();
        desktop.set_config(json!({"preauthorizedApps": [{"id": desktop.probe_binary("green")}]}));
        assert_eq!(drive(&desktop, mode, &["mcp"]), format!("revision: {revision}\n"));
    }
}
