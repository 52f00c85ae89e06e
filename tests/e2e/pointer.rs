use crate::support::*;

const CONTROL: u64 = 4;
const LEFT_BUTTON: u64 = 0x100;

#[test]
fn each_click_and_scroll_arrives_with_its_button_count_and_place() {
    let desktop = Desktop::new();
    let (mut green, red) = desktop.green_and_red();
    desktop.activate(red.window);
    let mut client = desktop.headless(&[&green.id]);
    for (tool, button, count) in [
        ("left_click", 1, 1),
        ("middle_click", 2, 1),
        ("right_click", 3, 1),
        ("double_click", 1, 2),
        ("triple_click", 1, 3),
    ] {
        client.ok(tool, json!({"coordinate": [200 + count, 300]}));
        assert_eq!(green.presses(), vec![[button, 200 + count, 300]; count as usize], "{tool}");
    }
    for (direction, button) in [("up", 4), ("down", 5), ("left", 6), ("right", 7)] {
        client.ok(
            "scroll",
            json!({"scroll_direction": direction, "scroll_amount": "3", "coordinate": "[150, 160]"}),
        );
        assert_eq!(green.presses(), [[button, 150, 160]; 3]);
    }
    client.ok("left_click", json!({}));
    assert_eq!(green.presses(), [[1, 150, 160]]);
    assert_eq!(client.ok("cursor_position", json!({})).text, "X=150, Y=160");
    assert!(!desktop.is_pressed());
}

#[test]
fn swapped_buttons_still_give_the_primary_click() {
    let desktop = Desktop::new();
    let (mut green, _red) = desktop.green_and_red();
    desktop.run(&["xmodmap", "-e", "pointer = 3 2 1"]);
    desktop.headless(&[&green.id]).click([200, 200]);
    assert_eq!(green.presses(), [[1, 200, 200]]);
}

#[test]
fn coordinates_are_scaled_in_both_modes_without_an_earlier_screenshot() {
    let desktop = Desktop::sized(1920, 1080);
    let mut green = desktop.probe("green", GREEN, [800, 400, 400, 400]);
    let mut client = desktop.headless(&[&green.id]);
    client.click([715, 402]);
    assert_eq!(green.presses(), [[1, 960, 540]]);
    assert_eq!(client.ok("cursor_position", json!({})).text, "X=715, Y=402");
    for outside in [[1430, 402], [66036, 66036], [-1, 0]] {
        client.refused("invalid_argument", "left_click", json!({"coordinate": outside}));
    }
    client.disconnect();

    let mut client = Client::connect(
        desktop.headless_command(&[&green.id]).env("CLAUDE_COMPUTER_USE_COORDINATE_MODE", "normalized_0_100"),
    );
    assert!(json!(client.tools()).to_string().contains("percent of the display"));
    client.ok("left_click", json!({"coordinate": [52.5, 62.5]}));
    assert_eq!(green.presses(), [[1, 1008, 675]]);
    assert_eq!(client.ok("cursor_position", json!({})).text, "X=52.526, Y=62.546");
    assert_eq!(client.ok("zoom", json!({"region": [50, 50, 60, 60]})).image().count(GREEN), 192 * 108);
    client.refused("invalid_argument", "left_click", json!({"coordinate": [715, 402]}));
    green.assert_untouched();
}

#[test]
fn a_drag_holds_its_button_and_modifier_throughout() {
    let desktop = Desktop::new();
    let (mut green, mut red) = desktop.green_and_red();
    desktop.activate(red.window);
    let mut client = desktop.headless(&[&green.id]);
    client.ok(
        "left_click_drag",
        json!({"start_coordinate": [150, 150], "coordinate": [450, 350], "text": "ctrl"}),
    );
    let events = green.received();
    let [press, release] =
        ["press", "release"].map(|kind| events.iter().position(|it| it["event"] == kind).unwrap());
    assert_eq!(events[press], json!({"event": "press", "button": 1, "x": 150, "y": 150, "state": CONTROL}));
    assert_eq!(
        events[release],
        json!({"event": "release", "button": 1, "x": 450, "y": 350, "state": CONTROL | LEFT_BUTTON})
    );
    assert!(
        release - press > 3
            && events[press + 1..release].iter().all(|it| it["state"] == CONTROL | LEFT_BUTTON)
    );
    red.assert_untouched();
    assert!(!desktop.is_pressed());
}

