//! `type` is exact whatever the layout, group and locks, and leaves them as it found them.

use rustix::process::Signal;
use x11rb::protocol::xkb::{ConnectionExt, ID};

use crate::support::*;

/// Arguments to `setxkbmap`.
const LAYOUTS: [&str; 20] = [
    "us",
    "gb",
    "de",
    "fr",
    "pt",
    "us -variant colemak",
    "us -variant dvorak",
    "us -variant intl",
    "de -variant neo",
    "fr -variant bepo",
    "ch",
    "cz",
    "tr",
    "jp",
    "ru",
    "gr",
    "il",
    "ara",
    "th",
    "de,ru,us -option grp:alt_shift_toggle",
];
const CAPS_LOCK: u16 = 2;
const NUM_LOCK: u16 = 16;

fn set_layout(desktop: &Desktop, layout: &str) {
    desktop.run(
        &["setxkbmap", "-option", "", "-variant", ""]
            .into_iter()
            .chain(layout.split(' '))
            .collect::<Vec<_>>(),
    );
}

fn set_locks(desktop: &Desktop, (modifiers, group): (u16, u8)) {
    desktop.conn.xkb_use_extension(1, 0).unwrap();
    let request = desktop.conn.xkb_latch_lock_state(
        ID::USE_CORE_KBD.into(),
        0xffu16.into(),
        modifiers.into(),
        true,
        group.into(),
        0u16.into(),
        false,
        0,
    );
    request.unwrap().check().unwrap();
}

fn locks(desktop: &Desktop) -> (u16, u8) {
    let state = desktop.conn.xkb_get_state(ID::USE_CORE_KBD.into()).unwrap().reply().unwrap();
    (state.mods.into(), state.group.into())
}

/// Types on each layout in one session, so the layout also changes between calls.
fn type_on_every_layout(
    desktop: &Desktop,
    client: &mut Client,
    mut after_each: impl FnMut(&mut Client, &str),
) {
    let mut typed = String::new();
    for (layout, state) in
        LAYOUTS.into_iter().zip([(0, 0), (CAPS_LOCK, 0), (CAPS_LOCK | NUM_LOCK, 0)].into_iter().cycle())
    {
        set_layout(desktop, layout);
        set_locks(desktop, state);
        let (keymap, text) = (
            desktop.keymap(),
            format!("{layout}: {} Test àÀÉÑ ß€ıİ яЯ αΩ שלום مرحبا ไทย e\u{301} a😀b\n", printable_ascii()),
        );
        client.type_text(&text);
        typed += &text;
        after_each(client, &typed);
        assert!(locks(desktop) == state && desktop.keymap() == keymap && !desktop.is_pressed(), "{layout}");
    }
}

#[test]
fn mousepad_gets_exact_text_and_a_working_chord_on_every_layout() {
    let desktop = Desktop::new();
    let (_mousepad, file) = desktop.mousepad("note.txt");
    let mut client = Client::connect(
        desktop
            .headless_command(&["Mousepad"])
            .env("CLAUDE_COMPUTER_USE_CLIPBOARD_PASTE", "0")
            .env("LANG", "C"),
    );
    type_on_every_layout(&desktop, &mut client, |client, typed| {
        client.key("ctrl+s");
        await_file(&file, typed);
    });
}

#[test]
fn xterm_gets_exact_text_on_every_layout() {
    let desktop = Desktop::new();
    let (_xterm, file) = desktop.xterm();
    type_on_every_layout(&desktop, &mut desktop.headless(&["XTerm"]), |_, typed| await_file(&file, typed));
}

