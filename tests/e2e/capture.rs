use crate::support::*;

#[test]
fn a_screenshot_shows_the_granted_app_with_its_title_bar_and_no_other() {
    let desktop = Desktop::new();
    let green = desktop.probe("green", GREEN, [100, 100, 400, 400]);
    let red = desktop.probe("red", RED, [300, 300, 400, 400]);
    let reply = desktop.headless(&[&green.id]).ok("screenshot", json!({}));
    let (image, screen) = (reply.image(), desktop.screen());
    assert_eq!(
        reply.text,
        "Screenshot 1280x800 of display screen. Granted app in front: green. 1 window masked."
    );
    assert!(image.is([150, 150], GREEN) && image.is([400, 400], 0x808080));
    assert!(
        image.brightness([130, 92]).abs_diff(screen.brightness([130, 92])) < 40
            && image.brightness([130, 92]) > 150
    );
    assert_eq!(image.count(RED), 0);
    assert!(screen.is([400, 400], RED) && desktop.area(red.window) == [300, 300, 400, 400]);
}

#[test]
fn zoom_is_at_native_resolution_and_masked_alike() {
    let desktop = Desktop::sized(1920, 1080);
    let (green, _red) = desktop.green_and_red();
    let mut client = desktop.headless(&[&green.id]);
    let full = client.screenshot();
    assert_eq!((full.width, full.height), (1430, 804));
    let zoom = client.ok("zoom", json!({"region": [0, 0, 715, 402]})).image();
    assert_eq!((zoom.width, zoom.height), (960, 540));
    assert!(zoom.is([104, 104], GREEN) && zoom.is([495, 495], GREEN) && !zoom.is([510, 495], GREEN));
    assert_eq!(zoom.count(RED), 0);
    client.refused("invalid_argument", "zoom", json!({"region": [0, 0, 1431, 100]}));
    client.refused("invalid_argument", "zoom", json!({"region": [50, 50, 50, 100]}));
}

#[test]
fn the_image_size_is_a_setting() {
    let desktop = Desktop::sized(1920, 1080);
    let mut green = desktop.probe("green", GREEN, [1500, 700, 300, 300]);
    desktop.set_config(json!({"imageLimits": {"maxSide": 2576, "maxPixels": 3_750_000, "maxTokens": 4784}}));
    let mut client = desktop.headless(&[&green.id]);
    assert_eq!(client.screenshot().width, 1920);
    client.click([1700, 900]);
    assert_eq!(green.presses(), [[1, 1700, 900]]);
}

#[test]
fn a_granted_apps_popup_shows_and_an_ungranted_one_over_it_does_not() {
    let desktop = Desktop::new();
    let (mut green, mut red) = desktop.green_and_red();
    let mut client = desktop.headless(&[&green.id]);
    green.command("popup 750 150 100 100");
    red.command("popup 150 150 100 100");
    red.command("overlay 0 0 1280 800");
    let image = client.screenshot();
    assert!(image.is([800, 200], GREEN) && image.is([400, 400], GREEN) && !image.is([200, 200], GREEN));
    assert_eq!(image.count(RED), 0);
}

#[test]
fn a_window_that_has_not_painted_shows_nothing_of_what_lay_there() {
    let desktop = Desktop::new();
    let (mut green, _red) = desktop.green_and_red();
    green.command("unpainted 750 150 200 200");
    assert!(desktop.screen().is([800, 200], RED));
    let reply = desktop.headless(&[&green.id]).ok("screenshot", json!({}));
    assert_eq!(reply.image().count(RED), 0);
    assert!(reply.text.contains("Not yet drawn"), "{}", reply.text);
}

#[test]
fn a_frozen_app_shows_nothing_of_a_popup_that_has_left_it() {
    let desktop = Desktop::new();
    let (green, mut red) = desktop.green_and_red();
    green.process.signal(rustix::process::Signal::STOP);
    let popup = red.command("popup 150 150 100 100");
    red.command(&format!("close {popup}"));
    assert!(desktop.screen().is([200, 200], RED));
    let mut client = desktop.headless(&[&green.id]);
    assert_eq!(client.screenshot().count(RED), 0);
    green.process.signal(rustix::process::Signal::CONT);
    wait_until("the app to draw", || client.screenshot().is([200, 200], GREEN));
}

#[test]
fn another_apps_window_inside_a_granted_one_is_masked_and_takes_no_click() {
    let desktop = Desktop::new();
    let (green, mut red) = desktop.green_and_red();
    red.command(&format!("embed {} 50 50 100 100", green.window));
    let mut client = desktop.headless(&[&green.id]);
    let image = client.screenshot();
    assert!(image.is([400, 400], GREEN) && image.count(RED) == 0 && desktop.screen().is([200, 200], RED));
    client.refused("not_granted", "left_click", json!({"coordinate": [200, 200]}));
    red.assert_untouched();
}