#[test]
fn a_held_button_lasts_across_calls_and_ends_with_the_session() {
    let desktop = Desktop::new();
    let (mut green, _red) = desktop.green_and_red();
    let mut client = desktop.headless(&[&green.id]);
    client.refused("failed", "left_mouse_up", json!({}));
    client.ok("mouse_move", json!({"coordinate": [200, 200]}));
    client.ok("left_mouse_down", json!({}));
    client.refused("failed", "left_click", json!({}));
    client.ok("mouse_move", json!({"coordinate": [300, 300]}));
    client.ok("left_mouse_up", json!({}));
    assert_eq!(
        green.received().pop().unwrap(),
        json!({"event": "release", "button": 1, "x": 300, "y": 300, "state": LEFT_BUTTON})
    );
    client.ok("left_mouse_down", json!({}));
    assert!(desktop.is_pressed());
    client.disconnect();
    wait_until("the release", || !desktop.is_pressed());
}

#[test]
fn a_move_glides_unless_animation_is_off_and_a_click_always_jumps() {
    let desktop = Desktop::new();
    let (mut green, _red) = desktop.green_and_red();
    for (animation, expected) in [("1", 10), ("off", 1)] {
        let mut client = Client::connect(
            desktop.headless_command(&[&green.id]).env("CLAUDE_COMPUTER_USE_MOUSE_ANIMATION", animation),
        );
        let mut motions = || green.received().iter().filter(|it| it["event"] == "motion").count();
        client.click([120, 120]);
        assert_eq!(motions(), 1);
        client.ok("mouse_move", json!({"coordinate": [480, 480]}));
        assert_eq!(motions(), expected);
        client.disconnect();
    }
}

#[test]
fn a_window_can_be_moved_by_its_title_bar() {
    let desktop = Desktop::new();
    let (green, _red) = desktop.green_and_red();
    let mut client = desktop.headless(&[&green.id]);
    client.refused("not_granted", "right_click", json!({"coordinate": [300, 90]}));
    client.ok("left_click_drag", json!({"start_coordinate": [300, 90], "coordinate": [300, 250]}));
    wait_until("the window to move", || desktop.area(green.window)[1] > 150);
}

#[test]
fn a_batch_is_validated_first_runs_in_order_and_stops_at_a_failure() {
    let desktop = Desktop::new();
    let (mut green, mut red) = desktop.green_and_red();
    let mut client = desktop.headless(&[&green.id]);
    let click = |at: [i32; 2]| json!({"action": "left_click", "coordinate": at});
    for invalid in [json!({"action": "key", "text": "ctlr+a"}), click([5000, 5000])] {
        let text = client.refused(
            "invalid_argument",
            "computer_batch",
            json!({"actions": [click([200, 200]), invalid]}),
        );
        assert!(text.contains("Action 2"), "{text}");
    }
    green.assert_untouched();

    let actions = json!([click([200, 200]), {"action": "screenshot"}, click([800, 200]), click([300, 300])]);
    let reply = client.call("computer_batch", json!({"actions": actions}));
    assert!(reply.image().is([200, 200], GREEN));
    let text = reply.refused("not_granted");
    assert!(
        ["Action 3 (left_click)", "2 of 4 actions ran", "1. left_click: Clicked in green."]
            .iter()
            .all(|part| text.contains(part)),
        "{text}"
    );
    assert_eq!(green.presses(), [[1, 200, 200]]);
    red.assert_untouched();
}

#[test]
fn pixel_validation_refuses_a_click_whose_target_has_changed() {
    let desktop = Desktop::new();
    let (mut green, _red) = desktop.green_and_red();
    desktop.set_config(json!({"pixelValidation": true}));
    let mut client = desktop.headless(&[&green.id]);
    client.click([200, 200]);
    client.screenshot();
    green.command("draw 95 95 20 20");
    green.command("draw 200 190 1 20");
    green.received();
    client.refused("stale", "left_click", json!({"coordinate": [200, 200]}));
    client.refused(
        "stale",
        "left_click_drag",
        json!({"start_coordinate": [200, 200], "coordinate": [400, 400]}),
    );
    green.assert_untouched();
    // A caret, and a change elsewhere.
    client.click([300, 300]);
    client.click([400, 400]);
    client.screenshot();
    client.click([200, 200]);
    assert_eq!(green.presses().len(), 3);
}

#[test]
fn the_window_managers_menu_takes_no_input_and_escape_closes_it() {
    let desktop = Desktop::new();
    let (mut green, _red) = desktop.green_and_red();
    let mut client = desktop.headless(&[&green.id]);
    // Openbox opens its menu from the icon in the title bar.
    client.click([108, 90]);
    wait_until("the menu", || client.ok("screenshot", json!({})).text.contains("2 windows masked"));
    client.refused("busy", "key", json!({"text": "Return"}));
    client.key("Escape");
    wait_until("the menu to close", || !client.call("key", json!({"text": "a"})).is_error);
    assert_eq!(green.keys(), ["a"]);
}
