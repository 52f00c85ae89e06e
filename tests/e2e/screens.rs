use crate::support::*;

/// The middle of each patch of green, as a model would pick it from the screenshot.
fn middle_of_green(image: &Image) -> [i64; 2] {
    let all = (0..image.height as i32).flat_map(|y| (0..image.width as i32).map(move |x| [x, y]));
    let green: Vec<[i32; 2]> = all.filter(|&at| image.is(at, GREEN)).collect();
    [0, 1].map(|axis| green.iter().map(|at| i64::from(at[axis])).sum::<i64>() / green.len() as i64)
}

#[test]
fn small_markers_at_the_corners_and_centre_of_a_4k_screen_are_hit() {
    for (width, height) in [(3840, 2160), (2160, 3840)] {
        let desktop = Desktop::sized(width as u32, height as u32);
        let mut green = desktop.probe("green", GREEN, [300, 300, 50, 50]);
        desktop.run(&["xdotool", "windowminimize", "--sync", &green.window.to_string()]);
        let mut client = desktop.headless(&[&green.id]);
        for [x, y] in
            [[0, 0], [width - 16, 0], [0, height - 16], [width - 16, height - 16], [width / 2, height / 2]]
        {
            let marker = green.command(&format!("popup {x} {y} 16 16"));
            let image = client.screenshot();
            assert_eq!(image.width * image.height, 1430 * 804);
            client.ok("left_click", json!({"coordinate": middle_of_green(&image)}));
            let [[_, hit_x, hit_y]] = green.presses()[..] else { panic!("one click") };
            assert!(hit_x.abs_diff(x + 8) <= 4 && hit_y.abs_diff(y + 8) <= 4, "{hit_x},{hit_y} for {x},{y}");
            green.command(&format!("close {marker}"));
        }
    }
}

#[test]
fn a_window_across_two_monitors_is_seen_and_hit_on_each() {
    let desktop = Desktop::sized(3200, 1920);
    // The primary monitor is on the right, and the other one stands upright.
    desktop.run(&["xrandr", "--setmonitor", "*R", "1920/508x1080/286+1080+0", "screen"]);
    desktop.run(&["xrandr", "--setmonitor", "L", "1080/286x1920/508+0+0", "none"]);
    let mut green = desktop.probe("green", GREEN, [780, 200, 400, 400]);
    let [left, top, ..] = desktop.area(green.window).map(i64::from);
    let mut client = desktop.headless(&[&green.id]);
    assert!(client.ok("screenshot", json!({})).text.contains("804x1430 of display L"));
    for (display, middle) in [("l", (left + 1080) / 2), ("1", (1080 + left + 400) / 2)] {
        client.ok("switch_display", json!({"display": display}));
        let at = middle_of_green(&client.screenshot());
        client.ok("left_click", json!({"coordinate": at}));
        let [[_, x, y]] = green.presses()[..] else { panic!("one click") };
        assert!(x.abs_diff(middle) <= 3 && y.abs_diff(top + 200) <= 3, "{x},{y} on {display}");
    }

    desktop.run(&["xrandr", "--delmonitor", "R"]);
    desktop.run(&["xrandr", "--setmonitor", "R", "1280/338x720/190+1080+0", "screen"]);
    client.refused("stale", "left_click", json!({"coordinate": [20, 300]}));
    assert_eq!(client.screenshot().width, 1280);
    client.click([20, 300]);
    assert_eq!(green.presses(), [[1, 1100, 300]]);
}

#[test]
fn an_app_drawn_at_twice_the_size_on_a_4k_screen_is_hit() {
    let mut desktop = Desktop::sized(3840, 2160);
    desktop.set_variable("GDK_SCALE", "2");
    let (_mousepad, _) = desktop.mousepad("note.txt");
    let mut client = desktop.headless(&["Mousepad"]);
    client.key("alt+s");
    client.key("g");
    let dialog = desktop.await_window("Go To");
    desktop.await_focus(dialog);
    let [x, y, width, height] = desktop.area(dialog);
    // Its last button.
    client.click([x + width - 80, y + height - 40].map(|native| native * 1430 / 3840));
    wait_until("the dialog to close", || !desktop.is_shown(dialog));
}