#[test]
fn a_resized_or_restored_window_is_captured_afresh() {
    let desktop = Desktop::new();
    let (green, _red) = desktop.green_and_red();
    let mut client = desktop.headless(&[&green.id]);
    client.screenshot();
    desktop.run(&["wmctrl", "-ir", &green.window.to_string(), "-e", "0,-1,-1,900,500"]);
    wait_until("the larger window", || {
        let image = client.screenshot();
        assert_eq!(image.count(RED), 0);
        image.is([900, 550], GREEN)
    });
    desktop.run(&["xdotool", "windowminimize", &green.window.to_string()]);
    wait_until("the window to go", || {
        client.ok("screenshot", json!({})).text.contains("No granted app shows")
    });
    client.ok("open_application", json!({"app": "green"}));
    wait_until("the window to return", || client.screenshot().is([900, 550], GREEN));
}

#[test]
fn with_two_displays_image_and_click_use_the_same_one() {
    let desktop = Desktop::sized(2560, 800);
    desktop.run(&["xrandr", "--setmonitor", "L", "1280/338x800/211+0+0", "screen"]);
    desktop.run(&["xrandr", "--setmonitor", "R", "1280/338x800/211+1280+0", "none"]);
    let mut green = desktop.probe("green", GREEN, [1380, 100, 400, 400]);
    let mut client = desktop.headless(&[&green.id]);
    let reply = client.ok("screenshot", json!({}));
    assert!(
        reply.text.contains("of display R.") && reply.text.contains("Displays: 1 L, 2 R."),
        "{}",
        reply.text
    );
    assert!(reply.image().is([200, 200], GREEN));
    client.click([200, 200]);
    assert_eq!(green.presses(), [[1, 1480, 200]]);

    client.ok("switch_display", json!({"display": 1}));
    assert_eq!(client.screenshot().count(GREEN), 0);
    client.refused("not_granted", "left_click", json!({"coordinate": [200, 200]}));
    assert!(
        client.refused("invalid_argument", "switch_display", json!({"display": "3"})).contains("1 L, 2 R")
    );
    client.ok("switch_display", json!({"display": "auto"}));
    client.screenshot();

    desktop.run(&["xrandr", "--delmonitor", "R"]);
    client.refused("stale", "left_click", json!({"coordinate": [200, 200]}));
    green.assert_untouched();
}

#[test]
fn hide_before_action_minimizes_other_apps_and_puts_them_back() {
    let desktop = Desktop::new();
    let green = desktop.probe("green", GREEN, [100, 100, 400, 400]);
    let (red, blue) =
        (desktop.probe("red", RED, [150, 150, 400, 400]), desktop.probe("blue", BLUE, [200, 200, 400, 400]));
    desktop.activate(red.window);
    let before = desktop.stack();
    let mut client = Client::connect(
        desktop.headless_command(&[&green.id]).env("CLAUDE_COMPUTER_USE_HIDE_BEFORE_ACTION", "yes"),
    );
    client.click([300, 300]);
    assert!(!desktop.is_shown(red.window) && !desktop.is_shown(blue.window));
    client.disconnect();
    wait_until("the old order", || {
        desktop.is_shown(red.window) && desktop.is_shown(blue.window) && desktop.stack() == before
    });
    desktop.await_focus(red.window);
}

#[test]
fn mousepads_own_menu_and_dialog_show_and_work_with_and_without_a_compositor() {
    for composited in [false, true] {
        let desktop = Desktop::new();
        let _compositor = composited.then(|| desktop.compositor());
        let _red = desktop.probe("red", RED, [20, 40, 1240, 740]);
        let (_mousepad, _) = desktop.mousepad("note.txt");
        let [x, y, _, height] = desktop.area(desktop.await_window("note.txt"));
        let mut client = desktop.headless(&["Mousepad"]);
        let dark_under_the_file_menu = |client: &mut Client| {
            let image = client.screenshot();
            assert_eq!(image.count(RED), 0);
            (y + 120..y + height - 100)
                .flat_map(|y| (x + 20..x + 120).map(move |x| [x, y]))
                .filter(|&at| image.brightness(at) < 100)
                .count()
        };
        wait_until("the empty page", || dark_under_the_file_menu(&mut client) == 0);
        client.click([x + 18, y + 12]);
        wait_until("the menu's labels", || dark_under_the_file_menu(&mut client) > 200);
        client.key("Escape");

        client.key("alt+s");
        client.key("g");
        let dialog = desktop.await_window("Go To");
        let [x, y, width, height] = desktop.area(dialog);
        wait_until("the dialog", || client.screenshot().brightness([x + width / 2, y + height - 4]) > 200);
        client.click([x + width - 40, y + height - 20]);
        wait_until("the dialog to close", || !desktop.is_shown(dialog));
    }
}

#[test]
fn an_app_whose_inner_windows_have_borders_shows_whole_also_where_it_was_covered() {
    let desktop = Desktop::new();
    let _xev = desktop.start(&["xev", "-geometry", "300x300+100+100"]);
    let window = desktop.await_window("Event Tester");
    let (mut client, [x, y, ..]) = (desktop.headless(&["xev"]), desktop.area(window));
    let mut red = desktop.probe("red", RED, [700, 100, 400, 400]);
    let popup = red.command(&format!("popup {x} {y} 40 40"));
    client.ok("zoom", json!({"region": [0, 0, 500, 500]}));
    red.command(&format!("close {popup}"));
    let reply = client.ok("screenshot", json!({}));
    assert!(!reply.text.contains("Not yet drawn") && reply.image().reddish() == 0, "{}", reply.text);
    assert!(reply.image().brightness([x + 11, y + 30]) < 60);
}
