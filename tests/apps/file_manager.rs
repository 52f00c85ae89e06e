use super::*;

#[test]
fn pcmanfm_makes_a_folder_and_takes_drops_with_and_without_ctrl() {
    for animation in ["1", "0"] {
        let desktop = Desktop::new();
        desktop.write("files/note.txt", "note");
        desktop.install("pcmanfm", "Name=PCManFM\nExec=pcmanfm files");
        let mut client = Client::connect(
            desktop.headless_command(&["PCManFM"]).env("CLAUDE_COMPUTER_USE_MOUSE_ANIMATION", animation),
        );
        client.ok("open_application", json!({"app": "PCManFM"}));
        let [x, y, ..] = desktop.area(desktop.await_window("files"));
        // The first two places in the icon view. Folders come first.
        let (first, second) = ([x + 205, y + 95], [x + 300, y + 95]);

        open_menu(&mut client, "alt+f");
        client.key("r");
        client.key("Return");
        await_dialog(&desktop, &mut client, "Creating");
        client.type_text(&format!("{PHRASE}\n"));
        let (original, dropped) =
            (desktop.path("files/note.txt"), desktop.path(&format!("files/{PHRASE}/note.txt")));
        wait_until("the folder", || {
            dropped.parent().unwrap().exists() && client.screenshot().is(first, 0x99c1f1)
        });

        client
            .ok("left_click_drag", json!({"start_coordinate": second, "coordinate": first, "text": "ctrl"}));
        await_file(&dropped, "note");
        assert!(original.exists());
        std::fs::remove_file(&dropped).unwrap();
        // Or the press would count as the second of a double click.
        client.ok("wait", json!({"duration": 0.6}));
        client.ok("left_click_drag", json!({"start_coordinate": second, "coordinate": first}));
        await_file(&dropped, "note");
        wait_until("the original to go", || !original.exists());
    }
}