#[test]
fn either_group_of_us_and_ru_types_both_scripts_and_stays_active() {
    for group in [0, 1] {
        let desktop = Desktop::new();
        set_layout(&desktop, "us,ru -option grp:ctrl_shift_toggle");
        let (_mousepad, file) = desktop.mousepad("note.txt");
        // The person's keyboard was the last one used.
        desktop.person_presses(&[CONTROL_KEY]);
        set_locks(&desktop, (0, group));
        let mut client = desktop.headless(&["Mousepad"]);
        client.type_text("replaced");
        client.key("ctrl+a");
        client.type_text("я a, Я A.");
        client.key("ctrl+shift+Left");
        client.key("ctrl+s");
        await_file(&file, "я a, Я A.");
        assert_eq!(locks(&desktop), (0, group));
    }
}

#[test]
fn a_chord_finds_control_where_the_layout_has_moved_it() {
    let desktop = Desktop::new();
    set_layout(&desktop, "us -option ctrl:swapcaps");
    set_locks(&desktop, (0, 0));
    let (mut green, _red) = desktop.green_and_red();
    desktop.headless(&[&green.id]).key("ctrl+bracketleft");
    let events = green.received();
    assert!(
        events[1]["key"] == "bracketleft" && events[1]["state"] == 4 && locks(&desktop) == (0, 0),
        "{events:?}"
    );
}

#[test]
fn a_key_stays_down_long_enough_for_an_app_that_polls() {
    let desktop = Desktop::new();
    let (mut green, _red) = desktop.green_and_red();
    desktop.headless(&[&green.id]).key("Up");
    let times: Vec<u64> = green.received().iter().map(|event| event["time"].as_u64().unwrap()).collect();
    assert!(times[1] - times[0] >= 10, "{times:?}");
}

#[test]
fn an_app_that_keeps_pausing_loses_nothing() {
    let desktop = Desktop::new();
    let text = format!("{}{}\n", "Řeka Čecha ".repeat(100), han(100));
    for name in ["XTerm", "Mousepad"] {
        let (app, file) = if name == "XTerm" { desktop.xterm() } else { desktop.mousepad("note.txt") };
        let mut client = Client::connect(
            desktop.headless_command(&[name]).env("CLAUDE_COMPUTER_USE_CLIPBOARD_PASTE", "0"),
        );
        app.signal(Signal::STOP);
        let typing = client.begin("type", json!({"text": text}));
        for pause in [300, 5, 120, 40, 200, 60] {
            std::thread::sleep(std::time::Duration::from_millis(pause));
            app.signal(Signal::CONT);
            std::thread::sleep(std::time::Duration::from_millis(pause / 8));
            app.signal(Signal::STOP);
        }
        app.signal(Signal::CONT);
        client.finish(typing).ok();
        if name == "Mousepad" {
            client.key("ctrl+s");
        }
        await_file(&file, &text);
        client.disconnect();
    }
}

#[test]
fn five_thousand_characters_keep_their_tabs_and_get_one_break_for_each() {
    let desktop = Desktop::new();
    let (_mousepad, file) = desktop.mousepad("note.txt");
    let text = "A line of text,\twith a tab.\r\nAnother one, Ü.\n\nEnd\r".repeat(100);
    let mut client = desktop.headless(&["Mousepad"]);
    client.type_text(&text);
    client.key("ctrl+s");
    await_file(&file, &text.replace("\r\n", "\n").replace('\r', "\n"));
}

#[test]
fn borrowing_keys_changes_the_keymap_once_a_round_since_each_change_stalls_the_window_manager() {
    use x11rb::connection::Connection;
    let desktop = Desktop::new();
    let (mut green, _red) = desktop.green_and_red();
    let mut client = Client::connect(
        desktop.headless_command(&[&green.id]).env("CLAUDE_COMPUTER_USE_CLIPBOARD_PASTE", "0"),
    );
    client.type_text(&format!("{}{}", han(100), "é ".repeat(1000)));
    assert_eq!(green.keys().len(), 2100);
    desktop.keymap();
    let changes = std::iter::from_fn(|| desktop.conn.poll_for_event().unwrap());
    let changes = changes.filter(|event| matches!(event, x11rb::protocol::Event::MappingNotify(_))).count();
    assert!((1..=20).contains(&changes), "{changes}");
}
